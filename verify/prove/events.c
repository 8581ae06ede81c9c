// Events are what the world outside can see or decide. The n-th of the source in a product block
// must be the n-th of the target, on operands and a memory that refine the source's. The world
// then treats both alike: what it may do on the source's operands includes all that it may do on
// more defined ones. So they share their result, and only the source's attributes bound them.
#include "verify/prove/execution.h"

#include "core/ir/effects.h"
#include "verify/gc/collector.h"
#include "verify/prove/contract.h"
#include "verify/prove/pairing.h"
#include "verify/symbolic/bytes.h"

// The caller reads what it passes by value, whatever the callee's attributes say.
static bool has_copied_argument(const Instr *call) {
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (type_is_ptr(call_argument(call, i)->type) && call_argument_attr(call, i, ATTR_BYVAL))
            return true;
    return false;
}

// "Function Attributes": `noduplicate` forbids copies of the call. Copies of a `convergent` one, or
// a merge of two, change which threads make it together.
static bool is_unique(const Instr *call) {
    return call_function_attr(call, ATTR_CONVERGENT) || call_function_attr(call, ATTR_NODUPLICATE);
}

bool call_is_event(const Runner *runner, const Instr *call) {
    if (call->opcode != OP_CALL || instr_may_write(call) || !instr_is_sure_to_continue(call))
        return true;
    // A statepoint hides the attributes of its callee.
    if (runner->execution->product->question->moving_collector &&
        instr_intrinsic(call) == INTRINSIC_NONE)
        return true;
    // A coroutine may go on in another thread, on which even a call without effects may depend.
    if (function_has_attr(runner->function, ATTR_PRESPLITCOROUTINE) &&
        (instr_intrinsic(call) == INTRINSIC_NONE ||
         instr_intrinsic(call) == INTRINSIC_THREADLOCAL_ADDRESS))
        return true;
    return const_is(instr_operand(call, 0), CONST_INLINE_ASM) || call->call->bundle_count ||
           call->call->tail == TAIL_MUST || has_copied_argument(call) ||
           call->value.type->kind == TYPE_TOKEN || is_unique(call) ||
           call_result_attr(call, ATTR_NOALIAS);
}

// ---- The form of two events

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && !strcmp(a, b));
}

static bool same_bundles(const CallInfo *source, const CallInfo *target) {
    if (source->bundle_count != target->bundle_count)
        return false;
    for (uint32_t i = 0; i < source->bundle_count; i++)
        if (source->bundles[i].count != target->bundles[i].count ||
            strcmp(source->bundles[i].tag, target->bundles[i].tag) != 0)
            return false;
    return true;
}

// The clauses decide whether an exception stops here at all.
static bool same_landing(const Instr *source, const Instr *target) {
    const Instr *from = block_first_non_phi(instr_successor(source, 1));
    const Instr *to = block_first_non_phi(instr_successor(target, 1));
    if (from->opcode != OP_LANDINGPAD || to->opcode != OP_LANDINGPAD)
        return from->opcode == to->opcode;
    if (from->flags != to->flags || from->operand_count != to->operand_count)
        return false;
    for (uint32_t i = 0; i < from->operand_count; i++)
        if (instr_operand(from, i) != instr_operand(to, i))
            return false;
    return true;
}

// A call is an invoke that cannot unwind.
static bool same_opcode(const Instr *source, const Instr *target) {
    return source->opcode == target->opcode ||
           (source->opcode == OP_INVOKE && target->opcode == OP_CALL && !instr_may_unwind(source));
}

static bool same_form(const Instr *source, const Instr *target) {
    if (!same_opcode(source, target) || source->value.type != target->value.type ||
        source->operand_count - (source->opcode != target->opcode ? 2 : 0) != target->operand_count)
        return false;
    if (instr_is_call(source))
        return source->source_type == target->source_type &&
               same_bundles(source->call, target->call);
    if (source->flags != target->flags || source->predicate != target->predicate ||
        source->ordering != target->ordering)
        return false;
    if (source->opcode == OP_ALLOCA)
        return source->source_type == target->source_type &&
               source->align_log2 <= target->align_log2;
    return source->align_log2 >= target->align_log2 &&
           (source->ordering == ORDER_NONE || same_text(source->sync_scope, target->sync_scope));
}

