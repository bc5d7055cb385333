// The `import` statement in all its forms, and the function `__import__` that it calls.
#pragma once

#include "runtime/binding/module.h"
#include "runtime/hooks.h"

namespace fathom {

void add_import_builtin(Vm& vm, Module& builtins);
// Calls the `__import__` that this code sees. `code` may be null.
Result<Value> call_importer(Vm& vm, const Code* code, const ImportRequest& request);
Result<Str*> absolute_module_name(Vm& vm, Str& name, Value globals, int64_t level);
// Discards the pending exception if it says that just this module was not found.
bool catch_missing_module(Vm& vm, Str& name);

}  // namespace fathom
