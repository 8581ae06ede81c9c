// Runs one side through a product block: phis, operations and the branches within the block.
#include "verify/prove/execution.h"

#include "core/ir/effects.h"
#include "verify/gc/collector.h"
#include "verify/prove/contract.h"
#include "verify/prove/pairing.h"

// ---- State

Node *runner_value_in(Runner *runner, const Value *value, const ProductBlock *block) {
    if (!value_is_local(value))
        return graph_input(runner->graph, value);
    Variable *variable = runner->variables ? runner->variables[value->id] : NULL;
    Node *node = variable ? variable_read(variable, block) : runner->values[value->id];
    // Only the result of an invoke on its unwind edge is missing, and nothing reads that.
    return node ? node : graph_input(runner->graph, const_poison(value->type));
}

void runner_define(Runner *runner, const Instr *instr, Node *value) {
    if (runner->variables && runner->variables[instr->value.id])
        variable_write(runner->variables[instr->value.id], runner->block, value);
    else
        runner->values[instr->value.id] = value;
}

static Node *where_guarded(Runner *runner, Node *within, Node *without) {
    for (const Guard *guard = runner->guard; guard; guard = guard->outer)
        within = guard->holds ? graph_decided_if(runner->graph, guard->condition, within, without)
                              : graph_decided_if(runner->graph, guard->condition, without, within);
    return within;
}

void runner_check(Runner *runner, const Instr *instr, Node *check) {
    Node *holds = runner->graph->truth[true];
    if (check != holds)
        VEC_PUSH(runner->graph->arena, &runner->block->checks[runner->side],
                 (Check){where_guarded(runner, check, holds), runner->block->last_epoch, instr});
}

void runner_write(Runner *runner, Variable *variable, Node *content) {
    if (runner->guard)
        content = where_guarded(runner, content, variable_read(variable, runner->block));
    variable_write(variable, runner->block, content);
}

void runner_require_defined(Runner *runner, const Instr *instr, Node *value) {
    Graph *graph = runner->graph;
    if (node_is_all(value, CONST_UNDEF) || node_is_all(value, CONST_POISON))
        runner_check(runner, instr, graph->truth[false]);
    else if (!node_as_int(value))
        runner_check(runner, instr, graph_unary(graph, NODE_IS_DEFINED, value));
}

void runner_escape(Runner *runner, Node *node) {
    if (node->has_slot && runner->slots.has_undecided)
        VEC_PUSH(runner->graph->arena, &runner->slots.uses, (SlotUse){.node = node});
}

void execution_mismatch(Execution *execution, const Instr *instr, const char *reason) {
    const ProductBlock *block = execution->runners[SOURCE].block;
    Mismatch *mismatch = &execution->mismatches[product_index(block)];
    if (mismatch->reason)
        return;
    mismatch->epoch = block->last_epoch;
    mismatch->reason =
        instr->line ? arena_format(execution->arena, "%s (line %u)", reason, instr->line) : reason;
}

void execution_goal(Execution *execution, GoalKind kind, Node *source, Node *target,
                    const Instr *instr) {
    ProductBlock *block = execution->runners[SOURCE].block;
    if (source != target || kind == GOAL_BASE)
        VEC_PUSH(execution->arena, &block->goals,
                 (Goal){kind, block->last_epoch, source, target, instr, false});
}

// ---- Declaring writes

// The side arrives at its position over some edge, and so evaluates the phis there.
static bool moves_into(const ProductBlock *block, Side side) {
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (block->predecessors.items[i]->from->runs[side].count)
            return true;
    return false;
}

