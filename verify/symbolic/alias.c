// A pointer reaches only the object that it is derived from (Language Reference, "Pointer Aliasing
// Rules"). So each is traced back to its origins, through geps, phis and selects, and two pointers
// are apart if all their origins are.
#include "verify/symbolic/alias.h"

#include "core/ir/effects.h"
#include "verify/symbolic/types.h"

enum { MOST_ORIGINS = 8, MOST_STEPS = 256 };

typedef struct {
    uint32_t count;
    bool is_unknown;
    Node *items[MOST_ORIGINS];
} Origins;

static void add_origin(Origins *origins, Node *node) {
    if (origins->count == MOST_ORIGINS)
        origins->is_unknown = true;
    else
        origins->items[origins->count++] = node;
}

static const Origins *origins_of(Aliasing *aliasing, Node *pointer) {
    Arena *arena = aliasing->graph->arena;
    pointer = address_of(pointer).base;
    Origins *origins = map_get(&aliasing->origins, pointer->id);
    if (origins)
        return origins;
    origins = ARENA_NEW(arena, Origins);
    map_put(arena, &aliasing->origins, pointer->id, origins);
    Node *seen[MOST_STEPS] = {pointer};
    for (uint32_t done = 0, count = 1; done < count && !origins->is_unknown; done++) {
        Node *node = seen[done];
        Node *const *inputs = node->operands;
        uint32_t input_count = node_is_op(node, OP_GEP) || node->kind == NODE_GUARD;
        if (node->kind == NODE_PHI) {
            inputs = aliasing->incoming(aliasing->context, node, &input_count);
        } else if (node_is_if(node)) {
            inputs++;
            input_count = 2;
        } else if (!input_count) {
            add_origin(origins, node);
        }
        for (uint32_t i = 0; i < input_count && !origins->is_unknown; i++) {
            Node *input = address_of(inputs[i]).base;
            uint32_t at = 0;
            while (at < count && seen[at] != input)
                at++;
            origins->is_unknown = at == MOST_STEPS;
            if (at == count && !origins->is_unknown)
                seen[count++] = input;
        }
    }
    return origins;
}

// ---- Origins

static const Value *as_argument(const Node *node) {
    return node->kind == NODE_INPUT && node->value->kind == VALUE_ARGUMENT ? node->value : NULL;
}

static const Global *as_variable(const Node *node) {
    const Global *global = node->kind == NODE_INPUT ? value_as_global(node->value) : NULL;
    return global && global->kind == GLOBAL_VARIABLE ? global : NULL;
}

// The value of the source through which alone the function first reaches an object, or NULL.
static const Value *local_object(const Node *node) {
    const Value *argument = as_argument(node);
    if (argument) {
        const AttrSet *set =
            attr_list_parameter(&argument_function(argument)->global.attrs, argument->id);
        return attr_has(set, ATTR_NOALIAS) || attr_has(set, ATTR_BYVAL) ? argument : NULL;
    }
    bool allocates = node->kind == NODE_RESULT &&
                     (node->instr->opcode == OP_ALLOCA ||
                      (instr_is_call(node->instr) && call_result_attr(node->instr, ATTR_NOALIAS)));
    return allocates || node->kind == NODE_SLOT ? &node->instr->value : NULL;
}

static bool use_captures(const Use *use) {
    const Instr *user = use->user;
    uint32_t index = use_index(use);
    if (user->opcode == OP_LOAD || user->opcode == OP_STORE)
        return (user->flags & FLAG_VOLATILE) || index != (user->opcode == OP_STORE);
    if (!instr_is_call(user) || !index || index > user->call->argument_count)
        return user->opcode != OP_ICMP;
    return call_argument_captures(user, index - 1) != CAPTURE_NONE;
}

static bool is_captured(Aliasing *aliasing, const Value *object) {
    static const char answers[2];
    const char *answer = map_get(&aliasing->captures, (uintptr_t)object);
    if (answer)
        return answer != answers;
    Arena *arena = aliasing->graph->arena;
    VEC(const Value *) work = {0};
    Map seen = {0};
    bool captured = false;
    VEC_PUSH(arena, &work, object);
    while (work.count && !captured) {
        for (const Use *use = VEC_POP(&work)->uses; use && !captured; use = use->next) {
            const Instr *user = use->user;
            if (!alias_passes_pointer_on(user)) {
                captured = use_captures(use);
            } else if (!map_get(&seen, user->value.id)) {
                map_put(arena, &seen, user->value.id, (void *)user);
                VEC_PUSH(arena, &work, &user->value);
            }
        }
    }
    map_put(arena, &aliasing->captures, (uintptr_t)object, (void *)&answers[captured]);
    return captured;
}

bool alias_is_captured(Aliasing *aliasing, const Node *object) {
    return is_captured(aliasing, local_object(object));
}

// The target may store a pointer that the source does not, and read it back before anyone looks.
static bool either_side_captures(Aliasing *aliasing, const Node *object) {
    const Value *twin = aliasing->twin(aliasing->context, object);
    return alias_is_captured(aliasing, object) || (twin && is_captured(aliasing, twin));
}

