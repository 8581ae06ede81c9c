// Metadata and debug records. A node that is mentioned before its definition is made empty and
// filled in later. The fields of special nodes are kept as written, so every version's are read.
#include "core/text/parser.h"

// Strings and words repeat a lot in debug information, so each is made once.
static Metadata *shared_text(Parser *parser, MetadataKind kind, const char *text, size_t length) {
    uint64_t hash = hash_mix(hash_bytes(text, length), kind);
    Metadata *node = map_get(&parser->texts, hash);
    if (node && node->kind == kind && node->count == length &&
        memcmp(node->text, text, length) == 0)
        return node;
    node = metadata_text(parser->module, kind, text, length);
    map_put(&parser->scratch, &parser->texts, hash, node);
    return node;
}

static void pop_operands(Parser *parser, Metadata *node, uint32_t first) {
    node->count = parser->operands.count - first;
    parser->operands.count = first;
    if (node->count)
        node->operands = arena_copy(&parser->module->arena, parser->operands.items + first,
                                    node->count * sizeof(Metadata *));
}

static Metadata *parse_operand(Parser *parser) {
    return take_word(parser, "null") ? NULL : parse_metadata(parser);
}

static void parse_tuple(Parser *parser, Metadata *node) {
    uint32_t first = parser->operands.count;
    for (bool more = list_opens(parser, '{', '}'); more; more = list_continues(parser, '}'))
        VEC_PUSH(&parser->scratch, &parser->operands, parse_operand(parser));
    pop_operands(parser, node, first);
}

static Metadata *parse_field(Parser *parser, const char *field) {
    if (at(parser, '{') && field && strcmp(field, "operands") == 0) {
        // The bare list of a GenericDINode: a special node with no name.
        Metadata *list = metadata_new(parser->module, METADATA_SPECIAL, 0);
        list->text = "";
        parse_tuple(parser, list);
        return list;
    }
    if (at(parser, TOKEN_METADATA) || at(parser, '!') || at_word(parser, "null") || at_type(parser))
        return parse_operand(parser);
    for (;;) {
        if (!at(parser, TOKEN_WORD) && !at(parser, TOKEN_INTEGER) && !at(parser, TOKEN_STRING))
            parser_expected(parser, "a field's value");
        copy_token(parser);
        if (!at(parser, '|'))
            break;
        copy_token(parser);
    }
    size_t length = parser->text.length;
    parser->text.length = 0;
    return shared_text(parser, METADATA_WORD, parser->text.data, length);
}

static void parse_special(Parser *parser, Metadata *node) {
    if (!token_starts_with(token(parser), "DI") && !token_spells(token(parser), "GenericDINode"))
        parser_expected(parser, "a metadata node");
    node->kind = METADATA_SPECIAL;
    node->text = token_string(parser, token(parser));
    advance(parser);
    uint32_t first = parser->operands.count, first_field = parser->fields.count;
    for (bool more = list_opens(parser, '(', ')'); more; more = list_continues(parser, ')')) {
        const char *field = NULL;
        if (at(parser, TOKEN_LABEL) && !token(parser)->quoted) {
            field = module_string(parser->module, token(parser)->text, token(parser)->length);
            advance(parser);
        }
        VEC_PUSH(&parser->scratch, &parser->operands, parse_field(parser, field));
        VEC_PUSH(&parser->scratch, &parser->fields, field);
    }
    pop_operands(parser, node, first);
    parser->fields.count = first_field;
    if (node->count)
        node->fields = arena_copy(&parser->module->arena, parser->fields.items + first_field,
                                  node->count * sizeof(char *));
}

static Metadata *numbered_node(Parser *parser, Symbol *symbol) {
    if (!symbol->item)
        symbol->item = metadata_new(parser->module, METADATA_TUPLE, 0);
    return symbol->item;
}

static void parse_contents(Parser *parser, Metadata *node) {
    parser_descend(parser);
    if (take(parser, '!'))
        parse_tuple(parser, node);
    else if (at(parser, TOKEN_METADATA))
        parse_special(parser, node);
    else
        parser_expected(parser, "a metadata node");
    parser_ascend(parser);
}

