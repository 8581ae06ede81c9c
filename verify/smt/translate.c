// One pass over the terms that are new, arguments first. Z3 answers a NULL operand with an error
// of its own in most calls but not in all, so each term is checked before the next is built.
#include "verify/smt/translate.h"

#include <inttypes.h>

typedef Z3_ast (*Z3Binary)(Z3_context, Z3_ast, Z3_ast);

#define MAKE(name, ...) self->z3.mk_##name(self->context, __VA_ARGS__)

bool translate_succeeded(Translator *self) {
    Z3_error_code code = self->error ? Z3_OK : self->z3.get_error_code(self->context);
    if (code != Z3_OK)
        self->error = arena_format(terms_arena(self->terms), "the solver failed: %s",
                                   self->z3.get_error_msg(self->context, code));
    return !self->error;
}

static bool is_boolean(Term a) {
    return a->bits == 1 && !a->index_bits;
}

static Z3_ast ast_of(const Translator *self, Term a) {
    return self->results.items[a->id].ast;
}

static Z3_ast number(Translator *self, uint32_t bits, uint64_t value) {
    return MAKE(unsigned_int64, value, MAKE(bv_sort, bits));
}

// As a bit vector, even at width 1.
static Z3_ast vector_of(Translator *self, Term a) {
    if (!is_boolean(a))
        return ast_of(self, a);
    return MAKE(ite, ast_of(self, a), number(self, 1, 1), number(self, 1, 0));
}

static Z3_ast from_vector(Translator *self, Term a, Z3_ast vector) {
    return is_boolean(a) ? MAKE(eq, vector, number(self, 1, 1)) : vector;
}

static Z3_sort scalar_sort(Translator *self, uint32_t bits) {
    if (bits == 0)
        return MAKE(uninterpreted_sort, MAKE(string_symbol, "Token"));
    return bits == 1 ? self->z3.mk_bool_sort(self->context) : MAKE(bv_sort, bits);
}

static Z3_sort sort_of(Translator *self, Term a) {
    Z3_sort element = scalar_sort(self, a->bits);
    return a->index_bits ? MAKE(array_sort, scalar_sort(self, a->index_bits), element) : element;
}

static Z3_ast constant(Translator *self, Term a) {
    if (is_boolean(a))
        return (term_is_true(a) ? self->z3.mk_true : self->z3.mk_false)(self->context);
    if (a->bits <= 64)
        return number(self, a->bits, a->value.small);
    Buffer digits = {0};
    wide_print(&digits, a->value, false);
    Z3_ast result = MAKE(numeral, buffer_text(&digits), sort_of(self, a));
    buffer_free(&digits);
    return result;
}

static Z3_ast *arguments_of(Translator *self, Term a) {
    Z3_ast *arguments = ARENA_ARRAY(terms_arena(self->terms), Z3_ast, a->count);
    for (uint32_t i = 0; i < a->count; i++)
        arguments[i] = ast_of(self, a->args[i]);
    return arguments;
}

static Z3_ast application(Translator *self, Term a) {
    Arena *arena = terms_arena(self->terms);
    Z3_sort *sorts = ARENA_ARRAY(arena, Z3_sort, a->count);
    // Z3 overloads a name by its sorts, but the readers of a dump may not.
    uint64_t signature = hash_mix(a->bits, a->index_bits);
    for (uint32_t i = 0; i < a->count; i++) {
        sorts[i] = sort_of(self, a->args[i]);
        signature = hash_mix(hash_mix(signature, a->args[i]->bits), a->args[i]->index_bits);
    }
    char *name = arena_format(arena, "f%" PRIx64 "_%" PRIx16, a->detail, (uint16_t)signature);
    Z3_func_decl function =
        MAKE(func_decl, MAKE(string_symbol, name), a->count, sorts, sort_of(self, a));
    return MAKE(app, function, a->count, arguments_of(self, a));
}

static Z3_ast sum(Translator *self, Term a) {
    Z3_ast result = term_is_false(a->args[0]) ? NULL : ast_of(self, a->args[0]);
    for (uint32_t i = 1; i < a->count; i += 2) {
        Z3_ast atom = ast_of(self, a->args[i + 1]);
        if (!wide_is_one(a->args[i]->value))
            atom = MAKE(bvmul, ast_of(self, a->args[i]), atom);
        result = result ? MAKE(bvadd, result, atom) : atom;
    }
    return result;
}

static Z3_ast fold_vectors(Translator *self, Term a, Z3Binary operation) {
    Z3_ast result = vector_of(self, a->args[0]);
    for (uint32_t i = 1; i < a->count; i++)
        result = operation(self->context, result, vector_of(self, a->args[i]));
    return result;
}

static Z3_ast arithmetic(Translator *self, Term a, Z3Binary operation) {
    return from_vector(self, a, fold_vectors(self, a, operation));
}

