#include "core/ir/module.h"

// The distance between the order numbers of neighbours, which leaves room for insertions.
enum { ORDER_STEP = 64 };

static Arena *arena_of(const Instr *instr) {
    return &instr->value.type->module->bodies;
}

Instr *instr_new(Function *function, Opcode opcode, Type *type, uint32_t operand_count) {
    Arena *arena = &function_module(function)->bodies;
    Instr *instr = arena_alloc(arena, sizeof *instr + operand_count * sizeof(Use));
    instr->value.kind = VALUE_INSTR;
    instr->value.id = function->value_count++;
    instr->value.type = type;
    instr->opcode = (uint8_t)opcode;
    instr->operand_count = instr->operand_capacity = operand_count;
    instr->operands = (Use *)(instr + 1);
    for (uint32_t i = 0; i < operand_count; i++)
        instr->operands[i].user = instr;
    if (opcode == OP_PHI)
        instr->incoming = ARENA_ARRAY(arena, Block *, operand_count);
    else if (instr_is_call(instr))
        instr->call = ARENA_NEW(arena, CallInfo);
    return instr;
}

Instr *instr_clone_bare(Function *function, const Instr *instr) {
    Instr *copy = instr_new(function, instr->opcode, instr->value.type, instr->operand_count);
    copy->value.name = instr->value.name;
    copy->predicate = instr->predicate;
    copy->ordering = instr->ordering;
    copy->align_log2 = instr->align_log2;
    copy->flags = instr->flags;
    copy->source_type = instr->source_type;
    copy->attachments = instr->attachments;
    copy->line = instr->line;
    if (instr->opcode == OP_PHI)
        memcpy(copy->incoming, instr->incoming, instr->operand_count * sizeof(Block *));
    else if (instr_is_call(instr))
        *copy->call = *instr->call;
    else
        copy->path = instr->path;
    return copy;
}

Instr *instr_clone(Function *function, const Instr *instr) {
    Instr *copy = instr_clone_bare(function, instr);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        instr_set_operand(copy, i, instr_operand(instr, i));
    return copy;
}

// Dietz and Sleator's relabelling: spreads the numbers of as few successors as have room for the
// square of their count. So insertions at one place do not make each question renumber the block.
static void make_room(Instr *first, uint64_t low) {
    enum { SPARE = 4, SPARE_AT_END = 1024 };
    uint64_t count = 1;
    const Instr *end = first->next;
    for (; end && end->order - low <= SPARE * count * count; end = end->next)
        count++;
    uint64_t room = end ? end->order - low : MIN(SPARE_AT_END * count * count, UINT32_MAX - low);
    uint64_t step = room / (count + 1);
    first->block->order_stale = step < 2;
    for (Instr *instr = first; instr != end; instr = instr->next)
        instr->order = (uint32_t)(low += step);
}

static void number(Instr *instr) {
    if (instr->block->order_stale)
        return;
    uint64_t low = instr->previous ? instr->previous->order : 0;
    uint64_t high = instr->next ? instr->next->order : UINT32_MAX;
    if (high < low + 2)
        make_room(instr, low);
    else
        instr->order = (uint32_t)(low + MIN((high - low) / 2, ORDER_STEP));
}

void instr_insert(Instr *instr, Block *block, Instr *before) {
    if (instr == before)
        return;
    if (instr->block)
        instr_detach(instr);
    instr->block = block;
    instr->next = before;
    instr->previous = before ? before->previous : block->last;
    *(instr->previous ? &instr->previous->next : &block->first) = instr;
    *(before ? &before->previous : &block->last) = instr;
    number(instr);
}

static void erase_records(Instr *instr) {
    while (instr->records)
        debug_record_erase(instr->records);
}

void instr_detach(Instr *instr) {
    Block *block = instr->block;
    if (!block)
        return;
    // With nothing after it, they go to the terminator that is about to take its place.
    Instr *heir = instr->next;
    if (!heir && instr->previous && instr_is_terminator(instr->previous))
        heir = instr->previous;
    if (instr->records && heir)
        debug_records_move(instr, heir);
    *(instr->previous ? &instr->previous->next : &block->first) = instr->next;
    *(instr->next ? &instr->next->previous : &block->last) = instr->previous;
    instr->block = NULL;
    instr->previous = instr->next = NULL;
}

