// Chooses the value that holds a partition. Memory tracks poison and provenance byte by byte; a
// value has one poison bit for each lane, and provenance only in pointers. The choice must lose
// nothing that some read could see:
//
// - Lanes are as fine as the writes, so poison never spreads to bytes that were written apart.
//   Masks on one integer do as well where nothing that is written can be poison.
// - Bytes that are copied in may be poison in any pattern, so lanes are then as fine as the reads.
// - Where a pointer may be written and read back, the lanes are pointers.
// - No type holds all that bytes can, so what is copied in and copied out stays in memory.
#include "core/passes/sroa/sroa.h"

#include "core/ir/effects.h"

// Larger partitions are held in a value only where the program has a type for them.
enum { SIZE_LIMIT = 256 };

typedef struct {
    uint64_t size;
    bool has[SLICE_INDIRECT + 1];
    bool is_pinned;
    bool fills_with_zero; // every fill does
    Type *whole_type;     // of an access to all the bytes: an aggregate, if any is one
} Survey;

static uint64_t gcd(uint64_t a, uint64_t b) {
    while (b) {
        uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

bool sroa_is_plain(const Type *type) {
    const Type *scalar = type_scalar(type);
    if (type_is_ptr(scalar))
        return !type_is_non_integral(scalar) && type_bits(scalar) % 8 == 0;
    return (type_is_int(scalar) || (type_is_float(scalar) && scalar->kind != TYPE_PPC_FP128)) &&
           type_bits(type) % 8 == 0;
}

static bool holds_pointers(const Type *type) {
    return type && type_is_ptr(type_scalar(type));
}

// The value of a store, or the byte of a fill; otherwise NULL.
static Value *written_value(const Piece *piece) {
    const Instr *user = piece->slice->use->user;
    if (piece->slice->kind == SLICE_FILL)
        return call_argument(user, 1);
    return piece->slice->kind == SLICE_STORE ? instr_operand(user, 0) : NULL;
}

static Survey survey_of(const Partition *partition) {
    Survey survey = {.size = partition->end - partition->begin, .fills_with_zero = true};
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        survey.has[piece->slice->kind] = true;
        survey.is_pinned |= piece->slice->pinned;
        if (piece->slice->kind == SLICE_FILL)
            survey.fills_with_zero &= const_is_zero(written_value(piece));
        if (piece->type && piece->size == survey.size &&
            (!survey.whole_type || type_is_aggregate(piece->type)))
            survey.whole_type = piece->type;
    }
    return survey;
}

static bool has_target_type(const Type *type) {
    if (type->kind == TYPE_STRUCT) {
        for (uint64_t i = 0; i < type->count; i++) {
            if (has_target_type(type->members[i]))
                return true;
        }
        return false;
    }
    if (type->kind == TYPE_ARRAY || type_is_vector(type))
        return has_target_type(type->element);
    return type->kind == TYPE_TARGET || type->kind == TYPE_X86_AMX;
}

// Every access is to the whole partition with one type, or to a member of that type.
static bool fits_own_type(const Partition *partition, const Survey *survey) {
    Type *type = survey->whole_type;
    if (!type)
        return false;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        MemberPath path;
        if (piece->type ? !sroa_find_member(type, piece->offset, piece->type, &path)
                        : piece->size != survey->size || has_target_type(type))
            return false;
    }
    // A value drops its padding, and the padding of a member that is stored alone.
    if (!survey->has[SLICE_FILL] ||
        (sroa_is_plain(type) && !holds_pointers(type) && survey->size <= SIZE_LIMIT))
        return true;
    return survey->fills_with_zero && (!survey->has[SLICE_COPY_OUT] || type_is_ptr(type));
}

// The bytes of an access that are poison together.
static uint64_t lane_size(const Piece *piece) {
    if (!piece->type || !type_is_vector(piece->type))
        return piece->size;
    uint64_t bits = type_bits(piece->type->element);
    return bits % 8 ? 1 : bits / 8;
}

