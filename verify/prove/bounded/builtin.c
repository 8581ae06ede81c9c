#include "verify/prove/bounded/builtin.h"

#include "verify/gc/collector.h"
#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/compute.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/survey.h"
#include "verify/semantics/symbolic.h"

#include <stdio.h>

// The bytes that a library loop may pass over without a test that the solver has to decide.
enum { FREE_LIBRARY_STEPS = 256 };

static Scalar argument(Side *side, uint32_t index, bool noundef) {
    ValuePromises promises = promises_of_argument(side->instr, index);
    promises.noundef |= noundef;
    return operand_use_promised(side, call_argument(side->instr, index), &promises).items[0];
}

static Scalar resolved_argument(Side *side, uint32_t index) {
    return choice_resolve(side, argument(side, index, false), LIFE_OPEN,
                          choice_origin(side, index + 2, 0));
}

static Term is_zero(Terms *terms, Term a) {
    return term_equal(terms, a, term_u64(terms, a->bits, 0));
}

// ---- Intrinsics

// "'llvm.lifetime.start' Intrinsic", "'llvm.lifetime.end' Intrinsic"
static void mark_lifetime(Side *side, bool starts) {
    Encoding *encoding = side->encoding;
    const Value *operand = call_argument(side->instr, 0);
    if (const_is(operand, CONST_POISON))
        return;
    Scalar pointer = operand_use(side, operand).items[0];
    uint32_t index = value_as_op(operand, OP_ALLOCA) ? pointer_sole_region(side, pointer) : 0;
    if (!index)
        encoding_refuse(encoding, "a lifetime marker on anything but one alloca is not modelled");
    Region *region = side->regions.items[index];
    region->is_mortal = true;
    if (!starts) {
        history_set_alive(side, index, encoding->no);
        return;
    }
    if (region->popped)
        side_doubt(
            side, region->popped,
            "the target may start the lifetime of a slot that llvm.stackrestore has released");
    region->starts++;
    pointer_revive(side, index);
    if (history_state(side, &side->state, index).history &&
        encoding->question->relaxation != RELAX_LIFETIME_RESTART)
        history_reset(side, index);
}

// "Assume Operand Bundles"
static void assume_bundle(Side *side, const Bundle *bundle) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const char *tag = bundle->tag;
    bool aligns = strcmp(tag, "align") == 0 && bundle->count >= 2;
    bool covers = strcmp(tag, "dereferenceable") == 0 && bundle->count == 2;
    bool nonnull = strcmp(tag, "nonnull") == 0 && bundle->count;
    const Value *subject = bundle->count ? instr_operand(side->instr, bundle->first) : NULL;
    if (strcmp(tag, "noundef") == 0 && subject) {
        operand_use_promised(side, subject, &(ValuePromises){.noundef = true});
        return;
    }
    if (!(aligns || covers || nonnull) || !type_is_ptr(subject->type)) {
        if (strcmp(tag, "ignore") != 0 && strcmp(tag, "cold") != 0) {
            side_doubt(side, encoding->yes, "an operand bundle of llvm.assume is not modelled");
            encoding->approximate = true;
        }
        return;
    }
    Scalar pointer = operand_settled(side, subject);
    Term number =
        nonnull ? NULL : operand_settled(side, instr_operand(side->instr, bundle->first + 1)).bits;
    if (nonnull) {
        side_undefined(side, is_zero(terms, pointer_address_for_tests(side, pointer, 1)));
    } else if (covers) {
        access_require_dereferenceable(side, term_not(terms, is_zero(terms, number)), pointer,
                                       subject->type, number);
    } else {
        uint32_t bits = pointer.bits->bits;
        Term address = pointer_address(side, pointer);
        if (bundle->count > 2) {
            Term offset = operand_settled(side, instr_operand(side->instr, bundle->first + 2)).bits;
            address = term_sub(terms, address, term_sext(terms, offset, bits));
        }
        Term align = term_zext(terms, number, bits);
        Term low = term_sub(terms, align, term_u64(terms, bits, 1));
        Term checked = term_ite(terms, is_zero(terms, term_and(terms, align, low)), low,
                                term_i64(terms, bits, -1));
        side_undefined(side, term_not(terms, is_zero(terms, term_and(terms, address, checked))));
    }
}

