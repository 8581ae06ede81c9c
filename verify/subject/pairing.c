// Globals are paired by name, and the imported target refers to the source's. So whatever the
// target's own globals say differently is moved onto its calls, where the rungs see it, or limits
// the verdict of the functions that can reach it.
#include "verify/subject/pairing.h"

#include "core/ir/clone.h"
#include "core/ir/library.h"
#include "core/ir/wellformed_rules.h"
#include "verify/prove/evident.h"
#include "verify/subject/identity.h"

#define UNNAMED_PREFIX "unnamed."

typedef struct {
    Global *source;
    const char *no_proof;
    const char *no_refutation;
    const char *no_proof_if_taken; // where its address is put to other use than an access or a call
    bool copied_apart;             // the target keeps its own contents
    bool used;
    uint32_t visit;
} Counterpart;

struct Pairing {
    Arena *arena;
    Module *source;
    const Module *target;
    Importer *importer;
    Counterpart *counterparts; // by the ids of the target's globals
    bool whole_modules;
    bool any_difference;
    bool uses_known;
    uint32_t visit;
    Map bound_nodes;
};

static void name_global(Global *global, uint32_t *number) {
    while (!global->value.name) {
        const char *name = arena_format(&global->module->arena, UNNAMED_PREFIX "%u", (*number)++);
        if (!module_find(global->module, name))
            module_rename(global, name);
    }
}

void pairing_name_globals(Module *module) {
    uint32_t number = 0;
    for (uint32_t i = 0; i < module->globals.count; i++)
        name_global(module->globals.items[i], &number);
    for (uint32_t i = 0; i < module->functions.count; i++)
        name_global(&module->functions.items[i]->global, &number);
}

// Those whose address is taken are paired by name, or else in order.
static void bind_blocks(Pairing *pairing, const Function *source, const Function *target) {
    Block *in_order = source->first;
    FOR_EACH_BLOCK (block, target) {
        if (!block->address)
            continue;
        while (in_order && !in_order->address)
            in_order = in_order->next;
        Block *twin = in_order;
        FOR_EACH_BLOCK (named, source)
            if (named->address && named->value.name && block->value.name &&
                !strcmp(named->value.name, block->value.name))
                twin = named;
        if (twin)
            importer_bind_block(pairing->importer, block, twin);
        in_order = in_order ? in_order->next : NULL;
    }
}

static void copy_apart(Pairing *pairing, const Global *target) {
    const char *name = arena_format(pairing->arena, "%s.target.%u", target->value.name,
                                    pairing->source->global_count);
    import_global_apart(pairing->importer, target, name);
}

static void bind_global(Pairing *pairing, const Global *target) {
    const char *name = target->value.name;
    Global *source = module_find(pairing->source, name);
    const char *suffix = strstr(name, PAIRING_CALLEE_SUFFIX);
    if (!source && suffix)
        source = module_find(pairing->source,
                             arena_strndup(pairing->arena, name, (size_t)(suffix - name)));
    if (!source)
        return;
    Counterpart *counterpart = &pairing->counterparts[target->value.id];
    bool retyped = source->kind == GLOBAL_FUNCTION &&
                   import_type(pairing->importer, target->content_type) != source->content_type;
    if (retyped || source->kind != target->kind ||
        source->value.type->address_space != target->value.type->address_space) {
        copy_apart(pairing, target);
        counterpart->no_proof = counterpart->no_refutation =
            arena_format(pairing->arena, "@%s has another type in the target", name);
        pairing->any_difference = true;
        return;
    }
    counterpart->source = source;
    importer_bind(pairing->importer, target, source);
    if (source->kind == GLOBAL_FUNCTION)
        bind_blocks(pairing, (Function *)source, (const Function *)target);
}

static bool is_plain_data(const Value *value) {
    const Constant *constant = value_as_constant(value);
    if (!constant || constant->kind == CONST_UNDEF || constant->kind == CONST_POISON ||
        constant->kind > CONST_BYTES)
        return false;
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (!is_plain_data(constant->operands[i]))
            return false;
    return true;
}

