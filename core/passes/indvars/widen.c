// Widens narrow counters, on demand from the extensions in their loops. An extension moves through
// arithmetic that cannot wrap, down to the counters, which get wide twins. Each narrow value with a
// twin then has its compares widened and becomes a truncation for its other users. A twin equals
// the extended narrow value wherever that is not poison.
#include "core/passes/indvars/indvars.h"

enum { DEPTH_LIMIT = 6, TWIN_SEARCH_LIMIT = 4 };

typedef struct {
    Instr *narrow;
    Instr *wide;
    bool extends[2]; // by is_signed; with neither, only its low bits are the narrow value
} Twin;

typedef struct {
    IndVars *pass;
    Map twins;
    VEC(Twin *) all;
    // The extension that is being moved.
    Type *type;
    bool is_signed;
} Widener;

Value *indvars_extend(Builder *builder, Value *value, Type *type, bool is_signed) {
    const Wide *number = const_as_int(value);
    if (number)
        return const_bits(
            type, (is_signed ? wide_sext : wide_zext)(&type->module->arena, *number, type->bits));
    Opcode opcode = is_signed ? OP_SEXT : OP_ZEXT;
    const Use *use = value->uses;
    for (uint32_t i = 0; use && i < TWIN_SEARCH_LIMIT; i++, use = use->next) {
        Instr *old = use->user;
        if (old->opcode == opcode && old->value.type == type && !old->flags &&
            old->block == builder->block && builder->before == builder->block->last)
            return &old->value;
    }
    Value *wide = build_cast(builder, opcode, value, type);
    value_name_after(wide, value, ".wide");
    return wide;
}

static Twin *twin_of(const Widener *w, const Value *value) {
    return map_get(&w->twins, (uintptr_t)value);
}

static Twin *add_twin(Widener *w, Instr *narrow, Value *wide, bool extends) {
    Twin *twin = ARENA_NEW(w->pass->arena, Twin);
    *twin = (Twin){.narrow = narrow, .wide = (Instr *)wide};
    twin->extends[w->is_signed] = extends;
    twin->extends[!w->is_signed] =
        extends && scev_prove_not_negative(w->pass->scev, narrow->block, &narrow->value);
    map_put(w->pass->arena, &w->twins, (uintptr_t)narrow, twin);
    VEC_PUSH(w->pass->arena, &w->all, twin);
    return twin;
}

// ---- What can be widened

static bool has_flag(const Widener *w, const Instr *instr) {
    switch (instr->opcode) {
    case OP_SHL:
        if (!const_as_int(instr_operand(instr, 1)) ||
            const_as_int(instr_operand(instr, 1))->small >= instr->value.type->bits)
            return false;
        break;
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_OR:
        break;
    default:
        return false;
    }
    return instr->flags & (FLAG_DISJOINT | (w->is_signed ? FLAG_NSW : FLAG_NUW));
}

// How far the number of `to` is from that of `from`, if that is a constant; otherwise NULL.
static Value *constant_distance(const Widener *w, Value *from, Value *to) {
    const Poly *distance =
        scev_operation(w->pass->scev, OP_SUB, to, from, reading_of(w->is_signed));
    return poly_is_constant(distance) ? const_int(w->type, (int64_t)distance->sum.constant) : NULL;
}

static Value *constant_step(const Widener *w, const Loop *loop, Instr *phi) {
    const Poly *number = scev_read(w->pass->scev, &phi->value, reading_of(w->is_signed));
    const Poly *start, *step;
    return scev_recurrence(w->pass->scev, &phi->value) &&
                   poly_as_affine(w->pass->algebra, number, loop, &start, &step) &&
                   poly_is_constant(step) &&
                   integer_length(step->sum.constant) <= phi->value.type->bits
               ? const_int(w->type, (int64_t)step->sum.constant)
               : NULL;
}

// Which operand of a flagged increment is its invariant step; -1 for any other increment.
static int step_operand(const Widener *w, const Loop *loop, const Instr *phi, const Instr *next) {
    if (!next || (next->opcode != OP_ADD && next->opcode != OP_SUB) || !has_flag(w, next))
        return -1;
    int step = next->opcode == OP_SUB || instr_operand(next, 0) == &phi->value;
    return instr_operand(next, !step) == &phi->value &&
                   loop_is_invariant(w->pass->forest, loop, instr_operand(next, step))
               ? step
               : -1;
}

static Instr *increment_of(const Widener *w, const Loop *loop, const Instr *phi) {
    return value_as_instr(phi_value_for(phi, scev_trips(w->pass->scev, loop)->latch));
}