// "'llvm.stacksave' Intrinsic": its result is opaque, and stands for the slots that exist.
static Scalar save_stack(Side *side) {
    uint32_t bits = pointer_width(side->encoding, side->instr->value.type);
    Term mark = term_variable(side->terms, sort_bits(bits), "stack");
    map_put(side->arena, &side->stack_marks, mark->id, (void *)(uintptr_t)side->regions.count);
    side->encoding->approximate = true;
    return scalar_plain(side->encoding, mark);
}

static void restore_stack(Side *side) {
    uintptr_t first = (uintptr_t)map_get(&side->stack_marks, argument(side, 0, true).bits->id);
    if (!first)
        encoding_refuse(side->encoding, "a llvm.stackrestore of unknown origin is not modelled");
    for (uint32_t i = (uint32_t)first; i < side->regions.count; i++) {
        Region *region = side->regions.items[i];
        if (region->site && !region->is_heap) {
            region->is_mortal = true;
            region->popped = region->popped ? term_or(side->terms, region->popped, side_guard(side))
                                            : side_guard(side);
            history_set_alive(side, i, side->encoding->no);
        }
    }
}

// Statepoints: "'llvm.experimental.gc.relocate' Intrinsic". See verify/gc/collector.h.
static Scalars relocate(Side *side) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Value *base = NULL;
    Value *derived = NULL;
    if (!gc_relocated_values(side->instr, &base, &derived) || !side->collected)
        encoding_refuse(encoding, "a gc.relocate with no statepoint is not modelled");
    Term after = operand_epoch(side, call_argument(side->instr, 0));
    Term before = term_sub(terms, after, term_u64(terms, EVENT_BITS, 1));
    Scalars bases = operand_use_at(side, base, before);
    Scalars lanes = operand_use_at(side, derived, before);
    Term late = term_distinct(terms, after, side->state.safepoints);
    for (uint32_t i = 0; i < lanes.count; i++) {
        Scalar from = bases.items[bases.count == lanes.count ? i : 0];
        Scalar *lane = &lanes.items[i];
        Term moves = pointer_moves(side, *lane);
        Term strays = term_distinct(terms, provenance_object(encoding, from.provenance),
                                    provenance_object(encoding, lane->provenance));
        Term wrong = term_and(terms, strays, term_or(terms, moves, pointer_moves(side, from)));
        wrong = term_or(terms, wrong, term_or(terms, from.poison, term_and(terms, late, moves)));
        lane->poison = term_or(terms, lane->poison, wrong);
    }
    return lanes;
}

static Scalars statepoint_result(Side *side) {
    const Value *token = call_argument(side->instr, 0);
    if (!gc_statepoint_of(side->instr) || operand_epoch(side, token) != side->state.safepoints)
        encoding_refuse(side->encoding, "a gc.result away from its statepoint is not modelled");
    return operand_use(side, token);
}

static bool call_intrinsic(Side *side, Intrinsic intrinsic, Scalars *result) {
    const Instr *instr = side->instr;
    switch (intrinsic) {
    case INTRINSIC_NOALIAS_SCOPE_DECL:
    case INTRINSIC_DONOTHING:
    case INTRINSIC_PREFETCH:
        return true;
    case INTRINSIC_ASSUME: // "'llvm.assume' Intrinsic"
        side_undefined(side, term_not(side->terms, argument(side, 0, true).bits));
        for (uint32_t i = 0; i < instr->call->bundle_count; i++)
            assume_bundle(side, &instr->call->bundles[i]);
        return true;
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END:
        mark_lifetime(side, intrinsic == INTRINSIC_LIFETIME_START);
        return true;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        access_block(side, intrinsic < INTRINSIC_MEMSET, intrinsic == INTRINSIC_MEMMOVE,
                     !const_is_zero(call_argument(instr, 3)));
        return true;
    case INTRINSIC_LAUNDER_INVARIANT_GROUP:
    case INTRINSIC_STRIP_INVARIANT_GROUP:
        *result = scalars_of(side->arena, argument(side, 0, false));
        // Whoever gets the pointer may rely on its being a new one.
        if (side->is_source && instr->value.uses)
            VEC_PUSH(
                side->arena, &side->encoding->doubts,
                (Doubt){side_guard(side), "the pointers of an invariant group are not told apart"});
        return true;
    case INTRINSIC_THREADLOCAL_ADDRESS:
        *result = scalars_of(side->arena, argument(side, 0, false));
        return true;
    case INTRINSIC_STACKSAVE:
        *result = scalars_of(side->arena, save_stack(side));
        return true;
    case INTRINSIC_STACKRESTORE:
        restore_stack(side);
        return true;
    case INTRINSIC_GC_RELOCATE:
        *result = relocate(side);
        return true;
    case INTRINSIC_GC_RESULT:
        *result = statepoint_result(side);
        return true;
    case INTRINSIC_OBJECTSIZE:
    case INTRINSIC_IS_CONSTANT:
    case INTRINSIC_INVARIANT_START:
    case INTRINSIC_GC_POINTER_BASE:
    case INTRINSIC_GC_POINTER_OFFSET:
        encoding_refuse(side->encoding, "llvm.%s is not modelled", intrinsic_table[intrinsic].name);
    default:
        return false;
    }
}

