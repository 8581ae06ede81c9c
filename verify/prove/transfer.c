// Loads, stores, copies, fills and lifetime markers. An access to a private slot reads or writes
// its cells; any other reads or writes the memory, under a check. A pointer that may be either is
// taken apart, and each possibility runs under a guard.
#include "verify/prove/execution.h"

#include "core/ir/effects.h"
#include "verify/prove/contract.h"
#include "verify/symbolic/bytes.h"

enum { DEEPEST_SELECT = 4 };

// One access of an instruction, under way.
typedef struct {
    const Instr *instr;
    uint32_t which;
    Access access;
    uint64_t size;
    Node *content; // of a write: a value if access.type is set, otherwise bytes
    int64_t store;
} Transfer;

// ---- Cells

static bool ignores_markers(const Runner *runner) {
    return runner->execution->product->question->relaxation == RELAX_LIFETIME_RESTART;
}

static Node *filled_with(Graph *graph, const Cell *cell, ConstantKind kind) {
    if (!cell->type)
        return bytes_all(graph, kind, cell->size);
    return graph_input(graph, (kind == CONST_UNDEF ? const_undef : const_poison)(cell->type));
}

static Node *liveness(Graph *graph, bool alive) {
    return alive ? graph->truth[true] : graph_input(graph, const_poison(graph->truth[true]->type));
}

void transfer_prepare(Runner *runner) {
    Frontiers *frontiers = runner->execution->frontiers;
    slots_cut(&runner->slots);
    runner->slots.uses.count = 0;
    for (uint32_t i = 0; i < runner->slots.list.count; i++) {
        Slot *slot = runner->slots.list.items[i];
        if (slot->state != SLOT_PRIVATE)
            continue;
        bool is_dead = slot->starts_dead && !ignores_markers(runner);
        for (Cell *cell = slot->cells; cell < slot->cells + slot->cell_count; cell++)
            cell->variable = variable_new(
                frontiers, filled_with(runner->graph, cell, is_dead ? CONST_POISON : CONST_UNDEF));
        slot->alive = slot->has_markers && runner->execution->tracks_lifetimes
                          ? variable_new(frontiers, liveness(runner->graph, !slot->starts_dead))
                          : NULL;
    }
}

#define FOR_EACH_CELL(cell, slot, start, length)                             \
    for (Cell *cell = (slot)->cells + slot_cell_at(slot, (uint64_t)(start)); \
         cell < (slot)->cells + (slot)->cell_count && cell->offset < (start) + (length); cell++)

bool transfer_declare(Runner *runner, const Instr *instr, const ProductBlock *block) {
    const Touch *touch = slots_first_touch(&runner->slots, instr, 0);
    if (!touch)
        return false;
    bool is_private = !touch->goes_elsewhere, is_marker = instr_is_lifetime_marker(instr);
    for (; touch && instr->opcode != OP_LOAD;
         touch = slots_touch(&runner->slots, touch->next_of_access)) {
        const Slot *slot = touch->slot;
        uint64_t size = is_marker ? slot->size : touch->size;
        if (is_marker && slot->alive)
            variable_declare_write(slot->alive, block);
        if (slot->cell_count && slot_holds(slot, touch->offset, size))
            FOR_EACH_CELL(cell, slot, (uint64_t)touch->offset, size)
        variable_declare_write(cell->variable, block);
    }
    return is_private;
}

// What a variable holds, given the guard.
static Node *read_guarded(Runner *runner, Variable *variable) {
    Node *content = variable_read(variable, runner->block);
    for (const Guard *guard = runner->guard; guard; guard = guard->outer)
        if (content->kind == NODE_IF && content->operands[0] == guard->condition)
            content = content->operands[guard->holds ? 1 : 2];
    return content;
}

static Node *as_result(Runner *runner, const Transfer *transfer, Node *bytes) {
    return transfer->access.type ? bytes_decode(runner->graph, transfer->access.type, bytes)
                                 : bytes;
}

static Node *content_bytes(Runner *runner, const Transfer *transfer) {
    return transfer->access.type ? bytes_encode(runner->graph, transfer->content, transfer->store)
                                 : transfer->content;
}

