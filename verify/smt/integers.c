#include "verify/smt/integers.h"

#define MAKE(name, ...) self->translator->z3.mk_##name(self->translator->context, __VA_ARGS__)

enum { WIDEST = 256 };

typedef struct Readings {
    Z3_ast as[2];        // unsigned and signed
    Z3_ast unwrapped[2]; // of a sum that may wrap many times
    Z3_ast truth;        // at width 1
    VEC(Z3_ast) bounds;  // on the unknowns in those
} Readings;

typedef IntegerTranslator Self;

static Arena *arena_of(const Self *self) {
    return terms_arena(self->translator->terms);
}

static Readings *of(const Self *self, Term a) {
    return self->readings.items[a->id];
}

// ---- Arithmetic

static Z3_sort integer_sort(Self *self) {
    return self->translator->z3.mk_int_sort(self->translator->context);
}

static Z3_ast small(Self *self, int64_t value) {
    return MAKE(int64, value, integer_sort(self));
}

static Z3_ast number(Self *self, Wide value, bool is_signed) {
    if (value.bits < 64 || (is_signed && value.bits == 64))
        return small(self, is_signed ? wide_low_signed(value) : (int64_t)wide_low(value));
    Buffer digits = {0};
    wide_print(&digits, value, is_signed);
    Z3_ast result = MAKE(numeral, buffer_text(&digits), integer_sort(self));
    buffer_free(&digits);
    return result;
}

static Z3_ast power(Self *self, uint32_t exponent) {
    Arena *arena = arena_of(self);
    return number(self, wide_shl(arena, wide_from_u64(arena, exponent + 1, 1), exponent), false);
}

static Z3_ast plus(Self *self, Z3_ast a, Z3_ast b) {
    return MAKE(add, 2, (Z3_ast[]){a, b});
}

static Z3_ast minus(Self *self, Z3_ast a, Z3_ast b) {
    return MAKE(sub, 2, (Z3_ast[]){a, b});
}

static Z3_ast times(Self *self, Z3_ast constant, Z3_ast a) {
    return MAKE(mul, 2, (Z3_ast[]){constant, a});
}

static Z3_ast both(Self *self, Z3_ast a, Z3_ast b) {
    return MAKE(and, 2, (Z3_ast[]){a, b});
}

static Z3_ast unknown(Self *self) {
    return MAKE(fresh_const, "k", integer_sort(self));
}

static Z3_ast least(Self *self, uint32_t bits, bool is_signed) {
    return is_signed ? number(self, wide_signed_min(arena_of(self), bits), true) : small(self, 0);
}

static Z3_ast fits(Self *self, Z3_ast value, uint32_t bits, bool is_signed) {
    return both(self, MAKE(le, least(self, bits, is_signed), value),
                MAKE(lt, value, power(self, bits - is_signed)));
}

// Of a value that is less than 2^bits outside the range.
static Z3_ast wrapped_once(Self *self, Z3_ast value, uint32_t bits, bool is_signed, bool above,
                           bool below) {
    Z3_ast result = value, modulus = power(self, bits);
    if (above)
        result = MAKE(ite, MAKE(lt, value, power(self, bits - is_signed)), result,
                      minus(self, value, modulus));
    if (below)
        result = MAKE(ite, MAKE(lt, value, least(self, bits, is_signed)),
                      plus(self, value, modulus), result);
    return result;
}

static void bound(Self *self, Term a, Z3_ast fact) {
    VEC_PUSH(arena_of(self), &of(self, a)->bounds, fact);
}

// Sets both readings from one that is in range.
static void read_as(Self *self, Term a, bool is_signed, Z3_ast value) {
    of(self, a)->as[is_signed] = value;
    of(self, a)->as[!is_signed] =
        wrapped_once(self, value, a->bits, !is_signed, !is_signed, is_signed);
}

static void read_bounded(Self *self, Term a, bool is_signed, Z3_ast value) {
    bound(self, a, fits(self, value, a->bits, is_signed));
    read_as(self, a, is_signed, value);
}

