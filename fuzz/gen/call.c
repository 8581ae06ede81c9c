// Calls of declarations, and what happens when they unwind. A declaration's name spells its kind
// and type, so all functions of a module share it.
#include "fuzz/gen/state.h"

enum { MAX_ARGUMENTS = 3 };
enum {
    RETURNS = 1,
    NO_UNWIND = 2,
    BORROWS = 4,
    READS_ONLY = 8,
    SPECULATABLE = 16,
    STOPS = 32,
    CONVERGES = 64
};

static const struct {
    const char *name;
    uint32_t memory;
    uint32_t promises;
} callees[] = {
    [CALLEE_ANY] = {"any", MEMORY_ANY, 0},
    [CALLEE_USE] = {"use", MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY), RETURNS | NO_UNWIND},
    [CALLEE_LOOK] = {"look", MEMORY_ANY, BORROWS | READS_ONLY},
    [CALLEE_PEEK] = {"peek", MEMORY_AT(LOCATION_ARGUMENT, ACCESS_READ),
                     RETURNS | NO_UNWIND | BORROWS | READS_ONLY},
    [CALLEE_READ] = {"scan", MEMORY_READS, RETURNS | NO_UNWIND},
    [CALLEE_FILL] = {"fill", MEMORY_AT(LOCATION_ARGUMENT, ACCESS_ANY),
                     RETURNS | NO_UNWIND | BORROWS},
    [CALLEE_WRITE] = {"set", MEMORY_AT(LOCATION_ARGUMENT, ACCESS_WRITE),
                      RETURNS | NO_UNWIND | BORROWS},
    [CALLEE_PURE] = {"pure", MEMORY_NONE, RETURNS | NO_UNWIND},
    [CALLEE_TOTAL] = {"total", MEMORY_NONE, RETURNS | NO_UNWIND | SPECULATABLE},
    [CALLEE_SPIN] = {"spin", MEMORY_NONE, NO_UNWIND},
    [CALLEE_THROW] = {"throw", MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY), RETURNS},
    [CALLEE_MEET] = {"meet", MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY),
                     RETURNS | NO_UNWIND | CONVERGES},
    [CALLEE_LEAF] = {"leaf", MEMORY_ANY, 0},
    [CALLEE_STOP] = {"stop", MEMORY_ANY, STOPS},
};

void name_add(Name *name, const char *text) {
    for (; *text && name->length + 1 < sizeof name->text; text++)
        name->text[name->length++] = *text;
    name->text[name->length] = '\0';
}

void name_add_number(Name *name, uint64_t number) {
    char digits[21];
    char *first = digits + sizeof digits - 1;
    *first = '\0';
    do
        *--first = (char)('0' + number % 10);
    while (number /= 10);
    name_add(name, first);
}

void name_add_type(Name *name, const Type *type) {
    if (type_is_int(type) || type_is_float(type) || type_is_ptr(type)) {
        name_add(name, type_is_int(type) ? ".i" : type_is_ptr(type) ? ".p" : ".f");
        name_add_number(name, type_is_ptr(type) ? type->address_space : type->bits);
    } else if (type->kind == TYPE_STRUCT) {
        name_add(name, type->packed ? ".k" : ".s");
        name_add_number(name, type->count);
        for (uint32_t i = 0; i < type->count && name->length + 1 < sizeof name->text; i++)
            name_add_type(name, type->members[i]);
    } else if (type_is_vector(type) || type->kind == TYPE_ARRAY) {
        name_add(name, type_is_vector(type) ? ".v" : ".a");
        name_add_number(name, type->count);
        name_add_type(name, type->element);
    }
}

static void add_promises(Function *callee, CalleeKind kind) {
    static const struct {
        uint32_t promise;
        AttrKind attribute;
    } plain[] = {{RETURNS, ATTR_WILLRETURN},
                 {NO_UNWIND, ATTR_NOUNWIND},
                 {SPECULATABLE, ATTR_SPECULATABLE},
                 {STOPS, ATTR_NORETURN},
                 {CONVERGES, ATTR_CONVERGENT}};
    Module *module = function_module(callee);
    uint32_t promises = callees[kind].promises;
    Attr attrs[COUNT_OF(plain) + 2];
    uint32_t count = 0;
    for (uint32_t i = 0; i < COUNT_OF(plain); i++)
        if (promises & plain[i].promise)
            attrs[count++] = (Attr){.kind = plain[i].attribute};
    if (callees[kind].memory != MEMORY_ANY)
        attrs[count++] = (Attr){.kind = ATTR_MEMORY, .number = callees[kind].memory};
    if (kind == CALLEE_LEAF)
        attrs[count++] = (Attr){.kind = ATTR_STRING, .key = "gc-leaf-function"};
    callee->global.attrs.function = attr_set(module, attrs, count);

    Attr borrowed[] = {{.kind = ATTR_CAPTURES, .number = CAPTURE_NONE}, {.kind = ATTR_READONLY}};
    for (uint32_t i = 0; i < callee->argument_count && promises & BORROWS; i++)
        if (type_is_ptr(callee->arguments[i]->type))
            attr_list_set_parameter(module, &callee->global.attrs, i,
                                    attr_set(module, borrowed, promises & READS_ONLY ? 2 : 1));
}

