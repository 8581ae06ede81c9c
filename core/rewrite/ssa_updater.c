// A query walks backwards from its block to the definitions, and makes a node for the value on
// entry to each block that it passes. Every node starts as a phi of its predecessors. A node whose
// inputs are one value, apart from itself, is merged into that value, which may let its users merge
// in turn (Braun et al., "Simple and Efficient Construction of SSA Form"). Only the nodes that are
// left become instructions. That is minimal wherever the control flow is reducible.
//
// With a dominator tree, a block whose subtree holds no definition has the entry value of its
// highest ancestor of that kind. Skew-binary jump pointers find that ancestor in logarithmic time.
// A variable whose walk grows long all the same gets its sites, and then goes from one to the next.
#include "core/rewrite/ssa_updater.h"

#include "core/analysis/sites.h"
#include "core/ir/builder.h"
#include "core/support/sort.h"

// How many of a block's phis are tried for reuse. Trying all would be quadratic.
enum { REUSE_LIMIT = 64 };

typedef struct Node Node;

typedef struct Input {
    Block *from;
    Node *source;
    Node *user;
    struct Input *next_use;
} Input;

struct Node {
    Block *block;
    Value *value; // known, or NULL while the node is an open phi
    Node *merged; // the node that it equals, or NULL
    Input *inputs;
    uint32_t input_count;
    uint32_t agreed; // the inputs before this one are the node itself or `same`
    Node *same;
    Input *first_use;
    Input *last_use;
    Instr *guess; // the existing phi that it is being matched with
    bool queued;
};
typedef VEC(Node *) NodeList;

typedef struct {
    uint32_t variable; // `definition` is valid while this is the updater's
    uint32_t epoch;    // the same for the nodes
    Value *definition;
    Node *entry;
    Node *end;
} BlockState;

struct SsaUpdater {
    Arena *arena;
    Function *function;
    BlockState *blocks;
    uint32_t block_capacity;
    uint32_t variable;
    uint32_t epoch;
    Type *type;
    const char *name;
    Value *initial;
    InstrList inserted;

    const DomTree *tree;
    Block **jump;
    VEC(uint64_t) defined; // the defining blocks' places in the tree's preorder
    bool defined_is_sorted;
    Frontier *frontier;
    BlockList definers;
    Sites sites;
    uint32_t sites_epoch; // `sites` is valid while this is `epoch`

    NodeList fresh; // the nodes of this query
    NodeList work;
    NodeList pool; // all nodes: those from `pool_used` on are free
    uint32_t pool_used;
};

SsaUpdater *ssa_new(Arena *arena, Function *function) {
    SsaUpdater *ssa = ARENA_NEW(arena, SsaUpdater);
    ssa->arena = arena;
    ssa->function = function;
    return ssa;
}

static void forget_answers(SsaUpdater *ssa) {
    ssa->epoch++;
    ssa->pool_used = 0;
}

void ssa_use_dominators(SsaUpdater *ssa, const DomTree *tree) {
    ssa->tree = tree;
    ssa->jump = NULL;
    ssa->frontier = NULL;
    ssa->sites_epoch = 0;
}

void ssa_begin(SsaUpdater *ssa, Type *type, const char *name) {
    ssa->variable++;
    forget_answers(ssa);
    ssa->type = type;
    ssa->name = name;
    ssa->initial = NULL;
    ssa->inserted.count = 0;
    ssa->defined.count = 0;
}

void ssa_set_initial(SsaUpdater *ssa, Value *value) {
    ssa->initial = value;
    forget_answers(ssa);
}

static Value *initial_value(const SsaUpdater *ssa) {
    return ssa->initial ? ssa->initial : const_poison(ssa->type);
}

static BlockState *state_of(SsaUpdater *ssa, const Block *block) {
    if (block->value.id >= ssa->block_capacity) {
        uint32_t capacity = MAX(ssa->function->block_count, 2 * ssa->block_capacity);
        BlockState *blocks = ARENA_ARRAY(ssa->arena, BlockState, capacity);
        if (ssa->blocks)
            memcpy(blocks, ssa->blocks, ssa->block_capacity * sizeof(BlockState));
        ssa->blocks = blocks;
        ssa->block_capacity = capacity;
    }
    BlockState *state = &ssa->blocks[block->value.id];
    if (state->variable != ssa->variable)
        *state = (BlockState){.variable = ssa->variable};
    if (state->epoch != ssa->epoch) {
        state->epoch = ssa->epoch;
        state->entry = state->end = NULL;
    }
    return state;
}

