// Terms are made on demand, for all that a node depends on at once. A fixed point first finds
// which undef sets reach each node; then, operands first, each node gets its worlds and its terms.
#include "verify/prove/induction/values.h"

#include "verify/prove/induction/arithmetic.h"
#include "verify/symbolic/address.h"

#include "core/ir/effects.h"

#include <stdlib.h>

enum { PROVENANCE_BITS = 16 };
enum { PART_BITS, PART_POISON, PART_PROVENANCE, PART_COUNT };

typedef struct {
    Meaning meaning;
    Arithmetic arithmetic;
    Node *const *incoming;
    const Node *address; // see spelt_out
    // The undef sets that reach it. Two may share a bit, which only costs a world.
    uint64_t sets;
    uint64_t own_set; // where it is a set of its own
    uint32_t worlds;
    bool seen;
    bool is_arithmetic;
    bool is_cut; // a variable with no relation to its operands or incoming values
} Info;

struct Values {
    Product *product;
    Terms *terms;
    Arena *arena;
    VEC(Info *) infos; // by node id
    VEC(Family *) families;
    uint32_t set_count;
    uint32_t frozen_count;
    Map moves;    // from a map of worlds to its TermMap
    Map supports; // by term id
    TermMap seen;
    TermList order;
};

Values *values_new(Product *product, Terms *terms) {
    Values *values = ARENA_NEW(terms_arena(terms), Values);
    *values = (Values){.product = product, .terms = terms, .arena = terms_arena(terms)};
    return values;
}

static Info *info_of(Values *values, const Node *node) {
    while (values->infos.count <= node->id)
        VEC_PUSH(values->arena, &values->infos, NULL);
    Info **info = &values->infos.items[node->id];
    return *info ? *info : (*info = ARENA_NEW(values->arena, Info));
}

Instr *instr_stand_in(Arena *arena, Opcode opcode, Type *type, uint32_t count,
                      Value *const *operands) {
    Instr *instr = ARENA_NEW(arena, Instr);
    *instr = (Instr){.value = {.kind = VALUE_INSTR, .type = type},
                     .opcode = opcode,
                     .operand_count = count,
                     .operands = ARENA_ARRAY(arena, Use, count)};
    for (uint32_t i = 0; i < count; i++)
        instr->operands[i].value = operands[i];
    return instr;
}

bool values_is_arithmetic(const Node *node) {
    Arithmetic arithmetic;
    return arithmetic_of(node, &arithmetic);
}

// ---- Variables and worlds

static Term copy_in(Values *values, uint32_t index, uint32_t world) {
    Family *family = values->families.items[index];
    Term first = family->copies[0];
    if (!family->per_world)
        return first;
    if (!family->copies[world])
        family->copies[world] = term_tagged_variable(
            values->terms, term_sort(first),
            arena_format(values->arena, "%s@%u", first->name, world), index * WORLDS + world);
    return family->copies[world];
}

static const char *name_of(Values *values, const Node *node) {
    Buffer text = {0};
    if (node->kind == NODE_INPUT || node->kind == NODE_PHI)
        graph_print(&text, node);
    else
        buffer_printf(&text, "%s.%u", node->kind == NODE_DECODE ? "load" : "value", node->id);
    const char *name = arena_strndup(values->arena, buffer_text(&text), MIN(text.length, 40));
    buffer_free(&text);
    return name;
}

static Term new_variable(Values *values, Node *node, uint32_t part, bool per_world) {
    static const char *const wrappers[PART_COUNT] = {NULL, "poison", "object"};
    const char *name = values->product->question->explanation ? name_of(values, node) : "";
    if (*name && wrappers[part])
        name = arena_format(values->arena, "%s(%s)", wrappers[part], name);
    uint32_t bits = part == PART_BITS     ? (uint32_t)type_bits(node->type)
                    : part == PART_POISON ? 1
                                          : PROVENANCE_BITS;
    Family *family = ARENA_NEW(values->arena, Family);
    *family = (Family){.node = node, .per_world = per_world};
    family->copies[0] = term_tagged_variable(values->terms, sort_bits(bits), name,
                                             (uint64_t)values->families.count * WORLDS);
    VEC_PUSH(values->arena, &values->families, family);
    return family->copies[0];
}

