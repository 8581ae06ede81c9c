#include "verify/prove/bounded/choice.h"

enum { TRAITS_KNOWN = 16 };

static Term add_choice(Encoding *encoding, Choice choice, uint32_t bits) {
    static const char *const names[2][3] = {{"target_undef", "target_pinned", "target_frozen"},
                                            {"source_undef", "source_pinned", "source_frozen"}};
    choice.value =
        term_tagged_variable(encoding->terms, sort_bits(bits), names[choice.is_source][choice.life],
                             encoding->choices.count + 1);
    VEC_PUSH(encoding->arena, &encoding->choices, choice);
    return choice.value;
}

Term choice_new(Side *side, ChosenKind kind, ChoiceLife life, Term about, uint32_t bits,
                const Origin *origin) {
    return add_choice(side->encoding, (Choice){NULL, about, kind, life, side->is_source, origin},
                      bits);
}

void choice_offer(Side *side, ChosenKind kind, Term about, Term value) {
    VEC_PUSH(side->arena, &side->encoding->choices,
             (Choice){value, about, kind, LIFE_FROZEN, false, NULL});
}

Term choice_location(Encoding *encoding, uint32_t bits) {
    Choice choice = {.about = encoding->no, .kind = CHOSEN_LOCATION, .life = LIFE_PINNED};
    return add_choice(encoding, choice, bits);
}

const Origin *choice_origin(Side *side, uint32_t operand, uint32_t lane) {
    if (side->is_source || !side->instr)
        return NULL;
    Origin origin = {side->instr, operand, lane, side_guard(side)};
    return arena_copy(side->arena, &origin, sizeof origin);
}

const Choice *choice_of(const Encoding *encoding, Term term) {
    return term->op == TERM_VARIABLE && term->detail ? &encoding->choices.items[term->detail - 1]
                                                     : NULL;
}

// A pinned choice cannot change a defined run, so each side has it when that suits a proof.
bool choice_is_late(const Choice *choice) {
    return choice->life == LIFE_OPEN || choice->kind == CHOSEN_LOCATION ||
           (choice->life == LIFE_PINNED && choice->is_source);
}

static uint8_t own_traits(const Encoding *encoding, Term term) {
    const Choice *choice = choice_of(encoding, term);
    if (!choice)
        return TRAITS_KNOWN;
    bool is_per_element = choice->kind == CHOSEN_FLOAT && choice->life == LIFE_PINNED;
    return TRAITS_KNOWN | (choice->life == LIFE_OPEN ? HAS_OPEN : 0) |
           (is_per_element ? HAS_PER_ELEMENT : 0) | (choice_is_late(choice) ? HAS_LATE : 0) |
           (choice->is_source ? HAS_SOURCE_CHOICE : 0);
}

uint32_t choice_traits(Encoding *encoding, Term term) {
    if (term_is_constant(term) || !encoding->choices.count)
        return 0;
    while (encoding->traits.count <= term->id)
        VEC_PUSH(encoding->arena, &encoding->traits, 0);
    uint8_t *traits = encoding->traits.items;
    TermList stack = {0};
    if (!traits[term->id])
        VEC_PUSH(encoding->arena, &stack, term);
    while (stack.count) {
        Term top = VEC_LAST(&stack);
        uint32_t height = stack.count;
        uint8_t found = own_traits(encoding, top);
        for (uint32_t i = 0; i < top->count; i++) {
            found |= traits[top->args[i]->id];
            if (!traits[top->args[i]->id])
                VEC_PUSH(encoding->arena, &stack, top->args[i]);
        }
        if (stack.count == height)
            traits[VEC_POP(&stack)->id] = found;
    }
    return traits[term->id] & ~TRAITS_KNOWN;
}

