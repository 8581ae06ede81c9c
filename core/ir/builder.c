#include "core/ir/builder.h"

Builder builder_before(Instr *instr) {
    return (Builder){instr->block, instr, instr_metadata(instr, MD_DBG)};
}

Builder builder_at_end(Block *block) {
    return (Builder){.block = block};
}

static Instr *place(Builder *builder, Opcode opcode, Type *type, uint32_t count) {
    Instr *instr = instr_new(builder->block->function, opcode, type, count);
    if (builder->location)
        instr_set_metadata(instr, MD_DBG, builder->location);
    instr_insert(instr, builder->block, builder->before);
    return instr;
}

// Returns the index after the last one set.
static uint32_t set_operands(Instr *instr, uint32_t at, Value *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        instr_set_operand(instr, at + i, operands[i]);
    return at + count;
}

Instr *build_instr(Builder *builder, Opcode opcode, Type *type, Value *const *operands,
                   uint32_t count) {
    Instr *instr = place(builder, opcode, type, count);
    set_operands(instr, 0, operands, count);
    return instr;
}

#define BUILD(builder, opcode, type, ...)                        \
    build_instr(builder, opcode, type, (Value *[]){__VA_ARGS__}, \
                COUNT_OF(((Value *[]){__VA_ARGS__})))

static Type *void_type(const Builder *builder) {
    return type_simple(builder_module(builder), TYPE_VOID);
}

Value *build_unary(Builder *builder, Opcode opcode, Value *operand) {
    return build_cast(builder, opcode, operand, operand->type);
}

Value *build_binary(Builder *builder, Opcode opcode, Value *left, Value *right, uint32_t flags) {
    Instr *instr = BUILD(builder, opcode, left->type, left, right);
    instr->flags = flags;
    return &instr->value;
}

Value *build_cast(Builder *builder, Opcode opcode, Value *operand, Type *type) {
    return &BUILD(builder, opcode, type, operand)->value;
}

Value *build_resize(Builder *builder, Value *operand, Type *type, bool is_signed) {
    if (operand->type == type)
        return operand;
    bool narrows = type_scalar(type)->bits < type_scalar(operand->type)->bits;
    return build_cast(builder, narrows ? OP_TRUNC : is_signed ? OP_SEXT : OP_ZEXT, operand, type);
}

Value *build_compare(Builder *builder, Predicate predicate, Value *left, Value *right) {
    Type *type = type_with_scalar(left->type, type_int(builder_module(builder), 1));
    Instr *instr = BUILD(builder, predicate >= ICMP_EQ ? OP_ICMP : OP_FCMP, type, left, right);
    instr->predicate = (uint8_t)predicate;
    return &instr->value;
}

Value *build_select(Builder *builder, Value *condition, Value *if_true, Value *if_false) {
    return &BUILD(builder, OP_SELECT, if_true->type, condition, if_true, if_false)->value;
}

Value *build_gep(Builder *builder, Type *source_type, Value *base, Value *const *indices,
                 uint32_t count, uint32_t flags) {
    Type *type = base->type;
    for (uint32_t i = 0; i < count && !type_is_vector(type); i++)
        type = type_with_scalar(indices[i]->type, type);
    Instr *instr = place(builder, OP_GEP, type, count + 1);
    instr_set_operand(instr, 0, base);
    set_operands(instr, 1, indices, count);
    instr->source_type = source_type;
    instr->flags = flags & FLAG_INBOUNDS ? flags | FLAG_NUSW : flags;
    return &instr->value;
}

Value *build_extract_element(Builder *builder, Value *vector, Value *index) {
    return &BUILD(builder, OP_EXTRACTELEMENT, vector->type->element, vector, index)->value;
}

Value *build_insert_element(Builder *builder, Value *vector, Value *element, Value *index) {
    return &BUILD(builder, OP_INSERTELEMENT, vector->type, vector, element, index)->value;
}

