// Attributes and calling conventions. `#0` may come before its group, so the uses of groups are
// noted and merged in at the end of the file.
#include "core/text/parser.h"

typedef enum { ON_VALUE, ON_FUNCTION, IN_GROUP } Place;

static int find_kind(const Token *word) {
#define ATTRIBUTE(id, spelling, ...)  \
    if (token_spells(word, spelling)) \
        return ATTR_##id;
#include "core/ir/attribute.def"
    return -1;
}

static uint32_t parse_mask_word(Parser *parser, const MaskWord *words, const char *what) {
    for (; words->name; words++)
        if (take_word(parser, words->name))
            return words->bits;
    parser_expected(parser, what);
}

static uint64_t parse_memory(Parser *parser) {
    uint32_t effects = MEMORY_NONE;
    expect(parser, '(');
    do {
        int location = token_index(token(parser), spelling_locations, LOCATION_COUNT);
        if (location >= 0 && !take(parser, TOKEN_LABEL)) {
            advance(parser);
            expect(parser, ':');
        }
        uint32_t access =
            expect_one_of(parser, spelling_accesses, ACCESS_ANY + 1, "a memory location or access");
        if (location < 0)
            effects = access * MEMORY_READS;
        else
            effects = (effects & ~MEMORY_AT(location, ACCESS_ANY)) | MEMORY_AT(location, access);
    } while (list_continues(parser, ')'));
    return effects;
}

static uint64_t parse_captures(Parser *parser) {
    uint32_t parts[2] = {0, 0};
    bool for_result = false;
    expect(parser, '(');
    do {
        if (at(parser, TOKEN_LABEL) && token_spells(token(parser), "ret"))
            for_result = take(parser, TOKEN_LABEL);
        if (!take_word(parser, "none"))
            parts[for_result] |= parse_mask_word(parser, spelling_captures, "a part of a pointer");
    } while (list_continues(parser, ')'));
    return parts[0] | parts[for_result] << CAPTURE_RESULT_SHIFT;
}

static uint64_t parse_float_classes(Parser *parser) {
    uint64_t mask = 0;
    expect(parser, '(');
    do
        mask |= at(parser, TOKEN_INTEGER)
                    ? parse_unsigned(parser, spelling_float_classes[0].bits)
                    : parse_mask_word(parser, spelling_float_classes, "a class of floats");
    while (!take(parser, ')'));
    return mask;
}

static void parse_range(Parser *parser, Attr *attr) {
    const char *where = here(parser);
    expect(parser, '(');
    attr->type = parse_type(parser);
    if (!type_is_int(attr->type))
        parser_fail(parser, where, "a range is of integers");
    attr->low = parse_integer(parser, attr->type->bits);
    expect(parser, ',');
    attr->high = parse_integer(parser, attr->type->bits);
    expect(parser, ')');
    if (wide_equal(attr->low, attr->high) && !wide_is_zero(attr->low))
        parser_fail(parser, where, "a range with equal ends must be written 0, 0");
}

static void parse_special(Parser *parser, Attr *attr) {
    switch (attr->kind) {
    case ATTR_MEMORY:
        attr->number = parse_memory(parser);
        break;
    case ATTR_CAPTURES:
        attr->number = parse_captures(parser);
        break;
    case ATTR_NOFPCLASS:
        attr->number = parse_float_classes(parser);
        break;
    case ATTR_RANGE:
        parse_range(parser, attr);
        break;
    case ATTR_ALLOCSIZE:
    case ATTR_VSCALE_RANGE:
        expect(parser, '(');
        attr->number = parse_unsigned(parser, UINT32_MAX) << 32;
        attr->number |= take(parser, ',') ? parse_unsigned(parser, UINT32_MAX) : UINT32_MAX;
        expect(parser, ')');
        break;
    default:
        if (attr->kind == ATTR_UWTABLE && !at(parser, '('))
            break;
        copy_parentheses(parser);
        attr->text = module_string(parser->module, parser->text.data + 1, parser->text.length - 2);
        parser->text.length = 0;
    }
}

static void parse_payload(Parser *parser, Attr *attr, Place place) {
    switch (attr_table[attr->kind].payload) {
    case PAYLOAD_PLAIN:
        break;
    case PAYLOAD_TYPE:
        expect(parser, '(');
        attr->type = parse_type(parser);
        expect(parser, ')');
        break;
    case PAYLOAD_NUMBER:
        if (attr->kind == ATTR_ALIGN || attr->kind == ATTR_ALIGNSTACK) {
            if (place == IN_GROUP)
                take(parser, '=');
            attr->number = parse_alignment(parser);
        } else {
            attr->number = parse_parenthesized(parser, UINT64_MAX);
        }
        break;
    case PAYLOAD_SPECIAL:
        parse_special(parser, attr);
        break;
    }
}

// The words that said, up to LLVM 15, what memory(...) says now.
static bool take_old_memory(Parser *parser, uint32_t *effects) {
    static const char *const words[] = {"readnone",
                                        "readonly",
                                        "writeonly",
                                        "argmemonly",
                                        "inaccessiblememonly",
                                        "inaccessiblemem_or_argmemonly"};
    enum {
        ARGUMENT = MEMORY_AT(LOCATION_ARGUMENT, ACCESS_ANY),
        HIDDEN = MEMORY_AT(LOCATION_INACCESSIBLE, ACCESS_ANY)
    };
    static const uint32_t masks[] = {MEMORY_NONE, MEMORY_READS, MEMORY_WRITES,
                                     ARGUMENT,    HIDDEN,       ARGUMENT | HIDDEN};
    int index = take_one_of(parser, words, COUNT_OF(words));
    if (index >= 0)
        *effects &= masks[index];
    return index >= 0;
}

