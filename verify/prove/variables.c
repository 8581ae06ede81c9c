// Cytron's placement, made lazy. The sites of a variable are the blocks that write it and their
// iterated dominance frontier. They cut the preorder of the dominator tree into stretches that have
// one nearest dominating site each, so a read is a binary search. A phi is made when a read
// reaches it, and its inputs when somebody asks for them.
#include "verify/prove/variables.h"

#include <stdlib.h>

#define NO_SITE UINT32_MAX

typedef VEC(uint32_t) IndexList;

struct Frontiers {
    Product *product;
    Arena *arena;
    IndexList *lists; // by block
    uint32_t *listed; // by block: the last variable for which it became a site
    uint32_t *joined; // by block: the last variable for which it got a phi
    uint32_t stamp;
    IndexList work;
    VEC(uint64_t) keys;
};

typedef struct {
    uint32_t block;
    Node *content; // at the end of the block; NULL while it has written nothing
} Write;

typedef struct {
    uint32_t block;
    uint32_t parent; // the nearest site above it
    uint32_t write;  // 1 + an index into `writes`, or 0
    bool joins;
    Node *entry; // the content on entry, once it is known
} Site;

typedef struct {
    uint32_t start; // in the preorder
    uint32_t site;
} Stretch;

struct Variable {
    Frontiers *frontiers;
    Node *initial;
    Write *writes; // by rising block
    uint32_t write_count;
    uint32_t write_capacity;
    uint32_t cursor; // the write of the latest block that has written
    uint32_t stretch_count;
    Site *sites;
    Stretch *stretches;
    const ProductBlock *latest_block; // the latest read or write, to spare a search
    Node *latest;
    Write first_writes[2];
};

Frontiers *frontiers_new(Product *product) {
    Arena *arena = product->graph.arena;
    Frontiers *frontiers = ARENA_NEW(arena, Frontiers);
    frontiers->product = product;
    frontiers->arena = arena;
    return frontiers;
}

static void find_frontiers(Frontiers *frontiers) {
    const Product *product = frontiers->product;
    uint32_t count = product->blocks.count;
    frontiers->lists = ARENA_ARRAY(frontiers->arena, IndexList, count);
    frontiers->listed = ARENA_ARRAY(frontiers->arena, uint32_t, count);
    frontiers->joined = ARENA_ARRAY(frontiers->arena, uint32_t, count);
    Block *const *parent = product->tree->parent;
    for (uint32_t join = 0; join < count; join++) {
        BlockSpan predecessors = product->cfg->predecessors[join];
        for (uint32_t i = 0; i < predecessors.count; i++) {
            for (const Block *at = predecessors.items[i]; at != parent[join];
                 at = parent[at->value.id]) {
                IndexList *list = &frontiers->lists[at->value.id];
                if (list->count && VEC_LAST(list) == join)
                    break;
                VEC_PUSH(frontiers->arena, list, join);
            }
        }
    }
}

Variable *variable_new(Frontiers *frontiers, Node *initial) {
    Variable *variable = ARENA_NEW(frontiers->arena, Variable);
    variable->frontiers = frontiers;
    variable->initial = initial;
    variable->writes = variable->first_writes;
    variable->write_capacity = COUNT_OF(variable->first_writes);
    return variable;
}

void variable_declare_write(Variable *variable, const ProductBlock *block) {
    uint32_t count = variable->write_count;
    if (count && variable->writes[count - 1].block == product_index(block))
        return;
    if (count == variable->write_capacity)
        variable->writes = vec_grow(variable->frontiers->arena, variable->writes,
                                    &variable->write_capacity, sizeof(Write));
    variable->writes[variable->write_count++] = (Write){product_index(block), NULL};
}

