// Pairs the metadata nodes that are known by identity, such as alias scopes and loop ids, across
// two modules. Any one-to-one pairing of nodes of one shape only renames them, so a poor guess can
// cost a proof but never gives a wrong one.
#pragma once

#include "core/ir/clone.h"

// Binds the nodes that `target` uses to those of `source`, in the order of their first use.
// `bound` holds the nodes of both modules that are taken.
void identity_bind(Arena *arena, Importer *importer, Map *bound, const Function *source,
                   const Function *target);
