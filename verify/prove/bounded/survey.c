#include "verify/prove/bounded/survey.h"

#include "core/ir/effects.h"
#include "verify/prove/bounded/builtin.h"
#include "verify/prove/bounded/site.h"
#include "verify/prove/evident.h"

static bool same_text(const char *a, const char *b) {
    return strcmp(a ? a : "", b ? b : "") == 0;
}

static bool is_memory_intrinsic(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE;
}

// Nothing but loads and stores sees the pointer or those derived from it.
static bool is_only_accessed(Arena *arena, const Value *pointer, uint32_t *seen, uint32_t mark) {
    VEC(const Value *) work = {0};
    VEC_PUSH(arena, &work, pointer);
    while (work.count) {
        const Value *value = VEC_POP(&work);
        FOR_EACH_USE (use, value) {
            const Instr *user = use->user;
            Opcode opcode = user->opcode;
            // "Pointer Capture": a volatile access shows the address of what is not a slot.
            bool is_volatile = is_memory_intrinsic(instr_intrinsic(user))
                                   ? !const_is_zero(call_argument(user, 3))
                                   : user->flags & FLAG_VOLATILE;
            if (is_volatile && pointer->kind == VALUE_ARGUMENT)
                return false;
            if (opcode == OP_GEP || opcode == OP_PHI || opcode == OP_SELECT ||
                opcode == OP_BITCAST) {
                if (seen[user->value.id] != mark)
                    VEC_PUSH(arena, &work, &user->value);
                seen[user->value.id] = mark;
            } else if (opcode >= OP_LOAD && opcode <= OP_ATOMICRMW) {
                if (use_index(use) != (opcode == OP_STORE))
                    return false;
            } else if (!instr_is_lifetime_marker(user) &&
                       !is_memory_intrinsic(instr_intrinsic(user))) {
                return false;
            }
        }
    }
    return true;
}

// Returns its allocations.
static InstrList survey_side(Arena *arena, const Function *function, SurveySide *side) {
    uint32_t count = function->value_count;
    side->forest = loops_build(arena, dom_build(arena, cfg_build(arena, function)));
    side->is_private = ARENA_ARRAY(arena, bool, count);
    side->has_lifetime = ARENA_ARRAY(arena, bool, count);
    side->partner = ARENA_ARRAY(arena, const Instr *, count);
    uint32_t *seen = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (type_is_ptr(function->arguments[i]->type))
            side->is_private[i] = is_only_accessed(arena, function->arguments[i], seen, i + 1);
    InstrList allocations = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            uint32_t id = instr->value.id;
            Intrinsic intrinsic = instr_intrinsic(instr);
            side->exposes |= instr->opcode == OP_PTRTOINT;
            side->declares_scopes |= intrinsic == INTRINSIC_NOALIAS_SCOPE_DECL;
            if (intrinsic == INTRINSIC_LIFETIME_START && value_is_local(call_argument(instr, 0)))
                side->has_lifetime[call_argument(instr, 0)->id] = true;
            if (instr->opcode == OP_ALLOCA)
                side->is_private[id] = is_only_accessed(arena, &instr->value, seen, id + 1);
            if (instr->opcode == OP_ALLOCA || builtin_allocates(instr))
                VEC_PUSH(arena, &allocations, instr);
        }
    }
    return allocations;
}

static bool can_stand_for(const Instr *target, const Instr *source) {
    if (target->value.type != source->value.type)
        return false;
    if (target->opcode != OP_ALLOCA || source->opcode != OP_ALLOCA)
        return target->opcode != OP_ALLOCA && source->opcode != OP_ALLOCA;
    uint64_t sizes[2] = {0};
    bool both_known = alloca_size(source, &sizes[0]) && alloca_size(target, &sizes[1]);
    return target->align_log2 >= source->align_log2 && (!both_known || sizes[0] == sizes[1]);
}

static bool have_one_name(const Instr *a, const Instr *b) {
    return a->value.name && b->value.name && strcmp(a->value.name, b->value.name) == 0;
}

