// Builds the product: pairs the control flow, runs both sides over it until no more slots turn out
// private, and drops what lies behind undefined behaviour of the source.
#include "verify/prove/product.h"

#include "verify/prove/contract.h"
#include "verify/prove/execution.h"
#include "verify/prove/freshness.h"
#include "verify/prove/pairing.h"

const LoopForest *product_loops(Product *product) {
    if (!product->loops)
        product->loops = loops_build(product->graph.arena, product->tree);
    return product->loops;
}

const LoopForest *product_side_loops(Product *product, Side side) {
    Arena *arena = product->graph.arena;
    if (!product->side_loops[side])
        product->side_loops[side] =
            loops_build(arena, dom_build(arena, cfg_build(arena, product_function(product, side))));
    return product->side_loops[side];
}

Node *product_value(Product *product, Side side, const Value *value, const ProductBlock *block) {
    return runner_value_in(&product->execution->runners[side], value, block);
}

// ---- Phis

static void find_instr_inputs(Product *product, const Node *phi) {
    const PhiInputs *inputs = phi->inputs;
    const ProductBlock *block = product->blocks.items[phi->anchor];
    Runner *runner = &product->execution->runners[inputs->side];
    if (!runner->by_block)
        runner->by_block =
            ARENA_ARRAY(product->graph.arena, Value *, runner->function->block_count);
    for (uint32_t i = 0; i < inputs->instr->operand_count; i++)
        runner->by_block[inputs->instr->incoming[i]->value.id] = instr_operand(inputs->instr, i);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const ProductBlock *from = block->predecessors.items[i]->from;
        BlockSpan run = from->runs[inputs->side];
        // A side that waited has evaluated the phi already.
        const Value *value =
            run.count ? runner->by_block[span_last(run)->value.id] : &inputs->instr->value;
        inputs->incoming[i] = runner_value_in(runner, value, from);
    }
}

Node *const *product_incoming(Product *product, Node *phi) {
    PhiInputs *inputs = phi->inputs;
    if (inputs->incoming)
        return inputs->incoming;
    const ProductBlock *block = product->blocks.items[phi->anchor];
    inputs->incoming = ARENA_ARRAY(product->graph.arena, Node *, block->predecessors.count);
    for (uint32_t i = 0; inputs->expression && i < block->predecessors.count; i++)
        inputs->incoming[i] = product_translate(product, inputs->expression, block, i);
    if (inputs->instr)
        find_instr_inputs(product, phi);
    for (uint32_t i = 0; inputs->variable && i < block->predecessors.count; i++)
        inputs->incoming[i] = variable_read(inputs->variable, block->predecessors.items[i]->from);
    return inputs->incoming;
}

Node *const *product_inputs(Product *product, Node *node, uint32_t *count) {
    bool is_phi = node->kind == NODE_PHI;
    *count = is_phi ? product->blocks.items[node->anchor]->predecessors.count : node->count;
    return is_phi ? product_incoming(product, node) : node->operands;
}

// The recursion is as deep as the node is high.
static Node *translate(Product *product, Node *node, uint32_t anchor, uint32_t edge) {
    enum { FEW = 8 };
    if (node->anchor != anchor)
        return node;
    if (node->kind == NODE_PHI)
        return product_incoming(product, node)[edge];
    Arena *arena = product->graph.arena;
    uint64_t key = (uint64_t)node->id << 32 | edge;
    Node *known = map_get(&product->execution->translations, key);
    if (known)
        return known;
    Node *few[FEW], **operands = node->count <= FEW ? few : ARENA_ARRAY(arena, Node *, node->count);
    for (uint32_t i = 0; i < node->count; i++)
        operands[i] = translate(product, node->operands[i], anchor, edge);
    known = graph_rebuild(&product->graph, node, operands);
    map_put(arena, &product->execution->translations, key, known);
    return known;
}

Node *product_translate(Product *product, Node *node, const ProductBlock *block, uint32_t edge) {
    if (node->anchor == product_index(block) && (node->pinned || node->height == UINT8_MAX))
        return NULL;
    return translate(product, node, product_index(block), edge);
}

// ---- Slots

// The target's addresses are among those that the source may have.
static bool may_pair(const Slot *source, const Slot *target) {
    const Instr *from = source->alloca, *to = target->alloca;
    bool same_size =
        source->size && !type_is_scalable(from->source_type) && !type_is_scalable(to->source_type)
            ? source->size == target->size
            : from->source_type == to->source_type &&
                  instr_operand(from, 0) == instr_operand(to, 0);
    return same_size && const_as_int(instr_operand(from, 0)) &&
           source->starts_dead == target->starts_dead &&
           source->has_markers == target->has_markers && from->flags == to->flags &&
           from->value.type == to->value.type && from->align_log2 <= to->align_log2;
}