void instr_erase(Instr *instr) {
    instr_detach(instr);
    erase_records(instr);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        instr_set_operand(instr, i, NULL);
    if (instr->value.uses || instr->value.debug_uses)
        value_replace_uses(&instr->value, const_poison(instr->value.type));
}

void instr_replace(Instr *instr, Value *replacement) {
    value_replace_uses(&instr->value, replacement);
    instr_erase(instr);
}

bool instr_comes_before(const Instr *a, const Instr *b) {
    Block *block = a->block;
    if (block->order_stale) {
        uint32_t order = 0;
        for (Instr *instr = block->first; instr; instr = instr->next)
            instr->order = order += ORDER_STEP;
        block->order_stale = false;
    }
    return a->order < b->order;
}

// Keeps the use's place in its list. `to` must be empty.
static void move_use(Use *to, Use *from) {
    *to = *from;
    if (to->link)
        *to->link = to;
    if (to->next)
        to->next->link = &to->next;
    *from = (Use){.user = to->user};
}

void instr_add_operand(Instr *instr, Value *value) {
    uint32_t count = instr->operand_count;
    if (count == instr->operand_capacity) {
        instr->operand_capacity = MAX(count * 2, 2);
        Use *operands = ARENA_ARRAY(arena_of(instr), Use, instr->operand_capacity);
        for (uint32_t i = 0; i < count; i++)
            move_use(&operands[i], &instr->operands[i]);
        instr->operands = operands;
        if (instr->opcode == OP_PHI) {
            Block **incoming = ARENA_ARRAY(arena_of(instr), Block *, instr->operand_capacity);
            instr->incoming = memcpy(incoming, instr->incoming, count * sizeof(Block *));
        }
    }
    instr->operands[count].user = instr;
    instr_set_operand(instr, instr->operand_count++, value);
}

void instr_remove_operand(Instr *instr, uint32_t index) {
    instr_set_operand(instr, index, NULL);
    instr->operand_count--;
    for (uint32_t i = index; i < instr->operand_count; i++) {
        move_use(&instr->operands[i], &instr->operands[i + 1]);
        if (instr->opcode == OP_PHI)
            instr->incoming[i] = instr->incoming[i + 1];
    }
}

void instr_set_metadata(Instr *instr, uint32_t kind, Metadata *node) {
    attachment_set(instr->value.type->module, &instr->attachments, kind, node);
}

Type *instr_access_type(const Instr *instr) {
    if (instr->opcode == OP_LOAD)
        return instr->value.type;
    return instr_operand(instr, instr->opcode != OP_STORE)->type;
}

bool alloca_size(const Instr *alloca, uint64_t *bytes) {
    const Wide *count = const_as_int(instr_operand(alloca, 0));
    return count && !type_is_scalable(alloca->source_type) &&
           !__builtin_mul_overflow(type_alloc_size(alloca->source_type), wide_saturate(*count),
                                   bytes);
}

GepStep gep_step(Type **type, const Value *index, bool is_first) {
    Type *outer = *type;
    if (is_first || outer->kind != TYPE_STRUCT) {
        *type = is_first ? outer : outer->element;
        // The elements of a vector are packed.
        bool packed = !is_first && type_is_vector(outer);
        return (GepStep){false, type_is_scalable(*type),
                         packed ? type_store_size(*type) : type_alloc_size(*type)};
    }
    uint64_t field =
        wide_low(*const_as_int(type_is_vector(index->type) ? const_element(index, 0) : index));
    *type = outer->members[field];
    return (GepStep){true, field && type_is_scalable(outer), type_member_offset(outer, field)};
}

bool gep_constant_offset(const Instr *gep, int64_t *offset) {
    uint32_t bits = type_index_bits(gep->value.type);
    if (!type_is_ptr(gep->value.type) || bits > 64)
        return false;
    Type *type = gep->source_type;
    uint64_t sum = 0;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const Wide *index = const_as_int(instr_operand(gep, i));
        if (!index)
            return false;
        GepStep step = gep_step(&type, instr_operand(gep, i), i == 1);
        if (step.scalable && !wide_is_zero(*index))
            return false;
        sum += step.is_field ? step.bytes : step.bytes * (uint64_t)wide_low_signed(*index);
    }
    *offset = sign_extend(sum, bits);
    return true;
}

