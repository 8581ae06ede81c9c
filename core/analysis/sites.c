// The sites cut the preorder of the dominator tree into stretches that have one nearest site each.
#include "core/analysis/sites.h"

#include "core/support/sort.h"

typedef struct Stretch {
    uint32_t start; // in the preorder
    uint32_t site;  // 1 + its index, or 0
} Stretch;

// Borrows the room of the stretches for the keys: each holds a place and Site.definition.
static void list_sites(Sites *sites, BlockSpan definitions, BlockSpan joins) {
    const DomTree *tree = sites->tree;
    void *room = sites->stretches;
    uint64_t *keys = room;
    uint32_t count = 0;
    // Each list is mostly in order already, so a merge leaves little to sort.
    for (uint32_t i = 0, k = 0; i < definitions.count || k < joins.count;) {
        uint64_t defined =
            i < definitions.count ? tree->enter[definitions.items[i]->value.id] : UINT64_MAX;
        uint64_t joined = k < joins.count ? tree->enter[joins.items[k]->value.id] : UINT64_MAX;
        if (joined <= defined) {
            keys[count++] = joined << 32;
            k++;
        } else if (cfg_is_reachable(tree->cfg, definitions.items[i++])) {
            keys[count++] = defined << 32 | i;
        }
    }
    sort_numbers(keys, count);
    sites->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = (uint32_t)(keys[i] >> 32), definition = (uint32_t)keys[i];
        if (!i || keys[i - 1] >> 32 != place)
            sites->items[sites->count++] =
                (Site){.block = tree->preorder.items[place], .joins = !definition};
        VEC_LAST(sites).definition = definition;
    }
}

static void cut_stretches(Sites *sites) {
    const DomTree *tree = sites->tree;
    Stretch *next = sites->stretches;
    Site *open = NULL;
    *next++ = (Stretch){0};
    for (uint32_t i = 0; i <= sites->count; i++) {
        Site *site = i < sites->count ? &sites->items[i] : NULL;
        uint32_t start = site ? tree->enter[site->block->value.id] : UINT32_MAX;
        for (; open && tree->leave[open->block->value.id] <= start; open = open->parent)
            *next++ = (Stretch){tree->leave[open->block->value.id],
                                open->parent ? (uint32_t)(open->parent - sites->items) + 1 : 0};
        if (!site)
            break;
        site->parent = open;
        open = site;
        *next++ = (Stretch){start, i + 1};
    }
    sites->stretch_count = (uint32_t)(next - sites->stretches);
}

void sites_find(Arena *arena, Sites *sites, const DomTree *tree, Frontier *frontier,
                BlockSpan definitions) {
    BlockSpan joins = frontier_iterated(frontier, definitions, NULL, 0);
    uint32_t most = definitions.count + joins.count;
    if (most > sites->capacity || !sites->stretches) {
        sites->capacity = MAX(most, 2 * sites->capacity);
        sites->items = ARENA_ARRAY(arena, Site, sites->capacity);
        sites->stretches = ARENA_ARRAY(arena, Stretch, 2 * sites->capacity + 1);
    }
    sites->tree = tree;
    list_sites(sites, definitions, joins);
    cut_stretches(sites);
}

Site *sites_nearest(const Sites *sites, const Block *block) {
    uint32_t low = 0, place = sites->tree->enter[block->value.id];
    for (uint32_t high = sites->stretch_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(sites->stretches[middle].start <= place ? &low : &high) = middle;
    }
    uint32_t site = sites->stretches[low].site;
    return site ? &sites->items[site - 1] : NULL;
}

BlockSpan sites_sources(const Sites *sites, const Block *block) {
    BlockSpan predecessors = cfg_predecessors(sites->tree->cfg, block);
    if (predecessors.count < 2)
        return predecessors;
    const Site *site = sites_nearest(sites, block);
    return site && site->block == block && site->joins
               ? predecessors
               : (BlockSpan){&sites->tree->parent[block->value.id], 1};
}
