// Decodes a function: gives each value its registers, lays the blocks out in order, and turns phis
// into moves on their edges. A conditional edge with moves gets a stub after the last block.
#include "verify/interp/decoder.h"

#include <stdlib.h>

enum { FRAME_CELL_LIMIT = 1 << 24 };

typedef struct {
    const Instr *phi;
    const Value *value;
} PhiMove;

typedef struct {
    const Block *to;
    VEC(PhiMove) moves;
    uint32_t stub; // the index of its first operation, or 0
} Edge;

// A jump whose target has no address yet.
typedef struct {
    uint32_t op;
    uint32_t successor;
    const Block *to;
    Edge *edge; // where the moves are still to be made
} Link;

typedef struct {
    Decoder decoder;
    Map edges;
    VEC(Link) links;
    uint32_t *block_starts;
    uint32_t *block_links; // by block id: 1 + the first link of its conditional branch, or 0
    uint32_t *positions;   // by value id
    uint32_t paced;        // the latest jump that only counts a step
} Layout;

static Register reserve(Decoder *decoder, uint32_t cells) {
    Code *code = decoder->code;
    if (cells > FRAME_CELL_LIMIT - code->cell_count) {
        code->unsupported = "its values are too large to interpret";
        return 0;
    }
    code->cell_count += cells;
    return (code->cell_count - cells) * (Register)sizeof(Cell);
}

static Register reserve_value(Decoder *decoder, const Type *type, bool may_move) {
    if (type->kind == TYPE_VOID)
        return reserve(decoder, 0);
    if (type->bits > 0 && type->bits <= 64)
        return reserve(decoder, 1);
    const Shape *shape = shapes_get(decoder->shapes, type);
    if (!shape) {
        decoder->code->unsupported = type_is_scalable(type) ? "scalable vectors are not modelled"
                                                            : "a value is too large to interpret";
        return 0;
    }
    Register home = reserve(decoder, MAX(shape->cells, 1));
    for (uint32_t i = 0; may_move && i < shape->lanes.count; i++)
        if (gc_is_reference(shape->lanes.items[i].type))
            VEC_PUSH(decoder->arena, &decoder->code->references,
                     home + shape->first[i] * (Register)sizeof(Cell));
    return home;
}

static uint32_t cell_count(Shapes *shapes, const Type *type) {
    const Shape *shape = shapes_get(shapes, type);
    return shape ? shape->cells : 0;
}

uint32_t code_token_cell(Shapes *shapes, const Instr *statepoint, uint32_t index) {
    CallView view = gc_call_view(statepoint);
    uint32_t cell = 1 + cell_count(shapes, view.type->element);
    for (uint32_t i = 0; i < MIN(index, view.live.count); i++)
        cell += cell_count(shapes, instr_operand(statepoint, view.live.first + i)->type);
    return cell;
}

Register code_register(const Code *code, const Value *value) {
    if (value->kind == VALUE_BLOCK)
        return REGISTER_NONE;
    if (value_is_local(value))
        return code->registers[value->id];
    return (Register)((uintptr_t)map_get(&code->constant_homes, (uintptr_t)value) - 1);
}

const Value *code_operand(const Code *code, const Instr *instr, uint32_t index) {
    const Value *value = instr_operand(instr, index);
    const Instr *extension = value_as_op(value, OP_SEXT);
    return extension && code->elided[value->id] ? instr_operand(extension, 0) : value;
}

Register decode_operand(Decoder *decoder, const Value *value) {
    Code *code = decoder->code;
    Register home = code_register(code, value);
    if (home != REGISTER_NONE || value_is_local(value) || const_is(value, CONST_METADATA))
        return home;
    home = reserve_value(decoder, value->type, false);
    map_put(decoder->arena, &code->constant_homes, (uintptr_t)value, (void *)((uintptr_t)home + 1));
    VEC_PUSH(decoder->arena, &code->constants, (ConstantRegister){value, home});
    return home;
}

Op *decode_emit(Decoder *decoder, Handler handler, const Instr *instr) {
    Register result = decoder->code->registers[instr->value.id];
    VEC_PUSH(decoder->arena, &decoder->ops,
             (Op){.handler = handler, .span = 1, .result = result, .instr = instr});
    return &VEC_LAST(&decoder->ops);
}

