// The built-in names that code sees: whatever mapping its globals hold as `__builtins__`.
#pragma once

#include "runtime/object.h"

namespace fathom {

struct Code;

// For any mapping but a dict, a derived dict that is empty, and passes each subscript on. `inherited`, which
// may be null, serves if the globals name none.
Dict& builtins_for(Vm& vm, Dict& globals, Dict* inherited);
// A built-in, or empty. `code` may be null. It may run Python code.
Result<Value> find_builtin(Vm& vm, const Code* code, Str& name);

}  // namespace fathom