// Gives a variable to each value that the product defines in several places.
static void find_repeated_values(Runner *runner) {
    const Product *product = runner->execution->product;
    Arena *arena = runner->graph->arena;
    uint32_t *runs = ARENA_ARRAY(arena, uint32_t, 2 * runner->function->block_count);
    uint32_t *arrivals = runs + runner->function->block_count;
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        const ProductBlock *block = product->blocks.items[i];
        BlockSpan run = block->runs[runner->side];
        arrivals[block->position[runner->side]->value.id] += moves_into(block, runner->side);
        for (uint32_t k = 0; k < run.count; k++) {
            runs[run.items[k]->value.id]++;
            arrivals[run.items[k]->value.id] += k > 0;
        }
    }
    runner->variables = NULL;
    FOR_EACH_BLOCK (block, runner->function) {
        uint32_t id = block->value.id;
        for (const Instr *instr = runs[id] > 1 || arrivals[id] > 1 ? block->first : NULL; instr;
             instr = instr->next) {
            if (!instr->value.uses || (instr->opcode == OP_PHI ? arrivals : runs)[id] < 2)
                continue;
            if (!runner->variables)
                runner->variables = ARENA_ARRAY(arena, Variable *, runner->function->value_count);
            runner->variables[instr->value.id] =
                variable_new(runner->execution->frontiers,
                             graph_input(runner->graph, const_poison(instr->value.type)));
        }
    }
}

static void declare_value(Runner *runner, const Instr *instr, const ProductBlock *block) {
    if (runner->variables && runner->variables[instr->value.id])
        variable_declare_write(runner->variables[instr->value.id], block);
}

static void declare_instr(Runner *runner, const Instr *instr, const ProductBlock *block) {
    declare_value(runner, instr, block);
    uint32_t effects = opcode_table[instr->opcode].effects;
    if (instr_is_call(instr)) {
        if (transfer_declare(runner, instr, block) || !call_is_event(runner, instr))
            return;
    } else if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE) {
        bool is_private = transfer_declare(runner, instr, block);
        if (!is_private && instr_may_write(instr))
            variable_declare_write(runner->memory, block);
        if (!is_private && instr->ordering > ORDER_MONOTONIC)
            variable_declare_write(runner->allocations, block);
        if (!is_private && ((instr->flags & FLAG_VOLATILE) || instr->ordering > ORDER_MONOTONIC))
            variable_declare_write(runner->hidden, block);
        return;
    } else if (!(effects & (WRITES | IS_PAD)) && instr->opcode != OP_ALLOCA &&
               instr->opcode != OP_CLEANUPRET && instr->opcode != OP_RESUME) {
        return;
    }
    variable_declare_write(runner->memory, block);
    variable_declare_write(runner->allocations, block);
    variable_declare_write(runner->hidden, block);
}

void runner_prepare(Runner *runner) {
    Execution *execution = runner->execution;
    const Product *product = execution->product;
    const Function *source = product->question->source;
    runner->values = ARENA_ARRAY(execution->arena, Node *, runner->function->value_count);
    for (uint32_t i = 0; i < source->argument_count; i++)
        runner->values[i] = graph_input(runner->graph, source->arguments[i]);
    Node *start = graph_start(runner->graph);
    runner->memory = variable_new(execution->frontiers, start);
    runner->allocations = variable_new(execution->frontiers, start);
    runner->hidden = variable_new(execution->frontiers, start);
    transfer_prepare(runner);
    find_repeated_values(runner);
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        const ProductBlock *block = product->blocks.items[i];
        BlockSpan run = block->runs[runner->side];
        if (runner->variables && moves_into(block, runner->side))
            FOR_EACH_PHI (phi, block->position[runner->side])
                declare_value(runner, phi, block);
        for (uint32_t k = 0; k < run.count; k++)
            FOR_EACH_INSTR (instr, run.items[k])
                if (k || instr->opcode != OP_PHI)
                    declare_instr(runner, instr, block);
    }
}

static uint32_t next_picker(Runner *runner) {
    Execution *execution = runner->execution;
    if (!execution->product->options.share_choices)
        return ++execution->serial;
    return ++runner->choices;
}

// The same as `like`, where each execution picks a result.
static Node *new_choice(Runner *runner, const Node *like, Node *const *operands) {
    Node model = *like;
    model.kind = NODE_CHOICE;
    model.anchor = product_index(runner->block);
    model.number = (int64_t)model.anchor << 32 | next_picker(runner);
    return graph_intern(runner->graph, &model, operands);
}

// ---- Phis

