// Turns what the interpreter does into events for listeners.h.
//
// While Vm::is_tracing, every entry of Vm::labels leads to follow_instruction(). So frames that are running already
// are followed from their next instruction, no code is changed, and a run without listeners tests for them only where
// an exception travels or a generator delegates. Lines come from the code's outline.
#pragma once

#include "interpreter/instruction_view.h"
#include "interpreter/tracing/listeners.h"

namespace fathom {

// Before an instruction runs. Gives what to run in its place, or null.
Next follow_instruction(Vm& vm, InstructionView current);
// For an exception that has reached the innermost frame, or is being thrown into it. Each returns the exception that
// travels on, which is another if a listener raised.
ExceptionObject& follow_exception(Vm& vm, bool is_new_here, ExceptionObject& exception);
ExceptionObject& follow_throw(Vm& vm, ExceptionObject& exception);

}  // namespace fathom
