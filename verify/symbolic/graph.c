// Hash-consing. Operands exist before their users, so all that a node summarizes about its leaves
// is computed once, from its operands.
#include "verify/symbolic/graph.h"

#include "core/text/print.h"
#include "verify/symbolic/address.h"
#include "verify/symbolic/bytes.h"

#include <inttypes.h>

void graph_init(Graph *graph, Arena *arena, Module *module, size_t size) {
    *graph = (Graph){.arena = arena, .module = module};
    map_reserve(arena, &graph->nodes, size / 4);
    for (int truth = 0; truth < 2; truth++)
        graph->truth[truth] = graph_input(graph, const_bool(module, truth));
}

static bool same_path(const IndexPath *a, const IndexPath *b) {
    return a->count == b->count && !memcmp(a->indices, b->indices, a->count * sizeof *a->indices);
}

static bool same_opcode(const Instr *a, const Instr *b) {
    if (a->opcode != b->opcode || a->predicate != b->predicate)
        return false;
    if (a->opcode == OP_EXTRACTVALUE || a->opcode == OP_INSERTVALUE)
        return same_path(a->path, b->path);
    return (a->opcode != OP_GEP && a->opcode != OP_CALL) || a->source_type == b->source_type;
}

bool graph_same_operation(const Node *source, const Node *target) {
    return source->kind == target->kind && source->type == target->type &&
           source->count == target->count && !(target->flags & ~source->flags) &&
           same_opcode(source->instr, target->instr);
}

static bool is_computation(const Node *node) {
    return node->kind == NODE_OPERATION || node->kind == NODE_CHOICE;
}

// Whether one node may stand for both instructions.
static bool interchangeable(const Instr *a, const Instr *b) {
    return same_opcode(a, b) &&
           (a->opcode != OP_CALL ||
            (attr_list_equal(&a->call->attrs, &b->call->attrs) &&
             a->call->convention == b->call->convention && a->call->tail == b->call->tail &&
             a->attachments == b->attachments)) &&
           instr_metadata(a, MD_FPMATH) == instr_metadata(b, MD_FPMATH);
}

typedef struct {
    const Node *model;
    Node *const *operands;
} Wanted;

static bool node_matches(const void *item, const void *key) {
    const Node *node = item;
    const Wanted *wanted = key;
    const Node *model = wanted->model;
    if (node->kind != model->kind || node->type != model->type || node->flags != model->flags ||
        node->number != model->number || node->size != model->size || node->count != model->count)
        return false;
    for (uint32_t i = 0; i < node->count; i++)
        if (node->operands[i] != wanted->operands[i])
            return false;
    return node->instr == model->instr ||
           (is_computation(node) && interchangeable(node->instr, model->instr));
}

static uint32_t shape_of(const Node *node) {
    uint64_t shape = hash_mix(node->kind, node->type ? node->type->id : 0);
    if (node->kind == NODE_GUARD)
        return node->operands[0]->shape;
    if (node->kind == NODE_INPUT)
        return (uint32_t)hash_mix(shape, node->value->id * 8ULL + node->value->kind);
    if (is_computation(node))
        shape = hash_mix(shape, node->instr->opcode);
    if (node->kind == NODE_RESULT || node->kind == NODE_SLOT)
        shape = hash_mix(shape, (uint64_t)node->number);
    if (node->kind == NODE_PHI)
        shape = hash_mix(shape, node->anchor);
    for (uint32_t i = 0; i < node->count; i++)
        if (node->operands[i]->type || node_is_bytes(node->operands[i]))
            shape = hash_mix(shape, node->operands[i]->shape);
    return (uint32_t)shape;
}

// The operands from which an address flows into the node unobserved.
static bool carries_slot(const Node *node) {
    if (node->base)
        return node->base->has_slot;
    if (node_is_if(node))
        return node->operands[1]->has_slot || node->operands[2]->has_slot;
    if (node->kind != NODE_DECODE && node->kind != NODE_ENCODE && node->kind != NODE_SLICE &&
        node->kind != NODE_JOIN)
        return false;
    for (uint32_t i = 0; i < node->count; i++)
        if (node->operands[i]->has_slot)
            return true;
    return false;
}

static Node *allocate(Graph *graph, const Node *model, Node *const *operands) {
    Node *node = arena_alloc(graph->arena, sizeof *node + model->count * sizeof *node->operands);
    *node = *model;
    node->id = graph->node_count++;
    node->first_user = NULL;
    for (uint32_t i = 0; i < node->count; i++)
        node->operands[i] = operands[i];
    node->shape = shape_of(node);
    return node;
}

Node *graph_leaf(Graph *graph, const Node *model) {
    Node *node = allocate(graph, model, NULL);
    node->pinned = node->kind != NODE_PHI;
    return node;
}

