// Loop-invariant code motion, from the innermost loops out.
//
// *Hoisting* moves to the preheader an instruction whose operands, and whose memory, the loop does
// not change. It must be harmless where it did not run before, or certain to run in the first
// iteration.
//
// *Scalar promotion* keeps a place in memory in an SSA value while the loop runs, where only loads
// and stores through one invariant pointer write it. The stores move to the exits only if one of
// them comes before every exit: writing back what was merely read would race with other threads,
// and would spread poison and drop provenance in bytes that the loop never wrote.
#include "core/analysis/alias.h"
#include "core/analysis/pointer.h"
#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/rewrite/access_promoter.h"
#include "core/rewrite/loop_form.h"

typedef struct {
    Function *function;
    const PassContext *context;
    const LoopForest *forest;
    bool may_speculate;
    bool may_free;
    Alias *alias;
    SsaUpdater *ssa;
    uint32_t *arrivals; // by block id: the edges into it from the blocks that were swept
    // By loop index: a store in it has an address that its innermost loop does not change. Only
    // such a store can be promoted, so the other loops of a deep nest are not searched again.
    bool *has_fixed_store;
    bool changed;

    // Of the loop at hand.
    Arena arena;
    const Loop *loop;
    Block *preheader;
    bool knows_certain;
    Map certain; // by id: the instructions that run whenever the loop is entered
    AccessIndex *writers;
} Licm;

// Notes the instructions of a block that is certain to be entered. False if it may not be left.
static bool note_certain(Licm *licm, Block *block) {
    FOR_EACH_INSTR (instr, block) {
        if (!licm->may_speculate || !instr_is_speculatable(instr))
            map_put(&licm->arena, &licm->certain, instr->value.id, instr);
        if (!instr_is_sure_to_continue(instr))
            return false;
    }
    return true;
}

static bool is_sure_to_end(const Block *block) {
    FOR_EACH_INSTR (instr, block)
        if (!instr_is_sure_to_continue(instr))
            return false;
    return true;
}

// Sweeps the first iteration in reverse postorder, until control may leave the loop, go back or
// stop. Up to there, a block is certain if all the edges that are still open lead to it.
static void find_certain(Licm *licm) {
    const Cfg *cfg = licm->forest->tree->cfg;
    BlockSpan blocks = licm->loop->blocks;
    for (uint32_t i = 0; i < blocks.count; i++)
        licm->arrivals[blocks.items[i]->value.id] = 0;
    uint32_t open = 0;
    for (uint32_t i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        open -= licm->arrivals[block->value.id];
        if (!(open == 0 ? note_certain(licm, block) : is_sure_to_end(block)))
            return;
        BlockSpan successors = cfg_successors(cfg, block);
        for (uint32_t k = 0; k < successors.count; k++) {
            const Block *next = successors.items[k];
            if (!loop_contains(licm->forest, licm->loop, next) ||
                cfg_is_retreating(cfg, block, next))
                return;
            licm->arrivals[next->value.id]++;
            open++;
        }
    }
}

static bool is_certain(Licm *licm, const Instr *instr) {
    if (!licm->knows_certain)
        find_certain(licm);
    licm->knows_certain = true;
    return map_get(&licm->certain, instr->value.id);
}

static bool loop_may_write(Licm *licm, Location location, const Type *own_type) {
    if (!licm->writers)
        licm->writers = alias_index(licm->alias, &licm->arena, licm->loop->blocks, ACCESS_WRITE);
    return alias_index_touches(licm->writers, location, own_type);
}

// The alignment with which the access's bytes may be loaded in the preheader, or 0.
static uint64_t early_alignment(Licm *licm, const Instr *access) {
    if (is_certain(licm, access))
        return instr_align(access);
    if (!licm->may_speculate || pointer_speculation_is_barred(licm->function))
        return 0;
    Location location = alias_location(access);
    uint64_t align =
        pointer_safe_alignment(location.pointer, location.size, licm->function, licm->may_free);
    return MIN(align, instr_align(access));
}

// ---- Hoisting

static bool is_invariant_call(Licm *licm, const Instr *call) {
    uint32_t memory = call_memory_effects(call);
    if (!instr_is_removable(call) || call_function_attr(call, ATTR_CONVERGENT) ||
        call->call->bundle_count || call->call->tail == TAIL_MUST ||
        (memory & ~MEMORY_AT(LOCATION_ARGUMENT, ACCESS_READ)))
        return false;
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        Value *argument = call_argument(call, i);
        bool is_read = memory || call_argument_attr(call, i, ATTR_BYVAL);
        if (is_read && type_is_ptr(type_scalar(argument->type)) &&
            loop_may_write(licm, (Location){argument, ALIAS_ANYWHERE}, NULL))
            return false;
    }
    return true;
}

