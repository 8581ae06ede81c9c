#include "verify/interp/counterexample.h"

#include "core/text/print.h"
#include "verify/interp/story.h"
#include "verify/interp/trace.h"

#include <inttypes.h>
#include <jansson.h>

enum { VALUE_COLUMN_LIMIT = 60, DRAWN_INSTR_LIMIT = 24, DRAWN_LINE_LIMIT = 90 };

static const char *const side_names[] = {"source", "target"};

const char *counterexample_kind_name(const Counterexample *counterexample) {
    static const char *const names[] = {
#define X(id, name) name,
        FAULT_KINDS(X)
#undef X
    };
    return names[counterexample->kind];
}

// ---- Text

static void print_account(Buffer *out, const Account *account, const char *title) {
    buffer_printf(out, "  %s\n    path: %s\n", title, account->path);
    int column = 0;
    for (uint32_t i = 0; i < account->values.count; i++) {
        size_t length = strlen(account->values.items[i].name);
        column = length <= VALUE_COLUMN_LIMIT ? MAX(column, (int)length) : column;
    }
    for (uint32_t i = 0; i < account->values.count; i++)
        buffer_printf(out, "    %-*s  ; %s\n", column, account->values.items[i].name,
                      account->values.items[i].text);
    if (account->last_text)
        buffer_printf(out, "    %s\n", account->last_text);
    buffer_printf(out, "    => %s%s%s\n", account->outcome, account->position ? ", at " : "",
                  account->position ? account->position : "");
}

void counterexample_print(Buffer *out, const Counterexample *counterexample) {
    const Story *story = counterexample->story;
    buffer_printf(out, "  %s\n", counterexample->summary);
    if (story->arguments.count + story->memory.count)
        buffer_puts(out, "  Input\n");
    for (uint32_t i = 0; i < story->arguments.count; i++)
        buffer_printf(out, "    %s = %s%s\n", story->arguments.items[i].name,
                      story->arguments.items[i].text,
                      story->irrelevant[i] ? " (does not matter)" : "");
    for (uint32_t i = 0; i < story->memory.count; i++)
        buffer_printf(out, "    %s is %s\n", story->memory.items[i].name,
                      story->memory.items[i].text);
    if (story->calls.count)
        buffer_puts(out, "  Callees\n");
    for (uint32_t i = 0; i < story->calls.count; i++)
        buffer_printf(out, "    %s\n", story->calls.items[i]);
    print_account(out, &story->sides[SIDE_SOURCE], "Source");
    print_account(out, &story->sides[SIDE_TARGET], "Target");
    if (story->parting)
        buffer_printf(out, "  First difference: %s\n", story->parting);
}

// ---- JSON

// The printer escapes names, but a file's name in debug information may not be UTF-8.
static json_t *text_json(const char *text) {
    json_t *string = text ? json_string(text) : NULL;
    return string ? string : json_null();
}

static json_t *facts_json(const FactList *facts, const char *name, const char *text) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < facts->count; i++)
        json_array_append_new(array, json_pack("{s:o, s:o}", name, text_json(facts->items[i].name),
                                               text, text_json(facts->items[i].text)));
    return array;
}

static json_t *account_json(const Account *account) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o}", "path", text_json(account->path), "values",
                     facts_json(&account->values, "instruction", "value"), "instruction",
                     text_json(account->last_text), "outcome", text_json(account->outcome),
                     "position", text_json(account->position));
}

json_t *counterexample_json(const Counterexample *counterexample) {
    const Story *story = counterexample->story;
    json_t *arguments = facts_json(&story->arguments, "name", "value");
    for (uint32_t i = 0; i < story->arguments.count; i++)
        json_object_set_new(json_array_get(arguments, i), "matters",
                            json_boolean(!story->irrelevant[i]));
    json_t *calls = json_array();
    for (uint32_t i = 0; i < story->calls.count; i++)
        json_array_append_new(calls, text_json(story->calls.items[i]));
    Buffer witness = {0};
    witness_print(&witness, counterexample->witness);
    json_t *object = json_pack(
        "{s:s, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "kind",
        counterexample_kind_name(counterexample), "summary", text_json(counterexample->summary),
        "witness", buffer_text(&witness), "arguments", arguments, "memory",
        facts_json(&story->memory, "object", "contents"), "calls", calls, "source",
        account_json(&story->sides[SIDE_SOURCE]), "target",
        account_json(&story->sides[SIDE_TARGET]), "first_difference", text_json(story->parting));
    buffer_free(&witness);
    return object;
}

