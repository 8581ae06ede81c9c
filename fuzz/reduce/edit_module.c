// Edits of whole functions, globals and the module's own settings.
#include "core/ir/clone.h"
#include "core/support/bitset.h"
#include "fuzz/reduce/edit.h"

typedef struct {
    uint64_t *globals;
    uint64_t *constants;
    const Global *owner; // whose references to itself do not count
} References;

static void note(References *references, const Value *value) {
    if (!value || value_is_local(value))
        return;
    if (value->kind == VALUE_GLOBAL) {
        if (value != &references->owner->value)
            bitset_add(references->globals, value->id);
        return;
    }
    const Constant *constant = (const Constant *)value;
    for (uint32_t i = bitset_add(references->constants, value->id) ? constant->operand_count : 0;
         i--;)
        note(references, constant->operands[i]);
}

// A bit for each global that another one's body or initializer names.
static uint64_t *referenced_globals(Edit *edit) {
    Module *module = edit->module;
    References references = {bitset_new(edit->arena, module->global_count),
                             bitset_new(edit->arena, module->constant_count), NULL};
    for (uint32_t i = 0; i < module_listed_count(module); i++) {
        references.owner = module_listed(module, i);
        note(&references, references.owner->initializer);
        const Function *function = value_as_function(&references.owner->value);
        if (!function)
            continue;
        note(&references, function->personality);
        note(&references, function->prefix);
        note(&references, function->prologue);
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                for (uint32_t k = 0; k < instr->operand_count; k++)
                    note(&references, instr_operand(instr, k));
    }
    return references.globals;
}

// In one sweep, since module_remove would make many removals quadratic.
static void unlist(Module *module, const uint64_t *dropped) {
    uint32_t globals = 0, functions = 0;
    for (uint32_t i = 0; i < module->globals.count; i++)
        if (!bitset_has(dropped, module->globals.items[i]->value.id))
            module->globals.items[globals++] = module->globals.items[i];
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (!bitset_has(dropped, module->functions.items[i]->global.value.id))
            module->functions.items[functions++] = module->functions.items[i];
    module->globals.count = globals;
    module->functions.count = functions;
}

static void make_declaration(Global *global) {
    global->linkage = LINKAGE_EXTERNAL;
    global->comdat = NULL;
    global->attachments = NULL;
    global->initializer = NULL;
}

// An alias cannot name a declaration, so it becomes one itself.
static void declare_broken_aliases(Module *module) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *alias = module->globals.items[i];
        const Global *target =
            alias->kind == GLOBAL_VARIABLE ? NULL : value_as_global(alias->initializer);
        const Function *function = target ? value_as_function(&target->value) : NULL;
        if (!target || (function ? function->first != NULL : target->initializer != NULL))
            continue;
        make_declaration(alias);
        alias->kind = GLOBAL_VARIABLE;
        alias->content_type = type_int(module, 8);
    }
}

void edit_drop_functions(Edit *edit) {
    uint64_t *dropped = bitset_new(edit->arena, edit->module->global_count);
    FOR_EACH_DEFINITION(function, edit->module) {
        if (!edit_picks(edit))
            continue;
        bitset_add(dropped, function->global.value.id);
        function->first = function->last = NULL;
        function->personality = function->prefix = function->prologue = NULL;
        make_declaration(&function->global);
    }
    if (!edit->end)
        return;
    declare_broken_aliases(edit->module);
    const uint64_t *referenced = referenced_globals(edit);
    for (size_t i = 0; i < bitset_words(edit->module->global_count); i++)
        dropped[i] &= ~referenced[i];
    unlist(edit->module, dropped);
}

