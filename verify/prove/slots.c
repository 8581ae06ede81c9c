// The scan of each slot's uses, and the cut into cells.
#include "verify/prove/slots.h"

#include "core/ir/effects.h"
#include "verify/symbolic/bytes.h"

#include <stdlib.h>

static uint64_t argument_align(const Instr *call, uint32_t index) {
    const Attr *align = call_argument_attr(call, index, ATTR_ALIGN);
    return align ? align->number : 1;
}

uint32_t slots_accesses(const Instr *instr, Access accesses[2]) {
    if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE) {
        bool writes = instr->opcode == OP_STORE;
        accesses[0] = (Access){.operand = writes,
                               .reads = !writes,
                               .writes = writes,
                               .type = instr_access_type(instr),
                               .align = instr_align(instr)};
        return 1;
    }
    Intrinsic intrinsic = instr->opcode == OP_CALL ? instr_intrinsic(instr) : INTRINSIC_NONE;
    if (intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET_INLINE ||
        !const_is_zero(call_argument(instr, 3)) || instr->call->bundle_count)
        return 0;
    accesses[0] =
        (Access){.operand = 1, .writes = true, .length = 3, .align = argument_align(instr, 0)};
    if (intrinsic >= INTRINSIC_MEMSET)
        return 1;
    accesses[1] =
        (Access){.operand = 2, .reads = true, .length = 3, .align = argument_align(instr, 1)};
    return 2;
}

void slots_add_touch(Slots *slots, Touch touch) {
    touch.next_of_slot = touch.slot->first_touch;
    VEC_PUSH(slots->arena, &slots->touches, touch);
    touch.slot->first_touch = slots->touches.count;
}

bool slot_allows_step(const Slot *slot, int64_t offset, uint32_t flags, const Stride *stride) {
    return !flags || (slot_holds(slot, offset + stride->lowest, 0) &&
                      slot_holds(slot, offset + stride->highest, 0) &&
                      !((flags & FLAG_NUW) && stride->descends));
}

static bool is_idle(const Instr *instr, uint32_t depth) {
    const Use *use = instr->value.uses;
    if (use && (use->next || !depth))
        return false;
    if (use && instr->opcode == OP_ICMP && instr_intrinsic(use->user) == INTRINSIC_ASSUME)
        return true;
    return instr->opcode != OP_CALL && instr_is_speculatable(instr) &&
           (!use || is_idle(use->user, depth - 1));
}

bool slots_is_idle(const Instr *instr) {
    enum { LONGEST_CHAIN = 3 };
    return is_idle(instr, LONGEST_CHAIN);
}

bool slots_is_pinned_by(Slots *slots, const Instr *access) {
    if (!(access->flags & FLAG_VOLATILE))
        return false;
    for (const Block *block = slots->function->first; block && !slots->calls_are_known;
         block = block->next)
        FOR_EACH_INSTR (instr, block)
            slots->resumes |= instr_is_call(instr) && call_function_attr(instr, ATTR_RETURNS_TWICE);
    slots->calls_are_known = true;
    return slots->resumes;
}

// ---- The scan

typedef struct {
    const Value *pointer;
    int64_t offset;
} Derived;
typedef VEC(Derived) DerivedList;

// A run may show it to be a constant.
static bool may_become_constant(const Value *value) {
    return const_as_int(value) || value_as_op(value, OP_LOAD) || value_as_op(value, OP_PHI) ||
           value_as_op(value, OP_SELECT);
}

static SlotState scan_gep(Slots *slots, const Slot *slot, const Instr *gep, int64_t offset,
                          DerivedList *work) {
    Stride stride;
    if (!gep->value.uses)
        return SLOT_PRIVATE;
    if (!address_stride(gep, NULL, &stride)) {
        if (slots_is_idle(gep))
            return SLOT_PRIVATE;
        for (uint32_t i = 1; i < gep->operand_count; i++)
            if (!may_become_constant(instr_operand(gep, i)))
                return SLOT_PUBLIC;
        return SLOT_UNDECIDED;
    }
    // A source whose pointer is poison has undefined behaviour, whatever is made of the access.
    if (!address_offset_fits(gep->value.type, offset + stride.total) ||
        (slots->side == TARGET && !slot_allows_step(slot, offset, gep->flags, &stride)))
        return SLOT_PUBLIC;
    VEC_PUSH(slots->arena, work, (Derived){&gep->value, offset + stride.total});
    return SLOT_PRIVATE;
}

