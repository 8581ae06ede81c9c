// The intrinsics that touch memory or the machine. The pure ones are in verify/semantics.
#include "verify/interp/access.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/host.h"
#include "verify/interp/step.h"

// "Assume Operand Bundles"
static void assume_bundle(Machine *machine, const Call *call, const Bundle *bundle) {
    Cell cells[3] = {{0}};
    for (uint32_t i = 0; i < MIN(bundle->count, COUNT_OF(cells)); i++)
        cells[i] = *machine_register(machine, call->op->detail->operands[bundle->first + i]);
    const char *tag = bundle->tag;
    if (strcmp(tag, "ignore") == 0 || strcmp(tag, "cold") == 0)
        return;
    const Type *type = bundle->count ? instr_operand(call->instr, bundle->first)->type : NULL;
    ValuePromises promises = {.noundef = true};
    bool sized = bundle->count >= 2 && !cells[1].state && !cells[2].state;
    if (strcmp(tag, "nonnull") == 0) {
        promises.nonnull = true;
    } else if (sized && strcmp(tag, "align") == 0 && !(cells[1].bits & (cells[1].bits - 1))) {
        promises.align = cells[1].bits;
        cells[0].bits -= cells[2].bits;
    } else if (sized && strcmp(tag, "align") == 0) {
        if (cells[0].bits != cells[2].bits)
            machine_fail(machine, STOP_UNDEFINED,
                         "only null has an alignment that is no power of two");
    } else if (sized && strcmp(tag, "dereferenceable") == 0) {
        promises.dereferenceable = cells[1].bits;
    } else if (strcmp(tag, "noundef") != 0) {
        type = NULL;
    }
    if (type && (type_is_ptr(type) || (type->bits && type->bits <= 64)))
        values_keep_promises(machine, &promises, type, cells, "an assumption is made about");
    else
        machine->unmodelled = "a bundle of llvm.assume is not modelled";
}

static void assume(Machine *machine, const Call *call) {
    const Cell *condition = call->arguments[0];
    if (condition->state & (CELL_POISON | CELL_UNDEF))
        machine_misuse(machine, "llvm.assume of", condition);
    if (condition->state || !condition->bits)
        machine_fail(machine, STOP_UNDEFINED, "llvm.assume of false");
    for (uint32_t i = 0; i < call->instr->call->bundle_count; i++)
        assume_bundle(machine, call, &call->instr->call->bundles[i]);
}

// "'llvm.lifetime.start' Intrinsic", "'llvm.lifetime.end' Intrinsic"
static void mark_lifetime(Machine *machine, const Cell *pointer, bool starts) {
    if (pointer->state & (CELL_POISON | CELL_UNDEF))
        return;
    Object *object = machine_object(machine, pointer->object)->base;
    if (object->kind != OBJECT_KIND_STACK || pointer->bits != object->address) {
        machine->unmodelled = "a lifetime marker is not on a stack slot";
        return;
    }
    object->dead = !starts;
    memory_close_window(object);
    if (starts && !machine_relaxes(machine, RELAX_LIFETIME_RESTART))
        memory_forget(object);
    if (starts && object->pages)
        memory_page(machine, object, object->pages->start);
    if (starts)
        aliasing_begin_lifetime(machine, object);
    object->ended |= !starts;
}

void step_note_tail(Machine *machine, const Call *call) {
    if (!machine->world || machine->side != SIDE_SOURCE || !step_is_tail(call->instr))
        return;
    for (uint32_t i = 0; i < call->view->arguments.count; i++)
        if (type_is_ptr(call_argument(call->instr, i)->type) &&
            machine_object(machine, call->arguments[i]->object)->base->kind == OBJECT_KIND_STACK)
            machine->unmodelled = "the source passes a stack slot to a tail call that accesses it";
}

static void transfer(Machine *machine, const Call *call, Intrinsic intrinsic) {
    uint64_t size = step_number(machine, call, 2);
    bool atomic = intrinsic >= INTRINSIC_MEMCPY_ATOMIC;
    if (atomic && (call->arguments[3]->bits == 0 || size % call->arguments[3]->bits))
        machine_fail(machine, STOP_UNDEFINED, "a length is no multiple of the element size");
    step_note_tail(machine, call);
    machine->vague_volatile |= !atomic && call->arguments[3]->bits;
    if (intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE ||
        intrinsic == INTRINSIC_MEMSET_ATOMIC)
        access_set(machine, call->arguments[0], call->arguments[1], size);
    else
        access_copy(machine, call->arguments[0], call->arguments[1], size,
                    intrinsic == INTRINSIC_MEMMOVE || intrinsic == INTRINSIC_MEMMOVE_ATOMIC);
}