static bool is_in_tree(const SsaUpdater *ssa, const Block *block) {
    return ssa->tree && cfg_is_reachable(ssa->tree->cfg, block);
}

void ssa_define(SsaUpdater *ssa, Block *block, Value *value) {
    forget_answers(ssa);
    BlockState *state = state_of(ssa, block);
    if (!state->definition && is_in_tree(ssa, block)) {
        VEC_PUSH(ssa->arena, &ssa->defined, ssa->tree->enter[block->value.id]);
        ssa->defined_is_sorted = false;
    }
    state->definition = value;
}

Value *ssa_definition(const SsaUpdater *ssa, const Block *block) {
    if (block->value.id >= ssa->block_capacity)
        return NULL;
    const BlockState *state = &ssa->blocks[block->value.id];
    return state->variable == ssa->variable ? state->definition : NULL;
}

const InstrList *ssa_inserted_phis(const SsaUpdater *ssa) {
    return &ssa->inserted;
}

// ---- Skipping regions with no definition

static void build_jumps(SsaUpdater *ssa) {
    const DomTree *tree = ssa->tree;
    ssa->jump = ARENA_ARRAY(ssa->arena, Block *, tree->cfg->block_count);
    for (uint32_t i = 0; i < tree->preorder.count; i++) {
        Block *block = tree->preorder.items[i], *parent = tree->parent[block->value.id];
        Block *target = parent ? parent : block;
        if (parent) {
            Block *once = ssa->jump[parent->value.id], *twice = ssa->jump[once->value.id];
            uint32_t middle = tree->depth[once->value.id];
            if (tree->depth[parent->value.id] - middle == middle - tree->depth[twice->value.id])
                target = twice;
        }
        ssa->jump[block->value.id] = target;
    }
}

static bool subtree_is_within(const DomTree *tree, const Block *block, uint32_t low,
                              uint32_t high) {
    return block && tree->enter[block->value.id] >= low && tree->leave[block->value.id] <= high;
}

// The highest block that is known to have the same value on entry.
static Block *skip_upwards(SsaUpdater *ssa, Block *block) {
    if (!is_in_tree(ssa, block))
        return block;
    const DomTree *tree = ssa->tree;
    if (!ssa->jump)
        build_jumps(ssa);
    if (!ssa->defined_is_sorted)
        sort_numbers(ssa->defined.items, ssa->defined.count);
    ssa->defined_is_sorted = true;

    uint32_t next = 0;
    for (uint32_t end = ssa->defined.count; next < end;) {
        uint32_t middle = (next + end) / 2;
        if (ssa->defined.items[middle] < tree->enter[block->value.id])
            next = middle + 1;
        else
            end = middle;
    }
    uint32_t low = next ? (uint32_t)ssa->defined.items[next - 1] + 1 : 0;
    uint32_t high = next < ssa->defined.count ? (uint32_t)ssa->defined.items[next] : UINT32_MAX;
    while (subtree_is_within(tree, tree->parent[block->value.id], low, high)) {
        Block *far = ssa->jump[block->value.id];
        block = subtree_is_within(tree, far, low, high) ? far : tree->parent[block->value.id];
    }
    return block;
}

// Whether the walk is long enough to pay for the sites, which are then found.
static bool has_sites(SsaUpdater *ssa) {
    enum { LEAST_NODES = 16, NODES_A_DEFINITION = 4 };
    if (ssa->pool_used < LEAST_NODES + (uint64_t)NODES_A_DEFINITION * ssa->defined.count)
        return false;
    if (ssa->sites_epoch == ssa->epoch)
        return true;
    if (!ssa->frontier)
        ssa->frontier = frontier_new(ssa->arena, ssa->tree);
    ssa->definers.count = 0;
    for (uint32_t i = 0; i < ssa->defined.count; i++)
        VEC_PUSH(ssa->arena, &ssa->definers, ssa->tree->preorder.items[ssa->defined.items[i]]);
    sites_find(ssa->arena, &ssa->sites, ssa->tree, ssa->frontier,
               (BlockSpan){ssa->definers.items, ssa->definers.count});
    ssa->sites_epoch = ssa->epoch;
    return true;
}

// The block that ends with the value that `block` begins with; NULL where that takes a phi, or is
// not known.
static Block *only_source(SsaUpdater *ssa, const Block *block) {
    if (!is_in_tree(ssa, block) || !has_sites(ssa))
        return NULL;
    const Site *site = sites_nearest(&ssa->sites, block);
    if (site && site->block == block) {
        if (site->joins)
            return NULL;
        site = site->parent;
    }
    Block *entry = ssa->function->first;
    return site ? site->block : block == entry ? NULL : entry;
}

