// Reads the data layout string and lays types out by it. A type's layout is cached once it is
// sized: an opaque struct may still get a body.
#include "core/ir/module.h"

#include <stdlib.h>

typedef struct TypeLayout {
    uint64_t bits;
    uint64_t store_size;
    uint64_t alloc_size;
    uint64_t *offsets;
    uint32_t align;
    uint32_t preferred;
    uint32_t version; // of the data layout that it was computed under
    bool sized;
    bool scalable;
    bool in_progress;
} TypeLayout;

static const LayoutRule default_rules[] = {
    {'i', 1, 1, 1, 0, 0},  {'i', 8, 1, 1, 0, 0},     {'i', 16, 2, 2, 0, 0},
    {'i', 32, 4, 4, 0, 0}, {'i', 64, 4, 8, 0, 0},    {'f', 16, 2, 2, 0, 0},
    {'f', 32, 4, 4, 0, 0}, {'f', 64, 8, 8, 0, 0},    {'f', 128, 16, 16, 0, 0},
    {'v', 64, 8, 8, 0, 0}, {'v', 128, 16, 16, 0, 0}, {'p', 0, 8, 8, 64, 64},
};

enum { MOST_FIELDS = 16, NUMBER_LIMIT = 1 << 24 };

// Reads "N:N:..." up to `end`; an empty field is 0. Returns the count, or 0 if it is malformed.
static uint32_t read_fields(const char *text, const char *end, uint32_t *fields) {
    uint32_t count = 1;
    for (; text < end; text++) {
        if (*text == ':' && count < MOST_FIELDS)
            count++;
        else if (*text >= '0' && *text <= '9' && fields[count - 1] < NUMBER_LIMIT)
            fields[count - 1] = fields[count - 1] * 10 + (uint32_t)(*text - '0');
        else
            return 0;
    }
    return count;
}

static bool is_alignment(uint32_t bits) {
    return bits >= 8 && bits < (1 << 16) && !(bits & (bits - 1));
}

static bool add_rule(Module *module, char kind, const uint32_t *fields, uint32_t count) {
    uint32_t at = kind == 'p' ? 2 : 1;
    uint32_t preferred = count > at + 1 ? fields[at + 1] : fields[at];
    if (count <= at || !is_alignment(fields[at]) || !is_alignment(preferred) ||
        preferred < fields[at])
        return false;
    LayoutRule rule = {
        .kind = kind, .key = fields[0], .align = fields[at] / 8, .preferred = preferred / 8};
    if (kind == 'p') {
        rule.pointer_bits = fields[1];
        rule.index_bits = count > 4 ? fields[4] : fields[1];
        if (!rule.index_bits || rule.index_bits > rule.pointer_bits || fields[1] >= NUMBER_LIMIT)
            return false;
    }
    VEC_PUSH(&module->arena, &module->layout.rules, rule);
    return true;
}

static bool read_specification(Module *module, const char *text, const char *end) {
    DataLayout *layout = &module->layout;
    char kind = *text++;
    if (kind == 'm' || kind == 'F')
        return text < end;
    // "ni" lists non-integral spaces; "pu" and "pe" mark one.
    bool non_integral = (kind == 'n' && *text == 'i');
    text += non_integral;
    for (; kind == 'p' && (*text == 'u' || *text == 'e'); text++)
        non_integral = true;
    uint32_t fields[MOST_FIELDS] = {0};
    uint32_t count = read_fields(text, end, fields);
    if (!count)
        return false;
    switch (kind) {
    case 'e':
    case 'E':
        layout->big_endian = kind == 'E';
        return text == end;
    case 'A':
        layout->alloca_space = fields[0];
        return true;
    case 'P':
        layout->program_space = fields[0];
        return true;
    case 'G':
        layout->global_space = fields[0];
        return true;
    case 'S':
    case 's':
        return true;
    case 'a':
        layout->aggregate_align = MAX(fields[1] / 8, 1);
        layout->aggregate_preferred = MAX(fields[2] / 8, layout->aggregate_align);
        return is_alignment(layout->aggregate_align * 8) &&
               is_alignment(layout->aggregate_preferred * 8);
    case 'n':
        for (uint32_t i = non_integral; i < count; i++) {
            if (non_integral)
                VEC_PUSH(&module->arena, &layout->non_integral_spaces, fields[i]);
            else
                VEC_PUSH(&module->arena, &layout->native_widths, fields[i]);
        }
        return true;
    case 'p':
        if (non_integral)
            VEC_PUSH(&module->arena, &layout->non_integral_spaces, fields[0]);
        return add_rule(module, kind, fields, count);
    case 'i':
    case 'f':
    case 'v':
        return fields[0] && add_rule(module, kind, fields, count);
    default:
        return false;
    }
}

