// Titles in quotes are sections of the Language Reference. In doubt, the source has broken its
// promise and the target has kept it.
#include "verify/interp/aliasing.h"

#include "verify/interp/access.h"
#include "verify/interp/world.h"

#include <stdlib.h>

enum { TYPE_DEPTH_LIMIT = 256, LOGGED_BYTE_LIMIT = 1 << 20 };

// The accesses of one byte by one instruction through one provenance.
typedef struct Entry {
    struct Entry *next;
    const Instr *instr;
    const Metadata *tag; // !tbaa
    uint32_t through;
    bool wrote;
    uint64_t time; // of the latest
} Entry;

struct AccessLog {
    Map bytes;  // by address
    Map scopes; // by id: when each was last declared
    Map starts; // by the address of a slot: when its lifetime last began
    uint64_t time;
};

uint8_t aliasing_forbidden(const Function *function, MemoryLocation location) {
    uint64_t effects = attr_number(function->global.attrs.function, ATTR_MEMORY, MEMORY_ANY);
    return (uint8_t)(ACCESS_ANY & ~memory_access((uint32_t)effects, location));
}

// Promises about one access that have no rule here.
static bool is_unmodelled_promise(Module *module, uint32_t kind) {
    const char *name = kind < MD_KNOWN_COUNT ? "" : attachment_kind_name(module, kind);
    return !strcmp(name, "captures") || !strcmp(name, "noalias.addrspace") ||
           !strcmp(name, "nofpclass");
}

bool aliasing_needs_log(const Function *function) {
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (attr_has(attr_list_parameter(&function->global.attrs, i), ATTR_NOALIAS))
            return true;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            for (const Attachment *item = instr->attachments; item; item = item->next)
                if (item->kind == MD_TBAA || item->kind == MD_TBAA_STRUCT ||
                    item->kind == MD_ALIAS_SCOPE || item->kind == MD_INVARIANT_LOAD ||
                    is_unmodelled_promise(function_module(function), item->kind))
                    return true;
    return false;
}

static const Metadata *child(const Metadata *node, uint32_t index) {
    return node && node->kind == METADATA_TUPLE && index < node->count ? node->operands[index]
                                                                       : NULL;
}

static bool is_tuple(const Metadata *node) {
    return node && node->kind == METADATA_TUPLE;
}

static uint64_t number(const Metadata *node) {
    const Wide *value = node && node->kind == METADATA_VALUE ? const_as_int(node->value) : NULL;
    return value ? wide_saturate(*value) : 0;
}

// "Global Variables": a constant with unnamed_addr may share the address of another.
static bool compares_insignificant_address(const Instr *instr) {
    for (uint32_t i = 0; instr->opcode == OP_ICMP && i < 2; i++) {
        const Global *global = value_as_global(instr_operand(instr, i));
        if (global && global->significance != ADDRESS_NAMED &&
            (global->is_constant || global->kind == GLOBAL_FUNCTION) &&
            !const_is(instr_operand(instr, !i), CONST_ZERO))
            return true;
    }
    return false;
}

const char *aliasing_unmodelled(const Function *function) {
    const Attr *denormals = attr_find_string(function->global.attrs.function, "denormal-fp-math");
    if (function_has_attr(function, ATTR_STRICTFP) ||
        attr_find_string(function->global.attrs.function, "denormal-fp-math-f32") ||
        (denormals && denormals->text && strcmp(denormals->text, "ieee,ieee") != 0))
        return "the floating-point environment is not modelled";
    static const char *const relaxed_math[] = {"unsafe-fp-math", "no-nans-fp-math",
                                               "no-infs-fp-math", "no-signed-zeros-fp-math"};
    for (size_t i = 0; i < COUNT_OF(relaxed_math); i++) {
        const Attr *attr = attr_find_string(function->global.attrs.function, relaxed_math[i]);
        if (attr && attr->text && strcmp(attr->text, "true") == 0)
            return "the function's fast-math attributes are not modelled";
    }
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (compares_insignificant_address(instr))
                return "the address of a constant that may be merged is compared";
            for (const Attachment *item = instr->attachments; item; item = item->next) {
                if (item->kind == MD_INVARIANT_GROUP || item->kind == MD_ACCESS_GROUP ||
                    item->kind == MD_FPMATH)
                    return "a promise in metadata is not modelled";
                if (item->kind == MD_TBAA && is_tuple(child(child(item->node, 0), 0)))
                    return "the new format of !tbaa is not modelled";
                // LLVM's reader makes a type of its own out of such a tag.
                if (item->kind == MD_TBAA && !is_tuple(child(item->node, 0)) &&
                    item->node->count == 3)
                    return "the oldest format of !tbaa is not modelled";
            }
        }
    }
    return NULL;
}