// ---- The heap

static void touch_heap(Side *side) {
    const char *gained = side->encoding->survey->gained_promise;
    if (gained)
        side_doubt(side, side->encoding->yes, gained);
    uint64_t memory = attr_number(side->function->global.attrs.function, ATTR_MEMORY, MEMORY_ANY);
    if (memory_access((uint32_t)memory, LOCATION_INACCESSIBLE) != ACCESS_ANY)
        side_doubt(side, side->encoding->yes, "the target uses the heap against its memory(...)");
}

// Whether memory runs out is up to the world, so it is the same for partners. An allocation that
// only the source makes succeeds, as LLVM assumes when it removes one.
static Scalar allocate(Side *side, Term size, Term too_large, bool zeroed) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const Type *type = side->instr->value.type;
    uint64_t align = 1;
    while (term_is_constant(size) && align < size->bits / 4 && 2 * align <= wide_low(size->value))
        align *= 2;
    too_large = term_or(terms, too_large, term_slt(terms, size, term_u64(terms, size->bits, 0)));
    Scalar pointer = pointer_allocate(side, size, align, true, 0);
    uint32_t index = side->regions.count - 1;
    Region *region = side->regions.items[index];
    Term exhausted =
        term_apply(terms, symbol_with(SYMBOL_EXHAUSTED, wide_low(region->object->value)),
                   sort_bits(1), 0, NULL);
    encoding_prefer(encoding, term_not(terms, exhausted));
    Term fails =
        side->is_source && !region->is_paired ? too_large : term_or(terms, too_large, exhausted);
    region->born = term_and(terms, region->born, term_not(terms, fails));
    history_set_alive(side, index, term_not(terms, fails));
    if (zeroed)
        history_fill(side, (Place){pointer, align, size, NULL},
                     scalar_plain(encoding, term_u64(terms, 8, 0)));
    touch_heap(side);
    encoding->approximate = true;
    return scalar_select(encoding, fails, pointer_null(side, type), pointer);
}

static Scalar call_malloc(Side *side) {
    return allocate(side, argument(side, 0, true).bits, side->encoding->no, false);
}

static Scalar call_calloc(Side *side) {
    Term count = argument(side, 0, true).bits;
    Term each = argument(side, 1, true).bits;
    return allocate(side, term_mul(side->terms, count, each),
                    term_overflows(side->terms, OVERFLOW_UMUL, count, each), true);
}

static Scalar call_free(Side *side) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Scalar pointer = argument(side, 0, true);
    Term acts = term_not(terms, is_zero(terms, pointer_address_for_tests(side, pointer, 1)));
    Extent extent = pointer_extent(side, &side->state, pointer, 0);
    Term valid = term_and(terms, term_and(terms, extent.alive, extent.on_heap),
                          term_equal(terms, pointer.bits, extent.low));
    side_undefined(side, term_and(terms, acts, term_not(terms, valid)));
    FOR_EACH_REGION (index, side, pointer.reach) {
        Region *region = side->regions.items[index];
        Term spared = term_not(terms, pointer_in_region(side, pointer, index));
        region->is_mortal = true;
        if (region->is_heap)
            history_set_alive(
                side, index,
                term_and(terms, history_state(side, &side->state, index).alive, spared));
    }
    Term external =
        term_and(terms, acts, term_not(terms, provenance_is_local(encoding, pointer.provenance)));
    if ((pointer.reach & REACH_EXTERNAL) && !term_is_false(external)) {
        VEC_PUSH(side->arena, &side->frees,
                 (Free){term_and(terms, side_guard(side), external),
                        provenance_object(encoding, pointer.provenance), NULL});
        side->state.free_count = side->frees.count;
    }
    touch_heap(side);
    encoding->approximate = true;
    return pointer;
}

// ---- Strings and numbers

static Scalar call_memcpy(Side *side) {
    return access_block(side, true, false, false);
}