static bool take_attr(Parser *parser, Attr *attr, Place place) {
    *attr = (Attr){.kind = ATTR_STRING};
    if (at(parser, TOKEN_STRING)) {
        attr->key = parse_string(parser);
        const char *text = take(parser, '=') ? parse_string(parser) : "";
        attr->text = *text ? text : NULL;
        return true;
    }
    if (take_word(parser, "nocapture")) {
        *attr = (Attr){.kind = ATTR_CAPTURES, .number = CAPTURE_NONE};
        return true;
    }
    int kind = at(parser, TOKEN_WORD) ? find_kind(token(parser)) : -1;
    if (kind < 0)
        return false;
    advance(parser);
    attr->kind = (AttrKind)kind;
    parse_payload(parser, attr, place);
    return true;
}

static const AttrSet *pop_set(Parser *parser, uint32_t first) {
    uint32_t count = parser->attrs.count - first;
    parser->attrs.count = first;
    return count ? attr_set(parser->module, parser->attrs.items + first, count) : NULL;
}

const AttrSet *parse_value_attrs(Parser *parser) {
    if (!at(parser, TOKEN_WORD) && !at(parser, TOKEN_STRING))
        return NULL;
    uint32_t first = parser->attrs.count;
    for (Attr attr; take_attr(parser, &attr, ON_VALUE);)
        VEC_PUSH(&parser->scratch, &parser->attrs, attr);
    return pop_set(parser, first);
}

static void parse_list(Parser *parser, Place place, const AttrSet **set, Global *global) {
    uint32_t first = parser->attrs.count, effects = MEMORY_ANY;
    for (Attr attr;;) {
        if (at(parser, TOKEN_HASH) && token(parser)->numbered && place != IN_GROUP) {
            VEC_PUSH(&parser->scratch, &parser->group_uses,
                     (GroupUse){set, global, (uint32_t)token(parser)->number});
            advance(parser);
        } else if (take_old_memory(parser, &effects)) {
            continue;
        } else if (!take_attr(parser, &attr, place)) {
            break;
        } else if (attr.kind == ATTR_ALIGN && global) {
            global->align = attr.number;
        } else {
            VEC_PUSH(&parser->scratch, &parser->attrs, attr);
        }
    }
    if (effects != MEMORY_ANY)
        VEC_PUSH(&parser->scratch, &parser->attrs, (Attr){.kind = ATTR_MEMORY, .number = effects});
    *set = pop_set(parser, first);
}

void parse_function_attrs(Parser *parser, const AttrSet **set, Global *global) {
    parse_list(parser, ON_FUNCTION, set, global);
}

static const AttrSet *merge(Parser *parser, const AttrSet *a, const AttrSet *b) {
    if (!a || !b)
        return a ? a : b;
    uint32_t first = parser->attrs.count;
    for (uint32_t i = 0; i < a->count + b->count; i++)
        VEC_PUSH(&parser->scratch, &parser->attrs,
                 i < a->count ? a->items[i] : b->items[i - a->count]);
    return pop_set(parser, first);
}

void parse_attr_group(Parser *parser) {
    if (!at(parser, TOKEN_HASH) || !token(parser)->numbered)
        parser_expected(parser, "a group's number, such as #0");
    uint64_t number = token(parser)->number;
    advance(parser);
    expect(parser, '=');
    expect(parser, '{');
    const AttrSet *set;
    parse_list(parser, IN_GROUP, &set, NULL);
    if (!take(parser, '}'))
        parser_expected(parser, "an attribute or '}'");
    if (set)
        map_put(&parser->scratch, &parser->groups, number,
                (void *)merge(parser, map_get(&parser->groups, number), set));
}

// As in LLVM, a group that is never defined is empty.
void parser_resolve_groups(Parser *parser) {
    for (uint32_t i = 0; i < parser->group_uses.count; i++) {
        const GroupUse *use = &parser->group_uses.items[i];
        const AttrSet *group = map_get(&parser->groups, use->group);
        if (use->global && attr_has(group, ATTR_ALIGN)) {
            use->global->align = attr_number(group, ATTR_ALIGN, 0);
            group = attr_without(parser->module, group, ATTR_ALIGN);
        }
        *use->set = merge(parser, *use->set, group);
    }
    parser->group_uses.count = 0;
}

void parser_keep_parameter_attrs(Parser *parser, AttrList *list, uint32_t first) {
    uint32_t end = parser->attr_sets.count;
    while (end > first && !parser->attr_sets.items[end - 1])
        end--;
    parser->attr_sets.count = first;
    list->parameter_count = end - first;
    if (end > first)
        list->parameters = arena_copy(&parser->module->arena, parser->attr_sets.items + first,
                                      (end - first) * sizeof(AttrSet *));
}

const char *parse_convention(Parser *parser) {
    static const char *const families[] = {"amdgpu_", "aarch64_", "ptx_", "spir_"};
    const Token *word = token(parser);
    if (!at(parser, TOKEN_WORD) || take_word(parser, "ccc"))
        return NULL;
    bool numbered =
        token_starts_with(word, "cc") && (word->length == 2 || char_is(word->text[2], CHAR_DIGIT));
    bool named = word->length > 2 && memcmp(word->text + word->length - 2, "cc", 2) == 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        named |= word->text[0] == families[i][0] && token_starts_with(word, families[i]);
    if (!named && !numbered)
        return NULL;
    bool number_follows = word->length == 2;
    copy_token(parser);
    if (number_follows)
        buffer_printf(&parser->text, " %u", (unsigned)parse_unsigned(parser, UINT32_MAX));
    else if (at(parser, '('))
        copy_parentheses(parser);
    const char *convention = parser_keep_text(parser);
    return strcmp(convention, "cc 0") == 0 ? NULL : convention;
}