static Node *read_cells(Runner *runner, const Transfer *transfer, Slot *slot, uint64_t offset) {
    NodeList parts = {0};
    uint64_t end = offset + transfer->size;
    FOR_EACH_CELL(cell, slot, offset, transfer->size) {
        Node *content = read_guarded(runner, cell->variable);
        if (cell->type)
            return content;
        uint64_t from = MAX(offset, cell->offset), to = MIN(end, cell->offset + cell->size);
        VEC_PUSH(runner->graph->arena, &parts,
                 bytes_slice(runner->graph, content, from - cell->offset, to - from));
    }
    return as_result(runner, transfer, bytes_join(runner->graph, parts.items, parts.count));
}

// Cells are independent. Where a read may see both sides of a cut, the source must not lose by it.
static void require_clean_cut(Runner *runner, const Transfer *transfer, Node *bytes, uint64_t at) {
    Node *across = bytes_slice(runner->graph, bytes, at - 1, 2);
    bool is_cut = across->kind != NODE_JOIN && across->kind != NODE_READ &&
                  !(across->kind == NODE_FILL && node_constant(across->operands[0]));
    if (runner->side == SOURCE && is_cut)
        execution_goal(runner->execution, GOAL_SEPARABLE, across, runner->graph->truth[true],
                       transfer->instr);
}

static void write_cells(Runner *runner, const Transfer *transfer, Slot *slot, uint64_t offset) {
    Graph *graph = runner->graph;
    Node *bytes = NULL;
    uint64_t end = offset + transfer->size;
    FOR_EACH_CELL(cell, slot, offset, transfer->size) {
        if (cell->type) {
            runner_write(runner, cell->variable, transfer->content);
            return;
        }
        bytes = bytes ? bytes : content_bytes(runner, transfer);
        uint64_t cell_end = cell->offset + cell->size;
        uint64_t from = MAX(offset, cell->offset), to = MIN(end, cell_end);
        if (from > offset && cell->read_with_previous)
            require_clean_cut(runner, transfer, bytes, from - offset);
        Node *old = to - from < cell->size ? read_guarded(runner, cell->variable) : NULL;
        Node *parts[3];
        uint32_t count = 0;
        if (from > cell->offset)
            parts[count++] = bytes_slice(graph, old, 0, from - cell->offset);
        parts[count++] = bytes_slice(graph, bytes, from - offset, to - from);
        if (to < cell_end)
            parts[count++] = bytes_slice(graph, old, to - cell->offset, cell_end - to);
        runner_write(runner, cell->variable, bytes_join(graph, parts, count));
    }
}

// Accesses of one type cannot break the rules of types, and those of scopes take both a scope and a
// list that excludes it. No other promise is looked into.
static bool keeps_promises(const Transfer *transfer, Slot *slot, uint64_t offset) {
    const Instr *instr = transfer->instr;
    const Metadata *tag = instr_metadata(instr, MD_TBAA);
    tag = tag ? tag : instr_metadata(instr, MD_TBAA_STRUCT);
    slot->has_scope |= instr_metadata(instr, MD_ALIAS_SCOPE) != NULL;
    slot->has_noalias |= instr_metadata(instr, MD_NOALIAS) != NULL;
    if (contract_has_metadata(instr, ABOUT_OTHER) || contract_claims_constant(instr) ||
        (slot->has_scope && slot->has_noalias))
        return false;
    FOR_EACH_CELL(cell, slot, offset, tag ? transfer->size : 0) {
        if (tag && cell->tag && !metadata_equal(cell->tag, tag))
            return false;
        cell->tag = tag ? tag : cell->tag;
    }
    return true;
}

static Node *poison_result(Runner *runner, const Transfer *transfer) {
    return transfer->access.type ? graph_input(runner->graph, const_poison(transfer->access.type))
                                 : bytes_all(runner->graph, CONST_POISON, transfer->size);
}

static Node *access_slot(Runner *runner, const Transfer *transfer, Slot *slot, int64_t offset) {
    Graph *graph = runner->graph;
    const Instr *instr = transfer->instr;
    if (!slot_holds(slot, offset, transfer->size)) {
        runner_check(runner, instr, graph->truth[false]);
        return poison_result(runner, transfer);
    }
    if (transfer->access.align > align_at_offset(instr_align(slot->alloca), (uint64_t)offset))
        runner_check(runner, instr, graph_intern(graph, &(Node){.kind = NODE_IS_PROMISED}, NULL));
    if (runner->side == TARGET && instr->attachments &&
        !keeps_promises(transfer, slot, (uint64_t)offset))
        execution_mismatch(runner->execution, instr,
                           "the metadata of an access to a stack slot is not known to hold");
    if (transfer->access.reads)
        return read_cells(runner, transfer, slot, (uint64_t)offset);
    if (slot->alive)
        runner_require_defined(runner, instr, read_guarded(runner, slot->alive));
    write_cells(runner, transfer, slot, (uint64_t)offset);
    return transfer->content;
}