Value *build_shuffle(Builder *builder, Value *left, Value *right, const int32_t *mask,
                     uint32_t count) {
    Module *module = builder_module(builder);
    Type *i32 = type_int(module, 32);
    Value **lanes = ARENA_ARRAY(&module->arena, Value *, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = mask[i] < 0 ? const_poison(i32) : const_int(i32, mask[i]);
    Value *constant = const_aggregate(type_vector(i32, count, false), lanes);
    Type *type = type_vector(left->type->element, count, false);
    return &BUILD(builder, OP_SHUFFLEVECTOR, type, left, right, constant)->value;
}

const IndexPath *index_path_new(Module *module, const uint32_t *indices, uint32_t count) {
    IndexPath *path = arena_alloc(&module->arena, sizeof *path + count * sizeof *indices);
    path->count = count;
    for (uint32_t i = 0; i < count; i++)
        path->indices[i] = indices[i];
    return path;
}

Value *build_extract_value(Builder *builder, Value *aggregate, const uint32_t *indices,
                           uint32_t count) {
    Type *type = aggregate->type;
    for (uint32_t i = 0; i < count; i++)
        type = type_member(type, indices[i]);
    Instr *instr = BUILD(builder, OP_EXTRACTVALUE, type, aggregate);
    instr->path = index_path_new(builder_module(builder), indices, count);
    return &instr->value;
}

Value *build_insert_value(Builder *builder, Value *aggregate, Value *element,
                          const uint32_t *indices, uint32_t count) {
    Instr *instr = BUILD(builder, OP_INSERTVALUE, aggregate->type, aggregate, element);
    instr->path = index_path_new(builder_module(builder), indices, count);
    return &instr->value;
}

Instr *build_alloca(Builder *builder, Type *type, uint64_t align) {
    Module *module = builder_module(builder);
    Value *one = const_int(type_int(module, 32), 1);
    Instr *instr = BUILD(builder, OP_ALLOCA, type_ptr(module, module->layout.alloca_space), one);
    instr->source_type = type;
    instr_set_align(instr, align ? align : type_preferred_align(type));
    return instr;
}

Instr *build_load(Builder *builder, Type *type, Value *address, uint64_t align) {
    Instr *instr = BUILD(builder, OP_LOAD, type, address);
    instr_set_align(instr, align ? align : type_align(type));
    return instr;
}

Instr *build_store(Builder *builder, Value *value, Value *address, uint64_t align) {
    Instr *instr = BUILD(builder, OP_STORE, void_type(builder), value, address);
    instr_set_align(instr, align ? align : type_align(value->type));
    return instr;
}

Instr *build_phi(Block *block, Type *type, uint32_t expected_entries) {
    Instr *phi = instr_new(block->function, OP_PHI, type, expected_entries);
    phi->operand_count = 0;
    // Walking over the phis for each new one would be quadratic.
    Instr *last = block->newest_phi;
    if (!last || last->block != block)
        last = NULL;
    Instr *before = last ? last->next : block->first;
    while (before && before->opcode == OP_PHI)
        before = before->next;
    instr_insert(phi, block, before);
    block->newest_phi = phi;
    return phi;
}

Instr *build_call(Builder *builder, const CallSpec *spec) {
    Module *module = builder_module(builder);
    const Function *direct = value_as_function(spec->callee);
    Type *type = spec->type ? spec->type : function_type(direct);
    uint32_t count = 1 + spec->argument_count + (spec->unwind ? 2 : 0);
    for (uint32_t i = 0; i < spec->bundle_count; i++)
        count += spec->bundles[i].count;
    Instr *instr = place(builder, spec->unwind ? OP_INVOKE : OP_CALL, type->element, count);
    instr->source_type = type;
    instr_set_operand(instr, 0, spec->callee);
    uint32_t at = set_operands(instr, 1, spec->arguments, spec->argument_count);
    Bundle *bundles = ARENA_ARRAY(&module->arena, Bundle, spec->bundle_count);
    for (uint32_t i = 0; i < spec->bundle_count; i++) {
        const BundleSpec *bundle = &spec->bundles[i];
        bundles[i] =
            (Bundle){module_string(module, bundle->tag, strlen(bundle->tag)), at, bundle->count};
        at = set_operands(instr, at, bundle->operands, bundle->count);
    }
    if (spec->unwind)
        set_operands(instr, at, (Value *[]){&spec->normal->value, &spec->unwind->value}, 2);
    *instr->call = (CallInfo){.argument_count = spec->argument_count,
                              .bundle_count = spec->bundle_count,
                              .bundles = bundles,
                              .convention = direct ? direct->convention : NULL};
    return instr;
}

Instr *build_intrinsic(Builder *builder, Intrinsic intrinsic, Type *result, Value *const *arguments,
                       uint32_t count) {
    Type *parameters[8];
    REQUIRE(count <= COUNT_OF(parameters));
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = arguments[i]->type;
    Function *callee = intrinsic_declare(
        intrinsic, type_function(result, count ? parameters : NULL, count, false));
    return build_call(builder, &(CallSpec){.callee = &callee->global.value,
                                           .arguments = arguments,
                                           .argument_count = count});
}

Instr *build_br(Builder *builder, Block *target) {
    return BUILD(builder, OP_BR, void_type(builder), &target->value);
}

Instr *build_cond_br(Builder *builder, Value *condition, Block *if_true, Block *if_false) {
    return BUILD(builder, OP_BR, void_type(builder), condition, &if_true->value, &if_false->value);
}

Instr *build_switch(Builder *builder, Value *value, Block *otherwise) {
    return BUILD(builder, OP_SWITCH, void_type(builder), value, &otherwise->value);
}

void switch_add_case(Instr *instr, Value *constant, Block *target) {
    instr_add_operand(instr, constant);
    instr_add_operand(instr, &target->value);
}

Instr *build_ret(Builder *builder, Value *value) {
    return build_instr(builder, OP_RET, void_type(builder), &value, value != NULL);
}

Instr *build_unreachable(Builder *builder) {
    return place(builder, OP_UNREACHABLE, void_type(builder), 0);
}
