// The parts of the attribute protocol that the interpreter and the classes `object` and `type` share.
#pragma once

#include "runtime/internals.h"
#include "runtime/types/inheritance.h"
#include "runtime/types/type.h"

namespace fathom {

// Whether the class inherits this special method from `object`.
inline bool has_default(Vm& vm, const Type& type, Special special) {
    return inherits(type, *vm.internals().object_type, special);
}

// Whether the metaclass inherits it from `type`.
inline bool has_type_default(Vm& vm, const Type& metaclass, Special special) {
    return inherits(metaclass, *vm.internals().type_type, special);
}

// Whether `__class__` is sure to give it. A proxy may claim another class.
inline bool shows_its_class(Vm& vm, const Type& type) {
    return has_default(vm, type, Special::Class) &&
           (has_default(vm, type, Special::GetAttribute) || has_type_default(vm, type, Special::GetAttribute));
}

// type.__getattribute__ and type.__setattr__
Result<Value> type_get_attribute(Vm& vm, Type& type, Str& name);
Status type_set_attribute(Vm& vm, Type& type, Str& name, Value value);

// type.__instancecheck__ and type.__subclasscheck__
Result<bool> default_is_instance(Vm& vm, Value object, Value base);
Result<bool> default_is_subclass(Vm& vm, Value derived, Value base);

// object.name, for a call. If `needs_self` is set, the result is a function that wants the object as its first
// argument.
Result<Value> get_method(Vm& vm, Value object, Str& name, bool& needs_self);

// Raises "'list' object has no attribute 'push'".
Raised raise_missing_attribute(Vm& vm, Value object, Str& name);

}  // namespace fathom
