// Language Reference: "'load' Instruction", "'store' Instruction", "Vector Type".
#include "verify/prove/bounded/chunk.h"

#include "verify/prove/bounded/history.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/semantics/lanes.h"

static Term slice_field(Terms *terms, Term field, uint32_t unit, uint32_t from, uint32_t size) {
    if (field->bits == unit)
        return field;
    Term all = term_extract(terms, field, from * unit, size * unit);
    Term first = term_extract(terms, all, 0, unit);
    for (uint32_t i = 1; i < size; i++)
        if (term_extract(terms, all, i * unit, unit) != first)
            return all;
    return first;
}

Scalar chunk_slice(Encoding *encoding, Scalar bytes, uint32_t from, uint32_t size) {
    Terms *terms = encoding->terms;
    Term provenance = slice_field(terms, bytes.provenance, encoding->provenance_bits, from, size);
    return (Scalar){term_extract(terms, bytes.bits, 8 * from, 8 * size),
                    term_extract(terms, bytes.undef, 8 * from, 8 * size),
                    slice_field(terms, bytes.poison, 1, from, size), provenance,
                    term_is_false(provenance) ? 0 : bytes.reach};
}

// `fields` run from the highest address down, as `parts` run up.
static Term join_field(Terms *terms, Term *fields, const Scalar *parts, uint32_t count,
                       uint32_t unit) {
    bool uniform = fields[0]->bits == unit;
    for (uint32_t i = 1; i < count; i++)
        uniform &= fields[i] == fields[0];
    if (uniform)
        return fields[0];
    for (uint32_t i = 0; i < count; i++)
        fields[i] = scalar_spread(terms, fields[i], unit, chunk_size(parts[count - 1 - i]));
    return term_concat_all(terms, count, fields);
}

Scalar chunk_join(Encoding *encoding, const Scalar *parts, uint32_t count) {
    Terms *terms = encoding->terms;
    if (count == 1)
        return parts[0];
    Term *bits = ARENA_ARRAY(encoding->arena, Term, 4 * count);
    Term *undef = bits + count;
    Term *poison = undef + count;
    Term *provenance = poison + count;
    Reach reach = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Scalar *part = &parts[count - 1 - i];
        bits[i] = part->bits;
        undef[i] = part->undef;
        poison[i] = part->poison;
        provenance[i] = part->provenance;
        reach |= part->reach;
    }
    Scalar joined = {.reach = reach};
    joined.bits = term_concat_all(terms, count, bits);
    joined.undef = term_concat_all(terms, count, undef);
    joined.poison = join_field(terms, poison, parts, count, 1);
    joined.provenance = join_field(terms, provenance, parts, count, encoding->provenance_bits);
    return joined;
}

Scalar chunk_repeat(Encoding *encoding, Scalar byte, uint32_t count) {
    byte.bits = scalar_spread(encoding->terms, byte.bits, 8, count);
    byte.undef = scalar_spread(encoding->terms, byte.undef, 8, count);
    return byte;
}

// Between an integer and its bytes, in either direction.
static Scalar in_byte_order(Encoding *encoding, const Type *type, Scalar bytes) {
    uint32_t size = chunk_size(bytes);
    if (!type->module->layout.big_endian || size == 1)
        return bytes;
    Scalar *parts = ARENA_ARRAY(encoding->arena, Scalar, size);
    for (uint32_t i = 0; i < size; i++)
        parts[i] = chunk_slice(encoding, bytes, size - 1 - i, 1);
    return chunk_join(encoding, parts, size);
}