// Any one-to-one pairing is sound. Names make the best guess, and then the order.
static void pair_allocations(Survey *survey, InstrList targets, InstrList sources) {
    const Instr **of_target = survey->sides[false].partner;
    const Instr **of_source = survey->sides[true].partner;
    for (uint32_t round = 0; round < 2; round++)
        for (uint32_t t = 0; t < targets.count; t++)
            for (uint32_t s = 0; s < sources.count; s++) {
                const Instr *target = targets.items[t];
                const Instr *source = sources.items[s];
                bool alike = survey->sides[false].is_private[target->value.id] ==
                             survey->sides[true].is_private[source->value.id];
                if (alike && !of_target[target->value.id] && !of_source[source->value.id] &&
                    (round || have_one_name(target, source)) && can_stand_for(target, source)) {
                    of_target[target->value.id] = source;
                    of_source[source->value.id] = target;
                }
            }
}

static bool is_modelled(AttrKind kind) {
    switch (kind) {
    case ATTR_NOUNDEF:
    case ATTR_NONNULL:
    case ATTR_ALIGN:
    case ATTR_RANGE:
    case ATTR_NOFPCLASS:
    case ATTR_DEREFERENCEABLE:
    case ATTR_DEREFERENCEABLE_OR_NULL:
    case ATTR_NOUNWIND:
    case ATTR_NORETURN:
    case ATTR_WILLRETURN:
        return true;
    default:
        return false;
    }
}

static bool holds_attr(const AttrSet *set, const Attr *attr) {
    return attr_has(set, attr->kind) && attr_equal(attr_find(set, attr->kind), attr);
}

static bool is_extra_promise(const Attr *attr, const AttrSet *other, const AttrSet *third) {
    return attr->kind != ATTR_STRING && attr_table[attr->kind].role == ROLE_PROMISE &&
           !is_modelled(attr->kind) && !holds_attr(other, attr) && !holds_attr(third, attr);
}

const Attr *survey_extra_promise(const AttrSet *set, const AttrSet *other, const AttrSet *third) {
    for (uint32_t i = 0; set && i < set->count; i++)
        if (is_extra_promise(&set->items[i], other, third))
            return &set->items[i];
    return NULL;
}

uint64_t survey_fixed_attrs(uint64_t hash, const AttrSet *set, const AttrSet *other) {
    uint64_t sum = 0;
    for (uint32_t second = 0; second < 2; second++) {
        const AttrSet *from = second ? other : set;
        for (uint32_t i = 0; from && i < from->count; i++) {
            const Attr *attr = &from->items[i];
            if (attr->kind == ATTR_STRING || attr_table[attr->kind].role < ROLE_ABI ||
                (second && attr_has(set, attr->kind)))
                continue;
            sum += signature_add(signature_add(attr->kind + 1, attr->number),
                                 attr->type ? attr->type->id : 0);
        }
    }
    return signature_add(hash, sum);
}

// 0 where the site adds nothing to its callee.
static uint64_t site_key(const Instr *call) {
    const Function *callee = call_callee(call);
    const AttrList *site = &call->call->attrs;
    const AttrList *declared = &callee->global.attrs;
    uint64_t key = attr_has(site->function, ATTR_NORETURN);
    if (callee->intrinsic != INTRINSIC_GC_RELOCATE &&
        !same_text(call->call->convention, callee->convention))
        key = signature_add_text(key, call->call->convention);
    for (uint32_t i = 0; i < site->parameter_count + 2; i++) {
        const AttrSet *set = i == 0   ? site->function
                             : i == 1 ? site->result
                                      : site->parameters[i - 2];
        const AttrSet *own = i == 0   ? declared->function
                             : i == 1 ? declared->result
                                      : attr_list_parameter(declared, i - 2);
        if (survey_extra_promise(set, own, NULL))
            key = signature_add(signature_add(key, i), set->id);
    }
    return key ? signature_add(key, callee->global.value.id) : 0;
}

// Notes for each callee the key that all its calls have, or 0. Returns a hash of all keys in order.
static uint64_t list_sites(Arena *arena, const Function *function, Map *shared_keys) {
    uint64_t hash = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block) {
            if (instr->opcode != OP_CALL || !call_callee(instr))
                continue;
            uint32_t callee = call_callee(instr)->global.value.id;
            uint64_t key = site_key(instr), *shared = map_get(shared_keys, callee);
            if (!shared)
                map_put(arena, shared_keys, callee, arena_copy(arena, &key, sizeof key));
            else if (*shared != key)
                *shared = 0;
            hash = signature_add(signature_add(hash, callee), key);
        }
    return hash;
}

bool survey_overpromises(const Survey *survey, const Instr *call) {
    uint64_t key = call_callee(call) ? site_key(call) : 0;
    if (!key || survey->keeps_sites)
        return false;
    const uint64_t *shared = map_get(&survey->source_sites, call_callee(call)->global.value.id);
    return !shared || *shared != key;
}

