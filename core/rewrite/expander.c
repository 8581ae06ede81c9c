// A polynomial's low bits need only its atoms' low bits, so sums and products are built at the
// width that is asked for. Division, minimum and maximum need whole numbers: they are built at the
// least width that provably holds their operands. Each expansion is rehearsed first, without
// inserting anything, to learn its cost and whether it reads an undef leaf twice.
#include "core/rewrite/expander.h"

#include "core/ir/builder.h"

enum { WIDEST = 128, DIVISION_COST = 4 };

typedef struct {
    const Expansion *request;
    Scev *scev;
    Algebra *algebra;
    Module *module;
    Builder builder;
    bool rehearsing;
    bool freezes_undef;
    bool failed;
    bool repeats_undef;
    uint64_t undef_leaves; // read so far
    uint32_t cost;
    VEC(Instr *) freezes;
} Expander;

// A width and a reading that hold some numbers.
typedef struct {
    uint32_t width;
    bool is_signed;
} Fit;

void expansion_start(Expansion *expansion, Scev *scev, Instr *before, const Block *block,
                     Value *value) {
    *expansion =
        (Expansion){.scev = scev, .before = before, .place.block = block, .budget = EXPAND_CHEAP};
    if (value)
        scev_add_defined(scev, &expansion->defined, value);
    scev_add_branched_on(scev, &expansion->defined, block);
}

// ---- Instructions. A rehearsal gets a placeholder of the right type.

static Value *fail(Expander *e, uint32_t width) {
    e->failed = true;
    return const_poison(type_int(e->module, width));
}

static Value *number(const Expander *e, Integer value, uint32_t width) {
    uint64_t words[] = {(uint64_t)value, (uint64_t)(value >> 64)};
    return const_bits(type_int(e->module, width),
                      wide_from_words(&e->module->arena, width, words, COUNT_OF(words)));
}

static Value *binary(Expander *e, Opcode opcode, Value *left, Value *right) {
    e->cost += opcode == OP_UDIV || opcode == OP_UREM ? DIVISION_COST : 1;
    return e->rehearsing ? left : build_binary(&e->builder, opcode, left, right, 0);
}

static Value *resize(Expander *e, Value *value, uint32_t width, bool is_signed) {
    Type *type = type_int(e->module, width);
    return e->rehearsing ? const_poison(type) : build_resize(&e->builder, value, type, is_signed);
}

static Value *extreme(Expander *e, Intrinsic intrinsic, Value *left, Value *right) {
    e->cost += 2;
    if (e->rehearsing)
        return left;
    Instr *call = build_intrinsic(&e->builder, intrinsic, left->type, (Value *[]){left, right}, 2);
    value_set_name(&call->value, intrinsic_table[intrinsic].name);
    return &call->value;
}

static Value *freeze(Expander *e, Value *value) {
    if (e->rehearsing)
        return value;
    for (uint32_t i = 0; i < e->freezes.count; i++) {
        if (instr_operand(e->freezes.items[i], 0) == value)
            return &e->freezes.items[i]->value;
    }
    Value *frozen = build_unary(&e->builder, OP_FREEZE, value);
    value_name_after(frozen, value, ".fr");
    VEC_PUSH(e->algebra->arena, &e->freezes, (Instr *)frozen);
    return frozen;
}

// ---- Existing values

static bool is_available(const Expander *e, const Value *value) {
    return dom_value_dominates(e->algebra->forest->tree, value, e->request->before);
}

static void note_read(Expander *e, uint64_t undef_leaves) {
    e->repeats_undef |= (e->undef_leaves & undef_leaves) != 0;
    e->undef_leaves |= undef_leaves;
}

static Value *use_leaf(Expander *e, const Atom *atom) {
    uint64_t undef_leaves = scev_undef_leaves(e->scev, atom->value);
    bool is_defined = scev_is_defined(&e->request->defined, atom->value);
    // A frozen poison may be any number, so nothing must have been concluded from a range.
    bool has_range =
        !interval_contains(atom->range, interval_of_width(atom->width, atom->is_signed));
    e->failed |= !is_available(e, atom->value) || (undef_leaves & e->request->undef_leaves) ||
                 (!is_defined && has_range);
    if (!is_defined || (undef_leaves && e->freezes_undef))
        return freeze(e, atom->value);
    note_read(e, undef_leaves);
    return atom->value;
}

