// Attributes. For an older LLVM, one that it lacks is respelt where that is exact, and left out
// where it is a promise or a hint, since the function then only has less undefined behaviour.
#include "core/text/printer.h"

#include <inttypes.h>

static int known_since(AttrKind kind) {
    switch (kind) {
    case ATTR_SKIPPROFILE:
        return 16;
    case ATTR_NOFPCLASS:
        return 17;
    case ATTR_WRITABLE:
    case ATTR_DEAD_ON_UNWIND:
    case ATTR_OPTDEBUG:
    case ATTR_CORO_ONLY_DESTROY_WHEN_COMPLETE:
        return 18;
    case ATTR_RANGE:
    case ATTR_INITIALIZES:
    case ATTR_HYBRID_PATCHABLE:
    case ATTR_SANITIZE_NUMERICAL_STABILITY:
        return 19;
    case ATTR_NOEXT:
    case ATTR_CORO_ELIDE_SAFE:
    case ATTR_NODIVERGENCESOURCE:
    case ATTR_SANITIZE_TYPE:
    case ATTR_SANITIZE_REALTIME:
    case ATTR_SANITIZE_REALTIME_BLOCKING:
        return 20;
    case ATTR_CAPTURES:
    case ATTR_DEAD_ON_RETURN:
        return 21;
    case ATTR_NOCREATEUNDEFORPOISON:
    case ATTR_SANITIZE_ALLOC_TOKEN:
        return 22;
    default:
        return 0;
    }
}

static void put_mask(Printer *printer, const MaskWord *words, uint64_t mask,
                     const char *separator) {
    if (!mask)
        put(printer, "none");
    for (; words->name; words++) {
        if ((mask & words->bits) != words->bits)
            continue;
        mask &= ~(uint64_t)words->bits;
        put(printer, words->name);
        put(printer, mask ? separator : "");
    }
}

static void put_captures(Printer *printer, uint64_t captures) {
    uint64_t others = captures & low_mask(CAPTURE_RESULT_SHIFT),
             result = captures >> CAPTURE_RESULT_SHIFT;
    if (others || !result)
        put_mask(printer, spelling_captures, others, ", ");
    if (result != others) {
        put(printer, others ? ", ret: " : "ret: ");
        put_mask(printer, spelling_captures, result, ", ");
    }
}

// An older LLVM counts errno as other memory, and a target's memory as inaccessible.
static uint32_t readable_effects(int version, uint32_t effects) {
    uint32_t target =
        memory_access(effects, LOCATION_TARGET0) | memory_access(effects, LOCATION_TARGET1);
    if (version < 22 && target != memory_access(effects, LOCATION_OTHER))
        effects |= MEMORY_AT(LOCATION_INACCESSIBLE, target);
    if (version < 21)
        effects |= MEMORY_AT(LOCATION_OTHER, memory_access(effects, LOCATION_ERRNO));
    return effects;
}

static void put_memory(Printer *printer, uint32_t effects) {
    effects = readable_effects(printer->version, effects);
    int end = printer->version < 21   ? LOCATION_ERRNO
              : printer->version < 22 ? LOCATION_OTHER
                                      : LOCATION_COUNT;
    uint32_t other = memory_access(effects, LOCATION_OTHER), written = other != 0;
    if (other)
        put(printer, spelling_accesses[other]);
    for (int location = 0; location < end; location++) {
        uint32_t access = memory_access(effects, (MemoryLocation)location);
        if (access == other)
            continue;
        put_comma(printer, written++);
        buffer_printf(printer->out, "%s: %s", spelling_locations[location],
                      spelling_accesses[access]);
    }
    if (!written)
        put(printer, "none");
}

