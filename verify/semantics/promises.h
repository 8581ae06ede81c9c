// What attributes and metadata promise about one value, gathered in one form.
#pragma once

#include "core/ir/module.h"

typedef struct {
    // A lane that breaks one of these is poison: x_breaks in operation.h is the rule.
    const Attr *ranges[2];      // range(...), of a call site and of its callee
    const Metadata *range_list; // !range
    uint32_t excluded_classes;  // nofpclass
    bool nonnull;
    uint64_t align; // 0 or bytes
    // Breaking one of these is undefined behaviour. The last two imply the first.
    bool noundef;
    uint64_t dereferenceable;
    uint64_t dereferenceable_or_null;
} ValuePromises;

// Of a call site and its callee; either set may be NULL.
ValuePromises promises_of_attrs(const AttrSet *first, const AttrSet *second);
ValuePromises promises_of_parameter(const Function *function, uint32_t index);
ValuePromises promises_of_return(const Function *function);
// These two join the call site and the callee.
ValuePromises promises_of_argument(const Instr *call, uint32_t index);
// Of a load's or a call's result, metadata too.
ValuePromises promises_of_result(const Instr *instr);

static inline bool promises_may_poison(const ValuePromises *promises) {
    return promises->ranges[0] || promises->range_list || promises->excluded_classes ||
           promises->nonnull || promises->align > 1;
}
static inline bool promises_any(const ValuePromises *promises) {
    return promises_may_poison(promises) || promises->noundef;
}

// Takes the next range [low, high) from the text of an `initializes` attribute, "(0, 4), (8, 12)".
// False at its end.
bool promises_next_range(const char **text, int64_t *low, int64_t *high);
