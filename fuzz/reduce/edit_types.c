// Edits of types. One type is replaced throughout the module, so that all its uses still agree.
#include "core/ir/typing.h"
#include "fuzz/reduce/edit.h"

typedef struct {
    Edit *edit;
    const Type *old;
    Type *simpler;
} Retyping;

static Type *map_type(const Retyping *retyping, Type *type) {
    if (type == retyping->old)
        return retyping->simpler;
    if (type->kind == TYPE_VECTOR)
        return type_vector(map_type(retyping, type->element), type->count, type->scalable);
    if (type->kind == TYPE_ARRAY)
        return type_array(map_type(retyping, type->element), type->count);
    if (type->kind != TYPE_FUNCTION && (type->kind != TYPE_STRUCT || type->name))
        return type;
    Type **members = ARENA_ARRAY(retyping->edit->arena, Type *, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        members[i] = map_type(retyping, type->members[i]);
    if (type->kind == TYPE_FUNCTION)
        return type_function(map_type(retyping, type->element), members, (uint32_t)type->count,
                             type->variadic);
    return type_struct(type->module, members, (uint32_t)type->count, type->packed);
}

// The limits of one width become those of the other, since faults gather there.
static Value *convert_constant(Arena *arena, Value *value, Type *type) {
    if (value->type == type)
        return value;
    if (const_is(value, CONST_UNDEF) || const_is(value, CONST_POISON))
        return const_is(value, CONST_UNDEF) ? const_undef(type) : const_poison(type);
    if (type_is_vector(value->type) && const_element(value, 0)) {
        Value *lane = convert_constant(arena, const_element(value, 0), type_scalar(type));
        return type_is_vector(type) ? const_splat(type, lane) : lane;
    }
    if (type_is_aggregate(value->type) && const_element(value, 0) &&
        const_element(value, 0)->type == type)
        return const_element(value, 0);
    const Wide *number = const_as_int(value);
    if (!number || !type_is_int(type))
        return const_zero(type);
    if (wide_equal(*number, wide_signed_min(arena, number->bits)))
        return const_bits(type, wide_signed_min(arena, type->bits));
    if (wide_equal(*number, wide_signed_max(arena, number->bits)))
        return const_bits(type, wide_signed_max(arena, type->bits));
    return const_bits(type, wide_sext(arena, *number, type->bits));
}

static void retype_instr(const Retyping *retyping, Instr *instr) {
    instr->value.type = map_type(retyping, instr->value.type);
    if (instr->opcode == OP_ALLOCA || instr->opcode == OP_GEP || instr_is_call(instr))
        instr->source_type = map_type(retyping, instr->source_type);
    // A slot's count and the constant indices of a gep need not agree with anything.
    for (uint32_t i = 0;
         instr->opcode != OP_ALLOCA && instr->opcode != OP_GEP && i < instr->operand_count; i++) {
        Value *operand = instr_operand(instr, i);
        if (operand->kind == VALUE_CONSTANT)
            instr_set_operand(instr, i,
                              convert_constant(retyping->edit->arena, operand,
                                               map_type(retyping, operand->type)));
    }
}

// A cast may have lost its purpose, or have to go the other way.
static void mend_cast(Instr *instr) {
    Value *operand = instr_operand(instr, 0);
    const Type *type = instr->value.type;
    if (operand->type == type && instr->opcode != OP_BITCAST) {
        instr_replace(instr, operand);
    } else if (instr->opcode >= OP_TRUNC && instr->opcode <= OP_SEXT &&
               !typing_cast_is_valid(instr->opcode, operand->type, type)) {
        instr->opcode = instr->opcode == OP_TRUNC ? OP_ZEXT : OP_TRUNC;
        instr->flags = 0;
    }
}

static void retype(const Retyping *retyping) {
    Module *module = retyping->edit->module;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        function->global.content_type = map_type(retyping, function_type(function));
        for (uint32_t k = 0; k < function->argument_count; k++)
            function->arguments[k]->type = function_type(function)->members[k];
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                retype_instr(retyping, instr);
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                if (opcode_table[instr->opcode].form == FORM_CAST)
                    mend_cast(instr);
    }
}

// In order of preference, ending with NULL. Each is plainer than `type`, so this ends.
static void simpler_types(Type *type, Type *choices[3]) {
    Module *module = type->module;
    choices[0] = choices[1] = choices[2] = NULL;
    if (type_is_vector(type)) {
        choices[0] = type->element;
        choices[1] =
            type->count > 2 || type->scalable ? type_vector(type->element, 2, false) : NULL;
    } else if (type_is_aggregate(type) && type->count && type_is_sized(type)) {
        choices[0] = type_member(type, 0);
        Type *plainest = type_array(type_int(module, 8), 2);
        choices[1] = type != plainest ? plainest : NULL;
    } else if (type_is_int(type) && type->bits != 1 && type->bits != 8) {
        choices[0] = type_int(module, 8);
        choices[1] = type->bits > 32 || type->bits % 8 ? type_int(module, 32) : NULL;
    } else if (type_is_float(type) && type->kind != TYPE_FLOAT) {
        choices[0] = type_simple(module, TYPE_FLOAT);
    }
}

static void offer_type(Edit *edit, Map *seen, Type *type, Retyping *picked) {
    if (map_get(seen, type->id))
        return;
    map_put(edit->arena, seen, type->id, type);
    Type *choices[3];
    simpler_types(type, choices);
    // The reducer tries the last places first.
    for (int i = 1; i >= 0; i--)
        if (choices[i] && edit_picks(edit))
            *picked = (Retyping){edit, type, choices[i]};
}

void edit_simplify_types(Edit *edit) {
    Map seen = {0};
    Retyping picked = {0};
    FOR_EACH_DEFINITION(function, edit->module) {
        for (uint32_t i = 0; i < function->argument_count; i++)
            offer_type(edit, &seen, function->arguments[i]->type, &picked);
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                offer_type(edit, &seen,
                           instr->opcode == OP_STORE ? instr_access_type(instr) : instr->value.type,
                           &picked);
    }
    if (picked.old)
        retype(&picked);
}

static bool holds_struct(const Type *type) {
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type->kind == TYPE_STRUCT;
}

static void flatten_gep(Edit *edit, Instr *gep) {
    int64_t offset;
    if ((!holds_struct(gep->source_type) && gep->operand_count < 3) ||
        !gep_constant_offset(gep, &offset) || !edit_picks(edit))
        return;
    while (gep->operand_count > 1)
        instr_remove_operand(gep, gep->operand_count - 1);
    instr_add_operand(gep, const_int(type_int(edit->module, 64), offset));
    gep->source_type = type_int(edit->module, 8);
}

static void flatten_type(Edit *edit, Type **type) {
    if (holds_struct(*type) && type_is_sized(*type) && !type_is_scalable(*type) && edit_picks(edit))
        *type = type_array(type_int(edit->module, 8), type_alloc_size(*type));
}

// Structs in memory become bytes, and their fields offsets. That frees the named types.
void edit_flatten_memory(Edit *edit) {
    for (uint32_t i = 0; i < edit->module->globals.count; i++)
        if (!edit->module->globals.items[i]->initializer)
            flatten_type(edit, &edit->module->globals.items[i]->content_type);
    FOR_EACH_DEFINITION(function, edit->module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                if (instr->opcode == OP_ALLOCA)
                    flatten_type(edit, &instr->source_type);
                else if (instr->opcode == OP_GEP)
                    flatten_gep(edit, instr);
            }
        }
    }
}
