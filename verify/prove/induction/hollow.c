// Walks both functions from decision to decision. Where the source enters a loop without effects
// and the target does not, the hollow loop goes after as many merges and effects as the source has
// passed since the last decision. A wrong place only costs the proof.
#include "verify/prove/induction/hollow.h"

#include "core/analysis/loops.h"
#include "core/ir/builder.h"
#include "core/ir/clone.h"
#include "core/ir/effects.h"

enum { CHAIN_LIMIT = 64 };

// Each side is about to take that successor; for the entries, `branch` is NULL.
typedef struct {
    Instr *branch;
    uint32_t successor;
} Cursor;

typedef struct {
    Cursor source, target;
} Pair;

typedef struct {
    Arena *arena;
    const LoopForest *sources;
    const LoopForest *targets; // stale for new blocks, which are in no loop
    Hollowed result;
    Block **copies; // by the id of a block of the source
    bool *visited;
    VEC(Pair) work;
} Restorer;

static bool is_jump(const Instr *terminator) {
    return terminator->opcode == OP_BR && terminator->operand_count == 1;
}

static bool is_effect(const Instr *instr) {
    return !instr_is_terminator(instr) &&
           (instr->opcode == OP_ALLOCA || instr->opcode == OP_LANDINGPAD ||
            !instr_is_removable(instr));
}

static const Loop *entered_loop(const LoopForest *forest, const Instr *from, const Block *to) {
    const Loop *loop = loop_of(forest, to);
    return loop && loop->header == to && from && !loop_contains(forest, loop, from->block) ? loop
                                                                                           : NULL;
}

static bool could_be_deleted(const Loop *loop) {
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        Opcode last = loop->blocks.items[i]->last->opcode;
        if (last != OP_BR && last != OP_SWITCH)
            return false;
        FOR_EACH_INSTR (instr, loop->blocks.items[i])
            if (is_effect(instr) && instr_intrinsic(instr) != INTRINSIC_ASSUME)
                return false;
    }
    return true;
}

static Block *block_at(const Function *function, Cursor cursor) {
    return cursor.branch ? instr_successor(cursor.branch, cursor.successor) : function->first;
}

// Whether the next loop that the target enters, with no decision before it, is this one.
static bool target_keeps(const Restorer *self, const Loop *loop, Cursor cursor) {
    for (uint32_t steps = 0; steps < CHAIN_LIMIT; steps++) {
        Block *block = block_at(self->result.target, cursor);
        const Loop *entered = entered_loop(self->targets, cursor.branch, block);
        const char *name = block->value.name, *wanted = loop->header->value.name;
        if (entered)
            return could_be_deleted(entered) && (!name || !wanted || strcmp(name, wanted) == 0);
        if (!is_jump(block->last))
            break;
        cursor = (Cursor){block->last, 0};
    }
    return false;
}

static Block *new_block(Restorer *self, Block *before, bool is_hollow) {
    VEC_PUSH(self->arena, &self->result.is_hollow, is_hollow);
    return block_new(self->result.target, NULL, before);
}

static Instr *jump(Block *from, Block *to) {
    Builder builder = builder_at_end(from);
    return build_br(&builder, to);
}

// Both return a jump of their own to a block without phis, for the loop to go in between.
static Instr *split_before(Restorer *self, Instr *at) {
    Block *tail = at->block, *head = new_block(self, tail, false);
    value_replace_uses(&tail->value, &head->value);
    while (tail->first != at)
        instr_insert(tail->first, head, NULL);
    return jump(head, tail);
}

static Instr *split_edge(Restorer *self, Cursor edge) {
    Block *to = instr_successor(edge.branch, edge.successor),
          *middle = new_block(self, NULL, false);
    use_set(instr_successor_use(edge.branch, edge.successor), &middle->value);
    FOR_EACH_PHI (phi, to) {
        uint32_t index = 0;
        while (phi->incoming[index] != edge.branch->block)
            index++;
        phi->incoming[index] = middle;
    }
    // On a back edge the new jump is the latch, and must carry the loop's promise of progress.
    Instr *last = jump(middle, to);
    instr_set_metadata(last, MD_LOOP, instr_metadata(edge.branch, MD_LOOP));
    return split_before(self, last);
}

// An alloca that left the entry block would become a dynamic one.
static bool has_alloca_from(const Instr *instr) {
    while (instr && instr->opcode != OP_ALLOCA)
        instr = instr->next;
    return instr != NULL;
}

