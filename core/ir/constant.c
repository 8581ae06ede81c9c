#include "core/ir/module.h"

static size_t text_size(const Constant *constant) {
    if (constant->kind == CONST_BYTES)
        return constant->value.type->count;
    return constant->text ? strlen(constant->text) : 0;
}

static bool same_constant(const void *item, const void *wanted) {
    const Constant *a = item, *b = wanted;
    if (a->value.type != b->value.type || a->kind != b->kind)
        return false;
    if (a->kind <= CONST_FLOAT)
        return wide_equal(a->bits, b->bits);
    return a->opcode == b->opcode && a->predicate == b->predicate && a->flags == b->flags &&
           a->source_type == b->source_type && a->block == b->block && a->metadata == b->metadata &&
           a->operand_count == b->operand_count && text_size(a) == text_size(b) &&
           (!a->operand_count ||
            !memcmp(a->operands, b->operands, a->operand_count * sizeof(Value *))) &&
           (!text_size(a) || !memcmp(a->text, b->text, text_size(a)));
}

static uint64_t hash_constant(const Constant *constant) {
    uint64_t hash = hash_mix(constant->value.type->id, (uint64_t)constant->kind << 32);
    if (constant->kind <= CONST_FLOAT)
        return hash_mix(hash, wide_hash(constant->bits));
    hash = hash_mix(hash,
                    (uintptr_t)constant->block ^ (uintptr_t)constant->metadata ^ constant->opcode);
    for (uint32_t i = 0; i < constant->operand_count; i++)
        hash = hash_mix(hash, (uintptr_t)constant->operands[i]);
    return constant->text ? hash_mix(hash, hash_bytes(constant->text, text_size(constant))) : hash;
}

static Value *intern(const Constant *model) {
    Module *module = model->value.type->module;
    uint64_t hash = hash_constant(model);
    Constant *constant = map_find(&module->constants, hash, same_constant, model);
    if (!constant) {
        Arena *arena = &module->arena;
        constant = arena_copy(arena, model, sizeof *model);
        constant->value = (Value){
            .kind = VALUE_CONSTANT, .id = module->constant_count++, .type = model->value.type};
        constant->bits = wide_copy(arena, model->bits);
        constant->operands =
            arena_copy(arena, model->operands, model->operand_count * sizeof(Value *));
        if (model->text)
            constant->text = arena_strndup(arena, model->text, text_size(model));
        map_add(arena, &module->constants, hash, constant);
    }
    return &constant->value;
}

static Value *plain(Type *type, ConstantKind kind) {
    return intern(&(Constant){.value.type = type, .kind = kind});
}

static Value *intern_bytes(Type *type, const char *bytes) {
    for (uint64_t i = 0; i < type->count; i++)
        if (bytes[i])
            return intern(&(Constant){.value.type = type, .kind = CONST_BYTES, .text = bytes});
    return const_zero(type);
}

// An aggregate or a splat, in its one form.
static Value *intern_elements(const Constant *model) {
    Type *type = model->value.type;
    bool zero = true, undef = true, poison = true;
    bool bytes = type->kind == TYPE_ARRAY && type->element == type_int(type->module, 8);
    for (uint32_t i = 0; i < model->operand_count; i++) {
        zero &= const_is_zero(model->operands[i]);
        undef &= const_is(model->operands[i], CONST_UNDEF);
        poison &= const_is(model->operands[i], CONST_POISON);
        bytes &= const_is(model->operands[i], CONST_INT);
    }
    if (zero || undef || poison)
        return plain(type, zero ? CONST_ZERO : undef ? CONST_UNDEF : CONST_POISON);
    if (!bytes)
        return intern(model);
    Buffer text = {0};
    for (uint32_t i = 0; i < model->operand_count; i++)
        buffer_putc(&text, (char)const_as_int(model->operands[i])->small);
    Value *value = intern_bytes(type, buffer_text(&text));
    buffer_free(&text);
    return value;
}

Value *const_intern(const Constant *model) {
    if (model->kind == CONST_AGGREGATE || model->kind == CONST_SPLAT)
        return intern_elements(model);
    if (model->kind == CONST_BYTES)
        return intern_bytes(model->value.type, model->text);
    return model->kind == CONST_ZERO ? const_zero(model->value.type) : intern(model);
}

Value *const_bits(Type *type, Wide bits) {
    if (type_is_vector(type))
        return const_splat(type, const_bits(type->element, bits));
    REQUIRE(type->bits && bits.bits == type->bits);
    return intern(&(Constant){
        .value.type = type, .kind = type_is_int(type) ? CONST_INT : CONST_FLOAT, .bits = bits});
}

Value *const_int(Type *type, int64_t value) {
    return const_bits(type, wide_from_i64(&type->module->arena, type_scalar(type)->bits, value));
}

Value *const_double(Type *type, double value) {
    TypeKind kind = type_scalar(type)->kind;
    REQUIRE(kind == TYPE_FLOAT || kind == TYPE_DOUBLE);
    union {
        float single;
        uint32_t bits;
    } narrow = {(float)value};
    union {
        double number;
        int64_t bits;
    } full = {value};
    return const_int(type, kind == TYPE_FLOAT ? narrow.bits : full.bits);
}

Value *const_zero(Type *type) {
    return type->bits ? const_int(type, 0) : plain(type, CONST_ZERO);
}

Value *const_bool(Module *module, bool value) {
    return const_int(type_int(module, 1), value);
}

Value *const_undef(Type *type) {
    return plain(type, CONST_UNDEF);
}

Value *const_poison(Type *type) {
    return plain(type, CONST_POISON);
}

Value *const_aggregate(Type *type, Value *const *elements) {
    return intern_elements(&(Constant){.value.type = type,
                                       .kind = CONST_AGGREGATE,
                                       .operands = (Value **)elements,
                                       .operand_count = (uint32_t)type->count});
}

Value *const_splat(Type *vector, Value *element) {
    if (vector->scalable)
        return intern_elements(&(Constant){
            .value.type = vector, .kind = CONST_SPLAT, .operands = &element, .operand_count = 1});
    if (const_is_zero(element))
        return const_zero(vector);
    Value **elements = ARENA_ARRAY(&vector->module->arena, Value *, vector->count);
    for (uint64_t i = 0; i < vector->count; i++)
        elements[i] = element;
    return const_aggregate(vector, elements);
}

Value *const_metadata(Module *module, Metadata *metadata) {
    return intern(&(Constant){.value.type = type_simple(module, TYPE_METADATA),
                              .kind = CONST_METADATA,
                              .metadata = metadata});
}

bool const_is_zero(const Value *value) {
    const Constant *constant = value_as_constant(value);
    return constant && (constant->kind == CONST_ZERO ||
                        (constant->kind <= CONST_FLOAT && wide_is_zero(constant->bits)));
}

Value *const_element(const Value *aggregate, uint64_t index) {
    const Constant *constant = value_as_constant(aggregate);
    const Type *type = aggregate->type;
    if (!constant || !(type_is_aggregate(type) || type_is_vector(type)) || index >= type->count)
        return NULL;
    Type *element = type_member(type, index);
    switch (constant->kind) {
    case CONST_ZERO:
        return const_zero(element);
    case CONST_UNDEF:
    case CONST_POISON:
        return plain(element, constant->kind);
    case CONST_AGGREGATE:
        return constant->operands[index];
    case CONST_BYTES:
        return const_int(element, (uint8_t)constant->text[index]);
    case CONST_SPLAT:
        return constant->operands[0];
    default:
        return NULL;
    }
}