static bool may_reuse(const Expander *e, Value *value) {
    const LoopForest *forest = e->algebra->forest;
    const Instr *instr = value_as_instr(value);
    const Loop *loop = instr ? loop_of(forest, instr->block) : NULL;
    if (!scev_width(value->type) || !is_available(e, value) ||
        (loop && !loop_contains(forest, loop, e->request->before->block)))
        return false;
    uint64_t undef_leaves = scev_undef_leaves(e->scev, value);
    return !(undef_leaves & (e->freezes_undef ? UINT64_MAX : e->request->undef_leaves));
}

static Value *reuse(Expander *e, const Poly *bits, uint32_t width) {
    const DefinedValues *defined = &e->request->defined;
    for (uint32_t i = 0; i < defined->count; i++) {
        Value *value = defined->items[i];
        if (!type_is_int(value->type) || value->type->bits > width || !may_reuse(e, value))
            continue;
        for (Reading reading = value->type->bits == width ? READ_BITS : READ_UNSIGNED;
             reading <= (value->type->bits == width ? READ_BITS : READ_SIGNED); reading++) {
            if (scev_read(e->scev, value, reading) == bits) {
                note_read(e, scev_undef_leaves(e->scev, value));
                return resize(e, value, width, reading == READ_SIGNED);
            }
        }
    }
    return NULL;
}

// ---- Widths

static uint32_t natural_width(const Poly *poly);

static uint32_t atom_width(const Atom *atom) {
    if (atom->kind == ATOM_VALUE || atom->kind == ATOM_WRAP)
        return atom->width;
    uint32_t left = natural_width(atom->left), right = natural_width(atom->right);
    for (uint32_t i = 0; atom->kind == ATOM_PRODUCT && i < atom->width; i++) {
        uint32_t factor = atom_width(atom->factors[i]);
        left = MAX(left, factor);
    }
    return MAX(left, right);
}

static uint32_t natural_width(const Poly *poly) {
    uint32_t widest = 1;
    for (uint32_t i = 0; poly && i < poly->sum.count; i++) {
        uint32_t width = atom_width(poly->sum.terms[i].atom);
        widest = MAX(widest, width);
    }
    return widest;
}

static bool fits(const Expander *e, const Poly *poly, Fit fit) {
    // Intervals end before 128 bits.
    Interval range = interval_of_width(MIN(fit.width, 119), fit.is_signed);
    return scev_prove_within(e->scev, &e->request->place, poly, range);
}

// A width of 0 where there is none.
static Fit find_fit(const Expander *e, const Poly *a, const Poly *b, bool may_be_signed) {
    uint32_t left = natural_width(a), right = natural_width(b);
    for (uint32_t width = MAX(left, right); width <= WIDEST;
         width = MAX(8, (uint32_t)integer_power(integer_length(width)))) {
        for (uint32_t sign = 1u + may_be_signed; sign--;) {
            Fit fit = {width, sign};
            if (fits(e, a, fit) && fits(e, b, fit))
                return fit;
        }
    }
    return (Fit){0};
}

// ---- Polynomials

static Value *expand(Expander *e, const Poly *poly, uint32_t width);

static Value *expand_division(Expander *e, const Atom *atom, uint32_t width) {
    bool is_quotient = atom->kind == ATOM_QUOTIENT;
    Integer divisor = poly_is_constant(atom->right) ? atom->right->sum.constant : 0;
    bool is_shift = is_quotient && integer_is_power_of_two(divisor);
    Fit fit = find_fit(e, atom->left, atom->right, false);
    if (is_shift && (!fit.width || fit.width > natural_width(atom->left)))
        fit = find_fit(e, atom->left, atom->right, true);
    if (!fit.width)
        return fail(e, width);
    Value *left = expand(e, atom->left, fit.width), *right, *result;
    if (is_shift) {
        right = number(e, integer_length(divisor) - 1, fit.width);
        result = binary(e, fit.is_signed ? OP_ASHR : OP_LSHR, left, right);
    } else {
        // The divisor may be zero or poison wherever the result does not matter.
        right = expand(e, atom->right, fit.width);
        if (!divisor)
            right = extreme(e, INTRINSIC_UMAX, freeze(e, right), number(e, 1, fit.width));
        result = binary(e, is_quotient ? OP_UDIV : OP_UREM, left, right);
    }
    return resize(e, result, width, fit.is_signed);
}

