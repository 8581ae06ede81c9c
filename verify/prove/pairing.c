// Pairs the control flow of two functions by their decisions, not by their blocks.
//
// From any block, plain branches lead to one decision: a terminator with a choice, or one that
// leaves. A region is a pair of decisions, and its entries are the pairs of blocks from which both
// sides run into them. Deciding alike gives the entries of further regions.
//
// Within a region the paths from the entries merge, and each merge starts a product block. The
// weight of a block is the number of entries that pass through it. Where the weights of the two
// sides differ, the lighter side runs alone until it has caught up, so a preheader or a split edge
// on one side costs nothing, and a rotated loop's header is paired with both of its copies.
//
// Nothing here needs to be right for a proof to be sound, except that each side follows its own
// edges and that every cycle holds a decision of both.
#include "verify/prove/pairing.h"

#include "core/ir/effects.h"

typedef struct {
    Block *block[SIDE_COUNT];
} Pair;

typedef struct {
    Pair ends;
    int forced; // the successor that the source must take while the target only jumps; or -1
    VEC(ProductBlock *) entries;
    VEC(ProductBlock *) exits; // the entry that each successor leads to
    ProductBlock *room[4];     // for both lists while they are short
} Region;

// What is known about a block of one side.
typedef struct {
    Block *next;          // where it goes without a decision
    Block *end;           // the decision that it leads to
    const Region *region; // for which the weight holds
    uint32_t weight;
    bool visited;
} Step;

typedef struct {
    Product *product;
    Arena *arena;
    Step *steps[SIDE_COUNT];
    Map blocks;  // by their positions
    Map regions; // by their ends
    VEC(Region *) region_list;
    BlockList scratch;
    int64_t fuel; // for a pairing that goes astray
} Pairing;

static uint64_t key_of(Pair pair) {
    return (uint64_t)pair.block[SOURCE]->value.id << 32 | pair.block[TARGET]->value.id;
}

static Step *step_of(const Pairing *pairing, Side side, const Block *block) {
    return &pairing->steps[side][block->value.id];
}

bool pairing_same_form(const Instr *source, const Instr *target) {
    uint32_t count = instr_successor_count(source);
    if (source->opcode != target->opcode || count != instr_successor_count(target))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (source->opcode == OP_SWITCH && i &&
            instr_operand(source, 2 * i) != instr_operand(target, 2 * i))
            return false;
        if (source->opcode == OP_INDIRECTBR &&
            instr_successor(source, i)->address != instr_successor(target, i)->address)
            return false;
    }
    return true;
}

// A branch on `x == c` is a switch with one case.
static const Instr *equality_test(const Instr *branch) {
    const Instr *test =
        instr_is_conditional_branch(branch) ? value_as_op(instr_operand(branch, 0), OP_ICMP) : NULL;
    return test && test->predicate == ICMP_EQ && !test->flags &&
                   const_as_int(instr_operand(test, 1))
               ? test
               : NULL;
}

Value *pairing_switched_value(const Product *product, const Instr *source, const Instr *target) {
    if (!product->options.folds_branches || source->opcode != OP_SWITCH ||
        pairing_same_form(source, target))
        return NULL;
    const Instr *test = equality_test(target);
    if (!test && target->opcode != OP_SWITCH)
        return NULL;
    Map cases = {0};
    for (uint32_t i = 2; i < source->operand_count; i += 2)
        map_put(product->graph.arena, &cases, instr_operand(source, i)->id, &cases);
    for (uint32_t i = 2; !test && i < target->operand_count; i += 2)
        if (!map_get(&cases, instr_operand(target, i)->id))
            return NULL;
    return test && !map_get(&cases, instr_operand(test, 1)->id)
               ? NULL
               : instr_operand(test ? test : target, 0);
}

// ---- Where a block goes without a decision

// Where an arm leads that only `head` enters and that holds no event; otherwise the block itself.
static Block *past_arm(const Block *head, Block *arm) {
    if (block_single_predecessor(arm) != head || arm->last->opcode != OP_BR ||
        instr_is_conditional_branch(arm->last))
        return arm;
    FOR_EACH_INSTR (instr, arm) {
        bool is_access = instr->opcode == OP_LOAD || instr->opcode == OP_STORE;
        if (is_access
                ? (instr->flags & FLAG_VOLATILE) || instr->ordering > ORDER_UNORDERED
                : instr != arm->last && (instr->opcode == OP_CALL || !instr_is_speculatable(instr)))
            return arm;
    }
    return instr_successor(arm->last, 0);
}

