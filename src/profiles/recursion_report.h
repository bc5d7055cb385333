// The recursion report: a few lines that tell a missing base case from a limit that is just too low.
#pragma once

#include "runtime/object.h"

namespace fathom {

struct ExceptionObject;

// For an uncaught exception. Null unless it is the RecursionError that the limit raised.
Str* report_recursion_error(Vm& vm, const ExceptionObject& exception);
// For a run that a limit has stopped. Null unless it was deep in recursion.
Str* report_stopped_recursion(Vm& vm);

}  // namespace fathom
