// Where an object keeps its own attributes.
//
//   native struct | __slots__ | overflow word | inline attributes
//
// The shape says which attribute is where. Those that do not fit inline are in a SlotArray, which the overflow word
// points to. Once a program asks for `__dict__`, deletes an attribute or adds very many, they all move to a Dict, the
// overflow word points to that, and the object has its class's one dictionary shape for good.
//
// An object of variable size has its data after the struct. Its __slots__ and overflow word are the last words of its
// cell, in the opposite order, and it has no inline attributes.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/function_ref.h"
#include "runtime/types/lookup.h"
#include "runtime/types/type.h"

namespace fathom {

inline Slot& slot_at(Object& object, size_t offset) {
    return *reinterpret_cast<Slot*>(reinterpret_cast<char*>(&object) + offset);
}

inline size_t tail_word_count(const Type& type) {
    if (!type.has(kVariableSize)) return 0;
    const size_t slot_count = (type.layout_size - type.native->size) / sizeof(Slot);
    return slot_count != 0 || type.has(kHasDict) ? slot_count + 1 : 0;
}

// The slot whose Accessor has this offset.
Slot& member_slot(Vm& vm, Object& object, size_t offset);
// The class must have kHasDict.
Slot& overflow_word(Vm& vm, Object& object);

Shape* create_root_shape(Vm& vm, Type& type, size_t inline_capacity);
Shape& dictionary_shape(Vm& vm, Type& type);
// The shape that has one more attribute, or null if the object should use a dict instead.
Shape* shape_with(Vm& vm, Shape& shape, Str& name);
// Where the attribute with this number lies.
void locate_attribute(const Shape& shape, uint32_t index, Lookup& lookup);
// Before the first instance of a class is made: leaves room inline for what its `__init__` will store.
void prepare_for_instances(Vm& vm, Type& type);

// The object's own attribute, or empty. `lookup` is of `name` in the object's present shape.
Value own_attribute(Vm& vm, Object& object, Str& name, const Lookup& lookup);
void set_own_attribute(Vm& vm, Object& object, Str& name, const Lookup& lookup, Value value);
// In no fixed order, and without __slots__. It does not allocate.
void for_each_own_attribute(Vm& vm, Object& object, FunctionRef<void(Value name, Value value)> visit);
// `object.__dict__ = dict`
void replace_attribute_dict(Vm& vm, Object& object, Dict& dict);

}  // namespace fathom
