// Gives each reference that crosses a safepoint a stack slot. Within a block, each use is led
// directly to the latest definition or relocation. Between blocks the value travels through the
// slot, so promoting the slots places the phis that the relocations need.
#include "core/passes/statepoints/statepoints.h"

#include "core/rewrite/promote.h"

typedef struct {
    Instr *alloca;
    const char *relocated_name;
    Function *relocate; // the declaration for its type
    Value *latest;      // what the reference is in `block`, so far
    const Block *block;
    bool is_unsaved; // the slot does not hold `latest`
} Home;

typedef struct {
    VEC(Use *) phi_uses;       // of references, that read at its end
    const Safepoint *arriving; // the invoke that leads here
} BlockWork;

typedef struct {
    Function *function;
    Module *module;
    Arena *arena;
    Map homes;         // by the id of a reference
    Map safepoints;    // by the id of a call
    BlockWork *blocks; // by id
    InstrList allocas;
    VEC(Home *) unsaved;
    ValueList live;
    ValueList indices; // the constants 0, 1, 2...
    uint64_t relocations;
} Relocator;

static Home *home_of(const Relocator *relocator, const Value *value) {
    bool may_have = value->kind <= VALUE_ARGUMENT && statepoints_is_reference(value->type);
    return may_have ? map_get(&relocator->homes, value->id) : NULL;
}

static void make_home(Relocator *relocator, Value *value) {
    Module *module = relocator->module;
    Home *home = ARENA_NEW(relocator->arena, Home);
    map_put(relocator->arena, &relocator->homes, value->id, home);
    Builder builder = {relocator->function->first, relocator->function->first->first, NULL};
    home->alloca = build_alloca(&builder, value->type, 0);
    home->alloca->value.name = value->name;
    if (value->name)
        home->relocated_name = arena_format(&module->bodies, "%s.relocated", value->name);
    Type *types[] = {type_simple(module, TYPE_TOKEN), type_int(module, 32), type_int(module, 32)};
    home->relocate =
        intrinsic_declare(INTRINSIC_GC_RELOCATE, type_function(value->type, types, 3, false));
    VEC_PUSH(relocator->arena, &relocator->allocas, home->alloca);
    FOR_EACH_USE (use, value)
        if (use->user->opcode == OP_PHI)
            VEC_PUSH(relocator->arena, &relocator->blocks[use_block(use)->value.id].phi_uses, use);
}

static void define(Relocator *relocator, Home *home, Value *value, const Block *block) {
    if (!home)
        return;
    if (!home->is_unsaved)
        VEC_PUSH(relocator->arena, &relocator->unsaved, home);
    home->latest = value;
    home->block = block;
    home->is_unsaved = true;
}

static Value *value_before(Home *home, Instr *instr) {
    if (home->block != instr->block) {
        Builder builder = {instr->block, instr, NULL};
        home->latest =
            &build_load(&builder, home->alloca->source_type, &home->alloca->value, 0)->value;
        home->block = instr->block;
    }
    return home->latest;
}

static void lead_use(const Relocator *relocator, Use *use, Instr *before) {
    Home *home = home_of(relocator, use->value);
    if (home)
        use_set(use, value_before(home, before));
}

static void build_relocations(Relocator *relocator, const Safepoint *safepoint, Instr *token,
                              Instr *before) {
    Builder builder = {before->block, before, instr_metadata(token, MD_DBG)};
    while (relocator->indices.count < safepoint->live_count)
        VEC_PUSH(relocator->arena, &relocator->indices,
                 const_int(type_int(relocator->module, 32), relocator->indices.count));
    for (uint32_t i = 0; i < safepoint->live_count; i++) {
        const LiveReference *live = &safepoint->live[i];
        Home *home = home_of(relocator, live->value);
        Value *arguments[] = {&token->value, relocator->indices.items[live->base],
                              relocator->indices.items[i]};
        CallSpec spec = {
            .callee = &home->relocate->global.value, .arguments = arguments, .argument_count = 3};
        Instr *relocate = build_call(&builder, &spec);
        // No register is clobbered by it, which this convention tells the code generator.
        relocate->call->convention = "coldcc";
        relocate->value.name = home->relocated_name;
        define(relocator, home, &relocate->value, before->block);
    }
    relocator->relocations += safepoint->live_count;
}

// Takes up the result, where `first` is one, and relocates after it. Returns what follows.
static Instr *resume_after(Relocator *relocator, const Safepoint *safepoint, Instr *token,
                           Instr *first) {
    if (instr_intrinsic(first) == INTRINSIC_GC_RESULT) {
        Home *home = home_of(relocator, &safepoint->call->value);
        if (home)
            map_put(relocator->arena, &relocator->homes, first->value.id, home);
        define(relocator, home, &first->value, first->block);
        first = first->next;
    }
    build_relocations(relocator, safepoint, token, first);
    return first;
}