static uint64_t name_key(const Block *block) {
    return hash_bytes(block->value.name, strlen(block->value.name));
}

// The block where a small `if` ends, if its name is new to the source.
static Block *new_hammock_tail(const Block *head, const Map *source_names) {
    Block *first = instr_successor(head->last, 0), *second = instr_successor(head->last, 1);
    Block *tail = past_arm(head, first);
    if (first == second || tail != past_arm(head, second) || tail == head || !tail->value.name ||
        value_as_constant(instr_operand(head->last, 0)) || map_get(source_names, name_key(tail)))
        return NULL;
    return tail;
}

// The one successor that a terminator can take, or NULL.
static Block *only_successor(const Instr *terminator) {
    if (terminator->opcode == OP_INVOKE)
        return instr_may_unwind(terminator) ? NULL : instr_successor(terminator, 0);
    if (terminator->opcode != OP_BR && terminator->opcode != OP_SWITCH)
        return NULL;
    const Value *condition = instr_operand(terminator, 0);
    const Wide *constant = const_as_int(condition);
    if (constant && terminator->opcode == OP_BR)
        return instr_successor(terminator, wide_is_zero(*constant));
    for (uint32_t i = 1; i < instr_successor_count(terminator); i++)
        if (constant ? instr_operand(terminator, 2 * i) == condition
                     : instr_successor(terminator, i) != instr_successor(terminator, 0))
            return constant ? instr_successor(terminator, i) : NULL;
    return instr_successor(terminator, 0);
}

bool pairing_is_fork(const Instr *branch) {
    return instr_is_conditional_branch(branch) && !only_successor(branch);
}

static void find_next_blocks(Pairing *pairing, Side side) {
    const ProductOptions *options = &pairing->product->options;
    bool hammocks = side == TARGET && options->splits_selects;
    Map names = {0};
    if (hammocks)
        FOR_EACH_BLOCK (block, pairing->product->question->source)
            if (block->value.name)
                map_put(pairing->arena, &names, name_key(block), block);
    FOR_EACH_BLOCK (block, product_function(pairing->product, side)) {
        const Instr *branch = block->last;
        Step *step = step_of(pairing, side, block);
        if (options->folds_branches ||
            (branch->opcode == OP_BR && !instr_is_conditional_branch(branch)))
            step->next = only_successor(branch);
        if (hammocks && pairing_is_fork(branch))
            step->next = new_hammock_tail(block, &names);
    }
}

// A cycle of plain branches gets a decision where the first walk closes it.
static Block *end_of(Pairing *pairing, Side side, Block *start) {
    Step *step = step_of(pairing, side, start);
    Block *block = start;
    for (; !step->end; block = step->next, step = step_of(pairing, side, block)) {
        step->visited = true;
        const Step *next = step->next ? step_of(pairing, side, step->next) : NULL;
        if (!next || (next->visited && !next->end)) {
            step->next = NULL;
            step->end = block;
            break;
        }
    }
    for (Step *on = step_of(pairing, side, start); !on->end; on = step_of(pairing, side, on->next))
        on->end = step->end;
    return step->end;
}

// ---- Rotated loops

static uint64_t expression_shape(const Value *value, uint32_t depth) {
    const Instr *instr = value_as_instr(value);
    if (!instr)
        return value->kind;
    if (instr->opcode == OP_PHI || !depth)
        return OP_PHI;
    uint64_t shape = hash_mix(instr->opcode, instr->predicate);
    for (uint32_t i = 0; i < MIN(instr->operand_count, 3); i++)
        shape = hash_mix(shape, expression_shape(instr_operand(instr, i), depth - 1));
    return shape;
}

static bool look_alike(const Instr *source, const Instr *target) {
    enum { LEVELS = 4 };
    return pairing_same_form(source, target) &&
           expression_shape(instr_operand(source, 0), LEVELS) ==
               expression_shape(instr_operand(target, 0), LEVELS);
}

static bool is_latch(const Loop *loop, const Instr *branch) {
    return instr_successor(branch, 0) == loop->header || instr_successor(branch, 1) == loop->header;
}