static void assign_registers(Layout *layout) {
    Decoder *decoder = &layout->decoder;
    const Function *function = decoder->code->function;
    Register *registers = decoder->code->registers;
    for (uint32_t i = 0; i < function->argument_count; i++)
        registers[i] = reserve_value(decoder, function->arguments[i]->type, true);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            uint32_t id = instr->value.id;
            if (instr_is_call(instr) && instr_intrinsic(instr) == INTRINSIC_GC_STATEPOINT)
                registers[id] =
                    reserve(decoder, code_token_cell(decoder->shapes, instr, UINT32_MAX));
            else
                registers[id] = reserve_value(decoder, instr->value.type, true);
        }
    }
}

static uint64_t edge_key(const Block *from, const Block *to) {
    return (uint64_t)from->value.id << 32 | to->value.id;
}

static void gather_moves(Layout *layout, const Block *block) {
    Arena *arena = layout->decoder.arena;
    uint32_t position = 0;
    FOR_EACH_PHI (phi, block) {
        layout->positions[phi->value.id] = position++;
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            uint64_t key = edge_key(phi->incoming[i], block);
            Edge *edge = map_get(&layout->edges, key);
            if (!edge) {
                edge = ARENA_NEW(arena, Edge);
                edge->to = block;
                map_put(arena, &layout->edges, key, edge);
            }
            if (edge->moves.count == 0 || VEC_LAST(&edge->moves).phi != phi)
                VEC_PUSH(arena, &edge->moves, (PhiMove){phi, instr_operand(phi, i)});
        }
    }
}

static void emit_move(Decoder *decoder, const Instr *phi, Register to, Register from) {
    uint32_t count =
        decode_is_small(phi->value.type) ? 1 : cell_count(decoder->shapes, phi->value.type);
    Op *op = decode_emit(decoder, count == 1 ? H_MOVE : H_COPY, phi);
    op->result = to;
    op->a = from;
    op->count = count;
}

// The moves happen at once, so a phi that an earlier move would overwrite is saved first.
static void emit_moves(Layout *layout, const Edge *edge) {
    Decoder *decoder = &layout->decoder;
    Register *sources = ARENA_ARRAY(decoder->arena, Register, edge->moves.count);
    for (uint32_t i = 0; i < edge->moves.count; i++) {
        const PhiMove *move = &edge->moves.items[i];
        const Instr *other = value_as_op(move->value, OP_PHI);
        sources[i] = decode_operand(decoder, move->value);
        if (other && other->block == edge->to && layout->positions[other->value.id] < i) {
            Register saved = reserve_value(decoder, other->value.type, false);
            emit_move(decoder, other, saved, sources[i]);
            sources[i] = saved;
        }
    }
    for (uint32_t i = 0; i < edge->moves.count; i++) {
        const Instr *phi = edge->moves.items[i].phi;
        emit_move(decoder, phi, decoder->code->registers[phi->value.id], sources[i]);
    }
}

// A jump back to a loop's test makes that test itself.
static bool repeat_test(Layout *layout, const Block *to) {
    Decoder *decoder = &layout->decoder;
    uint32_t links = layout->block_links[to->value.id];
    uint32_t start = layout->block_starts[to->value.id];
    if (!links || !(decoder->mode & DECODE_OPTIMIZED) ||
        layout->links.items[links - 1].op != start + 1 ||
        decoder->ops.items[start + 1].handler != H_BRANCH)
        return false;
    for (uint32_t i = 0; i < 2; i++)
        VEC_PUSH(decoder->arena, &decoder->ops, decoder->ops.items[start + i]);
    for (uint32_t i = 0; i < 2; i++) {
        Link link = layout->links.items[links - 1 + i];
        link.op = decoder->ops.count - 1;
        VEC_PUSH(decoder->arena, &layout->links, link);
    }
    return true;
}

static void emit_jump(Layout *layout, const Instr *terminator, const Block *to, bool after_moves) {
    Decoder *decoder = &layout->decoder;
    if (repeat_test(layout, to))
        return;
    if (after_moves && VEC_LAST(&decoder->ops).handler == H_MOVE)
        VEC_LAST(&decoder->ops).handler = H_MOVE_AND_JUMP;
    VEC_PUSH(decoder->arena, &layout->links, (Link){decoder->ops.count, 0, to, NULL});
    decode_emit(decoder, H_JUMP, terminator);
}

