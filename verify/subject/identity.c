#include "verify/subject/identity.h"

// Real scope lists and loop ids are three tuples deep; a match is found at once or not at all.
enum { DEEPEST = 8, CANDIDATES_TRIED = 64 };

typedef struct {
    Arena *arena;
    const Map *bound;
    Map seen;
    VEC(Metadata *) nodes; // each after those that it refers to
} Collection;

static void collect(Collection *collection, Metadata *node, uint32_t depth) {
    if (!node || node->kind != METADATA_TUPLE || depth > DEEPEST ||
        map_get(&collection->seen, node->id))
        return;
    map_put(collection->arena, &collection->seen, node->id, node);
    for (uint32_t i = 0; i < node->count; i++)
        collect(collection, node->operands[i], depth + 1);
    if (metadata_has_identity(node) && !map_get(collection->bound, (uintptr_t)node))
        VEC_PUSH(collection->arena, &collection->nodes, node);
}

static Collection collect_all(Arena *arena, const Map *bound, const Function *function) {
    Collection collection = {.arena = arena, .bound = bound};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block) {
            for (uint32_t i = 0; i < instr->operand_count; i++)
                if (const_is(instr_operand(instr, i), CONST_METADATA))
                    collect(&collection, ((Constant *)instr_operand(instr, i))->metadata, 0);
            for (const Attachment *attachment = instr->attachments; attachment;
                 attachment = attachment->next)
                collect(&collection, attachment->node, 0);
        }
    return collection;
}

static bool same_shape(Importer *importer, const Metadata *source, const Metadata *target) {
    if (source->count != target->count)
        return false;
    for (uint32_t i = 0; i < source->count; i++) {
        const Metadata *old = source->operands[i], *new = target->operands[i];
        if ((old == source) != (new == target))
            return false;
        bool debug = old && new && old->kind == METADATA_SPECIAL &&new->kind == METADATA_SPECIAL;
        if (old != source && !debug && !metadata_equal(old, import_metadata(importer, new)))
            return false;
    }
    return true;
}

void identity_bind(Arena *arena, Importer *importer, Map *bound, const Function *source,
                   const Function *target) {
    Collection targets = collect_all(arena, bound, target);
    if (!targets.nodes.count)
        return;
    Collection sources = collect_all(arena, bound, source);
    uint32_t first_free = 0;
    for (uint32_t i = 0; i < targets.nodes.count; i++) {
        Metadata *node = targets.nodes.items[i];
        map_put(arena, bound, (uintptr_t)node, node);
        while (first_free < sources.nodes.count &&
               map_get(bound, (uintptr_t)sources.nodes.items[first_free]))
            first_free++;
        for (uint32_t k = first_free; k < MIN(sources.nodes.count, first_free + CANDIDATES_TRIED);
             k++) {
            Metadata *candidate = sources.nodes.items[k];
            if (!map_get(bound, (uintptr_t)candidate) && same_shape(importer, candidate, node)) {
                map_put(arena, bound, (uintptr_t)candidate, candidate);
                importer_bind_metadata(importer, node, candidate);
                break;
            }
        }
    }
}