static Metadata *parse_node(Parser *parser) {
    if (at(parser, TOKEN_METADATA) && token(parser)->numbered) {
        Metadata *node =
            numbered_node(parser, symbol_mention(parser, &parser->nodes, token(parser)));
        advance(parser);
        return node;
    }
    Metadata *node = metadata_new(parser->module, METADATA_TUPLE, 0);
    parse_contents(parser, node);
    return node;
}

Metadata *parse_metadata(Parser *parser) {
    if (at(parser, '!') && parser_peek(parser).kind == TOKEN_STRING) {
        advance(parser);
        uint32_t length;
        const char *bytes = token_bytes(parser, token(parser), &length);
        advance(parser);
        return shared_text(parser, METADATA_STRING, bytes, length);
    }
    if (at(parser, '!') || at(parser, TOKEN_METADATA))
        return parse_node(parser);
    if (!at_type(parser))
        parser_expected(parser, "metadata");
    return metadata_value(parse_typed_constant(parser));
}

// A second definition of a name adds to the first.
static void parse_named(Parser *parser, const Token *name) {
    Module *module = parser->module;
    Symbol *symbol = symbol_mention(parser, &parser->named_nodes, name);
    if (!symbol->item) {
        symbol->item = metadata_new(module, METADATA_TUPLE, 0);
        VEC_PUSH(&module->arena, &module->named_metadata,
                 (NamedMetadata){symbol_name(parser, symbol), symbol->item});
    }
    Metadata *list = symbol->item;
    uint32_t first = parser->operands.count;
    for (uint32_t i = 0; i < list->count; i++)
        VEC_PUSH(&parser->scratch, &parser->operands, list->operands[i]);
    expect(parser, '!');
    for (bool more = list_opens(parser, '{', '}'); more; more = list_continues(parser, '}'))
        VEC_PUSH(&parser->scratch, &parser->operands, parse_node(parser));
    pop_operands(parser, list, first);
}

void parse_metadata_definition(Parser *parser) {
    Token name = expect_token(parser, TOKEN_METADATA, "metadata");
    expect(parser, '=');
    if (!name.numbered) {
        parse_named(parser, &name);
        return;
    }
    Metadata *node = numbered_node(parser, symbol_define(parser, &parser->nodes, &name, '!'));
    node->distinct = take_word(parser, "distinct");
    parse_contents(parser, node);
}

void parse_attachment(Parser *parser, const Attachment **list, bool may_repeat) {
    if (!at(parser, TOKEN_METADATA) || token(parser)->numbered)
        parser_expected(parser, "an attachment, such as !dbg");
    uint32_t kind = MD_DBG;
    if (!token_spells(token(parser), "dbg")) {
        uint32_t length;
        const char *name = token_bytes(parser, token(parser), &length);
        if (memchr(name, 0, length))
            parser_fail(parser, here(parser), "a name cannot hold a zero byte");
        kind = attachment_kind(parser->module, name, length);
    }
    advance(parser);
    (may_repeat ? attachment_add : attachment_set)(parser->module, list, kind, parse_node(parser));
}

// ---- Debug records. A call of llvm.dbg.* has the same operands, each after the word `metadata`.

// A record's operands, in the order of the text.
typedef struct {
    uint32_t first; // its values on the parser's stack; NULL stands for a lost one
    bool is_list;
    uint32_t count;
    Metadata *nodes[7]; // NULL for an operand that is values
} RecordText;

static void parse_record_operand(Parser *parser, RecordText *text, bool is_location) {
    Metadata *node = NULL;
    if (is_location && !text->count && at(parser, TOKEN_METADATA) &&
        token_spells(token(parser), "DIArgList")) {
        text->is_list = true;
        advance(parser);
        for (bool more = list_opens(parser, '(', ')'); more; more = list_continues(parser, ')'))
            push_value(parser, parse_typed_value(parser));
    } else if (is_location) {
        bool is_lost = !at_type(parser) && parse_metadata(parser);
        push_value(parser, is_lost ? NULL : parse_typed_value(parser));
    } else if (at_type(parser)) {
        parse_typed_value(parser);
    } else {
        node = parse_metadata(parser);
    }
    if (text->count < COUNT_OF(text->nodes))
        text->nodes[text->count] = node && node->kind != METADATA_STRING ? node : NULL;
    text->count++;
}

