// The last step of compiling a unit: shortens the paths that jumps take, and drops what that leaves unreached.
#pragma once

#include <span>

#include "compiler/assembler.h"

namespace fathom::compiler {

constexpr bool has_target(Op op) { return info_of(op).operands[2] == Operand::Target; }

constexpr bool falls_through(Op op) {
    switch (op) {
        case Op::Jump:
        case Op::Loop:
        case Op::Return:
        case Op::ReturnConstant:
        case Op::Raise:
        case Op::RaiseFrom:
        case Op::RaiseCurrent:
        case Op::RaiseAssertion:
        case Op::Reraise:
        case Op::LeaveAndReraise: return false;
        default: return true;
    }
}

// In `drafts`, each label has been replaced by its position. Fills the unit's instructions, handlers, positions
// and routes.
void lay_out(Arena& arena, std::span<Draft> drafts, std::span<InlinedComprehension> comprehensions,
             std::span<Waypoint> waypoints, Unit& unit);

}  // namespace fathom::compiler