void aliasing_start_log(Machine *machine) {
    machine->log = ARENA_NEW(&machine->arena, AccessLog);
    machine->memory.windowless = true;
}

static const AttrSet *view_attrs(const Machine *machine, const Function *function,
                                 uint32_t provenance) {
    const Object *view = machine_object(machine, provenance);
    return view->kind == OBJECT_KIND_VIEW
               ? attr_list_parameter(&function->global.attrs, view->maker->id)
               : NULL;
}

const AttrSet *aliasing_parameter_attrs(const Machine *machine, const Cell *pointer) {
    return view_attrs(machine, machine->frame->code->function, pointer->object);
}

// ---- "'tbaa' Metadata"

static bool same_type(const Metadata *a, const Metadata *b) {
    return a == b || (a && b && metadata_equal(a, b));
}

// A tag of the oldest form is a type.
static const Metadata *tag_type(const Metadata *tag, uint32_t which) {
    return is_tuple(child(tag, 0)) ? child(tag, which) : tag;
}

static uint64_t tag_offset(const Metadata *tag) {
    return is_tuple(child(tag, 0)) ? number(child(tag, 2)) : 0;
}

// The field at an offset, which becomes the offset in that field; of a scalar, its parent.
static const Metadata *descend(const Metadata *type, uint64_t *offset) {
    if (type->count <= 3) {
        *offset -= MIN(*offset, number(child(type, 2)));
        return is_tuple(child(type, 1)) ? child(type, 1) : NULL;
    }
    uint32_t field = 1;
    while (field + 3 < type->count && number(child(type, field + 3)) <= *offset)
        field += 2;
    *offset -= MIN(*offset, number(child(type, field + 1)));
    return is_tuple(child(type, field)) ? child(type, field) : NULL;
}

// Whether `inner`'s base type lies on the path of `outer`. `root` gets the end of the path.
static bool encloses(const Metadata *outer, const Metadata *inner, bool exactly,
                     const Metadata **root) {
    uint64_t offset = tag_offset(outer);
    const Metadata *type = tag_type(outer, 0);
    for (uint32_t depth = 0; type && depth < TYPE_DEPTH_LIMIT; depth++) {
        if (same_type(type, tag_type(inner, 0)) && (!exactly || offset == tag_offset(inner)))
            return true;
        *root = type;
        type = descend(type, &offset);
    }
    return false;
}

static bool types_are_apart(const Metadata *a, const Metadata *b, bool strictly) {
    const Metadata *roots[2] = {NULL, NULL};
    return a && b && a != b && !encloses(a, b, strictly, &roots[0]) &&
           !encloses(b, a, strictly, &roots[1]) && same_type(roots[0], roots[1]);
}

// "'tbaa.struct' Metadata" gives each field of a copy its tag.
static const Metadata *tag_at(const Instr *instr, uint64_t offset) {
    const Metadata *fields = instr_metadata(instr, MD_TBAA_STRUCT);
    for (uint32_t i = 0; fields && i + 2 < fields->count; i += 3)
        if (offset - number(child(fields, i)) < number(child(fields, i + 1)))
            return child(fields, i + 2);
    return instr_metadata(instr, MD_TBAA);
}

static bool is_invariant(const Entry *entry) {
    return instr_metadata(entry->instr, MD_INVARIANT_LOAD) ||
           number(child(entry->tag, is_tuple(child(entry->tag, 0)) ? 3 : 2)) == 1;
}

// ---- "'noalias' and 'alias.scope' Metadata"

void aliasing_declare_scopes(Machine *machine, const Metadata *scopes) {
    AccessLog *log = machine->log;
    for (uint32_t i = 0; log && is_tuple(child(scopes, i)); i++)
        map_put(&machine->arena, &log->scopes, child(scopes, i)->id,
                (void *)(uintptr_t)++log->time);
}

static bool lists(const Metadata *list, const Metadata *scope) {
    for (uint32_t i = 0; i < list->count; i++)
        if (same_type(child(list, i), scope))
            return true;
    return false;
}