static Node *slot_node(Graph *graph, const Slot *slot, int64_t number) {
    return graph_leaf(graph, &(Node){.kind = NODE_SLOT,
                                     .has_slot = true,
                                     .flags = slot->has_markers ? NODE_FLAG_MARKED : 0,
                                     .type = slot->alloca->value.type,
                                     .instr = slot->alloca,
                                     .number = number,
                                     .size = slot->size});
}

static bool has_unpaired(const Slots *slots) {
    for (uint32_t i = 0; i < slots->list.count; i++)
        if (slots->list.items[i]->state != SLOT_PRIVATE &&
            slots->list.items[i]->address->number < 0)
            return true;
    return false;
}

// Passes keep the order of the slots that they leave.
static void pair_slots(Execution *execution) {
    enum { LOOKAHEAD = 16 };
    Graph *graph = &execution->product->graph;
    Slots *source = &execution->runners[SOURCE].slots, *target = &execution->runners[TARGET].slots;
    source->paired.count = target->paired.count = 0;
    for (uint32_t i = 0; i < source->list.count; i++)
        source->list.items[i]->address = NULL;
    execution->tracks_lifetimes = false;
    for (uint32_t i = 0, next = 0; i < target->list.count; i++) {
        Slot *slot = target->list.items[i];
        slot->address = NULL;
        execution->tracks_lifetimes |= slot->state == SLOT_PRIVATE && slot->has_markers;
        for (uint32_t k = next, tries = 0;
             slot->state != SLOT_PRIVATE && k < source->list.count && tries < LOOKAHEAD; k++) {
            Slot *partner = source->list.items[k];
            next += k == next && partner->state == SLOT_PRIVATE;
            tries += partner->state != SLOT_PRIVATE;
            if (partner->state == SLOT_PRIVATE || !may_pair(partner, slot))
                continue;
            slot->address = partner->address = slot_node(graph, partner, source->paired.count);
            map_put(execution->arena, &execution->product->twins, slot->address->id,
                    (void *)&slot->alloca->value);
            VEC_PUSH(execution->arena, &source->paired, partner);
            VEC_PUSH(execution->arena, &target->paired, slot);
            next = k + 1;
            break;
        }
        slot->address = slot->address ? slot->address : slot_node(graph, slot, -1);
    }
    for (uint32_t i = 0; i < source->list.count; i++)
        if (!source->list.items[i]->address)
            source->list.items[i]->address = slot_node(graph, source->list.items[i], -1);
    execution->product->has_unpaired_slots = has_unpaired(source) || has_unpaired(target);
}

// ---- Running

// Leaves a list a copy of its items, and their room to `spare`.
#define TRIM(arena, list, spare)                                                                 \
    do {                                                                                         \
        *(spare) = *(list);                                                                      \
        (spare)->count = 0;                                                                      \
        (list)->capacity = (list)->count;                                                        \
        (list)->items = arena_copy(arena, (list)->items, (list)->count * sizeof *(list)->items); \
    } while (0)

static void run_block(Execution *execution, ProductBlock *block) {
    Runner *runners = execution->runners;
    block->goals = execution->goals;
    memcpy(block->checks, execution->checks, sizeof block->checks);
    block->last_epoch = 0;
    runner_enter(&runners[SOURCE], block);
    runner_enter(&runners[TARGET], block);
    for (;;) {
        const Instr *source = runner_advance(&runners[SOURCE]);
        const Instr *target = runner_advance(&runners[TARGET]);
        if (!source && !target)
            break;
        events_pair(execution, source, target);
    }
    events_finish_block(execution);
    TRIM(execution->arena, &block->goals, &execution->goals);
    TRIM(execution->arena, &block->checks[SOURCE], &execution->checks[SOURCE]);
    TRIM(execution->arena, &block->checks[TARGET], &execution->checks[TARGET]);
}

static void run_all(Execution *execution) {
    Product *product = execution->product;
    execution->mismatches = ARENA_ARRAY(execution->arena, Mismatch, product->blocks.count);
    pair_slots(execution);
    runner_prepare(&execution->runners[SOURCE]);
    runner_prepare(&execution->runners[TARGET]);
    for (uint32_t i = 0; i < product->blocks.count; i++)
        run_block(execution, product->blocks.items[i]);
}

