#include "verify/prove/bounded/site.h"

#include "core/ir/effects.h"
#include "verify/prove/bounded/attachments.h"
#include "verify/prove/bounded/survey.h"

Site site_of(const Instr *instr, const Function *known) {
    Site call = {.instr = instr};
    if (instr->opcode == OP_VA_ARG) {
        call.view.arguments = (OperandRange){0, 1};
        return call;
    }
    call.view = gc_call_view(instr);
    call.site = instr->call->attrs;
    call.callee = known;
    if (call.callee && function_type(call.callee) != call.view.type)
        call.callee = NULL;
    if (call.callee)
        call.declared = call.callee->global.attrs;
    return call;
}

const AttrSet *site_argument_attrs(const Site *call, uint32_t argument) {
    return attr_list_parameter(&call->site, call->view.arguments.first - 1 + argument);
}

const Attr *site_argument_attr(const Site *call, uint32_t argument, AttrKind kind) {
    const Attr *attr = attr_find(site_argument_attrs(call, argument), kind);
    return attr ? attr : attr_find(attr_list_parameter(&call->declared, argument), kind);
}

bool site_has_attr(const Site *call, AttrKind kind) {
    return attr_has(call->site.function, kind) || attr_has(call->declared.function, kind);
}

bool site_is_collector_bundle(const Bundle *bundle) {
    return strcmp(bundle->tag, "deopt") == 0 || strcmp(bundle->tag, "gc-transition") == 0 ||
           strcmp(bundle->tag, "gc-live") == 0;
}

// ---- What the callee may do

static uint32_t memory_effects(const Site *call) {
    const Instr *instr = call->instr;
    if (instr->opcode == OP_VA_ARG)
        return MEMORY_ANY;
    Intrinsic intrinsic = instr_intrinsic(instr);
    if (intrinsic == INTRINSIC_TRAP || intrinsic == INTRINSIC_UBSANTRAP ||
        (intrinsic == INTRINSIC_SIDEEFFECT && call_memory_effects(instr)))
        return MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY);
    const Constant *assembly = value_as_constant(call->view.callee);
    uint32_t memory = (uint32_t)attr_number(call->declared.function, ATTR_MEMORY, MEMORY_ANY);
    if (call->view.deopt.count)
        memory |= MEMORY_READS;
    if (!call->view.is_statepoint)
        memory = call_memory_effects(instr) & (instr->call->bundle_count ? MEMORY_ANY : memory);
    if (assembly && assembly->kind == CONST_INLINE_ASM && strstr(assembly->text, "sideeffect"))
        memory |= MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY);
    return memory;
}

Licence site_licence(Arena *arena, const Site *call) {
    uint32_t count = call->view.arguments.count;
    Licence licence = {.memory = memory_effects(call),
                       .count = count,
                       .access = ARENA_ARRAY(arena, uint8_t, count),
                       .captures = ARENA_ARRAY(arena, uint8_t, count)};
    // "Function Attributes": `nofree` does not bind a thread that the callee synchronizes with.
    licence.only_others_free = site_has_attr(call, ATTR_NOFREE);
    bool synchronizes = memory_access(licence.memory, LOCATION_OTHER) == ACCESS_ANY &&
                        !site_has_attr(call, ATTR_NOSYNC);
    licence.frees = (licence.memory & MEMORY_WRITES) &&
                    (!licence.only_others_free || synchronizes) &&
                    !(call->callee && call->callee->intrinsic > INTRINSIC_OTHER &&
                      intrinsic_table[call->callee->intrinsic].kind != INTRINSIC_KIND_ARBITRARY);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t access = memory_access(licence.memory, LOCATION_ARGUMENT);
        if (site_argument_attr(call, i, ATTR_READNONE) ||
            site_argument_attr(call, i, ATTR_READONLY))
            access &= ~ACCESS_WRITE;
        if (site_argument_attr(call, i, ATTR_READNONE) ||
            site_argument_attr(call, i, ATTR_WRITEONLY))
            access &= ~ACCESS_READ;
        licence.access[i] = (uint8_t)access;
        licence.captures[i] =
            (uint8_t)(attr_number(site_argument_attrs(call, i), ATTR_CAPTURES, CAPTURE_ALL) &
                      attr_number(attr_list_parameter(&call->declared, i), ATTR_CAPTURES,
                                  CAPTURE_ALL));
    }
    return licence;
}

// ---- Signatures