static Function *declare_callee(Gen *g, CalleeKind kind, Type *result, Value *const *arguments,
                                uint32_t count) {
    Type *parameters[MAX_ARGUMENTS];
    Name name;
    name.length = 0;
    name_add(&name, callees[kind].name);
    for (uint32_t i = 0; i < count; i++)
        name_add_type(&name, parameters[i] = arguments[i]->type);
    if (result->kind != TYPE_VOID) {
        name_add(&name, ".to");
        name_add_type(&name, result);
    }
    Type *type = type_function(result, parameters, count, false);
    // The name may be taken by something else where a function is being extended.
    name.length = MIN(name.length, sizeof name.text - 24);
    for (uint32_t stem = name.length, attempt = 0;; attempt++) {
        Global *found = module_find(g->module, name.text);
        if (!found)
            break;
        if (found->kind == GLOBAL_FUNCTION && found->content_type == type)
            return (Function *)found;
        name.length = stem;
        name_add(&name, "_");
        name_add_number(&name, attempt);
    }
    Function *callee = module_declare(g->module, name.text, type);
    add_promises(callee, kind);
    return callee;
}

// ---- Unwinding

static Value *write_pad(Gen *g, Label *pad, uint32_t carried) {
    Type *fields[] = {type_ptr(g->module, 0), type_int(g->module, 32)};
    gen_place(g, pad, carried);
    // The statepoint rewrite hangs relocations on the pad, which it needs to be a token.
    Type *type = gen_has(g, FEATURE_REFERENCES) ? type_simple(g->module, TYPE_TOKEN)
                                                : type_struct(g->module, fields, 2, false);
    Instr *instr = build_instr(&g->at, OP_LANDINGPAD, type, NULL, 0);
    instr->flags = FLAG_CLEANUP;
    return &instr->value;
}

static void leave_pad(Gen *g, Value *exception) {
    if (exception->type->kind != TYPE_TOKEN && gen_chance(g, 60))
        build_instr(&g->at, OP_RESUME, type_simple(g->module, TYPE_VOID), &exception, 1);
    else
        gen_return(g);
}

void gen_finish_pads(Gen *g) {
    if (!g->shared_pad)
        return;
    g->features &= ~(UINT64_C(1) << FEATURE_EXCEPTIONS);
    Value *exception = write_pad(g, g->shared_pad, 0);
    gen_variable_read(g);
    gen_observation(g);
    leave_pad(g, exception);
}

static Facts result_facts(const Type *type) {
    return type_is_ptr(type) && type_is_reference(type) ? gen_base_facts() : (Facts){0};
}

// One or two more attempts, each of which unwinds to the pad that they follow.
static void write_retries(Gen *g, CallSpec spec, Label *pad, Label *onward) {
    for (uint32_t left = 1 + gen_chance(g, 40); left--;) {
        Label *next = left ? gen_label(g) : onward;
        spec.unwind = gen_edge(g, pad);
        spec.normal = gen_edge(g, next);
        build_call(&g->at, &spec);
        if (left) {
            gen_place(g, next, 0);
            gen_assignment(g);
        }
    }
}

// The result is in the pool afterwards only where the handler does not come back.
static Instr *write_invoke(Gen *g, CallSpec *spec) {
    Type *routine = type_function(type_int(g->module, 32), NULL, 0, true);
    g->function->personality = &module_declare(g->module, "personality", routine)->global.value;
    bool shares = gen_chance(g, 40);
    if (shares && !g->shared_pad) {
        g->shared_pad = gen_label(g);
        g->shared_pad->variable_count = g->outermost_variables;
    }
    Label *pad = shares ? g->shared_pad : gen_label(g);
    Label *onward = gen_label(g);
    spec->unwind = gen_edge(g, pad);
    spec->normal = onward->block;
    Instr *invoke = build_call(&g->at, spec);
    if (invoke->value.type->kind != TYPE_VOID)
        gen_offer_with(g, &invoke->value, result_facts(invoke->value.type));
    gen_edge(g, onward);
    if (!shares) {
        // A handler that tries again makes the pad a loop's header.
        uint32_t way = gen_below(g, 5);
        Value *exception = write_pad(g, pad, way == 4 ? g->assignable | CARRIES_NOTHING : 0);
        gen_region(g, gen_below(g, 3));
        if (way == 4)
            write_retries(g, *spec, pad, onward);
        else if (way == 3)
            leave_pad(g, exception);
        else
            gen_goto(g, way == 2 && g->target_count ? g->targets[g->target_count - 1] : onward);
    }
    gen_place(g, onward, 0);
    return invoke;
}

// ---- Calls

