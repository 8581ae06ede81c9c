// The template behind operation.h. It has no include guard: an instance defines the macros
//
//   SEM(name)        its name for a function      SEM_TYPE(Name)  its name for a type
//   RULE             the specifiers of a rule
//
// and the types Context, Bits and Truth, then the algebra below, and includes this file.
//
//   width(Bits)                          number(bits, uint64_t)   truncated or zero-extended
//   binary(Opcode, a, b)                 total, as in SMT-LIB     compare(Predicate, a, b)
//   overflows(Opcode, is_signed, a, b)   add, sub or mul          resize(a, bits, is_signed)
//   extract(a, low, bits)                concat(high, low)        pick(Truth, a, b)
//   count(Intrinsic, a)                  ctpop, ctlz or cttz      float_step(FloatStep, operands)
//   truth(bool), both, either, negate    never(Truth)             surely false, to skip work
//   choose(ChoiceKind, bits)             constant(Wide)
//
// All but `width` and `never` take the context first. No rule builds a value that is wider than
// 64 bits, its operands and its result. Choices are made in statements of their own, so that their
// order does not depend on the compiler.

#include "verify/semantics/lanes.h"
#include "verify/semantics/operation.h"
#include "verify/semantics/promises.h"
#include "verify/semantics/x86.h"

#define Context SEM_TYPE(Context)
#define Bits SEM_TYPE(Bits)
#define Truth SEM_TYPE(Truth)
#define Lane SEM_TYPE(Lane)
#define Result SEM_TYPE(Result)

typedef struct {
    Bits bits; // meaningless where it is poison
    Truth poison;
} Lane;

typedef struct {
    Bits bits;
    Truth poison;
    Truth undefined; // the operation has undefined behaviour
} Result;

#define WIDTH(a) SEM(width)(a)
#define NUMBER(bits, value) SEM(number)(context, bits, value)
#define LIKE(a, value) NUMBER(WIDTH(a), value)
#define BINARY(opcode, a, b) SEM(binary)(context, opcode, a, b)
#define COMPARE(predicate, a, b) SEM(compare)(context, predicate, a, b)
#define OVERFLOWS(opcode, is_signed, a, b) SEM(overflows)(context, opcode, is_signed, a, b)
#define RESIZE(a, bits, is_signed) SEM(resize)(context, a, bits, is_signed)
#define EXTRACT(a, low, bits) SEM(extract)(context, a, low, bits)
#define CONCAT(high, low) SEM(concat)(context, high, low)
#define PICK(condition, a, b) SEM(pick)(context, condition, a, b)
#define TRUTH(value) SEM(truth)(context, value)
#define BOTH(a, b) SEM(both)(context, a, b)
#define EITHER(a, b) SEM(either)(context, a, b)
#define NEGATE(a) SEM(negate)(context, a)

#include "verify/semantics/integer_rules.h"

#include "verify/semantics/float_rules.h"

#include "verify/semantics/lane_rules.h"

#include "verify/semantics/x86_rules.h"

#include "verify/semantics/vector_rules.h"

#undef NEGATE
#undef EITHER
#undef BOTH
#undef TRUTH
#undef PICK
#undef CONCAT
#undef EXTRACT
#undef RESIZE
#undef OVERFLOWS
#undef COMPARE
#undef BINARY
#undef LIKE
#undef NUMBER
#undef WIDTH
#undef Result
#undef Lane
#undef Truth
#undef Bits
#undef Context
#undef RULE
#undef SEM_TYPE
#undef SEM
