// Allocation. In a comparison it never fails, and like a stack slot it is no observable call.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"
#include "verify/interp/world.h"

#include <errno.h>

enum { MALLOC_ALIGN = 16 };

Cell libc_allocate(Machine *machine, uint64_t size, uint64_t align, Fill fill) {
    uint32_t bits = 8 * libc_pointer_size(machine);
    if (!machine->world && size > MIN(UINT64_C(1) << 40, low_mask(bits) / 4))
        return cell_defined(0);
    const Value *maker = machine->op ? &machine->op->instr->value : NULL;
    Object *object = memory_allocate(machine, OBJECT_KIND_HEAP, maker, size, align, bits);
    object->fill = fill;
    return machine_pointer(object);
}

static Object *allocation_at(Machine *machine, const Cell *pointer) {
    Object *object = access_resolve(machine, pointer, 0);
    const char *objection = NULL;
    if (object && object->dead)
        objection = "free of memory that is freed already";
    else if (!object || object->address != pointer->bits)
        objection = "free of a pointer that is not the start of a live allocation";
    else if (object->kind != OBJECT_KIND_HEAP &&
             (object->kind != OBJECT_KIND_SHARED || object->maker || !machine->world))
        objection = "free of memory that is not on the heap";
    else if (object->kind == OBJECT_KIND_SHARED &&
             ((machine->side == SIDE_SOURCE && world_shared(machine->world, object)->pinned) ||
              function_has_attr(machine->frame->code->function, ATTR_NOFREE)))
        objection = "free of memory that is promised to stay";
    if (objection) {
        machine->culprit = *pointer;
        machine_fail(machine, STOP_UNDEFINED, objection);
    }
    return access_check(machine, pointer, machine->log ? MIN(object->size, 64) : 0, 1,
                        ACCESS_WRITE);
}

void libc_free(Machine *machine, const Cell *pointer) {
    if (!libc_is_null(machine, pointer))
        memory_release(machine, allocation_at(machine, pointer));
}

static void run_malloc(Machine *machine, const Call *call) {
    *call->result = libc_allocate(machine, step_number(machine, call, 0), MALLOC_ALIGN, FILL_UNDEF);
}

static void run_calloc(Machine *machine, const Call *call) {
    uint64_t size = 0;
    if (__builtin_mul_overflow(step_number(machine, call, 0), step_number(machine, call, 1), &size))
        *call->result = cell_defined(0);
    else
        *call->result = libc_allocate(machine, size, MALLOC_ALIGN, FILL_ZERO);
}

static void run_realloc(Machine *machine, const Call *call) {
    const Cell *old = call->arguments[0];
    uint64_t size = step_number(machine, call, 1);
    Object *object = libc_is_null(machine, old) ? NULL : allocation_at(machine, old);
    Cell fresh = libc_allocate(machine, size, MALLOC_ALIGN, FILL_UNDEF);
    if (object && fresh.bits) {
        access_copy(machine, &fresh, old, MIN(size, object->size), false);
        memory_release(machine, object);
    }
    *call->result = fresh;
}

static Cell allocate_aligned(Machine *machine, uint64_t size, uint64_t align) {
    bool valid = align && !(align & (align - 1)) && align <= 1 << 30;
    return valid ? libc_allocate(machine, size, MAX(align, MALLOC_ALIGN), FILL_UNDEF)
                 : cell_defined(0);
}

// The variant is the argument that holds the size.
static void run_aligned_alloc(Machine *machine, const Call *call) {
    uint32_t size = libc_variant(call);
    *call->result = allocate_aligned(machine, step_number(machine, call, size),
                                     step_number(machine, call, 1 - size));
}

static void run_posix_memalign(Machine *machine, const Call *call) {
    Cell pointer =
        allocate_aligned(machine, step_number(machine, call, 2), step_number(machine, call, 1));
    if (pointer.bits)
        libc_store(machine, call->arguments[0], libc_pointer_size(machine), pointer);
    libc_return(call, pointer.bits ? 0 : ENOMEM);
}

static void run_free(Machine *machine, const Call *call) {
    libc_free(machine, call->arguments[0]);
}

const LibcFunction libc_heap[] = {
    {"malloc", "pi", run_malloc, LIBC_EXACT, 0},
    {"calloc", "pii", run_calloc, LIBC_EXACT, 0},
    {"realloc", "ppi", run_realloc, LIBC_ONE_WAY, 0},
    {"free", "vp", run_free, LIBC_EXACT, 0},
    {"aligned_alloc", "pii", run_aligned_alloc, LIBC_ONE_WAY, 1},
    {"memalign", "pii", run_aligned_alloc, LIBC_HOSTED, 1},
    {"posix_memalign", "ipii", run_posix_memalign, LIBC_HOSTED, 0},
    {"_Znwm", "pi", run_malloc, LIBC_HOSTED, 0},
    {"_Znam", "pi", run_malloc, LIBC_HOSTED, 0},
    {"_ZnwmRKSt9nothrow_t", "pip", run_malloc, LIBC_HOSTED, 0},
    {"_ZnamRKSt9nothrow_t", "pip", run_malloc, LIBC_HOSTED, 0},
    {"_ZnwmSt11align_val_t", "pii", run_aligned_alloc, LIBC_HOSTED, 0},
    {"_ZdlPv", "vp", run_free, LIBC_HOSTED, 0},
    {"_ZdaPv", "vp", run_free, LIBC_HOSTED, 0},
    {"_ZdlPvm", "vpi", run_free, LIBC_HOSTED, 0},
    {"_ZdaPvm", "vpi", run_free, LIBC_HOSTED, 0},
    {"_ZdlPvmSt11align_val_t", "vpii", run_free, LIBC_HOSTED, 0},
    {0},
};
