// A `struct` format, compiled into runs of items at known offsets.
#pragma once

#include <cstdint>

#include "modules/support/module_error.h"
#include "runtime/containers/tuple.h"

namespace fathom::structs {

using StructError = ModuleError<"struct", "error">;

// It never changes, so a conversion that re-initialises its Struct cannot disturb the packing in progress.
struct Format : Object {
    static const ClassSpec kClass;

    Field<Str> text;
    Field<ByteBuffer> runs;
    size_t size;
    size_t item_count;

    void trace(Tracer& trace) const { trace(text, runs); }

    // From a str or from bytes.
    static Result<Format*> compile(Vm& vm, Value source);

    // `target` has `size` bytes, all zero, and there are `item_count` items.
    Status pack(Vm& vm, uint8_t* target, Values items) const;
    Tuple* unpack(Vm& vm, const uint8_t* source) const;
};

}  // namespace fathom::structs