// ---- The memory

static bool points_nowhere(const Runner *runner, const Node *pointer) {
    return node_is_all(pointer, CONST_POISON) || node_is_all(pointer, CONST_UNDEF) ||
           (node_is_constant(pointer, CONST_ZERO) && !pointer->type->address_space &&
            !function_has_attr(runner->function, ATTR_NULL_POINTER_IS_VALID));
}

// A read or write remembers its instruction where that is atomic or has a type for the alias rules.
static Node *with_type(Graph *graph, const Instr *instr, Node *access) {
    if (instr->opcode == OP_CALL ||
        (!instr_metadata(instr, MD_TBAA) && instr->ordering == ORDER_NONE))
        return access;
    Node model = *access;
    model.instr = instr;
    model.flags = instr->ordering != ORDER_NONE ? NODE_FLAG_ATOMIC : 0;
    return graph_intern(graph, &model, access->operands);
}

static Node *access_memory(Runner *runner, const Transfer *transfer, Node *pointer) {
    Graph *graph = runner->graph;
    const Instr *instr = transfer->instr;
    Node check = {.kind = NODE_IS_ACCESSIBLE,
                  .number = (int64_t)transfer->access.align,
                  .size = transfer->size,
                  .count = 2};
    check.flags = (transfer->access.writes ? NODE_FLAG_WRITES : 0) |
                  (instr->ordering != ORDER_NONE ? NODE_FLAG_ATOMIC : 0);
    check.instr = contract_has_metadata(instr, ABOUT_ACCESS) ? instr : NULL;
    Node *memory = read_guarded(runner, runner->memory), *result = transfer->content;
    if (transfer->access.reads) {
        result = bytes_read(graph, memory, pointer, 0, transfer->size);
        result = as_result(runner, transfer, with_type(graph, instr, result));
    } else {
        runner_escape(runner, transfer->content);
        memory = bytes_write(graph, memory, pointer, 0, content_bytes(runner, transfer));
        runner_write(runner, runner->memory, memory = with_type(graph, instr, memory));
    }
    Node *operands[] = {pointer, variable_read(runner->allocations, runner->block), NULL};
    // A scope means something else after each of its declarations.
    bool needs_hidden = runner->execution->product->options.narrows_calls &&
                        contract_has_metadata(instr, ABOUT_SCOPE);
    bool needs_contents = contract_is_about_contents(instr);
    if (needs_hidden || needs_contents)
        operands[check.count++] =
            needs_hidden ? variable_read(runner->hidden, runner->block) : memory;
    if (needs_hidden && needs_contents)
        execution_mismatch(runner->execution, instr,
                           "an access in a scope makes a promise about its value");
    runner_check(runner, instr,
                 transfer->size && points_nowhere(runner, pointer)
                     ? graph->truth[false]
                     : graph_intern(graph, &check, operands));
    return result;
}

// ---- Where a pointer goes

static Slot *private_slot(const Runner *runner, const Node *base) {
    Slot *slot = base->kind == NODE_SLOT ? slots_find(&runner->slots, base) : NULL;
    return slot && slot->state == SLOT_PRIVATE ? slot : NULL;
}

// The same geps from another base; NULL if there are too many.
static Node *rebase(Graph *graph, Node *pointer, Node *base, uint32_t depth) {
    if (!pointer->base)
        return base;
    Node *inner = depth ? rebase(graph, pointer->operands[0], base, depth - 1) : NULL;
    if (!inner)
        return NULL;
    Node **operands = arena_copy(graph->arena, pointer->operands, pointer->count * sizeof(Node *));
    operands[0] = inner;
    return graph_rebuild(graph, pointer, operands);
}

