// A shortcut takes the place of a hot function of the pure-Python library. It serves the usual calls natively, and
// passes every other call to the function, so errors and rare cases are written only there. To a program it looks like
// the function, whose attributes it shows. The modules of lib/internal/_amendments put shortcuts in place.
#pragma once

#include <span>
#include <string_view>

#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/types/attribute_storage.h"

namespace fathom::shortcuts {

struct Shortcut;

// Returns the empty Value to pass the call on, and must then have changed nothing.
using Quick = Result<Value> (*)(Vm&, Shortcut&, const Arguments&);

struct Shortcut : NativeFunction {
    static const ClassSpec kClass;
    static constexpr size_t kMostSlots = 8;
    static constexpr size_t kMostPlaces = 12;

    Quick quick;
    Slot function;
    // What the amendment supplied. If the first is a class, any strings that follow name some of its `__slots__`.
    Field<Tuple> data;
    Field<Type> subject;  // that class
    uint32_t slot_offsets[kMostSlots];
    uint32_t approved_stamp;  // of a shape that `quick` has found to be fit for it
    bool takes_keywords;
    // Where the attributes that `quick` uses were last found.
    struct Place {
        uint32_t stamp;
        uint32_t offset;
    } places[kMostPlaces];

    bool is_subject(Value value) const { return value.is_object() && &value.as_object()->type() == subject; }
    // Of an instance of the subject.
    Slot& slot(Value instance, size_t index) const { return slot_at(*instance.as_object(), slot_offsets[index]); }

    // An object's own attribute, or empty. It runs no Python code. Each `place` must be used with one name only.
    Value own(Vm& vm, size_t place, Value object, Literal name) {
        const Slot* known = remembered(place, object);
        return known != nullptr ? Value(*known) : find_own(vm, place, object, name);
    }
    template <class T>
    T* own(Vm& vm, size_t place, Value object, Literal name) {
        const Value value = own(vm, place, object, name);
        return value && value.is_exactly<T>() ? &value.as<T>() : nullptr;
    }
    // As set_attribute().
    Status set(Vm& vm, size_t place, Value object, Literal name, Value value) {
        Slot* known = remembered(place, object);
        if (known == nullptr && find_own(vm, place, object, name)) known = remembered(place, object);
        if (known == nullptr) return set_attribute(vm, object, vm.name(name), value);
        *known = value;
        return {};
    }
    Slot* remembered(size_t place, Value object) const {
        const auto [stamp, offset] = places[place];
        const bool is_known = object && object.is_object() && stamp != 0 && object.as_object()->shape()->stamp == stamp;
        return is_known ? &slot_at(*object.as_object(), offset) : nullptr;
    }
    Value find_own(Vm& vm, size_t place, Value object, Literal name);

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
std::span<const Recipe> copy_recipes();
std::span<const Recipe> element_tree_recipes();
std::span<const Recipe> enum_recipes();
std::span<const Recipe> fraction_recipes();
std::span<const Recipe> random_recipes();
std::span<const Recipe> zoneinfo_recipes();

}  // namespace fathom::shortcuts
