// What makes a function well-formed again after parts of it are cut out. All of it is linear.
#include "core/ir/effects.h"
#include "core/support/bitset.h"
#include "fuzz/reduce/edit.h"

static const char stand_in_prefix[] = "in.";

static Value *fixed_stand_in(Edit *edit, Function *function, Type *type) {
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->arguments[i] && function->arguments[i]->type == type)
            return function->arguments[i];
    if (!type_is_ptr(type))
        return type_is_int(type_scalar(type)) ? const_int(type, 1) : const_zero(type);
    enum { MEMORY_SIZE = 256, MEMORY_ALIGN = 16 };
    const char *name = arena_format(edit->arena, "memory%u", type->address_space);
    Global *global = module_find(edit->module, name);
    if (!global) {
        global =
            global_new(edit->module, GLOBAL_VARIABLE, name,
                       type_array(type_int(edit->module, 8), MEMORY_SIZE), type->address_space);
        global->align = MEMORY_ALIGN;
        module_add(global);
    }
    return &global->value;
}

Value *edit_stand_in(Edit *edit, Function *function, const Value *value) {
    if (value->type->kind == TYPE_TOKEN)
        return const_zero(value->type);
    if (edit->keep_signatures)
        return fixed_stand_in(edit, function, value->type);
    Argument *argument = map_get(&edit->stand_ins, (uintptr_t)value);
    if (!argument) {
        argument = ARENA_NEW(&edit->module->arena, Argument);
        *argument = (Argument){
            {.kind = VALUE_ARGUMENT, .id = function->value_count++, .type = value->type}, function};
        value_set_name(&argument->value,
                       arena_format(edit->arena, "%s%u", stand_in_prefix, value->id));
        map_put(edit->arena, &edit->stand_ins, (uintptr_t)value, argument);
        VEC_PUSH(edit->arena, &edit->new_arguments, argument);
    }
    return &argument->value;
}

static void drop_operands(Instr *instr) {
    for (uint32_t i = 0; i < instr->operand_count; i++)
        instr_set_operand(instr, i, NULL);
}

void edit_erase(Edit *edit, Function *function, InstrList *doomed) {
    for (uint32_t i = 0; i < doomed->count; i++)
        drop_operands(doomed->items[i]);
    // A marker needs its slot, and a projection its statepoint.
    for (uint32_t i = 0; i < doomed->count; i++) {
        Value *value = &doomed->items[i]->value;
        if (value->type->kind != TYPE_TOKEN && doomed->items[i]->opcode != OP_ALLOCA)
            continue;
        uint32_t first = doomed->count;
        FOR_EACH_USE (use, value)
            if (use->user->opcode == OP_CALL &&
                (value->type->kind == TYPE_TOKEN || instr_is_lifetime_marker(use->user)))
                VEC_PUSH(edit->arena, doomed, use->user);
        for (; first < doomed->count; first++)
            drop_operands(doomed->items[first]);
    }
    for (uint32_t i = 0; i < doomed->count; i++) {
        Instr *instr = doomed->items[i];
        if (instr->value.uses)
            value_replace_uses(&instr->value, edit_stand_in(edit, function, &instr->value));
        instr_erase(instr);
    }
}

void edit_jump(Edit *edit, Block *block, Block *target) {
    if (!target) {
        edit_return_at(edit, block->last, NULL);
        return;
    }
    InstrList doomed = {0};
    VEC_PUSH(edit->arena, &doomed, block->last);
    Builder builder = builder_at_end(block);
    build_br(&builder, target);
    edit_erase(edit, block->function, &doomed);
}

void edit_return_at(Edit *edit, Instr *first, Value *value) {
    Function *function = first->block->function;
    Type *result = function_type(function)->element;
    InstrList doomed = {0};
    for (Instr *instr = first; instr; instr = instr->next)
        VEC_PUSH(edit->arena, &doomed, instr);
    Builder builder = builder_at_end(first->block);
    build_ret(&builder, value || result->kind == TYPE_VOID ? value : const_zero(result));
    edit_erase(edit, function, &doomed);
}