static Z3_ast exclusive_or(Translator *self, Term a) {
    Z3_ast result = ast_of(self, a->args[0]);
    for (uint32_t i = 1; i < a->count; i++)
        result = MAKE(xor, result, ast_of(self, a->args[i]));
    return result;
}

static Z3_sort float_sort(Translator *self, TypeKind format) {
    uint32_t precision = float_fraction_bits(format) + 1;
    return MAKE(fpa_sort, float_bits(format) - precision, precision);
}

static Z3_ast float_constant(Translator *self, TypeKind format, uint64_t bits) {
    return MAKE(fpa_to_fp_bv, number(self, float_bits(format), bits), float_sort(self, format));
}

static Z3_ast float_to_integer(Translator *self, FloatStep step, Z3_ast x) {
    bool is_signed = step.kind == FLOAT_TO_SIGNED;
    Z3_ast to_zero = self->z3.mk_fpa_rtz(self->context);
    Z3_ast whole = MAKE(fpa_round_to_integral, to_zero, x);
    uint64_t limit = float_power_of_two(step.from, step.result_bits - is_signed);
    uint64_t least = is_signed ? limit | float_sign(step.from) : 0;
    Z3_ast fits[] = {MAKE(not, MAKE(fpa_is_infinite, x)),
                     MAKE(fpa_leq, float_constant(self, step.from, least), whole),
                     MAKE(fpa_lt, whole, float_constant(self, step.from, limit))};
    Z3_ast integer = is_signed ? MAKE(fpa_to_sbv, to_zero, x, step.result_bits)
                               : MAKE(fpa_to_ubv, to_zero, x, step.result_bits);
    return MAKE(ite, MAKE(and, COUNT_OF(fits), fits), integer, number(self, step.result_bits, 0));
}

static Z3_ast float_result(Translator *self, FloatStep step, const Z3_ast *x) {
    const Z3Library *z3 = &self->z3;
    Z3_ast even = z3->mk_fpa_rne(self->context);
    switch (step.kind) {
    case FLOAT_ADD:
        return MAKE(fpa_add, even, x[0], x[1]);
    case FLOAT_SUB:
        return MAKE(fpa_sub, even, x[0], x[1]);
    case FLOAT_MUL:
        return MAKE(fpa_mul, even, x[0], x[1]);
    case FLOAT_DIV:
        return MAKE(fpa_div, even, x[0], x[1]);
    case FLOAT_FMA:
        return MAKE(fpa_fma, even, x[0], x[1], x[2]);
    case FLOAT_SQRT:
        return MAKE(fpa_sqrt, even, x[0]);
    case FLOAT_FLOOR:
        return MAKE(fpa_round_to_integral, z3->mk_fpa_rtn(self->context), x[0]);
    case FLOAT_CEIL:
        return MAKE(fpa_round_to_integral, z3->mk_fpa_rtp(self->context), x[0]);
    case FLOAT_TRUNC:
        return MAKE(fpa_round_to_integral, z3->mk_fpa_rtz(self->context), x[0]);
    case FLOAT_ROUND_EVEN:
        return MAKE(fpa_round_to_integral, even, x[0]);
    case FLOAT_ROUND_AWAY:
        return MAKE(fpa_round_to_integral, z3->mk_fpa_rna(self->context), x[0]);
    case FLOAT_CONVERT:
        return MAKE(fpa_to_fp_float, even, x[0], float_sort(self, step.to));
    case FLOAT_FROM_SIGNED:
        return MAKE(fpa_to_fp_signed, even, x[0], float_sort(self, step.to));
    case FLOAT_FROM_UNSIGNED:
        return MAKE(fpa_to_fp_unsigned, even, x[0], float_sort(self, step.to));
    case FLOAT_REM:
    case FLOAT_TO_SIGNED:
    case FLOAT_TO_UNSIGNED:
        break;
    }
    UNREACHABLE();
}

static Z3_ast float_operation(Translator *self, Term a) {
    FloatStep step = term_float_step(a);
    Z3_ast x[3] = {0};
    for (uint32_t i = 0; i < a->count; i++) {
        x[i] = vector_of(self, a->args[i]);
        if (step.from != TYPE_INT)
            x[i] = MAKE(fpa_to_fp_bv, x[i], float_sort(self, step.from));
    }
    if (step.to == TYPE_INT)
        return from_vector(self, a, float_to_integer(self, step, x[0]));
    Z3_ast result = float_result(self, step, x);
    return MAKE(ite, MAKE(fpa_is_nan, result), number(self, a->bits, float_preferred_nan(step.to)),
                MAKE(fpa_to_ieee_bv, result));
}

