// Gathers what each callee is bound to. All calls through pointers count as calls of every callee.
#include "core/ir/effects.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/callee.h"
#include "verify/interp/step.h"

struct Contracts {
    Arena *arena;
    Map by_callee;
    Contract indirect;
};

static const Contract unbound = {.memory = MEMORY_ANY};

static void bind_argument(Contract *contract, uint32_t index, const AttrSet *attrs) {
    uint64_t bit = UINT64_C(1) << MIN(index, 63);
    uint64_t captures = attr_number(attrs, ATTR_CAPTURES, CAPTURE_ALL);
    bool copied = attr_has(attrs, ATTR_BYVAL);
    bool untouched = attr_has(attrs, ATTR_READNONE);
    if (untouched || attr_has(attrs, ATTR_WRITEONLY))
        contract->unreadable |= bit;
    if (untouched || copied || attr_has(attrs, ATTR_READONLY))
        contract->unwritable |= bit;
    if (copied || (captures & CAPTURE_PROVENANCE) != CAPTURE_PROVENANCE ||
        ((contract->unreadable | contract->unwritable) & bit))
        contract->uncaptured |= bit;
    if (copied || (captures & CAPTURE_ADDRESS) != CAPTURE_ADDRESS)
        contract->unplaced |= bit;
}

// `first` is the parameter that holds the callee's first argument.
static void bind(Contract *contract, const AttrList *attrs, uint32_t first) {
    const AttrSet *set = attrs->function;
    contract->memory &= (uint32_t)attr_number(set, ATTR_MEMORY, MEMORY_ANY);
    contract->nounwind |= attr_has(set, ATTR_NOUNWIND) || attr_has(set, ATTR_SPECULATABLE);
    contract->willreturn |= attr_has(set, ATTR_WILLRETURN) || attr_has(set, ATTR_SPECULATABLE);
    contract->noreturn |= attr_has(set, ATTR_NORETURN);
    contract->nofree |= attr_has(set, ATTR_NOFREE);
    contract->fresh_result |= attr_has(attrs->result, ATTR_NOALIAS);
    contract->speculatable |= attr_has(set, ATTR_SPECULATABLE);
    if (contract->speculatable)
        contract->memory &= MEMORY_READS;
    for (uint32_t i = first; i < attrs->parameter_count; i++)
        bind_argument(contract, i - first, attrs->parameters[i]);
}

static void join(Contract *contract, const Contract *other) {
    contract->memory &= other->memory;
    contract->nounwind |= other->nounwind;
    contract->willreturn |= other->willreturn;
    contract->nofree |= other->nofree;
    contract->tail |= other->tail;
    contract->fresh_result |= other->fresh_result;
    contract->unreadable |= other->unreadable;
    contract->unwritable |= other->unwritable;
    contract->uncaptured |= other->uncaptured;
    contract->unplaced |= other->unplaced;
    contract->site_count += other->site_count;
}

static const Value *identify(const Question *question, const Value *callee) {
    if (callee == &question->target->global.value)
        return &question->source->global.value;
    const Function *function = value_as_function(callee);
    uint32_t size = 0;
    // The rewrite gives all of these one name.
    if (function && (function->intrinsic == INTRINSIC_DEOPTIMIZE ||
                     gc_runtime_intrinsic(function, &size) == INTRINSIC_DEOPTIMIZE))
        return const_poison(callee->type);
    return function || const_is(callee, CONST_INLINE_ASM) ? callee : NULL;
}

static Contract *contract_of(Contracts *contracts, const Value *callee) {
    if (!callee)
        return &contracts->indirect;
    Contract *contract = map_get(&contracts->by_callee, (uintptr_t)callee);
    if (!contract) {
        contract = arena_copy(contracts->arena, &unbound, sizeof(unbound));
        map_put(contracts->arena, &contracts->by_callee, (uintptr_t)callee, contract);
    }
    return contract;
}

Contracts *callee_study(Arena *arena, const Question *question) {
    Contracts *contracts = ARENA_NEW(arena, Contracts);
    *contracts = (Contracts){.arena = arena, .indirect = unbound};
    FOR_EACH_BLOCK (block, question->source) {
        FOR_EACH_INSTR (instr, block) {
            if (!instr_is_call(instr))
                continue;
            CallView view = gc_call_view(instr);
            Contract *contract = contract_of(contracts, identify(question, view.callee));
            bind(contract, &instr->call->attrs, view.arguments.first - 1);
            // Such a call promises which memory it leaves alone.
            if (instr_metadata(instr, MD_NOALIAS) || instr_metadata(instr, MD_ALIAS_SCOPE) ||
                instr_metadata(instr, MD_TBAA))
                contract->memory &= MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_WRITE);
            contract->site_count++;
            contract->tail |= step_is_tail(instr);
            if (!contract->site && !view.is_statepoint)
                contract->site = instr;
        }
    }
    contracts->indirect.noreturn = false;
    return contracts;
}

