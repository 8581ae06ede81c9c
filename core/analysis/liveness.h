// Which values are live where, for a chosen kind of value. A phi reads its operand at the end of
// the incoming block. Like the graph, it is a snapshot.
//
//   liveness_enter(liveness, block);
//   for (Instr *instr = block->last; instr; instr = instr->previous) {
//       ... liveness_current(liveness) is what is live after instr ...
//       liveness_step_back(liveness, instr);
//   }
#pragma once

#include "core/analysis/sites.h"

typedef struct Liveness Liveness;
typedef bool (*LivenessFilter)(const Type *type);

// Follows the arguments and instructions whose type passes the filter. Takes time in the total
// length of their live ranges, counted in blocks.
Liveness *liveness_build(Arena *arena, const Cfg *cfg, LivenessFilter filter);
// The same where only the blocks that define these sites will be entered. Live ranges are then
// counted in sites. All blocks must be reachable.
Liveness *liveness_build_at(Arena *arena, const Sites *sites, LivenessFilter filter);

// Puts the cursor at the end of a block.
void liveness_enter(Liveness *liveness, const Block *block);
// Moves the cursor from after an instruction to before it.
void liveness_step_back(Liveness *liveness, const Instr *instr);
// The values that are live at the cursor, in no particular but a repeatable order.
const ValueList *liveness_current(const Liveness *liveness);