enum { ASSIGN_ADDRESS = 4 };

static bool is_location(DebugKind kind, uint32_t index) {
    return (index == 0 && kind != DEBUG_LABEL) || (index == ASSIGN_ADDRESS && kind == DEBUG_ASSIGN);
}

static RecordText parse_record_text(Parser *parser, DebugKind kind, bool is_call) {
    RecordText text = {.first = parser->values.count};
    for (bool more = list_opens(parser, '(', ')'); more; more = list_continues(parser, ')')) {
        // Very old calls of llvm.dbg.value have an offset too.
        if (is_call && !take_word(parser, "metadata"))
            parse_typed_constant(parser);
        else
            parse_record_operand(parser, &text, is_location(kind, text.count));
    }
    return text;
}

// The last operand is the source position. Returns false where they do not fit the kind.
static bool queue_record(Parser *parser, DebugKind kind, const RecordText *text) {
    uint32_t wanted = kind == DEBUG_LABEL    ? 2
                      : kind == DEBUG_ASSIGN ? 7
                                             : 4,
             count = parser->values.count - text->first;
    parser->values.count = text->first;
    for (uint32_t i = 0; i < wanted; i++)
        if (text->count != wanted || (!text->nodes[i] && !is_location(kind, i)))
            return false;
    DebugRecord *record = debug_record_new(parser->module, kind, count);
    for (uint32_t i = 0; i < count; i++)
        use_set(&record->operands[i].use, parser->values.items[text->first + i]);
    record->is_list = text->is_list;
    record->variable = text->nodes[kind != DEBUG_LABEL];
    record->expression = text->nodes[2];
    record->location = text->nodes[wanted - 1];
    if (kind == DEBUG_ASSIGN) {
        record->assign_id = text->nodes[ASSIGN_ADDRESS - 1];
        record->address_expression = text->nodes[ASSIGN_ADDRESS + 1];
    }
    *(parser->records ? &parser->last_record->next : &parser->records) = record;
    parser->last_record = record;
    return true;
}

void parse_debug_record(Parser *parser) {
    Token name = *token(parser);
    int kind = -1;
    if (token_starts_with(&name, "dbg_")) {
        name.text += strlen("dbg_");
        name.length -= (uint32_t)strlen("dbg_");
        kind = token_index(&name, spelling_debug_kinds, COUNT_OF(spelling_debug_kinds));
    }
    if (kind < 0)
        parser_expected(parser, "an instruction or a debug record");
    advance(parser);
    RecordText text = parse_record_text(parser, (DebugKind)kind, false);
    if (!queue_record(parser, (DebugKind)kind, &text))
        parser_fail(parser, name.start, "this debug record does not have the operands of its kind");
}

bool parse_debug_call(Parser *parser) {
    int kind = at(parser, TOKEN_GLOBAL)
                   ? upgrade_debug_kind(token(parser)->text, token(parser)->length)
                   : -1;
    if (kind < 0)
        return false;
    bool has_record = !token_spells(token(parser), "llvm.dbg.addr");
    advance(parser);
    RecordText text = parse_record_text(parser, (DebugKind)kind, true);
    parse_function_attrs(parser, ARENA_NEW(&parser->scratch, const AttrSet *), NULL);
    const Attachment *attachments = NULL;
    while (take(parser, ','))
        parse_attachment(parser, &attachments, false);
    if (has_record && text.count < COUNT_OF(text.nodes))
        text.nodes[text.count++] = attachment_find(attachments, MD_DBG);
    // As in LLVM, a call that makes no sense as a record is dropped.
    queue_record(parser, (DebugKind)kind, &text);
    return true;
}
