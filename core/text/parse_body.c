// Function bodies and their local names. A value that is used before its definition is a
// placeholder until then; a block is made at its first mention and moved to where it is defined.
#include "core/text/parser.h"
#include "core/text/use_order.h"

static void require_type(Parser *parser, const Value *value, const Type *type, const char *where) {
    if (value->type != type)
        parser_fail(parser, where, "this value has the type '%s' here and '%s' elsewhere",
                    parser_type_text(parser, type), parser_type_text(parser, value->type));
}

static Block *new_block(Parser *parser) {
    enum { SPARE_SHARE = 16 };
    if (!parser->spare_count) {
        parser->spare_count = 1 + parser->function->block_count / SPARE_SHARE;
        parser->spare_blocks = ARENA_ARRAY(&parser->module->bodies, Block, parser->spare_count);
    }
    parser->spare_count--;
    return block_new_in(parser->spare_blocks++, parser->function, NULL);
}

static Value *mention_local(Parser *parser, const Token *name, Type *type) {
    Symbol *symbol = symbol_mention(parser, &parser->locals, name);
    if (symbol->item) {
        require_type(parser, symbol->item, type, name->start);
    } else if (type->kind == TYPE_LABEL) {
        symbol->item = new_block(parser);
    } else {
        Value *placeholder = symbol->item = ARENA_NEW(&parser->scratch, Value);
        *placeholder = (Value){.kind = VALUE_ARGUMENT, .type = type};
    }
    return symbol->item;
}

Value *parse_value(Parser *parser, Type *type) {
    if (!at(parser, TOKEN_LOCAL))
        return parse_constant(parser, type);
    Value *value = mention_local(parser, token(parser), type);
    advance(parser);
    return value;
}

Value *parse_typed_value(Parser *parser) {
    return parse_value(parser, parse_type(parser));
}

Block *parse_block_name(Parser *parser) {
    if (!at(parser, TOKEN_LOCAL))
        parser_expected(parser, "a block's name");
    return (Block *)parse_value(parser, type_simple(parser->module, TYPE_LABEL));
}

static const char *local_name(Parser *parser, const Symbol *symbol) {
    return symbol->text ? arena_strndup(&parser->module->bodies, symbol->text, symbol->length)
                        : NULL;
}

static void define_value(Parser *parser, const Token *name, Value *value) {
    Symbol *symbol = symbol_define_in_order(parser, &parser->locals, name, '%');
    if (symbol->item) {
        require_type(parser, symbol->item, value->type, name->start);
        value_replace_uses(symbol->item, value);
    }
    symbol->item = value;
    value->name = local_name(parser, symbol);
}

// ---- Block addresses. Those from outside a function's body are found by a hash of both names.

static uint64_t address_key(const Function *function, const char *name, size_t length) {
    return hash_mix(hash_bytes(name, length), function->global.value.id);
}

static Block *finished_block(Parser *parser, Function *function, const Token *name) {
    Map *blocks = &parser->addressed_blocks;
    if (!map_get(blocks, function->global.value.id)) {
        map_put(&parser->scratch, blocks, function->global.value.id, function);
        FOR_EACH_BLOCK (block, function)
            if (block->value.name)
                map_put(&parser->scratch, blocks,
                        address_key(function, block->value.name, strlen(block->value.name)), block);
    }
    uint32_t length;
    const char *text = token_bytes(parser, name, &length);
    Block *block = name->numbered ? NULL : map_get(blocks, address_key(function, text, length));
    if (!block)
        parser_fail(parser, name->start,
                    name->numbered ? "a numbered block cannot be named after its function has ended"
                                   : "the function has no block of this name");
    return block;
}

static Block *future_block(Parser *parser, Function *function, const Token *name) {
    uint32_t length, id = function->global.value.id;
    const char *text = token_bytes(parser, name, &length);
    uint64_t key = address_key(function, text, length) + name->numbered;
    Block *block = map_get(&parser->addressed_blocks, key);
    if (!block) {
        block = block_new(function, NULL, NULL);
        AddressedBlock *note = ARENA_NEW(&parser->scratch, AddressedBlock);
        *note = (AddressedBlock){map_get(&parser->early_addresses, id), *name, block};
        map_put(&parser->scratch, &parser->early_addresses, id, note);
        map_put(&parser->scratch, &parser->addressed_blocks, key, block);
        VEC_PUSH(&parser->scratch, &parser->addressed, note);
    }
    return block;
}