typedef struct {
    Values *values;
    const uint8_t *to;
} Move;

static Term move_variable(void *context, Term original, Term rebuilt) {
    const Move *move = context;
    if (original->op != TERM_VARIABLE || original->detail % WORLDS >= WORLDS_MOVING)
        return rebuilt;
    return copy_in(move->values, original->detail / WORLDS, move->to[original->detail % WORLDS]);
}

Term values_move(Values *values, Term term, const uint8_t to[WORLDS_MOVING]) {
    uint64_t key = 0;
    for (uint32_t world = 0; world < WORLDS_MOVING; world++)
        key = key * WORLDS + to[world];
    TermMap *done = map_get(&values->moves, key);
    if (!done)
        map_put(values->arena, &values->moves, key, done = ARENA_NEW(values->arena, TermMap));
    return term_rewrite(values->terms, done, term, move_variable, &(Move){values, to});
}

Term values_collapse(Values *values, Term term, uint32_t world) {
    return values_move(values, term, (uint8_t[]){world, world, world, world});
}

static Meaning moved(Values *values, Meaning meaning, const uint8_t to[WORLDS_MOVING]) {
    return (Meaning){values_move(values, meaning.bits, to), values_move(values, meaning.poison, to),
                     meaning.provenance ? values_move(values, meaning.provenance, to) : NULL};
}

// The worlds that it does not have go anywhere.
static Meaning shifted(Values *values, Meaning meaning, uint32_t by) {
    uint8_t to[WORLDS_MOVING];
    for (uint32_t world = 0; world < WORLDS_MOVING; world++)
        to[world] = (world + by) % WORLDS_MOVING;
    return by ? moved(values, meaning, to) : meaning;
}

Support values_support(Values *values, Term term) {
    Support *support = map_get(&values->supports, term->id);
    if (support)
        return *support;
    support = ARENA_NEW(values->arena, Support);
    term_map_clear(&values->seen);
    values->order.count = 0;
    term_collect(values->terms, term, &values->seen, &values->order);
    for (uint32_t i = 0; i < values->order.count; i++) {
        Term variable = values->order.items[i];
        if (variable->op != TERM_VARIABLE)
            continue;
        Family *family = values->families.items[variable->detail / WORLDS];
        support->worlds |= (uint32_t)family->per_world << variable->detail % WORLDS;
        uint32_t first = 0;
        while (!family->copies[first] || !term_map_get(&values->seen, family->copies[first]))
            first++;
        if (family->copies[first] == variable)
            VEC_PUSH(values->arena, &support->families, family);
    }
    map_put(values->arena, &values->supports, term->id, support);
    return *support;
}

// ---- Meanings

static bool is_surely_defined(const Values *values, const Node *node) {
    if (node->kind != NODE_INPUT)
        return node->kind == NODE_SLOT || node_is_freeze(node);
    const Value *value = node->value;
    if (value->kind == VALUE_ARGUMENT)
        return promises_of_parameter(values->product->question->source, value->id).noundef;
    return value_is_never_undef_or_poison(value);
}

// A constant gep from a global variable, as the instruction that computes it; otherwise NULL.
static Node *spelt_out(Values *values, const Node *node) {
    const Constant *gep =
        node_is_constant(node, CONST_EXPRESSION) ? value_as_constant(node->value) : NULL;
    if (!gep || gep->opcode != OP_GEP || gep->text || !value_as_global(gep->operands[0]) ||
        !value_is_never_undef_or_poison(gep->operands[0]))
        return NULL;
    Graph *graph = &values->product->graph;
    Instr *instr =
        instr_stand_in(values->arena, OP_GEP, node->type, gep->operand_count, gep->operands);
    instr->source_type = gep->source_type;
    Node **operands = ARENA_ARRAY(values->arena, Node *, gep->operand_count);
    for (uint32_t i = 0; i < gep->operand_count; i++)
        operands[i] = graph_input(graph, gep->operands[i]);
    Node *plain = graph_operation(graph, instr, operands);
    return plain->base && type_index_bits(node->type) == type_bits(node->type) ? plain : NULL;
}