static Node *with_flags(Runner *runner, const Instr *phi, Node *value) {
    if (!phi->flags)
        return value;
    Node model = {
        .kind = NODE_GUARD, .type = value->type, .instr = phi, .flags = phi->flags, .count = 1};
    return phi->flags & FLAG_NSZ ? new_choice(runner, &model, &value)
                                 : graph_intern(runner->graph, &model, &value);
}

static Node *value_from(Runner *runner, const Instr *phi, const Block *from) {
    return runner_value_in(runner, phi_value_for(phi, from), runner->block);
}

// The block from which the end of the running `if` is reached over one of its edges.
static const Block *arm_of(const Runner *runner, const Block *tail, uint32_t successor) {
    const Block *arm = instr_successor(runner->fork, successor);
    return arm == tail ? runner->fork->block : arm;
}

// All phis read before any is written. With no `from`, the block ends the running `if`.
static void run_phis(Runner *runner, const Block *block, const Block *from) {
    NodeList *values = &runner->operands;
    values->count = 0;
    FOR_EACH_PHI (phi, block) {
        Node *value = from ? value_from(runner, phi, from)
                           : graph_decided_if(runner->graph, runner->arm.condition,
                                              value_from(runner, phi, arm_of(runner, block, 0)),
                                              value_from(runner, phi, arm_of(runner, block, 1)));
        VEC_PUSH(runner->graph->arena, values, with_flags(runner, phi, value));
    }
    uint32_t index = 0;
    FOR_EACH_PHI (phi, block)
        runner_define(runner, phi, values->items[index++]);
}

void runner_enter(Runner *runner, ProductBlock *block) {
    Side side = runner->side;
    const Block *position = block->position[side];
    runner->block = block;
    runner->run = runner->choices = 0;
    runner->next = block->runs[side].count ? block_first_non_phi(position) : NULL;
    if (position->first->opcode != OP_PHI || !moves_into(block, side))
        return;
    if (block->predecessors.count == 1) {
        run_phis(runner, position, span_last(block->predecessors.items[0]->from->runs[side]));
        return;
    }
    FOR_EACH_PHI (phi, position) {
        Node *node = phi_new(runner->graph, block, &(Node){.type = phi->value.type},
                             (PhiInputs){.instr = phi, .side = side});
        runner_define(runner, phi, with_flags(runner, phi, node));
    }
}

// Goes from a branch to the next block of the run.
static void run_branch(Runner *runner, const Instr *branch) {
    const Block *to = runner->block->runs[runner->side].items[++runner->run];
    const Block *from = branch->block;
    runner->guard = NULL;
    if (pairing_is_fork(branch)) {
        runner->fork = branch;
        runner->arm.condition = runner_operand(runner, branch, 0);
    }
    if (runner->fork && block_single_predecessor(to) == runner->fork->block) {
        runner->arm.holds = to == instr_successor(runner->fork, 0);
        runner->guard = &runner->arm;
        run_phis(runner, to, runner->fork->block);
    } else {
        run_phis(runner, to, runner->fork ? NULL : from);
        runner->fork = NULL;
    }
    runner->next = block_first_non_phi(to);
}

// ---- Operations

// Language Reference, "Behavior of Floating-Point NaN values" and "Fast-Math Flags".
static bool makes_choice(const Instr *instr) {
    Opcode opcode = instr->opcode;
    if (opcode == OP_CALL) {
        Intrinsic intrinsic = instr_intrinsic(instr);
        return (intrinsic < INTRINSIC_ABS || intrinsic > INTRINSIC_USHL_SAT) &&
               intrinsic != INTRINSIC_PTRMASK && intrinsic != INTRINSIC_EXPECT &&
               intrinsic != INTRINSIC_VSCALE && intrinsic != INTRINSIC_GC_POINTER_BASE &&
               intrinsic != INTRINSIC_GC_POINTER_OFFSET;
    }
    return opcode == OP_FREEZE || (opcode >= OP_FADD && opcode <= OP_FREM) ||
           opcode == OP_FPTRUNC || opcode == OP_FPEXT ||
           (instr->flags & FLAGS_FAST & ~FLAGS_POISON);
}

