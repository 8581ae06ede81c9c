// Terms in infix notation. The recursion stops at a fixed depth, and the text at a fixed length.
#include "verify/symbolic/term.h"

#include <inttypes.h>

enum { PRINT_DEPTH = 7, PRINT_LENGTH = 400 };

typedef struct {
    Buffer *out;
    size_t limit;
} Printer;

static const char *const infix[TERM_FORALL + 1] = {
    [TERM_MUL] = " * ",    [TERM_UDIV] = " /u ", [TERM_UREM] = " %u ",  [TERM_SDIV] = " /s ",
    [TERM_SREM] = " %s ",  [TERM_SHL] = " << ",  [TERM_LSHR] = " >>u ", [TERM_ASHR] = " >>s ",
    [TERM_AND] = " & ",    [TERM_OR] = " | ",    [TERM_XOR] = " ^ ",    [TERM_CONCAT] = " : ",
    [TERM_EQUAL] = " == ", [TERM_ULT] = " <u ",  [TERM_SLT] = " <s ",
};
static const char *const negated_infix[TERM_FORALL + 1] = {
    [TERM_EQUAL] = " != ", [TERM_ULT] = " >=u ", [TERM_SLT] = " >=s "};
static const char *const prefix[TERM_FORALL + 1] = {
    [TERM_SEXT] = "sext",     [TERM_ITE] = "ite",       [TERM_FLOAT] = "float",
    [TERM_FILL] = "fill",     [TERM_STORE] = "store",   [TERM_SELECT] = "select",
    [TERM_LAMBDA] = "lambda", [TERM_FORALL] = "forall",
};
static const char *const overflow_names[] = {"uadd", "sadd", "usub", "ssub", "umul", "smul"};

static void print(Printer *printer, Term a, uint32_t depth, bool bracketed);

static void print_list(Printer *printer, const Term *items, uint32_t count, const char *separator,
                       uint32_t depth, bool bracketed) {
    bool is_call = separator[0] == ',';
    buffer_puts(printer->out, bracketed ? "(" : "");
    for (uint32_t i = 0; i < count; i++) {
        buffer_puts(printer->out, i ? separator : "");
        print(printer, items[i], depth + 1, !is_call);
    }
    buffer_puts(printer->out, bracketed ? ")" : "");
}

static void print_sum(Printer *printer, Term a, uint32_t depth) {
    for (uint32_t i = 1; i < a->count; i += 2) {
        Wide factor = a->args[i]->value;
        bool minus = wide_is_all_ones(factor);
        buffer_puts(printer->out, i == 1 ? minus ? "-" : "" : minus ? " - " : " + ");
        if (!minus && !wide_is_one(factor)) {
            wide_print(printer->out, factor, true);
            buffer_puts(printer->out, " * ");
        }
        print(printer, a->args[i + 1], depth + 1, true);
    }
    if (!term_is_false(a->args[0])) {
        buffer_puts(printer->out, " + ");
        wide_print(printer->out, a->args[0]->value, true);
    }
}

static void print(Printer *printer, Term a, uint32_t depth, bool bracketed) {
    Buffer *out = printer->out;
    if (a->op == TERM_CONSTANT && a->bits == 1) {
        buffer_puts(out, term_is_true(a) ? "true" : "false");
    } else if (a->op == TERM_CONSTANT) {
        wide_print(out, a->value, true);
    } else if (a->op == TERM_VARIABLE && a->name) {
        buffer_puts(out, a->name);
    } else if (a->op == TERM_VARIABLE || depth == PRINT_DEPTH || out->length > printer->limit) {
        buffer_printf(out, "t%" PRIu32, a->id);
    } else if (a->op == TERM_SUM) {
        buffer_puts(out, bracketed ? "(" : "");
        print_sum(printer, a, depth);
        buffer_puts(out, bracketed ? ")" : "");
    } else if (a->op == TERM_NOT && negated_infix[a->args[0]->op]) {
        print_list(printer, a->args[0]->args, 2, negated_infix[a->args[0]->op], depth, bracketed);
    } else if (a->op == TERM_NOT) {
        buffer_putc(out, a->bits == 1 ? '!' : '~');
        print(printer, a->args[0], depth + 1, true);
    } else if (a->op == TERM_EXTRACT) {
        print(printer, a->args[0], depth + 1, true);
        buffer_printf(out, "[%" PRIu64 ":%" PRIu64 "]", a->detail + a->bits - 1, a->detail);
    } else if (a->op == TERM_CONCAT && term_is_false(a->args[0])) {
        buffer_puts(out, "zext");
        print_list(printer, a->args + 1, a->count - 1, infix[a->op], depth, true);
    } else if (infix[a->op]) {
        print_list(printer, a->args, a->count, infix[a->op], depth, bracketed);
    } else {
        if (a->op == TERM_APPLY)
            buffer_printf(out, "f%" PRIu64, a->detail % 10000);
        else if (a->op == TERM_OVERFLOW)
            buffer_printf(out, "%s_overflows", overflow_names[a->detail]);
        else
            buffer_puts(out, prefix[a->op]);
        print_list(printer, a->args, a->count, ", ", depth, true);
    }
}

void term_print(Buffer *out, Term a) {
    print(&(Printer){out, out->length + PRINT_LENGTH}, a, 0, false);
}
