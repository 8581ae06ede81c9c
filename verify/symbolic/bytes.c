// The normal form of bytes: a join of parts that are not joins, in which no two neighbours continue
// each other, and in which slices are taken only of what cannot be cut otherwise.
#include "verify/symbolic/bytes.h"

enum { MOST_ELEMENTS = 256, DEEPEST_IF = 4 };

bool bytes_are_shared(const Type *type) {
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if (bytes_are_shared(type->members[i]))
            return true;
    if (type->kind == TYPE_ARRAY)
        return bytes_are_shared(type->element);
    return type_is_vector(type) && type->count > 1 && type->element->bits % 8;
}

bool bytes_has_elements(const Type *type) {
    return (type_is_aggregate(type) || type_is_vector(type)) && type->count &&
           type->count <= MOST_ELEMENTS && !type_is_scalable(type);
}

bool bytes_element_offset(const Type *type, uint64_t index, uint64_t *offset) {
    if (type_is_vector(type) && !bytes_is_whole_scalar(type->element))
        return false;
    *offset = type_is_vector(type) ? index * type_store_size(type->element)
                                   : type_member_offset(type, index);
    return true;
}

Node *bytes_fill(Graph *graph, Node *byte, uint64_t size) {
    return graph_intern(graph, &(Node){.kind = NODE_FILL, .size = size, .count = 1}, &byte);
}

static Node *all_of_type(Graph *graph, ConstantKind kind, Type *type) {
    return graph_input(graph, kind == CONST_UNDEF ? const_undef(type) : const_poison(type));
}

Node *bytes_all(Graph *graph, ConstantKind kind, uint64_t size) {
    return bytes_fill(graph, all_of_type(graph, kind, type_int(graph->module, 8)), size);
}

static bool is_splat_of_a_byte(const Node *value) {
    return node_is_op(value, OP_SHUFFLEVECTOR) && value->type->element->bits == 8 &&
           !type_is_scalable(value->type) && node_is_constant(value->operands[2], CONST_ZERO) &&
           bytes_has_elements(value->operands[0]->type);
}

Node *bytes_encode(Graph *graph, Node *value, int64_t store) {
    uint64_t size = type_store_size(value->type);
    if (is_splat_of_a_byte(value))
        return bytes_fill(graph, bytes_element(graph, value->operands[0], 0), size);
    if (bytes_is_whole_scalar(type_scalar(value->type)) &&
        (node_is_all(value, CONST_UNDEF) || node_is_all(value, CONST_POISON)))
        return bytes_all(graph, value_as_constant(value->value)->kind, size);
    Node model = {.kind = NODE_ENCODE, .size = size, .count = 1};
    if (bytes_has_elements(value->type) && value->type->count == 1 &&
        type_store_size(type_member(value->type, 0)) == size &&
        bytes_element_offset(value->type, 0, &(uint64_t){0}))
        return bytes_encode(graph, bytes_element(graph, value, 0), store);
    model.number = value->kind == NODE_INPUT ? 0 : store;
    return graph_intern(graph, &model, &value);
}

static Node *decode(Graph *graph, Type *type, Node *bytes, uint32_t depth) {
    if (bytes->kind == NODE_ENCODE && bytes->operands[0]->type == type && !bytes_are_shared(type))
        return bytes->operands[0];
    if (bytes->kind == NODE_FILL && type->kind != TYPE_TARGET) {
        const Value *byte = node_constant(bytes->operands[0]);
        if (byte && const_is_zero(byte) && !type_is_non_integral(type))
            return graph_input(graph, const_zero(type));
        if (node_is_all(bytes, CONST_UNDEF) || node_is_all(bytes, CONST_POISON))
            return all_of_type(graph, value_as_constant(byte)->kind, type);
    }
    if (bytes->kind == NODE_IF && depth)
        return graph_with_arms(graph, bytes, decode(graph, type, bytes->operands[1], depth - 1),
                               decode(graph, type, bytes->operands[2], depth - 1));
    return graph_intern(graph, &(Node){.kind = NODE_DECODE, .type = type, .count = 1}, &bytes);
}