void edit_invoke_to_call(Instr *invoke) {
    Builder builder = builder_at_end(invoke->block);
    Block *normal = instr_successor(invoke, 0);
    instr_remove_operand(invoke, invoke->operand_count - 1);
    instr_remove_operand(invoke, invoke->operand_count - 1);
    invoke->opcode = OP_CALL;
    build_br(&builder, normal);
}

static bool is_removed(const uint64_t *removed, const Value *block) {
    return bitset_has(removed, block->id);
}

static void drop_cases(Instr *instr, const uint64_t *removed, Block *fallback) {
    uint32_t kept = 2;
    for (uint32_t i = 2; i < instr->operand_count; i += 2) {
        if (is_removed(removed, instr_operand(instr, i + 1)))
            continue;
        instr_set_operand(instr, kept++, instr_operand(instr, i));
        instr_set_operand(instr, kept++, instr_operand(instr, i + 1));
    }
    while (instr->operand_count > kept)
        instr_remove_operand(instr, instr->operand_count - 1);
    if (is_removed(removed, instr_operand(instr, 1)))
        instr_set_operand(instr, 1, &fallback->value);
}

static void drop_edges_into(Edit *edit, Block *block, const uint64_t *removed) {
    Instr *terminator = block->last;
    Block *kept = NULL;
    bool touched = false;
    for (uint32_t i = instr_successor_count(terminator); i--;) {
        Block *successor = instr_successor(terminator, i);
        if (is_removed(removed, &successor->value))
            touched = true;
        else if (block_insertion_point(successor) == block_first_non_phi(successor))
            kept = successor;
    }
    if (!touched)
        return;
    instr_set_metadata(terminator, MD_PROF, NULL);
    if (terminator->opcode == OP_SWITCH && kept) {
        drop_cases(terminator, removed, kept);
        return;
    }
    if (terminator->opcode == OP_INVOKE)
        edit_invoke_to_call(terminator);
    edit_jump(edit, block, kept);
}

static void drop_all_edges_into(Edit *edit, Function *function, const uint64_t *removed) {
    FOR_EACH_BLOCK (block, function)
        if (!is_removed(removed, &block->value))
            drop_edges_into(edit, block, removed);
}

typedef struct {
    uint32_t edges;
    Value *value;
} Incoming;

// A new edge takes the value of an edge that is gone, since it most likely replaces that one.
static void mend_phi(Edit *edit, Instr *phi, BlockSpan predecessors, const uint64_t *removed,
                     Incoming *incoming) {
    Value *orphan = NULL;
    for (uint32_t i = 0; i < predecessors.count; i++)
        incoming[predecessors.items[i]->value.id].edges +=
            !is_removed(removed, &predecessors.items[i]->value);
    for (uint32_t i = phi->operand_count; i--;) {
        Incoming *entry = &incoming[phi->incoming[i]->value.id];
        if (entry->edges) {
            *entry = (Incoming){entry->edges - 1, instr_operand(phi, i)};
        } else {
            orphan = instr_operand(phi, i);
            phi_remove(phi, i);
        }
    }
    for (uint32_t i = 0; i < predecessors.count; i++) {
        Incoming *entry = &incoming[predecessors.items[i]->value.id];
        for (; entry->edges; entry->edges--)
            phi_add(phi,
                    entry->value ? entry->value
                    : orphan     ? orphan
                                 : edit_stand_in(edit, phi->block->function, &phi->value),
                    predecessors.items[i]);
        entry->value = NULL;
    }
}

static void mend_dominance(Edit *edit, Function *function) {
    const DomTree *tree = dom_build(edit->arena, cfg_build(edit->arena, function));
    InstrList doomed = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->operand_count; i++) {
                Use *use = &instr->operands[i];
                if (dom_value_dominates_use(tree, use->value, use))
                    continue;
                if (instr_is_lifetime_marker(instr))
                    VEC_PUSH(edit->arena, &doomed, instr);
                else
                    use_set(use, edit_stand_in(edit, function, use->value));
            }
            if (instr->opcode == OP_PHI && !instr->operand_count)
                VEC_PUSH(edit->arena, &doomed, instr);
        }
    }
    edit_erase(edit, function, &doomed);
}