static bool is_local(const Global *global) {
    return global->linkage == LINKAGE_INTERNAL || global->linkage == LINKAGE_PRIVATE;
}

// "Linkage Types": the definition need not be emitted.
static bool is_discardable(const Global *global) {
    return is_local(global) || global->linkage == LINKAGE_AVAILABLE_EXTERNALLY ||
           global->linkage == LINKAGE_LINKONCE || global->linkage == LINKAGE_LINKONCE_ODR;
}

bool pairing_is_exported(const Global *variable) {
    return variable->initializer && !is_discardable(variable);
}

static bool is_hidden_anew(const Global *source, const Global *target) {
    return (is_local(target) && !is_local(source)) ||
           (is_discardable(target) && !is_discardable(source));
}

// Whether the linker may put something else, or nothing, in the place of only one of them.
static bool are_linked_differently(const Global *source, const Global *target) {
    return (source->linkage == LINKAGE_EXTERN_WEAK) != (target->linkage == LINKAGE_EXTERN_WEAK) ||
           global_is_interposable(source) != global_is_interposable(target) ||
           is_hidden_anew(source, target) ||
           source->externally_initialized != target->externally_initialized;
}

// "Global Variables": a constant or a function with unnamed_addr may be merged with another.
static void compare_significance(Pairing *pairing, const Global *target) {
    Counterpart *counterpart = &pairing->counterparts[target->value.id];
    const Global *source = counterpart->source;
    if (source->significance == target->significance || source->significance == ADDRESS_UNNAMED ||
        target->significance == ADDRESS_NAMED ||
        (!target->is_constant && target->kind != GLOBAL_FUNCTION))
        return;
    counterpart->no_proof_if_taken =
        arena_format(pairing->arena, "the address of @%s is used, and is no longer significant",
                     source->value.name);
    pairing->any_difference = true;
}

static void compare_variable(Pairing *pairing, const Global *target) {
    Counterpart *counterpart = &pairing->counterparts[target->value.id];
    const Global *source = counterpart->source;
    if (!source)
        return;
    compare_significance(pairing, target);
    const char *part = NULL;
    if (import_type(pairing->importer, target->content_type) != source->content_type)
        part = "type";
    else if (source->is_constant != target->is_constant)
        part = "constness";
    else if (!source->thread_local != !target->thread_local)
        part = "thread locality";
    else if (import_constant(pairing->importer, target->initializer) != source->initializer)
        part = "initializer";
    else if (are_linked_differently(source, target))
        part = "linkage";
    else if (source->align != target->align)
        part = "alignment";
    if (!part)
        return;
    const char *name = source->value.name;
    counterpart->no_refutation = arena_format(pairing->arena, "the %s of @%s differs", part, name);
    bool better_aligned =
        *part == 'a' && source->initializer && source->align && target->align > source->align;
    counterpart->no_proof = better_aligned ? NULL : counterpart->no_refutation;
    pairing->any_difference = true;
    // With its own copy of a changed constant, a target that reads it can be refuted.
    counterpart->copied_apart = *part == 'i' && source->is_constant && source->initializer &&
                                target->initializer && is_plain_data(source->initializer) &&
                                strncmp(name, UNNAMED_PREFIX, strlen(UNNAMED_PREFIX)) != 0;
}

// Whether `from` has an attribute of that role which `other` lacks.
static bool has_extra(const AttrSet *from, const AttrSet *other, AttrRole role) {
    for (uint32_t i = 0; from != other && from && i < from->count; i++) {
        const Attr *attr = &from->items[i];
        if (attr->kind == ATTR_STRING || attr_table[attr->kind].role != role)
            continue;
        if (!attr_has(other, attr->kind) || !attr_equal(attr, attr_find(other, attr->kind)))
            return true;
    }
    return false;
}

static bool list_has_extra(const AttrList *from, const AttrList *other, AttrRole role) {
    for (uint32_t i = 0; i < from->parameter_count; i++)
        if (has_extra(from->parameters[i], attr_list_parameter(other, i), role))
            return true;
    return has_extra(from->function, other->function, role) ||
           has_extra(from->result, other->result, role);
}

