// What generators, coroutines and asynchronous generators share as Python classes.
#pragma once

#include "builtins/objects/names.h"
#include "interpreter/generator.h"
#include "runtime/binding/binding.h"

namespace fathom::generator_methods {

// The exception that throw(type, value, traceback) describes.
Result<ExceptionObject*> exception_to_throw(Vm& vm, Value type, Value value, Value traceback);
// Closes a generator that has died.
Status finalize(Vm& vm, Generator& self);

Str* get_name(Vm& vm, Generator& self);
Status set_own_name(Vm& vm, Generator& self, Value value);
Str* get_qualified_name(Vm& vm, Generator& self);
Status set_qualified_name(Vm& vm, Generator& self, Value value);
Str* describe(Vm& vm, Generator& self);
Value get_frame(Vm& vm, Generator& self);
Code* get_code(Vm& vm, Generator& self);
Value get_delegate(Vm& vm, Generator& self);

inline constexpr Definition kCommon[] = {
    method<"__repr__(self, /)", describe>(),
    property<"__name__", get_name, set_own_name>(),
    property<"__qualname__", get_qualified_name, set_qualified_name>(),
};

}  // namespace fathom::generator_methods