bool layout_set(Module *module, const char *text, Buffer *error) {
    DataLayout *layout = &module->layout;
    *layout = (DataLayout){
        .version = layout->version + 1, .aggregate_align = 1, .aggregate_preferred = 8};
    layout->rules.items = arena_copy(&module->arena, default_rules, sizeof default_rules);
    layout->rules.count = layout->rules.capacity = COUNT_OF(default_rules);
    if (!text)
        return true;
    layout->text = arena_strdup(&module->arena, text);
    while (*text) {
        const char *end = text + strcspn(text, "-");
        if (end == text || !read_specification(module, text, end)) {
            buffer_printf(error, "malformed data layout specification '%.*s'", (int)(end - text),
                          text);
            return false;
        }
        text = *end ? end + 1 : end;
    }
    return true;
}

bool layout_is_native_width(const DataLayout *layout, uint64_t bits) {
    for (uint32_t i = 0; i < layout->native_widths.count; i++)
        if (layout->native_widths.items[i] == bits)
            return true;
    return false;
}

static const LayoutRule *exact_rule(const DataLayout *layout, char kind, uint64_t key) {
    for (uint32_t i = layout->rules.count; i--;)
        if (layout->rules.items[i].kind == kind && layout->rules.items[i].key == key)
            return &layout->rules.items[i];
    return NULL;
}

static const LayoutRule *pointer_rule(const Type *pointer) {
    const LayoutRule *rule = exact_rule(&pointer->module->layout, 'p', pointer->address_space);
    return rule ? rule : exact_rule(&pointer->module->layout, 'p', 0);
}

// The rule of the narrowest integer that is wide enough, or else of the widest.
static const LayoutRule *integer_rule(const DataLayout *layout, uint32_t bits) {
    uint32_t fitting = UINT32_MAX, widest = 0;
    for (uint32_t i = 0; i < layout->rules.count; i++) {
        const LayoutRule *rule = &layout->rules.items[i];
        if (rule->kind != 'i')
            continue;
        widest = MAX(widest, rule->key);
        if (rule->key >= bits)
            fitting = MIN(fitting, rule->key);
    }
    return exact_rule(layout, 'i', MIN(fitting, widest));
}

static uint64_t saturating_multiply(uint64_t a, uint64_t b) {
    return __builtin_mul_overflow(a, b, &a) ? UINT64_MAX : a;
}

static uint64_t saturating_add(uint64_t a, uint64_t b) {
    return __builtin_add_overflow(a, b, &a) ? UINT64_MAX : a;
}

static uint64_t saturating_align(uint64_t size, uint64_t align) {
    return size > UINT64_MAX - align ? UINT64_MAX : align_up(size, align);
}

static const TypeLayout *layout_of(const Type *type);

// Without a rule, the alignment is the size rounded up to a power of two.
static void lay_out_scalar(TypeLayout *out, uint64_t bits, const LayoutRule *rule) {
    out->sized = true;
    out->bits = bits;
    out->store_size = bits / 8 + (bits % 8 != 0);
    while (!rule && out->align < MIN(out->store_size, 1U << 31))
        out->align *= 2;
    out->align = rule ? rule->align : out->align;
    out->preferred = rule ? rule->preferred : out->align;
}

static void lay_out_struct(TypeLayout *out, const Type *type) {
    const DataLayout *rules = &type->module->layout;
    if (type->opaque)
        return;
    for (uint64_t i = 0; i < type->count; i++)
        if (!layout_of(type->members[i])->sized)
            return;
    out->offsets = ARENA_ARRAY(&type->module->arena, uint64_t, type->count);
    uint64_t size = 0;
    for (uint64_t i = 0; i < type->count; i++) {
        const TypeLayout *field = layout_of(type->members[i]);
        uint32_t align = type->packed ? 1 : field->align;
        out->offsets[i] = saturating_align(size, align);
        size = saturating_add(out->offsets[i], field->alloc_size);
        out->align = MAX(out->align, align);
        out->scalable |= field->scalable;
    }
    out->store_size = saturating_align(size, out->align);
    out->bits = saturating_multiply(out->store_size, 8);
    out->preferred = MAX(out->align, rules->aggregate_preferred);
    if (!type->packed)
        out->align = MAX(out->align, rules->aggregate_align);
    out->sized = true;
}

