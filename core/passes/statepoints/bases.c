// Finds for each reference the start of the object that it points into.
//
// Under its geps, a reference has a *defining value*. That is a base, unless it is a *merge*: a
// phi, a select, or an operation on the lanes of a vector. A merge of nothing but bases is its own
// base. For the others a lattice is solved: unknown, then one base for all the inputs, then
// conflict. A conflict gets a twin instruction that merges the inputs' bases in the same way. Twins
// are made on demand, and those that turn out to merge one value are removed again.
#include "core/passes/statepoints/statepoints.h"

#include "core/ir/effects.h"

typedef enum { STATE_OWN, STATE_UNKNOWN, STATE_BASE, STATE_CONFLICT } State;

typedef struct {
    Value *defining; // remembered
    Value *base;     // STATE_BASE: the one base, NULL for constants. STATE_CONFLICT: the twin.
    InstrList users; // the merges that have an input which this merge defines
    State state;
    bool is_settled;
} Node;

struct Bases {
    Function *function;
    const PassContext *context;
    Arena *arena;
    Node *nodes; // by id
    uint32_t count;
    ValueList path;
    InstrList work;
    Map merged_into; // by the id of a removed twin
};

static bool keeps_shape(const Instr *instr) {
    return instr_operand(instr, 0)->type == instr->value.type;
}

Value *statepoints_derived_from(const Value *value) {
    const Instr *instr = value_as_instr(value);
    if (!instr)
        return NULL;
    if (instr->opcode == OP_GEP || instr->opcode == OP_BITCAST)
        return keeps_shape(instr) ? instr_operand(instr, 0) : NULL;
    Intrinsic intrinsic = instr_intrinsic(instr);
    bool stays_in_object =
        intrinsic == INTRINSIC_PTRMASK || intrinsic == INTRINSIC_LAUNDER_INVARIANT_GROUP ||
        intrinsic == INTRINSIC_STRIP_INVARIANT_GROUP || intrinsic == INTRINSIC_GC_POINTER_BASE;
    return stays_in_object && call_argument(instr, 0)->type == value->type ? call_argument(instr, 0)
                                                                           : NULL;
}

static bool is_merge(const Instr *instr) {
    if (!statepoints_is_reference(instr->value.type))
        return false;
    switch (instr->opcode) {
    case OP_PHI:
    case OP_SELECT:
    case OP_FREEZE:
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
        return true;
    case OP_GEP:
    case OP_BITCAST:
        return !keeps_shape(instr);
    default:
        return false;
    }
}

// NULL for constants and for what was added later.
static Node *node_of(const Bases *bases, const Value *value) {
    return value->kind == VALUE_INSTR && value->id < bases->count ? &bases->nodes[value->id] : NULL;
}

static Value *defining_value(Bases *bases, Value *value) {
    for (Value *inner; (inner = statepoints_derived_from(value)); value = inner) {
        const Node *node = node_of(bases, value);
        if (node && node->defining)
            inner = node->defining;
        else if (node)
            VEC_PUSH(bases->arena, &bases->path, value);
    }
    while (bases->path.count)
        node_of(bases, VEC_POP(&bases->path))->defining = value;
    return value;
}

// A collector must never take another constant for the start of an object.
static bool is_base_constant(const Value *value) {
    return const_is(value, CONST_ZERO) || const_is(value, CONST_POISON);
}

// LLVM's safepoint verifier sees that a reference is made from constants only through these.
static bool passes_constants(const Instr *merge) {
    return merge->opcode == OP_PHI || merge->opcode == OP_SELECT || merge->opcode == OP_GEP ||
           merge->opcode == OP_BITCAST;
}

// Tells each merge which others read it, and lists those that cannot be their own base.
static void link_merges(Bases *bases) {
    FOR_EACH_BLOCK (block, bases->function) {
        FOR_EACH_INSTR (merge, block) {
            if (!is_merge(merge))
                continue;
            bool has_offset = merge->opcode == OP_GEP;
            bool has_variable = false;
            for (uint32_t i = 0; i < merge->operand_count; i++) {
                Value *input = instr_operand(merge, i);
                if (!statepoints_is_reference(input->type))
                    continue;
                Value *defining = defining_value(bases, input);
                has_variable |= value_is_local(input);
                has_offset |= value_is_local(input) ? defining != input : !is_base_constant(input);
                if (value_as_instr(defining) && is_merge(value_as_instr(defining)))
                    VEC_PUSH(bases->arena, &node_of(bases, defining)->users, merge);
            }
            if (has_offset || (!has_variable && passes_constants(merge))) {
                node_of(bases, &merge->value)->state = STATE_UNKNOWN;
                VEC_PUSH(bases->arena, &bases->work, merge);
            }
        }
    }
}

