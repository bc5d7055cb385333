// A native loop over any iterable. It polls, and it makes no iterator for a list or a tuple.
//
//   Iteration items = TRY(iterate(vm, iterable));
//   while (const Value item = TRY(items.next(vm))) { ... }
//
// A loop that can deal with most items without running Python code should use next_refused(), which spares a generator
// being suspended and resumed for each:
//   while (const Value item = TRY(items.next_refused(vm, [&](Value each) { return add_if_int(each); }))) { ... }
#pragma once

#include "runtime/hooks.h"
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

    // Offers items to `take` until it returns false, and gives that item; or empty at the end. `take` may allocate and
    // poll, but must not raise or run Python code.
    template <class Take>
    Result<Value> next_refused(Vm& vm, const Take& take) {
        if (source_.as_object()->kind() == Kind::Generator) return drain_generator(vm, *source_.as_object(), take);
        for (;;) {
            const Value item = TRY(next(vm));
            if (!item || !take(item)) return item;
        }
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
Status unpack(Vm& vm, Value iterable, std::span<Slot> items);

}  // namespace fathom