uint64_t signature_add_text(uint64_t hash, const char *text) {
    return signature_add(hash, text ? hash_bytes(text, strlen(text)) : 0);
}

// How an argument is passed is up to the site alone: the callee's declaration does not change it.
uint64_t site_signature(const Site *call) {
    const Instr *instr = call->instr;
    if (instr->opcode == OP_VA_ARG)
        return signature_add(OP_VA_ARG, instr->value.type->id);
    uint64_t hash = signature_add(signature_add(OP_CALL, call->view.type->id), instr->flags);
    if (const_is(call->view.callee, CONST_INLINE_ASM))
        hash = signature_add(hash, call->view.callee->id);
    hash = signature_add_text(hash, instr->call->convention);
    hash = signature_add(signature_add(hash, gc_patch_bytes(instr)),
                         attr_find_string(call->site.function, "gc-leaf-function") != NULL);
    hash = signature_add(hash, instr->call->tail == TAIL_TAIL ? TAIL_NONE : instr->call->tail);
    hash = signature_add(signature_add(hash, call->view.has_deopt + call->view.deopt.count),
                         call->view.transition.count);
    hash = survey_fixed_attrs(hash, call->site.function, NULL);
    if (!call->view.is_statepoint)
        hash = survey_fixed_attrs(hash, call->site.result, call->declared.result);
    else
        hash = survey_fixed_attrs(hash, call->declared.result, NULL);
    for (uint32_t i = 0; i < call->view.arguments.count; i++) {
        const Value *argument = instr_operand(instr, call->view.arguments.first + i);
        hash = survey_fixed_attrs(signature_add(hash, argument->type->id),
                                  site_argument_attrs(call, i), NULL);
        if (const_is(argument, CONST_METADATA)) {
            const Metadata *node = value_as_constant(argument)->metadata;
            hash = node->kind == METADATA_STRING
                       ? signature_add(hash, hash_bytes(node->text, node->count))
                       : signature_add(hash, node->id);
        }
    }
    for (uint32_t i = 0; i < instr->call->bundle_count; i++)
        if (!site_is_collector_bundle(&instr->call->bundles[i]))
            hash = signature_add_text(signature_add(hash, instr->call->bundles[i].count),
                                      instr->call->bundles[i].tag);
    return hash;
}

// Which exceptions a landing pad catches, and what it then gives, depends on its clauses.
uint64_t site_pad_signature(const Instr *pad) {
    uint64_t hash = signature_add(OP_LANDINGPAD, pad->flags);
    for (uint32_t i = 0; i < pad->operand_count; i++)
        hash = signature_add(signature_add(hash, instr_operand(pad, i)->kind),
                             instr_operand(pad, i)->id);
    return hash;
}

// What a declaration promises is true of its function, so only the site's promises need a match.
bool site_promises_covered(const Event *source, const Event *target) {
    if (!target->is_call || target->instr->opcode == OP_VA_ARG)
        return attachments_covered(source->instr, target->instr);
    Site before = site_of(source->instr, source->callee);
    Site after = site_of(target->instr, target->callee);
    if (after.instr->call->tail != before.instr->call->tail && target->sees_stack &&
        (after.instr->call->tail == TAIL_TAIL || after.instr->call->tail == TAIL_MUST))
        return false;
    bool covered =
        gc_keeps_id(source->instr, target->instr) &&
        attachments_covered(source->instr, target->instr) &&
        !survey_extra_promise(after.site.result, before.site.result, after.declared.result);
    bool narrower =
        survey_extra_promise(after.site.function, before.site.function, after.declared.function) ||
        (after.instr->call->bundle_count && (source->licence.memory & ~target->licence.memory));
    for (uint32_t i = 0; i < after.view.arguments.count; i++)
        narrower |=
            survey_extra_promise(site_argument_attrs(&after, i), site_argument_attrs(&before, i),
                                 attr_list_parameter(&after.declared, i)) != NULL;
    return covered && !narrower;
}

uint64_t site_promise_signature(uint64_t hash, const Site *call) {
    for (uint32_t i = 0; i < call->view.arguments.count + 2; i++) {
        const AttrSet *site = i == 0   ? call->site.function
                              : i == 1 ? call->site.result
                                       : site_argument_attrs(call, i - 2);
        const AttrSet *declared = i == 0   ? call->declared.function
                                  : i == 1 ? call->declared.result
                                           : attr_list_parameter(&call->declared, i - 2);
        hash = signature_add(hash, survey_extra_promise(site, declared, NULL) ? site->id + 1 : 0);
    }
    return hash;
}
