// The order in which CPython finalizes what is left when a program ends.
#pragma once

#include "runtime/vm.h"

namespace fathom {

// First come the dead cycles, then what `__main__` holds, breadth first, and then the rest as they were.
void order_for_exit(Vm& vm, List& objects);

}  // namespace fathom
