// The last step of compiling a unit: shortens the paths that jumps take, and drops what that leaves unreached.
#pragma once

#include <span>

#include "compiler/assembler.h"

namespace fathom::compiler {

// In `drafts`, each label has been replaced by its position. Fills the unit's instructions, handlers, positions
// and routes.
void lay_out(Arena& arena, std::span<Draft> drafts, std::span<InlinedComprehension> comprehensions,
             std::span<Waypoint> waypoints, Unit& unit);

}  // namespace fathom::compiler
