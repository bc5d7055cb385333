// Helpers for the methods that take an attribute's name, and for attributes that only accept one type.
#pragma once

#include <string_view>

#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {

inline Result<Str*> attribute_name(Vm& vm, Value name) {
    if (!name.is<Str>()) return vm.raise(TypeError, "attribute name must be string, not '{}'", vm.type_of(name));
    return &intern(vm, name.as<Str>());
}

// The setter of a `__name__` or a `__qualname__`.
inline Status set_name(Vm& vm, Field<Str>& field, std::string_view attribute, Value value) {
    if (!value || !value.is<Str>()) return vm.raise(TypeError, "{} must be set to a string object", attribute);
    field = &value.as<Str>();
    return {};
}

// Adds the names in a class and its bases to `names`, as dir() finds them.
Status add_class_names(Vm& vm, Dict& names, Value type);
// Whether the value has a true `__isabstractmethod__`. It may be empty.
Result<bool> is_abstract(Vm& vm, Value value);
// The name under which the class `owner` stores what its body calls `name`: `__x` becomes `_Owner__x`.
Str& mangled_name(Vm& vm, Str& owner, Str& name);
// (getattr, (object, name)), for pickling.
Result<Value> reduce_to_getattr(Vm& vm, Value object, Value name);

}  // namespace fathom
