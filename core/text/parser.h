// What the parse_*.c files share. The parser descends recursively with one token of lookahead,
// and leaves by longjmp at the first error: all that it allocates is in two arenas.
#pragma once

#include "core/text/lexer.h"
#include "core/text/parse.h"
#include "core/text/source.h"
#include "core/text/spelling.h"
#include "core/text/upgrade.h"

#include <setjmp.h>

// A name or number in one of the text's name spaces. It is entered at its first mention.
typedef struct {
    const char *text; // NULL for a number
    uint32_t length;  // or the number
    bool defined;
    void *item;
    const char *mention;
} Symbol;

typedef struct {
    Symbol *items; // in the order of their first mention
    uint32_t count;
    uint32_t capacity;
    struct SymbolSlot *slots;
    uint32_t slot_count;
    uint32_t cleared; // how many symbols it held before it was last emptied
    uint32_t undefined;
    uint32_t next_number; // of the next unnamed definition
} Symbols;

typedef struct {
    const AttrSet **set;
    Global *global; // that the set belongs to, if not to a call
    uint32_t group;
} GroupUse;

typedef struct {
    const Type *type;
    const char *where;
} StructDefinition;

// A blockaddress that came before its function's body.
typedef struct AddressedBlock {
    struct AddressedBlock *next;
    Token name;
    Block *block;
} AddressedBlock;

typedef struct {
    Lexer lexer;
    Module *module;
    Arena scratch;
    Buffer text; // for the piece of text that is being put together
    jmp_buf escape;
    const char *error_at;
    const char *error;
    uint32_t depth;
    Type *pointer; // in address space 0

    Symbols types, globals, comdats, nodes, named_nodes, locals;
    Map texts;
    Map groups;
    VEC(GroupUse) group_uses;
    VEC(StructDefinition) structs;
    Map type_heights;
    uint32_t type_era;    // changes when a struct that was mentioned before gets its body
    Map early_addresses;  // from a function's id to its AddressedBlock list
    Map addressed_blocks; // by their function's id and their name
    VEC(AddressedBlock *) addressed;
    bool has_old_expression;
    bool has_wrapped_value;
    bool has_undeclared_intrinsic;
    bool has_outdated_intrinsic;

    // For stream.c.
    bool skips_bodies;
    Map skipped; // from a function's id to its SkippedBody
    Arena stubs;

    // Stacks for lists whose length is not known in advance. Each user pops what it pushed.
    ValueList values;
    VEC(Type *) type_stack;
    VEC(Attr) attrs;
    VEC(const AttrSet *) attr_sets;
    VEC(Metadata *) operands;
    VEC(const char *) fields;
    VEC(uint32_t) numbers;
    VEC(Bundle) bundles;
    VEC(Token) argument_names;

    Function *function;  // whose body is being read
    Block *spare_blocks; // room for its next blocks
    uint32_t spare_count;
    DebugRecord *records; // that wait for their instruction
    DebugRecord *last_record;
} Parser;

// ---- parse.c

// Reads, upgrades and checks the whole text. The caller has set `escape`.
void parser_read(Parser *parser, const Source *source, ParseMode mode);
// All but its module.
void parser_free(Parser *parser);

// ---- stream.c

typedef struct SkippedBody SkippedBody;
void parser_skip_body(Parser *parser, Function *function);

// ---- parse_token.c

#define PRINTF_LIKE(at) __attribute__((format(printf, at, at + 1)))
_Noreturn void parser_fail(Parser *parser, const char *where, const char *format, ...)
    PRINTF_LIKE(3);
// "expected WHAT", at the current token.
_Noreturn void parser_expected(Parser *parser, const char *what);
_Noreturn void parser_expected_character(Parser *parser, int character);
// For messages.
const char *parser_type_text(Parser *parser, const Type *type);

#define INLINE static inline __attribute__((always_inline))
INLINE const Token *token(const Parser *parser) {
    return &parser->lexer.token;
}
INLINE const char *here(const Parser *parser) {
    return parser->lexer.token.start;
}
INLINE void advance(Parser *parser) {
    lexer_advance(&parser->lexer);
}
INLINE bool at(const Parser *parser, int kind) {
    return token(parser)->kind == kind;
}
INLINE bool at_word(const Parser *parser, const char *word) {
    return at(parser, TOKEN_WORD) && token_spells(token(parser), word);
}
INLINE bool take(Parser *parser, int kind) {
    return at(parser, kind) && (advance(parser), true);
}
INLINE bool take_word(Parser *parser, const char *word) {
    return at_word(parser, word) && (advance(parser), true);
}
INLINE void expect(Parser *parser, int character) {
    if (!take(parser, character))
        parser_expected_character(parser, character);
}
// Drives a list in brackets: for (bool more = list_opens(...); more; more = list_continues(...)).
INLINE bool list_opens(Parser *parser, int open, int close) {
    expect(parser, open);
    return !take(parser, close);
}
INLINE bool list_continues(Parser *parser, int close) {
    return take(parser, ',') || (expect(parser, close), false);
}
void expect_word(Parser *parser, const char *word);
// The current token, which must be of that kind.
Token expect_token(Parser *parser, int kind, const char *what);
// The index of the token's text in `words`, which may hold NULLs; -1 where it is not there.
int token_index(const Token *word, const char *const *words, size_t count);
// The same for the current token, which must be a word and is taken.
int take_one_of(Parser *parser, const char *const *words, size_t count);
int expect_one_of(Parser *parser, const char *const *words, size_t count, const char *what);
// The token after the current one.
Token parser_peek(const Parser *parser);
uint64_t parse_unsigned(Parser *parser, uint64_t limit);
// "(N)"
uint64_t parse_parenthesized(Parser *parser, uint64_t limit);
uint64_t parse_alignment(Parser *parser);
uint32_t parse_address_space(Parser *parser, uint32_t absent);
// The token's text with its escapes resolved, valid as long as the parser.
const char *token_bytes(Parser *parser, const Token *from, uint32_t *length);
// The same, terminated and in the module.
const char *token_string(Parser *parser, const Token *from);
const char *parse_string(Parser *parser);
// Takes a token, or all from "(" to its ")", and appends it to `text` with the printer's spacing.
void copy_token(Parser *parser);
void copy_parentheses(Parser *parser);
// Empties `text` into the module. NULL where it is empty.
const char *parser_keep_text(Parser *parser);
// Bracket each recursive call.
void parser_descend(Parser *parser);
INLINE void parser_ascend(Parser *parser) {
    parser->depth--;
}

