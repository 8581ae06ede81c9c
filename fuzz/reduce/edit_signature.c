// Edits of arguments and results. Calls of a changed definition stay as they are: with opaque
// pointers that is well-formed, and the checker never looks into a callee.
#include "core/ir/typing.h"
#include "core/rewrite/simplify.h"
#include "fuzz/reduce/edit.h"

static void replace_arguments(Edit *edit, Value *(*heir_of)(Function *, uint32_t)) {
    FOR_EACH_DEFINITION(function, edit->module) {
        bool changed = false;
        for (uint32_t i = 0; i < function->argument_count; i++) {
            Value *heir = edit->keep_signatures && !function->arguments[i]->uses
                              ? NULL
                              : heir_of(function, i);
            if (!heir || !edit_picks(edit))
                continue;
            value_replace_uses(function->arguments[i], heir);
            if (!edit->keep_signatures) {
                function->arguments[i] = NULL;
                changed = true;
            }
        }
        if (changed)
            edit_set_signature(edit, function, function_type(function)->element);
    }
}

// Zero as a branch's condition or a stored value is harmless; as an address or a divisor it is not.
static Value *zero_for(Function *function, uint32_t index) {
    Value *argument = function->arguments[index];
    FOR_EACH_USE (use, argument) {
        if (type_is_ptr(type_scalar(argument->type)) && use->user->opcode != OP_ICMP &&
            use->user->opcode != OP_RET && (use->user->opcode != OP_STORE || use_index(use) != 0))
            return NULL;
        if (opcode_table[use->user->opcode].form == FORM_BINARY &&
            (opcode_table[use->user->opcode].effects & TRAPS))
            return const_int(argument->type, 1);
    }
    return const_zero(argument->type);
}

static Value *earlier_twin(Function *function, uint32_t index) {
    enum { LOOKED_BACK = 32 };
    for (uint32_t i = index; i-- && index - i <= LOOKED_BACK;)
        if (function->arguments[i] &&
            function->arguments[i]->type == function->arguments[index]->type)
            return function->arguments[i];
    return NULL;
}

void edit_zero_arguments(Edit *edit) {
    replace_arguments(edit, zero_for);
}

void edit_merge_arguments(Edit *edit) {
    replace_arguments(edit, earlier_twin);
}

// A fault that shows only as poison or undef from the caller then shows as a wrong value, if it
// can.
void edit_define_arguments(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        AttrList *attrs = &function->global.attrs;
        for (uint32_t i = 0; i < function->argument_count; i++) {
            const AttrSet *set = attr_list_parameter(attrs, i);
            if (!attr_has(set, ATTR_NOUNDEF) && edit_picks(edit))
                attr_list_set_parameter(edit->module, attrs, i,
                                        attr_with(edit->module, set, (Attr){.kind = ATTR_NOUNDEF}));
        }
    }
}

// Each `ret` returns `value` where that is available, and zero elsewhere. Erases what that frees.
static void set_result(Edit *edit, Function *function, Type *type, Value *value) {
    const DomTree *tree = dom_build(edit->arena, cfg_build(edit->arena, function));
    edit_set_signature(edit, function, type);
    ValueList freed = {0};
    FOR_EACH_BLOCK (block, function) {
        Instr *old = block->last;
        if (old->opcode != OP_RET)
            continue;
        if (old->operand_count)
            VEC_PUSH(edit->arena, &freed, instr_operand(old, 0));
        edit_return_at(edit, old, value && dom_value_dominates(tree, value, old) ? value : NULL);
    }
    for (uint32_t i = 0; value && i < freed.count; i++)
        dead_erase(edit->arena, freed.items[i]);
}

void edit_drop_results(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module)
    if (!edit->keep_signatures && function_type(function)->element->kind != TYPE_VOID &&
        edit_picks(edit))
        set_result(edit, function, type_simple(edit->module, TYPE_VOID), NULL);
}

static Instr *pick_result(Edit *edit, const Function *function) {
    Instr *picked = NULL;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            const Type *type = instr->value.type;
            if (!edit->keep_signatures && typing_is_first_class(type) && type->kind != TYPE_TOKEN &&
                !instr_is_terminator(instr) && instr->opcode != OP_ALLOCA && edit_picks(edit))
                picked = instr;
        }
    }
    return picked;
}

