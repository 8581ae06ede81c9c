// Refinement between numbers that are cut up and put together, by casts, shifts and masks or
// through the bytes of a slot. Each side is flattened into pieces: runs of constant bits, of undef,
// or of the bits of some other node, an atom. The pieces are compared one by one, and poison for
// the number as a whole.
//
// Each use of a node may pick another of its values. Pieces from one use in the source go together,
// so the target must take them from one use too, unless the atom has only independent bits.
#include "verify/prove/claims.h"

#include "verify/symbolic/bytes.h"
#include "verify/symbolic/fold.h"

enum { MOST_PIECES = 160, MOST_STEPS = 2000, DEEPEST = 150 };

typedef struct {
    Node *atom; // a constant too
    uint32_t low;
    uint32_t width;
    uint64_t use; // a hash of the path to it
} Piece;

typedef struct {
    Lockstep *lockstep;
    Graph *graph;
    bool is_source;
    bool overflows;
    uint32_t steps;
    uint32_t count;
    Piece items[MOST_PIECES];
} Pieces;

static uint32_t width_of(const Node *node) {
    return (uint32_t)type_bits(node->type);
}

static bool is_big_endian(const Graph *graph) {
    return graph->module->layout.big_endian;
}

static const Wide *number_of(const Node *node) {
    return node_is_constant(node, CONST_INT) || node_is_constant(node, CONST_FLOAT)
               ? &value_as_constant(node->value)->bits
               : NULL;
}

static void add_piece(Pieces *pieces, Piece piece) {
    Piece *last = pieces->count ? &pieces->items[pieces->count - 1] : NULL;
    if (!piece.width)
        return;
    if (node_is_freeze(piece.atom))
        piece.use = 0;
    if (last && last->atom == piece.atom && last->use == piece.use &&
        last->low + last->width == piece.low)
        last->width += piece.width;
    else if (pieces->count < MOST_PIECES)
        pieces->items[pieces->count++] = piece;
    else
        pieces->overflows = true;
}

static void add_zeros(Pieces *pieces, uint32_t width) {
    if (width)
        add_piece(pieces, (Piece){graph_input(pieces->graph,
                                              const_zero(type_int(pieces->graph->module, width))),
                                  0, width, 0});
}

// The piece as an integer.
static Node *node_of(Graph *graph, Piece piece) {
    Node *atom = piece.atom;
    Type *type = type_int(graph->module, piece.width);
    if (type == atom->type)
        return atom;
    if (number_of(atom))
        return graph_input(graph, const_bits(type, wide_extract(graph->arena, *number_of(atom),
                                                                piece.low, piece.width)));
    if (node_is_all(atom, CONST_UNDEF) || node_is_all(atom, CONST_POISON))
        return graph_input(graph,
                           (node_is_all(atom, CONST_UNDEF) ? const_undef : const_poison)(type));
    if (atom->kind == NODE_DECODE && bytes_is_whole_scalar(atom->type)) {
        uint32_t low = piece.low / 8 * 8,
                 width = (uint32_t)align_up(piece.low + piece.width, 8) - low;
        uint32_t offset = is_big_endian(graph) ? width_of(atom) - low - width : low;
        atom = bytes_decode(graph, type_int(graph->module, width),
                            bytes_slice(graph, atom->operands[0], offset / 8, width / 8));
        piece.low -= low;
        if (width == piece.width)
            return atom;
    }
    Node model = {
        .kind = NODE_BITS, .type = type, .number = piece.low, .size = piece.width, .count = 1};
    return graph_intern(graph, &model, &atom);
}

// ---- Flattening

static void flatten(Pieces *pieces, Piece range, uint32_t depth);

// The part of `range` that an operand gives, if that starts at bit `start` of the range's node.
static void flatten_operand(Pieces *pieces, Piece range, Node *operand, int64_t start,
                            uint32_t depth) {
    int64_t low = range.low, high = low + range.width;
    int64_t from = MIN(MAX(low, start), high), to = MAX(MIN(high, start + width_of(operand)), from);
    add_zeros(pieces, (uint32_t)(from - low));
    if (from < to)
        flatten(pieces,
                (Piece){operand, (uint32_t)(from - start), (uint32_t)(to - from), range.use},
                depth);
    add_zeros(pieces, (uint32_t)(high - to));
}