// The size of the lanes that the writes need or, with `of_all`, that every access can address.
static uint64_t grain_of(const Partition *partition, const Survey *survey, bool of_all) {
    uint64_t grain = survey->size;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        if (!slice_reads(piece->slice) || survey->has[SLICE_COPY_IN])
            grain = gcd(gcd(grain, piece->offset), lane_size(piece));
        else if (of_all)
            grain = gcd(gcd(grain, piece->offset), piece->size);
    }
    return grain;
}

// The type of the pointers whose provenance may pass through the partition, or NULL.
static Type *passing_pointer(const Partition *partition, const Survey *survey) {
    Type *written = NULL;
    Type *read = NULL;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        if (holds_pointers(piece->type))
            *(slice_reads(piece->slice) ? &read : &written) = type_scalar(piece->type);
    }
    if (read && (written || survey->has[SLICE_COPY_IN]))
        return read;
    return survey->has[SLICE_COPY_OUT] ? written : NULL;
}

static bool fits_pointers(const Partition *partition, const Survey *survey, const Type *pointer) {
    uint64_t width = type_store_size(pointer);
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        const Value *written = written_value(piece);
        if (holds_pointers(piece->type)) {
            if (type_scalar(piece->type) != pointer)
                return false;
        } else if (piece->slice->kind == SLICE_COPY_OUT) {
            if (piece->size % width)
                return false;
        } else if (written && survey->has[SLICE_COPY_OUT] && !const_is_zero(written) &&
                   !const_is(written, CONST_UNDEF)) {
            return false; // a number would be copied out as a pointer
        }
    }
    return true;
}

static bool can_use_masks(const Sroa *sroa, const Partition *partition, const Survey *survey) {
    if (survey->has[SLICE_COPY_IN] ||
        !layout_is_native_width(&sroa->module->layout, 8 * survey->size))
        return false;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        const Value *written = written_value(piece);
        if ((piece->type && type_is_vector(piece->type)) ||
            (written && !value_is_never_poison(written)))
            return false;
    }
    return true;
}

// The program's own type for numbers of that size, or else an integer.
static Type *lane_type(const Sroa *sroa, const Partition *partition, uint64_t grain) {
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Type *type = partition->pieces.items[i].type;
        Type *scalar = type ? type_scalar(type) : NULL;
        if (scalar && !type_is_ptr(scalar) && type_bits(scalar) == 8 * grain)
            return scalar;
    }
    return sroa_bytes_type(sroa->module, grain);
}

static void choose_by_bytes(const Sroa *sroa, Partition *partition, const Survey *survey) {
    if (survey->size > SIZE_LIMIT)
        return;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Type *type = partition->pieces.items[i].type;
        if (type && !type_is_int(type) && !sroa_is_plain(type))
            return;
    }
    bool is_uniform = grain_of(partition, survey, false) == survey->size;
    uint64_t grain = grain_of(partition, survey, true);
    // A vector is read by lanes even where its bytes are all poison together.
    if (is_uniform && !(survey->whole_type && type_is_vector(survey->whole_type)))
        grain = survey->size;
    Type *lane = passing_pointer(partition, survey);
    if (lane) {
        if (grain % type_store_size(lane) || !fits_pointers(partition, survey, lane))
            return;
        grain = type_store_size(lane);
    } else if (can_use_masks(sroa, partition, survey)) {
        grain = survey->size;
    }
    lane = lane ? lane : lane_type(sroa, partition, grain);
    partition->holding = grain == survey->size ? HOLD_SCALAR : HOLD_LANES;
    partition->type = grain == survey->size ? lane : type_vector(lane, survey->size / grain, false);
}

void sroa_choose_holding(Sroa *sroa, Partition *partition) {
    Survey survey = survey_of(partition);
    partition->holding = HOLD_MEMORY;
    if (survey.is_pinned || (survey.has[SLICE_COPY_IN] && survey.has[SLICE_COPY_OUT]))
        return;
    if (!survey.has[SLICE_LOAD] && !survey.has[SLICE_COPY_OUT]) {
        partition->holding = HOLD_NOTHING;
    } else if (fits_own_type(partition, &survey)) {
        partition->type = survey.whole_type;
        partition->holding = type_is_aggregate(partition->type) ? HOLD_MEMBERS : HOLD_SCALAR;
    } else {
        choose_by_bytes(sroa, partition, &survey);
    }
}