// Returns the next instruction of the block to look at, or NULL.
static Instr *rewrite_safepoint(Relocator *relocator, const Safepoint *safepoint) {
    ValueList *live = &relocator->live;
    live->count = 0;
    for (uint32_t i = 0; i < safepoint->live_count; i++)
        VEC_PUSH(relocator->arena, live,
                 value_before(home_of(relocator, safepoint->live[i].value), safepoint->call));
    Instr *token =
        statepoints_wrap_call(safepoint->call, live->items, live->count, relocator->arena);
    if (token->opcode != OP_INVOKE)
        return resume_after(relocator, safepoint, token, token->next);
    for (uint32_t i = 0; i < 2; i++)
        relocator->blocks[instr_successor(token, i)->value.id].arriving = safepoint;
    return NULL;
}

// Takes up what an invoke leaves on the edge into the block. Returns the first instruction to look
// at.
static Instr *enter_block(Relocator *relocator, Block *block) {
    Block *from = block_single_predecessor(block);
    const Safepoint *safepoint = relocator->blocks[block->value.id].arriving;
    Instr *first = block->first;
    if (!from || from->last->opcode != OP_INVOKE)
        return first;
    if (first->opcode == OP_LANDINGPAD) {
        if (!safepoint || first->value.type->kind != TYPE_TOKEN)
            return first;
        return resume_after(relocator, safepoint, first, first->next);
    }
    if (safepoint)
        return resume_after(relocator, safepoint, from->last, first);
    define(relocator, home_of(relocator, &from->last->value), &from->last->value, block);
    return first;
}

static void leave_block(Relocator *relocator, Block *block) {
    const BlockWork *work = &relocator->blocks[block->value.id];
    for (uint32_t i = 0; i < work->phi_uses.count; i++)
        lead_use(relocator, work->phi_uses.items[i], block->last);
    Builder builder = {block, block->last, NULL};
    while (relocator->unsaved.count) {
        Home *home = VEC_POP(&relocator->unsaved);
        if (instr_successor_count(block->last))
            build_store(&builder, home->latest, &home->alloca->value, 0);
        home->is_unsaved = false;
    }
}

static void rewrite_block(Relocator *relocator, Block *block) {
    for (Instr *instr = enter_block(relocator, block); instr;) {
        for (uint32_t i = 0; instr->opcode != OP_PHI && i < instr->operand_count; i++)
            lead_use(relocator, &instr->operands[i], instr);
        const Safepoint *safepoint =
            instr_is_call(instr) ? map_get(&relocator->safepoints, instr->value.id) : NULL;
        if (!safepoint && instr->next)
            define(relocator, home_of(relocator, &instr->value), &instr->value, block);
        instr = safepoint ? rewrite_safepoint(relocator, safepoint) : instr->next;
    }
    leave_block(relocator, block);
}

void statepoints_relocate(const DomTree *tree, const SafepointList *safepoints,
                          const PassContext *context) {
    Arena *arena = context->scratch;
    const Cfg *cfg = tree->cfg;
    Function *function = (Function *)cfg->function;
    Relocator relocator = {.function = function,
                           .module = function_module(function),
                           .arena = arena,
                           .blocks = ARENA_ARRAY(arena, BlockWork, function->block_count)};
    for (uint32_t i = safepoints->count; i-- > 0;) {
        Safepoint *safepoint = &safepoints->items[i];
        map_put(arena, &relocator.safepoints, safepoint->call->value.id, safepoint);
        for (uint32_t k = 0; k < safepoint->live_count; k++)
            if (!home_of(&relocator, safepoint->live[k].value))
                make_home(&relocator, safepoint->live[k].value);
    }
    for (uint32_t i = 0; i < function->argument_count; i++)
        define(&relocator, home_of(&relocator, function->arguments[i]), function->arguments[i],
               function->first);
    // An invoke is rewritten before the blocks that it leads to.
    for (uint32_t i = 0; i < cfg->order.count; i++)
        rewrite_block(&relocator, cfg->order.items[i]);
    if (relocator.allocas.count)
        promote_slots(tree, relocator.allocas.items, relocator.allocas.count, context);
    pass_count(context, "rewrite-statepoints-for-gc.statepoints", safepoints->count);
    pass_count(context, "rewrite-statepoints-for-gc.relocations", relocator.relocations);
}
