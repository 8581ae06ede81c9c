// The rules of globals, and that all which a module refers to is in it.
#include "core/ir/typing.h"
#include "core/ir/wellformed.h"
#include "core/support/bitset.h"

typedef struct {
    uint64_t *listed;  // globals
    uint64_t *visited; // constants
    uint32_t *walk;    // by global: the walk along aliases that met it first
} ModuleCheck;

static bool refers_within(ModuleCheck *check, const Value *value) {
    if (!value || value_is_local(value))
        return true;
    if (value->kind == VALUE_GLOBAL)
        return bitset_has(check->listed, value->id);
    const Constant *constant = (const Constant *)value;
    if (!constant->operand_count || !bitset_add(check->visited, value->id))
        return true;
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (!refers_within(check, constant->operands[i]))
            return false;
    return true;
}

static bool alias_is_circular(ModuleCheck *check, const Global *alias) {
    uint32_t walk = alias->value.id + 1;
    for (const Global *global = alias;
         global && global->kind == GLOBAL_ALIAS && global->initializer;) {
        if (check->walk[global->value.id])
            return check->walk[global->value.id] == walk;
        check->walk[global->value.id] = walk;
        const Value *target = global->initializer;
        while (const_is(target, CONST_EXPRESSION))
            target = ((const Constant *)target)->operands[0];
        global = value_as_global(target);
    }
    return false;
}

static const char unlisted[] = "it refers to a global that is not in the module";

static const char *global_rule(ModuleCheck *check, const Global *global) {
    const Function *function = value_as_function(&global->value);
    bool defined = function ? function->first != NULL : global->initializer != NULL;
    if (!defined && global->linkage != LINKAGE_EXTERNAL && global->linkage != LINKAGE_EXTERN_WEAK)
        return "a declaration must have external linkage";
    if (defined && global->linkage == LINKAGE_EXTERN_WEAK)
        return "only a declaration can be extern_weak";
    if (!defined && global->comdat)
        return "a declaration cannot be in a comdat";
    if (function && (global->linkage == LINKAGE_COMMON || global->linkage == LINKAGE_APPENDING))
        return "a function cannot have this linkage";
    if ((global->linkage == LINKAGE_INTERNAL || global->linkage == LINKAGE_PRIVATE) &&
        global->qualifiers &&
        (strstr(global->qualifiers, "hidden") || strstr(global->qualifiers, "protected")))
        return "what has local linkage must have the default visibility";
    if (global->linkage == LINKAGE_APPENDING && global->content_type->kind != TYPE_ARRAY)
        return "only an array can have appending linkage";
    if (function)
        return refers_within(check, function->personality) &&
                       refers_within(check, function->prefix) &&
                       refers_within(check, function->prologue)
                   ? NULL
                   : unlisted;
    if (!refers_within(check, global->initializer))
        return unlisted;
    if (global->kind != GLOBAL_VARIABLE)
        return !defined || !type_is_ptr(global->initializer->type) ? "it must name a pointer"
               : alias_is_circular(check, global)                  ? "aliases form a cycle"
                                                                   : NULL;
    const Type *type = global->content_type;
    if (type->kind == TYPE_FUNCTION || type->kind == TYPE_TOKEN || type_is_scalable(type) ||
        (!type->opaque && !typing_is_first_class(type)))
        return "a variable cannot have this type";
    if (defined && (global->initializer->type != type || value_is_local(global->initializer) ||
                    !type_is_sized(type)))
        return "its initializer must be a constant of its type, which must have a size";
    if (global->linkage == LINKAGE_COMMON &&
        (global->is_constant || !const_is_zero(global->initializer)))
        return "a common variable must be zero and not constant";
    return NULL;
}

static const Instr *find_stray_reference(ModuleCheck *check, const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            for (uint32_t i = 0; i < instr->operand_count; i++)
                if (!refers_within(check, instr_operand(instr, i)))
                    return instr;
    return NULL;
}

static bool check_global(ModuleCheck *check, const Global *global, Buffer *error,
                         const Instr **culprit) {
    const Function *function = value_as_function(&global->value);
    if (function && !wellformed_function(function, error, culprit))
        return false;
    *culprit = function ? find_stray_reference(check, function) : NULL;
    const char *rule = *culprit ? unlisted : global_rule(check, global);
    if (rule)
        buffer_printf(error, "in @%s: %s", global->value.name ? global->value.name : "<unnamed>",
                      rule);
    return !rule;
}

bool wellformed_locate(const Module *module, Buffer *error, const Global **global,
                       const Instr **culprit) {
    Arena arena = {0};
    ModuleCheck check = {bitset_new(&arena, module->global_count),
                         bitset_new(&arena, module->constant_count),
                         ARENA_ARRAY(&arena, uint32_t, module->global_count)};
    for (uint32_t i = 0; i < module_listed_count(module); i++)
        bitset_add(check.listed, module_listed(module, i)->value.id);
    bool sound = true;
    *culprit = NULL;
    for (uint32_t i = 0; sound && i < module_listed_count(module); i++) {
        *global = module_listed(module, i);
        sound = check_global(&check, *global, error, culprit);
    }
    arena_free(&arena);
    return sound;
}

bool wellformed_module(const Module *module, Buffer *error, const Instr **culprit) {
    const Global *global;
    const Instr *instr;
    return wellformed_locate(module, error, &global, culprit ? culprit : &instr);
}