static void summarize_leaves(Node *node) {
    node->height = 0;
    node->pinned = !node->count || node->kind == NODE_CHOICE || node->kind == NODE_AFTER;
    if (node->pinned)
        return;
    node->anchor = 0;
    for (uint32_t i = 0; i < node->count; i++)
        node->anchor = MAX(node->anchor, node->operands[i]->anchor);
    for (uint32_t i = 0; i < node->count; i++) {
        const Node *operand = node->operands[i];
        if (operand->anchor != node->anchor)
            continue;
        node->pinned |= operand->pinned;
        node->height = MAX(node->height, MIN(operand->height + 1, UINT8_MAX));
    }
    node->has_slot = carries_slot(node);
}

static uint64_t hash_node(const Node *model, Node *const *operands) {
    uint64_t hash = is_computation(model) ? model->instr->opcode : (uintptr_t)model->instr;
    hash = hash_mix(hash << 8 | model->kind, (uint64_t)model->number + (model->size << 32));
    for (uint32_t i = 0; i < model->count; i++)
        hash = hash_mix(hash, operands[i]->id);
    return hash;
}

static Node *create(Graph *graph, const Node *model, Node *const *operands) {
    Node *node = allocate(graph, model, operands);
    summarize_leaves(node);
    return node;
}

// A large table misses the processor's cache at each look, so it holds only the nodes that are not
// the `first_user` of their newest operand.
Node *graph_intern(Graph *graph, const Node *model, Node *const *operands) {
    const Wanted wanted = {model, operands};
    Node *newest = NULL;
    for (uint32_t i = 0; i < model->count; i++)
        newest = !newest || operands[i]->id > newest->id ? operands[i] : newest;
    if (newest && !newest->first_user)
        return newest->first_user = create(graph, model, operands);
    if (newest && node_matches(newest->first_user, &wanted))
        return newest->first_user;
    uint64_t hash = hash_node(model, operands);
    Node *node = map_find(&graph->nodes, hash, node_matches, &wanted);
    if (!node)
        map_add(graph->arena, &graph->nodes, hash, node = create(graph, model, operands));
    return node;
}

// A constant gep is the operation, so that it has a base and an offset like any other.
static Node *constant_gep(Graph *graph, const Constant *gep) {
    Node *node = map_get(&graph->expressions, gep->value.id);
    if (node)
        return node;
    Node **operands = ARENA_ARRAY(graph->arena, Node *, gep->operand_count);
    for (uint32_t i = 0; i < gep->operand_count; i++)
        operands[i] = graph_input(graph, gep->operands[i]);
    Instr model = {.value.type = gep->value.type,
                   .opcode = OP_GEP,
                   .flags = gep->flags,
                   .source_type = gep->source_type};
    node = graph_invented(graph, &model, operands, gep->operand_count);
    map_put(graph->arena, &graph->expressions, gep->value.id, node);
    return node;
}

Node *graph_input(Graph *graph, const Value *value) {
    const Constant *constant = value_as_constant(value);
    if (constant && constant->kind == CONST_EXPRESSION && constant->opcode == OP_GEP &&
        !constant->text && type_is_ptr(value->type))
        return constant_gep(graph, constant);
    // A function's constants are mostly neighbours by id, so they share few entries of the table.
    enum { NEIGHBOURS = 16 };
    uint64_t key = (uint64_t)(value->id / NEIGHBOURS) << 8 | value->kind;
    Node **row = map_get(&graph->inputs, key);
    if (!row)
        map_add(graph->arena, &graph->inputs, key,
                row = ARENA_ARRAY(graph->arena, Node *, NEIGHBOURS));
    Node **node = &row[value->id % NEIGHBOURS];
    if (*node && (*node)->value == value)
        return *node;
    const Node model = {.kind = NODE_INPUT, .type = value->type, .value = value};
    return *node ? graph_intern(graph, &model, NULL) : (*node = create(graph, &model, NULL));
}

Node *graph_start(Graph *graph) {
    return graph_intern(graph, &(Node){.kind = NODE_START}, NULL);
}

static Node *build_operation(Graph *graph, const Instr *instr, uint32_t count,
                             Node *const *operands) {
    Node model = {.kind = NODE_OPERATION,
                  .type = instr->value.type,
                  .instr = instr,
                  .flags = instr->flags,
                  .count = count};
    Stride stride;
    if (instr->opcode == OP_GEP && address_stride(instr, operands, &stride)) {
        Address from = address_of(operands[0]);
        if (address_offset_fits(model.type, from.offset + stride.total)) {
            model.base = from.base;
            model.number = from.offset + stride.total;
        }
    }
    return graph_intern(graph, &model, operands);
}

Node *graph_operation(Graph *graph, const Instr *instr, Node *const *operands) {
    return build_operation(graph, instr, instr->operand_count, operands);
}

Node *graph_invented(Graph *graph, const Instr *model, Node *const *operands, uint32_t count) {
    Instr *instr = arena_copy(graph->arena, model, sizeof *model);
    instr->operand_count = count;
    instr->operands = ARENA_ARRAY(graph->arena, Use, count);
    for (uint32_t i = 0; i < count; i++)
        instr->operands[i].value = node_as_int(operands[i]) && model->opcode == OP_GEP
                                       ? (Value *)operands[i]->value
                                       : const_poison(operands[i]->type);
    return graph_operation(graph, instr, operands);
}

