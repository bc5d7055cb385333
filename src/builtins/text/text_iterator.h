// The iterators over str, bytes and bytearray.
#pragma once

#include "runtime/object.h"

namespace fathom {

struct TextIterator : Object {
    Slot text;  // empty once exhausted
    size_t position;

    void trace(Tracer& trace) const { trace(text); }
};

// For a str, bytes or bytearray.
Value iterate_text(Vm& vm, Value text);

}  // namespace fathom
