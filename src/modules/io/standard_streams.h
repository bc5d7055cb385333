// What the rest of the runtime needs from the `_io` module, without importing it.
#pragma once

#include "runtime/object.h"

namespace fathom {

// A new sys.stdin, sys.stdout or sys.stderr, for the descriptor 0, 1 or 2. It makes no system call.
Value create_standard_stream(Vm& vm, int descriptor);

// file.write(text), for any object. Native streams take a short cut.
Status write_text(Vm& vm, Value file, Str& text);
// file.flush()
Status flush_file(Vm& vm, Value file);

}  // namespace fathom
