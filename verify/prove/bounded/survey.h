// What is found out about the two functions before they are encoded: which allocations correspond,
// and which promises the target makes that the source does not.
#pragma once

#include "verify/prove/bounded/encoding.h"

typedef struct {
    const LoopForest *forest;
    // By value id, for allocas, allocating calls and byval parameters.
    bool *is_private;
    bool *has_lifetime;
    const Instr **partner;
    bool declares_scopes;
    bool exposes; // it has a ptrtoint
} SurveySide;

struct Survey {
    SurveySide sides[2]; // indexed by is_source
    const char *refusal; // or NULL
    uint8_t *tags;       // of each parameter; NULL where no attribute needs them
    // The target restricts itself further, in a way that its callees must honour too.
    const char *gained_promise;
    bool gained_behaviour; // and not only in what memory it touches
    bool risks_address;    // see evident.h
    bool source_may_break; // a promise of its own that the encoding leaves out
    bool *gives_away;      // by parameter: it is `writable`, and the target may capture it
    bool risks_noalias;
    Map source_sites;    // by callee: the attributes that all of the source's calls have
    bool keeps_sites;    // both make the same direct calls with the same attributes, in one order
    bool unusual_floats; // denormals may be flushed, or the rounding mode changed
};

const Survey *survey_question(Arena *arena, const Question *question);

static inline const SurveySide *survey_of(const Side *side) {
    return &side->encoding->survey->sides[side->is_source];
}

// The first promise of `set` that neither of the others makes and that is not modelled as poison
// or undefined behaviour; else NULL.
const Attr *survey_extra_promise(const AttrSet *set, const AttrSet *other, const AttrSet *third);
// For a call whose meaning is built in: it promises more than its callee, and may stand for a call
// of the source that does not.
bool survey_overpromises(const Survey *survey, const Instr *call);
// It is in a scope that means something else after each declaration.
bool survey_has_timed_scope(const Survey *survey, const Instr *instr);

// A hash of the attributes in either set that must stay as they are.
uint64_t survey_fixed_attrs(uint64_t hash, const AttrSet *set, const AttrSet *other);
