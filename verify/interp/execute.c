// The threaded loop. Each handler takes defined operands to a defined result by the rules of
// verify/semantics, whose switches fold away as the opcode and often the width are constants. On
// anything else it goes to `step`, having changed nothing that the instruction reads.
#include "verify/interp/step.h"
#include "verify/interp/trace.h"
#include "verify/semantics/small.h"

// Labels as values are a GNU extension, which both our compilers have.
#pragma GCC diagnostic ignored "-Wpedantic"

// A program takes the first of its choices. In a comparison they are left to step.c.
static uint64_t note_choice(void *chose, ChoiceKind kind, uint32_t bits) {
    (void)kind;
    (void)bits;
    *(bool *)chose = true;
    return 0;
}

SMALL_INLINE SmallLane lane_of(const Cell *cell, uint32_t bits) {
    return (SmallLane){{cell->bits, bits}, false};
}

SMALL_INLINE void set_defined(Cell *cell, uint64_t bits, uint32_t object) {
    cell->bits = bits;
    cell->state = 0;
    cell->object = object;
}

// Field by field: a wide load of what narrow stores have just written would stall.
SMALL_INLINE void move(Cell *to, const Cell *from) {
    uint32_t state = from->state;
    set_defined(to, from->bits, from->object);
    if (__builtin_expect(state != 0, 0)) {
        to->state = state;
        to->loose = from->loose;
    }
}

SMALL_INLINE bool integer_rule(Cell *result, Opcode opcode, uint32_t flags, uint32_t bits,
                               uint32_t result_bits, const Cell *a, const Cell *b) {
    if (a->state | b->state)
        return false;
    Operation operation = {.opcode = opcode, .flags = flags, .result_bits = result_bits};
    SmallLane lanes[] = {lane_of(a, bits), lane_of(b, bits)};
    SmallResult outcome = small_integer_operation(NULL, operation, lanes);
    // Two tests, as compilers would join the two flags through memory.
    if (outcome.poison)
        return false;
    if (opcode >= OP_UDIV && opcode <= OP_SREM && outcome.undefined)
        return false;
    set_defined(result, outcome.bits.value, PROVENANCE_NONE);
    return true;
}

static __attribute__((noinline)) bool scalar_rule(const Machine *machine, Cell *cells,
                                                  const Op *op) {
    const Cell *a = register_at(cells, op->a);
    const Cell *b = register_at(cells, op->b);
    const Cell *c = register_at(cells, op->c);
    if (a->state | b->state | c->state)
        return false;
    bool chose = false;
    SmallLane lanes[] = {lane_of(a, op->bits), lane_of(b, op->result_bits),
                         lane_of(c, op->result_bits)};
    SmallResult outcome = small_apply(&(SmallContext){note_choice, &chose}, *op->operation, lanes);
    if (outcome.poison || (chose && machine->side != SIDE_PROGRAM))
        return false;
    set_defined(register_at(cells, op->result), outcome.bits.value, PROVENANCE_NONE);
    return true;
}

// With no flags, only a NaN leaves a choice.
SMALL_INLINE bool float_rule(Cell *result, uint32_t states, TypeKind format, uint64_t value) {
    if (states || small_is_nan(NULL, format, (SmallBits){value, float_bits(format)}))
        return false;
    set_defined(result, value, PROVENANCE_NONE);
    return true;
}

// `byte` in each of the low `size` bytes.
SMALL_INLINE uint64_t repeated(uint8_t byte, uint32_t size) {
    return low_mask(8 * size) / 0xff * byte;
}

SMALL_INLINE uint64_t read_word(const void *from, uint32_t size) {
    uint8_t one;
    uint16_t two;
    uint32_t four;
    uint64_t eight;
    memcpy(size == 1   ? (void *)&one
           : size == 2 ? (void *)&two
           : size == 4 ? (void *)&four
                       : (void *)&eight,
           from, size);
    return size == 1 ? one : size == 2 ? two : size == 4 ? four : eight;
}

SMALL_INLINE void write_word(void *to, uint64_t word, uint32_t size) {
    uint8_t one = (uint8_t)word;
    uint16_t two = (uint16_t)word;
    uint32_t four = (uint32_t)word;
    memcpy(to,
           size == 1   ? (void *)&one
           : size == 2 ? (void *)&two
           : size == 4 ? (void *)&four
                       : (void *)&word,
           size);
}

SMALL_INLINE bool misses(const Op *op, const Cell *pointer, uint64_t index, uint64_t length,
                         uint32_t size) {
    return pointer->state || (pointer->bits & op->misalignment) || index >= length ||
           index + size > length;
}