void step_runtime_copy(Machine *machine, Call *call, Intrinsic intrinsic, uint32_t element_size) {
    if (call->view->arguments.count != 5)
        machine_fail(machine, STOP_UNSUPPORTED, "a runtime copy has other arguments than usual");
    uint64_t size = step_number(machine, call, 4);
    if (size % element_size)
        machine_fail(machine, STOP_UNDEFINED, "a length is no multiple of the element size");
    for (uint32_t i = 0; size && i <= 2; i += 2)
        call->arguments[i]->bits += step_number(machine, call, i + 1);
    access_copy(machine, call->arguments[0], call->arguments[2], size,
                intrinsic == INTRINSIC_MEMMOVE_ATOMIC);
}

static void restore_stack(Machine *machine, const Cell *saved) {
    access_require_defined(machine, saved, "llvm.stackrestore of");
    const Object *mark = machine_object(machine, saved->object);
    if (!mark->maker || !value_as_op(mark->maker, OP_CALL) || mark->kind != OBJECT_KIND_STACK)
        machine_fail(machine, STOP_UNSUPPORTED, "llvm.stackrestore of an unknown state");
    if (!mark->dead)
        step_release_slots(machine, mark);
}

bool step_intrinsic(Machine *machine, Call *call, Intrinsic intrinsic) {
    const Type *type = call->view->type;
    if (intrinsic == INTRINSIC_OTHER || !intrinsic_fits(intrinsic, type))
        return false;
    Cell *const *arguments = call->arguments;
    switch (intrinsic) {
    case INTRINSIC_ASSUME:
        assume(machine, call);
        return true;
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END:
        mark_lifetime(machine, arguments[0], intrinsic == INTRINSIC_LIFETIME_START);
        return true;
    case INTRINSIC_MEMCPY:
    case INTRINSIC_MEMCPY_INLINE:
    case INTRINSIC_MEMMOVE:
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
    case INTRINSIC_MEMCPY_ATOMIC:
    case INTRINSIC_MEMMOVE_ATOMIC:
    case INTRINSIC_MEMSET_ATOMIC:
        transfer(machine, call, intrinsic);
        return true;
    case INTRINSIC_NOALIAS_SCOPE_DECL:
        aliasing_declare_scopes(machine,
                                value_as_constant(call_argument(call->instr, 0))->metadata);
        return true;
    case INTRINSIC_SIDEEFFECT:
        machine->progress++;
        return true;
    case INTRINSIC_DONOTHING:
    case INTRINSIC_PREFETCH:
    case INTRINSIC_FAKE_USE:
    case INTRINSIC_INVARIANT_END:
    case INTRINSIC_VA_END:
        return true;
    case INTRINSIC_INVARIANT_START:
        machine->unmodelled = "llvm.invariant.start is not modelled";
        *call->result = cell_defined(0);
        return true;
    case INTRINSIC_THREADLOCAL_ADDRESS:
    case INTRINSIC_LAUNDER_INVARIANT_GROUP:
    case INTRINSIC_STRIP_INVARIANT_GROUP:
        *call->result = *arguments[0];
        return true;
    case INTRINSIC_IS_CONSTANT:
        lane_fill(call->result, 1, machine->side == SIDE_SOURCE ? CELL_HIDDEN : 0);
        machine->coarse = true;
        return true;
    case INTRINSIC_OBJECTSIZE:
        machine->unmodelled = "llvm.objectsize may give any bound";
        *call->result = cell_defined(arguments[1]->bits ? 0 : low_mask(type->element->bits));
        return type->element->bits <= 64;
    case INTRINSIC_STACKSAVE:
        *call->result = machine_pointer(step_make_slot(machine, &call->instr->value, 0, 1));
        return true;
    case INTRINSIC_STACKRESTORE:
        restore_stack(machine, arguments[0]);
        return true;
    case INTRINSIC_EH_TYPEID_FOR:
        *call->result = cell_defined(program_type_id(machine, arguments[0]));
        return true;
    case INTRINSIC_GUARD:
        // "'llvm.experimental.guard' Intrinsic": it may also deoptimize where its condition holds.
        machine->unmodelled = "a guard may be widened";
        return step_number(machine, call, 0) != 0;
    case INTRINSIC_GC_RESULT:
    case INTRINSIC_GC_RELOCATE:
    case INTRINSIC_GC_POINTER_BASE:
    case INTRINSIC_GC_POINTER_OFFSET:
        step_projection(machine, call, intrinsic);
        return true;
    case INTRINSIC_VA_START:
    case INTRINSIC_VA_COPY:
        program_start_variadic(machine, arguments[0],
                               intrinsic == INTRINSIC_VA_COPY ? arguments[1] : NULL);
        return true;
    default:
        return false;
    }
}