void variable_write(Variable *variable, const ProductBlock *block, Node *content) {
    while (variable->cursor < variable->write_count &&
           variable->writes[variable->cursor].block < product_index(block))
        variable->cursor++;
    REQUIRE(variable->cursor < variable->write_count &&
            variable->writes[variable->cursor].block == product_index(block));
    variable->writes[variable->cursor].content = variable->latest = content;
    variable->latest_block = block;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

// Lists the sites in the preorder: each key holds the position and Site.write.
static void list_sites(const Variable *variable) {
    Frontiers *frontiers = variable->frontiers;
    const uint32_t *enter = frontiers->product->tree->enter;
    uint32_t stamp = ++frontiers->stamp;
    frontiers->keys.count = 0;
    for (uint32_t i = 0; i < variable->write_count; i++) {
        uint32_t block = variable->writes[i].block;
        frontiers->listed[block] = stamp;
        VEC_PUSH(frontiers->arena, &frontiers->keys, (uint64_t)enter[block] << 32 | (i + 1));
        VEC_PUSH(frontiers->arena, &frontiers->work, block);
    }
    while (frontiers->work.count) {
        const IndexList *list = &frontiers->lists[VEC_POP(&frontiers->work)];
        for (uint32_t i = 0; i < list->count; i++) {
            uint32_t join = list->items[i];
            frontiers->joined[join] = stamp;
            if (frontiers->listed[join] == stamp)
                continue;
            frontiers->listed[join] = stamp;
            VEC_PUSH(frontiers->arena, &frontiers->keys, (uint64_t)enter[join] << 32);
            VEC_PUSH(frontiers->arena, &frontiers->work, join);
        }
    }
    qsort(frontiers->keys.items, frontiers->keys.count, sizeof(uint64_t), compare_keys);
}

static void place_sites(Variable *variable) {
    Frontiers *frontiers = variable->frontiers;
    const DomTree *tree = frontiers->product->tree;
    if (!frontiers->lists)
        find_frontiers(frontiers);
    list_sites(variable);
    uint32_t count = frontiers->keys.count, open = NO_SITE;
    Site *sites = variable->sites = ARENA_ARRAY(frontiers->arena, Site, count);
    Stretch *next = variable->stretches = ARENA_ARRAY(frontiers->arena, Stretch, 2 * count + 1);
    *next++ = (Stretch){0, NO_SITE};
    for (uint32_t i = 0; i <= count; i++) {
        uint64_t key = i < count ? frontiers->keys.items[i] : UINT64_MAX;
        uint32_t start = (uint32_t)(key >> 32);
        for (; open != NO_SITE && tree->leave[sites[open].block] <= start;
             open = sites[open].parent)
            *next++ = (Stretch){tree->leave[sites[open].block], sites[open].parent};
        if (i == count)
            break;
        uint32_t block = tree->preorder.items[start]->value.id;
        sites[i] = (Site){.block = block,
                          .parent = open,
                          .write = (uint32_t)key,
                          .joins = frontiers->joined[block] == frontiers->stamp};
        *next++ = (Stretch){start, open = i};
    }
    variable->stretch_count = (uint32_t)(next - variable->stretches);
}

Node *phi_new(Graph *graph, const ProductBlock *block, const Node *like, PhiInputs inputs) {
    Node model = {.kind = NODE_PHI, .type = like->type, .anchor = product_index(block)};
    model.size = node_is_bytes(like) ? like->size : 0;
    model.has_slot = model.size || (model.type && type_is_ptr(model.type));
    model.inputs = arena_copy(graph->arena, &inputs, sizeof inputs);
    return graph_leaf(graph, &model);
}

// The content at the end of a site if that is known without a look at the sites above it.
static Node *own_content(Variable *variable, Site *site) {
    if (site->write && variable->writes[site->write - 1].content)
        return variable->writes[site->write - 1].content;
    if (site->joins && !site->entry) {
        Product *product = variable->frontiers->product;
        site->entry = phi_new(&product->graph, product->blocks.items[site->block],
                              variable->initial, (PhiInputs){.variable = variable});
    }
    return site->entry;
}

static Node *search(Variable *variable, uint32_t block) {
    const Product *product = variable->frontiers->product;
    if (!variable->write_count)
        return variable->initial;
    const Write *only = variable->write_count == 1 ? variable->writes : NULL;
    if (only && only->content && product_dominates(product, only->block, block))
        return only->content;
    if (!variable->sites)
        place_sites(variable);
    uint32_t low = 0, position = product->tree->enter[block];
    for (uint32_t high = variable->stretch_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(variable->stretches[middle].start <= position ? &low : &high) = middle;
    }
    uint32_t first = variable->stretches[low].site, at = first;
    Node *content = NULL;
    while (at != NO_SITE && !(content = own_content(variable, &variable->sites[at])))
        at = variable->sites[at].parent;
    content = content ? content : variable->initial;
    for (; first != at; first = variable->sites[first].parent)
        variable->sites[first].entry = content;
    return content;
}

Node *variable_read(Variable *variable, const ProductBlock *block) {
    if (variable->latest_block != block) {
        variable->latest = search(variable, product_index(block));
        variable->latest_block = block;
    }
    return variable->latest;
}
