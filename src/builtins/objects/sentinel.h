// The class `sentinel`: https://docs.python.org/3.15/library/functions.html#sentinel
#pragma once

#include "runtime/object.h"

namespace fathom {

struct Sentinel : Object {
    static const ClassSpec kClass;

    Field<Str> name;
    Field<Str> shown;  // its repr
    Slot module;       // empty once deleted

    void trace(Tracer& trace) const { trace(name, shown, module); }
};

}  // namespace fathom