static void lay_out(TypeLayout *out, const Type *type) {
    const DataLayout *rules = &type->module->layout;
    const TypeLayout *element =
        type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR ? layout_of(type->element) : NULL;
    if (type_is_int(type)) {
        lay_out_scalar(out, type->bits, integer_rule(rules, type->bits));
    } else if (type_is_float(type)) {
        lay_out_scalar(out, type->bits, exact_rule(rules, 'f', type->bits));
    } else if (type->kind == TYPE_TARGET && !strcmp(type->name, "aarch64.svcount")) {
        // It lives in a predicate register.
        *out = *layout_of(type_vector(type_int(type->module, 1), 16, true));
    } else if (type_is_ptr(type) || type->kind == TYPE_TARGET) {
        // A target type's real size is its target's secret; most are handles.
        lay_out_scalar(out, pointer_rule(type)->pointer_bits, pointer_rule(type));
    } else if (type->kind == TYPE_X86_AMX) {
        lay_out_scalar(out, 8192, &(LayoutRule){.align = 64, .preferred = 64});
    } else if (type->kind == TYPE_STRUCT) {
        lay_out_struct(out, type);
    } else if (element && type_is_vector(type)) {
        uint64_t bits = saturating_multiply(element->bits, type->count);
        lay_out_scalar(out, bits, exact_rule(rules, 'v', bits));
        out->scalable = type->scalable;
    } else if (element && element->sized) {
        out->sized = true;
        out->scalable = element->scalable;
        out->align = element->align;
        out->preferred = element->preferred;
        out->store_size = saturating_multiply(element->alloc_size, type->count);
        out->bits = saturating_multiply(out->store_size, 8);
    }
    out->alloc_size = saturating_align(out->store_size, out->align);
}

static __attribute__((noinline)) const TypeLayout *compute_layout(Type *type) {
    if (!type->layout)
        type->layout = ARENA_NEW(&type->module->arena, TypeLayout);
    TypeLayout *layout = type->layout;
    // A struct that holds itself meets its own unfinished layout, and so is unsized.
    if (!layout->in_progress) {
        *layout = (TypeLayout){.align = 1,
                               .preferred = 1,
                               .in_progress = true,
                               .version = type->module->layout.version};
        lay_out(layout, type);
        layout->in_progress = false;
    }
    return layout;
}

static const TypeLayout *layout_of(const Type *type) {
    const TypeLayout *cached = type->layout;
    if (cached && cached->sized && cached->version == type->module->layout.version)
        return cached;
    return compute_layout((Type *)type);
}

bool type_is_sized(const Type *type) {
    return layout_of(type)->sized;
}

bool type_is_scalable(const Type *type) {
    return layout_of(type)->scalable;
}

uint64_t type_bits(const Type *type) {
    return type->bits ? type->bits : layout_of(type)->bits;
}

uint64_t type_store_size(const Type *type) {
    return layout_of(type)->store_size;
}

uint64_t type_alloc_size(const Type *type) {
    return layout_of(type)->alloc_size;
}

uint64_t type_align(const Type *type) {
    return layout_of(type)->align;
}

uint64_t type_preferred_align(const Type *type) {
    return layout_of(type)->preferred;
}

uint64_t type_member_offset(const Type *type, uint64_t index) {
    if (type->kind != TYPE_STRUCT)
        return saturating_multiply(type_alloc_size(type->element), index);
    const TypeLayout *layout = layout_of(type);
    return layout->sized ? layout->offsets[index] : 0;
}

uint32_t type_index_bits(const Type *pointer) {
    return pointer_rule(type_scalar(pointer))->index_bits;
}

bool type_is_non_integral(const Type *pointer) {
    const DataLayout *layout = &pointer->module->layout;
    pointer = type_scalar(pointer);
    for (uint32_t i = 0; type_is_ptr(pointer) && i < layout->non_integral_spaces.count; i++)
        if (layout->non_integral_spaces.items[i] == pointer->address_space)
            return true;
    return false;
}