// ---- Operands

typedef struct {
    const Instr *instr;
    NodeList operands;
    Node *private_value; // what a volatile access to a private slot moves
} Event;

// Each address that an event is given escapes, but for those that transfer.c has seen to.
static bool observes_operand(const Instr *instr, uint32_t index) {
    Access accesses[2];
    for (uint32_t i = slots_accesses(instr, accesses); i--;)
        if (accesses[i].operand == index)
            return false;
    return instr->opcode != OP_CALL || !instr_is_lifetime_marker(instr);
}

static void add_operands(Runner *runner, Event *event, OperandRange range) {
    for (uint32_t i = range.first; i < range.first + range.count; i++) {
        if (instr_operand(event->instr, i)->kind == VALUE_BLOCK)
            continue;
        Node *node = runner_operand(runner, event->instr, i);
        if (node->has_slot && observes_operand(event->instr, i))
            runner_escape(runner, node);
        VEC_PUSH(runner->graph->arena, &event->operands, node);
    }
}

static Event begin_event(Runner *runner, const Instr *instr) {
    Event event = {.instr = instr};
    if (!instr)
        return event;
    event.private_value = transfer_run_volatile(runner, instr);
    if (event.private_value) {
        runner_escape(runner, event.private_value);
        return event;
    }
    event.operands = runner->operands;
    event.operands.count = 0;
    add_operands(runner, &event, (OperandRange){0, instr->operand_count});
    runner->operands = event.operands;
    return event;
}

static bool same_constant(const Node *source, const Node *target) {
    if (!node_is_constant(source, CONST_METADATA) || !node_is_constant(target, CONST_METADATA))
        return source == target;
    return metadata_equal(value_as_constant(source->value)->metadata,
                          value_as_constant(target->value)->metadata);
}

static void add_operand_goal(Execution *execution, const Instr *source, uint32_t index, Node *from,
                             Node *to, const Instr *target) {
    execution_goal(execution, GOAL_VALUE, from, to, target);
    if (instr_is_call(source) && index && index <= source->call->argument_count)
        VEC_LAST(&execution->runners[SOURCE].block->goals).is_defined =
            call_argument_attr(source, index - 1, ATTR_NOUNDEF);
}

static void pair_operands(Execution *execution, const Event *source, uint32_t source_first,
                          const Event *target, uint32_t target_first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Node *from = source->operands.items[source_first + i];
        Node *to = target->operands.items[target_first + i];
        if (from->type != to->type)
            execution_mismatch(execution, target->instr, "an operand has another type");
        else if (!same_constant(from, to))
            add_operand_goal(execution, source->instr, source_first + i, from, to, target->instr);
    }
}

// ---- Statepoints

static bool is_wrapped(const Instr *source, const Instr *target) {
    return instr_is_call(source) && instr_intrinsic(target) == INTRINSIC_GC_STATEPOINT &&
           instr_intrinsic(source) != INTRINSIC_GC_STATEPOINT;
}

static bool pair_range(Execution *execution, const Event *source, OperandRange from,
                       const Event *target, OperandRange to) {
    if (from.count == to.count)
        pair_operands(execution, source, from.first, target, to.first, from.count);
    return from.count == to.count;
}