SMALL_INLINE bool is_inside(const Object *object, uint64_t address) {
    return address - object->address <= object->size;
}

// The arrays of a program's small object follow its record and its page. Asked for all at once,
// they cost one wait for memory where a linked structure is walked, and not three.
SMALL_INLINE void fetch_ahead(const Object *object) {
    uintptr_t arrays = (uintptr_t)object + align_up(sizeof(Object) + sizeof(Page), CACHE_LINE);
    __builtin_prefetch(object);
    __builtin_prefetch((const void *)arrays);
    __builtin_prefetch((const void *)(arrays + CACHE_LINE));
}

static const Op *find_case(const Targets *table, uint64_t value) {
    const SwitchCase *cases = table->cases;
    uint32_t low = 0;
    uint32_t high = table->case_count;
    uint64_t guess = value - cases[0].value; // right where the cases are dense
    if (guess < high && cases[guess].value == value)
        return cases[guess].target;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (cases[middle].value == value)
            return cases[middle].target;
        if (cases[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return table->successors[0];
}

#define A register_at(cells, op->a)
#define B register_at(cells, op->b)
#define C register_at(cells, op->c)
#define RESULT register_at(cells, op->result)
#define OBJECT(cell) machine_object(machine, (cell)->object)
#define DISPATCH() goto *handlers[op->handler]
#define NEXT() \
    op++;      \
    DISPATCH()
#define UNLESS(holds)                  \
    if (__builtin_expect(!(holds), 0)) \
    goto STEP
#define GO(target)                        \
    op = (target);                        \
    if (__builtin_expect(--fuel <= 0, 0)) \
        goto refuel;                      \
    DISPATCH()

#define INTEGER(label, opcode, flags, bits)                        \
    label:                                                         \
    UNLESS(integer_rule(RESULT, opcode, flags, bits, bits, A, B)); \
    NEXT();
#define INTEGER_HANDLERS(name)                          \
    INTEGER(name##_ANY, OP_##name, op->flags, op->bits) \
    INTEGER(name##_32, OP_##name, 0, 32)                \
    INTEGER(name##_64, OP_##name, 0, 64)
#define WRAPPING_HANDLERS(name)                     \
    INTEGER(name##_NSW_32, OP_##name, FLAG_NSW, 32) \
    INTEGER(name##_NSW_64, OP_##name, FLAG_NSW, 64)
#define CAST(name)                                                                       \
    name:                                                                                \
    UNLESS(integer_rule(RESULT, OP_##name, op->flags, op->bits, op->result_bits, A, A)); \
    NEXT();

#define FLOAT(label, kind, format)                                   \
    label:                                                           \
    UNLESS(float_rule(RESULT, A->state | B->state, format,           \
                      float_basic(kind, format, A->bits, B->bits))); \
    NEXT();
#define FLOAT_HANDLERS(name)                      \
    FLOAT(F##name##_32, FLOAT_##name, TYPE_FLOAT) \
    FLOAT(F##name##_64, FLOAT_##name, TYPE_DOUBLE)
// A program rounds twice.
#define FMULADD(width, format)                                                                     \
    FMULADD_##width                                                                                \
        : UNLESS(                                                                                  \
              float_rule(RESULT, A->state | B->state | C->state, format,                           \
                         float_basic(FLOAT_ADD, format,                                            \
                                     float_basic(FLOAT_MUL, format, A->bits, B->bits), C->bits))); \
    NEXT();
#define FCMP(width, format)                                                                  \
    FCMP_##width : UNLESS(!(A->state | B->state));                                           \
    set_defined(                                                                             \
        RESULT,                                                                              \
        small_fcmp(NULL, format, op->flags, lane_of(A, width).bits, lane_of(B, width).bits), \
        PROVENANCE_NONE);                                                                    \
    NEXT();

#define HOLDS(predicate) \
    small_compare(NULL, predicate, lane_of(A, op->bits).bits, lane_of(B, op->bits).bits)
#define TEST(name, width) \
    small_icmp(NULL, ICMP_##name, op->flags, lane_of(A, width).bits, lane_of(B, width).bits)
// The branch of a joined comparison is the next operation, and its only user.
#define JOINED(label, name, width)                       \
    label : {                                            \
        SmallResult holds = TEST(name, width);           \
        UNLESS(!(A->state | B->state) && !holds.poison); \
        if (holds.bits.value) {                          \
            GO(op[1].targets[0]);                        \
        }                                                \
        GO(op[1].targets[1]);                            \
    }
#define COMPARE_HANDLERS(name)                                  \
    TEST_##name : {                                             \
        SmallResult holds = TEST(name, op->bits);               \
        UNLESS(!(A->state | B->state) && !holds.poison);        \
        set_defined(RESULT, holds.bits.value, PROVENANCE_NONE); \
        NEXT();                                                 \
    }                                                           \
    JOINED(BRANCH_##name, name, op->bits)                       \
    JOINED(BRANCH_##name##_32, name, 32)                        \
    JOINED(BRANCH_##name##_64, name, 64)

#define ACCESS_HANDLERS(size)                                                        \
    LOAD_##size : {                                                                  \
        const Object *object = OBJECT(A);                                            \
        uint64_t index = A->bits - object->window;                                   \
        UNLESS(!misses(op, A, index, object->readable, size) &&                      \
               read_word(object->state + index, size) == repeated(BYTE_SET, size));  \
        set_defined(RESULT, read_word(object->bits + index, size), PROVENANCE_NONE); \
        NEXT();                                                                      \
    }                                                                                \
    STORE_##size : {                                                                 \
        const Object *object = OBJECT(A);                                            \
        uint64_t index = A->bits - object->window;                                   \
        UNLESS(!misses(op, A, index, object->writable, size) && !B->state);          \
        uint8_t *state = object->state + index;                                      \
        write_word(object->bits + index, B->bits, size);                             \
        write_word(state, repeated(BYTE_SET, size), size);                           \
        NEXT();                                                                      \
    }

// clang-format off
void machine_execute(Machine *machine) {
    static const void *const handlers[HANDLER_COUNT] = {
#define LABEL(name) [H_##name] = &&name,
        SINGLE_HANDLERS(LABEL)
#define X(name) LABEL(name##_ANY) LABEL(name##_32) LABEL(name##_64)
        INTEGER_OPCODES(X)
#undef X
#define X(name) LABEL(name##_NSW_32) LABEL(name##_NSW_64)
        WRAPPING_OPCODES(X)
#undef X
#define X(name) LABEL(F##name##_32) LABEL(F##name##_64)
        FLOAT_OPCODES(X)
#undef X
#define X(name) LABEL(TEST_##name) LABEL(BRANCH_##name) LABEL(BRANCH_##name##_32) LABEL(BRANCH_##name##_64)
        INTEGER_PREDICATES(X)
#undef X
#define X(size) LABEL(LOAD_##size) LABEL(STORE_##size)
        ACCESS_SIZES(X)
#undef X
    };
    const Op *op = machine->op;
    Cell *cells = machine->frame->cells;
    int64_t fuel = machine->fuel;
    machine->watch.next_watch = machine->watch.watch_until = 0;

refuel:
    machine->fuel = fuel;
    machine_refuel(machine, op);
    fuel = machine->fuel;
    DISPATCH();

STEP:
    machine->fuel = fuel;
    op = step_instruction(machine, (Op *)op);
    if (!op)
        return;
    cells = machine->frame->cells;
    fuel = machine->fuel;
    if (fuel <= 0)
        goto refuel;
    DISPATCH();

    INTEGER_OPCODES(INTEGER_HANDLERS)
    WRAPPING_OPCODES(WRAPPING_HANDLERS)
    INTEGER_PREDICATES(COMPARE_HANDLERS)
    CAST(TRUNC)
    CAST(ZEXT)
    CAST(SEXT)
    FLOAT_OPCODES(FLOAT_HANDLERS)
    FMULADD(32, TYPE_FLOAT)
    FMULADD(64, TYPE_DOUBLE)
    FCMP(32, TYPE_FLOAT)
    FCMP(64, TYPE_DOUBLE)
    ACCESS_SIZES(ACCESS_HANDLERS)

SCALAR:
    UNLESS(scalar_rule(machine, cells, op));
    NEXT();

MOVE:
    move(RESULT, A);
    NEXT();

MOVE_AND_JUMP:
    move(RESULT, A);
    GO(op[1].targets[0]);

COPY:
    memmove(RESULT, A, op->count * sizeof(Cell));
    NEXT();

STORE_SLOT:
    if (op->a == REGISTER_NONE) {
        RESULT->state = CELL_POISON | CELL_DEAD;
        NEXT();
    }
    if (RESULT->state & CELL_DEAD) {
        machine->op = op;
        machine_fail(machine, STOP_UNDEFINED, "store to a stack slot outside its lifetime");
    }
    move(RESULT, A);
    RESULT->state &= ~CELL_DEAD;
    NEXT();

SELECT:
    UNLESS(!A->state);
    move(RESULT, A->bits ? B : C);
    NEXT();

COMPARE_POINTERS:
    UNLESS(!(A->state | B->state) && A->object == B->object);
    set_defined(RESULT, HOLDS(op->flags), PROVENANCE_NONE);
    NEXT();

OFFSET:
    UNLESS(!A->state);
    set_defined(RESULT, A->bits + op->offset, A->object);
    NEXT();

OFFSET_INBOUNDS: {
    uint64_t address = A->bits + op->offset;
    UNLESS(!A->state && is_inside(OBJECT(A), A->bits) && is_inside(OBJECT(A), address));
    set_defined(RESULT, address, A->object);
    NEXT();
}

INDEX:
    UNLESS(!(A->state | B->state));
    set_defined(RESULT, A->bits + (uint64_t)sign_extend(B->bits, op->bits) * op->stride + op->offset,
                A->object);
    NEXT();

// The offset is not negative, and with a modest index nothing can wrap.
INDEX_INBOUNDS: {
    const Object *object = OBJECT(A);
    int64_t index = sign_extend(B->bits, op->bits);
    uint64_t address = A->bits + (uint64_t)index * op->stride;
    UNLESS(!(A->state | B->state) && ((uint64_t)index <= INT32_MAX || (index == (int32_t)index && !op->flags)) &&
           is_inside(object, A->bits) && is_inside(object, address) &&
           is_inside(object, address + op->offset));
    set_defined(RESULT, address + op->offset, A->object);
    NEXT();
}

LOAD_POINTER: {
    const Object *object = OBJECT(A);
    uint64_t index = A->bits - object->window;
    UNLESS(!misses(op, A, index, object->readable, 8));
    uint64_t bits = read_word(object->bits + index, 8);
    uint64_t state = read_word(object->state + index, 8);
    uint32_t provenance = PROVENANCE_NONE;
    if (state != repeated(BYTE_SET, 8) || bits != 0) {
        UNLESS(state == repeated(BYTE_SET | BYTE_POINTER, 8));
        const uint32_t *origin = object->origin + index;
        provenance = origin[0];
        uint64_t twice = provenance * (UINT64_C(1) << 32 | 1);
        UNLESS(!((read_word(origin, 8) ^ twice) | (read_word(origin + 2, 8) ^ twice) |
                 (read_word(origin + 4, 8) ^ twice) | (read_word(origin + 6, 8) ^ twice)));
        fetch_ahead(machine_object(machine, provenance));
    }
    set_defined(RESULT, bits, provenance);
    NEXT();
}

STORE_POINTER: {
    const Object *object = OBJECT(A);
    uint64_t index = A->bits - object->window;
    uint32_t provenance = B->object;
    UNLESS(!misses(op, A, index, object->writable, 8) && !B->state &&
           (object->origin || !provenance));
    write_word(object->bits + index, B->bits, 8);
    write_word(object->state + index, repeated(provenance ? BYTE_SET | BYTE_POINTER : BYTE_SET, 8), 8);
    if (provenance) {
        uint32_t *origin = object->origin + index;
        for (int i = 0; i < 8; i++)
            origin[i] = provenance;
    }
    NEXT();
}

JUMP:
    GO(op->targets[0]);

BRANCH:
    UNLESS(!A->state);
    if (A->bits) {
        GO(op->targets[0]);
    }
    GO(op->targets[1]);

SWITCH:
    UNLESS(!A->state);
    GO(find_case(op->table, A->bits));

CALL: {
    Code *callee = op->callee;
    UNLESS(callee && callee->spare_frames && machine->depth < CALL_DEPTH_LIMIT);
    Frame *frame = callee->spare_frames;
    uint32_t state = 0;
    for (uint32_t i = 0; i < op->count; i++) {
        const Cell *argument = register_at(cells, op->arguments[i]);
        state |= argument->state;
        set_defined(&frame->cells[i], argument->bits, argument->object);
    }
    UNLESS(!state);
    callee->spare_frames = frame->caller;
    frame->caller = machine->frame;
    frame->call = op;
    machine->frame = frame;
    machine->depth++;
    cells = frame->cells;
    GO(callee->ops);
}

RETURN: {
    Frame *frame = machine->frame;
    UNLESS(frame->caller && frame->call->handler == H_CALL && frame->code->plain_result);
    if (op->a != REGISTER_NONE) {
        UNLESS(!A->state);
        set_defined(register_at(frame->caller->cells, frame->call->result), A->bits, A->object);
    }
    op = frame->call;
    step_leave_frame(machine);
    cells = machine->frame->cells;
    NEXT();
}

NOTE_BLOCK:
    trace_block(machine->trace, op->block);
    NEXT();

NOTE_VALUE:
    trace_value(machine->trace, op->instr, RESULT);
    NEXT();
}
// clang-format on