void phi_add(Instr *phi, Value *value, Block *from) {
    instr_add_operand(phi, value);
    phi->incoming[phi->operand_count - 1] = from;
}

void phi_remove(Instr *phi, uint32_t index) {
    instr_set_operand(phi, index, NULL);
    uint32_t last = --phi->operand_count;
    if (index != last) {
        move_use(&phi->operands[index], &phi->operands[last]);
        phi->incoming[index] = phi->incoming[last];
    }
}

Value *phi_value_for(const Instr *phi, const Block *from) {
    for (uint32_t i = 0; i < phi->operand_count; i++)
        if (phi->incoming[i] == from)
            return instr_operand(phi, i);
    return NULL;
}

uint32_t instr_successor_count(const Instr *terminator) {
    uint32_t count = terminator->operand_count;
    switch (terminator->opcode) {
    case OP_BR:
        return count == 1 ? 1 : 2;
    case OP_SWITCH:
        return count / 2;
    case OP_INVOKE:
        return 2;
    case OP_CALLBR: {
        const CallInfo *call = terminator->call;
        count -= 1 + call->argument_count;
        for (uint32_t i = 0; i < call->bundle_count; i++)
            count -= call->bundles[i].count;
        return count;
    }
    case OP_INDIRECTBR:
    case OP_CATCHSWITCH:
    case OP_CATCHRET:
    case OP_CLEANUPRET:
        return count - 1;
    default:
        return 0;
    }
}

Use *instr_successor_use(const Instr *terminator, uint32_t index) {
    if (terminator->opcode == OP_SWITCH)
        return &terminator->operands[1 + 2 * index];
    return &terminator
                ->operands[terminator->operand_count - instr_successor_count(terminator) + index];
}

Function *call_callee(const Instr *call) {
    Function *callee = value_as_function(instr_operand(call, 0));
    return callee && function_type(callee) == call->source_type ? callee : NULL;
}

Intrinsic instr_intrinsic(const Instr *instr) {
    const Function *callee = instr_is_call(instr) ? call_callee(instr) : NULL;
    return callee ? callee->intrinsic : INTRINSIC_NONE;
}

const Bundle *call_bundle(const Instr *call, const char *tag) {
    for (uint32_t i = 0; i < call->call->bundle_count; i++)
        if (!strcmp(call->call->bundles[i].tag, tag))
            return &call->call->bundles[i];
    return NULL;
}

static const AttrList *callee_attrs(const Instr *call) {
    static const AttrList none;
    const Function *callee = call_callee(call);
    return callee ? &callee->global.attrs : &none;
}

static const Attr *find_in_either(const AttrSet *site, const AttrSet *callee, AttrKind kind) {
    return attr_find(attr_has(site, kind) ? site : callee, kind);
}

const Attr *call_function_attr(const Instr *call, AttrKind kind) {
    return find_in_either(call->call->attrs.function, callee_attrs(call)->function, kind);
}

const Attr *call_result_attr(const Instr *call, AttrKind kind) {
    return find_in_either(call->call->attrs.result, callee_attrs(call)->result, kind);
}

const Attr *call_argument_attr(const Instr *call, uint32_t index, AttrKind kind) {
    return find_in_either(attr_list_parameter(&call->call->attrs, index),
                          attr_list_parameter(callee_attrs(call), index), kind);
}

const Attr *call_string_attr(const Instr *call, const char *key) {
    const Attr *attr = attr_find_string(call->call->attrs.function, key);
    return attr ? attr : attr_find_string(callee_attrs(call)->function, key);
}

void call_remove_argument(Instr *call, uint32_t index) {
    Module *module = call->value.type->module;
    CallInfo *info = call->call;
    instr_remove_operand(call, index + 1);
    for (uint32_t i = index; i < info->attrs.parameter_count; i++)
        attr_list_set_parameter(module, &info->attrs, i, attr_list_parameter(&info->attrs, i + 1));
    Type **types = ARENA_ARRAY(arena_of(call), Type *, --info->argument_count);
    for (uint32_t i = 0; i < info->argument_count; i++)
        types[i] = call_argument(call, i)->type;
    call->source_type = type_function(call->value.type, types, info->argument_count, false);
}