static SlotState scan_access(Slots *slots, Slot *slot, const Use *use, int64_t offset) {
    const Instr *user = use->user;
    Access accesses[2];
    uint32_t count = slots_accesses(user, accesses), which = 0;
    while (which < count && accesses[which].operand != use_index(use))
        which++;
    if (which == count)
        return user->opcode == OP_STORE ? SLOT_UNDECIDED : SLOT_PUBLIC;
    const Type *type = accesses[which].type;
    const Value *length = type ? NULL : instr_operand(user, accesses[which].length);
    // Of a scalable slot only the least size is known, so it must be accessed as what it is.
    if ((type && type_is_scalable(type)) != slot->is_scalable ||
        (slot->is_scalable && (type != slot->alloca->source_type || offset)))
        return SLOT_PUBLIC;
    if (length && !const_as_int(length))
        return may_become_constant(length) ? SLOT_UNDECIDED : SLOT_PUBLIC;
    Touch touch = {.instr = user, .which = which, .slot = slot, .offset = offset};
    touch.size = type ? type_store_size(type) : wide_saturate(*const_as_int(length));
    slots_add_touch(slots, touch);
    return SLOT_PRIVATE;
}

static SlotState scan_use(Slots *slots, Slot *slot, const Use *use, int64_t offset,
                          DerivedList *work) {
    const Instr *user = use->user;
    if (user->opcode == OP_LOAD || user->opcode == OP_STORE)
        return slots_is_pinned_by(slots, user) ? SLOT_PUBLIC
                                               : scan_access(slots, slot, use, offset);
    if (user->opcode == OP_GEP)
        return scan_gep(slots, slot, user, offset, work);
    if ((user->opcode == OP_BITCAST || slots_is_launder(user)) &&
        user->value.type == use->value->type) {
        VEC_PUSH(slots->arena, work, (Derived){&user->value, offset});
        return SLOT_PRIVATE;
    }
    if (user->opcode == OP_PHI || user->opcode == OP_SELECT)
        return SLOT_UNDECIDED;
    if (user->opcode != OP_CALL)
        return slots_is_idle(user) ? SLOT_PRIVATE : SLOT_PUBLIC;
    if (instr_is_lifetime_marker(user)) {
        slot->has_markers = true;
        slot->starts_dead |= instr_intrinsic(user) == INTRINSIC_LIFETIME_START;
        slots_add_touch(slots, (Touch){.instr = user, .slot = slot});
        return offset ? SLOT_PUBLIC : SLOT_PRIVATE;
    }
    // What an assume says about a slot is no use of it.
    slot->is_assumed |= instr_intrinsic(user) == INTRINSIC_ASSUME;
    return instr_intrinsic(user) == INTRINSIC_ASSUME ? SLOT_PRIVATE
                                                     : scan_access(slots, slot, use, offset);
}

static void scan_slot(Slots *slots, Slot *slot, DerivedList *work) {
    VEC_PUSH(slots->arena, work, (Derived){&slot->alloca->value, 0});
    while (work->count) {
        Derived derived = VEC_POP(work);
        for (const Use *use = derived.pointer->uses; use; use = use->next) {
            SlotState state = scan_use(slots, slot, use, derived.offset, work);
            slot->state = MAX(slot->state, state);
        }
    }
    if (slot->is_scalable && slot->state == SLOT_UNDECIDED)
        slot->state = SLOT_PUBLIC;
    slots->has_undecided |= slot->state == SLOT_UNDECIDED;
}

uint32_t slots_count_variable(const Function *function) {
    uint32_t count = 0;
    FOR_EACH_INSTR (instr, function->first)
        count += instr->opcode == OP_ALLOCA && !const_as_int(instr_operand(instr, 0));
    return count;
}

// Whatever its count is, it then behaves as one element does, or worse.
static bool only_first_element_is_used(const Instr *alloca) {
    for (const Use *use = alloca->value.uses; use; use = use->next) {
        const Instr *user = use->user;
        bool is_access = user->opcode == OP_LOAD || (user->opcode == OP_STORE && use_index(use));
        if (is_access ? instr_access_type(user) != alloca->source_type
                      : !instr_is_lifetime_marker(user))
            return false;
    }
    return !type_is_scalable(alloca->source_type);
}

