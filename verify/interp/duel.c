// A difference counts only if the source has no undefined behaviour afterwards either. So after
// one, the source goes on alone until it ends or makes a call that need not return.
#include "verify/interp/duel.h"

#include "core/analysis/loops.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/callee.h"
#include "verify/interp/inputs.h"
#include "verify/interp/step.h"
#include "verify/interp/story.h"
#include "verify/interp/trace.h"
#include "verify/prove/evident.h"

enum { WAY_LIMIT = 64, STEPS_PER_EVENT = 8 };

Duel *duel_new(Arena *arena, const Question *question, bool traced) {
    Duel *duel = ARENA_NEW(arena, Duel);
    duel->question = question;
    duel->arena = duel->shapes.arena = arena;
    duel->traced = traced;
    duel->world.question = question;
    duel->world.null_is_valid = function_has_attr(question->source, ATTR_NULL_POINTER_IS_VALID);
    duel->world.contracts = callee_study(arena, question);
    bool plain = traced || question->relaxation != RELAX_NONE || question->also_relaxed ||
                 question->moving_collector;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        const Function *function = side == SIDE_SOURCE ? question->source : question->target;
        Machine *machine = duel->world.machines[side] = &duel->machines[side];
        machine_init(machine, function_module(function), side, &duel->shapes);
        machine->world = &duel->world;
        machine->relaxations = question->also_relaxed | 1U << question->relaxation;
        machine->collects =
            question->moving_collector && (side == SIDE_TARGET || gc_holds_statepoint(function));
        machine->forges_pointers =
            side == SIDE_TARGET && machine_relaxes(machine, RELAX_COPY_AS_INTEGER);
        duel->codes[side].function = function;
        code_decode(&duel->codes[side], &duel->shapes,
                    traced  ? DECODE_TRACED
                    : plain ? 0
                            : DECODE_OPTIMIZED);
        duel->world.forbidden[side] = aliasing_forbidden(function, LOCATION_OTHER);
        duel->needs_log[side] = aliasing_needs_log(function);
    }
    return duel;
}

void duel_free(Duel *duel) {
    machine_free(&duel->machines[SIDE_SOURCE]);
    machine_free(&duel->machines[SIDE_TARGET]);
}

static void make_arguments(Duel *duel) {
    const Function *function = duel->question->source;
    World *world = &duel->world;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const AttrSet *attrs = attr_list_parameter(&function->global.attrs, i);
        ValuePromises promises = duel->codes[SIDE_SOURCE].parameter_promises[i];
        promises.dereferenceable |= attr_has(attrs, ATTR_BYVAL);
        promises.noundef |= attr_has(attrs, ATTR_BYVAL);
        bool unaliased =
            attr_has(attrs, ATTR_NOALIAS) && random_percent(&world->generator->random, 90);
        inputs_value(world, function->arguments[i]->type, &promises,
                     INPUT_ARGUMENT | (unaliased ? INPUT_UNALIASED : 0), &world->witness.arguments);
    }
    if (function_type(function)->variadic)
        inputs_value(world, type_ptr(function_module(function), 0),
                     &(ValuePromises){.dereferenceable = 1}, INPUT_UNALIASED | INPUT_DEFINED,
                     &world->witness.arguments);
}

static void start(Duel *duel, const Round *round) {
    World *world = &duel->world;
    world_begin(world, round->witness);
    world->witness.choice_seed = round->choice_seed;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Machine *machine = &duel->machines[side];
        machine->step_limit = side == SIDE_SOURCE ? round->step_limit : round->target_step_limit;
        machine->choices.state = side == SIDE_TARGET ? round->choice_seed : 0;
        machine->memory.windowless = duel->traced;
        machine->trace = duel->traced
                             ? trace_new(&machine->arena, duel->codes[side].function, round->tells)
                             : NULL;
        if (round->logs && duel->needs_log[side])
            aliasing_start_log(machine);
        machine->frame = machine_frame(machine, &duel->codes[side]);
    }
    if (!round->witness)
        make_arguments(duel);
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Machine *machine = &duel->machines[side];
        const Code *code = &duel->codes[side];
        uint32_t next = 0;
        for (uint32_t i = 0; i < code->function->argument_count; i++)
            world_value(world, side, &world->witness.arguments, &next,
                        code->function->arguments[i]->type,
                        machine_register(machine, code->registers[i]));
        if (function_type(code->function)->variadic)
            world_value(world, side, &world->witness.arguments, &next, type_ptr(machine->module, 0),
                        &machine->frame->variadic);
        machine->op = code->ops;
        machine->entering = true;
    }
}

