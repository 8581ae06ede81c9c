#include "verify/interp/inputs.h"

#include "verify/semantics/big.h"

enum { PROMISE_TRIES = 4, LONG_RUN_LEAST = 200, LONG_RUN_MOST = 1 << 21 };

static uint32_t below(Generator *generator, uint32_t bound) {
    return random_below(&generator->random, bound);
}

static bool chance(Generator *generator, uint32_t percent) {
    return percent && random_percent(&generator->random, percent);
}

static void keep_constant(Generator *generator, const Value *value) {
    const Constant *constant = value_as_constant(value);
    if (constant && constant->kind == CONST_AGGREGATE && type_is_vector(value->type))
        constant = value_as_constant(constant->operands[below(generator, constant->operand_count)]);
    if (!constant || (constant->kind != CONST_INT && constant->kind != CONST_FLOAT) ||
        wide_saturate(constant->bits) <= 1)
        return;
    bool is_int = constant->kind == CONST_INT;
    const Value **pool = is_int ? generator->integers : generator->floats;
    uint32_t *count = is_int ? &generator->integer_count : &generator->float_count;
    for (uint32_t i = 0; i < MIN(*count, CONSTANT_POOL_SIZE); i++)
        if (pool[i] == &constant->value)
            return;
    uint32_t place = *count < CONSTANT_POOL_SIZE ? *count : below(generator, *count + 1);
    if (place < CONSTANT_POOL_SIZE)
        pool[place] = &constant->value;
    ++*count;
}

void inputs_study(Generator *generator, const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            for (uint32_t i = 0; i < instr->operand_count; i++)
                if (instr_operand(instr, i)->kind == VALUE_CONSTANT)
                    keep_constant(generator, instr_operand(instr, i));
}

void inputs_begin(Generator *generator, uint32_t run, bool long_run) {
    // clang-format off
    static const Style styles[] = {
        {.small = 90, .small_bound = 5, .constants = 80, .writes = 50},
        {.small = 35, .small_bound = 9, .constants = 50, .null = 8, .alias = 30, .writes = 60, .upheaval = 4, .read_only = 100},
        {.small = 50, .small_bound = 3, .constants = 40, .poison = 25, .null = 5, .alias = 10, .writes = 30},
        {.small = 15, .small_bound = 17, .constants = 30, .null = 15, .alias = 15, .misaligned = 40, .writes = 50, .upheaval = 15},
        {.small = 70, .small_bound = 2, .constants = 90, .alias = 60, .writes = 90},
        {.small = 50, .small_bound = 4, .constants = 40, .poison = 5, .undef = 25, .null = 5, .alias = 10, .writes = 30},
        {.small = 30, .small_bound = 40, .constants = 85, .null = 20, .alias = 5, .writes = 20, .upheaval = 25, .read_only = 100},
        {.small = 45, .small_bound = 6, .constants = 20, .poison = 6, .undef = 2, .null = 5, .alias = 25, .misaligned = 10, .writes = 50},
    };
    // clang-format on
    generator->style = styles[long_run ? 0 : run % COUNT_OF(styles)];
    generator->style.long_run = long_run;
    generator->recent_count = 0;
    generator->draws = 0;
}

static const Wide *pooled(Generator *generator, const Value *const *pool, uint32_t count) {
    return &value_as_constant(pool[below(generator, MIN(count, CONSTANT_POOL_SIZE))])->bits;
}

static int64_t nudge(Generator *generator) {
    static const int8_t nudges[] = {0, 0, 0, 1, 1, -1, -1, 2, -2, 3};
    return nudges[below(generator, COUNT_OF(nudges))];
}

static uint64_t trip_count(Generator *generator) {
    for (uint32_t tries = 0; generator->integer_count && tries < 4; tries++) {
        uint64_t constant =
            wide_saturate(*pooled(generator, generator->integers, generator->integer_count));
        if (constant >= LONG_RUN_LEAST && constant <= LONG_RUN_MOST && chance(generator, 80))
            return constant + 1 + below(generator, 3);
    }
    return (UINT64_C(1) << (8 + 2 * below(generator, 5))) + below(generator, 64);
}