static void emit_terminator(Layout *layout, const Instr *instr) {
    Decoder *decoder = &layout->decoder;
    const Block *block = instr->block;
    uint32_t count = instr_successor_count(instr);
    if (instr->opcode == OP_BR && count == 1) {
        const Block *to = instr_successor(instr, 0);
        const Edge *edge = map_get(&layout->edges, edge_key(block, to));
        if (edge)
            emit_moves(layout, edge);
        if (to != block->next)
            emit_jump(layout, instr, to, edge != NULL);
        return;
    }
    if (instr->opcode == OP_BR || instr->opcode == OP_SWITCH) {
        const Value *condition = instr_operand(instr, 0);
        Register home = decode_operand(decoder, condition);
        Op *last = decoder->ops.count ? &VEC_LAST(&decoder->ops) : NULL;
        if (instr->opcode == OP_BR && last && last->instr == instr->previous &&
            &last->instr->value == condition && value_has_one_use(condition) &&
            last->handler >= H_TEST_EQ && last->handler <= H_TEST_SLE)
            last->handler += last->bits == 32   ? H_BRANCH_EQ_32 - H_TEST_EQ
                             : last->bits == 64 ? H_BRANCH_EQ_64 - H_TEST_EQ
                                                : H_BRANCH_EQ - H_TEST_EQ;
        Handler handler = instr->opcode == OP_BR             ? H_BRANCH
                          : decode_is_small(condition->type) ? H_SWITCH
                                                             : H_STEP;
        decode_emit(decoder, handler, instr)->a = home;
    } else {
        decode_instr(decoder, instr);
    }
    if (instr->opcode == OP_BR)
        layout->block_links[block->value.id] = layout->links.count + 1;
    if (count > 0 && instr->opcode != OP_BR && instr->opcode != OP_INVOKE) {
        Targets *table = VEC_LAST(&decoder->ops).table = ARENA_NEW(decoder->arena, Targets);
        table->successors = ARENA_ARRAY(decoder->arena, const Op *, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Block *to = instr_successor(instr, i);
        VEC_PUSH(
            decoder->arena, &layout->links,
            (Link){decoder->ops.count - 1, i, to, map_get(&layout->edges, edge_key(block, to))});
    }
}

// Steps are counted at jumps. Without some of those in a long straight stretch, a loop around it
// would take far longer than its step limit is meant to allow. resolve_links aims them.
static void pace(Layout *layout, const Instr *instr) {
    enum { LONGEST_STRETCH = 128 };
    Decoder *decoder = &layout->decoder;
    uint32_t linked = layout->links.count ? VEC_LAST(&layout->links).op : 0;
    if ((decoder->mode & DECODE_PROGRAM) ||
        decoder->ops.count - MAX(linked, layout->paced) < LONGEST_STRETCH)
        return;
    layout->paced = decoder->ops.count;
    decode_emit(decoder, H_JUMP, instr);
}

static void emit_block(Layout *layout, const Block *block) {
    Decoder *decoder = &layout->decoder;
    bool traced = decoder->mode & DECODE_TRACED;
    layout->block_starts[block->value.id] = decoder->ops.count;
    if (traced)
        decode_emit(decoder, H_NOTE_BLOCK, block->first)->block = block;
    FOR_EACH_INSTR (instr, block) {
        if (instr_is_terminator(instr)) {
            emit_terminator(layout, instr);
            continue;
        }
        if (instr->opcode != OP_PHI)
            pace(layout, instr);
        if (instr->opcode == OP_PHI && instr->flags)
            decode_emit(decoder, H_STEP, instr);
        else if (instr->opcode != OP_PHI && !decoder->code->elided[instr->value.id])
            decode_instr(decoder, instr);
        if (traced && decode_is_small(instr->value.type))
            decode_emit(decoder, H_NOTE_VALUE, instr);
    }
}

static int compare_cases(const void *a, const void *b) {
    uint64_t left = ((const SwitchCase *)a)->value;
    uint64_t right = ((const SwitchCase *)b)->value;
    return (left > right) - (left < right);
}

static void sort_cases(Arena *arena, const Op *op) {
    Targets *table = op->table;
    table->case_count = instr_successor_count(op->instr) - 1;
    table->cases = ARENA_ARRAY(arena, SwitchCase, table->case_count + 1);
    for (uint32_t i = 0; i < table->case_count; i++)
        table->cases[i] = (SwitchCase){wide_low(*const_as_int(instr_operand(op->instr, 2 + 2 * i))),
                                       table->successors[i + 1]};
    qsort(table->cases, table->case_count, sizeof(SwitchCase), compare_cases);
}

static void resolve_links(Layout *layout) {
    Decoder *decoder = &layout->decoder;
    uint32_t body_end = decoder->ops.count;
    for (uint32_t i = 0; i < layout->links.count; i++) {
        Link link = layout->links.items[i];
        decoder->code->jumps_back |=
            layout->block_starts[link.to->value.id] <= link.op && link.op < body_end;
        if (link.edge && !link.edge->stub) {
            link.edge->stub = decoder->ops.count;
            emit_moves(layout, link.edge);
            emit_jump(layout, decoder->ops.items[link.op].instr, link.to, true);
        }
    }
    Op *ops = decoder->ops.items;
    for (uint32_t i = 0; i < layout->links.count; i++) {
        const Link *link = &layout->links.items[i];
        Op *op = &ops[link->op];
        const Op *target =
            &ops[link->edge ? link->edge->stub : layout->block_starts[link->to->value.id]];
        if (op->handler == H_JUMP || op->handler == H_BRANCH || op->instr->opcode == OP_INVOKE)
            op->targets[link->successor] = target;
        else
            op->table->successors[link->successor] = target;
    }
    for (uint32_t i = 0; i < decoder->ops.count; i++) {
        if (ops[i].handler == H_SWITCH)
            sort_cases(decoder->arena, &ops[i]);
        if (ops[i].handler == H_JUMP && !ops[i].targets[0])
            ops[i].targets[0] = &ops[i + 1];
    }
}

static bool is_plain(const Type *type, ValuePromises promises) {
    return (type->kind == TYPE_VOID || decode_is_small(type)) && !promises_may_poison(&promises) &&
           !promises.dereferenceable && !promises.dereferenceable_or_null;
}

static void classify_signature(Arena *arena, Code *code) {
    const Function *function = code->function;
    const Type *type = function_type(function);
    code->plain_result = is_plain(type->element, promises_of_return(function)) &&
                         !function_has_attr(function, ATTR_NORETURN);
    code->plain_arguments = !type->variadic;
    code->parameter_promises = ARENA_ARRAY(arena, ValuePromises, function->argument_count);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        code->parameter_promises[i] = promises_of_parameter(function, i);
        if (!is_plain(type->members[i], code->parameter_promises[i]) ||
            attr_has(attr_list_parameter(&function->global.attrs, i), ATTR_BYVAL))
            code->plain_arguments = false;
    }
}

