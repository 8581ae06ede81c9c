// Gives each reference that crosses a safepoint a stack slot. Its definition and each of its
// relocations store to the slot and each use loads from it, so promoting the slots leaves every use
// with the latest relocation, and places the phis that this needs.
#include "core/passes/statepoints/statepoints.h"

#include "core/rewrite/promote.h"

typedef struct {
    Instr *alloca;
    const char *relocated_name;
    Function *relocate; // the declaration for its type
} Home;

typedef struct {
    Function *function;
    Module *module;
    Arena *arena;
    Home *homes; // by id
    InstrList allocas;
    ValueList indices; // the constants 0, 1, 2...
} Relocator;

// The first instruction that can use the value.
static Instr *after_definition(const Value *value, const Home *home) {
    const Instr *instr = value_as_instr(value);
    if (!instr)
        return home->alloca->next;
    if (instr->opcode == OP_INVOKE)
        return instr_successor(instr, 0)->first;
    return instr->opcode == OP_PHI ? block_insertion_point(instr->block) : instr->next;
}

static Value *load_home(Instr *before, const Home *home) {
    Builder builder = {before->block, before, NULL};
    return &build_load(&builder, home->alloca->source_type, &home->alloca->value, 0)->value;
}

static void make_home(Relocator *relocator, Value *value) {
    Module *module = relocator->module;
    Home *home = &relocator->homes[value->id];
    Builder builder = {relocator->function->first, relocator->function->first->first, NULL};
    home->alloca = build_alloca(&builder, value->type, 0);
    home->alloca->value.name = value->name;
    if (value->name)
        home->relocated_name = arena_format(&module->arena, "%s.relocated", value->name);
    Type *types[] = {type_simple(module, TYPE_TOKEN), type_int(module, 32), type_int(module, 32)};
    home->relocate =
        intrinsic_declare(INTRINSIC_GC_RELOCATE, type_function(value->type, types, 3, false));
    VEC_PUSH(relocator->arena, &relocator->allocas, home->alloca);

    FOR_EACH_USE (use, value)
        use_set(use,
                load_home(use->user->opcode == OP_PHI ? use_block(use)->last : use->user, home));
    Instr *place = after_definition(value, home);
    builder = (Builder){place->block, place, NULL};
    build_store(&builder, value, &home->alloca->value, 0);
}

static void build_relocations(Relocator *relocator, const Safepoint *safepoint, Instr *token,
                              Instr *before, Metadata *location) {
    Builder builder = {before->block, before, location};
    for (uint32_t i = 0; i < safepoint->live_count; i++) {
        const LiveReference *live = &safepoint->live[i];
        const Home *home = &relocator->homes[live->value->id];
        Value *arguments[] = {&token->value, relocator->indices.items[live->base],
                              relocator->indices.items[i]};
        CallSpec spec = {
            .callee = &home->relocate->global.value, .arguments = arguments, .argument_count = 3};
        Instr *relocate = build_call(&builder, &spec);
        // No register is clobbered by it, which this convention tells the code generator.
        relocate->call->convention = "coldcc";
        relocate->value.name = home->relocated_name;
        build_store(&builder, &relocate->value, &home->alloca->value, 0);
    }
}

static Instr *after_result(Instr *first) {
    return instr_intrinsic(first) == INTRINSIC_GC_RESULT ? first->next : first;
}

// Returns how many relocations it made.
static uint32_t rewrite_safepoint(Relocator *relocator, const Safepoint *safepoint) {
    Value **live = ARENA_ARRAY(relocator->arena, Value *, safepoint->live_count);
    for (uint32_t i = 0; i < safepoint->live_count; i++)
        live[i] = load_home(safepoint->call, &relocator->homes[safepoint->live[i].value->id]);
    while (relocator->indices.count < safepoint->live_count)
        VEC_PUSH(relocator->arena, &relocator->indices,
                 const_int(type_int(relocator->module, 32), relocator->indices.count));
    Instr *token =
        statepoints_wrap_call(safepoint->call, live, safepoint->live_count, relocator->arena);
    Metadata *location = instr_metadata(token, MD_DBG);
    Instr *next = token->opcode == OP_INVOKE ? instr_successor(token, 0)->first : token->next;
    build_relocations(relocator, safepoint, token, after_result(next), location);
    Instr *pad = token->opcode == OP_INVOKE ? instr_successor(token, 1)->first : NULL;
    if (!pad || pad->value.type->kind != TYPE_TOKEN)
        return safepoint->live_count;
    build_relocations(relocator, safepoint, pad, pad->next, location);
    return 2 * safepoint->live_count;
}

void statepoints_relocate(Function *function, const SafepointList *safepoints,
                          const PassContext *context) {
    Arena *arena = context->scratch;
    Relocator relocator = {.function = function,
                           .module = function_module(function),
                           .arena = arena,
                           .homes = ARENA_ARRAY(arena, Home, function->value_count)};
    for (uint32_t i = safepoints->count; i-- > 0;) {
        const Safepoint *safepoint = &safepoints->items[i];
        for (uint32_t k = 0; k < safepoint->live_count; k++)
            if (!relocator.homes[safepoint->live[k].value->id].alloca)
                make_home(&relocator, safepoint->live[k].value);
    }
    uint64_t relocations = 0;
    for (uint32_t i = safepoints->count; i-- > 0;)
        relocations += rewrite_safepoint(&relocator, &safepoints->items[i]);
    if (relocator.allocas.count)
        promote_slots(dom_build(arena, cfg_build(arena, function)), relocator.allocas.items,
                      relocator.allocas.count, context);
    pass_count(context, "rewrite-statepoints-for-gc.statepoints", safepoints->count);
    pass_count(context, "rewrite-statepoints-for-gc.relocations", relocations);
}
