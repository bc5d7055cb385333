// The close watch, which makes objects die when they would with reference counts.
//
// While there are mortals (see mortals.h), the dispatch loop returns after each instruction, and their witnesses are
// checked. Then no stale word of the loop's lies on the native stack, so the result is the same in every build. That
// is slow, so each watch has a budget of work, and then the program runs freely until the next Occasion. What is spent
// comes from a fixed allowance, and from a small share of the program's steps: never from time.
#pragma once

#include "interpreter/instruction_view.h"
#include "runtime/collector/lifetimes.h"
#include "runtime/execution/timeline.h"

namespace fathom {

// Starts a watch or prolongs it, if there are mortals and the budget allows. True if it has started one: the caller
// should then make the loop return.
bool start_watch(Vm& vm, Occasion occasion);
// For run_frames(), when the loop has returned without a result: runs the rest.
Result<Value> continue_between_loops(Vm& vm);
// For native code that is about to wait for ever, with no other thread to run.
void finalize_before_deadlock(Vm& vm);

// Under a Timeline, the budget takes effect only through these.
Chores due_chores_of_watch(Vm& vm);
void do_chores_of_watch(Vm& vm, Chores chores);
bool is_watch_far_overdrawn(Vm& vm);

}  // namespace fathom
