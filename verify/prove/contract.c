#include "verify/prove/contract.h"

#include "verify/gc/collector.h"
#include "verify/prove/evident.h"
#include "verify/prove/pairing.h"

// ---- Attributes

static bool attr_implies(const Attr *given, const Attr *wanted) {
    if (!given)
        return false;
    switch (wanted->kind) {
    case ATTR_ALIGN:
    case ATTR_DEREFERENCEABLE:
    case ATTR_DEREFERENCEABLE_OR_NULL:
        return given->number >= wanted->number;
    case ATTR_MEMORY:
    case ATTR_CAPTURES:
        return !(given->number & ~wanted->number);
    default:
        return attr_equal(given, wanted);
    }
}

static const Attr *find_like(const AttrSet *set, const Attr *attr) {
    return attr->kind == ATTR_STRING ? attr_find_string(set, attr->key)
                                     : attr_find(set, attr->kind);
}

static AttrRole role_of(const Attr *attr) {
    if (attr->kind != ATTR_STRING)
        return attr_table[attr->kind].role;
    // The statepoint rewrite turns these into operands, which only the stack map shows.
    bool directs_rewrite = !strncmp(attr->key, "statepoint-", strlen("statepoint-")) ||
                           !strcmp(attr->key, "deopt-lowering");
    return directs_rewrite ? ROLE_HINT : ROLE_OTHER;
}

static const char *name_of(const Attr *attr) {
    return attr->kind == ATTR_STRING ? attr->key : attr_table[attr->kind].name;
}

// `declared` holds for the source too. With `may_drop`, only the ABI must stay.
static const char *compare_sets(const AttrSet *source, const AttrSet *target,
                                const AttrSet *declared, bool may_drop) {
    if (source == target)
        return NULL;
    for (uint32_t i = 0; target && i < target->count; i++) {
        const Attr *attr = &target->items[i];
        if (role_of(attr) == ROLE_HINT || (attr->kind == ATTR_ALIGN && attr->number == 1))
            continue;
        if (!attr_implies(find_like(source, attr), attr) &&
            (role_of(attr) != ROLE_PROMISE || !attr_implies(find_like(declared, attr), attr)))
            return name_of(attr);
    }
    for (uint32_t i = 0; source && i < source->count; i++) {
        const Attr *attr = &source->items[i], *kept = find_like(target, attr);
        // The alignment of what is passed by value is part of how it is passed.
        bool is_abi =
            role_of(attr) == ROLE_ABI || (attr->kind == ATTR_ALIGN && attr_has(source, ATTR_BYVAL));
        if ((is_abi || (role_of(attr) == ROLE_OTHER && !may_drop)) &&
            !(kept && attr_equal(attr, kept)))
            return name_of(attr);
    }
    return NULL;
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && !strcmp(a, b));
}

enum { OF_FUNCTION = -2, OF_RESULT = -1 };

// `place` is one of those, or the index of a parameter.
static const char *compare_own_sets(Arena *arena, const AttrSet *source, const AttrSet *target,
                                    const Function *function, int64_t place) {
    const AttrSet *evident = NULL;
    for (uint32_t i = 0; source != target && target && i < target->count; i++) {
        const Attr *attr = &target->items[i];
        if (role_of(attr) == ROLE_PROMISE && !attr_implies(find_like(source, attr), attr) &&
            (place == OF_FUNCTION ? evident_of_function(arena, function, attr)
             : place == OF_RESULT ? evident_of_result(arena, function, attr)
                                  : evident_of_parameter(arena, function, (uint32_t)place, attr)))
            evident = attr_with(function_module(function), evident, *attr);
    }
    return compare_sets(source, target, evident, false);
}

const char *contract_compare_functions(Arena *arena, const Function *source,
                                       const Function *target) {
    const AttrList *from = &source->global.attrs, *to = &target->global.attrs;
    if (!same_text(source->convention, target->convention))
        return "calling convention";
    if (source->personality != target->personality || source->prefix != target->prefix ||
        source->prologue != target->prologue)
        return "personality, prefix or prologue";
    if (!same_text(source->gc, target->gc))
        return "gc";
    const char *change = compare_own_sets(arena, from->function, to->function, target, OF_FUNCTION);
    change = change ? change : compare_own_sets(arena, from->result, to->result, target, OF_RESULT);
    for (uint32_t i = 0; !change && i < source->argument_count; i++)
        change = compare_own_sets(arena, attr_list_parameter(from, i), attr_list_parameter(to, i),
                                  target, i);
    return change;
}