static void put_old_memory(Printer *printer, uint32_t effects) {
    static const char *const accesses[] = {" readnone", " readonly", " writeonly", ""};
    effects = readable_effects(printer->version, effects);
    uint32_t argument = memory_access(effects, LOCATION_ARGUMENT),
             hidden = memory_access(effects, LOCATION_INACCESSIBLE),
             other = memory_access(effects, LOCATION_OTHER);
    put(printer, accesses[argument | hidden | other]);
    if (!other && (argument || hidden))
        put(printer, !hidden    ? " argmemonly"
                     : argument ? " inaccessiblemem_or_argmemonly"
                                : " inaccessiblememonly");
}

static void put_payload(Printer *printer, const Attr *attr) {
    switch (attr->kind) {
    case ATTR_MEMORY:
        put_memory(printer, (uint32_t)attr->number);
        break;
    case ATTR_CAPTURES:
        put_captures(printer, attr->number);
        break;
    case ATTR_NOFPCLASS:
        put_mask(printer, spelling_float_classes, attr->number, " ");
        break;
    case ATTR_RANGE:
        put_type(printer, attr->type);
        put_char(printer, ' ');
        wide_print(printer->out, attr->low, true);
        put(printer, ", ");
        wide_print(printer->out, attr->high, true);
        break;
    case ATTR_ALLOCSIZE:
    case ATTR_VSCALE_RANGE:
        put_number(printer, attr->number >> 32);
        if ((uint32_t)attr->number != UINT32_MAX)
            buffer_printf(printer->out, ",%" PRIu32, (uint32_t)attr->number);
        break;
    default:
        if (attr->type)
            put_type(printer, attr->type);
        else if (attr->text)
            put(printer, attr->text);
        else
            put_number(printer, attr->number);
    }
}

static void put_attr(Printer *printer, const Attr *attr, bool in_group) {
    if (attr->kind == ATTR_STRING) {
        put_char(printer, ' ');
        put_string(printer, attr->key);
        if (attr->text) {
            put_char(printer, '=');
            put_string(printer, attr->text);
        }
        return;
    }
    const AttrInfo *info = &attr_table[attr->kind];
    if (printer->version < known_since(attr->kind)) {
        if (attr->kind == ATTR_CAPTURES && attr->number == CAPTURE_NONE)
            put(printer, " nocapture");
        if (info->role != ROLE_HINT && info->role != ROLE_PROMISE)
            printer_require(printer, known_since(attr->kind), info->name);
        return;
    }
    if (attr->kind == ATTR_MEMORY && printer->version < 16) {
        put_old_memory(printer, (uint32_t)attr->number);
        return;
    }
    put_char(printer, ' ');
    put(printer, info->name);
    if (attr->kind == ATTR_ALIGN || (attr->kind == ATTR_ALIGNSTACK && in_group)) {
        put_char(printer, in_group ? '=' : ' ');
        put_number(printer, attr->number);
    } else if (info->payload != PAYLOAD_PLAIN && (attr->kind != ATTR_UWTABLE || attr->text)) {
        put_char(printer, '(');
        put_payload(printer, attr);
        put_char(printer, ')');
    }
}

void put_attrs(Printer *printer, const AttrSet *set) {
    for (uint32_t i = 0; set && i < set->count; i++)
        put_attr(printer, &set->items[i], false);
}

void put_function_attrs(Printer *printer, const AttrSet *set) {
    if (!set)
        return;
    if (!printer->whole_module) {
        put_attrs(printer, set);
        return;
    }
    put(printer, " #");
    put_numbered(printer, &printer->groups, set->id, set);
}

void put_attr_groups(Printer *printer) {
    for (uint32_t i = 0; i < printer->groups.order.count; i++) {
        const AttrSet *set = printer->groups.order.items[i];
        size_t start = printer->out->length;
        put(printer, i ? "attributes #" : "\nattributes #");
        put_number(printer, i);
        put(printer, " = {");
        size_t empty = printer->out->length;
        for (uint32_t j = 0; j < set->count; j++)
            put_attr(printer, &set->items[j], true);
        // LLVM refuses an empty group, but takes an undefined one as empty.
        if (printer->out->length == empty)
            printer->out->length = start;
        else
            put(printer, " }\n");
    }
}
