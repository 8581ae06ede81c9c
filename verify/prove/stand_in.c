// Which values of the target may take the place of undef or poison. As a rule all may. But where a
// promise of the function is at risk (evident.h), none may that is computed from what the promise
// is about: a search back through operands, phis and memories must not meet it.
#include "verify/prove/claims.h"
#include "verify/prove/evident.h"

struct Risks {
    bool any;
    bool of_all;      // `returned`
    bool of_pointers; // a `noalias` result
    bool *of_argument;
    Map harmless; // by node id
};

static Risks *find_risks(Arena *arena, const Function *target) {
    Risks *risks = ARENA_NEW(arena, Risks);
    risks->of_all = evident_risks_returned(target);
    risks->of_pointers = evident_risks_noalias(arena, target);
    risks->any = risks->of_all || risks->of_pointers;
    risks->of_argument = ARENA_ARRAY(arena, bool, target->argument_count);
    for (uint32_t i = 0; i < target->argument_count; i++)
        risks->any |= risks->of_argument[i] = evident_risks_address(arena, target, i);
    return risks;
}

static bool is_at_risk(const Risks *risks, const Node *node) {
    if (!node->type || node_is_all(node, CONST_UNDEF) || node_is_all(node, CONST_POISON))
        return false;
    bool may_point = !type_scalar(node->type)->bits && !node_is_constant(node, CONST_ZERO);
    if (risks->of_all || (may_point && (risks->of_pointers || node->kind == NODE_RESULT)))
        return true;
    return node->kind == NODE_INPUT && node->value->kind == VALUE_ARGUMENT &&
           risks->of_argument[node->value->id];
}

bool lockstep_may_stand_in(Lockstep *lockstep, Node *target) {
    if (!lockstep->risks)
        lockstep->risks = find_risks(lockstep->arena, lockstep->product->question->target);
    Risks *risks = lockstep->risks;
    if (!risks->any)
        return true;
    Arena scratch = {0};
    NodeList found = {0};
    Map seen = {0};
    bool harmless = true;
    VEC_PUSH(&scratch, &found, target);
    for (uint32_t done = 0; harmless && done < found.count; done++) {
        Node *node = found.items[done];
        harmless = !is_at_risk(risks, node) && --lockstep->fuel > 0;
        uint32_t count;
        Node *const *inputs = product_inputs(lockstep->product, node, &count);
        for (uint32_t i = 0; i < count; i++) {
            bool is_accessed = i == 1 && (node->kind == NODE_READ || node->kind == NODE_WRITE);
            if (is_accessed || map_get(&seen, inputs[i]->id) ||
                map_get(&risks->harmless, inputs[i]->id))
                continue;
            map_put(&scratch, &seen, inputs[i]->id, inputs[i]);
            VEC_PUSH(&scratch, &found, inputs[i]);
        }
    }
    for (uint32_t i = 0; harmless && i < found.count; i++)
        map_put(lockstep->arena, &risks->harmless, found.items[i]->id, risks);
    arena_free(&scratch);
    return harmless;
}