void slots_scan(Slots *slots) {
    DerivedList work = {0};
    slots->by_id = ARENA_ARRAY(slots->arena, Slot *, slots->function->value_count);
    FOR_EACH_INSTR (instr, slots->function->first) {
        uint64_t size = 0;
        // "'llvm.stackrestore' Intrinsic": a later slot may end before the function does.
        if (instr_intrinsic(instr) == INTRINSIC_STACKSAVE)
            break;
        if (instr->opcode != OP_ALLOCA || (instr->flags & FLAG_INALLOCA))
            continue;
        bool is_variable = !const_as_int(instr_operand(instr, 0));
        if (is_variable && !(slots->drops_variable && only_first_element_is_used(instr)))
            continue;
        Slot *slot = slots->by_id[instr->value.id] = ARENA_NEW(slots->arena, Slot);
        size = is_variable ? type_alloc_size(instr->source_type) : 0;
        bool fits = (is_variable || alloca_size(instr, &size)) && size < INT64_MAX &&
                    address_offset_fits(instr->value.type, (int64_t)size);
        *slot = (Slot){.alloca = instr, .size = fits ? size : 0};
        slot->is_scalable = type_is_scalable(instr->source_type) &&
                            wide_is_one(*const_as_int(instr_operand(instr, 0))) &&
                            (slots->side == SOURCE || !bytes_are_shared(instr->source_type));
        slot->size = slot->is_scalable ? type_store_size(instr->source_type) : slot->size;
        slot->state = fits || slot->is_scalable ? SLOT_PRIVATE : SLOT_PUBLIC;
        VEC_PUSH(slots->arena, &slots->list, slot);
        scan_slot(slots, slot, &work);
    }
}

#define FOR_EACH_TOUCH(touch, slots, slot)                              \
    for (Touch *touch = slots_touch(slots, (slot)->first_touch); touch; \
         touch = slots_touch(slots, touch->next_of_slot))

// ---- Survivors

// The touch that all others are like, where all are plain loads and stores of one type.
static const Touch *uniform_touch(const Slots *slots, const Slot *slot, bool *is_uniform) {
    const Touch *first = NULL;
    *is_uniform = true;
    FOR_EACH_TOUCH(touch, slots, slot) {
        if (!touch->size)
            continue;
        first = first ? first : touch;
        *is_uniform = touch->instr->opcode != OP_CALL && touch->offset == first->offset &&
                      instr_access_type(touch->instr) == instr_access_type(first->instr) &&
                      slot_holds(slot, touch->offset, touch->size);
        if (!*is_uniform)
            break;
    }
    return first;
}

// A hash of what it is and, `by_use`, of how it is used; 0 if it is no candidate. A slot that is
// used simply is as easily dissolved on both sides.
static uint64_t signature(const Slots *slots, const Slot *slot, bool by_use) {
    bool is_simple = false;
    const char *name = slot->alloca->value.name;
    uint64_t sum = hash_mix(slot->alloca->source_type->id, slot->size) +
                   (name ? hash_bytes(name, strlen(name)) : 0);
    if (!const_as_int(instr_operand(slot->alloca, 0)))
        return 0;
    if (!by_use)
        return sum;
    if (slot->state == SLOT_PUBLIC)
        return 0;
    uniform_touch(slots, slot, &is_simple);
    FOR_EACH_TOUCH(touch, slots, slot) {
        sum += hash_mix(hash_mix(touch->instr->opcode + touch->which, touch->size),
                        (uint64_t)touch->offset);
        is_simple = is_simple &&
                    !(touch->size && bytes_are_shared(instr_access_type(touch->instr))) &&
                    instr_is_simple(touch->instr) && !instr_metadata(touch->instr, MD_NOALIAS);
    }
    return is_simple && !slot->is_assumed ? 0 : sum + slot->is_assumed;
}

bool slots_keep_survivors(Slots *source, Slots *target, bool by_use) {
    Slots *sides[] = {source, target};
    uint64_t *keys[SIDE_COUNT];
    Map balances = {0}; // how many more the source has of a signature
    if (!target->list.count)
        return false;
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        keys[side] = ARENA_ARRAY(source->arena, uint64_t, sides[side]->list.count);
        for (uint32_t i = 0; i < sides[side]->list.count; i++) {
            uint64_t key = keys[side][i] =
                signature(sides[side], sides[side]->list.items[i], by_use);
            int64_t *balance = key ? map_get(&balances, key) : NULL;
            if (key && !balance)
                map_put(source->arena, &balances, key, balance = ARENA_NEW(source->arena, int64_t));
            if (key)
                *balance += side == SOURCE ? 1 : -1;
        }
    }
    bool found = false;
    for (Side side = SOURCE; side < SIDE_COUNT; side++) {
        for (uint32_t i = 0; i < sides[side]->list.count; i++) {
            Slot *slot = sides[side]->list.items[i];
            if (keys[side][i] && !*(int64_t *)map_get(&balances, keys[side][i])) {
                found |= slot->state != SLOT_PUBLIC;
                slot->state = SLOT_PUBLIC;
            }
        }
    }
    return found;
}

// ---- Cells

// Where a touch starts or ends, and how that changes the number of reads and stores under way.
typedef struct {
    uint64_t offset;
    bool starts;
    bool reads;
    bool stores;
    Type *type;
    uint64_t size;
} Border;