const char *contract_compare_calls(const Instr *source, const Instr *target) {
    static const AttrList none;
    const CallInfo *from = source->call, *to = target->call;
    bool wrapped = instr_intrinsic(target) == INTRINSIC_GC_STATEPOINT &&
                   instr_intrinsic(source) != INTRINSIC_GC_STATEPOINT;
    if (!same_text(from->convention, to->convention))
        return "calling convention";
    if (from->tail != to->tail && (to->tail != TAIL_NONE || (from->tail != TAIL_TAIL && !wrapped)))
        return "tail";
    if (target->flags & ~source->flags)
        return "fast-math flag";
    const Function *callee = call_callee(source);
    const AttrList *declared = callee ? &callee->global.attrs : &none;
    // "Operand Bundles": they override the memory(...) of the callee, but not that of the call.
    const AttrSet *bounds = from->bundle_count ? attr_without(source->value.type->module,
                                                              declared->function, ATTR_MEMORY)
                                               : declared->function;
    const char *change = compare_sets(from->attrs.function, to->attrs.function, bounds, wrapped);
    if (!change && !wrapped)
        change = compare_sets(from->attrs.result, to->attrs.result, declared->result, false);
    uint32_t first = wrapped ? gc_call_view(target).arguments.first - 1 : 0;
    for (uint32_t i = 0; !change && i < from->argument_count; i++)
        change = compare_sets(attr_list_parameter(&from->attrs, i),
                              attr_list_parameter(&to->attrs, first + i),
                              attr_list_parameter(declared, i), false);
    return change ? change : contract_compare_metadata(source, target, ABOUT_ALL);
}

bool contract_adds_nothing(const Instr *call) {
    const Function *callee = call_callee(call);
    return callee && call->call->tail == TAIL_NONE &&
           same_text(call->call->convention, callee->convention) &&
           !compare_sets(NULL, call->call->attrs.function, callee->global.attrs.function, false);
}

bool contract_site_promises(const Instr *call) {
    const Function *callee = call_callee(call);
    const AttrSet *site = call->call->attrs.function;
    for (uint32_t i = 0; callee && site && i < site->count; i++)
        if (role_of(&site->items[i]) == ROLE_PROMISE &&
            !attr_implies(find_like(callee->global.attrs.function, &site->items[i]),
                          &site->items[i]))
            return true;
    // The statepoint rewrite gives relocations a convention of their own.
    return !callee || (!same_text(call->call->convention, callee->convention) &&
                       callee->intrinsic != INTRINSIC_GC_RELOCATE);
}

const char *contract_compare_results(const Instr *source, const Instr *projection) {
    const Function *callee = call_callee(source);
    const char *change = compare_sets(source->call->attrs.result, projection->call->attrs.result,
                                      callee ? callee->global.attrs.result : NULL, false);
    if (projection->flags & ~source->flags)
        return "fast-math flag";
    return change ? change : contract_compare_metadata(source, projection, ABOUT_ALL);
}

// ---- Metadata

// 0 where it promises nothing.
static MetadataTopic topic_of(const Instr *instr, uint32_t kind) {
    static const char *const harmless[] = {
        "annotation", "heapallocsite", "make.implicit", "nosanitize",    "srcloc",
        "memprof",    "callsite",      "pcsections",    "unpredictable", "is_base_value"};
    switch (kind) {
    case MD_DBG:
    case MD_PROF:
    case MD_NONTEMPORAL:
    case MD_ASSIGN_ID:
    case MD_LOOP:
        return 0;
    case MD_FPMATH:
    case MD_RANGE:
    case MD_NONNULL:
    case MD_ALIGN:
        return ABOUT_VALUE;
    case MD_NOUNDEF:
        return ABOUT_DEFINED;
    case MD_DEREFERENCEABLE:
    case MD_DEREFERENCEABLE_OR_NULL:
        return ABOUT_POINTEE;
    case MD_TBAA:
    case MD_TBAA_STRUCT:
        return ABOUT_TYPE;
    case MD_ALIAS_SCOPE:
    case MD_NOALIAS:
        return ABOUT_SCOPE;
    default:
        break;
    }
    if (kind < MD_KNOWN_COUNT)
        return ABOUT_OTHER;
    const char *name = attachment_kind_name(instr->value.type->module, kind);
    for (size_t i = 0; i < COUNT_OF(harmless); i++)
        if (!strcmp(name, harmless[i]))
            return 0;
    return !strcmp(name, "nofpclass") ? ABOUT_VALUE : ABOUT_OTHER;
}

bool contract_has_metadata(const Instr *instr, MetadataTopic topic) {
    for (const Attachment *at = instr->attachments; at; at = at->next)
        if (topic_of(instr, at->kind) & topic)
            return true;
    return false;
}

