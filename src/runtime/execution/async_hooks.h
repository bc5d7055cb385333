// What sys.set_asyncgen_hooks() has set. It is one of Vm::state().
#pragma once

#include "runtime/object.h"

namespace fathom {

struct AsyncGeneratorHooks : Object {
    static const ClassSpec kClass;

    // Each is empty if there is none.
    Slot first_iteration;
    Slot finalizer;

    void trace(Tracer& trace) const { trace(first_iteration, finalizer); }
};

}  // namespace fathom
