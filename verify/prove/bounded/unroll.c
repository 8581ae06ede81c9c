// Blocks run in reverse postorder, each once for all the paths that have arrived at it. A loop runs
// as one step of its parent: pass after pass while paths come back to it, up to the depth. A cycle
// that is not a natural loop repeats the loop around it, or the function, in the same way.
#include "verify/prove/bounded/unroll.h"

#include "verify/gc/collector.h"
#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/attachments.h"
#include "verify/prove/bounded/builtin.h"
#include "verify/prove/bounded/compute.h"
#include "verify/prove/bounded/event.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/survey.h"

// A pass that no path leaves and that makes no call costs the solver little, so a loop with a
// constant trip count gets this many of them for each unit of depth.
enum { FREE_PASSES = 32 };

typedef struct {
    Side *side;
    Arrival *arrivals;  // by block id
    BlockList *members; // by loop index + 1: its own blocks and the headers of its children
    uint32_t *exits;    // the same: how often a path has left it
} Unrolling;

static uint32_t loop_number(const Loop *loop) {
    return loop ? loop->index + 1 : 0;
}

// ---- Edges

static void take_edge(Unrolling *unrolling, State state, const Block *to) {
    Side *side = unrolling->side;
    if (!state.path)
        return;
    State before = side->state;
    side->state = state;
    Scalars values = {0};
    FOR_EACH_PHI (phi, to) {
        encoding_charge(side->encoding, phi->operand_count / 8);
        Scalars lanes = operand_use(side, phi_value_for(phi, side->block));
        for (uint32_t i = 0; i < lanes.count; i++)
            VEC_PUSH(side->arena, &values, lanes.items[i]);
    }
    arrival_add(side, &unrolling->arrivals[to->value.id], side->state, values);
    side->state = before;
    for (const Loop *loop = loop_of(side->forest, side->block);
         loop && !loop_contains(side->forest, loop, to); loop = loop->parent)
        unrolling->exits[loop_number(loop)]++;
}

static void take_edge_if(Unrolling *unrolling, Term condition, uint32_t successor) {
    Side *side = unrolling->side;
    State state = side->state;
    state.path = path_extend(side, state.path, condition);
    take_edge(unrolling, state, instr_successor(side->instr, successor));
}

// "'br' Instruction", "'switch' Instruction": the condition must be well defined.
static void branch(Unrolling *unrolling) {
    Side *side = unrolling->side;
    Terms *terms = side->terms;
    const Instr *instr = side->instr;
    if (instr->operand_count == 1) {
        take_edge_if(unrolling, side->encoding->yes, 0);
        return;
    }
    Term value = operand_settled(side, instr_operand(instr, 0)).bits;
    if (instr->opcode == OP_BR) {
        take_edge_if(unrolling, value, 0);
        take_edge_if(unrolling, term_not(terms, value), 1);
        return;
    }
    Term listed = side->encoding->no;
    for (uint32_t i = 1; i < instr_successor_count(instr); i++) {
        Term label = term_constant(terms, *const_as_int(instr_operand(instr, 2 * i)));
        Term matches = term_equal(terms, value, label);
        take_edge_if(unrolling, matches, i);
        listed = term_or(terms, listed, matches);
    }
    take_edge_if(unrolling, term_not(terms, listed), 0);
}

// "Function Attributes": noreturn and nounwind.
static void leave(Side *side, ExitKind kind, State state, Scalars values) {
    State before = side->state;
    side->state = state;
    if (function_has_attr(side->function, kind == EXIT_RETURN ? ATTR_NORETURN : ATTR_NOUNWIND)) {
        side_undefined(side, side->encoding->yes);
    } else {
        pointer_escape(side, 0);
        for (uint32_t i = 0; i < values.count; i++)
            pointer_escape(side, values.items[i].reach);
        arrival_add(side, &side->exits[kind], side->state, values);
    }
    side->state = before;
}

// ---- Instructions

static void call(Unrolling *unrolling) {
    Side *side = unrolling->side;
    const Instr *instr = side->instr;
    Scalars result;
    State unwound = {0};
    bool built_in = instr->opcode == OP_CALL &&
                    (compute_instruction(side, &result) || builtin_call(side, &result));
    if (!built_in)
        result = event_call(side, &unwound);
    else if (survey_overpromises(side->encoding->survey, instr))
        side_doubt(
            side, side->encoding->yes,
            "a new attribute on the call of an intrinsic or a library function is not modelled");
    operand_define(side, &instr->value, result);
    if (instr->opcode == OP_INVOKE) {
        take_edge_if(unrolling, side->encoding->yes, 0);
        State caught = unwound;
        Term catches = unwound.path ? event_is_caught(side, &unwound) : side->encoding->yes;
        caught.path = path_extend(side, unwound.path, catches);
        unwound.path = path_extend(side, unwound.path, term_not(side->terms, catches));
        take_edge(unrolling, caught, instr_successor(instr, 1));
    }
    if (unwound.path) {
        leave(side, EXIT_UNWIND, unwound,
              scalars_of(side->arena, scalar_plain(side->encoding, unwound.exception)));
    }
}