bool survey_has_timed_scope(const Survey *survey, const Instr *instr) {
    return (survey->sides[false].declares_scopes || survey->sides[true].declares_scopes) &&
           (instr_metadata(instr, MD_ALIAS_SCOPE) || instr_metadata(instr, MD_NOALIAS));
}

typedef enum { GAIN_REFUSED, GAIN_BINDS_CALLEES, GAIN_BINDS_MEMORY, GAIN_HARMLESS } Gain;

// The function's own accesses and frees are checked against these attributes where they happen.
static Gain judge_gain(const Attr *attr, const AttrSet *source, bool is_private) {
    switch (attr->kind) {
    case ATTR_MEMORY:
        return attr_number(source, ATTR_MEMORY, MEMORY_ANY) & ~attr->number ? GAIN_BINDS_MEMORY
                                                                            : GAIN_HARMLESS;
    case ATTR_READONLY:
    case ATTR_READNONE:
    case ATTR_WRITEONLY:
        return is_private ? GAIN_HARMLESS : GAIN_BINDS_CALLEES;
    case ATTR_NOALIAS:
        return GAIN_BINDS_MEMORY;
    case ATTR_NOFREE:
    case ATTR_NOSYNC:
    case ATTR_NORECURSE:
    case ATTR_NOCALLBACK:
    case ATTR_MUSTPROGRESS:
        return GAIN_BINDS_CALLEES;
    case ATTR_CAPTURES:
        return is_private ? GAIN_HARMLESS : GAIN_REFUSED;
    default:
        return GAIN_REFUSED;
    }
}

static void compare_sets(Arena *arena, Survey *survey, const AttrSet *source, const AttrSet *target,
                         bool is_result, bool is_private) {
    if (survey_fixed_attrs(0, source, NULL) != survey_fixed_attrs(0, target, NULL))
        survey->refusal = "the functions differ in an attribute that must stay as it is";
    for (uint32_t i = 0; target && i < target->count; i++) {
        const Attr *attr = &target->items[i];
        if (!is_extra_promise(attr, source, NULL))
            continue;
        Gain gain = is_result ? GAIN_REFUSED : judge_gain(attr, source, is_private);
        survey->gained_behaviour |= gain == GAIN_BINDS_CALLEES;
        if (gain != GAIN_HARMLESS)
            *(gain == GAIN_REFUSED ? &survey->refusal : &survey->gained_promise) =
                arena_format(arena, "the target's new %s attribute is not modelled",
                             attr_table[attr->kind].name);
    }
}

static bool needs_tags(const Function *function) {
    static const AttrKind kinds[] = {ATTR_READONLY, ATTR_READNONE,       ATTR_WRITEONLY,
                                     ATTR_NOALIAS,  ATTR_DEAD_ON_RETURN, ATTR_DEAD_ON_UNWIND,
                                     ATTR_NOFREE};
    const AttrList *attrs = &function->global.attrs;
    uint32_t memory = (uint32_t)attr_number(attrs->function, ATTR_MEMORY, MEMORY_ANY);
    bool needed = memory_access(memory, LOCATION_ARGUMENT) != memory_access(memory, LOCATION_OTHER);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const AttrSet *set = attr_list_parameter(attrs, i);
        for (size_t k = 0; k < COUNT_OF(kinds); k++)
            needed |= attr_has(set, kinds[k]);
        needed |= attr_has(set, ATTR_CAPTURES);
    }
    return needed;
}

static void assign_tags(Arena *arena, Survey *survey, const Function *function) {
    survey->tags = ARENA_ARRAY(arena, uint8_t, function->argument_count);
    uint32_t next = 1;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        if (!type_is_ptr(type_scalar(function->arguments[i]->type)))
            continue;
        if (next == 1 << TAG_BITS)
            survey->refusal = "attributes on so many pointer parameters are not modelled";
        else
            survey->tags[i] = (uint8_t)next++;
    }
}

