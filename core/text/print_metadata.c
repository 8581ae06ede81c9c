// Metadata and debug records. A node gets its number at its first mention and joins a queue, which
// is written out at the end of the module; so no chain of nodes is followed by recursion.
#include "core/text/printer.h"

enum { ASSIGNMENTS_SINCE = 16, RECORDS_SINCE = 19 };

static bool is_special(const Metadata *node, const char *name) {
    return node->kind == METADATA_SPECIAL && strcmp(node->text, name) == 0;
}

// LLVM wants these where they are used. One that holds nodes is not valid, and could hold itself.
static bool is_written_in_place(const Metadata *node) {
    if (node->kind != METADATA_SPECIAL)
        return false;
    if (!*node->text)
        return true;
    if (node->distinct || !(is_special(node, "DIExpression") || is_special(node, "DIArgList")))
        return false;
    for (uint32_t i = 0; i < node->count; i++)
        if (node->operands[i] && (node->operands[i]->kind == METADATA_TUPLE ||
                                  node->operands[i]->kind == METADATA_SPECIAL))
            return false;
    return true;
}

static bool has_text(const Metadata *node, const char *text) {
    return node && node->text && strcmp(node->text, text) == 0;
}

// The operands that clang emits and that came after LLVM 15. They only describe the source.
static int operand_since(const Metadata *node, uint32_t index) {
    static const struct {
        const char *name;
        int since;
    } fields[] = {{"atomGroup", 21},       {"atomRank", 21},
                  {"keyInstructions", 21}, {"enumKind", 21},
                  {"isArtificial", 21},    {"coroSuspendIdx", 21},
                  {"dataSize", 22},        {"num_extra_inhabitants", 20}};
    const char *field = node->fields ? node->fields[index] : NULL;
    if (!field)
        return index == 1 && has_text(node->operands[0], "branch_weights") &&
                       has_text(node->operands[1], "expected")
                   ? 19
                   : 0;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (strcmp(field, fields[i].name) == 0)
            return fields[i].since;
    return is_special(node, "DILabel") && strcmp(field, "column") == 0 ? 21 : 0;
}

static void put_contents(Printer *printer, const Metadata *node) {
    bool named = node->kind == METADATA_SPECIAL && *node->text;
    if (named) {
        put_char(printer, '!');
        put(printer, node->text);
    }
    put(printer, named ? "(" : node->kind == METADATA_TUPLE ? "!{" : "{");
    for (uint32_t i = 0, written = 0; i < node->count; i++) {
        const char *field = node->fields ? node->fields[i] : NULL;
        if (printer->version < LLVM_NEWEST && printer->version < operand_since(node, i))
            continue;
        put_comma(printer, written++);
        if (field) {
            put(printer, field);
            put(printer, ": ");
        }
        // Before LLVM 18, a static member had the tag of any other.
        if (printer->version < 18 && is_special(node, "DIDerivedType") &&
            has_text(node->operands[i], "DW_TAG_variable"))
            put(printer, "DW_TAG_member");
        else
            put_metadata(printer, node->operands[i]);
    }
    put_char(printer, named ? ')' : '}');
}

static void put_reference(Printer *printer, const Metadata *node) {
    put_char(printer, '!');
    put_numbered(printer, &printer->nodes, node->id, node);
}

// With no module around it a node is spelt out, but the nodes in it are not.
static void put_alone(Printer *printer, const Metadata *node) {
    if (printer->in_node) {
        put(printer, "!{...}");
        return;
    }
    printer->in_node = true;
    put_contents(printer, node);
    printer->in_node = false;
}

void put_metadata(Printer *printer, const Metadata *node) {
    if (!node) {
        put(printer, "null");
    } else if (node->kind == METADATA_WORD) {
        buffer_write(printer->out, node->text, node->count);
    } else if (node->kind == METADATA_STRING) {
        put_char(printer, '!');
        put_bytes(printer, node->text, node->count);
    } else if (node->kind == METADATA_VALUE) {
        put_typed(printer, node->value);
    } else if (is_written_in_place(node)) {
        put_contents(printer, node);
    } else {
        (printer->whole_module ? put_reference : put_alone)(printer, node);
    }
}