static void compare_declaration(Pairing *pairing, const Function *target) {
    Counterpart *counterpart = &pairing->counterparts[target->global.value.id];
    const Function *source = (const Function *)counterpart->source;
    if (!source || source->intrinsic != INTRINSIC_NONE)
        return;
    const AttrList attrs = import_attrs(pairing->importer, &target->global.attrs),
                   *old = &source->global.attrs;
    const char *name = function_name(source);
    if (strcmp(source->convention ? source->convention : "",
               target->convention ? target->convention : "") != 0 ||
        list_has_extra(&attrs, old, ROLE_ABI) || list_has_extra(old, &attrs, ROLE_ABI))
        counterpart->no_proof = counterpart->no_refutation =
            arena_format(pairing->arena, "@%s is called in another way in the target", name);
    else if (are_linked_differently(&source->global, &target->global) ||
             (!source->first && has_extra(old->function, attrs.function, ROLE_OTHER)))
        counterpart->no_proof = counterpart->no_refutation =
            arena_format(pairing->arena, "@%s is declared in another way in the target", name);
    else if ((source->first || library_is_known(source)) &&
             list_has_extra(&attrs, old, ROLE_PROMISE))
        counterpart->no_refutation = arena_format(
            pairing->arena,
            "the target relies on new attributes of @%s, which takes reasoning across functions",
            name);
    compare_significance(pairing, &target->global);
    if (source->global.align > target->global.align)
        counterpart->no_proof_if_taken =
            arena_format(pairing->arena, "the address of @%s is used, and is less aligned", name);
    // Only a direct call gets the new promises. A definition answers for its own.
    if (!source->first && list_has_extra(&attrs, old, ROLE_PROMISE))
        counterpart->no_proof_if_taken = arena_format(
            pairing->arena, "@%s has new attributes in the target, and may be called indirectly",
            name);
    pairing->any_difference |= counterpart->no_refutation || counterpart->no_proof_if_taken;
}

Pairing *pairing_new(Arena *arena, Module *source, Module *target, bool whole_modules) {
    pairing_name_globals(source);
    pairing_name_globals(target);
    Pairing *pairing = ARENA_NEW(arena, Pairing);
    *pairing = (Pairing){.arena = arena,
                         .source = source,
                         .target = target,
                         .whole_modules = whole_modules,
                         .importer = importer_new(arena, source, target),
                         .counterparts = ARENA_ARRAY(arena, Counterpart, target->global_count)};
    for (uint32_t i = 0; i < target->functions.count; i++)
        bind_global(pairing, &target->functions.items[i]->global);
    for (uint32_t i = 0; i < target->globals.count; i++)
        bind_global(pairing, target->globals.items[i]);
    for (uint32_t i = 0; i < target->functions.count; i++)
        compare_declaration(pairing, target->functions.items[i]);
    for (uint32_t i = 0; i < target->globals.count; i++)
        compare_variable(pairing, target->globals.items[i]);
    for (uint32_t i = 0; i < target->globals.count; i++) {
        const Global *global = target->globals.items[i];
        if (pairing->counterparts[global->value.id].copied_apart)
            copy_apart(pairing, global);
    }
    return pairing;
}

// The global that an operand is, or is computed from; otherwise NULL.
static const Global *global_under(const Value *operand) {
    while (const_is(operand, CONST_EXPRESSION))
        operand = ((const Constant *)operand)->operands[0];
    return value_as_global(operand);
}

static bool refers_to(const Function *function, const Global *global) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            for (uint32_t i = 0; i < instr->operand_count; i++)
                if (global_under(instr_operand(instr, i)) == global)
                    return true;
    return false;
}

static void note_taken(const Pairing *pairing, const Value *pointer, Transformed *out) {
    const Global *global = global_under(pointer);
    if (global && !out->no_proof)
        out->no_proof = pairing->counterparts[global->value.id].no_proof_if_taken;
}