// The runtime's copy takes each pointer as a base and an offset.
static bool pair_runtime_copy(Execution *execution, const Event *source, const Event *target,
                              const CallView *view, uint32_t element_size) {
    Graph *graph = &execution->product->graph;
    Node *const *from = source->operands.items + 1;
    Node *const *to = target->operands.items + view->arguments.first;
    const Wide *size = node_as_int(from[3]);
    if (view->arguments.count != 5 || !size || wide_saturate(*size) != element_size ||
        from[2]->type != to[4]->type)
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        if (to[2 * i]->type != from[i]->type || !type_is_int(to[2 * i + 1]->type))
            return false;
        Instr sum = {.value.type = from[i]->type,
                     .opcode = OP_GEP,
                     .source_type = type_int(graph->module, 8)};
        execution_goal(execution, GOAL_VALUE, from[i], graph_invented(graph, &sum, to + 2 * i, 2),
                       target->instr);
    }
    execution_goal(execution, GOAL_VALUE, from[2], to[4], target->instr);
    return true;
}

static bool pair_wrapped(Execution *execution, const Event *source, const Event *target) {
    enum { CALLEE_OPERAND = 3 };
    CallView from = gc_call_view(source->instr), to = gc_call_view(target->instr);
    const CallInfo *call = source->instr->call;
    for (uint32_t i = 0; i < call->bundle_count; i++)
        if (strcmp(call->bundles[i].tag, "deopt") != 0 &&
            strcmp(call->bundles[i].tag, "gc-transition") != 0)
            return false;
    if (!same_opcode(source->instr, target->instr) || from.has_deopt != to.has_deopt ||
        gc_patch_bytes(source->instr) != gc_patch_bytes(target->instr) ||
        !gc_keeps_id(source->instr, target->instr) ||
        !pair_range(execution, source, from.deopt, target, to.deopt) ||
        !pair_range(execution, source, from.transition, target, to.transition))
        return false;
    uint32_t element_size = 0;
    const Function *runtime = value_as_function(to.callee);
    Intrinsic intrinsic = instr_intrinsic(source->instr);
    if (intrinsic != INTRINSIC_NONE && runtime &&
        gc_runtime_intrinsic(runtime, &element_size) == intrinsic)
        return intrinsic == INTRINSIC_DEOPTIMIZE
                   ? pair_range(execution, source, from.arguments, target, to.arguments)
                   : pair_runtime_copy(execution, source, target, &to, element_size);
    pair_operands(execution, source, 0, target, CALLEE_OPERAND, 1);
    return from.type == to.type &&
           pair_range(execution, source, from.arguments, target, to.arguments);
}

bool events_run_projection(Runner *runner, const Instr *call) {
    Intrinsic intrinsic = instr_intrinsic(call);
    if (intrinsic != INTRINSIC_GC_RESULT && intrinsic != INTRINSIC_GC_RELOCATE)
        return false;
    const Instr *statepoint = gc_statepoint_of(call);
    const Instr *wrapped = statepoint ? map_get(&runner->wrapped, statepoint->value.id) : NULL;
    Value *base = NULL, *derived = NULL;
    if (!wrapped ||
        (intrinsic == INTRINSIC_GC_RELOCATE && !gc_relocated_values(call, &base, &derived)))
        return false;
    Node *value = runner_value_in(runner, derived ? derived : &statepoint->value, runner->block);
    const char *added = NULL;
    if (derived) {
        execution_goal(runner->execution, GOAL_BASE, value,
                       runner_value_in(runner, base, runner->block), call);
        added = call->call->attrs.result ? "an attribute" : NULL;
        added = contract_has_metadata(call, ABOUT_ALL) ? "metadata" : added;
    } else {
        added = contract_compare_results(wrapped, call);
    }
    if (added || value->type != call->value.type) {
        execution_mismatch(runner->execution, call,
                           "a statepoint's result has another type or promise");
        value = graph_input(runner->graph, const_poison(call->value.type));
    }
    runner_define(runner, call, value);
    return true;
}

// ---- Effects

static bool is_scope_declaration(const Instr *instr) {
    return instr_intrinsic(instr) == INTRINSIC_NOALIAS_SCOPE_DECL;
}