// Bytes that have no border within; `range` counts the bits of their number.
static void flatten_part(Pieces *pieces, Node *bytes, Piece range, uint32_t depth) {
    Graph *graph = pieces->graph;
    Node *whole = bytes->kind == NODE_SLICE ? bytes->operands[0] : bytes;
    if (whole->kind == NODE_FILL) {
        range.use = hash_mix(range.use, whole->operands[0]->id);
        for (uint32_t at = range.low, end = at + range.width, width; at < end; at += width) {
            width = MIN(8 - at % 8, end - at);
            flatten(pieces, (Piece){whole->operands[0], at % 8, width, range.use}, depth);
        }
        return;
    }
    uint64_t skipped = whole == bytes ? 0 : (uint64_t)bytes->number;
    skipped = is_big_endian(graph) ? whole->size - skipped - bytes->size : skipped;
    range.use = hash_mix(range.use, whole->id);
    if (whole->kind == NODE_ENCODE && bytes_is_whole_scalar(whole->operands[0]->type) &&
        !type_is_non_integral(whole->operands[0]->type)) {
        range.atom = whole->operands[0];
        range.low += (uint32_t)skipped * 8;
        flatten(pieces, range, depth);
        return;
    }
    // Language Reference, "'store' Instruction": the extra bits of an odd width are unspecified.
    if (whole->kind == NODE_ENCODE && type_is_int(whole->operands[0]->type)) {
        uint32_t low = range.low + (uint32_t)skipped * 8, high = low + range.width;
        uint32_t border = MIN(MAX(width_of(whole->operands[0]), low), high);
        if (low < border)
            flatten(pieces, (Piece){whole->operands[0], low, border - low, range.use}, depth);
        add_piece(pieces, (Piece){graph_input(graph, const_undef(type_int(graph->module, 8))), 0,
                                  high - border, 0});
        return;
    }
    range.atom = bytes_decode(graph, type_int(graph->module, (uint32_t)bytes->size * 8), bytes);
    add_piece(pieces, range);
}

static void flatten_bytes(Pieces *pieces, Node *bytes, Piece range, uint32_t depth) {
    Graph *graph = pieces->graph;
    uint32_t borders[MOST_PIECES + 1] = {0}, count = 0, size = (uint32_t)bytes->size;
    for (; borders[count] < size && count < MOST_PIECES; count++)
        borders[count + 1] = (uint32_t)bytes_next_border(bytes, borders[count]);
    pieces->overflows |= borders[count] < size;
    bool is_first = true;
    for (uint32_t step = 0; step < count && !pieces->overflows; step++) {
        uint32_t i = is_big_endian(graph) ? count - 1 - step : step;
        uint32_t length = borders[i + 1] - borders[i];
        uint32_t start = 8 * (is_big_endian(graph) ? size - borders[i + 1] : borders[i]);
        uint32_t from = MAX(range.low, start),
                 to = MIN(range.low + range.width, start + 8 * length);
        if (from >= to)
            continue;
        if (pieces->is_source && !is_first && bytes->kind != NODE_JOIN)
            need_separable(pieces->lockstep, bytes, borders[i + is_big_endian(graph)]);
        is_first = false;
        Node *part = bytes_slice(graph, bytes, borders[i], length);
        Piece within = {NULL, from - start, to - from, range.use};
        // In the target, only the slices of one store are known to come from one use.
        if (!pieces->is_source && (bytes->kind != NODE_JOIN || part->kind != NODE_SLICE))
            within.use = hash_mix(within.use, i + 1);
        if (bytes_next_border(part, 0) < length)
            flatten_bytes(pieces, part, within, depth);
        else
            flatten_part(pieces, part, within, depth);
    }
}

static void flatten_masked(Pieces *pieces, Piece range, Wide mask, uint32_t depth) {
    for (uint32_t at = range.low, end = at + range.width, next; at < end && !pieces->overflows;
         at = next) {
        bool keeps = wide_bit(mask, at);
        for (next = at + 1; next < end && wide_bit(mask, next) == keeps;)
            next++;
        if (keeps)
            flatten(pieces, (Piece){range.atom, at, next - at, range.use}, depth);
        else
            add_zeros(pieces, next - at);
    }
}

static bool is_zero(Graph *graph, Piece piece) {
    const Wide *number = number_of(piece.atom);
    return number && wide_is_zero(wide_extract(graph->arena, *number, piece.low, piece.width));
}

// Takes from both the next bits that lie within one piece of each.
static bool next_pair(Piece **left, const Piece *left_end, Piece **right, Piece pair[2]) {
    if (*left == left_end)
        return false;
    uint32_t width = MIN((*left)->width, (*right)->width);
    Piece **sides[] = {left, right};
    for (uint32_t i = 0; i < 2; i++) {
        Piece *piece = *sides[i];
        pair[i] = (Piece){piece->atom, piece->low, width, piece->use};
        piece->low += width;
        piece->width -= width;
        *sides[i] += !piece->width;
    }
    return true;
}