static void note_operand(Arena *scratch, const Pairing *pairing, const Use *use, Transformed *out) {
    const Global *global = global_under(use->value);
    if (global && pairing->counterparts[global->value.id].no_proof_if_taken &&
        (global->kind == GLOBAL_FUNCTION
             ? !instr_is_call(use->user) || call_callee(use->user) != (const Function *)global ||
                   use_index(use)
             : !evident_hides_address(scratch, use)))
        note_taken(pairing, use->value, out);
}

// Follows the target's operands through constants and initializers. `source` may be NULL.
static void find_differences(Pairing *pairing, const Function *source, const Function *target,
                             Transformed *out) {
    Arena scratch = {0};
    ValueList work = {0};
    FOR_EACH_BLOCK (block, target)
        FOR_EACH_INSTR (instr, block)
            for (uint32_t i = 0; i < instr->operand_count; i++)
                if (!value_is_local(instr_operand(instr, i))) {
                    VEC_PUSH(&scratch, &work, instr_operand(instr, i));
                    note_operand(&scratch, pairing, &instr->operands[i], out);
                }
    pairing->visit++;
    while (work.count) {
        const Value *value = VEC_POP(&work);
        const Constant *constant = value_as_constant(value);
        for (uint32_t i = 0; constant && i < constant->operand_count; i++) {
            VEC_PUSH(&scratch, &work, constant->operands[i]);
            if (i || constant->kind != CONST_EXPRESSION)
                note_taken(pairing, constant->operands[i], out);
        }
        Counterpart *counterpart = constant ? NULL : &pairing->counterparts[value->id];
        if (!counterpart || counterpart->visit == pairing->visit)
            continue;
        counterpart->visit = pairing->visit;
        counterpart->used = true;
        if (!out->no_proof)
            out->no_proof = counterpart->no_proof;
        if (!out->no_refutation &&
            !(source && counterpart->copied_apart && refers_to(source, counterpart->source)))
            out->no_refutation = counterpart->no_refutation;
        Value *initializer = ((const Global *)value)->initializer;
        if (initializer) {
            VEC_PUSH(&scratch, &work, initializer);
            note_taken(pairing, initializer, out);
        }
    }
    arena_free(&scratch);
}

const char *pairing_unseen_difference(Pairing *pairing, const Global *target) {
    const Counterpart *counterpart = &pairing->counterparts[target->value.id];
    for (uint32_t i = 0;
         counterpart->no_proof && !pairing->uses_known && i < pairing->target->functions.count; i++)
        find_differences(pairing, NULL, pairing->target->functions.items[i], &(Transformed){0});
    pairing->uses_known |= counterpart->no_proof != NULL;
    return counterpart->used ? NULL : counterpart->no_proof;
}

// Adds to a call site the promises that the target's declaration has and the source's lacks. A site
// cannot state two of a kind: `clash` is set where it would have to.
static const AttrSet *add_promises(Module *module, const AttrSet *site, const AttrSet *declared,
                                   const AttrSet *old, bool *clash) {
    for (uint32_t i = 0; declared != old && declared && i < declared->count; i++) {
        Attr attr = declared->items[i];
        if (attr.kind == ATTR_STRING || attr_table[attr.kind].role != ROLE_PROMISE ||
            (attr_has(old, attr.kind) && attr_equal(&attr, attr_find(old, attr.kind))))
            continue;
        const Attr *own = attr_find(site, attr.kind);
        if (own && (attr.kind == ATTR_MEMORY || attr.kind == ATTR_CAPTURES))
            attr.number &= own->number;
        else if (own && !attr_equal(own, &attr))
            *clash = true;
        site = attr_with(module, site, attr);
    }
    return site;
}