static bool marks_latch(const Loop *loop, const Instr *branch) {
    for (uint32_t i = 0; i < instr_successor_count(branch); i++)
        if (instr_successor(branch, i) == loop->header)
            return loop_id_must_progress(instr_metadata(branch, MD_LOOP));
    return false;
}

// "Function Attributes": mustprogress and willreturn; "'llvm.loop.mustprogress' Metadata". Which
// loop the run is caught in is not known, so the source answers for all around it, and the target
// for the outermost.
static bool breaks_progress(Machine *machine) {
    const Function *function = machine->frame->code->function;
    if (function_has_attr(function, ATTR_WILLRETURN))
        return true;
    if (machine->halted_in_event ||
        (machine->repeats && machine->progress != machine->watch.progress))
        return false;
    if (function_has_attr(function, ATTR_MUSTPROGRESS))
        return true;
    Arena *arena = &machine->scratch;
    const LoopForest *forest = loops_build(arena, dom_build(arena, cfg_build(arena, function)));
    const Block *block = machine->op->instr->block;
    for (const Loop *loop = loop_of(forest, block); loop; loop = loop->parent)
        if ((machine->side == SIDE_SOURCE || (!loop->parent && machine->repeats)) &&
            loop_must_progress(forest, loop))
            return true;
    // The Reference speaks of "the loop latch block", and leaves open what holds of several.
    for (const Loop *loop = loop_of(forest, block); loop; loop = loop->parent)
        for (uint32_t i = 0; machine->side == SIDE_SOURCE && i < loop->blocks.count; i++)
            if (marks_latch(loop, loop->blocks.items[i]->last))
                machine->unmodelled = "llvm.loop.mustprogress is on only some of a loop's latches";
    return false;
}

static Stop advance(Machine *machine) {
    machine->fuel -= STEPS_PER_EVENT;
    machine->halted_in_event = machine->reply && machine->reply->outcome == CALL_NEVER_RETURNS;
    if (machine_run(machine) == STOP_ENDLESS && breaks_progress(machine)) {
        machine->stop = STOP_UNDEFINED;
        machine->reason = "it must make progress, and never does again";
    }
    return machine->stop;
}

static bool is_event(Stop stop) {
    return stop == STOP_CALL || stop == STOP_VOLATILE;
}

// "Volatile Memory Accesses": a volatile store need not return either. No witness can say that one
// does not, so it must be the source's only way.
static bool may_halt(const Machine *source) {
    const VolatileAccess *access = &source->volatile_access;
    if (source->stop == STOP_VOLATILE)
        return access->access == ACCESS_WRITE && source->forks.count == 0 &&
               machine_object(source, access->pointer.object)->base->name &&
               !function_has_attr(source->world->question->source, ATTR_WILLRETURN);
    return source->stop == STOP_CALL &&
           callee_possible_outcome(source, CALL_NEVER_RETURNS) == CALL_NEVER_RETURNS;
}

// For a machine that stopped where the comparison cannot go on.
static void give_up(Bout *bout, const Machine *machine) {
    bout->result = machine->stop == STOP_UNDEFINED ? REPLAY_UNDEFINED : REPLAY_UNDECIDED;
    bout->reason = machine->reason;
    bout->exhausted = machine->stop == STOP_EXHAUSTED;
    bout->defined &= machine->stop == STOP_UNDEFINED;
}

static bool calls_library(const Machine *machine) {
    return machine->stop == STOP_CALL && machine->call.op->detail->known_to_llvm;
}