void code_decode(Code *code, Shapes *shapes, uint32_t mode) {
    const Function *function = code->function;
    Arena *arena = shapes->arena;
    Layout layout = {.decoder = {.code = code, .shapes = shapes, .arena = arena, .mode = mode}};
    Decoder *decoder = &layout.decoder;
    code->registers = ARENA_ARRAY(arena, Register, function->value_count);
    decoder->slot_homes = ARENA_ARRAY(arena, uint8_t, function->value_count);
    decoder->code->elided = ARENA_ARRAY(arena, bool, function->value_count);
    decoder->ops.capacity = function_instr_count(function) + 8;
    decoder->ops.items = ARENA_ARRAY(arena, Op, decoder->ops.capacity);
    layout.positions = ARENA_ARRAY(arena, uint32_t, function->value_count);
    layout.block_links = ARENA_ARRAY(arena, uint32_t, function->block_count);
    layout.block_starts = ARENA_ARRAY(arena, uint32_t, function->block_count);
    assign_registers(&layout);
    code->value_cells = code->cell_count;
    if (mode & DECODE_OPTIMIZED) {
        decode_find_slots(decoder);
        FOR_EACH_BLOCK (block, function)
            decode_share_registers(decoder, block, layout.positions);
    }
    FOR_EACH_BLOCK (block, function)
        gather_moves(&layout, block);
    FOR_EACH_BLOCK (block, function)
        emit_block(&layout, block);
    resolve_links(&layout);
    classify_signature(arena, code);
    code->ops = decoder->ops.items;
    code->op_count = decoder->ops.count;
}
