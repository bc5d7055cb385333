// A native loop over any iterable. It polls, and it makes no iterator for a list or a tuple.
//
//   Iteration items = TRY(iterate(vm, iterable));
//   while (const Value item = TRY(items.next(vm))) { ... }
#pragma once

#include "runtime/objects/list.h"
#include "runtime/objects/tuple.h"
#include "runtime/protocols.h"

namespace fathom {

class Iteration {
public:
    static constexpr size_t kThroughIterator = SIZE_MAX;

    Iteration(Value source, size_t position) : source_(source), position_(position) {}

    Result<Value> next(Vm& vm) {
        if (position_ == kThroughIterator) return next_item(vm, source_);
        vm.poll();
        const Values items = source_.is<List>() ? source_.as<List>().values() : source_.as<Tuple>().values();
        return position_ < items.size() ? items[position_++] : Value();
    }

private:
    Value source_;
    size_t position_;
};

inline Result<Iteration> iterate(Vm& vm, Value iterable) {
    if (iterable.is_exactly<List>() || iterable.is_exactly<Tuple>()) return Iteration(iterable, 0);
    return Iteration(TRY(get_iterator(vm, iterable)), Iteration::kThroughIterator);
}

// The iterator over an object that has only `__getitem__`.
struct SequenceIterator : Object {
    static const ClassSpec kClass;

    Slot sequence;  // empty once exhausted
    int64_t position;

    void trace(Tracer& trace) const { trace(sequence); }
};

// Fills `items` from an iterable that must have exactly that many, with the errors of `a, b = iterable`.
Status unpack(Vm& vm, Value iterable, std::span<Value> items);

}  // namespace fathom