// Tries the places that the access may touch in turn.
static Node *access_places(Runner *runner, const Transfer *transfer, Node *pointer,
                           const Touch *touch) {
    if (!touch)
        return access_memory(runner, transfer, pointer);
    const Touch *next = slots_touch(&runner->slots, touch->next_of_access);
    if (!next && !touch->goes_elsewhere)
        return access_slot(runner, transfer, touch->slot, touch->offset);
    Address place = {touch->slot->address, touch->offset};
    Guard guard = {runner->guard, address_points_to(runner->graph, pointer, place), true};
    runner->guard = &guard;
    Node *here = access_slot(runner, transfer, touch->slot, touch->offset);
    guard.holds = false;
    Node *elsewhere = access_places(runner, transfer, pointer, next);
    runner->guard = guard.outer;
    return graph_decided_if(runner->graph, guard.condition, here, elsewhere);
}

// Whether two pointers may be one. If they may not, a select between them on undef is one of
// several pointers, and an access through it is undefined.
static bool may_coincide(const Runner *runner, Address a, Address b, uint32_t depth) {
    if (!node_is_if(a.base) && node_is_if(b.base))
        return may_coincide(runner, b, a, depth);
    for (uint32_t i = 1; node_is_if(a.base) && depth; i++) {
        Address arm = address_of(a.base->operands[i]);
        if (may_coincide(runner, (Address){arm.base, arm.offset + a.offset}, b, depth - 1))
            return true;
        if (i == 2)
            return false;
    }
    if (a.base == b.base)
        return a.offset == b.offset;
    const Node *other = private_slot(runner, a.base)   ? b.base
                        : private_slot(runner, b.base) ? a.base
                                                       : NULL;
    return !other || (other->has_slot && other->kind != NODE_SLOT);
}

static Node *access_through(Runner *runner, const Transfer *transfer, Node *pointer,
                            uint32_t depth) {
    enum { LONGEST_CHAIN = 16 };
    Graph *graph = runner->graph;
    const Touch *touch = slots_first_touch(&runner->slots, transfer->instr, transfer->which);
    Address address = address_of(pointer);
    Node *base = address.base;
    Slot *slot = private_slot(runner, base);
    for (const Touch *at = touch; slot && at; at = slots_touch(&runner->slots, at->next_of_access))
        if (at->slot == slot && at->offset == address.offset && at->size == transfer->size)
            return access_slot(runner, transfer, slot, address.offset);
    if (slot)
        runner->execution->product->failure = "the uses of a stack slot could not be followed";
    if (slot || !touch || !base->has_slot || base->kind == NODE_SLOT) {
        if (touch && !touch->goes_elsewhere)
            runner->execution->product->failure = "the uses of a stack slot could not be followed";
        if (runner->execution->product->failure)
            return transfer->access.reads ? poison_result(runner, transfer) : transfer->content;
        return access_memory(runner, transfer, pointer);
    }
    if (!node_is_if(base) || !depth || !rebase(graph, pointer, base, LONGEST_CHAIN) ||
        may_coincide(runner, address_of(base->operands[1]), address_of(base->operands[2]),
                     DEEPEST_SELECT)) {
        runner_require_defined(runner, transfer->instr, pointer);
        return access_places(runner, transfer, pointer, touch);
    }
    Guard guard = {runner->guard, base->operands[0], true};
    runner_require_defined(runner, transfer->instr, guard.condition);
    runner->guard = &guard;
    Node *arms[2];
    for (uint32_t i = 0; i < 2; i++, guard.holds = false)
        arms[i] =
            access_through(runner, transfer,
                           rebase(graph, pointer, base->operands[1 + i], LONGEST_CHAIN), depth - 1);
    runner->guard = guard.outer;
    return graph_decided_if(graph, guard.condition, arms[0], arms[1]);
}

static void note_use(Runner *runner, Node *pointer, const Instr *instr, uint32_t which,
                     uint64_t size) {
    if (runner->slots.has_undecided)
        VEC_PUSH(runner->graph->arena, &runner->slots.uses, (SlotUse){pointer, instr, which, size});
}

static Node *run_access(Runner *runner, const Transfer *transfer) {
    Node *pointer = runner_operand(runner, transfer->instr, transfer->access.operand);
    note_use(runner, pointer, transfer->instr, transfer->which, transfer->size);
    return access_through(runner, transfer, pointer, DEEPEST_SELECT);
}

// ---- Instructions

