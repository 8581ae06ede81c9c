// Drops flags, attributes, attachments, bundles and the properties of globals, each by itself.
// Most can go at once, so they are all places of one edit.
#include "fuzz/reduce/edit.h"

static void drop_attrs(Edit *edit, const AttrSet **set) {
    if (!*set)
        return;
    Attr *kept = ARENA_ARRAY(edit->arena, Attr, (*set)->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < (*set)->count; i++)
        if ((*set)->items[i].kind == ATTR_ELEMENTTYPE || !edit_picks(edit))
            kept[count++] = (*set)->items[i];
    if (count < (*set)->count)
        *set = count ? attr_set(edit->module, kept, count) : NULL;
}

static void drop_attr_list(Edit *edit, AttrList *attrs) {
    drop_attrs(edit, &attrs->function);
    drop_attrs(edit, &attrs->result);
    for (uint32_t i = 0; i < attrs->parameter_count; i++)
        drop_attrs(edit, &attrs->parameters[i]);
}

static void drop_attachments(Edit *edit, const Attachment **list) {
    for (const Attachment *item = *list; item; item = item->next)
        if (item->kind != MD_DBG && edit_picks(edit))
            attachment_set(edit->module, list, item->kind, NULL);
}

static void drop_bundles(Edit *edit, Instr *instr) {
    CallInfo *call = instr->call;
    Bundle *kept =
        arena_copy(&edit->module->arena, call->bundles, call->bundle_count * sizeof(Bundle));
    uint32_t count = 0, removed = 0;
    for (uint32_t i = 0; i < call->bundle_count; i++) {
        Bundle bundle = call->bundles[i];
        bundle.first -= removed;
        // The whole bundle, or else single operands of it.
        bool goes = edit_picks(edit);
        for (uint32_t k = bundle.count; k--;) {
            if (!edit_picks(edit) && !goes)
                continue;
            instr_remove_operand(instr, bundle.first + k);
            bundle.count--;
            removed++;
        }
        if (!goes)
            kept[count++] = bundle;
    }
    call->bundles = kept;
    call->bundle_count = count;
}

static void drop_instr_marks(Edit *edit, Instr *instr) {
    uint32_t flags = instr->flags & ~(FLAG_CLEANUP | FLAG_UNWINDS);
    for (; flags; flags &= flags - 1)
        if (edit_picks(edit))
            instr->flags &= ~(flags & (0 - flags));
    if ((instr->opcode == OP_LOAD || instr->opcode == OP_STORE) && instr->ordering != ORDER_NONE &&
        edit_picks(edit))
        instr->ordering = ORDER_NONE;
    drop_attachments(edit, &instr->attachments);
    if (!instr_is_call(instr))
        return;
    drop_attr_list(edit, &instr->call->attrs);
    if (instr->call->bundle_count)
        drop_bundles(edit, instr);
    if (instr->call->tail != TAIL_NONE && edit_picks(edit))
        instr->call->tail = TAIL_NONE;
}

static bool has_pads(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        if (block->last->opcode == OP_RESUME ||
            block_insertion_point(block) != block_first_non_phi(block))
            return true;
    return false;
}

static void drop_function_marks(Edit *edit, Function *function) {
    if (function->gc && edit_picks(edit))
        function->gc = NULL;
    if (function->personality && !has_pads(function) && edit_picks(edit))
        function->personality = NULL;
    if ((function->prefix || function->prologue) && edit_picks(edit))
        function->prefix = function->prologue = NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            drop_instr_marks(edit, instr);
}

// A call and its callee must agree, so all conventions go together.
static void drop_conventions(Edit *edit) {
    bool any = false;
    for (uint32_t i = 0; i < edit->module->functions.count; i++)
        any |= edit->module->functions.items[i]->convention != NULL;
    if (!any || !edit_picks(edit))
        return;
    for (uint32_t i = 0; i < edit->module->functions.count; i++) {
        edit->module->functions.items[i]->convention = NULL;
        FOR_EACH_BLOCK (block, edit->module->functions.items[i])
            FOR_EACH_INSTR (instr, block)
                if (instr_is_call(instr))
                    instr->call->convention = NULL;
    }
}

void edit_drop_marks(Edit *edit) {
    drop_conventions(edit);
    for (uint32_t i = 0; i < module_listed_count(edit->module); i++) {
        Global *global = module_listed(edit->module, i);
        Function *function = value_as_function(&global->value);
        bool adorned = global->linkage || global->significance || global->qualifiers ||
                       global->thread_local || global->placement || global->comdat ||
                       (function && global->align);
        if (adorned && edit_picks(edit)) {
            global->linkage = LINKAGE_EXTERNAL;
            global->significance = ADDRESS_NAMED;
            global->qualifiers = global->thread_local = global->placement = NULL;
            global->comdat = NULL;
            global->align = function ? 0 : global->align;
        }
        drop_attachments(edit, &global->attachments);
        // Whatever an intrinsic's declaration says, it gets its own attributes when it is read.
        if (!function || function->intrinsic <= INTRINSIC_OTHER)
            drop_attr_list(edit, &global->attrs);
        if (function)
            drop_function_marks(edit, function);
    }
}
