// What the text of a call says: its attributes, and all that two calls must share to be one event.
#pragma once

#include "verify/gc/collector.h"
#include "verify/prove/bounded/encoding.h"

// A call, seen through a statepoint where it is one.
typedef struct {
    const Instr *instr;
    CallView view;
    const Function *callee;
    AttrList site;
    AttrList declared;
} Site;

// Of a call, an invoke or a va_arg. `known` is the function that it is sure to call, or NULL.
Site site_of(const Instr *instr, const Function *known);
const AttrSet *site_argument_attrs(const Site *call, uint32_t argument);
// These two look at the site, then at the callee.
const Attr *site_argument_attr(const Site *call, uint32_t argument, AttrKind kind);
bool site_has_attr(const Site *call, AttrKind kind);
bool site_is_collector_bundle(const Bundle *bundle);
Licence site_licence(Arena *arena, const Site *call);

uint64_t signature_add_text(uint64_t hash, const char *text);
uint64_t site_signature(const Site *call);
uint64_t site_pad_signature(const Instr *pad);
// Adds the promises that the site makes beyond its callee's.
uint64_t site_promise_signature(uint64_t hash, const Site *call);
// Whether the target's call promises nothing that the source's does not.
bool site_promises_covered(const Event *source, const Event *target);
