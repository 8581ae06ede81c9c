// Compares the objects that two pointers are based on (Language Reference: "Pointer Aliasing
// Rules"), looking through a few selects and phis.
#include "core/analysis/alias.h"

#include "core/analysis/pointer.h"
#include "core/ir/effects.h"

enum { OBJECT_LIMIT = 8, MERGE_LIMIT = 32, QUERY_LIMIT = 256 };

struct Alias {
    Arena *arena;
    Map escapes; // by value id: the object if it escapes, the analysis if it does not
    ValueList work;
};

Alias *alias_new(Arena *arena) {
    Alias *alias = ARENA_NEW(arena, Alias);
    alias->arena = arena;
    return alias;
}

Location alias_location(const Instr *access) {
    const Type *type = instr_access_type(access);
    return (Location){instr_address(access),
                      type_is_scalable(type) ? ALIAS_ANYWHERE : type_store_size(type)};
}

static bool is_merge(const Instr *instr) {
    return instr && (instr->opcode == OP_PHI || instr->opcode == OP_SELECT);
}

// Its result is based on a pointer operand, and on nothing else but such operands.
static bool forwards_pointer(const Instr *instr) {
    return is_merge(instr) || (instr->opcode == OP_GEP && type_is_ptr(instr->value.type)) ||
           pointer_passed_through(instr);
}

// The function alone reaches it, until it hands the address out.
static bool is_local_object(const Value *object) {
    const Instr *instr = value_as_instr(object);
    if (instr)
        return instr->opcode == OP_ALLOCA ||
               (instr_is_call(instr) && call_result_attr(instr, ATTR_NOALIAS));
    if (object->kind != VALUE_ARGUMENT)
        return false;
    const AttrSet *attrs =
        attr_list_parameter(&argument_function(object)->global.attrs, object->id);
    return attr_has(attrs, ATTR_NOALIAS) || attr_has(attrs, ATTR_BYVAL);
}

static bool is_identified(const Value *object) {
    const Global *global = value_as_global(object);
    return global ? global->kind == GLOBAL_VARIABLE : is_local_object(object);
}

static bool use_keeps_secret(const Use *use) {
    const Instr *user = use->user;
    if (user->opcode == OP_LOAD || user->opcode == OP_STORE)
        return !(user->flags & FLAG_VOLATILE) && use_index(use) == (user->opcode == OP_STORE);
    if (!instr_is_call(user))
        return user->opcode == OP_ICMP || user->opcode == OP_RET;
    uint32_t argument = use_index(use) - 1;
    return argument < user->call->argument_count &&
           call_argument_captures(user, argument) == CAPTURE_NONE &&
           !call_argument_attr(user, argument, ATTR_RETURNED);
}

static bool add_once(Value **values, uint32_t *count, Value *value) {
    for (uint32_t i = 0; i < *count; i++)
        if (values[i] == value)
            return false;
    values[(*count)++] = value;
    return true;
}

static bool find_escape(Alias *alias, Value *object) {
    Value *merges[MERGE_LIMIT];
    uint32_t merge_count = 0;
    alias->work.count = 0;
    VEC_PUSH(alias->arena, &alias->work, object);
    while (alias->work.count) {
        const Value *pointer = VEC_POP(&alias->work);
        FOR_EACH_USE (use, pointer) {
            Instr *user = use->user;
            if (merge_count == MERGE_LIMIT || (!forwards_pointer(user) && !use_keeps_secret(use)))
                return true;
            if (is_merge(user) ? add_once(merges, &merge_count, &user->value)
                               : forwards_pointer(user))
                VEC_PUSH(alias->arena, &alias->work, &user->value);
        }
    }
    return false;
}

static bool is_secret(Alias *alias, Value *object) {
    if (!is_local_object(object))
        return false;
    void *known = map_get(&alias->escapes, object->id);
    if (!known) {
        known = find_escape(alias, object) ? (void *)object : alias;
        map_put(alias->arena, &alias->escapes, object->id, known);
    }
    return known == alias;
}