enum {
    MEMORY_HIDDEN = MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY) |
                    MEMORY_AT(LOCATION_TARGET0, ACCESS_ANY) |
                    MEMORY_AT(LOCATION_TARGET1, ACCESS_ANY),
    MEMORY_OF_ARGUMENTS = MEMORY_AT(LOCATION_ARGUMENT, ACCESS_ANY),
};

// Of the function's memory, it can reach only the objects of its pointer operands.
static bool reaches_only_operands(const Instr *instr) {
    if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE)
        return instr->ordering <= ORDER_MONOTONIC;
    if (instr->opcode != OP_CALL || instr_may_unwind(instr) ||
        (call_memory_effects(instr) & ~(MEMORY_HIDDEN | MEMORY_OF_ARGUMENTS)) ||
        (instr_intrinsic(instr) != INTRINSIC_NONE && !instr_is_sure_to_continue(instr)))
        return false;
    for (uint32_t i = 0; i < instr->call->argument_count; i++) {
        const Type *type = call_argument(instr, i)->type;
        if (type_is_vector(type) && type_is_ptr(type->element))
            return false;
    }
    return true;
}

static bool is_narrow(const Runner *runner, const Instr *instr) {
    if (!reaches_only_operands(instr))
        return false;
    Product *product = runner->execution->product;
    product->saw_narrow_calls = true;
    return product->options.narrows_calls && !product->question->moving_collector;
}

static bool reads_through(const Instr *call, uint32_t index) {
    return type_is_ptr(call_argument(call, index)->type) && !instr_is_lifetime_marker(call) &&
           ((call_memory_effects(call) & MEMORY_AT(LOCATION_ARGUMENT, ACCESS_READ)) ||
            call_argument_attr(call, index, ATTR_BYVAL));
}

static Node *whole_object(Runner *runner, Node *pointer) {
    return bytes_read(runner->graph, variable_read(runner->memory, runner->block), pointer, 0,
                      NODE_WHOLE_OBJECT);
}

void call_add_inputs(Runner *runner, const Instr *call, NodeList *operands) {
    Arena *arena = runner->graph->arena;
    bool narrows = is_narrow(runner, call);
    if (!narrows)
        VEC_PUSH(arena, operands, variable_read(runner->memory, runner->block));
    if (runner->execution->product->options.narrows_calls &&
        (call_memory_effects(call) & MEMORY_HIDDEN))
        VEC_PUSH(arena, operands, variable_read(runner->hidden, runner->block));
    for (uint32_t i = 0; narrows && i < call->call->argument_count; i++)
        if (reads_through(call, i))
            VEC_PUSH(arena, operands, whole_object(runner, operands->items[i + 1]));
}

static void add_memory_goals(Execution *execution, const Event *source, const Event *target) {
    Runner *from = &execution->runners[SOURCE], *to = &execution->runners[TARGET];
    const Instr *instr = source->instr;
    if (is_narrow(from, instr) && instr->opcode != OP_CALL) {
        if (instr->opcode == OP_LOAD)
            execution_goal(execution, GOAL_MEMORY, whole_object(from, source->operands.items[0]),
                           whole_object(to, target->operands.items[0]), target->instr);
    } else if (is_narrow(from, instr)) {
        for (uint32_t i = 0; i < instr->call->argument_count; i++)
            if (reads_through(instr, i))
                execution_goal(execution, GOAL_MEMORY,
                               whole_object(from, source->operands.items[i + 1]),
                               whole_object(to, target->operands.items[i + 1]), target->instr);
    } else if (instr->opcode != OP_CALL || instr_may_unwind(instr) || instr_may_read(instr) ||
               instr_may_write(instr) || has_copied_argument(instr)) {
        execution_goal(execution, GOAL_MEMORY, variable_read(from->memory, from->block),
                       variable_read(to->memory, to->block), target->instr);
    }
}