// ---- Graphviz

// Moves `line` into a quoted string, as one left-justified line.
static void move_line(Buffer *out, Buffer *line, size_t limit) {
    for (size_t i = 0; i < MIN(line->length, limit); i++) {
        if (line->data[i] == '"' || line->data[i] == '\\')
            buffer_putc(out, '\\');
        if (line->data[i] == '&')
            buffer_puts(out, "&amp;");
        else
            buffer_putc(out, line->data[i]);
    }
    buffer_puts(out, line->length > limit ? "...\\l" : "\\l");
    line->length = 0;
}

static void draw_block(Buffer *out, Buffer *line, Printer *printer, const Account *account,
                       char side, const Block *block) {
    uint64_t visits = account->visits[block->value.id];
    buffer_printf(out, "    %c%u [label=\"", side, block->value.id);
    print_operand(line, printer, &block->value);
    if (visits > 1)
        buffer_printf(line, " (%" PRIu64 " visits)", visits);
    move_line(out, line, DRAWN_LINE_LIMIT);
    uint32_t count = 0;
    FOR_EACH_INSTR (instr, block) {
        if (++count > DRAWN_INSTR_LIMIT && instr->next && instr != account->last) {
            buffer_puts(out, count == DRAWN_INSTR_LIMIT + 1 ? "  ...\\l" : "");
            continue;
        }
        buffer_puts(line, instr == account->last ? "> " : "  ");
        print_instr(line, printer, instr);
        move_line(out, line, DRAWN_LINE_LIMIT);
    }
    bool last = account->last && account->last->block == block;
    buffer_printf(out, "\"%s];\n",
                  last     ? ", style=filled, fillcolor=\"#ffd6d6\""
                  : visits ? ", style=filled, fillcolor=\"#fff3c4\""
                           : ", color=gray, fontcolor=gray");
    const Instr *terminator = block_terminator(block);
    for (uint32_t i = 0; i < instr_successor_count(terminator); i++) {
        const Block *next = instr_successor(terminator, i);
        const uint64_t *taken = map_get(&account->edges, trace_edge_key(block, next));
        buffer_printf(out, "    %c%u -> %c%u ", side, block->value.id, side, next->value.id);
        if (taken)
            buffer_printf(out, "[color=red, penwidth=2, label=\" %" PRIu64 "\"];\n", *taken);
        else
            buffer_puts(out, "[color=gray];\n");
    }
}

void counterexample_dot(Buffer *out, const Counterexample *counterexample) {
    Arena arena = {0};
    Buffer line = {0};
    buffer_puts(out, "digraph counterexample {\n  node [shape=box, fontname=monospace];\n  "
                     "labelloc=t;\n  label=\"");
    buffer_puts(&line, counterexample->summary);
    move_line(out, &line, SIZE_MAX);
    buffer_puts(out, "\";\n");
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        const Account *account = &counterexample->story->sides[side];
        Printer *printer = printer_new(&arena, account->function);
        buffer_printf(out, "  subgraph cluster_%s {\n    label=\"", side_names[side]);
        buffer_printf(&line, "%s: %s", side_names[side], account->outcome);
        move_line(out, &line, DRAWN_LINE_LIMIT);
        buffer_puts(out, "\";\n");
        FOR_EACH_BLOCK (block, account->function)
            draw_block(out, &line, printer, account, side_names[side][0], block);
        buffer_puts(out, "  }\n");
    }
    buffer_puts(out, "}\n");
    buffer_free(&line);
    arena_free(&arena);
}
