// The part of a session that is written in Python: lib/internal/_fathom_session.
#pragma once

#include "runtime/vm.h"

namespace fathom {

// Its module is loaded when first needed, out of the program's sight.
Result<Value> find_helper(Vm& vm, Literal module, Literal function);

}  // namespace fathom