// Captures are those of the source, so what the target computes must be seen not to come from the
// object. A pointer that is made from a number may reach whatever lies at its address.
static bool may_come_from(const Node *node, const Node *object, uint32_t *steps) {
    if (node == object || node->kind == NODE_PHI || node_is_op(node, OP_INTTOPTR) ||
        node_is_constant(node, CONST_EXPRESSION) || !*steps)
        return true;
    --*steps;
    for (uint32_t i = 0; node->kind != NODE_READ && i < node->count; i++) {
        const Node *operand = node->operands[i];
        bool may_hold_pointer =
            operand->type ? !type_scalar(operand->type)->bits : node_is_bytes(operand);
        if (may_hold_pointer && may_come_from(operand, object, steps))
            return true;
    }
    return false;
}

static bool is_apart_from(Aliasing *aliasing, const Node *object, const Node *other) {
    if (!local_object(object))
        return as_variable(object) && as_variable(other);
    return local_object(other) || as_argument(other) || as_variable(other) ||
           (!may_come_from(other, object, &(uint32_t){MOST_STEPS}) &&
            !either_side_captures(aliasing, object));
}

static bool origins_are_apart(Aliasing *aliasing, Node *first, Node *second) {
    const Origins *a = origins_of(aliasing, first), *b = origins_of(aliasing, second);
    if (a->is_unknown || b->is_unknown)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t k = 0; k < b->count; k++)
            if (a->items[i] == b->items[k] || !(is_apart_from(aliasing, a->items[i], b->items[k]) ||
                                                is_apart_from(aliasing, b->items[k], a->items[i])))
                return false;
    return true;
}

// ---- Questions

bool alias_are_disjoint(Aliasing *aliasing, Extent a, Extent b) {
    Address first = extent_address(a), second = extent_address(b);
    if (first.base == second.base && a.size <= INT32_MAX && b.size <= INT32_MAX)
        return first.offset + (int64_t)a.size <= second.offset ||
               second.offset + (int64_t)b.size <= first.offset;
    return origins_are_apart(aliasing, a.pointer, b.pointer) ||
           (a.instr && b.instr && types_are_apart(a.instr, b.instr));
}

// The event itself may fill what it allocates, and llvm.stackrestore ends a dynamic slot.
static bool may_be_touched_unseen(const Node *object, const Node *after) {
    return object->kind == NODE_RESULT &&
           (object->instr->opcode == OP_ALLOCA || object->number == after->number);
}

static bool is_uncaptured_local(Aliasing *aliasing, Node *pointer, const Node *after) {
    const Origins *origins = origins_of(aliasing, pointer);
    for (uint32_t i = 0; i < origins->count; i++)
        if (!local_object(origins->items[i]) || may_be_touched_unseen(origins->items[i], after) ||
            alias_is_captured(aliasing, origins->items[i]))
            return false;
    return !origins->is_unknown;
}

bool alias_event_spares(Aliasing *aliasing, const Node *after, Extent extent) {
    const Instr *event = after->instr;
    // Language Reference, "Volatile Memory Accesses": their side effects are on other state.
    if (event->opcode == OP_LOAD || event->opcode == OP_STORE)
        return (event->ordering <= ORDER_MONOTONIC ||
                is_uncaptured_local(aliasing, extent.pointer, after)) &&
               origins_are_apart(aliasing, after->operands[after->count - 1], extent.pointer);
    if (!instr_is_call(event))
        return false;
    uint32_t effects = call_memory_effects(event);
    uint32_t beyond =
        MEMORY_AT(LOCATION_OTHER, ACCESS_WRITE) | MEMORY_AT(LOCATION_ERRNO, ACCESS_WRITE);
    if ((effects & beyond) && !is_uncaptured_local(aliasing, extent.pointer, after))
        return false;
    if (!(memory_access(effects, LOCATION_ARGUMENT) & ACCESS_WRITE))
        return true;
    // A statepoint around the call has its arguments in other places.
    if (after->count > event->operand_count + 1)
        return false;
    for (uint32_t i = 0; i < event->call->argument_count; i++) {
        Node *argument = after->operands[i + 2];
        if (call_argument_attr(event, i, ATTR_READONLY) ||
            call_argument_attr(event, i, ATTR_READNONE) || call_argument_attr(event, i, ATTR_BYVAL))
            continue;
        if (type_is_ptr(argument->type) ? !origins_are_apart(aliasing, argument, extent.pointer)
                                        : type_is_ptr(type_scalar(argument->type)))
            return false;
    }
    return true;
}

bool alias_is_constant(Aliasing *aliasing, Extent extent) {
    const Origins *origins = origins_of(aliasing, extent.pointer);
    for (uint32_t i = 0; i < origins->count; i++)
        if (!as_variable(origins->items[i]) || !as_variable(origins->items[i])->is_constant)
            return false;
    return !origins->is_unknown;
}

bool alias_is_unpaired_slot(Aliasing *aliasing, Node *pointer) {
    const Origins *origins = origins_of(aliasing, pointer);
    for (uint32_t i = 0; i < origins->count; i++)
        if (origins->items[i]->kind != NODE_SLOT || origins->items[i]->number >= 0 ||
            alias_is_captured(aliasing, origins->items[i]))
            return false;
    return !origins->is_unknown;
}

bool alias_may_be_unpaired_slot(Aliasing *aliasing, Node *pointer) {
    const Origins *origins = origins_of(aliasing, pointer);
    for (uint32_t i = 0; i < origins->count; i++)
        if (origins->items[i]->kind == NODE_SLOT && origins->items[i]->number < 0)
            return true;
    return origins->is_unknown;
}
