// The state of decoding one function, shared by decode.c, decode_slots.c and decode_instr.c.
#pragma once

#include "verify/interp/code.h"

typedef enum {
    SLOT_IN_MEMORY,
    SLOT_IN_REGISTER,
    SLOT_WITH_LIFETIME, // in a register, and a store must check that it is alive
} SlotHome;

typedef struct {
    Code *code;
    Shapes *shapes;
    Arena *arena;
    uint32_t mode;
    VEC(Op) ops;
    uint8_t *slot_homes; // by value id
} Decoder;

// Decides which slots are registers.
void decode_find_slots(Decoder *decoder);
// Lets loads and stores share their slot's register. The values must have theirs.
void decode_share_registers(Decoder *decoder, const Block *block, uint32_t *positions);
static inline SlotHome decode_slot_home(const Decoder *decoder, const Value *pointer) {
    return pointer->kind == VALUE_INSTR ? decoder->slot_homes[pointer->id] : SLOT_IN_MEMORY;
}

// The value's register. A constant gets one.
Register decode_operand(Decoder *decoder, const Value *value);
// Valid until the next one is made.
Op *decode_emit(Decoder *decoder, Handler handler, const Instr *instr);
// Any instruction but a phi, a branch or a switch.
void decode_instr(Decoder *decoder, const Instr *instr);
// One cell holds it.
static inline bool decode_is_small(const Type *type) {
    return type_is_ptr(type) || (type->bits > 0 && type->bits <= 64);
}
