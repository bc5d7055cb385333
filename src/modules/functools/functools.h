// The classes of the module `_functools`.
#pragma once

#include "runtime/object.h"

namespace fathom {

// The class of functools.Placeholder, whose one instance is vm.state<Placeholder>().
struct Placeholder : Object {
    static const ClassSpec kClass;
};

extern const ClassSpec kPartialClass;
extern const ClassSpec kCacheWrapperClass;

// `__get__`, for a callable that binds as a function does.
Value bind_as_method(Vm& vm, Value self, Value instance, Value owner);

}  // namespace fathom