// ---- The graph of nodes

static Node *new_node(SsaUpdater *ssa, Block *block, Value *value) {
    if (ssa->pool_used == ssa->pool.count)
        VEC_PUSH(ssa->arena, &ssa->pool, ARENA_NEW(ssa->arena, Node));
    Node *node = ssa->pool.items[ssa->pool_used++];
    *node = (Node){.block = block, .value = value};
    return node;
}

static Node *resolve(Node *node) {
    while (node->merged) {
        if (node->merged->merged)
            node->merged = node->merged->merged;
        node = node->merged;
    }
    return node;
}

static Node *entry_node(SsaUpdater *ssa, Block *block) {
    Node *node = state_of(ssa, block)->entry;
    if (node)
        return node;
    Block *highest = skip_upwards(ssa, block);
    node = state_of(ssa, highest)->entry;
    if (!node) {
        node = state_of(ssa, highest)->entry = new_node(ssa, highest, NULL);
        VEC_PUSH(ssa->arena, &ssa->fresh, node);
    }
    return state_of(ssa, block)->entry = node;
}

static Node *end_node(SsaUpdater *ssa, Block *block) {
    BlockState *state = state_of(ssa, block);
    if (!state->definition)
        return entry_node(ssa, block);
    if (!state->end)
        state->end = new_node(ssa, block, state->definition);
    return state->end;
}

static void append_uses(Node *node, Input *first, Input *last) {
    if (node->value || !first)
        return;
    *(node->last_use ? &node->last_use->next_use : &node->first_use) = first;
    node->last_use = last;
}

static void set_input(SsaUpdater *ssa, Node *node, Input *input, Block *from) {
    *input = (Input){from, end_node(ssa, from), node, NULL};
    append_uses(resolve(input->source), input, input);
}

static void find_inputs(SsaUpdater *ssa, Node *node) {
    Block *source = only_source(ssa, node->block);
    if (source) {
        node->input_count = 1;
        set_input(ssa, node, node->inputs = ARENA_NEW(ssa->arena, Input), source);
        return;
    }
    for (const Use *use = node->block->value.uses; use; use = use->next)
        node->input_count += use->user->block != NULL;
    node->inputs = ARENA_ARRAY(ssa->arena, Input, node->input_count);
    // Use lists hold the latest first, and a phi reads best with the earliest first.
    Input *input = node->inputs + node->input_count;
    for (const Use *use = node->block->value.uses; use; use = use->next)
        if (use->user->block)
            set_input(ssa, node, --input, use->user->block);
}

static bool are_equal(const Node *a, const Node *b) {
    return a == b || (a->value && a->value == b->value);
}

// Inputs that agree never cease to, so each is looked at once however often this is asked.
static bool inputs_agree(Node *node) {
    if (node->same) {
        node->same = resolve(node->same);
        if (node->same == node)
            node->same = NULL;
    }
    for (; node->agreed < node->input_count; node->agreed++) {
        Node *source = resolve(node->inputs[node->agreed].source);
        if (source == node)
            continue;
        if (node->same && !are_equal(node->same, source))
            return false;
        node->same = source;
    }
    return true;
}

static void enqueue(SsaUpdater *ssa, Node *node) {
    if (node->queued || node->merged || node->value)
        return;
    node->queued = true;
    VEC_PUSH(ssa->arena, &ssa->work, node);
}

static void merge_trivial_nodes(SsaUpdater *ssa) {
    for (uint32_t i = 0; i < ssa->fresh.count; i++)
        enqueue(ssa, ssa->fresh.items[i]);
    while (ssa->work.count) {
        Node *node = VEC_POP(&ssa->work);
        node->queued = false;
        if (!inputs_agree(node))
            continue;
        node->merged = node->same ? node->same : new_node(ssa, node->block, initial_value(ssa));
        // Users that are settled leave the list, so that a chain of merges stays linear.
        for (Input *use = node->first_use, *next; use; use = next) {
            next = use->next_use;
            use->next_use = NULL;
            if (use->user->merged)
                continue;
            enqueue(ssa, use->user);
            append_uses(node->merged, use, use);
        }
    }
}

static bool is_open(const Node *node) {
    return !node->merged && !node->value;
}

// ---- From nodes to instructions