const Value *callee_identity(const Machine *machine) {
    const Call *call = &machine->call;
    return identify(machine->world->question,
                    call->callee ? &call->callee->global.value : call->view->callee);
}

bool callee_is_plain_output(const Function *callee) {
    static const char *const names[] = {
        "printf", "fprintf", "vprintf", "vfprintf", "puts",   "fputs", "putchar", "putc",
        "fputc",  "fwrite",  "write",   "fflush",   "perror", "exit",  "_Exit",   "abort"};
    for (size_t i = 0; callee && i < COUNT_OF(names); i++)
        if (strcmp(function_name(callee), names[i]) == 0)
            return true;
    return false;
}

const Contract *callee_contract(const Machine *machine) {
    Contracts *contracts = machine->world->contracts;
    const Value *callee = callee_identity(machine);
    Contract *contract = contract_of(contracts, callee);
    if (contract->complete || !callee)
        return contract;
    contract->complete = true;
    const Function *function = value_as_function(callee);
    if (const_is(callee, CONST_POISON)) {
        contract->noreturn = contract->nounwind = true;
    } else if (const_is(callee, CONST_INLINE_ASM)) {
        // "Inline Assembler Expressions": it unwinds only with that keyword before its strings.
        const char *text = value_as_constant(callee)->text, *keyword = strstr(text, "unwind");
        contract->nounwind |= !keyword || keyword > strchr(text, '"');
    } else if (function) {
        bind(contract, &function->global.attrs, 0);
        join(contract, &contracts->indirect);
        contract->willreturn |=
            !(contract->memory & MEMORY_WRITES) && function_has_attr(function, ATTR_MUSTPROGRESS);
        if (machine->call.op->detail->known_to_llvm) {
            contract->nounwind = contract->nofree = true;
            contract->uncaptured = UINT64_MAX;
            if (callee_is_plain_output(function)) {
                contract->memory &= MEMORY_READS | MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY);
                contract->memory &= ~MEMORY_AT(LOCATION_OTHER, ACCESS_ANY);
            }
        }
    }
    return contract;
}

static bool permits(const Machine *machine, const Object *through, uint32_t access) {
    const Object *object = through->base;
    if (object->kind == OBJECT_KIND_NOTHING || (through->forbidden & access) ||
        (object->kind == OBJECT_KIND_STACK && callee_contract(machine)->tail))
        return false;
    bool unprotects = machine->world->generator && !object->maker;
    return !(access & ACCESS_WRITE) || (!object->dead && (!object->constant || unprotects));
}

bool callee_reaches_argument(const Machine *machine, uint32_t index, uint32_t access) {
    const Call *call = &machine->call;
    const Contract *contract = callee_contract(machine);
    if (index >= call->view->arguments.count ||
        !type_is_ptr(instr_operand(call->instr, call->view->arguments.first + index)->type))
        return false;
    const Cell *pointer = call->arguments[index];
    const Object *through = machine_object(machine, pointer->object);
    if (pointer->state || !(memory_access(contract->memory, LOCATION_ARGUMENT) & access) ||
        contract_has(access == ACCESS_READ ? contract->unreadable : contract->unwritable, index))
        return false;
    if (through->base->kind == OBJECT_KIND_SHARED &&
        world_shared(machine->world, through->base)->restricted &&
        !attr_has(aliasing_parameter_attrs(machine, pointer), ATTR_NOALIAS))
        return false;
    return permits(machine, through, access);
}

bool callee_reaches_object(const Machine *machine, const Object *object, uint32_t access) {
    if (!(memory_access(callee_contract(machine)->memory, LOCATION_OTHER) & access))
        return false;
    if (object->kind != OBJECT_KIND_SHARED)
        return object->captured && object->partner && permits(machine, object, access);
    const Shared *shared = world_shared(machine->world, object);
    const Object *through = machine_object(machine->world->machines[SIDE_SOURCE],
                                           world_provenance(machine->world, SIDE_SOURCE, object));
    return !shared->fresh && (!shared->restricted || through != object) &&
           permits(machine, object, access) && permits(machine, through, access);
}

CallOutcome callee_possible_outcome(const Machine *machine, CallOutcome wanted) {
    const Contract *contract = callee_contract(machine);
    const Function *source = machine->world->question->source;
    if (wanted == CALL_UNDEFINED && !contract->speculatable && !(contract->memory & MEMORY_WRITES))
        return wanted;
    bool may_hang = !contract->willreturn && !function_has_attr(source, ATTR_WILLRETURN);
    if (wanted == CALL_UNWINDS ? !contract->nounwind : wanted == CALL_NEVER_RETURNS && may_hang)
        return wanted;
    return !contract->noreturn  ? CALL_RETURNS
           : may_hang           ? CALL_NEVER_RETURNS
           : contract->nounwind ? CALL_RETURNS
                                : CALL_UNWINDS;
}