static void run_until_settled(Execution *execution) {
    enum { MOST_ROUNDS = 16 }; // one for each level of pointers to pointers to slots
    Product *product = execution->product;
    for (uint32_t round = 1;; round++) {
        run_all(execution);
        bool changed = false;
        for (Side side = SOURCE; side < SIDE_COUNT && round < MOST_ROUNDS; side++) {
            Slots *slots = &execution->runners[side].slots;
            changed |= slots->has_undecided && !product->failure && slots_follow(slots, product);
            product->saw_merges |= slots->has_merged;
        }
        if (!changed || product->failure)
            return;
    }
}

// Drops the obligations from the first epoch in which the source is sure to fail.
static void find_doom(Execution *execution, ProductBlock *block) {
    Mismatch *mismatch = &execution->mismatches[product_index(block)];
    const Node *fails = execution->product->graph.truth[false];
    for (uint32_t i = 0; i < block->checks[SOURCE].count && !block->doomed; i++) {
        const Check *check = &block->checks[SOURCE].items[i];
        if (check->node != fails)
            continue;
        block->doomed = true;
        block->last_epoch = check->epoch;
        block->checks[SOURCE].count = i + 1;
        while (block->goals.count && VEC_LAST(&block->goals).epoch >= check->epoch)
            block->goals.count--;
        while (block->checks[TARGET].count &&
               VEC_LAST(&block->checks[TARGET]).epoch >= check->epoch)
            block->checks[TARGET].count--;
        if (mismatch->epoch >= check->epoch)
            mismatch->reason = NULL;
    }
    if (mismatch->reason && !execution->product->failure)
        execution->product->failure = mismatch->reason;
}

static void drop_unreached(Execution *execution) {
    Product *product = execution->product;
    bool *reached = ARENA_ARRAY(execution->arena, bool, product->blocks.count);
    ProductBlock **queue = ARENA_ARRAY(execution->arena, ProductBlock *, product->blocks.count);
    uint32_t count = 0;
    reached[0] = true;
    queue[count++] = product->blocks.items[0];
    for (uint32_t i = 0; i < count; i++) {
        ProductBlock *block = queue[i];
        find_doom(execution, block);
        for (uint32_t k = 0; !block->doomed && k < block->successors.count; k++) {
            ProductBlock *to = block->successors.items[k]->to;
            if (!reached[product_index(to)])
                queue[count++] = to;
            reached[product_index(to)] = true;
        }
    }
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        ProductBlock *block = product->blocks.items[i];
        if (reached[i])
            continue;
        block->doomed = true;
        block->last_epoch = block->goals.count = 0;
        block->checks[SOURCE].count = block->checks[TARGET].count = 0;
    }
}

static void execute(Product *product) {
    Arena *arena = product->graph.arena;
    Execution *execution = product->execution = ARENA_NEW(arena, Execution);
    execution->product = product;
    execution->arena = arena;
    execution->frontiers = frontiers_new(product);
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        Runner *runner = &execution->runners[side];
        const Function *function = product_function(product, side);
        *runner = (Runner){
            .execution = execution, .graph = &product->graph, .side = side, .function = function};
        runner->slots = (Slots){.arena = arena,
                                .side = side,
                                .function = function,
                                .follows_merges = product->options.follows_merges};
        runner->slots.drops_variable =
            side == SOURCE &&
            slots_count_variable(function) > slots_count_variable(product->question->target);
        slots_scan(&runner->slots);
    }
    Slots *source = &execution->runners[SOURCE].slots, *target = &execution->runners[TARGET].slots;
    SurvivorRule rule = product->options.survivors;
    if (rule != SURVIVORS_NONE)
        product->kept_survivors = slots_keep_survivors(source, target, rule == SURVIVORS_BY_USE);
    for (uint32_t i = 0; i < target->list.count; i++)
        product->dissolved_survivors |= target->list.items[i]->state != SLOT_PUBLIC;
    run_until_settled(execution);
    if (!product->failure)
        drop_unreached(execution);
}

Product *product_build(Arena *arena, const Question *question, ProductOptions options) {
    Product *product = ARENA_NEW(arena, Product);
    product->question = question;
    product->options = options;
    graph_init(&product->graph, arena, function_module(question->source),
               question->source->value_count);
    const char *change = contract_compare_functions(arena, question->source, question->target);
    if (change) {
        product->failure =
            arena_format(arena, "the target adds or changes the function's '%s'", change);
        return product;
    }
    pairing_build(product);
    if (!product->failure)
        execute(product);
    if (!product->failure)
        product->failure = contract_compare_loops(product);
    if (!product->failure)
        product->failure = freshness_check(product);
    return product;
}
