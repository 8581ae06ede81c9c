// The text's name spaces: open-addressed tables whose keys point into the text. One table serves
// the locals of all functions, and is emptied in constant time by starting a new era.
#include "core/text/parser.h"

enum { FIRST_CAPACITY = 32 };

static bool is_used(const Symbols *table, const Symbol *slot) {
    return slot->era == table->era + 1;
}

static Symbol *find_slot(const Symbols *table, const Symbol *key) {
    for (uint32_t i = key->hash;; i++) {
        Symbol *slot = &table->slots[i & (table->capacity - 1)];
        if (!is_used(table, slot))
            return slot;
        if (slot->hash == key->hash && slot->length == key->length &&
            (slot->text && key->text ? memcmp(slot->text, key->text, key->length) == 0
                                     : slot->text == key->text))
            return slot;
    }
}

static void grow(Parser *parser, Symbols *table) {
    Symbols old = *table;
    table->capacity = old.capacity ? old.capacity * 2 : FIRST_CAPACITY;
    table->slots = ARENA_ARRAY(&parser->scratch, Symbol, table->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (is_used(&old, &old.slots[i]))
            *find_slot(table, &old.slots[i]) = old.slots[i];
}

Symbol *symbol_mention(Parser *parser, Symbols *table, const Token *name) {
    Symbol key = {.era = table->era + 1, .mention = name->start};
    if (name->numbered) {
        key.length = (uint32_t)name->number;
        // Four neighbours stay together, since the text mentions them together.
        key.hash = (uint32_t)(hash_mix(0, key.length / 4) >> 32) * 4 + key.length % 4;
    } else {
        key.text = token_bytes(parser, name, &key.length);
        key.hash = (uint32_t)hash_bytes(key.text, key.length);
    }
    if (table->count * 2 >= table->capacity)
        grow(parser, table);
    Symbol *slot = find_slot(table, &key);
    if (!is_used(table, slot)) {
        if (name->quoted && name->kind != TOKEN_STRING && memchr(key.text, 0, key.length))
            parser_fail(parser, name->start, "a name cannot hold a zero byte");
        *slot = key;
        table->count++;
        table->undefined++;
    }
    return slot;
}

static const char *describe(Parser *parser, const Symbol *symbol, char sigil) {
    if (!symbol->text)
        return arena_format(&parser->scratch, "%c%u", sigil, symbol->length);
    return arena_format(&parser->scratch, "%c%.*s", sigil, (int)MIN(symbol->length, 200),
                        symbol->text);
}

Symbol *symbol_define(Parser *parser, Symbols *table, const Token *name, char sigil) {
    Symbol *symbol = symbol_mention(parser, table, name);
    if (symbol->defined)
        parser_fail(parser, name->start, "'%s' is defined twice", describe(parser, symbol, sigil));
    symbol->defined = true;
    table->undefined--;
    return symbol;
}

Symbol *symbol_define_in_order(Parser *parser, Symbols *table, const Token *name, char sigil) {
    if (!name->numbered && name->length)
        return symbol_define(parser, table, name, sigil);
    Token number = {.numbered = true,
                    .start = name->start,
                    .number = name->numbered ? name->number : table->next_number};
    if (number.number < table->next_number)
        parser_fail(parser, name->start, "numbers must grow: expected '%c%u' or above", sigil,
                    table->next_number);
    table->next_number = (uint32_t)number.number + 1;
    return symbol_define(parser, table, &number, sigil);
}

const char *symbol_name(Parser *parser, const Symbol *symbol) {
    return symbol->text ? arena_strndup(&parser->module->arena, symbol->text, symbol->length)
                        : NULL;
}

void symbols_require_defined(Parser *parser, const Symbols *table, const char *what, char sigil) {
    if (!table->undefined)
        return;
    const Symbol *first = NULL;
    for (uint32_t i = 0; i < table->capacity; i++) {
        const Symbol *slot = &table->slots[i];
        if (is_used(table, slot) && !slot->defined && (!first || slot->mention < first->mention))
            first = slot;
    }
    REQUIRE(first);
    parser_fail(parser, first->mention, "use of undefined %s '%s'", what,
                describe(parser, first, sigil));
}

void symbols_clear(Symbols *table) {
    table->era++;
    table->count = table->undefined = table->next_number = 0;
}
