// A running Python function. Frames lie side by side on a reserved stack of their own, and their registers on another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/object.h"

namespace fathom {

struct Code;
struct Instruction;

struct Frame {
    Code* code;
    Tuple* closure;
    Value* registers;
    // The instruction that is running. It is current whenever anything outside the dispatch loop runs.
    Instruction* instruction;
    // Empty for a plain call. Otherwise it says what else returning involves: see interpreter/continuation.h.
    Value continuation;
};

// The part of a thread's state that the interpreter uses all the time. It lives in the Vm while the thread runs.
struct Execution {
    // The innermost frame. The stack begins with a sentinel whose code is null.
    Frame* frame = nullptr;
    // A frame may be pushed at or below this address. It stands for the recursion limit and the committed extent of the
    // stack, whichever is less, minus the library's levels.
    Frame* last_frame = nullptr;
    Value* registers_end = nullptr;
    Frame* sentinel = nullptr;
    size_t library_levels = 0;  // see LibraryLevel
    size_t native_levels = 0;   // see RecursionLevel
    size_t most_native_levels = 0;
    // The exception that is being handled, as in sys.exc_info(), or None.
    Value handled = Value::none();
};

}  // namespace fathom