static void read_wrapped(Self *self, Term a, Z3_ast value) {
    read_bounded(self, a, true,
                 minus(self, value, times(self, power(self, a->bits), unknown(self))));
}

// floor(value / divisor), for a positive constant. Equal questions share their unknown.
static Z3_ast quotient(Self *self, Term user, Z3_ast value, Z3_ast divisor) {
    const Translator *translator = self->translator;
    uint64_t key = (uint64_t)translator->z3.get_ast_id(translator->context, value) << 32 |
                   translator->z3.get_ast_id(translator->context, divisor);
    Z3_ast result = map_get(&self->quotients, key);
    if (!result)
        map_put(arena_of(self), &self->quotients, key, result = unknown(self));
    Z3_ast rest = minus(self, value, times(self, divisor, result));
    bound(self, user, both(self, MAKE(le, small(self, 0), rest), MAKE(lt, rest, divisor)));
    return result;
}

static Z3_ast function_of(Self *self, const char *name, uint32_t count, const Z3_ast *arguments,
                          Z3_sort result) {
    Z3_sort *sorts = ARENA_ARRAY(arena_of(self), Z3_sort, count);
    for (uint32_t i = 0; i < count; i++)
        sorts[i] = integer_sort(self);
    return MAKE(app, MAKE(func_decl, MAKE(string_symbol, name), count, sorts, result), count,
                arguments);
}

// ---- Operations

static void read_uninterpreted(Self *self, Term a) {
    Z3_ast *arguments = ARENA_ARRAY(arena_of(self), Z3_ast, a->count);
    Buffer name = {0};
    buffer_printf(&name, "f%d_%llx_%u", a->op,
                  (unsigned long long)(a->op == TERM_VARIABLE ? a->id : a->detail), a->bits);
    for (uint32_t i = 0; i < a->count; i++) {
        arguments[i] = of(self, a->args[i])->as[true];
        buffer_printf(&name, "_%u", a->args[i]->bits);
    }
    const Translator *translator = self->translator;
    Z3_sort sort =
        a->bits == 1 ? translator->z3.mk_bool_sort(translator->context) : integer_sort(self);
    Z3_ast value = function_of(self, buffer_text(&name), a->count, arguments, sort);
    buffer_free(&name);
    if (a->bits == 1)
        of(self, a)->truth = value;
    else
        read_bounded(self, a, true, value);
}

static void read_sum(Self *self, Term a) {
    Wide constant = a->args[0]->value;
    uint32_t up = !wide_is_zero(constant) && !wide_is_negative(constant),
             down = wide_is_negative(constant);
    uint32_t added = 0, subtracted = 0;
    bool truncates = false;
    for (uint32_t i = 2; i < a->count; i += 2)
        truncates |= a->args[i]->op == TERM_EXTRACT && !a->args[i]->detail;
    truncates &= a->count > 3;
    Z3_ast total[2];
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        total[is_signed] = number(self, constant, true);
        for (uint32_t i = 1; i < a->count; i += 2)
            total[is_signed] =
                plus(self, total[is_signed],
                     times(self, number(self, a->args[i]->value, true),
                           of(self, truncates && a->args[i + 1]->op == TERM_EXTRACT &&
                                            !a->args[i + 1]->detail
                                        ? a->args[i + 1]->args[0]
                                        : a->args[i + 1])
                               ->as[is_signed]));
    }
    for (uint32_t i = 1; i < a->count; i += 2) {
        added += wide_is_one(a->args[i]->value);
        subtracted += wide_is_all_ones(a->args[i]->value);
    }
    if (truncates || added + subtracted != a->count / 2 || added + subtracted + up + down > 2 ||
        subtracted + down > 1) {
        read_wrapped(self, a, total[true]);
        memcpy(of(self, a)->unwrapped, total, sizeof(total));
        return;
    }
    bool is_step = added == 1 && !subtracted;
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++)
        of(self, a)->as[is_signed] = wrapped_once(self, total[is_signed], a->bits, is_signed,
                                                  !(is_step && down), !(is_step && up));
}