// An `or` whose operands have no bit in common that may be set.
static bool flatten_union(Pieces *pieces, Piece range, uint32_t depth) {
    Arena *arena = pieces->graph->arena;
    uint32_t before = pieces->count;
    Piece *earlier = arena_copy(arena, pieces->items, before * sizeof(Piece)), *sides[2],
          *end = NULL;
    for (uint32_t i = 2; i--;) {
        pieces->count = 0;
        flatten(
            pieces,
            (Piece){range.atom->operands[i], range.low, range.width, hash_mix(range.use, i + 1)},
            depth);
        sides[i] = arena_copy(arena, pieces->items, pieces->count * sizeof(Piece));
        end = sides[i] + pieces->count;
    }
    memcpy(pieces->items, earlier, before * sizeof(Piece));
    pieces->count = before;
    for (Piece pair[2]; !pieces->overflows && next_pair(&sides[0], end, &sides[1], pair);) {
        bool takes_right = is_zero(pieces->graph, pair[0]);
        if (!takes_right && !is_zero(pieces->graph, pair[1])) {
            memcpy(pieces->items, earlier, before * sizeof(Piece));
            pieces->count = before;
            return false;
        }
        add_piece(pieces, pair[takes_right]);
    }
    return true;
}

// A byte times 0x0101..., as a fill is rewritten.
static Node *repeated_byte(const Node *product) {
    const Node *wide = product->operands[0];
    const Wide *factor = node_as_int(product->operands[1]);
    if (!factor || factor->bits % 8 || !node_is_op(wide, OP_ZEXT) ||
        width_of(wide->operands[0]) != 8)
        return NULL;
    for (uint32_t i = 0; i < factor->bits; i++)
        if (wide_bit(*factor, i) != (i % 8 == 0))
            return NULL;
    return wide->operands[0];
}

// Flags are left out: they only add poison.
static bool flatten_operation(Pieces *pieces, Piece range, uint32_t depth) {
    Graph *graph = pieces->graph;
    Node *node = range.atom, *first = node->operands[0];
    const Wide *constant = node->count == 2 ? node_as_int(node->operands[1]) : NULL;
    Opcode opcode = node->instr->opcode;
    if (opcode == OP_BITCAST && type_is_vector(first->type)) {
        if (!bytes_is_whole_scalar(first->type->element))
            return false;
        flatten_bytes(pieces, bytes_encode(graph, first, 0), range, depth);
    } else if (opcode == OP_TRUNC || opcode == OP_ZEXT ||
               (opcode == OP_BITCAST && first->type->bits) ||
               (opcode == OP_PTRTOINT && !type_is_non_integral(first->type))) {
        flatten_operand(pieces, range, first, 0, depth);
    } else if ((opcode == OP_SHL || opcode == OP_LSHR) && constant &&
               wide_saturate(*constant) < constant->bits) {
        int64_t amount = (int64_t)wide_low(*constant);
        flatten_operand(pieces, range, first, opcode == OP_SHL ? amount : -amount, depth);
    } else if (opcode == OP_AND && constant) {
        flatten_masked(pieces, (Piece){first, range.low, range.width, range.use}, *constant, depth);
    } else if (opcode == OP_MUL && repeated_byte(node)) {
        // The bytes of a fill of undef differ freely, and those of a product do not.
        if (pieces->is_source)
            need_steady(pieces->lockstep, repeated_byte(node));
        flatten_part(pieces, bytes_fill(graph, repeated_byte(node), width_of(node) / 8), range,
                     depth);
    } else {
        return opcode == OP_OR && flatten_union(pieces, range, depth);
    }
    return true;
}

static void flatten(Pieces *pieces, Piece range, uint32_t depth) {
    Node *node = range.atom;
    pieces->overflows |= ++pieces->steps > MOST_STEPS;
    if (pieces->overflows)
        return;
    if (node_is_op(node, OP_EXTRACTELEMENT) || node_is_op(node, OP_EXTRACTVALUE))
        node = range.atom = fold_exactly(pieces->graph, node);
    if (node_is_constant(node, CONST_ZERO) && !type_is_non_integral(node->type))
        add_zeros(pieces, range.width);
    else if (depth && node->kind == NODE_BITS)
        flatten_operand(pieces, range, node->operands[0], -node->number, depth - 1);
    else if (depth && node->kind == NODE_DECODE && node->type->bits &&
             bytes_is_whole_scalar(node->type))
        flatten_bytes(pieces, node->operands[0], range, depth - 1);
    else if (depth && node->kind == NODE_DECODE && pieces->is_source &&
             (type_is_int(node->type) ||
              (type_is_ptr(node->type) && !type_is_non_integral(node->type))))
        flatten_bytes(pieces, node->operands[0], range, depth - 1);
    else if (depth && node_is_op(node, OP_INTTOPTR) && type_is_ptr(node->type) &&
             !type_is_non_integral(node->type))
        flatten_operand(pieces, range, node->operands[0], 0, depth - 1);
    else if (!depth || node->kind != NODE_OPERATION || !node->type->bits ||
             !flatten_operation(pieces, range, depth - 1))
        add_piece(pieces, range);
}

