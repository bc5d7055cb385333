// The interpreter's side of a Timeline: under one, the chores of a safepoint wait for the next milestone.
#pragma once

#include "interpreter/instruction_view.h"
#include "runtime/execution/timeline.h"

namespace fathom {

// For Op::Milestone, when Vm::milestones_left has run out.
Next reach_milestone(Vm& vm, InstructionView current);
// In place of a safepoint's usual chores.
Status follow_timeline(Vm& vm, Timeline& timeline);
Chores due_chores(Vm& vm, Timeline& timeline);

}  // namespace fathom
