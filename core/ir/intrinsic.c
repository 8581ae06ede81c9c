#include "core/ir/module.h"

#include <inttypes.h>

const IntrinsicInfo intrinsic_table[INTRINSIC_COUNT] = {
    {"", "", INTRINSIC_KIND_ARBITRARY},
    {"", "", INTRINSIC_KIND_ARBITRARY},
#define INTRINSIC(id, name, shape, kind) {name, shape, INTRINSIC_KIND_##kind},
#include "core/ir/intrinsic.def"
};

// Tells "memset.p0.i64" from another intrinsic such as "memset.pattern".
static bool is_type_suffix(const char *text) {
    static const char *const words[] = {".nxv", ".bf16",   ".ppcf128", ".s_",
                                        ".sl_", ".isVoid", ".t"};
    if (!*text ||
        (text[0] == '.' && text[1] && strchr("ifpva", text[1]) && text[2] >= '0' && text[2] <= '9'))
        return true;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (!strncmp(text, words[i], strlen(words[i])))
            return true;
    return false;
}

Intrinsic intrinsic_lookup(const char *name) {
    if (strncmp(name, "llvm.", 5) != 0)
        return INTRINSIC_NONE;
    name += 5;
    // The reductions' names up to LLVM 11.
    if (strncmp(name, "experimental.vector.reduce.", 27) == 0)
        name += strlen("experimental.");
    for (Intrinsic id = INTRINSIC_OTHER + 1; id < INTRINSIC_COUNT; id++) {
        const char *stem = intrinsic_table[id].name;
        if (*stem == *name && !strncmp(name, stem, strlen(stem)) &&
            is_type_suffix(name + strlen(stem)))
            return id;
    }
    return INTRINSIC_OTHER;
}

static void mangle(Buffer *out, const Type *type) {
    static const char *const simple[TYPE_INT] = {"isVoid", "f16",      "bf16",  "f32",
                                                 "f64",    "f80",      "f128",  "ppcf128",
                                                 "label",  "Metadata", "token", "x86amx"};
    switch (type->kind) {
    case TYPE_INT:
        buffer_printf(out, "i%u", type->bits);
        break;
    case TYPE_PTR:
        buffer_printf(out, "p%u", type->address_space);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        buffer_printf(out, "%s%" PRIu64,
                      type->kind == TYPE_ARRAY ? "a"
                      : type->scalable         ? "nxv"
                                               : "v",
                      type->count);
        mangle(out, type->element);
        break;
    case TYPE_STRUCT:
        buffer_printf(out, "%s%s", type->name ? "s_" : "sl_", type->name ? type->name : "");
        for (uint64_t i = 0; !type->name && i < type->count; i++)
            mangle(out, type->members[i]);
        buffer_putc(out, 's');
        break;
    case TYPE_FUNCTION:
        buffer_puts(out, "f_");
        mangle(out, type->element);
        for (uint64_t i = 0; i < type->count; i++)
            mangle(out, type->members[i]);
        buffer_puts(out, type->variadic ? "varargf" : "f");
        break;
    case TYPE_TARGET:
        buffer_printf(out, "t%s", type->name);
        for (uint64_t i = 0; i < type->count; i++) {
            buffer_putc(out, '_');
            mangle(out, type->members[i]);
        }
        for (uint32_t i = 0; i < type->number_count; i++)
            buffer_printf(out, "_%u", type->numbers[i]);
        buffer_putc(out, 't');
        break;
    default:
        buffer_puts(out, simple[type->kind]);
    }
}

// Position 0 is the result.
static const Type *type_at(const Type *function, size_t position) {
    return position ? function->members[position - 1] : function->element;
}

void intrinsic_name(Buffer *out, Intrinsic intrinsic, const Type *type) {
    const char *shape = intrinsic_table[intrinsic].shape;
    buffer_printf(out, "llvm.%s", intrinsic_table[intrinsic].name);
    for (size_t i = 0; shape[i] && i <= type->count; i++) {
        bool first_shared = strchr("IFT", shape[i]) && strchr(shape, shape[i]) == shape + i;
        if (first_shared || strchr("PNG", shape[i])) {
            buffer_putc(out, '.');
            mangle(out, type_at(type, i));
        }
    }
}

static bool is_int(const Type *type, uint32_t bits) {
    return type_is_int(type) && type->bits == bits;
}

static bool has_lanes_of(const Type *type, const Type *shared) {
    return type == type_with_scalar(shared, type_scalar(type));
}

static bool letter_fits(char letter, const Type *type, const Type *shared) {
    switch (letter) {
    case 'I':
        return type == shared && type_is_int(type_scalar(type));
    case 'F':
        return type == shared && type_is_float(type_scalar(type));
    case 'T':
        return type == shared;
    case 'e':
        return type_is_vector(shared) && type == shared->element;
    case 'o':
        return type->kind == TYPE_STRUCT && type->count == 2 && type->members[0] == shared &&
               letter_fits('c', type->members[1], shared);
    case 'c':
        return is_int(type_scalar(type), 1) && has_lanes_of(type, shared);
    case 'N':
        return type_is_int(type_scalar(type)) && has_lanes_of(type, shared);
    case 'G':
        return type_is_float(type_scalar(type)) && has_lanes_of(type, shared);
    case 'P':
    case 'p':
        return type_is_ptr(type);
    case 'v':
        return type->kind == TYPE_VOID;
    case 'k':
        return type->kind == TYPE_TOKEN;
    case 'm':
        return type->kind == TYPE_METADATA;
    default:
        return is_int(type, strchr("bB", letter)   ? 1
                            : letter == 'y'        ? 8
                            : strchr("wW", letter) ? 32
                                                   : 64);
    }
}

