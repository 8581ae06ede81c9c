// The full meaning of each instruction, for all that the fast handlers leave. The calls that
// return an operation give the next one to run, or NULL once they have set the machine's stop.
#pragma once

#include "verify/interp/evaluate.h"

const Op *step_instruction(Machine *machine, Op *op);
// Releases the stack slots that were made after `kept`.
static inline void step_release_slots(Machine *machine, const Object *kept) {
    Frame *frame = machine->frame;
    while (frame->objects && frame->objects != kept) {
        Object *object = frame->objects;
        frame->objects = object->next;
        memory_release(machine, object);
    }
}
// Goes back to the caller's frame.
static inline void step_leave_frame(Machine *machine) {
    Frame *frame = machine->frame;
    step_release_slots(machine, NULL);
    machine->frame = frame->caller;
    machine->depth--;
    frame->caller = frame->code->spare_frames;
    frame->code->spare_frames = frame;
}
// A stack slot of the running frame.
Object *step_make_slot(Machine *machine, const Value *maker, uint64_t size, uint64_t align);

// ---- Calls (calls.c)

const Op *step_call(Machine *machine, Op *op);
// Completes the observable call at which the machine stopped.
const Op *step_take_reply(Machine *machine);
const Op *step_return(Machine *machine, const Op *op);
// Throws machine->exception out of the call `op`, or out of the function where that is a resume.
const Op *step_unwind(Machine *machine, const Op *op);
// Applies to the arguments in the running frame what its function promises of them.
void step_bind_parameters(Machine *machine);
// The attribute of an argument, seen through a statepoint.
const Attr *step_argument_attr(const Call *call, uint32_t index, AttrKind kind);
// For a call that is run for what it means: marks a source that may break the promise of `tail`.
void step_note_tail(Machine *machine, const Call *call);

static inline bool step_is_tail(const Instr *call) {
    return call->call->tail == TAIL_TAIL || call->call->tail == TAIL_MUST;
}
bool step_same_convention(const char *a, const char *b);
// The unsigned value of an argument, which must be defined.
uint64_t step_number(Machine *machine, const Call *call, uint32_t index);

// ---- Intrinsics (intrinsics.c)

// False for one that is to be treated as a call of an unknown function.
bool step_intrinsic(Machine *machine, Call *call, Intrinsic intrinsic);
// The runtime's stand-in for an element-atomic copy.
void step_runtime_copy(Machine *machine, Call *call, Intrinsic intrinsic, uint32_t element_size);

// ---- The collector (relocation.c)

// Before any call: saves a statepoint's live values, and at a safepoint moves all objects.
void step_safepoint(Machine *machine, const Call *call);
// gc.result, gc.relocate, and the two that ask for a reference's base.
void step_projection(Machine *machine, const Call *call, Intrinsic intrinsic);