Node *bytes_decode(Graph *graph, Type *type, Node *bytes) {
    return decode(graph, type, bytes, DEEPEST_IF);
}

Node *bytes_read(Graph *graph, Node *memory, Node *pointer, int64_t offset, uint64_t size) {
    Node model = {.kind = NODE_READ, .number = offset, .size = size, .count = 2};
    return graph_intern(graph, &model, (Node *[]){memory, pointer});
}

Node *bytes_of_constant(Graph *graph, Address address, uint64_t size) {
    const Global *global =
        address.base->kind == NODE_INPUT ? value_as_global(address.base->value) : NULL;
    if (!global || global->kind != GLOBAL_VARIABLE || !global->is_constant ||
        !global->initializer || global->externally_initialized || global_is_interposable(global))
        return NULL;
    uint64_t whole = address_object(address.base).size;
    if (address.offset < 0 || !size || size > whole || (uint64_t)address.offset > whole - size)
        return NULL;
    return bytes_slice(graph, bytes_encode(graph, graph_input(graph, global->initializer), 0),
                       (uint64_t)address.offset, size);
}

Node *bytes_write(Graph *graph, Node *memory, Node *pointer, int64_t offset, Node *bytes) {
    Node model = {.kind = NODE_WRITE, .number = offset, .count = 3};
    return graph_intern(graph, &model, (Node *[]){memory, pointer, bytes});
}

// The range if it is within one element, or within padding; otherwise NULL.
static Node *slice_of_element(Graph *graph, Node *encoded, uint64_t offset, uint64_t size) {
    Node *value = encoded->operands[0];
    if (!bytes_has_elements(value->type))
        return NULL;
    for (uint64_t i = 0, start = 0; i < value->type->count; i++) {
        if (!bytes_element_offset(value->type, i, &start))
            return NULL;
        uint64_t end = start + type_store_size(type_member(value->type, i));
        if (end <= offset || start == end)
            continue;
        if (start >= offset + size)
            break;
        if (start > offset || end < offset + size)
            return NULL;
        Node *member = bytes_encode(graph, bytes_element(graph, value, i),
                                    (int64_t)hash_mix((uint64_t)encoded->number, i + 1));
        return bytes_slice(graph, member, offset - start, size);
    }
    return bytes_all(graph, CONST_UNDEF, size);
}

static Node *slice_of_join(Graph *graph, const Node *join, uint64_t offset, uint64_t size) {
    NodeList parts = {0};
    uint64_t start = 0;
    for (uint32_t i = 0; i < join->count && start < offset + size; i++) {
        Node *part = join->operands[i];
        uint64_t from = MAX(start, offset), to = MIN(start + part->size, offset + size);
        if (from < to)
            VEC_PUSH(graph->arena, &parts, bytes_slice(graph, part, from - start, to - from));
        start += part->size;
    }
    return bytes_join(graph, parts.items, parts.count);
}

Node *bytes_slice(Graph *graph, Node *bytes, uint64_t offset, uint64_t size) {
    if (size == bytes->size)
        return bytes;
    Node *const *operands = bytes->operands;
    Node *simpler = NULL;
    switch (bytes->kind) {
    case NODE_FILL:
        return bytes_fill(graph, operands[0], size);
    case NODE_READ:
        if (bytes->flags)
            break;
        return bytes_read(graph, operands[0], operands[1], bytes->number + (int64_t)offset, size);
    case NODE_SLICE:
        return bytes_slice(graph, operands[0], (uint64_t)bytes->number + offset, size);
    case NODE_JOIN:
        return slice_of_join(graph, bytes, offset, size);
    case NODE_ENCODE:
        simpler = slice_of_element(graph, bytes, offset, size);
        break;
    default:
        break;
    }
    Node model = {.kind = NODE_SLICE, .number = (int64_t)offset, .size = size, .count = 1};
    return simpler ? simpler : graph_intern(graph, &model, &bytes);
}