static bool can_widen(const Widener *w, Value *value, uint32_t depth) {
    const Twin *twin = twin_of(w, value);
    if (twin)
        return twin->extends[w->is_signed] && twin->wide->value.type == w->type;
    Instr *instr = value_as_instr(value);
    const Loop *loop = instr ? loop_of(w->pass->forest, instr->block) : NULL;
    if (!loop || !depth)
        return false;
    if (instr->opcode == OP_PHI)
        return instr->block == loop->header && scev_trips(w->pass->scev, loop)->latch &&
               (step_operand(w, loop, instr, increment_of(w, loop, instr)) >= 0 ||
                constant_step(w, loop, instr));
    if (!has_flag(w, instr))
        return instr->opcode == OP_ADD && const_as_int(instr_operand(instr, 1)) &&
               can_widen(w, instr_operand(instr, 0), depth - 1) &&
               constant_distance(w, instr_operand(instr, 0), value);
    bool reaches_counter = false;
    for (uint32_t i = 0; i < 2; i++) {
        if (can_widen(w, instr_operand(instr, i), depth - 1))
            reaches_counter = true;
        else if (!loop_is_invariant(w->pass->forest, loop, instr_operand(instr, i)))
            return false;
    }
    return reaches_counter;
}

// ---- Making twins

static Value *widen(Widener *w, Instr *instr, uint32_t depth);

// Extends it outside as many of the loops around `user` as its definition allows.
static Value *extend_for(const Widener *w, Value *value, Instr *user) {
    for (const Loop *loop = loop_of(w->pass->forest, user->block);
         value_is_local(value) && loop && loop_is_invariant(w->pass->forest, loop, value) &&
         scev_trips(w->pass->scev, loop)->preheader;
         loop = loop->parent)
        user = scev_trips(w->pass->scev, loop)->preheader->last;
    Builder builder = builder_before(user);
    return indvars_extend(&builder, value, w->type, w->is_signed);
}

static Value *wide_operand(Widener *w, Value *value, Instr *user, uint32_t depth) {
    return can_widen(w, value, depth) ? widen(w, (Instr *)value, depth)
                                      : extend_for(w, value, user);
}

// The narrow result fits, so the wide one is far from wrapping.
static Value *widen_arithmetic(Widener *w, Instr *instr, uint32_t depth) {
    Value *left = wide_operand(w, instr_operand(instr, 0), instr, depth - 1), *right;
    if (twin_of(w, &instr->value) && twin_of(w, &instr->value)->wide->value.type == w->type &&
        twin_of(w, &instr->value)->extends[w->is_signed])
        return &twin_of(w, &instr->value)->wide->value;
    uint32_t flags = instr->opcode == OP_OR ? FLAG_DISJOINT : FLAG_NSW;
    if (has_flag(w, instr)) {
        right = wide_operand(w, instr_operand(instr, 1), instr, depth - 1);
        flags |= instr->flags & FLAG_NUW;
    } else {
        right = constant_distance(w, instr_operand(instr, 0), &instr->value);
    }
    Builder builder = builder_before(instr);
    Value *wide = build_binary(&builder, instr->opcode, left, right, flags);
    value_name_after(wide, &instr->value, ".wide");
    if (!twin_of(w, &instr->value))
        add_twin(w, instr, wide, true);
    return wide;
}

static Value *widen_counter(Widener *w, Instr *phi, uint32_t depth) {
    const Loop *loop = loop_of(w->pass->forest, phi->block);
    const TripCounts *trips = scev_trips(w->pass->scev, loop);
    Instr *wide = instr_new(w->pass->function, OP_PHI, w->type, 0),
          *next = increment_of(w, loop, phi);
    instr_insert(wide, phi->block, phi);
    instr_set_metadata(wide, MD_DBG, instr_metadata(phi, MD_DBG));
    value_set_name(&wide->value, "indvars.iv");
    const Twin *twin = add_twin(w, phi, &wide->value, true);
    phi_add(
        wide,
        wide_operand(w, phi_value_for(phi, trips->preheader), trips->preheader->last, depth - 1),
        trips->preheader);
    Value *wide_next;
    if (step_operand(w, loop, phi, next) >= 0) {
        wide_next = widen_arithmetic(w, next, MAX(depth - 1, 1));
    } else {
        Value *step = constant_step(w, loop, phi);
        bool is_placed = next->opcode != OP_PHI && !twin_of(w, &next->value);
        uint32_t flags = w->type->bits > phi->value.type->bits + 1 ? FLAG_NSW : 0;
        if (flags && twin->extends[0] && !wide_is_negative(*const_as_int(step)))
            flags |= FLAG_NUW;
        Builder builder = builder_before(is_placed ? next : trips->latch->last);
        wide_next = build_binary(&builder, OP_ADD, &wide->value, step, flags);
        if (is_placed)
            add_twin(w, next, wide_next, constant_distance(w, &phi->value, &next->value) == step);
    }
    value_set_name(wide_next, "indvars.iv.next");
    phi_add(wide, wide_next, trips->latch);
    indvars_note(w->pass, "indvars.counters widened");
    return &wide->value;
}

static Value *widen(Widener *w, Instr *instr, uint32_t depth) {
    const Twin *twin = twin_of(w, &instr->value);
    if (twin)
        return &twin->wide->value;
    return instr->opcode == OP_PHI ? widen_counter(w, instr, depth)
                                   : widen_arithmetic(w, instr, depth);
}

