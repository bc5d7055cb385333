// Whether a subclass leaves a special method alone, so that native code may do the base's work without calling it.
#pragma once

#include "runtime/types/type.h"
#include "runtime/vm.h"

namespace fathom {

inline bool inherits(const Type& type, const Type& base, Special special) {
    return type.special(special) == base.special(special);
}

// Whether the value is a T whose class has T's own method.
template <class T>
[[gnu::always_inline]] inline bool acts_as(Vm& vm, Value value, Special special) {
    return value.is<T>() && (!value.as<T>().is_derived() || inherits(value.as<T>().type(), vm.type<T>(), special));
}

}  // namespace fathom