// Both as one part, or NULL.
static Node *merge(Graph *graph, const Node *first, const Node *second) {
    if (first->kind != second->kind || !first->count || first->operands[0] != second->operands[0])
        return NULL;
    uint64_t size = first->size + second->size;
    if (first->kind == NODE_FILL && node_constant(first->operands[0]))
        return bytes_fill(graph, first->operands[0], size);
    if (first->number + (int64_t)first->size != second->number)
        return NULL;
    if (first->kind == NODE_SLICE)
        return bytes_slice(graph, first->operands[0], (uint64_t)first->number, size);
    if (first->kind == NODE_READ && !first->flags && !second->flags &&
        first->operands[1] == second->operands[1])
        return bytes_read(graph, first->operands[0], first->operands[1], first->number, size);
    return NULL;
}

Node *bytes_join(Graph *graph, Node *const *parts, uint32_t count) {
    if (count == 1)
        return parts[0];
    NodeList flat = {0};
    uint64_t size = 0;
    for (uint32_t i = 0; i < count; i++) {
        bool nested = parts[i]->kind == NODE_JOIN;
        for (uint32_t k = 0; k < (nested ? parts[i]->count : 1); k++) {
            Node *part = nested ? parts[i]->operands[k] : parts[i];
            Node *merged = flat.count ? merge(graph, VEC_LAST(&flat), part) : NULL;
            flat.count -= merged != NULL;
            VEC_PUSH(graph->arena, &flat, merged ? merged : part);
        }
        size += parts[i]->size;
    }
    if (flat.count == 1)
        return flat.items[0];
    return graph_intern(graph, &(Node){.kind = NODE_JOIN, .size = size, .count = flat.count},
                        flat.items);
}

uint64_t bytes_next_border(const Node *bytes, uint64_t offset) {
    uint64_t start = 0;
    for (uint32_t i = 0; bytes->kind == NODE_JOIN; start += bytes->operands[i++]->size)
        if (offset < start + bytes->operands[i]->size)
            return start + bytes_next_border(bytes->operands[i], offset - start);
    if (bytes->kind == NODE_SLICE) {
        uint64_t skipped = (uint64_t)bytes->number;
        return MIN(bytes->size, bytes_next_border(bytes->operands[0], skipped + offset) - skipped);
    }
    const Type *type = bytes->kind == NODE_ENCODE ? bytes->operands[0]->type : NULL;
    for (uint64_t i = 0; type && bytes_has_elements(type) && i < type->count; i++) {
        if (!bytes_element_offset(type, i, &start))
            break;
        uint64_t end = start + type_store_size(type_member(type, i));
        if (offset < end)
            return offset < start ? start : end;
    }
    return bytes->size;
}

// ---- Elements

// A lane index that is constant and in range.
static bool constant_lane(const Node *index, const Type *vector, uint64_t *lane) {
    const Wide *number = node_as_int(index);
    return number && (*lane = wide_saturate(*number)) < vector->count;
}

static Node *element(Graph *graph, Node *value, uint64_t index, uint32_t depth);

static Node *inserted_element(Graph *graph, const Node *insert, uint32_t depth) {
    const IndexPath *path = insert->instr->path;
    if (path->count == 1)
        return insert->operands[1];
    // The same insertion one level down.
    IndexPath *rest = arena_alloc(graph->arena, sizeof *rest + path->count * sizeof *rest->indices);
    rest->count = path->count - 1;
    memcpy(rest->indices, path->indices + 1, rest->count * sizeof *rest->indices);
    Node *inner = element(graph, insert->operands[0], path->indices[0], depth);
    Instr model = {.value.type = inner->type, .opcode = OP_INSERTVALUE, .path = rest};
    return graph_invented(graph, &model, (Node *[]){inner, insert->operands[1]}, 2);
}