// An invoke counts as a write, so that its landing pad has something to depend on.
static bool changes_memory(const Runner *runner, const Instr *instr) {
    if (is_narrow(runner, instr))
        return instr->opcode != OP_CALL
                   ? instr->opcode == OP_STORE
                   : call_memory_effects(instr) & MEMORY_AT(LOCATION_ARGUMENT, ACCESS_WRITE);
    return instr->opcode != OP_CALL ? instr->opcode != OP_LOAD || instr_may_write(instr)
                                    : instr_may_write(instr) && !is_scope_declaration(instr);
}

static bool changes_hidden_state(const Instr *instr) {
    Access accesses[2];
    if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE || slots_accesses(instr, accesses))
        return false;
    return !instr_is_call(instr) || instr_may_write(instr);
}

// "Volatile Memory Accesses": they may modify such state. So may a thread that is synchronized
// with.
static bool writes_hidden_memory(const Instr *instr) {
    if (instr_is_call(instr))
        return changes_hidden_state(instr) &&
               (call_memory_effects(instr) & MEMORY_HIDDEN & MEMORY_WRITES);
    return changes_hidden_state(instr) || (instr->flags & FLAG_VOLATILE) ||
           instr->ordering > ORDER_MONOTONIC;
}

static bool changes_allocations(const Runner *runner, const Instr *instr) {
    // Before an acquire and after a release, another thread may own an object, and free it.
    if (instr->ordering > ORDER_MONOTONIC)
        return true;
    if (!changes_hidden_state(instr) || !instr_is_call(instr) || instr_is_lifetime_marker(instr) ||
        !runner->execution->product->options.narrows_calls)
        return changes_hidden_state(instr);
    return changes_memory(runner, instr) &&
           !(call_function_attr(instr, ATTR_NOFREE) && call_function_attr(instr, ATTR_NOSYNC) &&
             instr_intrinsic(instr) != INTRINSIC_STACKRESTORE);
}

// `bound` is the instruction whose attributes say what the event does.
static void end_event(Runner *runner, Event *event, const Instr *bound, Node *result,
                      int64_t number) {
    Graph *graph = runner->graph;
    if (result)
        runner_define(runner, event->instr, result);
    if (event->private_value || opcode_table[bound->opcode].form == FORM_CAST)
        return;
    Node model = {.kind = NODE_AFTER,
                  .instr = bound,
                  .number = number,
                  .anchor = product_index(runner->block)};
    if (changes_allocations(runner, bound))
        runner_write(runner, runner->allocations, graph_intern(graph, &model, NULL));
    if (runner->execution->product->options.narrows_calls && writes_hidden_memory(bound))
        runner_write(runner, runner->hidden, graph_intern(graph, &model, NULL));
    if (!changes_memory(runner, bound))
        return;
    model.flags = is_narrow(runner, bound) ? NODE_FLAG_PARTIAL : 0;
    NodeList *operands = &event->operands;
    VEC_PUSH(graph->arena, operands, NULL);
    memmove(operands->items + 1, operands->items, (operands->count - 1) * sizeof(Node *));
    operands->items[0] = variable_read(runner->memory, runner->block);
    model.count = operands->count;
    runner_write(runner, runner->memory, graph_intern(graph, &model, operands->items));
}

static Node *result_of(Execution *execution, const Instr *instr, int64_t number) {
    if (instr->value.type->kind == TYPE_VOID)
        return NULL;
    Node model = {.kind = NODE_RESULT, .type = instr->value.type, .instr = instr, .number = number};
    model.anchor = product_index(execution->runners[SOURCE].block);
    return graph_leaf(&execution->product->graph, &model);
}

// Language Reference, "Parameter Attributes": noundef.
static void check_arguments(Runner *runner, const Event *event) {
    for (uint32_t i = 0; instr_is_call(event->instr) && i < event->instr->call->argument_count;
         i++) {
        const Node *argument = event->operands.items[i + 1];
        if ((node_is_all(argument, CONST_UNDEF) || node_is_all(argument, CONST_POISON)) &&
            call_argument_attr(event->instr, i, ATTR_NOUNDEF))
            runner_check(runner, event->instr, runner->graph->truth[false]);
    }
}