static Meaning constant_address(Values *values, Node *node, const Node *plain) {
    Terms *terms = values->terms;
    Meaning meaning = info_of(values, plain->base)->meaning;
    const Constant *gep = value_as_constant(node->value);
    meaning.bits =
        term_add(terms, meaning.bits, term_i64(terms, meaning.bits->bits, plain->number));
    Stride stride;
    uint64_t size = address_object(plain->base).size;
    bool inside = size && address_stride(plain->instr, NULL, &stride) && !stride.descends &&
                  (uint64_t)stride.highest <= size;
    if (gep->flags && !inside)
        meaning.poison = new_variable(values, node, PART_POISON, false);
    return meaning;
}

static Meaning as_variables(Values *values, Node *node, const Info *info) {
    Terms *terms = values->terms;
    bool per_world = info->sets != 0;
    bool is_argument = node->kind == NODE_INPUT && node->value->kind == VALUE_ARGUMENT;
    const Value *constant = node_constant(node);
    Meaning meaning = {0};
    if (constant && (const_is(constant, CONST_INT) || const_is(constant, CONST_FLOAT)))
        meaning.bits = term_constant(terms, value_as_constant(constant)->bits);
    else if (constant && (const_is(constant, CONST_ZERO) || const_is(constant, CONST_POISON)))
        meaning.bits = term_u64(terms, (uint32_t)type_bits(node->type), 0);
    else
        meaning.bits = new_variable(values, node, PART_BITS, per_world);
    if (constant && const_is(constant, CONST_POISON))
        meaning.poison = term_bool(terms, true);
    else if (is_surely_defined(values, node) || (constant && const_is(constant, CONST_UNDEF)))
        meaning.poison = term_bool(terms, false);
    else
        meaning.poison = new_variable(values, node, PART_POISON, per_world && !is_argument);
    if (type_is_ptr(node->type))
        meaning.provenance = new_variable(values, node, PART_PROVENANCE, per_world);
    return meaning;
}

// "'freeze' Instruction". Where the operand may be undef, the result is its value in a world of
// the freeze's own; that needs a freeze that runs at most once.
static Meaning freeze(Values *values, Node *node, const Info *info) {
    Meaning any = as_variables(values, node, info);
    const Info *operand = info_of(values, node->operands[0]);
    Meaning kept = operand->meaning;
    if (operand->sets) {
        const LoopForest *loops = product_loops(values->product);
        if (operand->worlds > 1 || loops->irreducible || loops->innermost[node->anchor] ||
            values->frozen_count == WORLDS - WORLDS_MOVING)
            return any;
        uint8_t world = WORLDS_MOVING + values->frozen_count++;
        kept = moved(values, kept, (uint8_t[]){world, world, world, world});
    }
    any.bits = term_ite(values->terms, kept.poison, any.bits, kept.bits);
    if (any.provenance)
        any.provenance = term_ite(values->terms, kept.poison, any.provenance, kept.provenance);
    return any;
}

// Gives each operand its first world, and returns how many there are in all.
static uint32_t place_operands(Values *values, const Arithmetic *arithmetic, bool apart,
                               uint32_t *first) {
    uint64_t sets = 0;
    uint32_t worlds = 1, taken = 1;
    for (uint32_t i = 0; i < arithmetic->count; i++) {
        const Info *operand = info_of(values, arithmetic->operands[i]);
        first[i] = (apart ? sets && operand->sets : sets & operand->sets) ? taken : 0;
        worlds = MAX(worlds, first[i] + operand->worlds);
        // Only one arm of a select is read.
        if (i == 1 && node_is_if(arithmetic->node))
            continue;
        sets |= operand->sets;
        taken = worlds;
    }
    return worlds;
}