static Instr *write_call(Gen *g, CalleeKind kind, Type *result, Value *const *arguments,
                         uint32_t count, bool may_invoke) {
    BundleSpec state;
    CallSpec spec = {.callee = &declare_callee(g, kind, result, arguments, count)->global.value,
                     .arguments = arguments,
                     .argument_count = count};
    if (kind == CALLEE_ANY && gen_sometimes(g, FEATURE_REFERENCES, 35)) {
        gen_deopt_state(g, &state);
        spec.bundles = &state;
        spec.bundle_count = 1;
    }
    if (may_invoke && !(callees[kind].promises & NO_UNWIND) && g->nesting < MAX_NESTING &&
        gen_sometimes(g, FEATURE_EXCEPTIONS, 65))
        return write_invoke(g, &spec);
    Instr *call = build_call(&g->at, &spec);
    if (result->kind != TYPE_VOID)
        gen_offer_with(g, &call->value, result_facts(result));
    return call;
}

Instr *gen_call_of(Gen *g, CalleeKind kind, Type *result, Value *const *arguments, uint32_t count) {
    return write_call(g, kind, result, arguments, count, false);
}

// What the call site says of an argument; NULL for nothing.
static const AttrSet *argument_attrs(Gen *g, const Item *item) {
    const Facts *facts = &item->facts;
    Type *type = item->value->type;
    Attr attrs[2] = {{.kind = ATTR_NOUNDEF}, {.kind = ATTR_ALIGN, .number = facts->align}};
    uint32_t way = gen_below(g, 4);
    if (facts->doubtful || type_is_aggregate(type))
        return NULL;
    if (type_is_int(type) && way)
        attrs[0].kind = way == 1 ? ATTR_SIGNEXT : way == 2 ? ATTR_ZEROEXT : ATTR_INREG;
    else if (facts->size && way == 1)
        attrs[0] = (Attr){.kind = ATTR_DEREFERENCEABLE, .number = facts->size};
    else if (facts->size && way == 2)
        attrs[0].kind = ATTR_NONNULL;
    else if (facts->size && way == 3 && !type_is_reference(type))
        attrs[0] =
            (Attr){.kind = ATTR_BYVAL, .type = type_array(type_int(g->module, 8), facts->size)};
    return attr_set(g->module, attrs, facts->size ? 2 : 1);
}

// What a call asks of the statepoint that it becomes.
static const AttrSet *statepoint_directive(Gen *g) {
    Attr attr = {.kind = ATTR_STRING,
                 .key = gen_chance(g, 50) ? "statepoint-id" : "statepoint-num-patch-bytes"};
    attr.text = arena_format(&g->module->arena, "%u", gen_below(g, 100));
    return attr_set(g->module, &attr, 1);
}

void gen_call(Gen *g) {
    static const uint8_t kinds[] = {CALLEE_ANY,   CALLEE_ANY,  CALLEE_ANY,  CALLEE_USE,
                                    CALLEE_LOOK,  CALLEE_PEEK, CALLEE_PEEK, CALLEE_READ,
                                    CALLEE_FILL,  CALLEE_PURE, CALLEE_SPIN, CALLEE_TOTAL,
                                    CALLEE_THROW, CALLEE_MEET, CALLEE_WRITE};
    CalleeKind kind = GEN_PICK(g, kinds);
    Type *result = gen_chance(g, 50) ? gen_number_type(g) : type_simple(g->module, TYPE_VOID);
    if (gen_sometimes(g, FEATURE_REFERENCES, 85)) {
        kind = gen_chance(g, 12) ? CALLEE_LEAF : CALLEE_ANY;
        if (gen_chance(g, 25))
            result = type_ptr(g->module, REFERENCE_SPACE);
    } else if (gen_sometimes(g, FEATURE_EXCEPTIONS, 40)) {
        kind = CALLEE_THROW;
    }
    if (result->kind == TYPE_VOID && !(callees[kind].memory & MEMORY_WRITES) && kind != CALLEE_SPIN)
        result = gen_int_type(g);

    const Item *items[MAX_ARGUMENTS];
    Value *arguments[MAX_ARGUMENTS];
    bool borrows = callees[kind].promises & BORROWS;
    uint32_t count = 0;
    for (uint32_t left = borrows + gen_below(g, MAX_ARGUMENTS); left; left--) {
        Want want = {.class = borrows && !count ? CLASS_PTR : CLASS_ANY};
        want.invariant = gen_chance(g, 40);
        want.writable = kind == CALLEE_FILL || kind == CALLEE_WRITE;
        items[count] = gen_find(g, want);
        if (items[count]) {
            arguments[count] = items[count]->value;
            count++;
        }
    }
    Instr *call = write_call(g, kind, result, arguments, count, true);
    for (uint32_t i = 0; i < count; i++)
        if (gen_sometimes(g, FEATURE_PROMISES, 50))
            attr_list_set_parameter(g->module, &call->call->attrs, i, argument_attrs(g, items[i]));
    if (gen_sometimes(g, FEATURE_MANAGED, 10))
        call->call->attrs.function = statepoint_directive(g);
    if (result->kind != TYPE_VOID && gen_sometimes(g, FEATURE_PROMISES, 40))
        call->call->attrs.result = attr_set(g->module, &(Attr){.kind = ATTR_NOUNDEF}, 1);
}
