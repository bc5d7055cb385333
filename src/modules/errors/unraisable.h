// Exceptions that have nowhere to go, such as one from a `__del__` method.
#pragma once

#include "runtime/object.h"

namespace fathom {

// The default sys.unraisablehook.
Status print_unraisable(Vm& vm, Value details);

}  // namespace fathom