bool alias_is_private_slot(Alias *alias, Value *pointer) {
    Value *object = pointer_object(pointer);
    return value_as_op(object, OP_ALLOCA) && is_secret(alias, object);
}

typedef struct {
    Value *items[OBJECT_LIMIT];
    uint32_t count; // 0 where they are too many
} Objects;

static Objects objects_of(Value *pointer) {
    Value *seen[OBJECT_LIMIT] = {pointer_object(pointer)};
    uint32_t count = 1;
    Objects objects = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Instr *instr = value_as_instr(seen[i]);
        if (!instr || !forwards_pointer(instr)) {
            objects.items[objects.count++] = seen[i];
            continue;
        }
        if (!is_merge(instr) || instr->operand_count > MERGE_LIMIT)
            return (Objects){0};
        for (uint32_t k = instr->opcode == OP_SELECT; k < instr->operand_count; k++) {
            if (count == OBJECT_LIMIT)
                return (Objects){0};
            add_once(seen, &count, pointer_object(instr_operand(instr, k)));
        }
    }
    return objects;
}

static bool is_apart_from(Alias *alias, Value *object, const Value *other) {
    return (is_identified(object) && is_identified(other)) ||
           (is_local_object(object) && other->kind == VALUE_ARGUMENT) || is_secret(alias, object);
}

static bool objects_differ(Alias *alias, Value *a, Value *b) {
    Objects left = objects_of(a);
    Objects right = objects_of(b);
    for (uint32_t i = 0; i < left.count; i++) {
        for (uint32_t k = 0; k < right.count; k++) {
            Value *first = left.items[i];
            Value *second = right.items[k];
            if (first == second ||
                !(is_apart_from(alias, first, second) || is_apart_from(alias, second, first)))
                return false;
        }
    }
    return left.count && right.count;
}

bool alias_may_overlap(Alias *alias, Location a, Location b) {
    if (!type_is_ptr(a.pointer->type) || !type_is_ptr(b.pointer->type))
        return true;
    int64_t from = 0;
    int64_t to = 0;
    if (pointer_strip_offsets(a.pointer, &from) != pointer_strip_offsets(b.pointer, &to))
        return !objects_differ(alias, a.pointer, b.pointer);
    // Addresses wrap, so each must lie past the other's end.
    uint64_t mask = low_mask(type_index_bits(a.pointer->type));
    uint64_t distance = (uint64_t)to - (uint64_t)from;
    return a.size == ALIAS_ANYWHERE || b.size == ALIAS_ANYWHERE || (distance & mask) < a.size ||
           (-distance & mask) < b.size;
}

static uint32_t argument_effects(Alias *alias, const Instr *call, uint32_t index, uint32_t effects,
                                 Location location) {
    Location passed = {call_argument(call, index), ALIAS_ANYWHERE};
    Intrinsic intrinsic = instr_intrinsic(call);
    if (!type_is_ptr(type_scalar(passed.pointer->type)))
        return 0;
    if (intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE &&
        const_as_int(call_argument(call, 2)))
        passed.size = wide_saturate(*const_as_int(call_argument(call, 2)));
    if (call_argument_attr(call, index, ATTR_BYVAL))
        effects = ACCESS_READ;
    else if (call_argument_attr(call, index, ATTR_READNONE))
        effects = 0;
    else if (call_argument_attr(call, index, ATTR_READONLY))
        effects &= ACCESS_READ;
    return effects && alias_may_overlap(alias, passed, location) ? effects : 0;
}

static uint32_t call_effects(Alias *alias, const Instr *call, Location location) {
    uint32_t memory = call_memory_effects(call);
    // The first frees slots; the second runs the code after it again.
    if (instr_intrinsic(call) == INTRINSIC_STACKRESTORE ||
        call_function_attr(call, ATTR_RETURNS_TWICE))
        return ACCESS_ANY;
    uint32_t effects = 0;
    if (!is_secret(alias, pointer_object(location.pointer)))
        effects = memory_access(memory, LOCATION_OTHER) | memory_access(memory, LOCATION_ERRNO);
    for (uint32_t i = 0; i < call->call->argument_count && effects != ACCESS_ANY; i++)
        effects |=
            argument_effects(alias, call, i, memory_access(memory, LOCATION_ARGUMENT), location);
    return effects;
}

