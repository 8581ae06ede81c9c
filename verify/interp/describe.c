#include "verify/interp/describe.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SHOWN_LANE_LIMIT = 32 };

void describe_object(Buffer *out, Printer *printer, const Object *object) {
    object = object->base;
    if (!object->maker) {
        buffer_printf(out, "object%u", object->number);
        return;
    }
    print_operand(out, printer, object->maker);
}

static void describe_pointer(Buffer *out, Printer *printer, const Machine *machine,
                             const Cell *cell) {
    if (cell->object <= PROVENANCE_ANY) {
        if (cell->bits == 0)
            buffer_puts(out, "null");
        else
            buffer_printf(out, "0x%" PRIx64 "%s", cell->bits,
                          cell->object ? "" : " with no provenance");
        return;
    }
    const Object *object = machine_object(machine, cell->object)->base;
    int64_t offset = (int64_t)(cell->bits - object->address);
    buffer_putc(out, '&');
    describe_object(out, printer, object);
    if (offset)
        buffer_printf(out, " %c %" PRIu64, offset < 0 ? '-' : '+',
                      offset < 0 ? 0 - (uint64_t)offset : (uint64_t)offset);
}

static void describe_float(Buffer *out, TypeKind format, uint64_t bits) {
    double value = float_to_double(format, bits);
    if (isnan(value)) {
        buffer_puts(out, "NaN");
        if (bits != float_preferred_nan(format))
            buffer_printf(out, " (0x%" PRIX64 ")", bits);
        return;
    }
    size_t start = out->length;
    for (int digits = 6; digits <= 17; digits++) {
        out->length = start;
        buffer_printf(out, "%.*g", digits, value);
        if (float_from_double(format, strtod(buffer_text(out) + start, NULL)) == bits)
            break;
    }
    if (!strpbrk(buffer_text(out) + start, ".en"))
        buffer_puts(out, ".0");
}

static void describe_number(Buffer *out, const Type *type, Wide bits) {
    if (float_is_modelled(type->kind))
        describe_float(out, type->kind, bits.small);
    else if (type->bits == 1)
        buffer_puts(out, bits.small ? "true" : "false");
    else
        wide_print(out, bits, type_is_int(type));
}

static void describe_lane(Buffer *out, Printer *printer, const Machine *machine,
                          const LaneSlot *slot, const Cell *cells) {
    Arena arena = {0};
    Lane lane = lane_read(&arena, cells, slot->bits);
    const char *kind = lane.state & CELL_UNDEF ? "undef" : "some fixed value";
    if (lane.state & CELL_POISON) {
        buffer_puts(out, lane.state & CELL_STALE ? "a stale reference" : "poison");
    } else if (!lane.state && type_is_ptr(slot->type)) {
        describe_pointer(out, printer, machine, cells);
    } else if (!lane.state) {
        describe_number(out, slot->type, lane.bits);
    } else if ((lane.state & CELL_NAN) ||
               (wide_is_all_ones(lane.loose) && (slot->bits == 1 || !(lane.state & CELL_EITHER)))) {
        buffer_puts(out, lane.state & CELL_NAN ? "any NaN" : kind);
    } else if (lane.state & CELL_EITHER) {
        describe_number(out, slot->type, lane.bits);
        buffer_puts(out, " or ");
        describe_number(out, slot->type, wide_xor(&arena, lane.bits, lane.loose));
    } else {
        buffer_printf(out, "0x%" PRIx64 " with %s in bits 0x%" PRIx64, cells->bits & ~cells->loose,
                      kind, cells->loose);
    }
    arena_free(&arena);
}

void describe_value(Buffer *out, Printer *printer, const Machine *machine, const Type *type,
                    const Cell *cells) {
    const Shape *shape = machine_shape(machine, type);
    const char *brackets = type_is_vector(type) ? "<>" : type_is_aggregate(type) ? "{}" : NULL;
    if (brackets)
        buffer_putc(out, brackets[0]);
    for (uint32_t i = 0; i < MIN(shape->lanes.count, SHOWN_LANE_LIMIT); i++) {
        buffer_puts(out, i ? ", " : "");
        describe_lane(out, printer, machine, &shape->lanes.items[i], cells + shape->first[i]);
    }
    buffer_puts(out, shape->lanes.count > SHOWN_LANE_LIMIT ? ", ..." : "");
    if (brackets)
        buffer_putc(out, brackets[1]);
}

bool describe_position(Buffer *out, const Instr *instr) {
    SourcePosition position = debug_position(instr);
    if (!position.file || !position.line)
        return false;
    size_t length = strlen(position.file);
    buffer_write(out, position.file + 1, length >= 2 ? length - 2 : 0);
    buffer_printf(out, position.column ? ":%u:%u" : ":%u", position.line, position.column);
    return true;
}
