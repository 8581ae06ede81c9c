// Whole functions and modules: the signature, the objects and variables that statements start
// from, and the end, where what was computed is made visible. state.h describes the method.
#include "fuzz/gen/state.h"

#include "core/rewrite/cfg_edit.h"
#include "core/text/print.h"

enum { MAX_PARAMETERS = 8, OBSERVING_INSTRUCTIONS = 8 };

Module *gen_empty_module(const GenOptions *options, Choices *choices) {
    // Native widths decide what indvars widens and what sroa holds as one integer.
    static const char *const layouts[] = {
        "e-i64:64-n8:16:32:64", "e-i64:64-n8:16:32:64",
        "e-i64:64-n8:16:32:64", "e-i64:64-n8:16:32:64",
        "e-i64:64-n32:64",      "E-i64:64-n8:16:32:64",
        "e-p:32:32-n8:16:32",   "e",
    };
    Module *module = module_new();
    const char *layout = CHOOSE_FROM(choices, layouts);
    if (options->profiles & 1U << PROFILE_STATEPOINTS)
        layout = choose_percent(choices, 50) ? "e-i64:64-n8:16:32:64-ni:1" : layouts[0];
    Buffer error = {0};
    bool is_set = layout_set(module, layout, &error);
    REQUIRE(is_set);
    return module;
}

static Gen start(Arena *scratch, Module *module, const GenOptions *options, Choices *choices,
                 bool is_splice) {
    Gen g = {.arena = scratch, .choices = choices, .module = module, .is_splice = is_splice};
    g.llvm_version = options->llvm_version ? options->llvm_version : LLVM_NEWEST;
    g.spares_opt = options->spares_opt;
    g.size = options->size ? options->size : GEN_DEFAULT_SIZE;
    gen_draw_profile(&g, options->profiles);
    gen_draw_types(&g);
    return g;
}

// ---- The signature

static Type *pointer_parameter(Gen *g) {
    Type *pointer = type_ptr(g->module, 0);
    return gen_sometimes(g, FEATURE_VECTORS, 25) ? type_vector(pointer, 1 + gen_below(g, 2), false)
                                                 : pointer;
}

static Type *draw_signature(Gen *g) {
    Type *parameters[MAX_PARAMETERS];
    uint32_t count = 0;
    parameters[count++] = g->int_types[0];
    for (uint32_t left = gen_below(g, 4); left; left--)
        parameters[count++] = gen_chance(g, 25) ? type_int(g->module, 1) : gen_number_type(g);
    for (uint32_t i = 0; i < 2; i++) {
        if (gen_sometimes(g, FEATURE_OUTER_MEMORY, 50) ||
            gen_sometimes(g, FEATURE_POINTER_VALUES, 30))
            parameters[count++] = pointer_parameter(g);
        if (gen_sometimes(g, FEATURE_REFERENCES, i ? 70 : 100))
            parameters[count++] = type_ptr(g->module, REFERENCE_SPACE);
    }
    Type *result = gen_number_type(g);
    if (gen_sometimes(g, FEATURE_REFERENCES, 40))
        result = type_ptr(g->module, REFERENCE_SPACE);
    else if (gen_chance(g, gen_has(g, FEATURE_REFERENCES) ? 35 : 8))
        result = type_simple(g->module, TYPE_VOID);
    return type_function(result, parameters, count, false);
}