// The exact product of two readings.
static Z3_ast product(Self *self, Term user, bool is_signed) {
    Term left = user->args[0], right = user->args[1];
    Z3_ast x[2] = {of(self, left)->as[is_signed], of(self, right)->as[is_signed]};
    if (term_is_constant(right))
        return times(self, x[1], x[0]);
    Z3_ast result = function_of(self, "product", 2, x, integer_sort(self)), zero = small(self, 0);
    bound(self, user,
          MAKE(eq, result,
               function_of(self, "product", 2, (Z3_ast[]){x[1], x[0]}, integer_sort(self))));
    for (uint32_t i = 0; i < 2; i++) {
        Z3_ast one = x[i], other = x[!i], positive = MAKE(lt, zero, one);
        bound(self, user, MAKE(implies, MAKE(eq, one, zero), MAKE(eq, result, zero)));
        bound(self, user, MAKE(implies, MAKE(eq, one, small(self, 1)), MAKE(eq, result, other)));
        bound(self, user,
              MAKE(implies, positive,
                   MAKE(ite, MAKE(le, zero, other), MAKE(le, other, result),
                        MAKE(le, result, other))));
    }
    uint32_t (*bits_of)(Term) = is_signed ? term_signed_bits : term_unsigned_bits;
    bound(self, user, fits(self, result, bits_of(left) + bits_of(right), is_signed));
    return result;
}

static void read_division(Self *self, Term a) {
    bool is_signed = a->op == TERM_SDIV || a->op == TERM_SREM,
         remainder = a->op == TERM_UREM || a->op == TERM_SREM;
    Term divisor = a->args[1];
    Z3_ast x = of(self, a->args[0])->as[is_signed], y = of(self, divisor)->as[is_signed],
           zero = small(self, 0);
    Z3_ast natural = MAKE(le, zero, x);
    if (term_is_constant(divisor) && !term_is_false(divisor) &&
        !(is_signed && wide_is_negative(divisor->value))) {
        Z3_ast rounded =
            is_signed ? MAKE(ite, natural, x, plus(self, x, minus(self, y, small(self, 1)))) : x;
        Z3_ast whole = quotient(self, a, rounded, y);
        read_as(self, a, is_signed, remainder ? minus(self, x, times(self, y, whole)) : whole);
        return;
    }
    // On natural numbers the signed and the unsigned operation are one function.
    read_uninterpreted(self, a);
    Z3_ast result = of(self, a)->as[is_signed];
    Z3_ast shared = function_of(self, remainder ? "remainder" : "quotient", 2, (Z3_ast[]){x, y},
                                integer_sort(self));
    Z3_ast known[] = {MAKE(eq, result, shared),
                      MAKE(le, zero, result),
                      MAKE(le, result, x),
                      MAKE(implies, MAKE(lt, x, y), MAKE(eq, result, remainder ? x : zero)),
                      MAKE(implies, MAKE(eq, x, y), MAKE(eq, result, small(self, !remainder))),
                      remainder ? MAKE(lt, result, y)
                                : MAKE(implies, MAKE(eq, y, small(self, 1)), MAKE(eq, result, x))};
    bound(self, a,
          MAKE(implies, both(self, natural, MAKE(lt, zero, y)), MAKE(and, COUNT_OF(known), known)));
}

static void read_concat(Self *self, Term a) {
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        Z3_ast total = of(self, a->args[0])->as[is_signed];
        for (uint32_t i = 1; i < a->count; i++)
            total = plus(self, times(self, power(self, a->args[i]->bits), total),
                         of(self, a->args[i])->as[false]);
        of(self, a)->as[is_signed] = total;
    }
}

static void read_extract(Self *self, Term a) {
    Term whole = a->args[0];
    uint32_t low = (uint32_t)a->detail, top = low + a->bits;
    Z3_ast value = of(self, whole)->as[true];
    Z3_ast from = low ? quotient(self, a, value, power(self, low)) : value;
    if (top < whole->bits)
        from = minus(self, from,
                     times(self, power(self, a->bits), quotient(self, a, value, power(self, top))));
    read_as(self, a, top == whole->bits, from);
    if (a->bits == 1)
        of(self, a)->truth = MAKE(not, MAKE(eq, from, small(self, 0)));
}

