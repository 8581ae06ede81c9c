#include "core/ir/module.h"

static uint32_t member_count(const Type *type) {
    return type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY ? 0 : (uint32_t)type->count;
}

static bool same_type(const void *item, const void *wanted) {
    const Type *a = item, *b = wanted;
    return a->kind == b->kind && a->bits == b->bits && a->address_space == b->address_space &&
           a->packed == b->packed && a->scalable == b->scalable && a->variadic == b->variadic &&
           a->count == b->count && a->element == b->element && a->name == b->name &&
           a->number_count == b->number_count &&
           (!member_count(a) || !memcmp(a->members, b->members, a->count * sizeof(Type *))) &&
           (!a->number_count ||
            !memcmp(a->numbers, b->numbers, a->number_count * sizeof(uint32_t)));
}

static Type *make(Module *module, const Type *model) {
    Type *type = arena_copy(&module->arena, model, sizeof *model);
    type->id = module->type_count++;
    type->module = module;
    type->members =
        arena_copy(&module->arena, model->members, member_count(model) * sizeof(Type *));
    type->numbers =
        arena_copy(&module->arena, model->numbers, model->number_count * sizeof(uint32_t));
    return type;
}

static Type *intern(Module *module, const Type *model) {
    uint64_t hash = hash_mix((uint64_t)model->bits << 8 | model->kind, model->address_space);
    hash = hash_mix(hash_mix(hash, model->count), model->element ? model->element->id : 0);
    for (uint32_t i = 0; i < member_count(model); i++)
        hash = hash_mix(hash, model->members[i]->id);
    Type *type = map_find(&module->types, hash, same_type, model);
    if (!type) {
        type = make(module, model);
        map_add(&module->arena, &module->types, hash, type);
    }
    return type;
}

Type *type_simple(Module *module, TypeKind kind) {
    static const uint8_t float_bits[TYPE_INT] = {
        [TYPE_HALF] = 16,     [TYPE_BFLOAT] = 16, [TYPE_FLOAT] = 32,     [TYPE_DOUBLE] = 64,
        [TYPE_X86_FP80] = 80, [TYPE_FP128] = 128, [TYPE_PPC_FP128] = 128};
    REQUIRE(kind < TYPE_INT);
    if (!module->simple_types[kind])
        module->simple_types[kind] = make(module, &(Type){.kind = kind, .bits = float_bits[kind]});
    return module->simple_types[kind];
}

Type *type_int(Module *module, uint32_t bits) {
    if (bits >= COUNT_OF(module->small_ints))
        return intern(module, &(Type){.kind = TYPE_INT, .bits = bits});
    if (!module->small_ints[bits])
        module->small_ints[bits] = make(module, &(Type){.kind = TYPE_INT, .bits = bits});
    return module->small_ints[bits];
}

Type *type_ptr(Module *module, uint32_t address_space) {
    if (address_space)
        return intern(module, &(Type){.kind = TYPE_PTR, .address_space = address_space});
    if (!module->plain_pointer)
        module->plain_pointer = make(module, &(Type){.kind = TYPE_PTR});
    return module->plain_pointer;
}

Type *type_vector(Type *element, uint64_t count, bool scalable) {
    Type model = {.kind = TYPE_VECTOR, .element = element, .count = count, .scalable = scalable};
    return intern(element->module, &model);
}

Type *type_array(Type *element, uint64_t count) {
    return intern(element->module, &(Type){.kind = TYPE_ARRAY, .element = element, .count = count});
}

Type *type_struct(Module *module, Type *const *fields, uint32_t count, bool packed) {
    Type model = {
        .kind = TYPE_STRUCT, .members = (Type **)fields, .count = count, .packed = packed};
    return intern(module, &model);
}

Type *type_function(Type *result, Type *const *parameters, uint32_t count, bool variadic) {
    return intern(result->module, &(Type){.kind = TYPE_FUNCTION,
                                          .element = result,
                                          .members = (Type **)parameters,
                                          .count = count,
                                          .variadic = variadic});
}

Type *type_target(Module *module, const char *name, Type *const *types, uint32_t type_count,
                  const uint32_t *numbers, uint32_t number_count) {
    return intern(module, &(Type){.kind = TYPE_TARGET,
                                  .name = module_string(module, name, strlen(name)),
                                  .members = (Type **)types,
                                  .count = type_count,
                                  .numbers = numbers,
                                  .number_count = number_count});
}

Type *type_named_struct(Module *module, const char *name) {
    const char *copy = module_string(module, name, strlen(name));
    Type *type = make(module, &(Type){.kind = TYPE_STRUCT, .name = copy, .opaque = true});
    VEC_PUSH(&module->arena, &module->named_types, type);
    return type;
}

void type_set_body(Type *named, Type *const *fields, uint32_t count, bool packed) {
    named->members = arena_copy(&named->module->arena, fields, count * sizeof(Type *));
    named->count = count;
    named->packed = packed;
    named->opaque = false;
}

Type *type_with_scalar(const Type *shape, Type *scalar) {
    return type_is_vector(shape) ? type_vector(scalar, shape->count, shape->scalable) : scalar;
}