bool contract_is_about_contents(const Instr *access) {
    for (const Attachment *at = access->attachments; at; at = at->next)
        if (at->kind == MD_INVARIANT_GROUP ||
            (at->kind >= MD_KNOWN_COUNT && topic_of(access, at->kind)))
            return true;
    return false;
}

static bool same_metadata(const Metadata *source, const Metadata *target) {
    return source && target && metadata_equal(source, target);
}

static uint64_t number_in(const Metadata *node) {
    const Wide *number = node && node->kind == METADATA_VALUE ? const_as_int(node->value) : NULL;
    return number ? MIN(wide_saturate(*number), UINT32_MAX) : UINT32_MAX;
}

// Which operand of a tag says that the memory is constant. Newer tags have a size before it.
static uint32_t constant_operand(const Metadata *tag) {
    const Metadata *base = tag->count ? tag->operands[0] : NULL;
    return 3U + (base && base->kind == METADATA_TUPLE && base->count && base->operands[0] &&
                 base->operands[0]->kind == METADATA_TUPLE);
}

bool contract_claims_constant(const Instr *access) {
    const Metadata *tag = instr_metadata(access, MD_TBAA);
    return tag && tag->kind == METADATA_TUPLE && constant_operand(tag) < tag->count &&
           number_in(tag->operands[constant_operand(tag)]);
}

// The target's tag is the source's, perhaps without its claim that the memory is constant.
static bool tag_implies(const Metadata *source, const Metadata *target) {
    if (source == target || !source || !target || source->kind != METADATA_TUPLE ||
        target->kind != METADATA_TUPLE || target->count < 3 || target->count > source->count)
        return same_metadata(source, target);
    for (uint32_t i = 0; i < target->count; i++)
        if (!same_metadata(source->operands[i], target->operands[i]) &&
            (i != constant_operand(source) || number_in(target->operands[i])))
            return false;
    return true;
}

const char *contract_compare_metadata(const Instr *source, const Instr *target,
                                      MetadataTopic topic) {
    for (const Attachment *at = target->attachments; at; at = at->next)
        if ((topic_of(target, at->kind) & topic) &&
            !(source && (at->kind == MD_TBAA ? tag_implies : same_metadata)(
                            instr_metadata(source, at->kind), at->node)))
            return attachment_kind_name(target->value.type->module, at->kind);
    return NULL;
}

// The source's access gives those bytes that type, as a whole or as one field of !tbaa.struct.
static bool has_type(const Instr *source, uint64_t offset, uint64_t size, const Metadata *tag) {
    if (tag_implies(instr_metadata(source, MD_TBAA), tag))
        return true;
    const Metadata *fields = instr_metadata(source, MD_TBAA_STRUCT);
    for (uint32_t i = 0; fields && i + 2 < fields->count; i += 3) {
        uint64_t start = number_in(fields->operands[i]);
        if (start <= offset && offset + size <= start + number_in(fields->operands[i + 1]))
            return same_metadata(fields->operands[i + 2], tag);
    }
    return false;
}

const char *contract_compare_accesses(const Instr *source, const Instr *target, uint64_t offset,
                                      uint64_t size) {
    for (const Attachment *at = target->attachments; at; at = at->next) {
        if (!(topic_of(target, at->kind) & ABOUT_ACCESS))
            continue;
        bool holds = source != NULL;
        if (holds && at->kind == MD_TBAA) {
            holds = has_type(source, offset, size, at->node);
        } else if (holds && at->kind == MD_TBAA_STRUCT) {
            Metadata *const *fields = at->node->operands;
            for (uint32_t i = 0; holds && i + 2 < at->node->count; i += 3) {
                uint64_t start = number_in(fields[i]);
                holds = start >= size ||
                        has_type(source, offset + start,
                                 MIN(number_in(fields[i + 1]), size - start), fields[i + 2]);
            }
        } else if (holds) {
            holds = same_metadata(instr_metadata(source, at->kind), at->node);
        }
        if (!holds)
            return attachment_kind_name(target->value.type->module, at->kind);
    }
    return NULL;
}

// ---- Progress

static bool has_property(const Instr *terminator, const char *name) {
    const Metadata *id = instr_metadata(terminator, MD_LOOP);
    for (uint32_t i = 0; id && id->kind == METADATA_TUPLE && i < id->count; i++) {
        const Metadata *property = id->operands[i];
        const Metadata *key = property && property->kind == METADATA_TUPLE && property->count
                                  ? property->operands[0]
                                  : NULL;
        if (key && key->kind == METADATA_STRING && !strcmp(key->text, name))
            return true;
    }
    return false;
}