// Returns how many attributes it wrote.
static uint32_t add_pointer_argument(Gen *g, Value *argument, Attr *attrs) {
    uint32_t count = 0;
    if (type_is_reference(argument->type)) {
        gen_add_root(g, argument, gen_base_facts());
        if (gen_sometimes(g, FEATURE_PROMISES, 50))
            attrs[count++] = (Attr){.kind = ATTR_DEREFERENCEABLE, .number = 8};
        return count;
    }
    if (!gen_has(g, FEATURE_OUTER_MEMORY)) {
        gen_add_root(g, argument, (Facts){0});
        return 0;
    }
    Type *type = gen_type(g);
    if (!type_is_aggregate(type) && gen_chance(g, 50))
        type = type_array(type, 4);
    Facts facts = {.align = (uint32_t)type_align(type)};
    bool is_owned = gen_sometimes(g, FEATURE_PROMISES, 12) && type_alloc_size(type);
    facts.read_only = !is_owned && gen_sometimes(g, FEATURE_PROMISES, 10);
    if (facts.read_only)
        attrs[count++] = (Attr){.kind = ATTR_READONLY};
    if (is_owned) {
        attrs[count++] = (Attr){.kind = ATTR_BYVAL, .type = type};
        attrs[count++] = (Attr){.kind = ATTR_ALIGN, .number = facts.align};
    } else if (gen_sometimes(g, FEATURE_PROMISES, 70) && type_alloc_size(type)) {
        AttrKind extent = gen_chance(g, 15) ? ATTR_DEREFERENCEABLE_OR_NULL : ATTR_DEREFERENCEABLE;
        attrs[count++] = (Attr){.kind = extent, .number = type_alloc_size(type)};
        attrs[count++] = (Attr){.kind = ATTR_ALIGN, .number = facts.align};
        if (g->llvm_version >= 18 && !facts.read_only && gen_chance(g, 25))
            attrs[count++] = (Attr){.kind = ATTR_WRITABLE};
        if (g->llvm_version >= 18 && gen_chance(g, 10))
            attrs[count++] = (Attr){.kind = ATTR_DEAD_ON_UNWIND};
    }
    if (gen_sometimes(g, FEATURE_PROMISES, 40))
        attrs[count++] = (Attr){.kind = ATTR_NOALIAS};
    gen_add_object(g, argument, type, facts);
    return count;
}

// An object whose pointer is not itself an argument, so that less is known of where it points.
static void add_indirect_object(Gen *g, Value *pointer) {
    Type *type = gen_simple_type(g);
    gen_add_object(g, pointer, type, (Facts){.align = (uint32_t)type_align(type)});
}

static Value *first_lane(Gen *g, Value *vector) {
    if (vector->type->count == 1 && gen_chance(g, 60) && !g->spares_opt)
        return build_cast(&g->at, OP_BITCAST, vector, vector->type->element);
    return build_extract_element(&g->at, vector, const_zero(type_int(g->module, 32)));
}

static void add_argument(Gen *g, Value *argument) {
    Attr attrs[8];
    uint32_t count = 0;
    Type *type = argument->type;
    if (type_is_ptr(type))
        count = add_pointer_argument(g, argument, attrs);
    else if (type_is_ptr(type_scalar(type)))
        add_indirect_object(g, first_lane(g, argument));
    else
        gen_add_root(g, argument, (Facts){0});
    if (type_is_int(type) && type->bits > 4 && g->llvm_version >= 19 &&
        gen_sometimes(g, FEATURE_PROMISES, 20))
        attrs[count++] =
            (Attr){.kind = ATTR_RANGE,
                   .type = type,
                   .low = wide_from_u64(&g->module->arena, type->bits, gen_below(g, 2)),
                   .high = wide_from_u64(&g->module->arena, type->bits, 16)};
    if (!gen_sometimes(g, FEATURE_LOOSE_ARGUMENTS, 65))
        attrs[count++] = (Attr){.kind = ATTR_NOUNDEF};
    attr_list_set_parameter(g->module, &g->function->global.attrs, argument->id,
                            attr_set(g->module, attrs, count));
}

// ---- The body