static Z3_ast is_negative(Self *self, Term a) {
    return MAKE(lt, of(self, a)->as[true], small(self, 0));
}

// Of a bitwise operation or a shift, its sign and how it compares with its operands.
static void read_bits(Self *self, Term a) {
    read_uninterpreted(self, a);
    const Readings *result = of(self, a);
    if (a->op >= TERM_AND && a->op <= TERM_XOR) {
        Z3_ast sign = is_negative(self, a->args[0]);
        for (uint32_t i = 1; i < a->count; i++) {
            Z3_ast signs[] = {sign, is_negative(self, a->args[i])};
            sign = a->op == TERM_AND  ? MAKE(and, 2, signs)
                   : a->op == TERM_OR ? MAKE(or, 2, signs)
                                      : MAKE(xor, signs[0], signs[1]);
        }
        bound(self, a, MAKE(eq, is_negative(self, a), sign));
    }
    for (uint32_t i = 0; i < a->count; i++) {
        Z3_ast operand = of(self, a->args[i])->as[false];
        if (a->op == TERM_AND || (a->op == TERM_LSHR && !i))
            bound(self, a, MAKE(le, result->as[false], operand));
        else if (a->op == TERM_OR)
            bound(self, a, MAKE(le, operand, result->as[false]));
    }
}

static Z3_ast overflows(Self *self, Term a) {
    Overflow kind = (Overflow)a->detail;
    bool is_signed = overflow_is_signed(kind);
    Z3_ast x = of(self, a->args[0])->as[is_signed], y = of(self, a->args[1])->as[is_signed];
    Z3_ast exact = kind <= OVERFLOW_SADD   ? plus(self, x, y)
                   : kind <= OVERFLOW_SSUB ? minus(self, x, y)
                                           : product(self, a, is_signed);
    return MAKE(not, fits(self, exact, a->args[0]->bits, is_signed));
}

// Sums that are equal before they wrap are equal. Saying so spares a search for how often they do.
static Z3_ast equation(Self *self, Term a, Z3_ast equal) {
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        const Readings *left = of(self, a->args[0]), *right = of(self, a->args[1]);
        Z3_ast x = left->unwrapped[is_signed], y = right->unwrapped[is_signed];
        if (x || y)
            bound(self, a,
                  MAKE(implies, MAKE(eq, x ? x : left->as[is_signed], y ? y : right->as[is_signed]),
                       equal));
    }
    return equal;
}
static Z3_ast truth_of(Self *self, Term a) {
    const Translator *translator = self->translator;
    Z3_ast *x = ARENA_ARRAY(arena_of(self), Z3_ast, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        const Readings *operand = of(self, a->args[i]);
        x[i] = a->op == TERM_EQUAL || a->op == TERM_SLT || a->op == TERM_ULT
                   ? operand->as[a->op != TERM_ULT]
                   : operand->truth;
    }
    switch (a->op) {
    case TERM_CONSTANT:
        return (term_is_true(a) ? translator->z3.mk_true
                                : translator->z3.mk_false)(translator->context);
    case TERM_NOT:
        return MAKE(not, x[0]);
    case TERM_AND:
        return MAKE(and, a->count, x);
    case TERM_OR:
        return MAKE(or, a->count, x);
    case TERM_XOR:
        for (uint32_t i = 1; i < a->count; i++)
            x[0] = MAKE(xor, x[0], x[i]);
        return x[0];
    case TERM_ITE:
        return MAKE(ite, x[0], x[1], x[2]);
    case TERM_EQUAL:
        return equation(self, a, MAKE(eq, x[0], x[1]));
    case TERM_ULT:
    case TERM_SLT:
        return MAKE(lt, x[0], x[1]);
    case TERM_OVERFLOW:
        return overflows(self, a);
    case TERM_EXTRACT:
        read_extract(self, a);
        return of(self, a)->truth;
    default:
        read_uninterpreted(self, a);
        return of(self, a)->truth;
    }
}