static Value *expand_extreme(Expander *e, const Atom *atom, uint32_t width) {
    Fit fit = find_fit(e, atom->left, atom->right, true);
    if (!fit.width)
        return fail(e, width);
    Intrinsic intrinsic = atom->kind == ATOM_MAX ? fit.is_signed ? INTRINSIC_SMAX : INTRINSIC_UMAX
                          : fit.is_signed        ? INTRINSIC_SMIN
                                                 : INTRINSIC_UMIN;
    Value *left = expand(e, atom->left, fit.width), *right = expand(e, atom->right, fit.width);
    return resize(e, extreme(e, intrinsic, left, right), width, fit.is_signed);
}

// The falling product is built with as many more bits as the factorial has twos. Those are shifted
// out, and the odd part of the factorial, which is 1 or 3, is divided out by its inverse.
static Value *expand_choose(Expander *e, const Atom *atom, uint32_t width) {
    _Static_assert(POLY_DEGREE_LIMIT <= 4, "5! has another odd factor");
    uint32_t twos = atom->width == 4 ? 3 : 1;
    if (width > 64)
        return fail(e, width);
    uint64_t outside = e->undef_leaves;
    Value *top = expand(e, atom->left, width + twos), *product = top;
    e->repeats_undef |= e->undef_leaves != outside;
    for (uint32_t i = 1; i < atom->width; i++)
        product = binary(e, OP_MUL, product,
                         binary(e, OP_ADD, top, number(e, -(Integer)i, width + twos)));
    product = resize(e, binary(e, OP_LSHR, product, number(e, twos, width + twos)), width, false);
    return atom->width == 2
               ? product
               : binary(e, OP_MUL, product, number(e, UINT64_C(0xaaaaaaaaaaaaaaab), width));
}

static Value *expand_atom(Expander *e, const Atom *atom, uint32_t width) {
    switch (atom->kind) {
    case ATOM_VALUE:
        // A ptrtoint would expose the pointer's provenance.
        return atom->is_signed ? resize(e, use_leaf(e, atom), width, true) : fail(e, width);
    case ATOM_ITERATION:
        return fail(e, width);
    case ATOM_WRAP:
        if (atom->width >= width)
            return expand(e, atom->left, width);
        if (!atom->is_signed && natural_width(atom->left) == width)
            return binary(e, OP_AND, expand(e, atom->left, width),
                          number(e, atom->range.high, width));
        return resize(e, expand(e, atom->left, atom->width), width, atom->is_signed);
    case ATOM_QUOTIENT:
    case ATOM_REMAINDER:
        return expand_division(e, atom, width);
    case ATOM_MAX:
    case ATOM_MIN:
        return expand_extreme(e, atom, width);
    case ATOM_CHOOSE:
        return expand_choose(e, atom, width);
    case ATOM_PRODUCT: {
        Value *product = expand(e, atom->factors[0]->poly, width);
        for (uint32_t i = 1; i < atom->width; i++)
            product = binary(e, OP_MUL, product, expand(e, atom->factors[i]->poly, width));
        return product;
    }
    }
    UNREACHABLE();
}

static Value *expand_term(Expander *e, const Atom *atom, Integer factor, uint32_t width) {
    Value *value = atom->kind == ATOM_VALUE ? NULL : reuse(e, atom->poly, width);
    if (!value)
        value = expand_atom(e, atom, width);
    if (factor == 1)
        return value;
    return integer_is_power_of_two(factor) && integer_length(factor) <= width
               ? binary(e, OP_SHL, value, number(e, integer_length(factor) - 1, width))
               : binary(e, OP_MUL, value, number(e, factor, width));
}