static const char progress[] = "llvm.loop.mustprogress";

// Both sides run block for block, and the target marks no branch that the source does not.
static bool marks_match(const Product *product, bool *any) {
    bool match = true;
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        const BlockSpan *runs = product->blocks.items[i]->runs;
        match &= runs[SOURCE].count == runs[TARGET].count;
        for (uint32_t k = 0; k < runs[TARGET].count; k++) {
            const Block *target = runs[TARGET].items[k];
            match = match && runs[SOURCE].items[k]->value.id == target->value.id;
            if (!has_property(target->last, progress))
                continue;
            *any = true;
            match = match && has_property(runs[SOURCE].items[k]->last, progress);
        }
    }
    return match;
}

// By the id of a block of the target: somewhere it runs beside no marked block of the source.
static const bool *find_new_marks(Product *product) {
    bool *is_new = ARENA_ARRAY(product->graph.arena, bool, product->question->target->block_count);
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        const BlockSpan *runs = product->blocks.items[i]->runs;
        bool is_marked = false;
        for (uint32_t k = 0; k < runs[SOURCE].count; k++)
            is_marked |= has_property(runs[SOURCE].items[k]->last, progress);
        for (uint32_t k = 0; k < runs[TARGET].count; k++)
            is_new[runs[TARGET].items[k]->value.id] |= !is_marked;
    }
    return is_new;
}

static const Loop *common_loop(const Loop *a, const Loop *b) {
    while (a && !loop_contains_loop(a, b))
        a = a->parent;
    return a;
}

// A run that stays in a loop of the target for ever passes only decisions within that loop. The
// source then stays in the innermost of its loops that holds all the partners of those decisions.
static bool loops_match(Product *product) {
    const LoopForest *source = product_side_loops(product, SOURCE);
    const LoopForest *target = product_side_loops(product, TARGET);
    Arena *arena = product->graph.arena;
    const Loop **partners = ARENA_ARRAY(arena, const Loop *, target->loops.count);
    bool *reached = ARENA_ARRAY(arena, bool, target->loops.count);
    const bool *is_new = find_new_marks(product);
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        const ProductBlock *block = product->blocks.items[i];
        const BlockSpan *runs = block->runs;
        if (!runs[SOURCE].count || !runs[TARGET].count || !block->successors.count)
            continue;
        const Loop *partner = loop_of(source, span_last(runs[SOURCE]));
        for (const Loop *loop = loop_of(target, span_last(runs[TARGET])); loop;
             loop = loop->parent) {
            const Loop *merged =
                reached[loop->index] ? common_loop(partners[loop->index], partner) : partner;
            if (reached[loop->index] && merged == partners[loop->index])
                break;
            partners[loop->index] = merged;
            reached[loop->index] = true;
        }
    }
    FOR_EACH_BLOCK (block, product->question->target) {
        if (!has_property(block->last, progress))
            continue;
        for (uint32_t i = 0; i < instr_successor_count(block->last); i++) {
            const Block *header = instr_successor(block->last, i);
            const Loop *loop = loop_of(target, header);
            if (!loop || loop->header != header || !loop_contains(target, loop, block) ||
                !reached[loop->index])
                continue;
            // What a mark on only some latches means is open, so it must stay as it is.
            if (!loop_must_progress(target, loop) && !is_new[block->value.id])
                continue;
            const Loop *partner = partners[loop->index];
            while (partner && !loop_must_progress(source, partner))
                partner = partner->parent;
            if (!partner)
                return false;
        }
    }
    return true;
}

bool contract_keeps_parallel_accesses(const Question *question) {
    FOR_EACH_BLOCK (block, question->target) {
        if (!has_property(block->last, "llvm.loop.parallel_accesses"))
            continue;
        const Block *origin = question->source->first;
        while (origin && !same_metadata(instr_metadata(origin->last, MD_LOOP),
                                        instr_metadata(block->last, MD_LOOP)))
            origin = origin->next;
        if (!origin)
            return false;
    }
    return true;
}

static bool keeps_progress(Product *product) {
    const Function *source = product->question->source;
    bool any = false;
    return function_has_attr(source, ATTR_MUSTPROGRESS) ||
           function_has_attr(source, ATTR_WILLRETURN) || marks_match(product, &any) || !any ||
           loops_match(product);
}

const char *contract_compare_loops(Product *product) {
    return keeps_progress(product)
               ? NULL
               : "a loop of the target must make progress, but not the source's";
}
