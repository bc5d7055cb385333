// The layouts of the commonest iterators, which next_item() advances without a call, and of a dict's views.
#pragma once

#include <algorithm>

#include "runtime/containers/dict.h"
#include "runtime/containers/sequence_items.h"
#include "runtime/types/type.h"

namespace fathom {

extern const ClassSpec kAsciiIteratorClass;
extern const ClassSpec kByteArrayIteratorClass;
extern const ClassSpec kListIteratorClass;
extern const ClassSpec kTupleIteratorClass;

// Vm::make(), for a native class that has neither attributes nor a finalizer.
template <class T>
T* make_iterator(Vm& vm, const Type& type) {
    return vm.make_with_header<T>(type.instance_shape->instance_header, sizeof(T));
}

// One that has run out lets go of its sequence, and stays that way.
template <class Sequence>
struct SequenceWalk : Object {
    Field<Sequence> sequence;
    size_t position;

    auto advance(Vm& vm) -> decltype(item_at(vm, *sequence, position)) {
        if (sequence != nullptr && position < sequence->size()) [[likely]]
            return item_at(vm, *sequence, position++);
        sequence = nullptr;
        return Value();
    }

    size_t count_left() const {
        return sequence == nullptr ? 0 : sequence->size() - std::min(position, sequence->size());
    }

    void trace(Tracer& trace) const { trace(sequence); }

    static SequenceWalk* create(Vm& vm, const ClassSpec& spec, Sequence& sequence) {
        auto* walk = make_iterator<SequenceWalk>(vm, vm.type(spec));
        walk->sequence.initialize(&sequence);
        return walk;
    }
};

inline bool is_list_walk(Vm& vm, Value iterator) { return vm.shape_of(iterator).native == &kListIteratorClass; }

extern const ClassSpec kMapClass;

struct Map : Object {
    Slot function;
    // One of these two. A strict map has the tuple.
    Slot only_iterator;
    Field<Tuple> iterators;
    bool is_strict;

    void trace(Tracer& trace) const { trace(function, only_iterator, iterators); }
};

inline bool is_exact_map(Vm& vm, Value value) {
    const Shape& shape = vm.shape_of(value);
    return shape.native == &kMapClass && shape.type->is_native;
}

// Over a range whose items are small ints.
struct RangeWalk : Object {
    int64_t start;
    int64_t step;
    int64_t length;
    int64_t position;

    Value advance() { return position < length ? Value::small_int(start + position++ * step) : Value(); }
};

extern const ClassSpec kRangeIteratorClass;

struct ReverseListWalk : Object {
    Field<List> list;
    size_t end;  // just past the next item

    void trace(Tracer& trace) const { trace(list); }
};

extern const ClassSpec kReverseListIteratorClass;

struct DictIterator : Object {
    Field<Dict> dict;      // null once exhausted
    size_t expected_size;  // SIZE_MAX once the dict has been seen to change
    size_t position;
    size_t remaining;

    void trace(Tracer& trace) const { trace(dict); }
};

// Of the keys, the values and the items.
extern const ClassSpec kDictIteratorClasses[3];

struct DictView : Object {
    Field<Dict> dict;

    void trace(Tracer& trace) const { trace(dict); }

    static DictView* create(Vm& vm, const ClassSpec& spec, Dict& dict) {
        auto* view = vm.make<DictView>(vm.type(spec));
        view->dict = &dict;
        return view;
    }
};

extern const ClassSpec kDictKeysClass;
extern const ClassSpec kDictValuesClass;
extern const ClassSpec kDictItemsClass;

}  // namespace fathom
