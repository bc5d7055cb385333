// What a name means for the objects of one shape. Answers are cached, here and in instructions, under the shape's
// stamp.
//
// A stamp is never reused, and is withdrawn when a class or any of its bases changes. So while a stamp matches, all
// that was learnt under it is still true and still alive, and caches need not be traced.
#pragma once

#include <cstdint>

#include "runtime/object.h"
#include "runtime/types/specials.h"

namespace fathom {

struct Lookup {
    enum class Access : uint8_t {
        // These come before the object's own attributes.
        Member,  // one of __slots__, at the offset `position`
        DataDescriptor,
        // The object's own attribute.
        Inline,    // at the offset `position`
        Overflow,  // at the index `position`
        // The shape has no such attribute, though the object's dict might.
        Method,  // a function, which binds without running code
        Descriptor,
        ClassValue,
        Missing,
    };

    const Str* name;
    const Slot* class_entry;  // where the class holds the name, or null
    uint32_t stamp;
    uint32_t position;
    Access access;
    // The class leaves attribute access to `object`, and the shape has no dict that could hold the name.
    bool is_final = false;

    bool is_inline() const { return access == Access::Inline || access == Access::Member; }
    bool class_comes_first() const { return access <= Access::DataDescriptor; }
    Value class_value() const { return class_entry != nullptr ? Value(*class_entry) : Value(); }
};

inline constexpr size_t kLookupCacheSize = 1024;

// As object.__getattribute__ sees it. It runs no Python code. The stamp is zero if stamps have run out.
Lookup look_up(Vm& vm, Shape& shape, Str& name);
// The same for what a class and its ancestors hold, with no instance in mind.
Lookup look_up_in_mro(Vm& vm, Type& type, Str& name);

// Whether an instance binds this as a method, simply by passing itself first.
bool is_plain_method(Value value);
// Withdraws the stamps of a class, its subclasses and their shapes.
void invalidate_lookups(Vm& vm, Type& type);

Str& name_of(Vm& vm, Special special);

}  // namespace fathom