static void read_vector(Self *self, Term a) {
    Readings *result = of(self, a);
    switch (a->op) {
    case TERM_CONSTANT:
    case TERM_NOT:
    case TERM_ITE:
        for (uint32_t is_signed = 0; is_signed < 2; is_signed++)
            result->as[is_signed] =
                a->op == TERM_CONSTANT ? number(self, a->value, is_signed)
                : a->op == TERM_NOT
                    ? minus(self,
                            number(self, wide_from_i64(arena_of(self), a->bits, -1), is_signed),
                            of(self, a->args[0])->as[is_signed])
                    : MAKE(ite, of(self, a->args[0])->truth, of(self, a->args[1])->as[is_signed],
                           of(self, a->args[2])->as[is_signed]);
        break;
    case TERM_SUM:
        read_sum(self, a);
        break;
    case TERM_MUL: {
        read_wrapped(self, a, product(self, a, true));
        Z3_ast natural = product(self, a, false);
        bound(self, a,
              MAKE(implies, fits(self, natural, a->bits, false),
                   MAKE(eq, natural, result->as[false])));
        break;
    }
    case TERM_UDIV:
    case TERM_UREM:
    case TERM_SDIV:
    case TERM_SREM:
        read_division(self, a);
        break;
    case TERM_CONCAT:
        read_concat(self, a);
        break;
    case TERM_EXTRACT:
        read_extract(self, a);
        break;
    case TERM_SEXT:
        read_as(self, a, true, of(self, a->args[0])->as[true]);
        break;
    default:
        read_bits(self, a);
    }
}

// ---- The interface

static void collect(Self *self, Term root) {
    term_map_clear(&self->seen);
    self->order.count = 0;
    term_collect(self->translator->terms, root, &self->seen, &self->order);
}

bool integers_apply(IntegerTranslator *self, Term root, bool *exact) {
    collect(self, root);
    *exact = true;
    for (uint32_t i = 0; i < self->order.count; i++) {
        Term a = self->order.items[i];
        if (!a->bits || a->bits > WIDEST || a->index_bits || a->op == TERM_FORALL)
            return false;
        bool by_constant = a->count == 2 && term_is_constant(a->args[1]);
        if (a->op >= TERM_UDIV && a->op <= TERM_SREM)
            *exact &= by_constant && !term_is_false(a->args[1]) &&
                      !wide_is_negative(a->args[1]->value) && a->bits > 1;
        else if (a->op == TERM_OVERFLOW)
            *exact &= by_constant || a->detail < OVERFLOW_UMUL;
        else if (a->op >= TERM_AND && a->op <= TERM_XOR)
            *exact &= a->bits == 1;
        else
            *exact &=
                a->op != TERM_MUL && a->op != TERM_FLOAT && (a->op < TERM_SHL || a->op > TERM_ASHR);
    }
    return true;
}

Z3_ast integers_translate(IntegerTranslator *self, Term root, bool bounded) {
    Arena *arena = arena_of(self);
    while (self->readings.count <= root->id)
        VEC_PUSH(arena, &self->readings, NULL);
    collect(self, root);
    VEC(Z3_ast) parts = {0};
    for (uint32_t i = 0; i < self->order.count; i++) {
        Term a = self->order.items[i];
        if (!of(self, a)) {
            Readings *result = self->readings.items[a->id] = ARENA_NEW(arena, Readings);
            if (a->bits > 1) {
                read_vector(self, a);
            } else {
                result->truth = truth_of(self, a);
                for (int is_signed = 0; is_signed < 2; is_signed++)
                    result->as[is_signed] =
                        MAKE(ite, result->truth, small(self, is_signed ? -1 : 1), small(self, 0));
            }
            if (!translate_succeeded(self->translator))
                return NULL;
        }
        for (uint32_t k = 0; bounded && k < of(self, a)->bounds.count; k++)
            VEC_PUSH(arena, &parts, of(self, a)->bounds.items[k]);
    }
    VEC_PUSH(arena, &parts, of(self, root)->truth);
    return MAKE(and, parts.count, parts.items);
}
