// What the print_*.c files share.
#pragma once

#include "core/text/print.h"
#include "core/text/spelling.h"

// How a local is written: its own name, a name with a suffix that makes it unique, or a number.
typedef struct {
    const Value *value; // tells a value of this function from a stray one with the same id
    const char *name;
    uint32_t number;
} LocalName;

typedef struct {
    const Function *function;
    LocalName *values; // by id
    LocalName *blocks;
    uint32_t value_count;
    uint32_t block_count;
    Map addressed; // from a block address's id to its block
} Names;

// Numbers things with dense ids in the order of their first mention.
typedef struct {
    VEC(uint32_t) numbers; // by id, plus one
    VEC(const void *) order;
} Numbering;

struct Printer {
    Buffer *out;
    size_t start; // of this text in `out`
    Arena *arena;
    const Module *module;
    int version;
    bool whole_module; // attribute groups, metadata and debug records are written too
    bool in_node;
    const char *lacking; // the first construct that `version` cannot read
    Names names;
    Arena function_arena; // holds `names` while a module is printed
    Map other_names;      // of the functions whose blocks' addresses are taken, by id
    Map unnamed;          // the numbers of unnamed globals and types, plus one
    bool unnamed_ready;
    Numbering nodes;
    Numbering groups;
    uint32_t debug_kinds; // a bit for each kind of record that was written as a call
};

#define INLINE static inline __attribute__((always_inline))
INLINE void put(Printer *printer, const char *text) {
    buffer_puts(printer->out, text);
}
INLINE void put_char(Printer *printer, char c) {
    buffer_putc(printer->out, c);
}
// The word and a space; nothing for NULL.
INLINE void put_word(Printer *printer, const char *word) {
    if (word) {
        put(printer, word);
        put_char(printer, ' ');
    }
}
INLINE void put_comma(Printer *printer, uint64_t index) {
    if (index)
        put(printer, ", ");
}

// ---- print.c

// A module's text is its head, each function, and its tail.
void put_module_head(Printer *printer);
void put_module_function(Printer *printer, const Function *function);
void put_module_tail(Printer *printer);

// ---- print_name.c

// The item's number, which it gets now if it has none.
void put_numbered(Printer *printer, Numbering *numbering, uint32_t id, const void *item);
void put_number(Printer *printer, uint64_t number);
// "\XX"
void put_escape(Printer *printer, char byte);
// In quotes, with escapes.
void put_bytes(Printer *printer, const char *bytes, size_t length);
void put_string(Printer *printer, const char *text);
// In quotes where it needs them.
void put_name(Printer *printer, const char *name);
void names_build(Names *names, Arena *arena, const Function *function);
// Without its sigil.
void put_local(Printer *printer, const Names *names, const Value *value);
void put_global_name(Printer *printer, const Global *global);
void put_struct_name(Printer *printer, const Type *type);
void put_block_address(Printer *printer, const Constant *address);

// ---- print_value.c

// Notes that the construct came with that version.
void printer_require(Printer *printer, int version, const char *construct);
void put_type(Printer *printer, const Type *type);
void put_struct_body(Printer *printer, const Type *type);
void put_value(Printer *printer, const Value *value);
void put_typed(Printer *printer, const Value *value);
// Each after a space.
void put_flags(Printer *printer, Opcode opcode, uint32_t flags);
// The opcode and its flags, with no space after them.
void put_operation(Printer *printer, Opcode opcode, uint32_t flags);
// " addrspace(N)"
void put_address_space(Printer *printer, uint32_t space);

// ---- print_attribute.c

// Each attribute of a parameter or result, after a space.
void put_attrs(Printer *printer, const AttrSet *set);
// " #N", or the attributes themselves where there is no module around them.
void put_function_attrs(Printer *printer, const AttrSet *set);
void put_attr_groups(Printer *printer);

// ---- print_metadata.c

void put_metadata(Printer *printer, const Metadata *node);
void put_attachments(Printer *printer, const Attachment *list, const char *separator);
void put_debug_records(Printer *printer, const Instr *instr);
void put_debug_declarations(Printer *printer);
void put_metadata_definitions(Printer *printer);

// ---- print_instr.c

void put_instr(Printer *printer, const Instr *instr);
// Whether the callee is a lifetime marker that this version gives a size.
bool printer_sizes_lifetime(const Printer *printer, const Function *callee);