static void add_state(Gen *g) {
    if (gen_sometimes(g, FEATURE_SCOPES, 25))
        gen_declare_scopes(g);
    for (uint32_t i = 0; i < 2; i++)
        if (gen_sometimes(g, FEATURE_OUTER_MEMORY, i ? 30 : 60))
            gen_add_global(g);
    if (gen_sometimes(g, FEATURE_OUTER_MEMORY, 8))
        add_indirect_object(g, &gen_call_of(g, CALLEE_USE, type_ptr(g->module, 0), NULL, 0)->value);
    for (uint32_t left = gen_has(g, FEATURE_SLOTS) ? 1 + gen_below(g, 2) : 0; left; left--)
        gen_slot(g);
    uint32_t count = gen_has(g, FEATURE_SLOT_VARIABLES) ? 1 + gen_below(g, 4) : gen_below(g, 3);
    for (; count; count--)
        gen_declare_random(g);
    g->outermost_variables = g->variable_count;
}

// The size counts the instructions that observe results too, and those come on top of the limit.
static void write_statements(Gen *g) {
    uint32_t size = g->size;
    uint32_t first = g->function->argument_count;
    if (g->is_splice)
        first = g->function->value_count;
    uint32_t share = size * 3 / 8 + gen_below(g, size + 1);
    g->value_limit =
        MAX(first + share - MIN(share, OBSERVING_INSTRUCTIONS), g->function->value_count + 3);
    if (gen_has(g, FEATURE_LOOP_FIRST)) {
        gen_statements(g, gen_below(g, MIN(size / 9, 4)));
        g->value_limit = MAX(g->value_limit, g->function->value_count + size * 5 / 12);
        gen_loop(g);
        g->value_limit -= MIN(size / 4, GEN_DEFAULT_SIZE);
    }
    for (uint32_t before = 0; before != g->function->value_count;) {
        before = g->function->value_count;
        uint32_t depth = gen_pool_depth(g);
        gen_statements(g, 12);
        if (gen_has_room(g))
            gen_consume(g, depth);
    }
}

static void observe_state(Gen *g) {
    if (gen_has(g, FEATURE_MANAGED))
        gen_call(g);
    gen_observe_slots(g);
    for (uint32_t i = 0; i < g->variable_count; i++) {
        if (gen_chance(g, 15))
            continue;
        Value *value = gen_read(g, i);
        if (value->kind == VALUE_INSTR && !g->variables[i].slot && !g->variables[i].facts.size)
            gen_observe(g, value);
    }
    for (uint32_t left = gen_has(g, FEATURE_REFERENCES) ? gen_below(g, 3) : 0; left; left--)
        gen_observe(g, gen_existing(g, (Want){.type = type_ptr(g->module, REFERENCE_SPACE),
                                              .steady = true}));
}

static bool has_successor(const Instr *terminator, const Block *block) {
    for (uint32_t i = 0; i < instr_successor_count(terminator); i++)
        if (instr_successor(terminator, i) == block)
            return true;
    return false;
}

// As a cleanup pass does. Then one block plays several parts: a loop's exit may head the next loop.
static void bypass_empty_blocks(Gen *g) {
    FOR_EACH_BLOCK (block, g->function) {
        const Instr *jump = block->first;
        if (jump->opcode != OP_BR || jump->operand_count > 1 || jump->attachments || block->address)
            continue;
        Block *from = block_single_predecessor(block), *to = instr_successor(jump, 0);
        if (!from || (from->last->opcode != OP_BR && from->last->opcode != OP_SWITCH) ||
            has_successor(from->last, to))
            continue;
        edit_rename_predecessor(to, block, from);
        value_replace_uses(&block->value, &to->value);
        block_erase(block);
    }
}

static void shuffle_blocks(Gen *g) {
    BlockList blocks = {0};
    for (Block *block = g->function->first->next; block; block = block->next)
        VEC_PUSH(g->arena, &blocks, block);
    while (blocks.count) {
        uint32_t index = gen_below(g, blocks.count);
        block_move(blocks.items[index], NULL);
        blocks.items[index] = blocks.items[--blocks.count];
    }
}