// A scope that was declared anew since the earlier access is another scope.
static bool scopes_are_apart(const AccessLog *log, const Instr *a, const Instr *b, uint64_t since) {
    const Metadata *scopes = instr_metadata(a, MD_ALIAS_SCOPE);
    const Metadata *excluded = instr_metadata(b, MD_NOALIAS);
    for (uint32_t i = 0; excluded && is_tuple(child(scopes, i)); i++) {
        bool all = true;
        for (uint32_t j = 0; all && is_tuple(child(scopes, j)); j++) {
            const Metadata *scope = child(scopes, j);
            all = !same_type(child(scope, 1), child(child(scopes, i), 1)) ||
                  (lists(excluded, scope) && (uintptr_t)map_get(&log->scopes, scope->id) < since);
        }
        if (all)
            return true;
    }
    return false;
}

// The target answers for a noalias only where it has added one.
static bool is_restricted(const Machine *machine, uint32_t provenance) {
    const Question *question = machine->world->question;
    bool in_source = attr_has(view_attrs(machine, question->source, provenance), ATTR_NOALIAS);
    return machine->side == SIDE_SOURCE
               ? in_source
               : !in_source &&
                     attr_has(view_attrs(machine, question->target, provenance), ATTR_NOALIAS);
}

// The promise that two accesses of one byte break, if one of them writes.
static const char *conflict(const Machine *machine, const Entry *earlier, const Entry *later) {
    bool source = machine->side == SIDE_SOURCE;
    bool vague = earlier->through == PROVENANCE_ANY || later->through == PROVENANCE_ANY;
    if (earlier->through != later->through && (source || !vague) &&
        (is_restricted(machine, earlier->through) || is_restricted(machine, later->through)))
        return "a noalias parameter is aliased";
    // What the target loaded too early was poison, and may not have mattered.
    if (!source && !earlier->wrote)
        return NULL;
    if (is_invariant(later) || is_invariant(earlier))
        return "invariant memory is written";
    if (types_are_apart(earlier->tag, later->tag, source))
        return "accesses whose !tbaa types are apart overlap";
    if (scopes_are_apart(machine->log, earlier->instr, later->instr, earlier->time) ||
        scopes_are_apart(machine->log, later->instr, earlier->instr, earlier->time))
        return "accesses whose alias scopes are apart overlap";
    return NULL;
}

void aliasing_begin_lifetime(Machine *machine, const Object *slot) {
    AccessLog *log = machine->log;
    if (log)
        map_put(&machine->arena, &log->starts, slot->address, (void *)(uintptr_t)++log->time);
}

// Accesses before `since` were to an earlier lifetime.
static const char *log_byte(Machine *machine, uint64_t address, Entry access, uint64_t since) {
    AccessLog *log = machine->log;
    Entry *first = map_get(&log->bytes, address);
    Entry *own = NULL;
    for (Entry *entry = first; entry; entry = entry->next) {
        const char *broken = (entry->wrote || access.wrote) && entry->time >= since
                                 ? conflict(machine, entry, &access)
                                 : NULL;
        if (broken)
            return broken;
        if (entry->instr == access.instr && entry->through == access.through &&
            entry->wrote == access.wrote && entry->tag == access.tag)
            own = entry;
    }
    if (own) {
        own->time = access.time;
        return NULL;
    }
    if (log->bytes.count > LOGGED_BYTE_LIMIT)
        machine_fail(machine, STOP_EXHAUSTED, "too much memory is touched to check for aliasing");
    access.next = first;
    map_put(&machine->arena, &log->bytes, address,
            arena_copy(&machine->arena, &access, sizeof(access)));
    return NULL;
}

bool aliasing_check(Machine *machine, const Cell *pointer, const Object *object, uint64_t size,
                    uint32_t access) {
    bool source = machine->side == SIDE_SOURCE;
    uint8_t forbidden = machine_object(machine, pointer->object)->forbidden;
    if (pointer->object == PROVENANCE_ANY && source)
        forbidden = object->forbidden |
                    aliasing_forbidden(machine->frame->code->function, LOCATION_ARGUMENT);
    const char *broken = NULL;
    if (forbidden & access & ACCESS_WRITE)
        broken = "store to memory that the function promises not to write";
    else if ((forbidden & access) && (source || forbidden == ACCESS_ANY))
        broken = "load from memory that the function promises not to read";
    if (machine->log && !broken) {
        const Instr *instr = machine->op->instr;
        for (const Attachment *item = instr->attachments; source && item; item = item->next)
            if (is_unmodelled_promise(machine->module, item->kind))
                machine->unmodelled = "a promise in metadata is not modelled";
        Entry entry = {.instr = instr,
                       .through = pointer->object,
                       .wrote = access & ACCESS_WRITE,
                       .time = ++machine->log->time};
        uint64_t since = (uintptr_t)map_get(&machine->log->starts, object->address);
        for (uint64_t i = 0; i < size && !broken; i++) {
            entry.tag = tag_at(instr, i);
            broken = log_byte(machine, pointer->bits + i, entry, since);
        }
    }
    if (broken && (source || (access & ACCESS_WRITE)))
        machine_fail(machine, STOP_UNDEFINED, broken);
    return !broken;
}