static Scalar call_memmove(Side *side) {
    return access_block(side, true, true, false);
}

static Scalar call_memset(Side *side) {
    return access_block(side, false, false, false);
}

static Scalar byte_at(Side *side, Scalar pointer, uint32_t offset) {
    Scalar at = pointer_offset(side, pointer, term_u64(side->terms, 64, offset));
    Scalar byte = history_read(side, &side->state, at, 1, 1);
    pointer_expose(side, byte.reach);
    return choice_resolve(side, choice_renew(side, &(TermMap){0}, byte, LIFE_OPEN), LIFE_OPEN,
                          NULL);
}

// Counts a step of a library loop. False, with the run cut, where the unrolling ends.
static bool may_continue(Side *side, Term going, Term before, uint32_t *tests, uint32_t offset) {
    *tests += going != before;
    if (term_is_false(going))
        return false;
    if (*tests <= 2 * side->encoding->depth + 4 && offset < FREE_LIBRARY_STEPS)
        return true;
    side_cut(side, going);
    return false;
}

static Scalar call_strlen(Side *side) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Scalar text = argument(side, 0, true);
    uint32_t bits = side->instr->value.type->bits;
    Term length = term_u64(terms, bits, 0);
    Term going = encoding->yes;
    Term before = going;
    for (uint32_t i = 0, tests = 0; may_continue(side, going, before, &tests, i); i++) {
        Place place = {pointer_offset(side, text, term_u64(terms, 64, i)), 1,
                       term_u64(terms, text.bits->bits, 1), going};
        Term dead = access_check_read(side, place, call_argument(side->instr, 0)->type);
        Scalar byte = byte_at(side, text, i);
        Scalar ends = scalar_plain(encoding, is_zero(terms, byte.bits));
        ends.poison = term_or(terms, byte.poison, dead);
        length = term_ite(terms, going, term_u64(terms, bits, i), length);
        before = going;
        going = term_and(terms, going, term_not(terms, choice_settle(side, ends, going).bits));
    }
    return scalar_plain(encoding, length);
}

// Only the sign of memcmp's result is specified, and of bcmp's only whether it is zero.
static Scalar compare_memory(Side *side, bool ordered) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Term length = argument(side, 2, true).bits;
    Term needed = term_not(terms, is_zero(terms, length));
    Scalar pointers[2];
    Term poison = encoding->no;
    for (uint32_t i = 0; i < 2; i++) {
        pointers[i] = choice_settle(side, argument(side, i, false), needed);
        Term dead = access_check_read(side, (Place){pointers[i], 1, length, needed},
                                      call_argument(side->instr, i)->type);
        poison = term_or(terms, poison, term_and(terms, needed, dead));
    }
    Term less = encoding->no;
    Term differs = encoding->no;
    Term going = needed;
    Term before = going;
    for (uint32_t i = 0, tests = 0; may_continue(side, going, before, &tests, i); i++) {
        Scalar a = byte_at(side, pointers[0], i);
        Scalar b = byte_at(side, pointers[1], i);
        poison = term_or(terms, poison, term_and(terms, going, term_or(terms, a.poison, b.poison)));
        less = term_or(terms, less, term_and(terms, going, term_ult(terms, a.bits, b.bits)));
        differs =
            term_or(terms, differs, term_and(terms, going, term_distinct(terms, a.bits, b.bits)));
        before = going;
        going = term_and(terms, term_and(terms, going, term_equal(terms, a.bits, b.bits)),
                         term_ult(terms, term_u64(terms, length->bits, i + 1), length));
    }
    uint32_t bits = side->instr->value.type->bits;
    Term chosen = choice_new(side, CHOSEN_LIBRARY, LIFE_FROZEN, encoding->yes, bits, NULL);
    Term any = term_ite(terms, is_zero(terms, chosen), term_u64(terms, bits, 1), chosen);
    if (ordered)
        any = term_ite(terms, term_equal(terms, term_extract(terms, any, bits - 1, 1), less), any,
                       term_ite(terms, less, term_i64(terms, bits, -1), term_u64(terms, bits, 1)));
    Scalar result = scalar_plain(encoding, term_ite(terms, differs, any, term_u64(terms, bits, 0)));
    result.poison = poison;
    encoding->approximate = true;
    return result;
}

static Scalar call_memcmp(Side *side) {
    return compare_memory(side, true);
}

static Scalar call_bcmp(Side *side) {
    return compare_memory(side, false);
}

