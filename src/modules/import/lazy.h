// Lazy imports. runtime/hooks.h declares the parts that the interpreter calls.
// https://peps.python.org/pep-0810/
#pragma once

#include "runtime/binding/module.h"

namespace fathom {

struct LazyImport;
struct Set;

// `__lazy_import__`, and the functions of `sys` that set the mode and the filter.
void add_lazy_import_functions(Vm& vm, Module& builtins, Module& sys);
void make_all_imports_lazy(Vm& vm);
// What `from` takes of an import that has not been made yet.
Value lazy_member(Vm& vm, LazyImport& whole, Str& name);
// What `import *` binds in `globals` in place of an attribute that the module would import others to make; or empty.
Value postponed_member(Vm& vm, Module& module, Str& name, Dict& globals);
// sys.lazy_modules
Set& lazy_module_names(Vm& vm);
// Takes a module that has been loaded out of that set.
Status note_loaded_module(Vm& vm, Str& name);

}  // namespace fathom
