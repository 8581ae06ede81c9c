#include "verify/symbolic/address.h"

enum { LONGEST_CHAIN = 64 };

bool address_offset_fits(const Type *pointer, int64_t offset) {
    uint32_t bits = MIN(type_index_bits(pointer), 64);
    int64_t bound = bits > 3 ? INT64_C(1) << (bits - 3) : 1;
    return offset > -bound && offset < bound;
}

bool address_stride(const Instr *gep, Node *const *operands, Stride *stride) {
    const Type *pointer = gep->value.type;
    if (!type_is_ptr(pointer))
        return false;
    *stride = (Stride){0};
    Type *type = gep->source_type;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const Wide *index =
            operands ? node_as_int(operands[i]) : const_as_int(instr_operand(gep, i));
        if (!index || !wide_fits_i64(*index))
            return false;
        GepStep step = gep_step(&type, instr_operand(gep, i), i == 1);
        int64_t count = step.is_field ? 1 : wide_low_signed(*index), bytes = 0;
        if ((step.scalable && count) || !address_offset_fits(pointer, count) ||
            __builtin_mul_overflow(count, step.bytes, &bytes) ||
            !address_offset_fits(pointer, bytes) ||
            !address_offset_fits(pointer, stride->total += bytes))
            return false;
        stride->descends |= count < 0;
        stride->lowest = MIN(stride->lowest, stride->total);
        stride->highest = MAX(stride->highest, stride->total);
    }
    return true;
}

bool address_stays_within(const Node *pointer, const Node *ancestor, int64_t lowest,
                          int64_t highest) {
    int64_t origin = ancestor->base ? ancestor->number : 0;
    for (uint32_t steps = 0; pointer != ancestor; pointer = pointer->operands[0]) {
        Stride stride;
        if (++steps > LONGEST_CHAIN || !pointer->base ||
            !address_stride(pointer->instr, pointer->operands, &stride))
            return false;
        int64_t from = pointer->number - stride.total - origin;
        if (pointer->flags && (from + stride.lowest < lowest || from + stride.highest > highest))
            return false;
        if ((pointer->flags & FLAG_NUW) && stride.descends)
            return false;
    }
    return true;
}

static Object global_object(const Global *global) {
    if (global->kind != GLOBAL_VARIABLE || global->linkage == LINKAGE_EXTERN_WEAK ||
        global->thread_local || !type_is_sized(global->content_type) ||
        type_is_scalable(global->content_type))
        return (Object){0};
    return (Object){type_store_size(global->content_type),
                    global->align ? global->align : type_align(global->content_type)};
}

Object address_object(const Node *base) {
    Object object = {0};
    if (base->kind == NODE_SLOT) {
        object = (Object){base->size, instr_align(base->instr)};
    } else if (base->kind == NODE_INPUT && base->value->kind == VALUE_GLOBAL) {
        object = global_object(value_as_global(base->value));
    } else if (base->kind == NODE_INPUT && base->value->kind == VALUE_ARGUMENT) {
        const AttrSet *set =
            attr_list_parameter(&argument_function(base->value)->global.attrs, base->value->id);
        const Attr *copy = attr_find(set, ATTR_BYVAL);
        object.size =
            copy ? type_store_size(copy->type) : attr_number(set, ATTR_DEREFERENCEABLE, 0);
        object.align = attr_number(set, ATTR_ALIGN, 1);
    }
    object.size = MIN(object.size, INT32_MAX);
    return object;
}

void address_known_bounds(Node *pointer, int64_t *lowest, int64_t *highest) {
    int64_t low = 0, high = 0;
    *highest = MAX(*highest, (int64_t)address_object(address_of(pointer).base).size);
    for (uint32_t steps = 0; pointer->base; pointer = pointer->operands[0]) {
        Stride stride;
        if (++steps > LONGEST_CHAIN ||
            !address_stride(pointer->instr, pointer->operands, &stride) ||
            (!(pointer->flags & FLAG_INBOUNDS) && (stride.lowest || stride.highest)))
            return;
        low = MIN(low, pointer->number - stride.total + stride.lowest);
        high = MAX(high, pointer->number - stride.total + stride.highest);
    }
    *lowest = MIN(*lowest, low);
    *highest = MAX(*highest, high);
}

static Node *points_to(Graph *graph, Node *pointer, Address place, uint32_t depth) {
    Address address = address_of(pointer);
    Node *base = address.base;
    place.offset -= address.offset;
    if (base == place.base)
        return graph->truth[!place.offset];
    // The address of a private slot flows nowhere else. What points nowhere is left to the check
    // of the access, which fails on it.
    if (!base->has_slot || base->kind == NODE_SLOT)
        return graph->truth[false];
    if (node_is_if(base) && depth) {
        Node *first = points_to(graph, base->operands[1], place, depth - 1);
        Node *second = points_to(graph, base->operands[2], place, depth - 1);
        if (first == graph->truth[true] && second == graph->truth[false])
            return base->operands[0];
        return first == second ? first : graph_if(graph, base->operands[0], first, second);
    }
    Node model = {
        .kind = NODE_POINTS_TO, .type = graph->truth[0]->type, .number = place.offset, .count = 2};
    return graph_intern(graph, &model, (Node *[]){base, place.base});
}

Node *address_points_to(Graph *graph, Node *pointer, Address place) {
    enum { DEEPEST_SELECT = 4 };
    return points_to(graph, pointer, place, DEEPEST_SELECT);
}