static Wide make_integer(World *world, uint32_t bits, uint32_t options) {
    Generator *generator = world->generator;
    const Style *style = &generator->style;
    Arena *arena = world->arena;
    if (bits == 1)
        return wide_from_u64(arena, 1, below(generator, 2));
    if (style->long_run && (options & INPUT_ARGUMENT) && chance(generator, 70))
        return wide_from_u64(arena, bits, trip_count(generator));
    if (chance(generator, style->small))
        return wide_from_u64(arena, bits, below(generator, style->small_bound + 1));
    Wide base;
    if (generator->integer_count && chance(generator, style->constants)) {
        const Wide *constant = pooled(generator, generator->integers, generator->integer_count);
        base = chance(generator, 80) ? wide_sext(arena, *constant, bits)
                                     : wide_zext(arena, *constant, bits);
        // Where adding the constant cancels, or overflows.
        uint32_t twist = below(generator, 12);
        base = twist == 0   ? wide_neg(arena, base)
               : twist == 1 ? wide_sub(arena, wide_signed_min(arena, bits), base)
                            : base;
        return wide_add(arena, base, wide_from_i64(arena, bits, nudge(generator)));
    }
    switch (below(generator, 10)) {
    case 0:
    case 1:
        base = wide_signed_min(arena, bits);
        break;
    case 2:
        base = wide_signed_max(arena, bits);
        break;
    case 3:
        base = wide_from_i64(arena, bits, -1);
        break;
    case 4:
        return wide_from_i64(arena, bits, -(int64_t)below(generator, 40));
    case 5:
        base = wide_shl(arena, wide_from_u64(arena, bits, 1),
                        chance(generator, 50) ? below(generator, bits)
                                              : (8U << below(generator, 3)) - below(generator, 2));
        break;
    case 6:
        if (generator->recent_count) {
            uint32_t which = below(generator, MIN(generator->recent_count, RECENT_COUNT));
            base = wide_from_u64(arena, bits, generator->recent[which]);
            break;
        }
        return wide_from_u64(arena, bits, below(generator, 2 * bits));
    case 7:
        return wide_from_u64(arena, bits, below(generator, 300));
    default: {
        uint64_t words[4];
        for (size_t i = 0; i < MIN(cells_for_bits(bits), COUNT_OF(words)); i++)
            words[i] = random_next(&generator->random);
        return wide_from_words(arena, bits, words, MIN(cells_for_bits(bits), COUNT_OF(words)));
    }
    }
    return wide_add(arena, base, wide_from_i64(arena, bits, nudge(generator)));
}

static uint64_t make_float(Generator *generator, TypeKind format) {
    uint64_t sign = chance(generator, 35) ? float_sign(format) : 0;
    if (chance(generator, generator->style.small * 3 / 4))
        return sign |
               float_from_double(format, below(generator, 2 * generator->style.small_bound) / 2.0);
    if (generator->float_count && chance(generator, generator->style.constants / 2)) {
        const Wide *constant = pooled(generator, generator->floats, generator->float_count);
        if (constant->bits == float_bits(format))
            return constant->small + nudge(generator);
    }
    const uint64_t infinity = float_infinity(format);
    const uint64_t specials[] = {0,
                                 0,
                                 infinity,
                                 infinity,
                                 float_preferred_nan(format),
                                 float_preferred_nan(format),
                                 float_preferred_nan(format) | 1,
                                 infinity | 1,
                                 infinity - 1,
                                 1,
                                 float_power_of_two(format, float_fraction_bits(format) + 1),
                                 float_power_of_two(format, 31),
                                 float_from_double(format, 0.1)};
    return chance(generator, 80) ? sign | specials[below(generator, COUNT_OF(specials))]
                                 : random_next(&generator->random);
}

// A pointer to, or near, what another pointer reaches.
static bool make_alias(World *world, const Type *type, Datum *datum) {
    Generator *generator = world->generator;
    uint32_t pick = below(generator, world->shared.count + world->escaped.count);
    ObjectName name = pick + 1;
    if (pick >= world->shared.count && world->escaped.count)
        name = OBJECT_SLOT | world->escaped.items[pick - world->shared.count]->maker->id;
    const Object *object = world_object(world, SIDE_SOURCE, name);
    if (!object || !object->address)
        return false;
    bool local = memory_is_local(object);
    const Shared *shared = local ? NULL : world_shared(world, object);
    uint32_t space =
        local ? object->maker->type->address_space : world_listing(world, object)->address_space;
    if (space != type->address_space ||
        (shared &&
         (shared->fresh || (shared->restricted && !shared->escaped_views[SIDE_SOURCE]))) ||
        (!local && object->maker && value_as_function(object->maker) && chance(generator, 80)))
        return false;
    uint64_t offset = chance(generator, 70) || space == GC_ADDRESS_SPACE
                          ? 0
                          : (1U << below(generator, 4)) * (1 + below(generator, 2));
    datum->object = name;
    datum->bits.small =
        (local ? 0 : object->anchor) + (object->growable || offset < object->size ? offset : 0);
    return true;
}

static Datum make_pointer(World *world, const Type *type, const ValuePromises *promises,
                          uint32_t options) {
    Generator *generator = world->generator;
    const Style *style = &generator->style;
    Datum datum = {.bits = {.bits = (uint32_t)type_bits(type)}};
    // Chains of pointers must end some time.
    uint32_t null = style->null + (options & INPUT_ARGUMENT ? 0 : MIN(2 * world->shared.count, 50));
    if (!promises->dereferenceable && !(promises->nonnull && promises->noundef) &&
        chance(generator, null))
        return datum;
    if (!(options & INPUT_UNALIASED) && chance(generator, style->alias) &&
        make_alias(world, type, &datum))
        return datum;
    uint64_t misalignment = chance(generator, style->misaligned) && datum.bits.bits >= 16
                                ? MAX(promises->align, 1) << below(generator, 4)
                                : 0;
    datum.object = world_add_input(world, type, misalignment < 64 ? misalignment : 0,
                                   chance(generator, style->read_only));
    if (datum.object)
        datum.bits.small = world->witness.objects.items[datum.object - 1].address;
    return datum;
}