// Keeps only the named types and comdats that a copy of the module would have.
static void drop_unused_names(Edit *edit) {
    Module *module = edit->module;
    Importer *importer = importer_for_new_module(edit->arena, module);
    Module *copy = importer_destination(importer);
    importer_copy_bodies(importer, true);
    for (uint32_t i = 0; i < module_listed_count(module); i++)
        import_constant(importer, &module_listed(module, i)->value);
    Map used = {0};
    for (uint32_t i = 0; i < copy->named_types.count; i++)
        map_put(
            edit->arena, &used,
            hash_bytes(copy->named_types.items[i]->name, strlen(copy->named_types.items[i]->name)),
            module);
    for (uint32_t i = 0; i < module_listed_count(module); i++)
        map_put(edit->arena, &used, (uintptr_t)module_listed(module, i)->comdat, module);
    uint32_t types = 0, comdats = 0;
    for (uint32_t i = 0; i < module->named_types.count; i++) {
        Type *type = module->named_types.items[i];
        if (map_get(&used, hash_bytes(type->name, strlen(type->name))))
            module->named_types.items[types++] = type;
    }
    for (uint32_t i = 0; i < module->comdats.count; i++)
        if (map_get(&used, (uintptr_t)module->comdats.items[i]))
            module->comdats.items[comdats++] = module->comdats.items[i];
    module->named_types.count = types;
    module->comdats.count = comdats;
    module_free(copy);
}

void edit_drop_unused(Edit *edit) {
    Module *module = edit->module;
    const uint64_t *referenced = referenced_globals(edit);
    uint64_t *dropped = bitset_new(edit->arena, module->global_count);
    for (uint32_t i = 0; i < module_listed_count(module); i++) {
        const Value *global = &module_listed(module, i)->value;
        const Function *function = value_as_function(global);
        if (!bitset_has(referenced, global->id) && !(function && function->first) &&
            edit_picks(edit))
            bitset_add(dropped, global->id);
    }
    unlist(module, dropped);
    if (module->named_types.count + module->comdats.count && edit_picks(edit))
        drop_unused_names(edit);
}

void edit_drop_initializers(Edit *edit) {
    for (uint32_t i = 0; i < edit->module->globals.count; i++) {
        Global *global = edit->module->globals.items[i];
        if (global->kind == GLOBAL_VARIABLE && global->initializer && edit_picks(edit))
            make_declaration(global);
    }
    if (edit->end)
        declare_broken_aliases(edit->module);
}

// Loop hints name source positions too, and LLVM refuses those without their compile unit.
static void drop_positions(Metadata *loop) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < loop->count; i++)
        if (!loop->operands[i] || loop->operands[i]->kind != METADATA_SPECIAL)
            loop->operands[kept++] = loop->operands[i];
    loop->count = kept;
}

void edit_drop_debug_info(Edit *edit) {
    Module *module = edit->module;
    if (!module->metadata_count || !edit_picks(edit))
        return;
    module->named_metadata.count = 0;
    for (uint32_t i = 0; i < module_listed_count(module); i++)
        module_listed(module, i)->attachments = NULL;
    FOR_EACH_DEFINITION(function, module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                instr->records = NULL;
                instr_set_metadata(instr, MD_DBG, NULL);
                instr_set_metadata(instr, MD_ASSIGN_ID, NULL);
                if (instr_metadata(instr, MD_LOOP))
                    drop_positions(instr_metadata(instr, MD_LOOP));
            }
        }
    }
}

void edit_drop_use_order(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module)
    if (function->global.keeps_use_order && edit_picks(edit))
        function->global.keeps_use_order = false;
}

static void drop_text(Edit *edit, const char **text) {
    if (*text && edit_picks(edit))
        *text = NULL;
}

void edit_drop_settings(Edit *edit) {
    Module *module = edit->module;
    // A triple implies a layout, so the layout cannot go while the triple stays.
    drop_text(edit, &module->layout.text);
    drop_text(edit, &module->triple);
    drop_text(edit, &module->source_filename);
    if (module->assembly.count && edit_picks(edit))
        module->assembly.count = 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < module->named_metadata.count; i++)
        if (!edit_picks(edit))
            module->named_metadata.items[kept++] = module->named_metadata.items[i];
    module->named_metadata.count = kept;
}