static void return_after(Edit *edit, Instr *result) {
    Function *function = result->block->function;
    Instr *rest = result->opcode == OP_PHI ? block_insertion_point(result->block) : result->next;
    if (!rest)
        return;
    const Cfg *cfg = cfg_build(edit->arena, function);
    edit_return_at(edit, rest, &result->value);
    edit_repair_flow(edit, cfg, NULL);
    if (result->block)
        set_result(edit, function, result->value.type, &result->value);
}

// The function ends directly after an instruction, and returns its value.
void edit_return_early(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        Instr *result = pick_result(edit, function);
        if (result)
            return_after(edit, result);
    }
}

static bool has_store(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (instr->opcode == OP_STORE)
                return true;
    return false;
}

// The same for a fault that shows in memory: the value is stored for the caller.
void edit_store_early(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        Instr *result = has_store(function) ? pick_result(edit, function) : NULL;
        Instr *rest = !result                    ? NULL
                      : result->opcode == OP_PHI ? block_insertion_point(result->block)
                                                 : result->next;
        if (!rest)
            continue;
        const Cfg *cfg = cfg_build(edit->arena, function);
        Builder builder = builder_before(rest);
        build_store(&builder, &result->value,
                    edit_stand_in(edit, function, const_zero(type_ptr(edit->module, 0))), 1);
        edit_return_at(edit, rest, NULL);
        edit_repair_flow(edit, cfg, NULL);
    }
}

// The function returns an instruction's value at its old end, and no longer stores it, passes it or
// branches on it.
void edit_return_other(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        Instr *result = pick_result(edit, function);
        if (!result)
            continue;
        InstrList sinks = {0};
        FOR_EACH_USE (use, &result->value) {
            Instr *user = use->user;
            if (user->opcode == OP_CALL || (user->opcode == OP_STORE && use_index(use) == 0))
                VEC_PUSH(edit->arena, &sinks, user);
            else if (user->opcode == OP_BR || user->opcode == OP_SWITCH)
                use_set(use, const_zero(result->value.type));
        }
        edit_erase(edit, function, &sinks);
        if (result->block)
            set_result(edit, function, result->value.type, &result->value);
    }
}

// The function ends at a copy, and returns the bytes that this would have read.
void edit_return_copied(Edit *edit) {
    enum { MOST_BYTES = 128 };
    FOR_EACH_DEFINITION(function, edit->module) {
        Instr *copy = NULL;
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                Intrinsic intrinsic = instr_intrinsic(instr);
                const Wide *size = intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMMOVE
                                       ? const_as_int(call_argument(instr, 2))
                                       : NULL;
                if (size && wide_saturate(*size) - 1 < MOST_BYTES && edit_picks(edit))
                    copy = instr;
            }
        }
        if (!copy)
            continue;
        Builder builder = builder_before(copy);
        Type *type =
            type_int(edit->module, 8 * (uint32_t)wide_low(*const_as_int(call_argument(copy, 2))));
        Instr *load = build_load(&builder, type, call_argument(copy, 1), 1);
        load->value.name = "copied";
        return_after(edit, load);
    }
}

// The call gets a declaration of its own, so that the others of its callee stay right.
static void redeclare(Edit *edit, Instr *call, const Function *callee) {
    const char *name =
        arena_format(edit->arena, "%s.%u", function_name(callee), call->call->argument_count);
    while (module_find(edit->module, name) &&
           module_find(edit->module, name)->content_type != call->source_type)
        name = arena_format(edit->arena, "%s_", name);
    Function *declaration = module_declare(edit->module, name, call->source_type);
    declaration->global.attrs.function = callee->global.attrs.function;
    declaration->convention = callee->convention;
    instr_set_operand(call, 0, &declaration->global.value);
}

void edit_drop_call_arguments(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                const Function *callee =
                    instr->opcode == OP_CALL ? value_as_function(instr_operand(instr, 0)) : NULL;
                if (!callee || callee->intrinsic || instr->call->bundle_count ||
                    !instr->call->argument_count)
                    continue;
                uint32_t before = instr->call->argument_count;
                for (uint32_t i = before; i--;)
                    if (edit_picks(edit))
                        call_remove_argument(instr, i);
                if (instr->call->argument_count < before)
                    redeclare(edit, instr, callee);
            }
        }
    }
}