static bool guess_phi(SsaUpdater *ssa, Node *node, Value *value) {
    if (node->value || node->guess)
        return value == (node->value ? node->value : &node->guess->value);
    // Any flag may change the value: nnan makes a NaN poison, and nsz the sign of a zero arbitrary.
    Instr *phi = value_as_op(value, OP_PHI);
    if (!phi || phi->block != node->block || phi->flags || phi->value.type != ssa->type ||
        phi->operand_count != node->input_count)
        return false;
    node->guess = phi;
    VEC_PUSH(ssa->arena, &ssa->work, node);
    return true;
}

// Settles the node, and the open nodes that it depends on, if existing phis have the same shape.
static bool reuse_phi(SsaUpdater *ssa, Node *node, Instr *candidate) {
    bool matches = guess_phi(ssa, node, &candidate->value);
    for (uint32_t i = 0; matches && i < ssa->work.count; i++) {
        const Instr *phi = ssa->work.items[i]->guess;
        for (uint32_t k = 0; matches && k < phi->operand_count; k++) {
            const BlockState *from = state_of(ssa, phi->incoming[k]);
            Node *source = from->definition ? from->end : from->entry;
            matches = source && guess_phi(ssa, resolve(source), instr_operand(phi, k));
        }
    }
    while (ssa->work.count) {
        Node *guessed = VEC_POP(&ssa->work);
        guessed->value = matches ? &guessed->guess->value : NULL;
        guessed->guess = NULL;
    }
    return matches;
}

static void reuse_phis(SsaUpdater *ssa) {
    for (uint32_t i = ssa->fresh.count; i--;) {
        Node *node = ssa->fresh.items[i];
        if (!is_open(node))
            continue;
        uint32_t tries = 0;
        FOR_EACH_PHI (phi, node->block) {
            if (tries++ == REUSE_LIMIT || reuse_phi(ssa, node, phi))
                break;
        }
    }
}

static void insert_phis(SsaUpdater *ssa) {
    for (uint32_t i = 0; i < ssa->fresh.count; i++) {
        Node *node = ssa->fresh.items[i];
        if (!is_open(node))
            continue;
        // At the front, since finding the end of many phis would take long.
        Instr *phi = instr_new(ssa->function, OP_PHI, ssa->type, 0);
        instr_insert(phi, node->block, node->block->first);
        value_set_name(&phi->value, ssa->name);
        node->value = &phi->value;
        VEC_PUSH(ssa->arena, &ssa->inserted, phi);
        VEC_PUSH(ssa->arena, &ssa->work, node);
    }
    while (ssa->work.count) {
        const Node *node = VEC_POP(&ssa->work);
        for (uint32_t k = 0; k < node->input_count; k++)
            phi_add((Instr *)node->value, resolve(node->inputs[k].source)->value,
                    node->inputs[k].from);
    }
}

// NULL where a phi is missing and may not be made.
static Value *value_on_entry(SsaUpdater *ssa, Block *block, bool may_insert) {
    ssa->fresh.count = 0;
    Node *wanted = entry_node(ssa, block);
    for (uint32_t i = 0; i < ssa->fresh.count; i++)
        find_inputs(ssa, ssa->fresh.items[i]);
    merge_trivial_nodes(ssa);
    reuse_phis(ssa);
    if (may_insert)
        insert_phis(ssa);
    Value *value = resolve(wanted)->value;
    for (uint32_t i = 0; !may_insert && i < ssa->fresh.count; i++) {
        if (is_open(ssa->fresh.items[i])) {
            forget_answers(ssa);
            break;
        }
    }
    return value;
}

Value *ssa_value_in_middle(SsaUpdater *ssa, Block *block) {
    return value_on_entry(ssa, block, true);
}

Value *ssa_value_at_end(SsaUpdater *ssa, Block *block) {
    Value *definition = ssa_definition(ssa, block);
    return definition ? definition : value_on_entry(ssa, block, true);
}

void ssa_rewrite_use(SsaUpdater *ssa, Use *use) {
    use_set(use, use->user->opcode == OP_PHI ? ssa_value_at_end(ssa, use_block(use))
                                             : ssa_value_in_middle(ssa, use_block(use)));
}

void ssa_rewrite_use_after_insertions(SsaUpdater *ssa, Use *use) {
    use_set(use, ssa_value_at_end(ssa, use_block(use)));
}

void ssa_rewrite_debug_use(SsaUpdater *ssa, Use *use) {
    Value *value = value_on_entry(ssa, debug_record_of(use)->instr->block, false);
    use_set(use, value ? value : const_poison(ssa->type));
}