uint32_t alias_effects(Alias *alias, const Instr *instr, Location location) {
    Value *object = pointer_object(location.pointer);
    const Global *global = value_as_global(object);
    uint32_t possible = global && global->is_constant ? ACCESS_READ : ACCESS_ANY;
    if (instr_is_call(instr))
        return possible & call_effects(alias, instr, location);
    possible &=
        (instr_may_read(instr) ? ACCESS_READ : 0) | (instr_may_write(instr) ? ACCESS_WRITE : 0);
    bool has_location = instr->opcode == OP_LOAD || instr->opcode == OP_STORE ||
                        instr->opcode == OP_CMPXCHG || instr->opcode == OP_ATOMICRMW;
    if (has_location && alias_may_overlap(alias, alias_location(instr), location))
        return possible;
    // An ordering lets the accesses of other threads in.
    bool reaches_further = !has_location || instr->ordering > ORDER_MONOTONIC ||
                           (instr->opcode == OP_CMPXCHG && instr->predicate > ORDER_MONOTONIC);
    return reaches_further && !is_secret(alias, object) ? possible : 0;
}

struct AccessIndex {
    Alias *alias;
    uint32_t access;
    InstrList all;
    InstrList unplaced; // all but the simple loads and stores of an identified object
    Map by_object;      // the others, as lists
};

static bool is_simple_access(const Instr *instr) {
    return (instr->opcode == OP_LOAD || instr->opcode == OP_STORE) && instr_is_simple(instr);
}

// Arguments and instructions share one range of ids, and globals have another.
static uint64_t key_of(const Value *object) {
    return (uint64_t)object->id << 1 | !value_is_local(object);
}

static InstrList *list_for(Arena *arena, AccessIndex *index, const Instr *instr) {
    const Value *object = is_simple_access(instr) ? pointer_object(instr_address(instr)) : NULL;
    if (!object || !is_identified(object))
        return &index->unplaced;
    InstrList *list = map_get(&index->by_object, key_of(object));
    if (!list) {
        list = ARENA_NEW(arena, InstrList);
        map_put(arena, &index->by_object, key_of(object), list);
    }
    return list;
}

static bool may_access(const Instr *instr, uint32_t access) {
    if (access == ACCESS_WRITE)
        return instr_may_write(instr);
    // A call copies what it is passed by value, whatever the callee does.
    return instr_may_read(instr) || instr_is_call(instr);
}

AccessIndex *alias_index(Alias *alias, Arena *arena, BlockSpan blocks, uint32_t access) {
    AccessIndex *index = ARENA_NEW(arena, AccessIndex);
    *index = (AccessIndex){.alias = alias, .access = access};
    for (uint32_t i = 0; i < blocks.count; i++) {
        FOR_EACH_INSTR (instr, blocks.items[i]) {
            if (!may_access(instr, access))
                continue;
            InstrList *list = list_for(arena, index, instr);
            VEC_PUSH(arena, list, instr);
            VEC_PUSH(arena, &index->all, instr);
        }
    }
    return index;
}

static bool list_touches(const AccessIndex *index, const InstrList *list, Location location,
                         const Type *own_type) {
    uint32_t asked = 0;
    for (uint32_t i = 0; list && i < list->count; i++) {
        const Instr *instr = list->items[i];
        if (instr->block && is_simple_access(instr) && instr_address(instr) == location.pointer &&
            instr_access_type(instr) == own_type)
            continue;
        if (++asked > QUERY_LIMIT ||
            (instr->block && (alias_effects(index->alias, instr, location) & index->access)))
            return true;
    }
    return false;
}

bool alias_index_touches(const AccessIndex *index, Location location, const Type *own_type) {
    const Value *object = pointer_object(location.pointer);
    if (!is_identified(object))
        return list_touches(index, &index->all, location, own_type);
    return list_touches(index, map_get(&index->by_object, key_of(object)), location, own_type) ||
           list_touches(index, &index->unplaced, location, own_type);
}