// ---- parse_symbol.c

// The entry for a name, with a NULL `item` if it is new. Valid until the table's next entry.
Symbol *symbol_mention(Parser *parser, Symbols *table, const Token *name);
// The same, for a definition. An unnamed token (TOKEN_END, or an empty name) gets the next number.
Symbol *symbol_define(Parser *parser, Symbols *table, const Token *name, char sigil);
// For the name spaces whose numbers must grow.
Symbol *symbol_define_in_order(Parser *parser, Symbols *table, const Token *name, char sigil);
// The name for a global or type, in the module; NULL for a number.
const char *symbol_name(Parser *parser, const Symbol *symbol);
void symbols_require_defined(Parser *parser, const Symbols *table, const char *what, char sigil);
void symbols_clear(Symbols *table);

// ---- parse_type.c

bool at_type(const Parser *parser);
// `void` too.
Type *parse_result_type(Parser *parser);
Type *parse_type(Parser *parser);
void parse_type_definition(Parser *parser);
// Refuses a struct that holds itself or nests too deeply. Call it before asking for a layout.
void parser_check_nesting(Parser *parser, const Type *type, const char *where);
void parser_check_signature(Parser *parser, const Type *result, uint32_t first_parameter,
                            const char *where);

// ---- parse_constant.c

Value *parse_constant(Parser *parser, Type *type);
Value *parse_typed_constant(Parser *parser);
// With no type before it, as an aliasee may be. NULL where none starts here.
Value *parse_expression(Parser *parser);
Wide parse_integer(Parser *parser, uint32_t bits);

// ---- parse_attribute.c

// Of a parameter or result.
const AttrSet *parse_value_attrs(Parser *parser);
// *set is complete only after parser_resolve_groups. `global` is NULL for a call.
void parse_function_attrs(Parser *parser, const AttrSet **set, Global *global);
void parse_attr_group(Parser *parser);
void parser_resolve_groups(Parser *parser);
const char *parse_convention(Parser *parser);
// Pops the sets from `first` on into the list's parameters.
void parser_keep_parameter_attrs(Parser *parser, AttrList *list, uint32_t first);

// ---- parse_metadata.c

Metadata *parse_metadata(Parser *parser);
void parse_metadata_definition(Parser *parser);
// "!kind !node"
void parse_attachment(Parser *parser, const Attachment **list, bool may_repeat);
void parse_debug_record(Parser *parser);
// Reads the rest of a call of llvm.dbg.* as a record. False where the callee is another.
bool parse_debug_call(Parser *parser);

// ---- parse_global.c

// `type` is the pointer type that the mention expects, or NULL for any.
Global *parse_global_mention(Parser *parser, Type *type);
void parse_global(Parser *parser);
void parse_function(Parser *parser);
void parse_comdat(Parser *parser);
// Fails at a global that has no definition, unless it is an intrinsic.
void parser_finish_globals(Parser *parser);

// ---- parse_body.c

Value *parse_value(Parser *parser, Type *type);
Value *parse_typed_value(Parser *parser);
Block *parse_block_name(Parser *parser);
Value *parse_block_address(Parser *parser, Type *type);
// Returns where the body ends.
const char *parse_body(Parser *parser, Function *function);
void parse_use_list_order(Parser *parser);

// ---- parse_instr.c

// Without its name and attachments. NULL for what became a debug record. *comma_taken says that
// the comma before an attachment has been read.
Instr *parse_instr(Parser *parser, bool *comma_taken);
// -1 where the current token names none.
int parser_opcode(const Parser *parser);
uint32_t parse_flags(Parser *parser, Opcode opcode);
Predicate parse_predicate(Parser *parser, Opcode opcode);
// Makes an instruction of the values from `first` on, and pops them.
Instr *parser_make_instr(Parser *parser, Opcode opcode, Type *type, uint32_t first);
INLINE Value *push_value(Parser *parser, Value *value) {
    VEC_PUSH(&parser->scratch, &parser->values, value);
    return value;
}
// "label %name"
void push_label(Parser *parser);
// "[label %a, label %b]"
void push_labels(Parser *parser);

// ---- parse_call.c

// All that follows the opcode and its flags.
Instr *parse_call(Parser *parser, Opcode opcode);
// A value, or metadata where `type` says so.
Value *parse_argument(Parser *parser, Type *type);
