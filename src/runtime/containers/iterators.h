// The layouts of the commonest iterators, which next_item() advances without a call, and of a dict's views.
#pragma once

#include "runtime/containers/dict.h"
#include "runtime/containers/sequence_items.h"

namespace fathom {

extern const ClassSpec kAsciiIteratorClass;
extern const ClassSpec kListIteratorClass;
extern const ClassSpec kTupleIteratorClass;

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

    void trace(Tracer& trace) const { trace(sequence); }
};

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