// With the operands' meanings from `replaced` where they are in it.
static void operand_meanings(Values *values, const Arithmetic *arithmetic, bool apart,
                             const Map *replaced, Meaning *operands) {
    uint32_t first[ARITHMETIC_OPERANDS];
    place_operands(values, arithmetic, apart, first);
    for (uint32_t i = 0; i < arithmetic->count; i++) {
        const Node *operand = arithmetic->operands[i];
        const Meaning *other = replaced ? map_get(replaced, operand->id) : NULL;
        operands[i] = shifted(values, other ? *other : info_of(values, operand)->meaning, first[i]);
    }
}

static void give_meaning(Values *values, Node *node) {
    Info *info = info_of(values, node);

    if (info->is_arithmetic && !info->is_cut) {
        Meaning operands[ARITHMETIC_OPERANDS];
        operand_meanings(values, &info->arithmetic, false, NULL, operands);
        info->meaning = arithmetic_meaning(values->terms, &info->arithmetic, operands, NULL);
    } else if (info->address) {
        info->meaning = constant_address(values, node, info->address);
    } else {
        info->meaning =
            node_is_freeze(node) ? freeze(values, node, info) : as_variables(values, node, info);
    }
}

static Node *const *inputs_of(Values *values, Node *node, uint32_t *count) {
    const Info *info = info_of(values, node);
    if (node->kind == NODE_PHI) {
        *count = values->product->blocks.items[node->anchor]->predecessors.count;
        return info->incoming;
    }
    *count = info->is_arithmetic ? info->arithmetic.count : node_is_freeze(node);
    return info->is_arithmetic ? info->arithmetic.operands : node->operands;
}

static uint64_t new_set(Values *values) {
    return UINT64_C(1) << values->set_count++ % 64;
}

static void discover(Values *values, Node *node, NodeList *found) {
    Info *info = info_of(values, node);
    if (info->seen)
        return;
    info->seen = true;
    info->is_arithmetic = arithmetic_of(node, &info->arithmetic);
    if (node->kind == NODE_PHI && !info->incoming)
        info->incoming = product_incoming(values->product, node);
    info->address = spelt_out(values, node);
    if (!info->is_arithmetic && !info->address && node->kind != NODE_PHI &&
        !is_surely_defined(values, node) && !node_is_constant(node, CONST_POISON))
        info->own_set = new_set(values);
    // A global has no inputs, and must have its terms before the addresses in it.
    if (node->kind == NODE_INPUT && value_as_global(node->value) && !info->own_set) {
        info->worlds = 1;
        give_meaning(values, node);
        return;
    }
    if (info->address)
        discover(values, info->address->base, found);
    VEC_PUSH(values->arena, found, node);
}

static int by_id(const void *a, const void *b) {
    return (*(Node *const *)a)->id < (*(Node *const *)b)->id ? -1 : 1;
}

void nodes_sort(NodeList *nodes) {
    if (nodes->count)
        qsort(nodes->items, nodes->count, sizeof(Node *), by_id);
}

// After a few rounds, the phis that still change are taken to hold every set.
static void spread_sets(Values *values, const NodeList *nodes) {
    enum { ROUNDS = 8 };
    for (uint32_t i = 0; i < nodes->count; i++)
        info_of(values, nodes->items[i])->sets = info_of(values, nodes->items[i])->own_set;
    bool changed = true;
    for (uint32_t round = 0; changed; round++) {
        changed = false;
        for (uint32_t i = 0; i < nodes->count; i++) {
            Node *node = nodes->items[i];
            Info *info = info_of(values, node);
            uint64_t sets = round >= ROUNDS && node->kind == NODE_PHI ? UINT64_MAX : info->sets;
            uint32_t count;
            Node *const *inputs = inputs_of(values, node, &count);
            for (uint32_t k = 0; k < count && !node_is_freeze(node) && !info->own_set; k++)
                sets |= info_of(values, inputs[k])->sets;
            changed |= sets != info->sets;
            info->sets = sets;
        }
    }
}