// The integer that `count` lanes share, where they are not whole bytes.
static Scalar pack_lanes(Encoding *encoding, const LaneSlot *slots, const Scalar *lanes,
                         uint32_t count) {
    Terms *terms = encoding->terms;
    uint32_t bits = 8 * slots->size;
    encoding->approximate = true;
    Scalar whole = scalar_undef(encoding, bits);
    whole.poison = term_u64(terms, slots->size, 0);
    for (uint32_t i = 0; i < count; i++) {
        Term shift = term_u64(terms, bits, slots[i].shift);
        Term defined = term_zext(terms, term_not(terms, lanes[i].undef), bits);
        uint32_t first = slots[i].shift / 8;
        uint32_t span = (slots[i].shift + slots[i].bits - 1) / 8 + 1 - first;
        Term poison = term_zext(terms, scalar_spread(terms, lanes[i].poison, 1, span), slots->size);
        whole.bits = term_or(terms, whole.bits,
                             term_shl(terms, term_zext(terms, lanes[i].bits, bits), shift));
        whole.undef =
            term_and(terms, whole.undef, term_not(terms, term_shl(terms, defined, shift)));
        whole.poison = term_or(terms, whole.poison,
                               term_shl(terms, poison, term_u64(terms, slots->size, first)));
    }
    if (count == 1)
        whole.poison = lanes->poison;
    return whole;
}

Scalar chunk_of_value(Side *side, const Type *type, Scalars lanes) {
    Encoding *encoding = side->encoding;
    uint64_t size = type_store_size(type);
    if (size > LONGEST_RUN)
        encoding_refuse(encoding, "a value of more than %d bytes is not modelled", LONGEST_RUN);
    LaneLayout layout = lanes_layout(side->arena, type);
    Scalars parts = {0};
    uint64_t end = 0;
    for (uint32_t i = 0, count; i < layout.count; i += count) {
        const LaneSlot *slot = &layout.items[i];
        for (count = 1; i + count < layout.count && slot[count].offset == slot->offset;)
            count++;
        Scalar part =
            slot->bits % 8 ? pack_lanes(encoding, slot, lanes.items + i, count) : lanes.items[i];
        if (type_is_ptr(slot->type))
            part.bits = pointer_address(side, part);
        if (slot->offset > end)
            VEC_PUSH(side->arena, &parts, scalar_undef(encoding, 8 * (slot->offset - end)));
        VEC_PUSH(side->arena, &parts, in_byte_order(encoding, type, part));
        end = slot->offset + slot->size;
    }
    if (size > end)
        VEC_PUSH(side->arena, &parts, scalar_undef(encoding, 8 * (size - end)));
    return chunk_join(encoding, parts.items, parts.count);
}

// A pointer keeps a provenance that all its bytes have.
static Scalar as_pointer(Side *side, Scalar lane, Scalar bytes) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    uint32_t unit = encoding->provenance_bits;
    Term first = term_extract(terms, bytes.provenance, 0, unit);
    Term same = term_equal(terms, bytes.provenance,
                           scalar_spread(terms, first, unit, bytes.provenance->bits / unit));
    lane.provenance = term_ite(terms, same, first, encoding->no_provenance);
    lane.reach = bytes.reach;
    lane.bits = term_sub(terms, lane.bits, pointer_origin(side, lane));
    return lane;
}

Scalars chunk_to_value(Side *side, const Type *type, Scalar bytes) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    LaneLayout layout = operand_layout(encoding, type);
    Scalars lanes = {0};
    for (uint32_t i = 0; i < layout.count; i++) {
        const LaneSlot *slot = &layout.items[i];
        Scalar whole = in_byte_order(
            encoding, type, chunk_slice(encoding, bytes, (uint32_t)slot->offset, slot->size));
        // The result is undefined unless a store of this type wrote it, which is not tracked.
        encoding->approximate |= slot->bits % 8 != 0;
        uint32_t first = slot->shift / 8;
        Scalar own =
            chunk_slice(encoding, whole, first, (slot->shift + slot->bits + 7) / 8 - first);
        Scalar lane =
            scalar_plain(encoding, term_extract(terms, whole.bits, slot->shift, slot->bits));
        lane.undef = term_extract(terms, whole.undef, slot->shift, slot->bits);
        lane.poison = term_distinct(terms, own.poison, term_u64(terms, own.poison->bits, 0));
        if (type_is_ptr(slot->type))
            lane = as_pointer(side, lane, own);
        else
            pointer_expose(side, own.reach);
        VEC_PUSH(side->arena, &lanes, lane);
    }
    return lanes;
}