Function *gen_function(Arena *scratch, Module *module, const char *name, const GenOptions *options,
                       Choices *choices) {
    Gen state = start(scratch, module, options, choices, false);
    Gen *g = &state;
    Function *function = g->function = module_declare(module, name, draw_signature(g));
    if (gen_has(g, FEATURE_MANAGED))
        function->gc = gen_chance(g, 10) ? "coreclr" : "statepoint-example";
    if (gen_sometimes(g, FEATURE_MUST_PROGRESS, 50))
        function->global.attrs.function = attr_set(module, &(Attr){.kind = ATTR_MUSTPROGRESS}, 1);
    g->at = builder_at_end(block_new(function, NULL, NULL));
    for (uint32_t i = 0; i < function->argument_count; i++)
        add_argument(g, function->arguments[i]);

    add_state(g);
    write_statements(g);
    observe_state(g);
    // The return comes first, so that it gets a value that nothing else has used.
    gen_return(g);
    g->at.before = g->at.block->last;
    gen_consume(g, 0);
    gen_finish_pads(g);

    if (gen_has(g, FEATURE_BYPASSES))
        bypass_empty_blocks(g);
    if (gen_has(g, FEATURE_SHUFFLED_BLOCKS))
        shuffle_blocks(g);
    function_renumber(function);
    if (gen_has(g, FEATURE_DEBUG_INFO))
        gen_debug_info(g);
    return function;
}

Module *gen_module(const GenOptions *options, uint64_t seed, uint64_t first, uint32_t count) {
    Choices choices = choices_from_seed(~seed, first);
    Module *module = gen_empty_module(options, &choices);
    Arena scratch = {0};
    for (uint64_t number = first; number < first + count; number++) {
        Name name;
        name.length = 0;
        name_add(&name, "f");
        name_add_number(&name, number);
        choices = choices_from_seed(seed, number);
        gen_function(&scratch, module, name.text, options, &choices);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return module;
}

// The types that statements can work on without knowing where a value came from.
static bool is_usable(const Type *type) {
    const Type *scalar = type_scalar(type);
    return !type->scalable && (!type_is_vector(type) || type->count <= 16) &&
           ((type_is_computable(type) && scalar->bits <= 128) ||
            (type_is_ptr(type) && type->address_space == 0));
}

Block *gen_extend(Arena *scratch, Block *block, Value *const *values, uint32_t value_count,
                  const GenOptions *options, Choices *choices) {
    Gen state = start(scratch, function_module(block->function), options, choices, true);
    Gen *g = &state;
    g->function = block->function;
    g->at = builder_at_end(block);
    // These would have to agree with what the function and its module already have.
    static const uint8_t unfit[] = {FEATURE_EXCEPTIONS, FEATURE_MANAGED, FEATURE_REFERENCES,
                                    FEATURE_INDIRECT_BRANCHES};
    for (uint32_t i = 0; i < COUNT_OF(unfit); i++)
        g->features &= ~(UINT64_C(1) << unfit[i]);
    if (options->size < GEN_DEFAULT_SIZE / 4)
        g->features &= ~(UINT64_C(1) << FEATURE_LOOP_FIRST);
    for (uint32_t i = 0; i < value_count && g->root_count < MAX_ROOTS; i++) {
        const Instr *slot = value_as_op(values[i], OP_ALLOCA);
        uint64_t bytes;
        if (!is_usable(values[i]->type))
            continue;
        if (type_is_int(values[i]->type) && values[i]->type->bits > 1)
            g->int_types[i % 2] = values[i]->type;
        if (slot && alloca_size(slot, &bytes) && bytes == type_alloc_size(slot->source_type))
            gen_add_object(
                g, values[i], slot->source_type,
                (Facts){.align = (uint32_t)MIN(instr_align(slot), 64), .holds_doubt = true});
        else
            gen_add_root(g, values[i], (Facts){0});
    }
    write_statements(g);
    gen_consume(g, 0);
    return g->at.block;
}