static Scalar call_ffs(Side *side) {
    Terms *terms = side->terms;
    Scalar word = resolved_argument(side, 0);
    uint32_t bits = side->instr->value.type->bits;
    Term zeros = symbolic_count(&(SymbolicContext){.terms = terms}, INTRINSIC_CTTZ, word.bits);
    Scalar result = scalar_plain(
        side->encoding,
        term_ite(terms, is_zero(terms, word.bits), term_u64(terms, bits, 0),
                 term_add(terms, term_zext(terms, zeros, bits), term_u64(terms, bits, 1))));
    result.poison = word.poison;
    return result;
}

static Scalar call_fabs(Side *side) {
    Scalar number = resolved_argument(side, 0);
    number.bits = symbolic_magnitude(&(SymbolicContext){.terms = side->terms},
                                     side->instr->value.type->kind, number.bits);
    return number;
}

typedef struct {
    const char *name;
    const char *shape; // the result, then the parameters: see has_shape
    Scalar (*meaning)(Side *side);
} LibraryFunction;

static const LibraryFunction functions[] = {
    {"malloc", "pz", call_malloc},     {"calloc", "pzz", call_calloc},
    {"free", "vp", call_free},         {"memcpy", "pppz", call_memcpy},
    {"memmove", "pppz", call_memmove}, {"memset", "ppwz", call_memset},
    {"strlen", "zp", call_strlen},     {"memcmp", "wppz", call_memcmp},
    {"bcmp", "wppz", call_bcmp},       {"ffs", "ww", call_ffs},
    {"ffsl", "wz", call_ffs},          {"ffsll", "wq", call_ffs},
    {"fabs", "dd", call_fabs},         {"fabsf", "ff", call_fabs},
};

static bool has_shape(const Type *type, char letter) {
    const Type *pointer = type_ptr(type->module, 0);
    if (letter == 'z' || letter == 'w' || letter == 'q')
        return type_is_int(type) && type->bits == (letter == 'z'   ? type_bits(pointer)
                                                   : letter == 'w' ? 32
                                                                   : 64);
    return letter == 'p' ? type == pointer
                         : type->kind == (letter == 'v'   ? TYPE_VOID
                                          : letter == 'f' ? TYPE_FLOAT
                                                          : TYPE_DOUBLE);
}

static const LibraryFunction *library_function(const Instr *instr) {
    const Function *callee = instr->opcode == OP_CALL ? call_callee(instr) : NULL;
    if (!callee || callee->first || callee->intrinsic || instr->flags ||
        instr->call->bundle_count || call_function_attr(instr, ATTR_NOBUILTIN) ||
        call_function_attr(instr, ATTR_NORETURN) ||
        attr_find_string(instr->block->function->global.attrs.function, "no-builtins"))
        return NULL;
    const Type *type = function_type(callee);
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        const LibraryFunction *function = &functions[i];
        bool fits = strcmp(function_name(callee), function->name) == 0 && !type->variadic &&
                    type->count + 1 == strlen(function->shape);
        for (uint32_t k = 0; fits && function->shape[k]; k++)
            fits = has_shape(k ? type->members[k - 1] : type->element, function->shape[k]);
        char waiver[32];
        if (fits && snprintf(waiver, sizeof waiver, "no-builtin-%s", function->name) > 0)
            return attr_find_string(instr->block->function->global.attrs.function, waiver)
                       ? NULL
                       : function;
    }
    return NULL;
}

bool builtin_allocates(const Instr *instr) {
    const LibraryFunction *function = library_function(instr);
    return function && (function->meaning == call_malloc || function->meaning == call_calloc);
}

bool builtin_call(Side *side, Scalars *result) {
    const Instr *instr = side->instr;
    const LibraryFunction *function = library_function(instr);
    Intrinsic intrinsic = instr_intrinsic(instr);
    *result = (Scalars){0};
    if (function) {
        Scalar value = function->meaning(side);
        if (instr->value.type->kind != TYPE_VOID)
            *result = scalars_of(side->arena, value);
    } else if (instr->opcode != OP_CALL || intrinsic <= INTRINSIC_OTHER ||
               !intrinsic_fits(intrinsic, instr->source_type) ||
               !call_intrinsic(side, intrinsic, result)) {
        return false;
    }
    ValuePromises promises = promises_of_result(instr);
    *result = operand_promise(side, instr->value.type, compute_fast_math(side, instr, *result),
                              &promises);
    return true;
}