// A callee with no state of its own does the same each time, so a call of it may be dead, be
// repeated in vain, or change places. Where it has one site, it is at least the same call.
static bool may_be_elided(const Machine *machine, bool same_callee) {
    if (machine->stop != STOP_CALL)
        return false;
    const Contract *contract = callee_contract(machine);
    uint32_t hidden = memory_access(contract->memory, LOCATION_INACCESSIBLE) &
                      ~aliasing_forbidden(machine->world->question->source, LOCATION_INACCESSIBLE);
    return hidden != ACCESS_ANY && !contract->noreturn &&
           contract->site_count > (same_callee ? 1 : 0);
}

// One that reads nothing may also be made once for a whole loop. The later calls then do not line
// up.
static bool may_be_hoisted(const Machine *machine) {
    bool is_at_one = machine->stop == STOP_CALL && contract_is_blind(callee_contract(machine));
    return machine->world->blind_calls + is_at_one > 1;
}

static const char *doubt_about(Duel *duel, const Difference *difference) {
    const Machine *source = &duel->machines[SIDE_SOURCE];
    const Machine *target = &duel->machines[SIDE_TARGET];
    if (!duel->studied) {
        const char *precondition = duel->question->moving_collector
                                       ? gc_broken_precondition(duel->arena, duel->question->source)
                                       : NULL;
        duel->studied = true;
        duel->unmodelled =
            precondition
                ? arena_format(duel->arena, "the source breaks the precondition %s", precondition)
                : aliasing_unmodelled(duel->question->source);
    }
    bool other_call = difference->where == WHERE_STOP ? target->stop != STOP_UNDEFINED
                                                      : difference->where == WHERE_CALLEE;
    if (other_call && (calls_library(source) || calls_library(target)))
        return "a call of a library function may have been replaced";
    if (may_be_hoisted(source) || may_be_hoisted(target) ||
        ((other_call || difference->where != WHERE_STOP) &&
         (may_be_elided(source, !other_call) || may_be_elided(target, !other_call))))
        return "a call that only writes memory may have been moved or dropped";
    if ((source->vague_volatile || target->vague_volatile) &&
        (source->stop == STOP_VOLATILE || target->stop == STOP_VOLATILE))
        return "the accesses of a volatile memory intrinsic are not specified";
    if (duel->world.asks_for_bases && world_has_interior_reference(&duel->world))
        return "a reference among the inputs is not a base";
    return duel->unmodelled     ? duel->unmodelled
           : source->unmodelled ? source->unmodelled
           : target->unmodelled ? target->unmodelled
                                : difference->doubt;
}

// A run does not see what becomes of a parameter that points into no object.
static bool may_show_untraced(Machine *source) {
    const Function *function = source->world->question->source;
    for (uint32_t i = 0; i < function->argument_count; i++)
        if ((source->untraced >> MIN(i, 63) & 1) &&
            evident_risks_address(&source->scratch, function, i))
            return true;
    return false;
}

static void settle(Duel *duel, const Round *round, const Difference *difference, Bout *bout) {
    Machine *source = &duel->machines[SIDE_SOURCE];
    World *world = &duel->world;
    const char *doubt = doubt_about(duel, difference);
    if (doubt) {
        *bout = (Bout){.result = REPLAY_UNDECIDED, .reason = doubt, .doubted = true};
        return;
    }
    bout->kind = difference->kind;
    if (round->tells)
        bout->story = story_tell(duel->arena, world, difference);
    while (is_event(source->stop) && (source->reply || !may_halt(source))) {
        if (source->stop == STOP_CALL && !source->reply)
            callee_reply(world, false);
        advance(source);
        refine_note_result(world);
    }
    if (source->stop >= STOP_UNDEFINED) {
        give_up(bout, source);
        return;
    }
    if (!source->unmodelled && (refine_source_leaks(world) || may_show_untraced(source)))
        source->unmodelled = "the source may capture a pointer against its promise";
    bout->doubted = source->unmodelled != NULL;
    bout->result = bout->doubted ? REPLAY_UNDECIDED : REPLAY_REFUTES;
    bout->reason = source->unmodelled;
    bout->halting_call = source->stop == STOP_CALL ? world->call_count + 1 : 0;
    if (bout->story && bout->halting_call && duel->machines[SIDE_TARGET].stop == STOP_UNDEFINED)
        story_note_halt(duel->arena, world, bout->story);
}