static bool is_only_partner(Runner *runner, const Instr *own, const Instr *other) {
    const Instr *known = map_get(&runner->partners, own->value.id);
    if (!known)
        map_put(runner->graph->arena, &runner->partners, own->value.id, (void *)other);
    return !known || known == other;
}

// Sets the goals that make both one event. NULL, or why they are not.
static const char *match(Execution *execution, const Event *source, const Event *target) {
    const Instr *from = source->instr, *to = target->instr;
    if (source->private_value || target->private_value) {
        if (!source->private_value || !target->private_value || from->opcode != to->opcode ||
            source->private_value->type != target->private_value->type)
            return "the volatile accesses differ";
        execution_goal(execution, GOAL_VALUE, source->private_value, target->private_value, to);
        return contract_compare_metadata(from, to, ABOUT_ALL & ~ABOUT_ACCESS)
                   ? "the target adds metadata"
                   : NULL;
    }
    if (is_wrapped(from, to)) {
        if (!pair_wrapped(execution, source, target))
            return "a statepoint makes another call";
        map_put(execution->arena, &execution->runners[TARGET].wrapped, to->value.id, (void *)from);
    } else if (same_form(from, to)) {
        pair_operands(execution, source, 0, target, 0, source->operands.count);
    } else {
        return "the calls or other observable steps differ";
    }
    if (instr_is_call(from) && is_unique(from) &&
        (!is_only_partner(&execution->runners[SOURCE], from, to) ||
         (call_function_attr(from, ATTR_CONVERGENT) &&
          !is_only_partner(&execution->runners[TARGET], to, from))))
        return "a convergent or noduplicate call is copied or merged";
    if (to->opcode == OP_INVOKE && !same_landing(from, to))
        return "the landing pads differ";
    const char *change = instr_is_call(from) ? contract_compare_calls(from, to)
                                             : contract_compare_metadata(from, to, ABOUT_ALL);
    if (change)
        return arena_format(execution->arena, "the target adds or changes '%s'", change);
    add_memory_goals(execution, source, target);
    return NULL;
}

void events_pair(Execution *execution, const Instr *source, const Instr *target) {
    Runner *runners = execution->runners;
    Event events[] = {begin_event(&runners[SOURCE], source), begin_event(&runners[TARGET], target)};
    if (source)
        check_arguments(&runners[SOURCE], &events[SOURCE]);
    const char *reason = !source   ? "the target has a call or other observable step of its own"
                         : !target ? "the target lacks a call or other observable step"
                                   : match(execution, &events[SOURCE], &events[TARGET]);
    if (reason) {
        execution_mismatch(execution, target ? target : source, reason);
        for (Side side = SOURCE; side < SIDE_COUNT; side++) {
            const Instr *instr = events[side].instr;
            int64_t number = ++execution->serial;
            if (instr)
                end_event(&runners[side], &events[side], instr, result_of(execution, instr, number),
                          number);
        }
    } else {
        int64_t number = ++execution->serial;
        Node *result = result_of(execution, source, number);
        if (result && type_is_ptr(result->type))
            map_put(execution->arena, &execution->product->twins, result->id,
                    (void *)&target->value);
        // The operands of the memory after an event are laid out as those of the source's.
        if (is_wrapped(source, target)) {
            events[TARGET].operands.count = 0;
            for (uint32_t i = 0; i < events[SOURCE].operands.count; i++)
                VEC_PUSH(execution->arena, &events[TARGET].operands,
                         events[SOURCE].operands.items[i]);
        }
        for (Side side = SOURCE; side < SIDE_COUNT; side++)
            end_event(&runners[side], &events[side], source, result, number);
    }
    if (source && !instr_is_sure_to_continue(source))
        runners[SOURCE].block->last_epoch++;
    if (source && source->opcode == OP_CALL && call_function_attr(source, ATTR_NORETURN))
        runner_check(&runners[SOURCE], source, runners[SOURCE].graph->truth[false]);
    // "'llvm.experimental.guard' Intrinsic": neither side gets past one whose condition fails.
    if (source && source->opcode == OP_CALL && instr_intrinsic(source) == INTRINSIC_GUARD &&
        !instr_is_sure_to_continue(source))
        runner_check(&runners[SOURCE], source,
                     graph_unary(runners[SOURCE].graph, NODE_IS_TRUE,
                                 runner_operand(&runners[SOURCE], source, 1)));
}