static void execute(Unrolling *unrolling, const Instr *instr) {
    Side *side = unrolling->side;
    Scalars result = {0};
    switch (instr->opcode) {
    case OP_RET:
        if (instr->operand_count) {
            ValuePromises promises = promises_of_return(side->function);
            result = operand_use_promised(side, instr_operand(instr, 0), &promises);
        }
        leave(side, EXIT_RETURN, side->state, result);
        return;
    case OP_RESUME:
        leave(side, EXIT_RESUME, side->state, operand_use(side, instr_operand(instr, 0)));
        return;
    case OP_UNREACHABLE:
        side_undefined(side, side->encoding->yes);
        return;
    case OP_BR:
    case OP_SWITCH:
        branch(unrolling);
        return;
    case OP_ALLOCA:
    case OP_LOAD:
    case OP_STORE:
    case OP_FENCE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        result = access_instruction(side);
        break;
    case OP_LANDINGPAD:
        result = event_exception(side);
        break;
    case OP_CALL:
    case OP_INVOKE:
    case OP_VA_ARG:
        call(unrolling);
        return;
    default:
        if (!compute_instruction(side, &result))
            encoding_refuse(side->encoding, "%s%s is not modelled",
                            opcode_table[instr->opcode].name,
                            type_is_scalable(instr->value.type) ? " of scalable vectors" : "");
    }
    operand_define(side, &instr->value, result);
}

static void run_block(Unrolling *unrolling, const Block *block) {
    Side *side = unrolling->side;
    Arrival arrival = unrolling->arrivals[block->value.id];
    unrolling->arrivals[block->value.id] = (Arrival){0};
    side->state = arrival.state;
    side->block = block;
    uint32_t taken = 0;
    for (const Instr *instr = block->first; instr && side->state.path; instr = instr->next) {
        side->instr = instr;
        encoding_charge(side->encoding, 1);
        // Accesses and events have their metadata compared with the source's.
        uint32_t compared = side->accesses.count + side->events.count + side->queries.count;
        Term guard = side_guard(side);
        if (instr->opcode == OP_PHI) {
            uint32_t count = operand_layout(side->encoding, instr->value.type).count;
            Scalars lanes = {count ? arrival.values.items + taken : NULL, count, count};
            taken += count;
            operand_define(side, &instr->value, compute_fast_math(side, instr, lanes));
        } else {
            execute(unrolling, instr);
        }
        if (!side->is_source &&
            compared == side->accesses.count + side->events.count + side->queries.count &&
            !attachments_covered(NULL, instr))
            VEC_PUSH(side->arena, &side->encoding->doubts,
                     (Doubt){guard, "metadata on an instruction of the target is not modelled"});
    }
}

// ---- Loops

static bool is_pending(const Unrolling *unrolling, BlockList blocks) {
    for (uint32_t i = 0; i < blocks.count; i++)
        if (unrolling->arrivals[blocks.items[i]->value.id].state.path)
            return true;
    return false;
}

// Recurses on the nesting of loops, which the budget bounds.
static void run_loop(Unrolling *unrolling, const Loop *loop) {
    Side *side = unrolling->side;
    Encoding *encoding = side->encoding;
    BlockList blocks = unrolling->members[loop_number(loop)];
    const uint32_t *exits = &unrolling->exits[loop_number(loop)];
    if (++encoding->nesting > DEEPEST_NESTING)
        encoding_refuse(encoding, "the loops are nested too deeply");
    for (uint32_t paid = 0, free = 0; paid <= encoding->depth && is_pending(unrolling, blocks);) {
        uint32_t before = *exits + side->events.count + side->queries.count;
        encoding_charge(encoding, blocks.count);
        for (uint32_t i = 0; i < blocks.count; i++) {
            const Block *block = blocks.items[i];
            if (!unrolling->arrivals[block->value.id].state.path)
                continue;
            if (loop_of(side->forest, block) == loop)
                run_block(unrolling, block);
            else
                run_loop(unrolling, loop_of(side->forest, block));
        }
        if (loop && before == *exits + side->events.count + side->queries.count &&
            free < FREE_PASSES * encoding->depth)
            free++;
        else
            paid++;
    }
    for (uint32_t i = 0; i < blocks.count; i++) {
        Arrival *arrival = &unrolling->arrivals[blocks.items[i]->value.id];
        side->state = arrival->state;
        side_cut(side, encoding->yes);
        *arrival = (Arrival){0};
    }
    encoding->nesting--;
}

static void find_members(Unrolling *unrolling) {
    Side *side = unrolling->side;
    const LoopForest *forest = side->forest;
    BlockSpan order = forest->tree->cfg->order;
    for (uint32_t i = 0; i < order.count; i++) {
        Block *block = order.items[i];
        const Loop *loop = loop_of(forest, block);
        VEC_PUSH(side->arena, &unrolling->members[loop_number(loop)], block);
        if (loop && loop->header == block)
            VEC_PUSH(side->arena, &unrolling->members[loop_number(loop->parent)], block);
        FOR_EACH_INSTR (instr, block) {
            bool carried = false;
            FOR_EACH_USE (use, &instr->value)
                carried |= forest->irreducible
                               ? use_block(use) != block
                               : loop && !loop_contains(forest, loop, use_block(use));
            if (carried)
                side->slots[instr->value.id].carry = ++side->carried_count;
        }
    }
    side->state.carried = ARENA_ARRAY(side->arena, Held *, side->carried_count);
}