static bool can_hoist(Licm *licm, const Instr *instr) {
    if (instr->opcode == OP_PHI || instr->opcode == OP_ALLOCA ||
        instr->value.type->kind == TYPE_TOKEN || instr->value.type->kind == TYPE_VOID)
        return false;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (!loop_is_invariant(licm->forest, licm->loop, instr_operand(instr, i)))
            return false;
    if (instr->opcode == OP_LOAD)
        return instr_is_simple(instr) && early_alignment(licm, instr) &&
               !loop_may_write(licm, alias_location(instr), NULL);
    if (instr->opcode == OP_CALL ? !is_invariant_call(licm, instr)
                                 : opcode_table[instr->opcode].effects & ~(TRAPS | COMMUTES))
        return false;
    return (licm->may_speculate && instr_is_speculatable(instr)) || is_certain(licm, instr);
}

static void hoist(Licm *licm, Instr *instr) {
    // An alias scope may be declared anew in each iteration.
    static const uint32_t of_iteration[] = {MD_ALIAS_SCOPE, MD_NOALIAS, MD_ACCESS_GROUP};
    bool is_speculated = instr->opcode == OP_LOAD && !is_certain(licm, instr);
    if (is_speculated) {
        instr_set_align(instr, early_alignment(licm, instr));
        instr->attachments = NULL; // they promise nothing on the other paths
    }
    for (size_t i = 0; instr->attachments && i < COUNT_OF(of_iteration); i++)
        instr_set_metadata(instr, of_iteration[i], NULL);
    // Its line would make a debugger jump about. The inliner needs that of a call.
    if (instr->attachments && instr->opcode != OP_CALL)
        instr_set_metadata(instr, MD_DBG, NULL);
    instr_insert(instr, licm->preheader, licm->preheader->last);
    pass_count(licm->context,
               instr->opcode == OP_LOAD ? "licm.loads hoisted" : "licm.others hoisted", 1);
    licm->changed = true;
}

// What is left in an inner loop was not invariant there, or not safe to move.
static void hoist_all(Licm *licm) {
    const Loop *loop = licm->loop;
    for (uint32_t i = 0; i < loop->blocks.count;) {
        Block *block = loop->blocks.items[i];
        const Loop *inner = loop_of(licm->forest, block);
        if (inner != loop) {
            licm->has_fixed_store[loop->index] |= licm->has_fixed_store[inner->index];
            i += inner->blocks.count;
            continue;
        }
        FOR_EACH_INSTR (instr, block) {
            if (licm->preheader && can_hoist(licm, instr))
                hoist(licm, instr);
            else if (instr->opcode == OP_STORE &&
                     loop_is_invariant(licm->forest, loop, instr_address(instr)))
                licm->has_fixed_store[loop->index] = true;
        }
        i++;
    }
}

// ---- Scalar promotion

// The loads and stores in the loop through one invariant pointer.
typedef struct {
    InstrList accesses;
    const Instr *store; // any of them
    bool has_load;
    bool is_mixed; // in type
    // Where the stores move.
    BlockSpan exits;
    const Instr *store_before_exits;
} Place;

typedef struct {
    VEC(Place *) places;
    bool always_continues; // no instruction unwinds or stops the program
    BlockSpan exits;
    const Block *before_exits; // the last block that dominates them all; NULL if none takes a store
    AccessIndex *readers;
} Survey;

static void add_access(Licm *licm, Survey *survey, Map *by_pointer, Instr *access) {
    const Value *pointer = instr_address(access);
    uint64_t key = (uint64_t)pointer->id << 8 | pointer->kind;
    Place *place = map_get(by_pointer, key);
    if (!place) {
        place = ARENA_NEW(&licm->arena, Place);
        map_put(&licm->arena, by_pointer, key, place);
        VEC_PUSH(&licm->arena, &survey->places, place);
    }
    VEC_PUSH(&licm->arena, &place->accesses, access);
    place->is_mixed |= instr_access_type(access) != instr_access_type(place->accesses.items[0]);
    place->has_load |= access->opcode == OP_LOAD;
    place->store = access->opcode == OP_STORE ? access : place->store;
}

static Survey find_places(Licm *licm) {
    Survey survey = {.always_continues = true};
    Map by_pointer = {0};
    for (uint32_t i = 0; i < licm->loop->blocks.count; i++) {
        FOR_EACH_INSTR (instr, licm->loop->blocks.items[i]) {
            survey.always_continues &= instr_is_sure_to_continue(instr);
            if ((instr->opcode == OP_LOAD || instr->opcode == OP_STORE) && instr_is_simple(instr) &&
                loop_is_invariant(licm->forest, licm->loop, instr_address(instr)))
                add_access(licm, &survey, &by_pointer, instr);
        }
    }
    return survey;
}

static void survey_exits(Licm *licm, Survey *survey) {
    const DomTree *tree = licm->forest->tree;
    survey->readers = alias_index(licm->alias, &licm->arena, licm->loop->blocks, ACCESS_READ);
    survey->exits = loop_exit_blocks(&licm->arena, licm->forest, licm->loop);
    const Block *common = NULL;
    for (uint32_t i = 0; i < survey->exits.count; i++) {
        const Block *exit = survey->exits.items[i];
        if (!block_insertion_point(exit))
            return;
        const Block *above = tree->parent[exit->value.id];
        common = common ? dom_common(tree, common, above) : above;
    }
    survey->before_exits = common;
}