static void move_extension(Widener *w, Instr *extension) {
    Value *narrow = instr_operand(extension, 0);
    const Twin *twin = twin_of(w, narrow);
    w->type = twin ? twin->wide->value.type : extension->value.type;
    w->is_signed = extension->opcode == OP_SEXT;
    if (!can_widen(w, narrow, DEPTH_LIMIT)) {
        w->is_signed = !w->is_signed;
        if (!can_widen(w, narrow, DEPTH_LIMIT) ||
            !((extension->flags & FLAG_NNEG) ||
              scev_prove_not_negative(w->pass->scev, extension->block, narrow)))
            return;
    }
    Value *wide = widen(w, (Instr *)narrow, DEPTH_LIMIT);
    Builder builder = builder_before(extension);
    indvars_replace(w->pass, extension,
                    build_resize(&builder, wide, extension->value.type, w->is_signed),
                    "indvars.extensions removed");
}

// ---- The other users of narrow values

// Sign extension keeps both orders, and zero extension only the unsigned one.
static void widen_compare(Widener *w, const Twin *twin, Use *use) {
    Instr *compare = use->user;
    Value *other = instr_operand(compare, !use_index(use));
    const Twin *other_twin = twin_of(w, other);
    const Loop *loop = loop_of(w->pass->forest, compare->block);
    if (!loop || indvars_queued(w->pass, compare) ||
        (!other_twin && !loop_is_invariant(w->pass->forest, loop, other)))
        return;
    w->type = twin->wide->value.type;
    w->is_signed = twin->extends[true] && (!other_twin || other_twin->extends[true]);
    if (!twin->extends[w->is_signed] || (!w->is_signed && predicate_is_signed(compare->predicate)))
        return;
    Value *operands[2];
    operands[use_index(use)] = &twin->wide->value;
    operands[!use_index(use)] = wide_operand(w, other, compare, 0);
    Builder builder = builder_before(compare);
    Value *wide = build_compare(&builder, compare->predicate, operands[0], operands[1]);
    value_as_instr(wide)->flags = compare->flags;
    value_name_after(wide, &compare->value, "");
    value_set_name(&compare->value, NULL);
    indvars_replace(w->pass, compare, wide, "indvars.compares widened");
}

static void retire(Widener *w, const Twin *twin) {
    Instr *narrow = twin->narrow;
    Builder builder = narrow->opcode == OP_PHI
                          ? indvars_after_phis(w->pass, loop_of(w->pass->forest, narrow->block))
                          : builder_before(narrow);
    builder.location = instr_metadata(narrow, MD_DBG);
    Value *trunc = build_cast(&builder, OP_TRUNC, &twin->wide->value, narrow->value.type);
    value_as_instr(trunc)->flags =
        (twin->extends[0] ? FLAG_NUW : 0) | (twin->extends[1] ? FLAG_NSW : 0);
    value_name_after(trunc, &narrow->value, "");
    value_set_name(&narrow->value, NULL);
    indvars_replace(w->pass, narrow, trunc, NULL);
}

// ---- The stage

static bool is_candidate(const IndVars *pass, const Instr *instr) {
    if ((instr->opcode != OP_SEXT && instr->opcode != OP_ZEXT) || !scev_width(instr->value.type))
        return false;
    const Instr *narrow = value_as_instr(instr_operand(instr, 0));
    return narrow &&
           (narrow->opcode == OP_PHI || opcode_table[narrow->opcode].form == FORM_BINARY) &&
           layout_is_native_width(&function_module(pass->function)->layout,
                                  instr->value.type->bits);
}

InstrList indvars_find_extensions(const IndVars *pass) {
    InstrList found = {0};
    BlockSpan order = pass->forest->tree->cfg->order;
    for (uint32_t i = 0; i < order.count; i++) {
        Instr *first = loop_of(pass->forest, order.items[i]) ? order.items[i]->first : NULL;
        for (Instr *instr = first; instr; instr = instr->next) {
            if (is_candidate(pass, instr))
                VEC_PUSH(pass->arena, &found, instr);
        }
    }
    return found;
}

void indvars_widen(IndVars *pass, const InstrList *extensions) {
    Widener w = {.pass = pass};
    // A counter gets one twin, so the widest extensions choose first.
    for (uint32_t round = 0; round < 2; round++) {
        for (uint32_t i = 0; i < extensions->count; i++) {
            if ((extensions->items[i]->value.type->bits < 64) == round)
                move_extension(&w, extensions->items[i]);
        }
    }
    for (uint32_t i = 0; i < w.all.count; i++) {
        for (Use *use = w.all.items[i]->narrow->value.uses; use; use = use->next) {
            if (use->user->opcode == OP_ICMP)
                widen_compare(&w, w.all.items[i], use);
        }
    }
    for (uint32_t i = 0; i < w.all.count; i++)
        retire(&w, w.all.items[i]);
}