// Counts the worlds of each node and cuts what has too many. Returns whether anything was cut.
static bool count_worlds(Values *values, const NodeList *nodes) {
    bool cut = false;
    for (uint32_t phis = 0; phis < 2; phis++) {
        for (uint32_t i = 0; i < nodes->count; i++) {
            Node *node = nodes->items[i];
            Info *info = info_of(values, node);
            uint32_t first[ARITHMETIC_OPERANDS], count;
            if (!phis)
                info->worlds = info->is_arithmetic && !info->is_cut
                                   ? place_operands(values, &info->arithmetic, false, first)
                                   : 1;
            bool too_many = info->worlds > WORLDS_MOVING;
            Node *const *inputs = inputs_of(values, node, &count);
            for (uint32_t k = 0; phis && node->kind == NODE_PHI && k < count; k++)
                too_many |= info_of(values, inputs[k])->worlds > 1;
            if (too_many && !info->is_cut) {
                cut = info->is_cut = true;
                info->worlds = 1;
                info->own_set = new_set(values);
            }
        }
    }
    return cut;
}

Meaning values_meaning(Values *values, Node *node) {
    REQUIRE(node_is_scalar(node));
    if (info_of(values, node)->seen)
        return info_of(values, node)->meaning;
    NodeList found = {0};
    discover(values, node, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        uint32_t count;
        Node *const *inputs = inputs_of(values, found.items[i], &count);
        for (uint32_t k = 0; k < count; k++)
            discover(values, inputs[k], &found);
    }
    nodes_sort(&found);
    // A cut node hides the sets behind it, which frees worlds for its users.
    for (uint32_t round = 0; round < 2; round++) {
        spread_sets(values, &found);
        if (!count_worlds(values, &found))
            break;
    }
    for (uint32_t i = 0; i < found.count; i++)
        give_meaning(values, found.items[i]);
    return info_of(values, node)->meaning;
}

Meaning values_narrowed(Values *values, Node *node, const TermMap *known,
                        bool (*is_new)(void *context, const Node *node), void *context) {
    Meaning plain = values_meaning(values, node);
    NodeList work = {0}, found = {0};
    Map replaced = {0};
    VEC_PUSH(values->arena, &work, node);
    while (work.count) {
        Node *next = VEC_POP(&work);
        const Info *info = info_of(values, next);
        if (!info->is_arithmetic || info->is_cut || map_get(&replaced, next->id) ||
            !is_new(context, next))
            continue;
        map_put(values->arena, &replaced, next->id, ARENA_NEW(values->arena, Meaning));
        VEC_PUSH(values->arena, &found, next);
        for (uint32_t i = 0; i < info->arithmetic.count; i++)
            VEC_PUSH(values->arena, &work, info->arithmetic.operands[i]);
    }
    if (!found.count)
        return plain;
    nodes_sort(&found);
    for (uint32_t i = 0; i < found.count; i++) {
        const Arithmetic *arithmetic = &info_of(values, found.items[i])->arithmetic;
        Meaning operands[ARITHMETIC_OPERANDS], *result = map_get(&replaced, found.items[i]->id);
        operand_meanings(values, arithmetic, false, &replaced, operands);
        *result = arithmetic_meaning(values->terms, arithmetic, operands, known);
    }
    return *(Meaning *)map_get(&replaced, node->id);
}

Term values_traps(Values *values, Node *operation) {
    if (!node_is_scalar(operation))
        return NULL;
    values_meaning(values, operation);
    const Info *info = info_of(values, operation);
    if (!info->is_arithmetic || info->is_cut)
        return NULL;
    Meaning operands[ARITHMETIC_OPERANDS];
    operand_meanings(values, &info->arithmetic, false, NULL, operands);
    return arithmetic_traps(values->terms, &info->arithmetic, operands);
}