static void spread_unknown(Bases *bases) {
    for (uint32_t i = 0; i < bases->work.count; i++) {
        const InstrList *users = &node_of(bases, &bases->work.items[i]->value)->users;
        for (uint32_t k = 0; k < users->count; k++) {
            Node *user = node_of(bases, &users->items[k]->value);
            if (user->state == STATE_OWN)
                VEC_PUSH(bases->arena, &bases->work, users->items[k]);
            user->state = STATE_UNKNOWN;
        }
    }
}

// Lowers the merge's state by one input's. Only a phi or a select passes a base on unchanged.
static bool meet(Bases *bases, const Instr *merge, State state, Value *base) {
    Node *node = node_of(bases, &merge->value);
    if (node->state == STATE_CONFLICT ||
        (state == STATE_BASE && node->state == STATE_BASE && node->base == base))
        return false;
    bool passes =
        base ? merge->opcode == OP_PHI || merge->opcode == OP_SELECT : passes_constants(merge);
    bool agrees = state == STATE_BASE && node->state == STATE_UNKNOWN && passes;
    node->state = agrees ? STATE_BASE : STATE_CONFLICT;
    node->base = agrees ? base : NULL;
    return true;
}

static void solve(Bases *bases) {
    InstrList lowered = {0};
    while (bases->work.count) {
        Instr *merge = VEC_POP(&bases->work);
        for (uint32_t i = 0; i < merge->operand_count; i++) {
            if (!statepoints_is_reference(instr_operand(merge, i)->type))
                continue;
            Value *defining = defining_value(bases, instr_operand(merge, i));
            const Node *input = node_of(bases, defining);
            if ((!input || input->state == STATE_OWN) &&
                meet(bases, merge, STATE_BASE, value_is_local(defining) ? defining : NULL))
                VEC_PUSH(bases->arena, &lowered, merge);
        }
    }
    while (lowered.count) {
        const Node *node = node_of(bases, &VEC_POP(&lowered)->value);
        for (uint32_t i = 0; i < node->users.count; i++)
            if (meet(bases, node->users.items[i], node->state, node->base))
                VEC_PUSH(bases->arena, &lowered, node->users.items[i]);
    }
}

Bases *statepoints_find_bases(Function *function, const PassContext *context) {
    Bases *bases = ARENA_NEW(context->scratch, Bases);
    *bases = (Bases){.function = function,
                     .context = context,
                     .arena = context->scratch,
                     .nodes = ARENA_ARRAY(context->scratch, Node, function->value_count),
                     .count = function->value_count};
    link_merges(bases);
    spread_unknown(bases);
    solve(bases);
    return bases;
}

bool statepoints_is_base(Bases *bases, Value *reference) {
    const Node *node = node_of(bases, reference);
    return value_is_local(reference) && !statepoints_derived_from(reference) &&
           (!node || node->state == STATE_OWN);
}

// The base, once all the twins that it needs exist.
static Value *known_base(Bases *bases, Value *reference) {
    Value *base = defining_value(bases, reference);
    Node *node = node_of(bases, base);
    if (node && node->state != STATE_OWN) {
        while (node->base && value_as_instr(node->base) && !value_as_instr(node->base)->block)
            node->base = map_get(&bases->merged_into, node->base->id);
        base = node->base;
    }
    return base && value_is_local(base) ? base : const_zero(reference->type);
}

// A reference and its base are two uses of what chooses them. They must make one choice even where
// that is undef.
static void freeze_choices(Instr *merge) {
    if (merge->opcode != OP_SELECT && merge->opcode != OP_EXTRACTELEMENT &&
        merge->opcode != OP_INSERTELEMENT)
        return;
    Use *choice = &merge->operands[merge->opcode == OP_SELECT ? 0 : merge->operand_count - 1];
    Builder builder = builder_before(merge);
    if (!value_is_never_undef_or_poison(choice->value))
        use_set(choice, build_unary(&builder, OP_FREEZE, choice->value));
}

