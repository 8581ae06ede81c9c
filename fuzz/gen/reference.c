// References into a moving collector's heap. The code keeps to what the statepoint rewrite asks of
// its input: only bases go into the heap and into deoptimization state, and no reference lives in a
// stack slot or an aggregate.
#include "fuzz/gen/state.h"

enum { MAX_STATE = 3 };

Facts gen_base_facts(void) {
    return (Facts){.size = REFERENCE_DATA_BYTES, .align = 8, .is_base = true};
}

static Type *reference_type(Gen *g) {
    return type_ptr(g->module, REFERENCE_SPACE);
}

static const Item *find_base(Gen *g) {
    return gen_find(g, (Want){.type = reference_type(g), .is_base = true});
}

static Value *any_reference(Gen *g) {
    return gen_existing(g, (Want){.type = reference_type(g), .steady = true});
}

void gen_deopt_state(Gen *g, BundleSpec *bundle) {
    Value **state = ARENA_ARRAY(g->arena, Value *, MAX_STATE);
    *bundle = (BundleSpec){"deopt", state, gen_below(g, MAX_STATE + 1)};
    for (uint32_t i = 0; i < bundle->count; i++) {
        const Item *base = gen_chance(g, 65) ? find_base(g) : NULL;
        state[i] = base ? base->value : gen_existing(g, (Want){.type = gen_int_type(g)});
    }
}

void gen_deoptimize(Gen *g) {
    Type *result = function_type(g->function)->element;
    // All the declarations in a module share one runtime routine, so they need one type.
    if (result->kind != TYPE_VOID) {
        gen_return(g);
        return;
    }
    BundleSpec state;
    gen_deopt_state(g, &state);
    Function *callee =
        intrinsic_declare(INTRINSIC_DEOPTIMIZE, type_function(result, NULL, 0, true));
    build_call(&g->at,
               &(CallSpec){.callee = &callee->global.value, .bundles = &state, .bundle_count = 1});
    build_ret(&g->at, NULL);
}

static Value *add_offset(Gen *g, Value *reference, Value *offset) {
    return build_gep(&g->at, type_int(g->module, 8), reference, &offset, 1, 0);
}

static Value *add_bytes(Gen *g, Value *reference, int64_t bytes) {
    return add_offset(g, reference, const_int(type_int(g->module, 64), bytes));
}

static void derive(Gen *g) {
    const Item *item = gen_find(g, (Want){.type = reference_type(g), .steady = true});
    if (!item)
        return;
    Facts facts = {0};
    Value *derived;
    uint32_t way = gen_below(g, 10);
    if (way < 6 && item->facts.size > 8) {
        facts = (Facts){.size = item->facts.size - 8, .align = item->facts.align};
        derived = add_bytes(g, item->value, 8);
    } else if (way == 9 && gen_chance(g, 60)) {
        // A call's result that is not a base.
        facts = (Facts){.size = item->facts.size, .align = item->facts.align};
        derived = gen_launder(g, item->value);
    } else if (way < 8) { // a derived reference may lie far outside its object
        derived = add_bytes(g, item->value, gen_number(g, 16));
    } else {
        derived = add_offset(g, item->value,
                             gen_value(g, (Want){.type = gen_int_type(g), .steady = true}));
    }
    gen_offer_with(g, derived, facts);
}

static void select_reference(Gen *g) {
    Value *a = any_reference(g);
    Value *b = gen_chance(g, 12) ? const_zero(a->type) : any_reference(g);
    Facts facts = facts_merge(gen_facts(g, a), gen_facts(g, b));
    Value *chosen = build_select(&g->at, gen_condition(g), a, b);
    gen_offer_with(g, gen_chance(g, 8) ? build_unary(&g->at, OP_FREEZE, chosen) : chosen, facts);
}

static void use_field(Gen *g) {
    const Item *holder = find_base(g);
    if (!holder)
        return;
    Value *field = add_bytes(g, holder->value, REFERENCE_DATA_BYTES + 8 * gen_below(g, 2));
    Instr *access;
    if (gen_chance(g, 45)) {
        access = build_store(&g->at, find_base(g)->value, field, 0);
    } else {
        access = build_load(&g->at, reference_type(g), field, 0);
        gen_promise_load(g, access, false);
        gen_offer_with(g, &access->value, gen_chance(g, 30) ? gen_base_facts() : (Facts){0});
    }
    gen_tag_access(g, access, NULL);
}