// Rotation leaves no test before the loop where the first one is sure to pass. Then the source is
// at a loop's exit test while the target enters a loop as deep, and tests something else.
static void skip_first_test(Pairing *pairing, Pair start, Region *region) {
    const Instr *test = region->ends.block[SOURCE]->last;
    const LoopForest *source = product_side_loops(pairing->product, SOURCE);
    const Loop *loop = loop_of(source, test->block);
    if (!loop || !instr_is_conditional_branch(test) ||
        (start.block[SOURCE] != loop->header && loop_contains(source, loop, start.block[SOURCE])))
        return;
    bool stays_if_true = loop_contains(source, loop, instr_successor(test, 0));
    if (stays_if_true == loop_contains(source, loop, instr_successor(test, 1)))
        return;
    const LoopForest *target = product_side_loops(pairing->product, TARGET);
    for (Block *block = start.block[TARGET], *next; (next = step_of(pairing, TARGET, block)->next);
         block = next) {
        const Loop *entered = loop_of(target, next);
        if (--pairing->fuel < 0)
            return;
        if (!entered || entered->header != next || entered->depth != loop->depth ||
            loop_contains(target, entered, block) || block->last->opcode != OP_BR ||
            instr_is_conditional_branch(block->last))
            continue;
        const Instr *other = region->ends.block[TARGET]->last;
        bool other_exits = false;
        for (uint32_t i = 0; i < instr_successor_count(other); i++)
            other_exits |= !loop_contains(target, entered, instr_successor(other, i));
        bool is_same = other_exits && look_alike(test, other);
        if (is_same && is_latch(entered, other) && !is_latch(loop, test)) {
            pairing->product->saw_like_tests = true;
            is_same = !pairing->product->options.trusts_latches;
        }
        if (!is_same) {
            region->ends.block[TARGET] = block;
            region->forced = !stays_if_true;
        }
        return;
    }
}

// ---- Regions

static ProductBlock *new_block(Pairing *pairing, Pair start) {
    ProductBlock *block = ARENA_NEW(pairing->arena, ProductBlock);
    block->block.value = (Value){.kind = VALUE_BLOCK, .id = pairing->product->blocks.count};
    memcpy(block->position, start.block, sizeof start.block);
    map_put(pairing->arena, &pairing->blocks, key_of(start), block);
    VEC_PUSH(pairing->arena, &pairing->product->blocks, block);
    pairing->fuel--;
    return block;
}

static ProductBlock *enter(Pairing *pairing, Pair start) {
    ProductBlock *block = map_get(&pairing->blocks, key_of(start));
    if (block)
        return block;
    Region model = {.forced = -1};
    for (Side side = SOURCE; side < SIDE_COUNT; side++)
        model.ends.block[side] = end_of(pairing, side, start.block[side]);
    if (pairing->product->options.rotates_loops)
        skip_first_test(pairing, start, &model);
    Region *region = map_get(&pairing->regions, key_of(model.ends));
    if (!region) {
        region = arena_copy(pairing->arena, &model, sizeof model);
        region->entries.items = region->room;
        region->exits.items = region->room + 2;
        region->entries.capacity = region->exits.capacity = 2;
        map_put(pairing->arena, &pairing->regions, key_of(model.ends), region);
        VEC_PUSH(pairing->arena, &pairing->region_list, region);
    }
    block = new_block(pairing, start);
    VEC_PUSH(pairing->arena, &region->entries, block);
    return block;
}

// The target has some of the source's cases.
static void pair_cases(Pairing *pairing, Region *region, const Instr *source, const Instr *target) {
    const Instr *test = equality_test(target);
    Map cases = {0};
    if (test)
        map_put(pairing->arena, &cases, instr_operand(test, 1)->id, instr_successor(target, 0));
    for (uint32_t i = 1; !test && i < instr_successor_count(target); i++)
        map_put(pairing->arena, &cases, instr_operand(target, 2 * i)->id,
                instr_successor(target, i));
    for (uint32_t i = 0; i < instr_successor_count(source); i++) {
        Block *partner = i ? map_get(&cases, instr_operand(source, 2 * i)->id) : NULL;
        Pair next = {{instr_successor(source, i),
                      partner ? partner : instr_successor(target, test != NULL)}};
        VEC_PUSH(pairing->arena, &region->exits, enter(pairing, next));
    }
}

