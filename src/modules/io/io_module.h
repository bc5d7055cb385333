// What the `builtins` module shares with `_io`.
#pragma once

#include "runtime/object.h"

namespace fathom::io {

// The one function that is both `open` and `io.open`.
Value open_function(Vm& vm);

}  // namespace fathom::io