static void use_vector(Gen *g) {
    Type *type = type_vector(reference_type(g), 2, false);
    Type *lane_type = type_int(g->module, 32);
    const Item *item = gen_find(g, (Want){.type = type});
    Value *lane = const_int(lane_type, gen_below(g, 2));
    Value *result;
    switch (item ? gen_below(g, 7) : 0) {
    case 0:
        result = item ? item->value : const_zero(type);
        result = build_insert_element(&g->at, result, any_reference(g), lane);
        break;
    case 1:
        result = add_offset(g, gen_chance(g, 40) ? any_reference(g) : item->value,
                            const_int(type_vector(type_int(g->module, 64), 2, false), 8));
        break;
    case 2: {
        int32_t mask[2];
        for (uint32_t i = 0; i < 2; i++)
            mask[i] = (int32_t)gen_below(g, 4);
        Value *other = gen_existing(g, (Want){.type = type, .steady = true});
        result = build_shuffle(&g->at, item->value, other, mask, 2);
        break;
    }
    case 3:
        result = gen_existing(g, (Want){.type = type, .steady = true});
        result = build_select(&g->at, gen_condition(g), item->value, result);
        break;
    default:
        result = build_extract_element(&g->at, item->value, lane);
    }
    gen_offer_with(g, result, (Facts){0});
}

static void ask_for_base(Gen *g) {
    const Item *item = gen_find(g, (Want){.type = reference_type(g), .size = 1});
    if (!item)
        return;
    bool wants_base = gen_chance(g, 50);
    Instr *call = build_intrinsic(
        &g->at, wants_base ? INTRINSIC_GC_POINTER_BASE : INTRINSIC_GC_POINTER_OFFSET,
        wants_base ? reference_type(g) : type_int(g->module, 64), &item->value, 1);
    gen_offer_with(g, &call->value, wants_base ? gen_base_facts() : (Facts){0});
}

static void copy_elements(Gen *g) {
    Want want = {.type = reference_type(g), .size = 8, .align = 4};
    const Item *target = gen_find(g, want);
    if (!target)
        return;
    Type *word = type_int(g->module, 32);
    Value *arguments[] = {target->value, gen_find(g, want)->value, const_int(word, 8),
                          const_int(word, 4)};
    Type *parameters[] = {want.type, want.type, word, word};
    bool is_disjoint = arguments[0] != arguments[1] && gen_chance(g, 30);
    Function *callee =
        intrinsic_declare(is_disjoint ? INTRINSIC_MEMCPY_ATOMIC : INTRINSIC_MEMMOVE_ATOMIC,
                          type_function(type_simple(g->module, TYPE_VOID), parameters, 4, false));
    BundleSpec state;
    gen_deopt_state(g, &state);
    CallSpec spec = {.callee = &callee->global.value, .arguments = arguments, .argument_count = 4};
    spec.bundles = &state;
    spec.bundle_count = gen_chance(g, 70);
    Instr *call = build_call(&g->at, &spec);
    const AttrSet *aligned = attr_set(g->module, &(Attr){.kind = ATTR_ALIGN, .number = 4}, 1);
    for (uint32_t i = 0; i < 2; i++)
        attr_list_set_parameter(g->module, &call->call->attrs, i, aligned);
}

static void compare_references(Gen *g) {
    Value *a = any_reference(g);
    Value *b = gen_chance(g, 40) ? const_zero(a->type) : any_reference(g);
    gen_offer(g, build_compare(&g->at, gen_chance(g, 50) ? ICMP_NE : ICMP_EQ, a, b));
}

void gen_reference(Gen *g) {
    static void (*const kinds[])(Gen *) = {derive,       select_reference, use_field,
                                           use_vector,   ask_for_base,     compare_references,
                                           copy_elements};
    uint16_t weights[] = {12, 7, 5, gen_has(g, FEATURE_VECTORS) ? 14 : 0, 1, 3, 1};
    if (gen_has(g, FEATURE_REFERENCES))
        kinds[choose_weighted(g->choices, weights, COUNT_OF(weights))](g);
}