// A store that has run whenever the loop is left, if nobody can miss the stores meanwhile.
static const Instr *find_store_before_exits(Licm *licm, Survey *survey, const Place *place) {
    if (!survey->always_continues &&
        !alias_is_private_slot(licm->alias, instr_address(place->store)))
        return NULL;
    if (!survey->readers)
        survey_exits(licm, survey);
    if (!survey->before_exits || alias_index_touches(survey->readers, alias_location(place->store),
                                                     instr_access_type(place->store)))
        return NULL;
    for (uint32_t i = 0; i < place->accesses.count; i++) {
        const Instr *access = place->accesses.items[i];
        if (access->opcode == OP_STORE &&
            dom_dominates(licm->forest->tree, access->block, survey->before_exits))
            return access;
    }
    return NULL;
}

static void store_in_exits(void *data, SsaUpdater *ssa) {
    const Place *place = data;
    const Instr *model = place->store_before_exits;
    for (uint32_t i = 0; model && i < place->exits.count; i++) {
        Block *exit = place->exits.items[i];
        Value *value = ssa_value_in_middle(ssa, exit);
        Builder builder = {exit, block_insertion_point(exit), instr_metadata(model, MD_DBG)};
        build_store(&builder, value, instr_address(model), instr_align(model));
    }
}

static bool should_erase(void *data, const Instr *access) {
    return access->opcode == OP_LOAD || ((const Place *)data)->store_before_exits;
}

static void promote_place(Licm *licm, Survey *survey, Place *place) {
    Type *type = instr_access_type(place->store);
    Location location = alias_location(place->store);
    uint64_t align = 0;
    for (uint32_t i = 0; i < place->accesses.count; i++) {
        uint64_t known = early_alignment(licm, place->accesses.items[i]);
        align = MAX(align, known);
    }
    if ((place->has_load && !align) || loop_may_write(licm, location, type))
        return;
    place->store_before_exits = find_store_before_exits(licm, survey, place);
    place->exits = survey->exits;
    if (!place->has_load && !place->store_before_exits)
        return;
    if (!licm->ssa) {
        licm->ssa = ssa_new(licm->context->scratch, licm->function);
        ssa_use_dominators(licm->ssa, licm->forest->tree);
    }
    Value *initial = const_poison(type);
    Builder builder = {licm->preheader, licm->preheader->last, NULL};
    if (place->has_load) {
        initial = &build_load(&builder, type, location.pointer, align)->value;
        value_name_after(initial, location.pointer, ".promoted");
    }
    ssa_begin(licm->ssa, type, initial->name);
    ssa_define(licm->ssa, licm->preheader, initial);
    AccessHooks hooks = {place, .before_rewriting = store_in_exits, .should_erase = should_erase};
    access_promote(&licm->arena, licm->ssa, place->accesses.items, place->accesses.count, &hooks);
    if (place->has_load && !initial->uses)
        instr_erase(value_as_instr(initial));
    pass_count(
        licm->context,
        place->store_before_exits ? "licm.places promoted" : "licm.places promoted for loads", 1);
    licm->changed = true;
}

static void promote_all(Licm *licm) {
    Survey survey = find_places(licm);
    for (uint32_t i = 0; i < survey.places.count; i++) {
        Place *place = survey.places.items[i];
        if (place->store && !place->is_mixed)
            promote_place(licm, &survey, place);
    }
}

static void run_on_loop(Licm *licm, const Loop *loop) {
    arena_reset(&licm->arena);
    licm->loop = loop;
    licm->preheader = loop_preheader(licm->forest, loop);
    licm->certain = (Map){0};
    licm->writers = NULL;
    licm->knows_certain = false;
    hoist_all(licm);
    if (licm->has_fixed_store[loop->index] && loop_is_simplified(licm->forest, loop))
        promote_all(licm);
}

static bool run(Function *function, const PassContext *context) {
    bool prepared = false;
    const LoopForest *forest = loop_form_prepare(function, context, &prepared);
    if (!forest->loops.count)
        return prepared;
    Licm licm = {.function = function,
                 .context = context,
                 .forest = forest,
                 .may_speculate = !pass_has_parameter(context, "no-allowspeculation"),
                 .may_free = pointer_function_may_free(function),
                 .arrivals = ARENA_ARRAY(context->scratch, uint32_t, function->block_count),
                 .has_fixed_store = ARENA_ARRAY(context->scratch, bool, forest->loops.count),
                 .alias = alias_new(context->scratch)};
    for (uint32_t i = forest->loops.count; i-- > 0;)
        run_on_loop(&licm, forest->loops.items[i]);
    arena_free(&licm.arena);
    if (licm.changed)
        loop_form_close(function, forest, context);
    return prepared || licm.changed;
}

static const char *const parameters[] = {"allowspeculation", "no-allowspeculation", NULL};

const Pass pass_licm = {
    .name = "licm",
    .summary = "hoists invariant code out of loops and keeps memory in registers there",
    .run = run,
    .parameters = parameters,
};