// ---- Terminators

static void finish_return(Execution *execution, const Instr *source, const Instr *target) {
    Runner *from = &execution->runners[SOURCE], *to = &execution->runners[TARGET];
    if (source->operand_count) {
        Node *result = runner_operand(from, source, 0);
        if ((node_is_all(result, CONST_UNDEF) || node_is_all(result, CONST_POISON)) &&
            attr_has(from->function->global.attrs.result, ATTR_NOUNDEF))
            runner_check(from, source, from->graph->truth[false]);
        execution_goal(execution, GOAL_VALUE, result, runner_operand(to, target, 0), target);
    }
    execution_goal(execution, GOAL_MEMORY, variable_read(from->memory, from->block),
                   variable_read(to->memory, to->block), target);
}

// The call of deoptimize before it does not return.
static bool follows_deoptimize(const Instr *terminator) {
    return terminator->opcode == OP_RET && terminator->previous &&
           instr_intrinsic(terminator->previous) == INTRINSIC_DEOPTIMIZE;
}

static bool has_condition(const Instr *terminator) {
    return instr_is_conditional_branch(terminator) || terminator->opcode == OP_SWITCH ||
           terminator->opcode == OP_INDIRECTBR;
}

void events_finish_block(Execution *execution) {
    Runner *runners = execution->runners;
    ProductBlock *block = runners[SOURCE].block;
    if (!block->decides)
        return;
    const Instr *source = span_last(block->runs[SOURCE])->last;
    const Instr *target = span_last(block->runs[TARGET])->last;
    Graph *graph = runners[SOURCE].graph;
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        const Instr *terminator = side == SOURCE ? source : target;
        if (terminator->opcode == OP_RET && terminator->operand_count)
            runner_escape(&runners[side], runner_operand(&runners[side], terminator, 0));
        if (terminator->opcode == OP_INDIRECTBR)
            runner_escape(&runners[side], runner_operand(&runners[side], terminator, 0));
    }
    Node *condition = has_condition(source) ? runner_operand(&runners[SOURCE], source, 0) : NULL;
    if (condition)
        runner_require_defined(&runners[SOURCE], source, condition);
    const Value *switched = pairing_switched_value(execution->product, source, target);
    if (source->opcode == OP_UNREACHABLE || follows_deoptimize(source)) {
        runner_check(&runners[SOURCE], source, graph->truth[false]);
    } else if (condition && block->successors.count == 1 && source->opcode == OP_BR) {
        execution_goal(execution, GOAL_VALUE, condition,
                       graph->truth[!block->successors.items[0]->successor], target);
    } else if (!switched && !pairing_same_form(source, target)) {
        execution_mismatch(execution, target, "the control flow differs");
        execution->product->is_reshaped = true;
    } else if (source->opcode == OP_RET) {
        finish_return(execution, source, target);
    } else if (condition) {
        Node *other = runner_value_in(&runners[TARGET],
                                      switched ? switched : instr_operand(target, 0), block);
        if (condition->type != other->type) {
            execution_mismatch(execution, target, "the control flow differs");
            return;
        }
        execution_goal(execution, GOAL_CONDITION, condition, other, target);
        block->condition[SOURCE] = condition;
        block->condition[TARGET] = other;
    }
}
