// A halt is an exception that the program cannot keep: `finally` and `__exit__` run, but none of its other code does.
//
// While there is one, every instruction is followed as for a tracer. The library may catch it, as asyncio does. It is
// raised again when the program's own code next runs for any reason but to clean up.
#pragma once

#include "interpreter/instruction_view.h"

namespace fathom {

// It lasts until the stacks are dropped. The exception should be a SystemExit, which ends a thread in silence.
Raised begin_halt(Vm& vm, ExceptionObject& exception);
// Before an instruction runs. Gives what to run in its place, or null.
Next enforce_halt(Vm& vm, InstructionView current);

}  // namespace fathom
