// A shortcut takes the place of a hot function of the pure-Python library. It serves the usual calls natively, and
// passes every other call to the function, so errors and rare cases are written only there. To a program it looks like
// the function, whose attributes it shows. The modules of lib/_amendments put shortcuts in place.
#pragma once

#include <span>
#include <string_view>

#include "runtime/attribute_storage.h"
#include "runtime/binding.h"
#include "runtime/objects/tuple.h"

namespace fathom::shortcuts {

struct Shortcut;

// Returns the empty Value to pass the call on, and must then have changed nothing.
using Quick = Result<Value> (*)(Vm&, Shortcut&, const Arguments&);

struct Shortcut : NativeFunction {
    static const ClassSpec kClass;
    static constexpr size_t kMostSlots = 8;

    Quick quick;
    Slot function;
    // What the amendment supplied. If the first is a class, any strings that follow name some of its `__slots__`.
    Field<Tuple> data;
    Field<Type> subject;  // that class
    uint32_t slot_offsets[kMostSlots];
    uint32_t approved_stamp;  // of a shape that `quick` has found to be fit for it
    bool takes_keywords;

    bool is_subject(Value value) const { return value.is_object() && &value.as_object()->type() == subject; }
    // Of an instance of the subject.
    Slot& slot(Value instance, size_t index) const { return slot_at(*instance.as_object(), slot_offsets[index]); }

    void trace(Tracer& trace) const {
        NativeFunction::trace(trace);
        trace(function, data, subject);
    }
};

struct Recipe {
    std::string_view name;  // of the function, after that of its module
    Quick quick;
    // One letter for each item of the data: `t` a class, `s` a slot, `d` a dict, `.` anything.
    std::string_view data = {};
    bool takes_keywords = false;
};

std::span<const Recipe> asyncio_recipes();
std::span<const Recipe> base64_recipes();
std::span<const Recipe> copy_recipes();
std::span<const Recipe> element_tree_recipes();
std::span<const Recipe> enum_recipes();
std::span<const Recipe> fraction_recipes();
std::span<const Recipe> random_recipes();
std::span<const Recipe> typing_recipes();

}  // namespace fathom::shortcuts
