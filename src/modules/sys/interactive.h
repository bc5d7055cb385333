// The steps of a REPL, between configure_sys() and shut_down() of program.h. All of them run inside Vm::run().
#pragma once

#include "runtime/objects/code.h"

namespace fathom {

Status start_interaction(Vm& vm);
// sys.ps1 or sys.ps2, as text.
Str& interactive_prompt(Vm& vm, bool is_continuation);
// Null if the statement needs more lines. A `__future__` import stays in force for those that follow.
Result<Code*> compile_statement(Vm& vm, Str& text);
// Puts the pending exception in sys.last_value and its like, and leaves it pending.
void remember_exception(Vm& vm);
// Tells `threading` that its threads ended with the previous run.
void forget_other_threads(Vm& vm);

}  // namespace fathom