void edit_repair_flow(Edit *edit, const Cfg *before, uint64_t *removed) {
    Function *function = (Function *)before->function;
    if (removed)
        drop_all_edges_into(edit, function, removed);
    else
        removed = bitset_new(edit->arena, function->block_count);
    const Cfg *cfg = cfg_build(edit->arena, function);
    FOR_EACH_BLOCK (block, function)
        if (cfg_is_reachable(before, block) && !cfg_is_reachable(cfg, block))
            bitset_add(removed, block->value.id);
    drop_all_edges_into(edit, function, removed);

    cfg = cfg_build(edit->arena, function);
    Incoming *incoming = ARENA_ARRAY(edit->arena, Incoming, function->block_count);
    InstrList doomed = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (is_removed(removed, &block->value))
                VEC_PUSH(edit->arena, &doomed, instr);
            else if (instr->opcode == OP_PHI)
                mend_phi(edit, instr, cfg_predecessors(cfg, block), removed, incoming);
        }
    }
    edit_erase(edit, function, &doomed);
    FOR_EACH_BLOCK (block, function)
        if (is_removed(removed, &block->value))
            block_erase(block);
    mend_dominance(edit, function);
}

void edit_set_signature(Edit *edit, Function *function, Type *result) {
    AttrList *attrs = &function->global.attrs, old = *attrs;
    Type **types = ARENA_ARRAY(edit->arena, Type *, function->argument_count);
    attrs->parameters =
        ARENA_ARRAY(&edit->module->arena, const AttrSet *, function->argument_count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!function->arguments[i])
            continue;
        const AttrSet *set = attr_list_parameter(&old, i);
        attrs->parameters[count] = result == function_type(function)->element
                                       ? set
                                       : attr_without(edit->module, set, ATTR_RETURNED);
        types[count] = function->arguments[i]->type;
        function->arguments[count++] = function->arguments[i];
    }
    if (result != function_type(function)->element)
        attrs->result = NULL;
    function->argument_count = attrs->parameter_count = count;
    function->global.content_type =
        type_function(result, types, count, function_type(function)->variadic);
}

// What a stand-in replaces was seldom undef, and an undef argument brings faults of its own.
static void append_arguments(Edit *edit, Function *function, Argument *const *added,
                             uint32_t count) {
    Arena *arena = &edit->module->arena;
    uint32_t old_count = function->argument_count, total = old_count + count;
    Value **arguments = ARENA_ARRAY(arena, Value *, total);
    const AttrSet **sets = ARENA_ARRAY(arena, const AttrSet *, total);
    const AttrSet *defined = attr_with(edit->module, NULL, (Attr){.kind = ATTR_NOUNDEF});
    for (uint32_t i = 0; i < total; i++) {
        arguments[i] = i < old_count ? function->arguments[i] : &added[i - old_count]->value;
        sets[i] = i < old_count ? attr_list_parameter(&function->global.attrs, i) : defined;
    }
    function->arguments = arguments;
    function->global.attrs.parameters = sets;
    function->argument_count = function->global.attrs.parameter_count = total;
}

void edit_finish(Edit *edit) {
    uint32_t next = 0;
    FOR_EACH_DEFINITION(function, edit->module) {
        uint32_t first = next;
        while (next < edit->new_arguments.count &&
               edit->new_arguments.items[next]->function == function)
            next++;
        bool changed = next > first;
        if (changed)
            append_arguments(edit, function, edit->new_arguments.items + first, next - first);
        for (uint32_t i = 0; !edit->keep_signatures && i < function->argument_count; i++) {
            Value *argument = function->arguments[i];
            if (argument->uses || !argument->name ||
                strncmp(argument->name, stand_in_prefix, strlen(stand_in_prefix)) != 0)
                continue;
            value_replace_uses(argument, const_poison(argument->type));
            function->arguments[i] = NULL;
            changed = true;
        }
        if (changed)
            edit_set_signature(edit, function, function_type(function)->element);
    }
}