static Value *expand(Expander *e, const Poly *poly, uint32_t width) {
    if (width <= 64)
        poly = poly_reduce(e->algebra, poly, width);
    if (!poly || e->failed || e->cost > e->request->budget)
        return fail(e, width);
    const Sum *sum = &poly->sum;
    Value *total = sum->count && !poly_as_atom(poly) ? reuse(e, poly, width) : NULL;
    if (total)
        return total;
    for (uint32_t i = sum->count; i--;) {
        if (sum->terms[i].coefficient < 0)
            continue;
        Value *term = expand_term(e, sum->terms[i].atom, sum->terms[i].coefficient, width);
        total = total ? binary(e, OP_ADD, total, term) : term;
    }
    Value *constant = number(e, sum->constant, width);
    bool adds_constant = total && sum->constant;
    if (!total)
        total = constant;
    for (uint32_t i = sum->count; i--;) {
        if (sum->terms[i].coefficient < 0)
            total = binary(e, OP_SUB, total,
                           expand_term(e, sum->terms[i].atom, -sum->terms[i].coefficient, width));
    }
    return adds_constant ? binary(e, OP_ADD, total, constant) : total;
}

static Value *expand_pointer(Expander *e, const Poly *poly, Type *type, Value *base) {
    uint32_t width = scev_width(type);
    poly = poly_reduce(e->algebra, poly, width);
    const DefinedValues *defined = &e->request->defined;
    for (uint32_t i = 0; i < defined->count; i++) {
        Value *value = defined->items[i];
        if (value->type == type && may_reuse(e, value) &&
            scev_read(e->scev, value, READ_BITS) == poly &&
            (!base || scev_base(e->scev, value) == base))
            return value;
    }
    for (uint32_t i = 0; !base && poly && i < poly->sum.count; i++) {
        Value *leaf = poly->sum.terms[i].atom->value;
        base = leaf && leaf->type == type ? leaf : NULL;
    }
    // Freezing a poison base would be no help: the result must be based on the original.
    if (!base || !scev_is_defined(defined, base))
        return fail(e, width);
    const Poly *origin = scev_read(e->scev, base, READ_BITS);
    const Poly *rest = poly_subtract(e->algebra, poly, origin);
    Value *pointer = poly_as_atom(origin) ? use_leaf(e, poly_as_atom(origin)) : base;
    if (poly_equals(rest, 0))
        return pointer;
    Value *offset = expand(e, rest, width);
    e->cost++;
    return e->rehearsing ? pointer
                         : build_gep(&e->builder, type_int(e->module, 8), pointer, &offset, 1, 0);
}

// ---- Rehearsal and performance

typedef struct {
    const Poly *poly;
    const Poly *bound; // for a compare
    Type *type;
    Value *base;
} Task;

static Value *perform(Expander *e, const Task *task) {
    if (task->type)
        return type_is_ptr(task->type) ? expand_pointer(e, task->poly, task->type, task->base)
                                       : expand(e, task->poly, task->type->bits);
    Fit fit = find_fit(e, task->poly, task->bound, true);
    if (!fit.width)
        return fail(e, 1);
    Value *left = expand(e, task->poly, fit.width), *right = expand(e, task->bound, fit.width);
    return e->rehearsing
               ? left
               : build_compare(&e->builder, fit.is_signed ? ICMP_SLE : ICMP_ULE, left, right);
}

static Value *run(const Expansion *expansion, const Task *task) {
    Builder builder = builder_before(expansion->before);
    Expander plan = {.request = expansion,
                     .scev = expansion->scev,
                     .algebra = scev_algebra(expansion->scev),
                     .module = builder_module(&builder),
                     .builder = builder,
                     .rehearsing = true};
    Expander trial = plan;
    perform(&trial, task);
    if (trial.repeats_undef) {
        plan.freezes_undef = true;
        trial = plan;
        perform(&trial, task);
    }
    if (trial.failed || trial.cost > expansion->budget)
        return NULL;
    plan.rehearsing = false;
    Value *result = perform(&plan, task);
    return plan.failed ? NULL : result;
}

Value *expand_value(const Expansion *expansion, const Poly *poly, Type *type, Value *base) {
    return poly ? run(expansion, &(Task){.poly = poly, .type = type, .base = base}) : NULL;
}

Value *expand_at_most(const Expansion *expansion, const Poly *a, const Poly *b) {
    return a && b ? run(expansion, &(Task){.poly = a, .bound = b}) : NULL;
}