Node *graph_unary(Graph *graph, NodeKind kind, Node *operand) {
    return graph_intern(graph, &(Node){.kind = kind, .count = 1}, &operand);
}

static Node *build_if(Graph *graph, uint32_t flags, Node *condition, Node *when_true,
                      Node *when_false) {
    if (node_as_int(condition))
        return condition == graph->truth[true] ? when_true : when_false;
    if (flags && when_true == when_false)
        return when_true;
    Node model = {.kind = NODE_IF, .type = when_true->type, .flags = flags, .count = 3};
    if (node_is_bytes(when_true))
        model.size = when_true->size;
    return graph_intern(graph, &model, (Node *[]){condition, when_true, when_false});
}

Node *graph_if(Graph *graph, Node *condition, Node *when_true, Node *when_false) {
    return build_if(graph, 0, condition, when_true, when_false);
}

Node *graph_decided_if(Graph *graph, Node *condition, Node *when_true, Node *when_false) {
    return build_if(graph, NODE_FLAG_DECIDED, condition, when_true, when_false);
}

Node *graph_with_arms(Graph *graph, const Node *choice, Node *when_true, Node *when_false) {
    return build_if(graph, choice->flags, choice->operands[0], when_true, when_false);
}

Node *graph_rebuild(Graph *graph, const Node *node, Node *const *operands) {
    switch (node->kind) {
    case NODE_OPERATION:
        return build_operation(graph, node->instr, node->count, operands);
    case NODE_IF:
        return build_if(graph, node->flags, operands[0], operands[1], operands[2]);
    case NODE_POINTS_TO:
        return address_points_to(graph, operands[0], (Address){operands[1], node->number});
    case NODE_DECODE:
        return bytes_decode(graph, node->type, operands[0]);
    case NODE_ENCODE:
        return bytes_encode(graph, operands[0], node->number);
    case NODE_ELEMENT:
        return bytes_element(graph, operands[0], (uint64_t)node->number);
    case NODE_SLICE:
        return bytes_slice(graph, operands[0], (uint64_t)node->number, node->size);
    case NODE_JOIN:
        return bytes_join(graph, operands, node->count);
    default:
        return graph_intern(graph, node, operands);
    }
}

static void print_input(Buffer *out, const Value *value) {
    const Wide *number = const_as_int(value);
    if (number)
        wide_print(out, *number, number->bits > 1);
    else if (value->kind == VALUE_CONSTANT)
        buffer_puts(out, const_is(value, CONST_UNDEF)    ? "undef"
                         : const_is(value, CONST_POISON) ? "poison"
                         : const_is(value, CONST_ZERO)   ? "zero"
                                                         : "constant");
    else if (value->name)
        buffer_printf(out, "%c%s", value->kind == VALUE_GLOBAL ? '@' : '%', value->name);
    else
        buffer_printf(out, "%s%u", value->kind == VALUE_GLOBAL ? "global" : "argument", value->id);
}

static void print_node(Buffer *out, const Node *node, uint32_t depth) {
    static const char *const names[] = {"input",   "slot", "phi",       "result",     "start",
                                        "",        "",     "guard",     "decode",     "bits",
                                        "element", "if",   "points-to", "encode",     "fill",
                                        "slice",   "join", "read",      "write",      "after",
                                        "defined", "true", "safe",      "accessible", "promised"};
    _Static_assert(COUNT_OF(names) == NODE_IS_PROMISED + 1, "a name for each kind");
    if (node->kind == NODE_INPUT) {
        print_input(out, node->value);
        return;
    }
    const Instr *phi = node->kind == NODE_PHI ? node->inputs->instr : NULL;
    if (phi && phi->value.name) {
        buffer_printf(out, "%%%s%s", phi->value.name, node->inputs->side ? "'" : "");
        return;
    }
    buffer_puts(out,
                is_computation(node) ? opcode_table[node->instr->opcode].name : names[node->kind]);
    if (node->kind == NODE_SLOT && node->instr->value.name)
        buffer_printf(out, ".%s", node->instr->value.name);
    else if (!node->count || node->kind == NODE_AFTER)
        buffer_printf(out, ".%u", node->id);
    else if (node->size && node->kind != NODE_ENCODE)
        buffer_printf(out, "[%" PRId64 ", %" PRIu64 "]", node->number, node->size);
    else if (node->kind == NODE_DECODE) {
        buffer_putc(out, ' ');
        print_type(out, node->type);
    }
    if (!node->count || node->kind == NODE_AFTER)
        return;
    enum { MOST_OPERANDS = 6 };
    buffer_putc(out, '(');
    for (uint32_t i = 0; i < node->count; i++) {
        buffer_puts(out, i ? ", " : "");
        if (!depth || i == MOST_OPERANDS) {
            buffer_puts(out, "...");
            break;
        }
        print_node(out, node->operands[i], depth - 1);
    }
    buffer_putc(out, ')');
}

void graph_print(Buffer *out, const Node *node) {
    enum { LEVELS = 5 };
    print_node(out, node, LEVELS);
}