static bool is_merge_of_constants(const Node *index) {
    if (node_is_if(index))
        return node_as_int(index->operands[1]) && node_as_int(index->operands[2]);
    const Instr *phi = index->kind == NODE_PHI ? index->inputs->instr : NULL;
    for (uint32_t i = 0; phi && i < phi->operand_count; i++)
        if (!const_as_int(instr_operand(phi, i)))
            return false;
    return phi;
}

// A gep into a slot by a select or a phi of constants is a select or a phi of constant geps.
static Node *unfold_index(Runner *runner, Node *gep) {
    enum { MOST_OPERANDS = 8 };
    Graph *graph = runner->graph;
    Node *operands[MOST_OPERANDS], *base = address_of(gep->operands[0]).base, *arms[2];
    uint32_t varying = 0;
    if (base->kind != NODE_SLOT || slots_find(&runner->slots, base)->state == SLOT_PUBLIC ||
        gep->count > MOST_OPERANDS)
        return gep;
    for (uint32_t i = 0; i < gep->count; i++) {
        operands[i] = gep->operands[i];
        if (i && !node_as_int(operands[i]) &&
            (varying || !is_merge_of_constants(operands[varying = i])))
            return gep;
    }
    Node *index = operands[varying];
    const Instr *phi = index->kind == NODE_PHI ? index->inputs->instr : NULL;
    for (uint32_t i = 0; varying && i < (phi ? phi->operand_count : 2); i++) {
        operands[varying] =
            phi ? graph_input(graph, instr_operand(phi, i)) : index->operands[i + 1];
        if (!(arms[i % 2] = graph_rebuild(graph, gep, operands))->base)
            return gep;
    }
    Product *product = runner->execution->product;
    product->saw_merges |= varying != 0;
    if (!varying || !product->options.follows_merges || (phi && runner->variables))
        return gep;
    return phi ? phi_new(graph, product->blocks.items[index->anchor], gep,
                         (PhiInputs){.expression = gep})
               : graph_with_arms(graph, index, arms[0], arms[1]);
}

static bool says_dereferenceable(const AttrSet *set) {
    return attr_has(set, ATTR_DEREFERENCEABLE) || attr_has(set, ATTR_DEREFERENCEABLE_OR_NULL);
}

// It promises that an object lives, which does not show in the memory that it reads.
static bool needs_live_objects(const Instr *call, const AttrList *attrs) {
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (says_dereferenceable(attr_list_parameter(attrs, i)))
            return true;
    return says_dereferenceable(attrs->result);
}

// Such a promise holds at one time and not at another, as does that of an alias scope.
static void check_timed_promises(Runner *runner, const Instr *call, const NodeList *operands) {
    const Function *callee = call_callee(call);
    bool is_scoped = contract_has_metadata(call, ABOUT_SCOPE);
    if (!is_scoped && !needs_live_objects(call, &call->call->attrs) &&
        !(callee && needs_live_objects(call, &callee->global.attrs)))
        return;
    Node model = {.kind = NODE_IS_PROMISED, .instr = call, .count = operands->count};
    Node **promised = ARENA_ARRAY(runner->graph->arena, Node *, model.count + 2);
    memcpy(promised, operands->items, operands->count * sizeof(Node *));
    promised[model.count++] = variable_read(runner->allocations, runner->block);
    if (is_scoped && runner->execution->product->options.narrows_calls)
        promised[model.count++] = variable_read(runner->hidden, runner->block);
    runner_check(runner, call, graph_intern(runner->graph, &model, promised));
}