static void put_metadata_name(Printer *printer, const char *name) {
    put_char(printer, '!');
    for (const char *at = name; *at; at++)
        if (char_is(*at, CHAR_NAME) && (at > name || !char_is(*at, CHAR_DIGIT)))
            put_char(printer, *at);
        else
            put_escape(printer, *at);
}

void put_attachments(Printer *printer, const Attachment *list, const char *separator) {
    for (; list; list = list->next) {
        if (list->kind == MD_DBG
                ? !printer->whole_module
                : list->kind == MD_ASSIGN_ID &&
                      (!printer->whole_module || printer->version < ASSIGNMENTS_SINCE))
            continue;
        put(printer, separator);
        put_metadata_name(printer, attachment_kind_name(printer->module, list->kind));
        put_char(printer, ' ');
        put_metadata(printer, list->node);
    }
}

static void put_location(Printer *printer, const DebugUse *operand) {
    if (operand->use.value)
        put_typed(printer, operand->use.value);
    else
        put(printer, "!{}");
}

static void put_record_operands(Printer *printer, const DebugRecord *record, DebugKind kind,
                                const char *separator) {
    uint32_t count = record->count - (record->kind == DEBUG_ASSIGN);
    if (kind != DEBUG_LABEL) {
        put(printer, record->is_list ? "!DIArgList(" : "");
        for (uint32_t i = 0; i < count; i++) {
            put_comma(printer, i);
            put_location(printer, &record->operands[i]);
        }
        put(printer, record->is_list ? ")" : "");
        put(printer, separator);
    }
    put_metadata(printer, record->variable);
    if (kind == DEBUG_LABEL)
        return;
    put(printer, separator);
    put_metadata(printer, record->expression);
    if (kind != DEBUG_ASSIGN)
        return;
    put(printer, separator);
    put_metadata(printer, record->assign_id);
    put(printer, separator);
    put_location(printer, &record->operands[count]);
    put(printer, separator);
    put_metadata(printer, record->address_expression);
}

void put_debug_records(Printer *printer, const Instr *instr) {
    bool as_call = printer->version < RECORDS_SINCE;
    for (const DebugRecord *record = instr->records; record; record = record->next) {
        DebugKind kind = record->kind;
        if ((kind == DEBUG_DECLARE_VALUE && printer->version < 22) ||
            (kind == DEBUG_ASSIGN && printer->version < ASSIGNMENTS_SINCE))
            kind = DEBUG_VALUE;
        if (as_call)
            printer->debug_kinds |= 1U << kind;
        put(printer, as_call ? "  call void @llvm.dbg." : "    #dbg_");
        put(printer, spelling_debug_kinds[kind]);
        put(printer, as_call ? "(metadata " : "(");
        put_record_operands(printer, record, kind, as_call ? ", metadata " : ", ");
        put(printer, as_call ? "), !dbg " : ", ");
        put_metadata(printer, record->location);
        put(printer, as_call ? "\n" : ")\n");
    }
}

void put_debug_declarations(Printer *printer) {
    for (int kind = 0; kind <= DEBUG_LABEL; kind++) {
        if (!(printer->debug_kinds >> kind & 1))
            continue;
        buffer_printf(printer->out, "\ndeclare void @llvm.dbg.%s(metadata",
                      spelling_debug_kinds[kind]);
        for (int more = kind == DEBUG_LABEL ? 0 : kind == DEBUG_ASSIGN ? 5 : 2; more; more--)
            put(printer, ", metadata");
        put(printer, ")\n");
    }
}

void put_metadata_definitions(Printer *printer) {
    const Module *module = printer->module;
    for (uint32_t i = 0; i < module->named_metadata.count; i++) {
        put(printer, i ? "" : "\n");
        put_metadata_name(printer, module->named_metadata.items[i].name);
        put(printer, " = ");
        put_contents(printer, module->named_metadata.items[i].operands);
        put_char(printer, '\n');
    }
    for (uint32_t i = 0; i < printer->nodes.order.count; i++) {
        const Metadata *node = printer->nodes.order.items[i];
        put(printer, i ? "!" : "\n!");
        put_number(printer, i);
        put(printer, node->distinct ? " = distinct " : " = ");
        put_contents(printer, node);
        put_char(printer, '\n');
    }
}