static int compare_borders(const void *left, const void *right) {
    const Border *a = left, *b = right;
    return a->offset != b->offset ? (a->offset > b->offset) - (a->offset < b->offset)
                                  : a->starts - b->starts;
}

static bool is_varying_fill(const Instr *instr) {
    return instr_intrinsic(instr) >= INTRINSIC_MEMSET &&
           !value_as_constant(call_argument(instr, 1));
}

static Border *list_borders(const Slots *slots, const Slot *slot, uint32_t *count) {
    uint32_t touches = 0;
    FOR_EACH_TOUCH(touch, slots, slot)
    touches++;
    Border *borders = ARENA_ARRAY(slots->arena, Border, 2 * touches);
    FOR_EACH_TOUCH(touch, slots, slot) {
        Access accesses[2];
        if (!touch->size || !slot_holds(slot, touch->offset, touch->size))
            continue;
        slots_accesses(touch->instr, accesses);
        const Access *access = &accesses[touch->which];
        Border border = {.offset = (uint64_t)touch->offset,
                         .starts = true,
                         .reads = access->reads,
                         .stores =
                             touch->instr->opcode == OP_STORE || is_varying_fill(touch->instr),
                         .type = access->type,
                         .size = touch->size};
        borders[(*count)++] = border;
        border.offset += touch->size;
        border.starts = false;
        borders[(*count)++] = border;
    }
    qsort(borders, *count, sizeof *borders, compare_borders);
    return borders;
}

// A cell ends where an access does, unless both a store and a read go across: the bytes of a value
// that is one of several must be read as they were written, together.
static void cut_at_borders(const Slots *slots, Slot *slot) {
    uint32_t count = 0, open = 0, reading = 0, storing = 0;
    const Border *borders = list_borders(slots, slot, &count);
    slot->cells = ARENA_ARRAY(slots->arena, Cell, count);
    Cell *cell = NULL;
    for (uint32_t i = 0; i < count;) {
        uint64_t offset = borders[i].offset;
        for (; i < count && borders[i].offset == offset && !borders[i].starts; i++) {
            open--;
            reading -= borders[i].reads;
            storing -= borders[i].stores;
        }
        bool is_cut = !reading || !storing, is_fresh = !open;
        if (cell) {
            cell->size = offset - cell->offset;
            cell->type = open ? NULL : cell->type;
        }
        if (is_cut && (open || (i < count && borders[i].offset == offset))) {
            cell = &slot->cells[slot->cell_count++];
            *cell = (Cell){.offset = offset, .read_with_previous = reading > 0};
            cell->type = is_fresh ? borders[i].type : NULL;
        } else if (is_cut) {
            cell = NULL;
        }
        for (; cell && i < count && borders[i].offset == offset; i++) {
            open++;
            reading += borders[i].reads;
            storing += borders[i].stores;
            cell->type = borders[i].type == cell->type ? cell->type : NULL;
        }
    }
}

void slots_cut(Slots *slots) {
    slots->access_touches = ARENA_ARRAY(slots->arena, uint32_t, 2 * slots->function->value_count);
    for (uint32_t i = 0; i < slots->list.count; i++) {
        Slot *slot = slots->list.items[i];
        if (slot->state != SLOT_PRIVATE)
            continue;
        FOR_EACH_TOUCH(touch, slots, slot) {
            uint32_t *first = &slots->access_touches[2 * touch->instr->value.id + touch->which];
            touch->next_of_access = *first;
            *first = (uint32_t)(touch - slots->touches.items) + 1;
        }
        bool is_uniform = false;
        const Touch *touch = uniform_touch(slots, slot, &is_uniform);
        slot->cell_count = 0;
        if (!is_uniform) {
            cut_at_borders(slots, slot);
        } else if (touch) {
            slot->cells = ARENA_NEW(slots->arena, Cell);
            slot->cells[slot->cell_count++] = (Cell){.offset = (uint64_t)touch->offset,
                                                     .size = touch->size,
                                                     .type = instr_access_type(touch->instr)};
        }
        // The source may be taken to keep more of a value than it does, but not the target.
        for (uint32_t k = 0; slots->side == TARGET && k < slot->cell_count; k++)
            if (slot->cells[k].type && bytes_are_shared(slot->cells[k].type))
                slot->cells[k].type = NULL;
    }
}

uint32_t slot_cell_at(const Slot *slot, uint64_t offset) {
    uint32_t low = 0;
    for (uint32_t high = slot->cell_count; high - low > 1;) {
        uint32_t middle = (low + high) / 2;
        *(slot->cells[middle].offset <= offset ? &low : &high) = middle;
    }
    return low;
}