static void find_exits(Pairing *pairing, Region *region) {
    const Instr *source = region->ends.block[SOURCE]->last;
    const Instr *target = region->ends.block[TARGET]->last;
    if (region->forced >= 0) {
        Pair next = {{instr_successor(source, region->forced), instr_successor(target, 0)}};
        VEC_PUSH(pairing->arena, &region->exits, enter(pairing, next));
    } else if (pairing_same_form(source, target)) {
        for (uint32_t i = 0, count = instr_successor_count(source); i < count; i++) {
            Pair next = {{instr_successor(source, i), instr_successor(target, i)}};
            VEC_PUSH(pairing->arena, &region->exits, enter(pairing, next));
        }
    } else if (pairing_switched_value(pairing->product, source, target)) {
        pair_cases(pairing, region, source, target);
    }
}

// Each walk stops at a block of an earlier one, so the later walks are summed up first.
static void weigh(Pairing *pairing, const Region *region, Side side) {
    const Block *end = region->ends.block[side];
    BlockList *order = &pairing->scratch;
    order->count = 0;
    for (uint32_t i = 0; i < region->entries.count; i++) {
        uint32_t first = order->count;
        Block *start = region->entries.items[i]->position[side];
        for (Block *block = start; block;) {
            Step *step = step_of(pairing, side, block);
            if (step->region == region)
                break;
            step->region = region;
            step->weight = 0;
            VEC_PUSH(pairing->arena, order, block);
            block = block == end ? NULL : step->next;
        }
        step_of(pairing, side, start)->weight++;
        for (uint32_t low = first, high = order->count; low + 1 < high; low++, high--) {
            Block *swapped = order->items[low];
            order->items[low] = order->items[high - 1];
            order->items[high - 1] = swapped;
        }
    }
    pairing->fuel -= order->count;
    for (uint32_t i = order->count; i--;) {
        const Step *step = step_of(pairing, side, order->items[i]);
        if (order->items[i] != end)
            step_of(pairing, side, step->next)->weight += step->weight;
    }
}

// Gives a product block what one side runs while its weight stays. Returns where that side goes
// on, or NULL past its decision.
static Block *advance(Pairing *pairing, const Region *region, ProductBlock *block, Side side,
                      uint32_t weight) {
    BlockList *run = &pairing->scratch;
    run->count = 0;
    Block *at = block->position[side];
    while (at && step_of(pairing, side, at)->weight == weight) {
        VEC_PUSH(pairing->arena, run, at);
        const Instr *branch = at->last;
        at = at == region->ends.block[side] ? NULL : step_of(pairing, side, at)->next;
        if (!at || !pairing_is_fork(branch))
            continue;
        if (step_of(pairing, side, at)->weight != weight)
            pairing->product->failure = "the control flow differs";
        for (uint32_t i = 0; i < 2; i++)
            if (instr_successor(branch, i) != at)
                VEC_PUSH(pairing->arena, run, instr_successor(branch, i));
    }
    block->runs[side] = (BlockSpan){
        arena_copy(pairing->arena, run->items, run->count * sizeof *run->items), run->count};
    pairing->fuel -= run->count;
    return at;
}

static void link_blocks(Pairing *pairing, ProductBlock *from, ProductBlock *const *to,
                        uint32_t count, uint32_t first_successor) {
    ProductEdge *edges = ARENA_ARRAY(pairing->arena, ProductEdge, count);
    from->successors.items = ARENA_ARRAY(pairing->arena, ProductEdge *, count);
    from->successors.count = from->successors.capacity = count;
    for (uint32_t i = 0; i < count; i++) {
        edges[i] = (ProductEdge){.from = from, .to = to[i], .successor = first_successor + i};
        from->successors.items[i] = &edges[i];
        to[i]->predecessors.capacity++;
    }
}

static void lay_out(Pairing *pairing, const Region *region, ProductBlock *block) {
    while (block) {
        uint32_t weight = MIN(step_of(pairing, SOURCE, block->position[SOURCE])->weight,
                              step_of(pairing, TARGET, block->position[TARGET])->weight);
        Pair next = {{advance(pairing, region, block, SOURCE, weight),
                      advance(pairing, region, block, TARGET, weight)}};
        pairing->product->is_reshaped |= block->runs[SOURCE].count != block->runs[TARGET].count;
        if (!next.block[SOURCE]) {
            REQUIRE(!next.block[TARGET]);
            block->decides = true;
            link_blocks(pairing, block, region->exits.items, region->exits.count,
                        MAX(region->forced, 0));
            return;
        }
        ProductBlock *known = map_get(&pairing->blocks, key_of(next));
        ProductBlock *to = known ? known : new_block(pairing, next);
        link_blocks(pairing, block, &to, 1, 0);
        block = known ? NULL : to;
    }
}