static void run_operation(Runner *runner, const Instr *instr) {
    Graph *graph = runner->graph;
    NodeList *operands = &runner->operands;
    operands->count = 0;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        VEC_PUSH(graph->arena, operands, runner_operand(runner, instr, i));
    bool is_call = instr->opcode == OP_CALL;
    if (instr->opcode == OP_LANDINGPAD)
        VEC_PUSH(graph->arena, operands, variable_read(runner->memory, runner->block));
    else if (is_call && instr_may_read(instr))
        call_add_inputs(runner, instr, operands);
    Node model = {.kind = NODE_OPERATION,
                  .type = instr->value.type,
                  .instr = instr,
                  .flags = instr->flags,
                  .count = operands->count};
    Node *node = NULL;
    bool may_trap = (is_call || (opcode_table[instr->opcode].effects & TRAPS)) &&
                    (!instr_is_speculatable(instr) || (is_call && contract_site_promises(instr)));
    bool chooses = makes_choice(instr);
    if (may_trap || !chooses)
        node = graph_rebuild(graph, &model, operands->items);
    if (may_trap)
        runner_check(runner, instr, graph_unary(graph, NODE_IS_SAFE, node));
    if (is_call)
        check_timed_promises(runner, instr, operands);
    if (chooses)
        node = new_choice(runner, &model, operands->items);
    if (instr->opcode == OP_INTTOPTR && contract_has_metadata(instr, ABOUT_POINTEE | ABOUT_PLACE)) {
        Node *promised[] = {node, variable_read(runner->allocations, runner->block)};
        Node promise = {.kind = NODE_IS_PROMISED, .instr = instr, .count = COUNT_OF(promised)};
        runner_check(runner, instr, graph_intern(graph, &promise, promised));
    }
    if (instr->opcode == OP_GEP && !node->base)
        node = unfold_index(runner, node);
    if (!node->base && !node_is_if(node) && node->kind != NODE_PHI && runner->slots.has_undecided &&
        !slots_is_idle(instr))
        for (uint32_t i = 0; i < operands->count; i++)
            runner_escape(runner, operands->items[i]);
    runner_define(runner, instr, node);
}

static void run_assume(Runner *runner, const Instr *assume) {
    Graph *graph = runner->graph;
    Node *condition = runner_operand(runner, assume, 1);
    bool is_known = node_as_int(condition) || node_is_all(condition, CONST_UNDEF) ||
                    node_is_all(condition, CONST_POISON);
    runner_check(runner, assume,
                 is_known ? graph->truth[condition == graph->truth[true]]
                          : graph_unary(graph, NODE_IS_TRUE, condition));
    for (uint32_t i = 0; i < assume->call->bundle_count; i++) {
        const Bundle *bundle = &assume->call->bundles[i];
        if (!strcmp(bundle->tag, "ignore"))
            continue;
        NodeList *operands = &runner->operands;
        operands->count = 0;
        for (uint32_t k = 0; k < bundle->count; k++)
            VEC_PUSH(graph->arena, operands, runner_operand(runner, assume, bundle->first + k));
        VEC_PUSH(graph->arena, operands, variable_read(runner->allocations, runner->block));
        Node model = {
            .kind = NODE_IS_PROMISED, .instr = assume, .number = i, .count = operands->count};
        runner_check(runner, assume, graph_intern(graph, &model, operands->items));
    }
}

// !invariant.group means nothing on a private slot, so neither do the calls that reset it.
static bool run_launder(Runner *runner, const Instr *call) {
    Node *pointer = slots_is_launder(call) ? runner_operand(runner, call, 1) : NULL;
    const Node *base = pointer ? address_of(pointer).base : NULL;
    if (!base || base->kind != NODE_SLOT || slots_find(&runner->slots, base)->state != SLOT_PRIVATE)
        return false;
    runner_define(runner, call, pointer);
    return true;
}

// The statepoint rewrite drops the promise that memory is invariant.
static bool skip_invariant_marker(Runner *runner, const Instr *call) {
    Intrinsic intrinsic = instr_intrinsic(call);
    if (runner->side == TARGET || !runner->execution->product->question->moving_collector ||
        (intrinsic != INTRINSIC_INVARIANT_START && intrinsic != INTRINSIC_INVARIANT_END))
        return false;
    Node model = {.kind = NODE_RESULT,
                  .type = call->value.type,
                  .instr = call,
                  .number = ++runner->execution->serial,
                  .anchor = product_index(runner->block)};
    runner_define(runner, call, graph_leaf(runner->graph, &model));
    return true;
}