static Instr *new_twin(Bases *bases, Instr *merge) {
    Instr *twin = NULL;
    if (merge->opcode == OP_GEP) {
        // A vector of offsets from one reference has the same base in each lane.
        Builder builder = builder_before(merge);
        Module *module = builder_module(&builder);
        Value *zeros = const_zero(type_with_scalar(merge->value.type, type_int(module, 32)));
        Value *empty = const_poison(merge->value.type);
        Value *lane = build_insert_element(&builder, empty, instr_operand(merge, 0),
                                           const_zero(type_int(module, 32)));
        Value *operands[] = {lane, empty, zeros};
        twin = build_instr(&builder, OP_SHUFFLEVECTOR, merge->value.type, operands, 3);
    } else {
        twin = instr_clone(bases->function, merge);
        instr_insert(twin, merge->block, merge);
    }
    twin->value.name = NULL;
    value_name_after(&twin->value, &merge->value, ".base");
    return twin;
}

static void want_settled(Bases *bases, Value *reference) {
    Instr *defining = value_as_instr(defining_value(bases, reference));
    Node *node = defining && is_merge(defining) ? node_of(bases, &defining->value) : NULL;
    if (!node || node->is_settled)
        return;
    node->is_settled = true;
    VEC_PUSH(bases->arena, &bases->work, defining);
}

static void connect_twin(Bases *bases, const Instr *merge, Instr *twin) {
    if (merge->opcode == OP_GEP) {
        Instr *lane = value_as_instr(instr_operand(twin, 0));
        instr_set_operand(lane, 1, known_base(bases, instr_operand(merge, 0)));
        return;
    }
    for (uint32_t i = 0; i < merge->operand_count; i++)
        if (statepoints_is_reference(instr_operand(merge, i)->type))
            instr_set_operand(twin, i, known_base(bases, instr_operand(merge, i)));
}

// The one value besides itself that a phi or select merges, or NULL.
static Value *only_input(const Instr *twin) {
    Value *only = NULL;
    if (twin->opcode != OP_PHI && twin->opcode != OP_SELECT)
        return NULL;
    for (uint32_t i = twin->opcode == OP_SELECT; i < twin->operand_count; i++) {
        Value *input = instr_operand(twin, i);
        if (input != &twin->value && only && input != only)
            return NULL;
        only = input == &twin->value ? only : input;
    }
    return only;
}

static void prune_twins(Bases *bases, InstrList *twins) {
    uint32_t kept = twins->count;
    for (uint32_t i = 0; i < twins->count; i++) {
        Instr *twin = twins->items[i];
        Value *only = twin->block ? only_input(twin) : NULL;
        if (!only)
            continue;
        FOR_EACH_USE (use, &twin->value)
            if (VEC_LAST(twins) != use->user || i + 1 == twins->count)
                VEC_PUSH(bases->arena, twins, use->user);
        map_put(bases->arena, &bases->merged_into, twin->value.id, only);
        instr_replace(twin, only);
        kept--;
    }
    pass_count(bases->context, "rewrite-statepoints-for-gc.bases inserted", kept);
}

// Makes the twins for the merges that were asked for, and for all that those depend on.
static void settle(Bases *bases) {
    InstrList *merges = &bases->work;
    InstrList twins = {0};
    for (uint32_t i = 0; i < merges->count; i++) {
        Instr *merge = merges->items[i];
        Node *node = node_of(bases, &merge->value);
        if (node->state == STATE_BASE) {
            if (node->base)
                want_settled(bases, node->base);
            continue;
        }
        freeze_choices(merge);
        if (node->state == STATE_CONFLICT) {
            VEC_PUSH(bases->arena, &twins, new_twin(bases, merge));
            node->base = &VEC_LAST(&twins)->value;
        }
        for (uint32_t k = 0; k < merge->operand_count; k++)
            if (statepoints_is_reference(instr_operand(merge, k)->type))
                want_settled(bases, instr_operand(merge, k));
    }
    while (merges->count) {
        const Instr *merge = VEC_POP(merges);
        const Node *node = node_of(bases, &merge->value);
        if (node->state == STATE_CONFLICT)
            connect_twin(bases, merge, value_as_instr(node->base));
    }
    prune_twins(bases, &twins);
}

Value *statepoints_base_of(Bases *bases, Value *reference) {
    if (statepoints_is_base(bases, reference))
        return reference;
    want_settled(bases, reference);
    if (bases->work.count)
        settle(bases);
    return known_base(bases, reference);
}