Value *parse_block_address(Parser *parser, Type *type) {
    if (parser->skips_bodies)
        parser_fail(parser, here(parser), "a block's address outlives its function's turn");
    expect(parser, '(');
    const char *where = here(parser);
    Value *owner = &parse_global_mention(parser, type)->value;
    Function *function = value_as_function(owner);
    if (!function)
        parser_fail(parser, where, "a blockaddress must name a function");
    expect(parser, ',');
    Token name = expect_token(parser, TOKEN_LOCAL, "a block's name");
    expect(parser, ')');
    Block *block =
        function == parser->function
            ? (Block *)mention_local(parser, &name, type_simple(parser->module, TYPE_LABEL))
        : function->first && function->first->first ? finished_block(parser, function, &name)
                                                    : future_block(parser, function, &name);
    block->address = const_intern(&(Constant){.value.type = type,
                                              .kind = CONST_BLOCK_ADDRESS,
                                              .operands = &owner,
                                              .operand_count = 1,
                                              .block = block});
    return block->address;
}

// ---- Blocks

// Constants and globals keep no use lists, so only the order of a local value's uses is kept.
void parse_use_list_order(Parser *parser) {
    bool of_block = at_word(parser, "uselistorder_bb");
    advance(parser);
    Value *value = NULL;
    if (of_block) {
        parse_global_mention(parser, NULL);
        expect(parser, ',');
        expect_token(parser, TOKEN_LOCAL, "a block's name");
    } else if (parser->function) {
        value = parse_typed_value(parser);
    } else {
        parse_typed_constant(parser);
    }
    expect(parser, ',');
    for (bool more = list_opens(parser, '{', '}'); more; more = list_continues(parser, '}'))
        VEC_PUSH(&parser->scratch, &parser->numbers, (uint32_t)parse_unsigned(parser, UINT32_MAX));
    if (value && value_is_local(value)) {
        use_order_apply(&parser->scratch, value, parser->numbers.items, parser->numbers.count);
        parser->function->global.keeps_use_order = true;
    }
    parser->numbers.count = 0;
}

// NULL for a debug record.
static Instr *parse_statement(Parser *parser, Block *block) {
    if (at(parser, TOKEN_HASH)) {
        parse_debug_record(parser);
        return NULL;
    }
    Token name = {.start = here(parser), .line = token(parser)->line};
    if (at(parser, TOKEN_LOCAL)) {
        name = *token(parser);
        advance(parser);
        expect(parser, '=');
    }
    bool comma_taken = false;
    Instr *instr = parse_instr(parser, &comma_taken);
    if (!instr)
        return NULL;
    for (; comma_taken || take(parser, ','); comma_taken = false)
        parse_attachment(parser, &instr->attachments, false);
    instr->line = name.line;
    instr_insert(instr, block, NULL);
    for (DebugRecord *record; (record = parser->records);) {
        parser->records = record->next;
        debug_record_insert(record, instr);
    }
    if (instr->value.type->kind != TYPE_VOID)
        define_value(parser, &name, &instr->value);
    else if (name.kind == TOKEN_LOCAL)
        parser_fail(parser, name.start, "an instruction with no result cannot have a name");
    return instr;
}

static void parse_block(Parser *parser, uint32_t id) {
    Token name = *token(parser);
    if (!take(parser, TOKEN_LABEL))
        name = (Token){.start = name.start};
    Symbol *symbol = symbol_define_in_order(parser, &parser->locals, &name, '%');
    Block *block = symbol->item;
    if (block) {
        require_type(parser, symbol->item, type_simple(parser->module, TYPE_LABEL), name.start);
        block_move(block, NULL);
    } else {
        block = symbol->item = new_block(parser);
    }
    block->value.id = id;
    block->value.name = local_name(parser, symbol);
    for (Instr *instr = NULL; !instr || !instr_is_terminator(instr);) {
        if (at(parser, TOKEN_LABEL) || at(parser, '}'))
            parser_fail(parser, here(parser), "the block before this does not end in a terminator");
        instr = parse_statement(parser, block);
    }
}

const char *parse_body(Parser *parser, Function *function) {
    expect(parser, '{');
    parser->function = function;
    parser->spare_count = 0;
    symbols_clear(&parser->locals);
    for (const AddressedBlock *note = map_get(&parser->early_addresses, function->global.value.id);
         note; note = note->next)
        symbol_mention(parser, &parser->locals, &note->name)->item = note->block;
    for (uint32_t i = 0; i < function->argument_count; i++)
        define_value(parser, &parser->argument_names.items[i], function->arguments[i]);
    for (uint32_t id = 0; !at(parser, '}') && !at_word(parser, "uselistorder"); id++)
        parse_block(parser, id);
    while (at_word(parser, "uselistorder"))
        parse_use_list_order(parser);
    symbols_require_defined(parser, &parser->locals, "value", '%');
    if (!function->first)
        parser_fail(parser, here(parser), "a function's body needs a block");
    const char *end = here(parser) + 1;
    expect(parser, '}');
    parser->function = NULL;
    return end;
}