// Language Reference, "'load' Instruction": a broken !range, !nonnull or !align gives poison.
static Node *with_promises(Runner *runner, const Instr *load, Node *value) {
    Node model = {.kind = NODE_GUARD, .type = value->type, .instr = load, .count = 1};
    Node *guarded = contract_has_metadata(load, ABOUT_VALUE)
                        ? graph_intern(runner->graph, &model, &value)
                        : value;
    bool is_noundef = instr_metadata(load, MD_NOUNDEF);
    bool is_missing = node_is_all(value, CONST_UNDEF) || node_is_all(value, CONST_POISON);
    if (is_noundef)
        runner_require_defined(runner, load, is_missing ? value : guarded);
    if (contract_has_metadata(load, ABOUT_POINTEE)) {
        Node *operands[] = {value, variable_read(runner->allocations, runner->block)};
        Node promise = {.kind = NODE_IS_PROMISED, .instr = load, .count = 2};
        runner_check(runner, load, graph_intern(runner->graph, &promise, operands));
    }
    // The address of a slot stays in sight where the promise is checked, or may be ignored.
    if (address_of(value).base->kind == NODE_SLOT && (is_noundef || runner->side == SOURCE))
        return value;
    if (guarded != value)
        runner_escape(runner, value);
    return guarded;
}

static bool is_private_access(const Runner *runner, const Instr *instr) {
    const Touch *touch = slots_first_touch(&runner->slots, instr, 0);
    return touch && !touch->goes_elsewhere;
}

static Node *run_load_or_store(Runner *runner, const Instr *instr) {
    Access accesses[2];
    slots_accesses(instr, accesses);
    Transfer transfer = {
        .instr = instr, .access = accesses[0], .store = ++runner->execution->serial};
    transfer.size = type_store_size(transfer.access.type);
    if (instr->opcode == OP_STORE)
        transfer.content = runner_operand(runner, instr, 0);
    if (!transfer.size) {
        Node *pointer = runner_operand(runner, instr, transfer.access.operand);
        Type *type = transfer.access.type;
        transfer.access = (Access){.reads = true, .align = transfer.access.align};
        if (!is_private_access(runner, instr))
            access_memory(runner, &transfer, pointer);
        return graph_input(runner->graph, const_zero(type));
    }
    Node *value = run_access(runner, &transfer);
    if (instr->opcode == OP_LOAD && !type_is_ptr(value->type))
        runner_escape(runner, value);
    return value;
}

Node *transfer_run_volatile(Runner *runner, const Instr *instr) {
    if (instr->opcode != OP_LOAD && instr->opcode != OP_STORE)
        return NULL;
    Node *pointer = runner_operand(runner, instr, instr->opcode == OP_STORE);
    Node *base = address_of(pointer).base;
    if (is_private_access(runner, instr))
        return run_load_or_store(runner, instr);
    if (base->kind == NODE_SLOT && !type_is_scalable(instr_access_type(instr)) &&
        !slots_is_pinned_by(&runner->slots, instr))
        note_use(runner, pointer, instr, 0, type_store_size(instr_access_type(instr)));
    else
        runner_escape(runner, pointer);
    return NULL;
}

static bool run_marker(Runner *runner, const Instr *marker) {
    Node *pointer = runner_operand(runner, marker, 1);
    const Touch *touch = slots_first_touch(&runner->slots, marker, 0);
    const Value *operand = call_argument(marker, 0);
    for (const Instr *step; (step = value_as_instr(operand)); operand = instr_operand(step, 0))
        if (step->opcode != OP_BITCAST &&
            (step->opcode != OP_GEP || !address_stride(step, NULL, &(Stride){0})))
            break;
    if (value_as_op(operand, OP_ALLOCA) && !address_of(pointer).offset &&
        address_of(pointer).base->kind == NODE_SLOT)
        note_use(runner, pointer, marker, 0, 0);
    else
        runner_escape(runner, pointer);
    if (!touch)
        return node_is_all(pointer, CONST_POISON);
    const Slot *slot = touch->slot;
    bool starts = instr_intrinsic(marker) == INTRINSIC_LIFETIME_START;
    if (slot->alive)
        runner_write(runner, slot->alive, liveness(runner->graph, starts));
    for (uint32_t i = 0; i < slot->cell_count && !ignores_markers(runner); i++)
        runner_write(
            runner, slot->cells[i].variable,
            filled_with(runner->graph, &slot->cells[i], starts ? CONST_UNDEF : CONST_POISON));
    return true;
}