static void move_promises_to_calls(Pairing *pairing, const Function *target, Function *copy,
                                   Transformed *out) {
    Module *module = pairing->source;
    Block *copied_block = copy->first;
    FOR_EACH_BLOCK (block, target) {
        Instr *twin = copied_block->first;
        copied_block = copied_block->next;
        for (const Instr *instr = block->first; instr; instr = instr->next, twin = twin->next) {
            const Function *callee = instr_is_call(instr) ? call_callee(instr) : NULL;
            const Global *old = callee && !callee->intrinsic
                                    ? pairing->counterparts[callee->global.value.id].source
                                    : NULL;
            if (!old)
                continue;
            AttrList declared = import_attrs(pairing->importer, &callee->global.attrs),
                     *site = &twin->call->attrs, written = *site;
            bool clash = false;
            site->function = add_promises(module, site->function, declared.function,
                                          old->attrs.function, &clash);
            site->result =
                add_promises(module, site->result, declared.result, old->attrs.result, &clash);
            for (uint32_t i = 0; i < declared.parameter_count; i++)
                attr_list_set_parameter(module, site, i,
                                        add_promises(module, attr_list_parameter(site, i),
                                                     declared.parameters[i],
                                                     attr_list_parameter(&old->attrs, i), &clash));
            // A declaration and a call may each say what no one list can.
            if (wellformed_attrs_rule(site, twin->source_type, twin)) {
                *site = written;
                clash = true;
            }
            if (clash)
                out->no_proof =
                    arena_format(pairing->arena, "the attributes of @%s differ", old->value.name);
        }
    }
}

// Sums up the calls of functions with a body, and which of their results are used.
static uint64_t calls_of_definitions(const Function *function) {
    uint64_t sum = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block) {
            const Function *callee = instr_is_call(instr) ? call_callee(instr) : NULL;
            if (callee && callee->first)
                sum += hash_mix(hash_mix(1, callee->global.value.id), instr->value.uses != NULL);
        }
    return sum;
}

// A pass that sees all uses of a private variable may fold it away, or make it a constant.
static bool uses_dissolved_variable(const Pairing *pairing, const Function *source) {
    FOR_EACH_BLOCK (block, source)
        FOR_EACH_INSTR (instr, block)
            for (uint32_t i = 0; i < instr->operand_count; i++) {
                const Global *variable = global_under(instr_operand(instr, i));
                if (!variable || variable->kind != GLOBAL_VARIABLE || variable->is_constant ||
                    !is_local(variable))
                    continue;
                const Global *kept = module_find(pairing->target, variable->value.name);
                if (!kept || kept->is_constant)
                    return true;
            }
    return false;
}

// The marks that inlining and propagation between functions leave on a caller, or on a function
// whose callers are all known.
static bool reasons_across_functions(const Function *source, const Function *target) {
    if (calls_of_definitions(source) != calls_of_definitions(target))
        return true;
    if (!is_local(&source->global))
        return false;
    for (uint32_t i = 0; i < MIN(source->argument_count, target->argument_count); i++)
        if (source->arguments[i]->uses && !target->arguments[i]->uses)
            return true;
    return list_has_extra(&target->global.attrs, &source->global.attrs, ROLE_PROMISE);
}

Transformed pairing_import(Pairing *pairing, const Function *source, const Function *target) {
    const char *old_layout = pairing->source->layout.text, *layout = pairing->target->layout.text;
    if (strcmp(old_layout ? old_layout : "", layout ? layout : "") != 0)
        return (Transformed){.verdict = VERDICT_UNKNOWN, .reason = "the data layout differs"};
    identity_bind(pairing->arena, pairing->importer, &pairing->bound_nodes, source, target);
    Function *copy = import_function(pairing->importer, target);
    Transformed out = {.target = copy};
    if (pairing->any_difference)
        find_differences(pairing, source, target, &out);
    if (is_hidden_anew(&source->global, &target->global))
        out.no_proof = "other modules can no longer call the function";
    move_promises_to_calls(pairing, target, copy, &out);
    if (pairing->whole_modules && !out.no_refutation &&
        (reasons_across_functions(source, copy) || uses_dissolved_variable(pairing, source)))
        out.no_refutation = "the change may rest on other functions, and checking is per function";
    return out;
}