// Runs a call that has a meaning of its own and no partner on the other side.
static bool run_known_call(Runner *runner, const Instr *call) {
    if (instr_intrinsic(call) == INTRINSIC_ASSUME)
        run_assume(runner, call);
    else if (!run_launder(runner, call) && !skip_invariant_marker(runner, call) &&
             !transfer_run(runner, call) && !events_run_projection(runner, call))
        return false;
    // A copy or a fill has a check for all that it promises.
    if (runner->side == TARGET && !slots_accesses(call, (Access[2]){0}) &&
        contract_site_promises(call))
        execution_mismatch(runner->execution, call,
                           "a call of an intrinsic makes a promise of its own");
    return true;
}

static bool is_address_of_reference(const Value *value) {
    const Instr *cast = value_as_op(value, OP_PTRTOINT);
    return cast && gc_is_reference(instr_operand(cast, 0)->type);
}

// Under the collector the address of a reference depends on the time, so taking it is an event,
// unless it serves only for a distance or a cast back, right away.
static bool sees_moving_address(const Runner *runner, const Instr *cast) {
    if (!runner->execution->product->question->moving_collector ||
        !gc_is_reference(instr_operand(cast, 0)->type) || slots_is_idle(cast))
        return false;
    const Instr *user = value_has_one_use(&cast->value) ? cast->value.uses->user : NULL,
                *next = cast->next;
    for (uint32_t steps = 0; steps < 2 && next && next != user && !instr_is_call(next); steps++)
        next = next->next;
    if (!user || next != user)
        return true;
    return user->opcode == OP_SUB
               ? !is_address_of_reference(instr_operand(user, 0)) ||
                     !is_address_of_reference(instr_operand(user, 1))
               : user->opcode != OP_ADDRSPACECAST || !gc_is_reference(user->value.type);
}

// False for an event.
static bool run_instr(Runner *runner, const Instr *instr) {
    switch (instr->opcode) {
    case OP_LOAD:
    case OP_STORE:
        return transfer_run(runner, instr);
    case OP_ALLOCA: {
        const Slot *slot = runner->slots.by_id[instr->value.id];
        if (slot)
            runner_define(runner, instr, slot->address);
        return slot != NULL;
    }
    case OP_BITCAST:
        if (instr->value.type != instr_operand(instr, 0)->type)
            break;
        runner_define(runner, instr, runner_operand(runner, instr, 0));
        return true;
    case OP_CALL:
        if (run_known_call(runner, instr))
            return true;
        if (call_is_event(runner, instr))
            return false;
        break;
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
    case OP_ADDRSPACECAST:
        if (sees_moving_address(runner, instr))
            return false;
        break;
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
    case OP_VA_ARG:
    case OP_CATCHPAD:
    case OP_CLEANUPPAD:
        return false;
    default:
        break;
    }
    run_operation(runner, instr);
    return true;
}

const Instr *runner_advance(Runner *runner) {
    for (const Instr *instr; (instr = runner->next);) {
        runner->next = instr->next;
        bool ends_run = !instr->next && runner->run + 1 == runner->block->runs[runner->side].count;
        // A branch that is no decision still needs its condition.
        if (!instr->next && !(ends_run && runner->block->decides) &&
            (instr_is_conditional_branch(instr) || instr->opcode == OP_SWITCH))
            runner_require_defined(runner, instr, runner_operand(runner, instr, 0));
        if (instr->next) {
            if (!run_instr(runner, instr))
                return instr;
        } else if (!ends_run) {
            // An invoke that cannot unwind is an event first, and then a branch.
            runner->has_invoked = instr->opcode == OP_INVOKE && !runner->has_invoked;
            if (runner->has_invoked)
                return runner->next = instr;
            run_branch(runner, instr);
        } else if (instr->opcode != OP_BR && instr->opcode != OP_SWITCH &&
                   instr->opcode != OP_INDIRECTBR && instr->opcode != OP_RET &&
                   instr->opcode != OP_UNREACHABLE) {
            return instr;
        }
    }
    return NULL;
}