// Beyond its alignment, the call promises no more than a copy of that size needs anyway.
static bool is_plain_copy(const Instr *call, uint64_t size) {
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        const AttrSet *set = attr_list_parameter(&call->call->attrs, i);
        for (uint32_t k = 0; set && k < set->count; k++) {
            const Attr *attr = &set->items[k];
            bool is_pointer = type_is_ptr(call_argument(call, i)->type);
            if (attr->kind != ATTR_ALIGN && !(size && attr->kind == ATTR_NOUNDEF && is_pointer) &&
                !(size && attr->kind == ATTR_DEREFERENCEABLE && attr->number <= size))
                return false;
        }
    }
    return contract_adds_nothing(call);
}

// Language Reference, "'llvm.memcpy' Intrinsic": the ranges are equal or do not overlap.
static bool overlaps_in_a_slot(const Slots *slots, const Instr *copy, uint64_t size) {
    for (const Touch *to = slots_first_touch(slots, copy, 0); to;
         to = slots_touch(slots, to->next_of_access)) {
        for (const Touch *from = slots_first_touch(slots, copy, 1); from;
             from = slots_touch(slots, from->next_of_access)) {
            uint64_t distance =
                (uint64_t)(MAX(to->offset, from->offset) - MIN(to->offset, from->offset));
            if (to->slot == from->slot && distance && distance < size)
                return true;
        }
    }
    return false;
}

static bool may_be_public(const Slots *slots, const Instr *call, uint32_t which) {
    const Touch *touch = slots_first_touch(slots, call, which);
    return !touch || touch->goes_elsewhere;
}

// What a copy or a fill promises beyond its accesses.
static void check_copy(Runner *runner, const Instr *call, uint64_t size) {
    const Slots *slots = &runner->slots;
    Intrinsic intrinsic = instr_intrinsic(call);
    bool is_apart = intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMCPY_INLINE;
    if (runner->side == TARGET && is_apart && overlaps_in_a_slot(slots, call, size))
        runner_check(runner, call, runner->graph->truth[false]);
    bool is_plain = is_plain_copy(call, size);
    if (is_plain &&
        !(is_apart && size && may_be_public(slots, call, 0) && may_be_public(slots, call, 1)))
        return;
    Node *operands[] = {runner_operand(runner, call, 0), runner_operand(runner, call, 1),
                        runner_operand(runner, call, 2), runner_operand(runner, call, 3),
                        variable_read(runner->allocations, runner->block)};
    Node model = {
        .kind = NODE_IS_PROMISED, .instr = call, .number = is_plain, .count = COUNT_OF(operands)};
    runner_check(runner, call, graph_intern(runner->graph, &model, operands));
}

static bool run_copy(Runner *runner, const Instr *call, const Access *accesses, uint32_t count) {
    const Wide *length = node_as_int(runner_operand(runner, call, accesses[0].length));
    uint64_t size = length ? wide_saturate(*length) : UINT64_MAX;
    bool is_event = size > INT32_MAX && !slots_first_touch(&runner->slots, call, 0) &&
                    !slots_first_touch(&runner->slots, call, 1);
    for (uint32_t i = 0; (is_event || !size) && i < count; i++) {
        Node *pointer = runner_operand(runner, call, accesses[i].operand);
        if (length)
            note_use(runner, pointer, call, i, size);
        else
            runner_escape(runner, pointer);
    }
    if (is_event)
        return false;
    check_copy(runner, call, size);
    if (!size)
        return true;
    Transfer write = {.instr = call, .access = accesses[0], .size = size};
    write.content = count == 2
                        ? run_access(runner, &(Transfer){call, 1, accesses[1], size, NULL, 0})
                        : bytes_fill(runner->graph, runner_operand(runner, call, 2), size);
    run_access(runner, &write);
    return true;
}

bool transfer_run(Runner *runner, const Instr *instr) {
    if (instr->opcode == OP_CALL) {
        Access accesses[2];
        uint32_t count = slots_accesses(instr, accesses);
        return count ? run_copy(runner, instr, accesses, count)
                     : instr_is_lifetime_marker(instr) && run_marker(runner, instr);
    }
    bool is_ordered =
        instr->ordering > ORDER_UNORDERED || (instr->ordering != ORDER_NONE && instr->sync_scope);
    if ((instr->flags & FLAG_VOLATILE) ||
        ((is_ordered || type_is_scalable(instr_access_type(instr))) &&
         !is_private_access(runner, instr)))
        return false;
    Node *value = run_load_or_store(runner, instr);
    if (instr->opcode == OP_LOAD)
        runner_define(runner, instr,
                      instr->attachments ? with_promises(runner, instr, value) : value);
    return true;
}