bool intrinsic_fits(Intrinsic intrinsic, const Type *type) {
    const char *shape = intrinsic_table[intrinsic].shape;
    size_t fixed = strcspn(shape, "*");
    if (!fixed)
        return true;
    if (shape[fixed] ? type->count + 1 < fixed : type->count + 1 != fixed || type->variadic)
        return false;
    size_t shared_at = strcspn(shape, "IFT");
    const Type *shared =
        shape[shared_at] ? type_at(type, shared_at) : type_simple(type->module, TYPE_VOID);
    for (size_t i = 0; i < fixed; i++)
        if (!letter_fits(shape[i], type_at(type, i), shared))
            return false;
    return true;
}

static uint32_t memory_effects(Intrinsic intrinsic) {
    switch (intrinsic_table[intrinsic].kind) {
    case INTRINSIC_KIND_PURE:
    case INTRINSIC_KIND_READS_NOTHING:
        return MEMORY_NONE;
    case INTRINSIC_KIND_MARKER:
    case INTRINSIC_KIND_STOPS:
        return MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY);
    case INTRINSIC_KIND_ON_ARGUMENTS:
        return MEMORY_AT(LOCATION_ARGUMENT, ACCESS_ANY);
    case INTRINSIC_KIND_RETURNS:
    case INTRINSIC_KIND_ARBITRARY:
        return MEMORY_ANY;
    }
    UNREACHABLE();
}

static void add_parameter_attrs(Function *declaration) {
    Module *module = function_module(declaration);
    AttrList *attrs = &declaration->global.attrs;
    Intrinsic intrinsic = declaration->intrinsic;
    const IntrinsicInfo *info = &intrinsic_table[intrinsic];
    bool fills_memory = !strncmp(info->name, "mem", 3);
    for (uint32_t i = 0; i < declaration->argument_count && info->shape[i + 1]; i++) {
        char letter = info->shape[i + 1];
        const AttrSet *set = attr_list_parameter(attrs, i);
        if (strchr("BWQ", letter))
            set = attr_with(module, set, (Attr){.kind = ATTR_IMMARG});
        if (letter == 'P' && info->kind == INTRINSIC_KIND_ON_ARGUMENTS)
            set = attr_with(module, set, (Attr){.kind = ATTR_CAPTURES, .number = CAPTURE_NONE});
        if (letter == 'P' && fills_memory)
            set = attr_with(module, set, (Attr){.kind = i ? ATTR_READONLY : ATTR_WRITEONLY});
        if (intrinsic == INTRINSIC_ASSUME)
            set = attr_with(module, set, (Attr){.kind = ATTR_NOUNDEF});
        attr_list_set_parameter(module, attrs, i, set);
    }
}

void intrinsic_add_attrs(Function *declaration) {
    static const AttrKind well_behaved[] = {ATTR_NOCALLBACK, ATTR_NOFREE, ATTR_WILLRETURN};
    Intrinsic intrinsic = declaration->intrinsic;
    IntrinsicKind kind = intrinsic_table[intrinsic].kind;
    if (intrinsic <= INTRINSIC_OTHER)
        return;
    add_parameter_attrs(declaration);
    if (kind == INTRINSIC_KIND_ARBITRARY)
        return;
    Attr added[8] = {{.kind = ATTR_NOUNWIND}};
    uint32_t count = 1;
    for (size_t i = 0; kind != INTRINSIC_KIND_STOPS && i < COUNT_OF(well_behaved); i++)
        added[count++].kind = well_behaved[i];
    // A volatile copy may synchronize.
    if (strncmp(intrinsic_table[intrinsic].name, "mem", 3) != 0)
        added[count++].kind = kind == INTRINSIC_KIND_STOPS ? ATTR_NORETURN : ATTR_NOSYNC;
    if (kind == INTRINSIC_KIND_PURE)
        added[count++].kind = ATTR_SPECULATABLE;
    if (memory_effects(intrinsic) != MEMORY_ANY)
        added[count++] = (Attr){.kind = ATTR_MEMORY, .number = memory_effects(intrinsic)};
    Module *module = function_module(declaration);
    const AttrSet *written = declaration->global.attrs.function;
    const AttrSet *set = attr_set(module, added, count);
    for (uint32_t i = 0; written && i < written->count; i++)
        if (!attr_has(set, written->items[i].kind))
            set = attr_with(module, set, written->items[i]);
    declaration->global.attrs.function = set;
}

Function *intrinsic_declare(Intrinsic intrinsic, Type *type) {
    Module *module = type->module;
    uint64_t key = (uint64_t)intrinsic << 32 | type->id;
    Function *function = map_get(&module->intrinsics, key);
    if (function && module_find_function(module, function_name(function)) == function)
        return function;
    Buffer name = {0};
    intrinsic_name(&name, intrinsic, type);
    function = module_find_function(module, buffer_text(&name));
    if (!function) {
        function = module_declare(module, name.data, type);
        intrinsic_add_attrs(function);
    }
    buffer_free(&name);
    map_put(&module->arena, &module->intrinsics, key, function);
    return function;
}