// NULL where the target has no such place.
static Instr *make_room(Restorer *self, Cursor cursor, uint32_t merges, uint32_t effects) {
    for (uint32_t steps = 0; steps < CHAIN_LIMIT; steps++) {
        Block *block = block_at(self->result.target, cursor);
        bool is_merge = cursor.branch && !block_single_predecessor(block);
        Instr *at = block_first_non_phi(block);
        if (block->address || opcode_table[at->opcode].effects & IS_PAD)
            return NULL;
        if (is_merge && !merges)
            return effects || (cursor.branch->opcode != OP_BR && cursor.branch->opcode != OP_SWITCH)
                       ? NULL
                       : split_edge(self, cursor);
        merges -= is_merge;
        for (; at != block->last && (effects || !is_effect(at) || at->opcode == OP_ALLOCA);
             at = at->next)
            effects -= effects && is_effect(at);
        if (!merges && !effects)
            return has_alloca_from(at) ? NULL : split_before(self, at);
        if (!is_jump(block->last))
            break;
        cursor = (Cursor){block->last, 0};
    }
    return NULL;
}

static void insert_copy(Restorer *self, const Loop *loop, Instr *entry) {
    Block *after = instr_successor(entry, 0);
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        self->copies[loop->blocks.items[i]->value.id] = new_block(self, after, true);
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        const Instr *original = loop->blocks.items[i]->last;
        Instr *copy = instr_new(self->result.target, original->opcode, original->value.type,
                                original->operand_count);
        for (uint32_t k = 0; k < original->operand_count; k++) {
            Value *operand = instr_operand(original, k);
            const Block *to = value_as_block(operand);
            if (to)
                operand =
                    &(loop_contains(self->sources, loop, to) ? self->copies[to->value.id] : after)
                         ->value;
            instr_set_operand(copy, k, to || k ? operand : const_zero(operand->type));
        }
        instr_insert(copy, self->copies[loop->blocks.items[i]->value.id], NULL);
    }
    use_set(instr_successor_use(entry, 0), &self->copies[loop->header->value.id]->value);
}

// The source's edge out of the loop, if all of them lead to one block.
static bool find_exit(const Restorer *self, const Loop *loop, Cursor *exit) {
    const Block *only = NULL;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        Instr *branch = loop->blocks.items[i]->last;
        for (uint32_t k = 0; k < instr_successor_count(branch); k++) {
            const Block *to = instr_successor(branch, k);
            if (loop_contains(self->sources, loop, to))
                continue;
            if (only && only != to)
                return false;
            only = to;
            *exit = (Cursor){branch, k};
        }
    }
    return only != NULL;
}

static void walk(Restorer *self, const Function *source, Pair pair) {
    uint32_t merges = 0, effects = 0;
    Block *block = NULL;
    for (uint32_t steps = 0; steps < CHAIN_LIMIT && (!block || is_jump(block->last)); steps++) {
        block = block_at(source, pair.source);
        const Loop *loop = entered_loop(self->sources, pair.source.branch, block);
        Cursor exit = {0};
        if (loop && !self->copies[block->value.id] && could_be_deleted(loop) &&
            find_exit(self, loop, &exit) && !target_keeps(self, loop, pair.target)) {
            Instr *entry = make_room(self, pair.target, merges, effects);
            if (!entry)
                return;
            insert_copy(self, loop, entry);
            VEC_PUSH(
                self->arena, &self->work,
                (Pair){exit, {self->copies[exit.branch->block->value.id]->last, exit.successor}});
            return;
        }
        merges += pair.source.branch && !block_single_predecessor(block);
        FOR_EACH_INSTR (instr, block)
            effects += is_effect(instr);
        pair.source = (Cursor){block->last, 0};
    }
    Instr *other = block_at(self->result.target, pair.target)->last;
    for (uint32_t steps = 0; steps < CHAIN_LIMIT && is_jump(other); steps++)
        other = instr_successor(other, 0)->last;
    uint32_t count = instr_successor_count(block->last);
    if (self->visited[block->value.id] || count != instr_successor_count(other))
        return;
    self->visited[block->value.id] = true;
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(self->arena, &self->work, (Pair){{block->last, i}, {other, i}});
}

static const LoopForest *forest_of(Arena *arena, const Function *function) {
    return loops_build(arena, dom_build(arena, cfg_build(arena, function)));
}

Hollowed hollow_restore_loops(Arena *arena, const Function *source, const Function *target) {
    Restorer self = {.arena = arena, .sources = forest_of(arena, source)};
    if (self.sources->loops.count <= forest_of(arena, target)->loops.count)
        return (Hollowed){0};
    Function *copy = function_clone(target);
    self.targets = forest_of(arena, copy);
    self.result = (Hollowed){.target = copy, .first_block = copy->block_count};
    self.copies = ARENA_ARRAY(arena, Block *, source->block_count);
    self.visited = ARENA_ARRAY(arena, bool, source->block_count);
    VEC_PUSH(arena, &self.work, (Pair){0});
    while (self.work.count)
        walk(&self, source, VEC_POP(&self.work));
    return self.result.is_hollow.count ? self.result : (Hollowed){0};
}