Term values_defined(Values *values, Node *node) {
    Terms *terms = values->terms;
    Meaning meaning = values_meaning(values, node);
    const Info *info = info_of(values, node);
    Term defined = term_not(terms, meaning.poison);
    if (!info->sets)
        return defined;
    // Every mixture of worlds gives the value of one world, and any two worlds give the same.
    Term first_bits = values_collapse(values, meaning.bits, 0);
    Term same = term_and(terms, term_equal(terms, meaning.bits, first_bits),
                         term_equal(terms, first_bits, values_collapse(values, meaning.bits, 1)));
    uint32_t first[ARITHMETIC_OPERANDS];
    if (info->is_arithmetic && !info->is_cut && info->worlds == 1 &&
        place_operands(values, &info->arithmetic, true, first) == 2) {
        Meaning operands[ARITHMETIC_OPERANDS];
        operand_meanings(values, &info->arithmetic, true, NULL, operands);
        Term mixed = arithmetic_meaning(terms, &info->arithmetic, operands, NULL).bits;
        same = term_and(terms, same, term_equal(terms, meaning.bits, mixed));
    }
    return term_and(terms, defined, same);
}

// ---- Phis

bool values_is_cut(Values *values, Node *phi) {
    values_meaning(values, phi);
    return info_of(values, phi)->is_cut;
}

Node *const *values_incoming(Values *values, Node *phi) {
    values_meaning(values, phi);
    return info_of(values, phi)->incoming;
}

void values_redefine(Values *values, Node *phi, Node *const *incoming) {
    Info *info = info_of(values, phi);
    REQUIRE(!info->seen);
    info->incoming = incoming;
}

typedef struct {
    Values *values;
    uint32_t block;
    uint32_t edge;
} Translation;

static Term translate_variable(void *context, Term original, Term rebuilt) {
    const Translation *translation = context;
    Values *values = translation->values;
    if (original->op != TERM_VARIABLE)
        return rebuilt;
    const Family *family = values->families.items[original->detail / WORLDS];
    if (family->node->anchor != translation->block)
        return original;
    const Info *phi = info_of(values, family->node);
    REQUIRE(family->node->kind == NODE_PHI);
    Meaning incoming = info_of(values, phi->incoming[translation->edge])->meaning;
    Term part = family->copies[0] == phi->meaning.bits     ? incoming.bits
                : family->copies[0] == phi->meaning.poison ? incoming.poison
                                                           : incoming.provenance;
    return phi->is_cut ? part : values_collapse(values, part, original->detail % WORLDS);
}

// Whether the cut phis of the block, over that edge, read no set that the rest of the term reads.
static bool cut_phis_are_free(Values *values, Term term, uint32_t block, uint32_t edge) {
    Support support = values_support(values, term);
    for (uint32_t i = 0; i < support.families.count; i++) {
        const Node *phi = support.families.items[i]->node;
        if (phi->anchor != block || !info_of(values, phi)->is_cut)
            continue;
        uint64_t sets = info_of(values, info_of(values, phi)->incoming[edge])->sets;
        for (uint32_t k = 0; k < support.families.count; k++) {
            const Node *other = support.families.items[k]->node;
            const Node *read =
                other->anchor == block ? info_of(values, other)->incoming[edge] : other;
            if (support.worlds > 1 || (other != phi && (sets & info_of(values, read)->sets)))
                return false;
        }
    }
    return true;
}

Term values_translate(Values *values, Term term, const ProductBlock *block, uint32_t edge) {
    if (!cut_phis_are_free(values, term, product_index(block), edge))
        return NULL;
    TermMap done = {0};
    return term_rewrite(values->terms, &done, term, translate_variable,
                        &(Translation){values, product_index(block), edge});
}