// ---- Comparing

static bool is_plain(const Node *atom) {
    return node_constant(atom) && !node_is_constant(atom, CONST_EXPRESSION);
}

// The pairs from `first` on whose source piece comes from the same use as that of `first`.
static void need_together(Lockstep *lockstep, Piece (*pairs)[2], uint32_t first, uint32_t count) {
    Graph *graph = lockstep->graph;
    Piece source = pairs[first][0], target = pairs[first][1];
    uint32_t members = 0;
    bool is_one_use = source.atom->type == target.atom->type;
    for (uint32_t i = first; i < count; i++) {
        if (pairs[i][0].atom != source.atom || pairs[i][0].use != source.use)
            continue;
        members++;
        is_one_use &= pairs[i][1].atom == target.atom && pairs[i][1].use == target.use &&
                      pairs[i][1].low == pairs[i][0].low;
    }
    bool is_cut = members > 1 && !is_plain(source.atom);
    if (is_cut && is_one_use)
        need_refines(lockstep, source.atom, target.atom);
    for (uint32_t i = first, seen = 0, end = 0; i < count; i++) {
        Piece piece = pairs[i][0];
        if (piece.atom != source.atom || piece.use != source.use)
            continue;
        pairs[i][0].atom = NULL;
        if (is_cut && is_one_use)
            continue;
        need_refines(lockstep, node_of(graph, piece), node_of(graph, pairs[i][1]));
        if (is_cut && seen++) {
            uint32_t cut = is_big_endian(graph) ? width_of(piece.atom) - piece.low : piece.low;
            if (piece.low < end)
                need_steady(lockstep, piece.atom);
            else if (piece.atom->kind == NODE_DECODE && type_is_int(piece.atom->type) &&
                     cut % 8 == 0)
                need_separable(lockstep, piece.atom->operands[0], cut / 8);
            else
                need_separable(lockstep, piece.atom, CUT_EVERYWHERE);
        }
        end = piece.low + piece.width;
    }
}

static bool flatten_whole(Pieces *pieces, Lockstep *lockstep, Node *node, bool is_source) {
    pieces->lockstep = lockstep;
    pieces->graph = lockstep->graph;
    pieces->is_source = is_source;
    pieces->overflows = false;
    pieces->steps = pieces->count = 0;
    flatten(pieces, (Piece){node, 0, width_of(node), 1}, DEEPEST);
    lockstep->fuel -= pieces->steps;
    return !pieces->overflows;
}

static bool is_unchanged(Graph *graph, const Pieces *pieces, const Node *node) {
    return pieces->count == 1 &&
           (pieces->items[0].atom == node || node_of(graph, pieces->items[0]) == node);
}

RuleResult rule_bits(Lockstep *lockstep, Claim claim, uint32_t variant) {
    enum { WIDEST = 1 << 15 };
    (void)variant;
    Pieces source, target;
    if (!claim.source->type->bits || claim.source->type->bits > WIDEST ||
        !flatten_whole(&source, lockstep, claim.source, true) ||
        !flatten_whole(&target, lockstep, claim.target, false) ||
        (is_unchanged(lockstep->graph, &source, claim.source) &&
         is_unchanged(lockstep->graph, &target, claim.target)))
        return RULE_FAILS;
    Piece pairs[2 * MOST_PIECES][2], *from = source.items, *to = target.items;
    uint32_t count = 0;
    while (next_pair(&from, source.items + source.count, &to, pairs[count]))
        if (node_is_all(pairs[count++][0].atom, CONST_POISON))
            return lockstep_may_stand_in(lockstep, claim.target) ? RULE_APPLIES : RULE_FAILS;
    for (uint32_t i = 0; i < count; i++)
        if (pairs[i][0].atom)
            need_together(lockstep, pairs, i, count);
    if (!is_relaxed(lockstep, RELAX_POISON_WIDENED))
        need_spoils(lockstep, claim.source, claim.target);
    return RULE_APPLIES;
}
