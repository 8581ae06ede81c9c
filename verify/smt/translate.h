// Terms as Z3's expressions. A term of width 1 becomes a boolean.
#pragma once

#include "core/support/map.h"
#include "verify/smt/library.h"
#include "verify/symbolic/term.h"

// What a term needs beyond bit vectors.
enum { USES_FUNCTIONS = 1, USES_ARRAYS = 2, USES_FLOATS = 4, USES_BINDERS = 8 };

typedef struct {
    Z3_ast ast;
    uint32_t uses;
} Translated;

typedef struct {
    Z3Library z3;
    Z3_context context;
    Terms *terms;
    const char *error; // the first that Z3 reported; no call may follow it
    TermMap seen;
    TermList order;
    VEC(Translated) results; // by term id
} Translator;

// The term must be lowered. On an error the result is empty.
Translated translate_term(Translator *self, Term root);
// Notes an error of the last call to Z3. Returns whether there has been none so far.
bool translate_succeeded(Translator *self);
