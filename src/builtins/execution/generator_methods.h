// What generators, coroutines and asynchronous generators share as Python classes.
#pragma once

#include "builtins/objects/names.h"
#include "interpreter/generator.h"
#include "runtime/binding/binding.h"

namespace fathom::generator_methods {

// The exception that throw(type, value, traceback) describes. The last two may be empty.
Result<ExceptionObject*> exception_to_throw(Vm& vm, Value type, Value value, Value traceback);
// For a method that was given a value or a traceback too.
Status warn_of_old_signature(Vm& vm, std::string_view method);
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
Str* get_state(Vm& vm, Generator& self);

template <Generator::State Wanted>
bool is_in_state(Vm& /*vm*/, Generator& self) {
    return self.state == Wanted;
}

inline constexpr Definition kCommon[] = {
    method<"__repr__(self, /)", describe>(),
    generic_alias_method(),
    property<"__name__", get_name, set_own_name>(),
    property<"__qualname__", get_qualified_name, set_qualified_name>(),
};

}  // namespace fathom::generator_methods