static Wide make_number(World *world, const Type *type, uint32_t options) {
    if (float_is_modelled(type->kind))
        return wide_from_u64(world->arena, type->bits, make_float(world->generator, type->kind));
    return type->bits ? make_integer(world, type->bits, options) : (Wide){.bits = 1};
}

Datum inputs_scalar(World *world, const Type *type, const ValuePromises *promises,
                    uint32_t options) {
    Generator *generator = world->generator;
    generator->draws++;
    if (!promises->noundef && !(options & INPUT_DEFINED) && (type->bits || type_is_ptr(type))) {
        Wide zero = wide_from_u64(world->arena, (uint32_t)type_bits(type), 0);
        if (chance(generator, generator->style.poison))
            return (Datum){.state = DATUM_POISON, .bits = zero};
        if (chance(generator, generator->style.undef))
            return (Datum){.state = DATUM_UNDEF, .bits = zero};
    }
    if (type_is_ptr(type))
        return make_pointer(world, type, promises, options);
    Wide bits = make_number(world, type, options);
    BigContext context = {.arena = world->arena};
    for (uint32_t tries = 0; promises_may_poison(promises) && tries < PROMISE_TRIES &&
                             big_breaks(&context, promises, type, bits);
         tries++) {
        bits = make_number(world, type, options);
        if (tries == PROMISE_TRIES - 1 && promises->ranges[0])
            bits = promises->ranges[0]->low;
    }
    generator->recent[generator->recent_count++ % RECENT_COUNT] = wide_low(bits);
    return (Datum){.bits = bits};
}

void inputs_value(World *world, const Type *type, const ValuePromises *promises, uint32_t options,
                  DatumList *data) {
    const Shape *shape = machine_shape(world->machines[SIDE_SOURCE], type);
    for (uint32_t i = 0; i < shape->lanes.count; i++)
        VEC_PUSH(world->arena, data,
                 inputs_scalar(world, shape->lanes.items[i].type, promises, options));
}

bool inputs_omits_weak(World *world) {
    return world->generator && ++world->generator->draws &&
           chance(world->generator, 2 * world->generator->style.null);
}

// What a copy reads has no type: it gets bytes, words and now and then a pointer.
static const Type *untyped_contents(World *world, const Object *object, uint64_t address) {
    Generator *generator = world->generator;
    Module *module = function_module(world->question->source);
    Type *pointer = type_ptr(module, 0);
    uint64_t size = type_store_size(pointer);
    bool bytewise = generator->style.poison || generator->style.undef;
    if (!bytewise && address % size == 0 &&
        chance(generator, memory_holds(object, address, size) ? 40 : 10))
        return pointer;
    bool word =
        !bytewise && address % 4 == 0 && memory_holds(object, address, 4) && chance(generator, 70);
    return type_int(module, word ? 32 : 8);
}

Patch inputs_contents(World *world, const Object *object, uint64_t address, const LaneSlot *lane) {
    const Type *type = lane && lane->size <= 8 && lane->shift == 0 ? lane->type : NULL;
    if (!type)
        type = untyped_contents(world, object, address);
    const Op *op = world->machines[SIDE_SOURCE]->op;
    const ValuePromises *promises = &(ValuePromises){0};
    if (lane && op && op->detail && op->instr->opcode == OP_LOAD && op->instr->value.type == type)
        promises = &op->detail->promises;
    Patch patch = {.offset = (int64_t)(address - object->anchor),
                   .size = (uint32_t)type_store_size(type),
                   .datum = inputs_scalar(world, type, promises, 0)};
    if (patch.datum.object & OBJECT_SLOT)
        patch.datum = (Datum){.bits = {.bits = patch.datum.bits.bits}};
    return patch;
}

uint64_t inputs_place(Generator *generator, const Object *object) {
    enum { TRIES = 6, NEAR = 64 };
    uint64_t address = object->anchor;
    for (uint32_t tries = 0; tries < TRIES && object->pages; tries++) {
        const Page *page = object->pages;
        for (uint32_t skip = below(generator, 4); skip > 0 && page->next; skip--)
            page = page->next;
        uint64_t start = MAX(page->start, object->address);
        uint64_t end = MIN(page->start + page->size, object->address + object->size);
        if (end <= start)
            continue;
        uint64_t offset = below(generator, (uint32_t)(end - start));
        address = start + (chance(generator, 75) ? offset & ~UINT64_C(3) : offset);
        if (page->state[address - page->start])
            return address;
    }
    return chance(generator, 50) || object->size == 0
               ? address
               : object->address + (below(generator, MIN(object->size, NEAR)) & ~3U);
}
