// Cytron's placement, made lazy: a read looks up the nearest of the variable's sites. A phi is made
// when a read reaches it, and its inputs when somebody asks for them.
#include "verify/prove/variables.h"

#include "core/analysis/sites.h"

struct Frontiers {
    Product *product;
    Arena *arena;
    Frontier *frontier;
    BlockList writers;
};

typedef struct {
    uint32_t block;
    Node *content; // at the end of the block; NULL while it has written nothing
} Write;

struct Variable {
    Frontiers *frontiers;
    Node *initial;
    Write *writes; // by rising block
    uint32_t write_count;
    uint32_t write_capacity;
    uint32_t cursor;                  // the write of the latest block that has written
    Sites *sites;                     // a site's definition is its write
    Node **entries;                   // by site: the content on entry, once it is known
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

static void place_sites(Variable *variable) {
    Frontiers *frontiers = variable->frontiers;
    const Product *product = frontiers->product;
    if (!frontiers->frontier)
        frontiers->frontier = frontier_new(frontiers->arena, product->tree);
    BlockList *writers = &frontiers->writers;
    writers->count = 0;
    for (uint32_t i = 0; i < variable->write_count; i++)
        VEC_PUSH(frontiers->arena, writers,
                 &product->blocks.items[variable->writes[i].block]->block);
    variable->sites = ARENA_NEW(frontiers->arena, Sites);
    sites_find(frontiers->arena, variable->sites, product->tree, frontiers->frontier,
               (BlockSpan){writers->items, writers->count});
    variable->entries = ARENA_ARRAY(frontiers->arena, Node *, variable->sites->count);
}

Node *phi_new(Graph *graph, const ProductBlock *block, const Node *like, PhiInputs inputs) {
    Node model = {.kind = NODE_PHI, .type = like->type, .anchor = product_index(block)};
    model.size = node_is_bytes(like) ? like->size : 0;
    model.has_slot = model.size || (model.type && type_is_ptr(model.type));
    model.inputs = arena_copy(graph->arena, &inputs, sizeof inputs);
    return graph_leaf(graph, &model);
}

// The content at the end of a site if that is known without a look at the sites above it.
static Node *own_content(Variable *variable, const Site *site) {
    if (site->definition && variable->writes[site->definition - 1].content)
        return variable->writes[site->definition - 1].content;
    Node **entry = &variable->entries[site - variable->sites->items];
    if (site->joins && !*entry)
        *entry = phi_new(&variable->frontiers->product->graph, product_block(site->block),
                         variable->initial, (PhiInputs){.variable = variable});
    return *entry;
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
    const Site *first = sites_nearest(variable->sites, &product->blocks.items[block]->block);
    const Site *at = first;
    Node *content = NULL;
    while (at && !(content = own_content(variable, at)))
        at = at->parent;
    content = content ? content : variable->initial;
    for (; first != at; first = first->parent)
        variable->entries[first - variable->sites->items] = content;
    return content;
}

Node *variable_read(Variable *variable, const ProductBlock *block) {
    if (variable->latest_block != block) {
        variable->latest = search(variable, product_index(block));
        variable->latest_block = block;
    }
    return variable->latest;
}