// ---- Parameters

// "writable": its bytes are loaded and stored back on entry, which counts for `noalias`.
static void log_written_back(Machine *machine, const Cell *pointer, const ValuePromises *promises) {
    static const Instr unmarked;
    Entry entry = {.instr = &unmarked, .through = pointer->object, .wrote = true};
    uint64_t size = MAX(promises->dereferenceable, promises->dereferenceable_or_null);
    for (uint64_t i = 0; i < size; i++) {
        const char *broken = log_byte(machine, pointer->bits + i, entry, 0);
        if (broken)
            machine_fail(machine, STOP_UNDEFINED, broken);
    }
}

// Loads from these ranges give poison until they are stored to.
static void forget_initialized(Machine *machine, const Cell *pointer, const char *text) {
    for (int64_t low, high; promises_next_range(&text, &low, &high);) {
        Cell start = {.bits = pointer->bits + low, .object = pointer->object};
        uint64_t size = (uint64_t)high - (uint64_t)low;
        Object *object = access_resolve(machine, &start, size);
        if (!object || object->fill != FILL_INPUT)
            machine_fail(machine, STOP_UNDEFINED, "an initialized range lies outside its object");
        machine_charge(machine, size);
        bytes_set(machine, object, start.bits, poison_byte, size);
    }
}

// "Parameter Attributes"
void aliasing_bind_parameter(Machine *machine, uint32_t index, Cell *pointer) {
    const Function *function = machine->frame->code->function;
    const AttrSet *attrs = attr_list_parameter(&function->global.attrs, index);
    Object *object = machine_object(machine, pointer->object);
    if (pointer->state || object->kind != OBJECT_KIND_SHARED) {
        machine->untraced |= (uint64_t)!pointer->state << MIN(index, 63);
        if (pointer->object == PROVENANCE_ANY && attrs && machine->side == SIDE_SOURCE)
            machine->unmodelled = "a parameter with attributes has no known object";
        return;
    }
    uint8_t forbidden = aliasing_forbidden(function, LOCATION_ARGUMENT);
    forbidden |= attr_has(attrs, ATTR_READNONE) ? ACCESS_ANY : 0;
    forbidden |= attr_has(attrs, ATTR_READONLY) ? ACCESS_WRITE : 0;
    forbidden |= attr_has(attrs, ATTR_WRITEONLY) ? ACCESS_READ : 0;
    if (attrs && machine->side == SIDE_SOURCE) {
        Shared *shared = world_shared(machine->world, object);
        shared->restricted |= attr_has(attrs, ATTR_NOALIAS);
        shared->pinned |= attr_has(attrs, ATTR_NOFREE) || attr_has(attrs, ATTR_SRET);
        // What is passed in the caller's argument area ends with the call.
        shared->abandoned[0] |= attr_has(attrs, ATTR_DEAD_ON_RETURN) ||
                                attr_has(attrs, ATTR_INALLOCA) ||
                                attr_has(attrs, ATTR_PREALLOCATED);
        shared->abandoned[1] |= shared->abandoned[0] || attr_has(attrs, ATTR_DEAD_ON_UNWIND);
        if ((attr_has(attrs, ATTR_WRITABLE) || attr_has(attrs, ATTR_SRET)) && object->constant &&
            !world_unprotect(machine, object))
            machine_fail(machine, STOP_UNDEFINED, "a writable parameter is read-only");
        if (attr_has(attrs, ATTR_INITIALIZES))
            forget_initialized(machine, pointer, attr_find(attrs, ATTR_INITIALIZES)->text);
    }
    bool traced = attr_has(attrs, ATTR_NOALIAS) || attr_has(attrs, ATTR_CAPTURES);
    if (!traced && !forbidden && !object->forbidden)
        return;
    Object *view = memory_object(machine, OBJECT_KIND_VIEW, function->arguments[index]);
    view->base = object;
    view->forbidden = forbidden;
    pointer->object = view->id;
    if (machine->side == SIDE_SOURCE && machine->log && attr_has(attrs, ATTR_WRITABLE))
        log_written_back(machine, pointer, &machine->frame->code->parameter_promises[index]);
}