// ---- The graph

static Cfg *search_blocks(Pairing *pairing) {
    Product *product = pairing->product;
    Cfg *cfg = ARENA_NEW(pairing->arena, Cfg);
    cfg->block_count = product->blocks.count;
    cfg->successors = ARENA_ARRAY(pairing->arena, BlockSpan, cfg->block_count);
    for (uint32_t i = 0; i < cfg->block_count; i++) {
        const ProductBlock *block = product->blocks.items[i];
        BlockSpan *span = &cfg->successors[i];
        span->items = ARENA_ARRAY(pairing->arena, Block *, block->successors.count);
        for (; span->count < block->successors.count; span->count++)
            span->items[span->count] = &block->successors.items[span->count]->to->block;
    }
    cfg_search(pairing->arena, cfg, &product->blocks.items[0]->block);
    return cfg;
}

// Renumbers the blocks in reverse postorder, and lists their predecessors in that order.
static void finish_graph(Pairing *pairing) {
    Product *product = pairing->product;
    Arena *arena = pairing->arena;
    Cfg *cfg = search_blocks(pairing);
    uint32_t count = cfg->block_count;
    // A wrong guess about rotation can run one region into another's blocks, and strand its exits.
    if (cfg->order.count != count) {
        product->failure = "the control flow differs";
        return;
    }
    BlockSpan *successors = ARENA_ARRAY(arena, BlockSpan, count);
    Block **parents = ARENA_ARRAY(arena, Block *, count);
    cfg->predecessors = ARENA_ARRAY(arena, BlockSpan, count);
    for (uint32_t i = 0; i < count; i++) {
        ProductBlock *block = product->blocks.items[i] = product_block(cfg->order.items[i]);
        successors[i] = cfg->successors[product_index(block)];
        parents[i] = cfg->search_parent[product_index(block)];
        block->block.value.id = cfg->position[i] = i;
        block->predecessors.items = ARENA_ARRAY(arena, ProductEdge *, block->predecessors.capacity);
        cfg->predecessors[i].items = ARENA_ARRAY(arena, Block *, block->predecessors.capacity);
    }
    cfg->successors = successors;
    cfg->search_parent = parents;
    for (uint32_t i = 0; i < count; i++) {
        ProductBlock *block = product->blocks.items[i];
        for (uint32_t k = 0; k < block->successors.count; k++) {
            ProductEdge *edge = block->successors.items[k];
            BlockSpan *span = &cfg->predecessors[product_index(edge->to)];
            span->items[span->count++] = &block->block;
            edge->index = edge->to->predecessors.count;
            edge->to->predecessors.items[edge->to->predecessors.count++] = edge;
        }
    }
    product->cfg = cfg;
    product->tree = dom_build(arena, cfg);
}

void pairing_build(Product *product) {
    enum { FUEL_PER_BLOCK = 16, LEAST_FUEL = 1000 };
    Pairing pairing = {.product = product, .arena = product->graph.arena, .fuel = LEAST_FUEL};
    Pair start;
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        const Function *function = product_function(product, side);
        pairing.steps[side] = ARENA_ARRAY(pairing.arena, Step, function->block_count);
        pairing.fuel += (int64_t)function->block_count * FUEL_PER_BLOCK;
        start.block[side] = function->first;
        find_next_blocks(&pairing, side);
    }
    map_reserve(pairing.arena, &pairing.blocks, product->question->source->block_count);
    enter(&pairing, start);
    for (uint32_t i = 0; i < pairing.region_list.count && pairing.fuel >= 0; i++)
        find_exits(&pairing, pairing.region_list.items[i]);
    for (uint32_t i = 0; i < pairing.region_list.count && pairing.fuel >= 0; i++) {
        const Region *region = pairing.region_list.items[i];
        weigh(&pairing, region, SOURCE);
        weigh(&pairing, region, TARGET);
        for (uint32_t k = 0; k < region->entries.count; k++)
            lay_out(&pairing, region, region->entries.items[k]);
    }
    if (pairing.fuel < 0)
        product->failure = "the control flow differs";
    product->is_reshaped |= product->blocks.count > product->question->source->block_count;
    if (!product->failure)
        finish_graph(&pairing);
}