static void compare(Duel *duel, const Round *round, Bout *bout) {
    Machine *source = &duel->machines[SIDE_SOURCE];
    Machine *target = &duel->machines[SIDE_TARGET];
    World *world = &duel->world;
    start(duel, round);
    for (;;) {
        if (advance(source) >= STOP_UNDEFINED) {
            give_up(bout, source);
            if (bout->exhausted && !round->witness)
                bout->one_side_ended = advance(target) != STOP_EXHAUSTED;
            return;
        }

        if (advance(target) > STOP_UNDEFINED) {
            give_up(bout, target);
            bout->one_side_ended = true;
            return;
        }
        Difference difference;
        bool refines = refine_stops(world, &difference);
        if (refines && !is_event(source->stop))
            break;
        if (refines && source->stop == STOP_CALL) {
            bout->defined |= may_halt(source);
            difference =
                (Difference){FAULT_UNDEFINED, WHERE_PROMISE, .promise = callee_reply(world, true)};
            refines = !difference.promise;
            if (round->tells)
                story_note_call(world);
        }
        if (!refines) {
            settle(duel, round, &difference, bout);
            return;
        }
    }
    bout->defined = true;
    bout->result = source->coarse ? REPLAY_COARSE : REPLAY_AGREES;
    if (!source->coarse)
        return;
    bout->reason = "the source's choices are over-approximated";
    const char *doubt =
        round->tells ? doubt_about(duel, &(Difference){.where = WHERE_RESULT}) : NULL;
    if (doubt)
        *bout = (Bout){.result = REPLAY_UNDECIDED, .reason = doubt};
    else if (round->tells)
        bout->story = story_tell(duel->arena, world, NULL);
    bout->kind = FAULT_VALUE;
}

Bout duel_run(Duel *duel, const Round *round) {
    Bout *bout = &duel->bout;
    *bout = (Bout){0};
    jmp_buf escape;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        machine_reset(&duel->machines[side]);
        duel->machines[side].escape = &escape;
    }
    if (setjmp(escape) == 0) {
        compare(duel, round, bout);
    } else { // outside a machine's own run: while setting up, comparing or replying
        give_up(bout, &duel->machines[duel->machines[SIDE_SOURCE].stop < STOP_UNDEFINED]);
        if (duel->machines[SIDE_SOURCE].stop != STOP_UNDEFINED)
            bout->result = REPLAY_UNDECIDED;
    }
    bout->forked = duel->machines[SIDE_SOURCE].forks.count > 0;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++)
        bout->steps += machine_steps(&duel->machines[side]) + duel->machines[side].toil;
    return *bout;
}

static bool halts(const Witness *witness, uint32_t number) {
    return number <= witness->calls.count &&
           witness->calls.items[number - 1].outcome == CALL_NEVER_RETURNS;
}

static void make_call_halt(Arena *arena, Witness *witness, uint32_t number) {
    while (witness->calls.count < number)
        VEC_PUSH(arena, &witness->calls, (WitnessCall){0});
    witness->calls.items[number - 1] = (WitnessCall){.outcome = CALL_NEVER_RETURNS};
}

Bout duel_decide(Duel *duel, Witness *witness, Round round) {
    Forks *forks = &duel->machines[SIDE_SOURCE].forks;
    round.witness = witness;
    round.choice_seed = witness->choice_seed;
    *forks = (Forks){0};
    Bout first = {0};
    uint64_t steps = 0;
    for (uint32_t tries = 0, way = 0; tries < WAY_LIMIT; tries++) {
        Bout bout = duel_run(duel, &round);
        bout.steps = steps += bout.steps;
        if (bout.result != REPLAY_REFUTES) {
            *forks = (Forks){0};
            return bout;
        }
        first = way++ ? first : bout;
        first.steps = steps;
        // The other ways were tried with a call that returned, so they are tried again.
        if (bout.halting_call && bout.forked && !halts(witness, bout.halting_call)) {
            if (round.keeps_witness)
                break;
            make_call_halt(duel->arena, witness, bout.halting_call);
            *forks = (Forks){0};
            way = 0;
        } else if (!forks_advance(forks)) {
            return first;
        }
    }
    *forks = (Forks){0};
    return (Bout){
        .result = REPLAY_UNDECIDED, .reason = "the source makes too many choices", .steps = steps};
}