static Node *shuffled_element(Graph *graph, const Node *shuffle, uint64_t index, uint32_t depth) {
    const Value *choice = const_element(shuffle->operands[2]->value, index);
    uint64_t count = shuffle->operands[0]->type->count;
    if (!choice)
        return NULL;
    if (!const_as_int(choice))
        return all_of_type(graph, CONST_POISON, shuffle->type->element);
    uint64_t lane = wide_saturate(*const_as_int(choice));
    return element(graph, shuffle->operands[lane >= count], lane % count, depth);
}

// One step towards an element of a value that is computed; NULL where there is none.
static Node *element_of_computation(Graph *graph, Node *value, uint64_t index, uint32_t depth) {
    Node *const *operands = value->operands;
    uint64_t offset = 0;
    if (value->kind == NODE_DECODE && bytes_element_offset(value->type, index, &offset)) {
        Type *type = type_member(value->type, index);
        uint64_t size = type_store_size(type);
        return size ? bytes_decode(graph, type, bytes_slice(graph, operands[0], offset, size))
                    : NULL;
    }
    if (node_is_if(value))
        return graph_with_arms(graph, value, element(graph, operands[1], index, depth / 2),
                               element(graph, operands[2], index, depth / 2));
    if (node_is_op(value, OP_SELECT) && !value->flags && node_constant(operands[0])) {
        Node *condition = element(graph, operands[0], index, depth);
        if (node_as_int(condition))
            return element(graph, operands[condition == graph->truth[true] ? 1 : 2], index, depth);
    }
    if (node_is_op(value, OP_SHUFFLEVECTOR))
        return shuffled_element(graph, value, index, depth);
    if (node_is_op(value, OP_BITCAST) && bytes_is_whole_scalar(type_scalar(value->type)) &&
        bytes_is_whole_scalar(type_scalar(operands[0]->type)))
        return element(graph, bytes_decode(graph, value->type, bytes_encode(graph, operands[0], 0)),
                       index, depth);
    if (node_is_op(value, OP_INTTOPTR) || node_is_op(value, OP_PTRTOINT)) {
        Instr model = {.value.type = value->type->element, .opcode = value->instr->opcode};
        return graph_invented(graph, &model, (Node *[]){element(graph, operands[0], index, depth)},
                              1);
    }
    if (!node_is_op(value, OP_EXTRACTVALUE))
        return NULL;
    Node *inner = operands[0];
    for (uint32_t i = 0; i < value->instr->path->count; i++)
        inner = element(graph, inner, value->instr->path->indices[i], depth / 2);
    return element(graph, inner, index, depth / 2);
}

static Node *element(Graph *graph, Node *value, uint64_t index, uint32_t depth) {
    for (uint32_t steps = 0; steps < 4 * MOST_ELEMENTS; steps++, value = value->operands[0]) {
        uint64_t lane = 0;
        if (node_is_op(value, OP_INSERTELEMENT) &&
            constant_lane(value->operands[2], value->type, &lane)) {
            if (lane == index)
                return value->operands[1];
        } else if (!node_is_op(value, OP_INSERTVALUE)) {
            break;
        } else if (value->instr->path->indices[0] == index) {
            if (!depth)
                break;
            return inserted_element(graph, value, depth - 1);
        }
    }
    const Value *constant = node_constant(value) ? const_element(value->value, index) : NULL;
    if (constant)
        return graph_input(graph, constant);
    Node *simpler = depth ? element_of_computation(graph, value, index, depth - 1) : NULL;
    Node model = {.kind = NODE_ELEMENT,
                  .type = type_member(value->type, index),
                  .number = (int64_t)index,
                  .count = 1};
    return simpler ? simpler : graph_intern(graph, &model, &value);
}

Node *bytes_element(Graph *graph, Node *value, uint64_t index) {
    enum { DEEPEST = 32 };
    return element(graph, value, index, DEEPEST);
}