static Z3_ast binder(Translator *self, Term a) {
    uint32_t count = a->count - 1;
    Z3_app *variables = ARENA_ARRAY(terms_arena(self->terms), Z3_app, count);
    for (uint32_t i = 0; i < count; i++)
        variables[i] = (Z3_app)ast_of(self, a->args[i]);
    Z3_ast body = ast_of(self, a->args[count]);
    return a->op == TERM_LAMBDA ? MAKE(lambda_const, count, variables, body)
                                : MAKE(forall_const, 0, count, variables, 0, NULL, body);
}

static Z3_ast expression(Translator *self, Term a) {
    const Z3Library *z3 = &self->z3;
    Z3_ast x[3] = {0};
    for (uint32_t i = 0; i < MIN(a->count, COUNT_OF(x)); i++)
        x[i] = ast_of(self, a->args[i]);
    bool boolean = is_boolean(a);
    switch (a->op) {
    case TERM_CONSTANT:
        return constant(self, a);
    case TERM_VARIABLE:
        return MAKE(const, MAKE(int_symbol, (int)a->id), sort_of(self, a));
    case TERM_APPLY:
        return application(self, a);
    case TERM_SUM:
        return sum(self, a);
    case TERM_MUL:
        return arithmetic(self, a, z3->mk_bvmul);
    case TERM_UDIV:
        return arithmetic(self, a, z3->mk_bvudiv);
    case TERM_UREM:
        return arithmetic(self, a, z3->mk_bvurem);
    case TERM_SDIV:
        return arithmetic(self, a, z3->mk_bvsdiv);
    case TERM_SREM:
        return arithmetic(self, a, z3->mk_bvsrem);
    case TERM_SHL:
        return arithmetic(self, a, z3->mk_bvshl);
    case TERM_LSHR:
        return arithmetic(self, a, z3->mk_bvlshr);
    case TERM_ASHR:
        return arithmetic(self, a, z3->mk_bvashr);
    case TERM_NOT:
        return boolean ? MAKE(not, x[0]) : MAKE(bvnot, x[0]);
    case TERM_AND:
        return boolean ? MAKE(and, a->count, arguments_of(self, a))
                       : fold_vectors(self, a, z3->mk_bvand);
    case TERM_OR:
        return boolean ? MAKE(or, a->count, arguments_of(self, a))
                       : fold_vectors(self, a, z3->mk_bvor);
    case TERM_XOR:
        return boolean ? exclusive_or(self, a) : fold_vectors(self, a, z3->mk_bvxor);
    case TERM_CONCAT:
        return fold_vectors(self, a, z3->mk_concat);
    case TERM_EXTRACT:
        return from_vector(self, a, MAKE(extract, a->detail + a->bits - 1, a->detail, x[0]));
    case TERM_SEXT:
        return MAKE(sign_ext, a->bits - a->args[0]->bits, vector_of(self, a->args[0]));
    case TERM_ITE:
        return MAKE(ite, x[0], x[1], x[2]);
    case TERM_EQUAL:
        return MAKE(eq, x[0], x[1]);
    case TERM_ULT:
        return fold_vectors(self, a, z3->mk_bvult);
    case TERM_SLT:
        return fold_vectors(self, a, z3->mk_bvslt);
    case TERM_FLOAT:
        return float_operation(self, a);
    case TERM_FILL:
        return MAKE(const_array, scalar_sort(self, a->index_bits), x[0]);
    case TERM_SELECT:
        return MAKE(select, x[0], x[1]);
    case TERM_STORE:
        return MAKE(store, x[0], x[1], x[2]);
    case TERM_LAMBDA:
    case TERM_FORALL:
        return binder(self, a);
    case TERM_OVERFLOW:
        break;
    }
    UNREACHABLE();
}

static uint32_t own_uses(Term a) {
    return (a->index_bits ? USES_ARRAYS : 0) | (a->op == TERM_FLOAT ? USES_FLOATS : 0) |
           (!a->bits || (a->op == TERM_APPLY && a->count) ? USES_FUNCTIONS : 0) |
           (a->op == TERM_LAMBDA || a->op == TERM_FORALL ? USES_BINDERS : 0);
}

Translated translate_term(Translator *self, Term root) {
    while (self->results.count <= root->id)
        VEC_PUSH(terms_arena(self->terms), &self->results, (Translated){0});
    self->order.count = 0;
    term_collect(self->terms, root, &self->seen, &self->order);
    for (uint32_t i = 0; i < self->order.count && !self->error; i++) {
        Term a = self->order.items[i];
        Translated result = {expression(self, a), own_uses(a)};
        for (uint32_t k = 0; k < a->count; k++)
            result.uses |= self->results.items[a->args[k]->id].uses;
        if (translate_succeeded(self))
            self->results.items[a->id] = result;
    }
    return self->error ? (Translated){0} : self->results.items[root->id];
}
