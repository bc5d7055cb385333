// The `import` statement in all its forms, and the function `__import__` that it calls.
#pragma once

#include "runtime/binding/module.h"

namespace fathom {

void add_import_builtin(Vm& vm, Module& builtins);

}  // namespace fathom
