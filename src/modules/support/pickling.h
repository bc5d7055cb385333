// For classes whose state lies in a library.
#pragma once

#include "runtime/vm.h"

namespace fathom {

// Their `__reduce__`.
inline Status refuse_pickling(Vm& vm, Value self) {
    return vm.raise(TypeError, "cannot pickle '{}' object", vm.type_of(self));
}

}  // namespace fathom
