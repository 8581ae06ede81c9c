// The text's name spaces: lists of symbols whose names point into the text, each with a small
// open-addressed index. One table serves the locals of all functions, and is emptied in constant
// time: the slots number the symbols on from those of the earlier functions.
#include "core/text/name_hash.h"
#include "core/text/parser.h"

enum { FIRST_SLOT_COUNT = 32 };

typedef struct SymbolSlot {
    uint32_t hash;
    uint32_t number; // the slot is free unless this is above the table's `cleared`
} SymbolSlot;

// With no key, the first free slot.
static inline SymbolSlot *find_slot(const Symbols *table, uint32_t hash, const Symbol *key) {
    for (uint32_t i = hash;; i += NAME_HASH_STEP) {
        SymbolSlot *slot = &table->slots[i & (table->slot_count - 1)];
        if (slot->number <= table->cleared)
            return slot;
        if (!key || slot->hash != hash)
            continue;
        const Symbol *symbol = &table->items[slot->number - table->cleared - 1];
        if (symbol->length == key->length &&
            (symbol->text && key->text ? memcmp(symbol->text, key->text, key->length) == 0
                                       : symbol->text == key->text))
            return slot;
    }
}

static void grow(Parser *parser, Symbols *table) {
    Symbols old = *table;
    table->slot_count = old.slot_count ? old.slot_count * 2 : FIRST_SLOT_COUNT;
    table->slots = ARENA_ARRAY(&parser->scratch, SymbolSlot, table->slot_count);
    for (uint32_t i = 0; i < old.slot_count; i++)
        if (old.slots[i].number > old.cleared)
            *find_slot(table, old.slots[i].hash, NULL) = old.slots[i];
}

Symbol *symbol_mention(Parser *parser, Symbols *table, const Token *name) {
    Symbol key = {.length = (uint32_t)name->number, .mention = name->start};
    if (!name->numbered)
        key.text = token_bytes(parser, name, &key.length);
    uint32_t hash =
        name->numbered ? name_hash_numbered(0, key.length) : name_hash(key.text, key.length);
    if (table->count * 2 >= table->slot_count)
        grow(parser, table);
    SymbolSlot *slot = find_slot(table, hash, &key);
    if (slot->number <= table->cleared) {
        if (name->quoted && name->kind != TOKEN_STRING && memchr(key.text, 0, key.length))
            parser_fail(parser, name->start, "a name cannot hold a zero byte");
        VEC_PUSH(&parser->scratch, table, key);
        *slot = (SymbolSlot){hash, table->cleared + table->count};
        table->undefined++;
    }
    return &table->items[slot->number - table->cleared - 1];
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
    for (const Symbol *symbol = table->items; symbol < table->items + table->count; symbol++)
        if (!symbol->defined && (!first || symbol->mention < first->mention))
            first = symbol;
    REQUIRE(first);
    parser_fail(parser, first->mention, "use of undefined %s '%s'", what,
                describe(parser, first, sigil));
}

void symbols_clear(Symbols *table) {
    table->cleared += table->count;
    table->count = table->undefined = table->next_number = 0;
}