Term choice_varies(Encoding *encoding, Term term) {
    Terms *terms = encoding->terms;
    Term varies = encoding->no;
    TermMap seen = {0};
    TermList stack = {0};
    VEC_PUSH(encoding->arena, &stack, term);
    while (stack.count) {
        Term top = VEC_POP(&stack);
        if (!(choice_traits(encoding, top) & HAS_OPEN) || term_map_get(&seen, top))
            continue;
        encoding_charge(encoding, 1);
        term_map_put(terms, &seen, top, top);
        const Choice *choice = choice_of(encoding, top);
        if (choice && choice->kind == CHOSEN_UNDEF)
            varies = term_or(terms, varies,
                             term_distinct(terms, choice->about, term_u64(terms, top->bits, 0)));
        for (uint32_t i = 0; i < top->count; i++)
            VEC_PUSH(encoding->arena, &stack, top->args[i]);
    }
    return varies;
}

static Term renewed(Encoding *encoding, const TermMap *map, Term term, ChoiceLife life) {
    uint32_t replaced = HAS_OPEN | (life == LIFE_FROZEN ? HAS_PER_ELEMENT : 0);
    return choice_traits(encoding, term) & replaced ? term_map_get(map, term) : term;
}

// Unlike term_substitute, it does not enter the parts that hold no choice to renew.
static Term renew(Side *side, TermMap *map, Term root, ChoiceLife life) {
    Encoding *encoding = side->encoding;
    TermList stack = {0};
    TermList arguments = {0};
    if (!renewed(encoding, map, root, life))
        VEC_PUSH(side->arena, &stack, root);
    while (stack.count) {
        Term top = VEC_LAST(&stack);
        uint32_t height = stack.count;
        arguments.count = 0;
        for (uint32_t i = 0; i < top->count; i++) {
            VEC_PUSH(side->arena, &arguments, renewed(encoding, map, top->args[i], life));
            if (!VEC_LAST(&arguments))
                VEC_PUSH(side->arena, &stack, top->args[i]);
        }
        if (stack.count > height)
            continue;
        stack.count--;
        if (term_map_get(map, top))
            continue;
        encoding_charge(encoding, 1);
        const Choice *old = choice_of(encoding, top);
        term_map_put(side->terms, map, top,
                     old ? choice_new(side, old->kind, life, old->about, top->bits, old->origin)
                         : term_rebuild(side->terms, top, arguments.items));
    }
    return renewed(encoding, map, root, life);
}

Scalar choice_renew(Side *side, TermMap *map, Scalar lane, ChoiceLife life) {
    lane.bits = renew(side, map, lane.bits, life);
    lane.undef = renew(side, map, lane.undef, life);
    lane.poison = renew(side, map, lane.poison, life);
    lane.provenance = renew(side, map, lane.provenance, life);
    return lane;
}

Scalars choice_renew_all(Side *side, Scalars lanes) {
    TermMap map = {0};
    Scalars copy = {ARENA_ARRAY(side->arena, Scalar, lanes.count), lanes.count, lanes.count};
    for (uint32_t i = 0; i < lanes.count; i++)
        copy.items[i] = choice_renew(side, &map, lanes.items[i], LIFE_OPEN);
    return copy;
}

Scalar choice_resolve(Side *side, Scalar lane, ChoiceLife life, const Origin *origin) {
    Terms *terms = side->terms;
    if (term_is_false(lane.undef))
        return lane;
    uint32_t bits = lane.bits->bits;
    Term chosen = choice_new(side, CHOSEN_UNDEF, life, lane.undef, bits, origin);
    lane.bits = term_or(terms, term_and(terms, lane.bits, term_not(terms, lane.undef)),
                        term_and(terms, chosen, lane.undef));
    lane.undef = term_u64(terms, bits, 0);
    return lane;
}

// "Well-Defined Values": no undef bit, no poison, and two copies agree.
Scalar choice_settle(Side *side, Scalar lane, Term needed) {
    Terms *terms = side->terms;
    TermMap map = {0};
    Scalar one = choice_renew(side, &map, lane, LIFE_PINNED);
    Term zero = term_u64(terms, lane.bits->bits, 0);
    Term varies = term_or(terms, term_distinct(terms, one.bits, lane.bits),
                          term_distinct(terms, one.provenance, lane.provenance));
    Term lacks = term_or(terms, lane.poison, term_distinct(terms, lane.undef, zero));
    side_undefined(side, term_and(terms, needed, term_or(terms, lacks, varies)));
    one.undef = zero;
    one.poison = side->encoding->no;
    return one;
}