static void compare_float_modes(Survey *survey, const Function *source, const Function *target) {
    static const char *const keys[] = {"denormal-fp-math", "denormal-fp-math-f32"};
    const AttrSet *attrs = target->global.attrs.function;
    for (uint32_t i = 0; attrs && i < attrs->count; i++) {
        const Attr *attr = &attrs->items[i];
        const Attr *before = attr->kind == ATTR_STRING
                                 ? attr_find_string(source->global.attrs.function, attr->key)
                                 : attr;
        if (attr->kind == ATTR_STRING && strstr(attr->key, "-fp-math") &&
            same_text(attr->text, "true") && !(before && attr_equal(attr, before)))
            survey->refusal = "the target allows more of floating-point arithmetic than the source";
    }
    survey->unusual_floats = function_has_attr(source, ATTR_STRICTFP);
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        const char *modes[2];
        for (size_t k = 0; k < 2; k++) {
            const Attr *mode =
                attr_find_string((k ? target : source)->global.attrs.function, keys[i]);
            bool usual =
                !mode || same_text(mode->text, "ieee") || same_text(mode->text, "ieee,ieee");
            modes[k] = usual ? NULL : mode->text;
        }
        survey->unusual_floats |= modes[0] != NULL;
        if (!same_text(modes[0], modes[1]))
            survey->refusal = "the functions differ in their treatment of denormals";
    }
}

static void compare_definitions(Arena *arena, Survey *survey, const Function *source,
                                const Function *target) {
    const AttrList *before = &source->global.attrs;
    const AttrList *after = &target->global.attrs;
    compare_sets(arena, survey, before->function, after->function, false, false);
    compare_sets(arena, survey, before->result, after->result, true, false);
    bool gains_noalias = false, has_writable = false;
    survey->gives_away = ARENA_ARRAY(arena, bool, target->argument_count);
    for (uint32_t i = 0; i < source->argument_count; i++) {
        const AttrSet *sets[2] = {attr_list_parameter(before, i), attr_list_parameter(after, i)};
        compare_sets(arena, survey, sets[0], sets[1], false, survey->sides[false].is_private[i]);
        survey->risks_address |= evident_risks_address(arena, target, i);
        survey->gives_away[i] =
            attr_has(sets[0], ATTR_WRITABLE) &&
            !evident_of_parameter(
                arena, target, i,
                &(Attr){.kind = ATTR_CAPTURES, .number = CAPTURE_ALL & ~CAPTURE_PROVENANCE});
        survey->source_may_break |=
            evident_risks_address(arena, source, i) || attr_has(sets[0], ATTR_INITIALIZES);
        gains_noalias |= attr_has(sets[1], ATTR_NOALIAS) && !attr_has(sets[0], ATTR_NOALIAS);
        has_writable |= attr_has(sets[1], ATTR_WRITABLE);
        if (attr_has(sets[1], ATTR_INITIALIZES))
            survey->refusal = "the initializes attribute is not modelled";
        if (attr_has(sets[0], ATTR_BYVAL) &&
            attr_number(sets[0], ATTR_ALIGN, 0) != attr_number(sets[1], ATTR_ALIGN, 0))
            survey->refusal = "the functions differ in the alignment of a byval parameter";
    }
    // "writable": its bytes count as stored to on entry.
    if (gains_noalias && has_writable)
        survey->refusal = "a new noalias attribute beside a writable parameter is not modelled";
    if (!same_text(source->convention, target->convention) || !same_text(source->gc, target->gc))
        survey->refusal = "the functions differ in their calling convention or collector";
    if (source->personality && target->personality && source->personality != target->personality)
        survey->refusal = "the functions differ in their personality";
    survey->source_may_break |= evident_risks_noalias(arena, source);
    survey->risks_noalias = evident_risks_noalias(arena, target);
    if (source->prefix != target->prefix)
        survey->refusal = "the functions differ in their prefix data";
    if (source->prologue || target->prologue || function_has_attr(source, ATTR_NAKED) ||
        function_has_attr(source, ATTR_PRESPLITCOROUTINE))
        survey->refusal = "prologues, naked functions and coroutines are not modelled";
}

const Survey *survey_question(Arena *arena, const Question *question) {
    Survey *survey = ARENA_NEW(arena, Survey);
    InstrList sources = survey_side(arena, question->source, &survey->sides[true]);
    InstrList targets = survey_side(arena, question->target, &survey->sides[false]);
    survey->keeps_sites = list_sites(arena, question->source, &survey->source_sites) ==
                          list_sites(arena, question->target, &(Map){0});
    pair_allocations(survey, targets, sources);
    compare_definitions(arena, survey, question->source, question->target);
    compare_float_modes(survey, question->source, question->target);
    if (needs_tags(question->source) || needs_tags(question->target))
        assign_tags(arena, survey, question->source);
    return survey;
}