// ---- Entry

// "byval": the function has a copy of its own.
static Scalar copy_argument(Side *side, Scalar pointer, uint32_t index, const AttrSet *attrs) {
    Terms *terms = side->terms;
    const Type *type = attr_find(attrs, ATTR_BYVAL)->type;
    Term size = term_u64(terms, pointer.bits->bits, type_alloc_size(type));
    uint64_t align = attr_number(attrs, ATTR_ALIGN, type_align(type));
    access_require_dereferenceable(side, side->encoding->yes, pointer,
                                   side->function->arguments[index]->type, size);
    Scalar copy = pointer_allocate(side, size, align, true, index + 1);
    history_copy(side, (Place){copy, align, size, NULL}, pointer, 1);
    return copy;
}

static void enter(Side *side) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const uint8_t *tags = encoding->survey->tags;
    for (uint32_t i = 0; i < side->function->argument_count; i++) {
        const Value *argument = side->function->arguments[i];
        const AttrSet *attrs = attr_list_parameter(&side->function->global.attrs, i);
        bool byval = attr_has(attrs, ATTR_BYVAL);
        bool noundef = byval || promises_of_parameter(encoding->question->source, i).noundef;
        Scalars lanes = operand_input(side, argument->type, i + 1, (TermList){0}, noundef);
        for (uint32_t k = 0; side->is_source && k < lanes.count; k++)
            VEC_PUSH(side->arena, &encoding->arguments, lanes.items[k]);
        if (byval)
            lanes.items[0] = copy_argument(side, lanes.items[0], i, attrs);
        for (uint32_t k = 0; tags && k < lanes.count; k++)
            if (lanes.items[k].reach)
                lanes.items[k].provenance =
                    term_concat(terms, term_u64(terms, TAG_BITS, tags[i]),
                                provenance_object(encoding, lanes.items[k].provenance));
        ValuePromises promises = promises_of_parameter(side->function, i);
        lanes = operand_promise(side, argument->type, lanes, &promises);
        if (attr_has(attrs, ATTR_WRITABLE) && promises.dereferenceable) {
            Extent extent =
                pointer_extent(side, NULL, lanes.items[0], argument->type->address_space);
            side_undefined(side, term_not(terms, extent.writable));
        }
        operand_define(side, argument, lanes);
    }
}

static void prepare_side(Encoding *encoding, Side *side, const Function *function, bool collected) {
    Arena *arena = encoding->arena;
    *side = (Side){.encoding = encoding,
                   .terms = encoding->terms,
                   .arena = arena,
                   .function = function,
                   .is_source = side == &encoding->source,
                   .collected = collected,
                   .slots = ARENA_ARRAY(arena, Slot, function->value_count),
                   .shows = encoding->no,
                   .undefined = encoding->no,
                   .cut = encoding->no};
    side->forest = survey_of(side)->forest;
    VEC_PUSH(arena, &side->regions, NULL);
    Path *everywhere = ARENA_NEW(arena, Path);
    everywhere->whole = everywhere->step = encoding->yes;
    Term zero = term_u64(encoding->terms, EVENT_BITS, 0);
    side->state = (State){
        .path = everywhere, .events = zero, .era = zero, .safepoints = zero, .exception = zero};
}

static void unroll_side(Side *side) {
    Arena *arena = side->arena;
    const Function *function = side->function;
    enter(side);
    uint32_t loop_count = side->forest->loops.count + 1;
    Unrolling unrolling = {side, ARENA_ARRAY(arena, Arrival, function->block_count),
                           ARENA_ARRAY(arena, BlockList, loop_count),
                           ARENA_ARRAY(arena, uint32_t, loop_count)};
    find_members(&unrolling);
    unrolling.arrivals[function->first->value.id].state = side->state;
    run_loop(&unrolling, NULL);
    side->instr = NULL;
    access_check_noalias(side);
}

void unroll_functions(Encoding *encoding) {
    const Question *question = encoding->question;
    Terms *terms = encoding->terms;
    encoding->provenance_bits = OBJECT_BITS + (encoding->survey->tags ? TAG_BITS : 0);
    encoding->yes = encoding->assumed = encoding->plausible = encoding->tidy =
        term_bool(terms, true);
    encoding->no = term_bool(terms, false);
    encoding->no_provenance = term_u64(terms, encoding->provenance_bits, 0);
    encoding->approximate |= encoding->survey->source_may_break;
    bool rewritten = gc_holds_statepoint(question->target);
    prepare_side(encoding, &encoding->source, question->source,
                 rewritten && gc_holds_statepoint(question->source));
    prepare_side(encoding, &encoding->target, question->target,
                 rewritten || question->moving_collector);
    unroll_side(&encoding->source);
    unroll_side(&encoding->target);
}
