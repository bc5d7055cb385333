// A native loop over any iterable. It polls, and it makes no iterator for the built-in sequences.
//
//   Iteration items = TRY(iterate(vm, iterable));
//   while (const Value item = TRY(items.next(vm))) { ... }
//
// A loop that can deal with most items without running Python code should use next_refused(), which spares a generator
// being suspended and resumed for each:
//   while (const Value item = TRY(items.next_refused(vm, [&](Value each) { return add_if_int(each); }))) { ... }
#pragma once

#include <algorithm>

#include "runtime/containers/list.h"
#include "runtime/containers/sequence_items.h"
#include "runtime/containers/slice.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/inheritance.h"
#include "runtime/types/type.h"

namespace fathom {

class Iteration {
public:
    static constexpr size_t kThroughIterator = SIZE_MAX;

    Iteration(Value source, size_t position) : source_(source), position_(position) {}

    Result<Value> next(Vm& vm) {
        if (position_ == kThroughIterator) return next_item(vm, source_);
        vm.poll();
        if (!source_.is<List>()) return next_in_other_sequence(vm);
        return position_ < source_.as<List>().size() ? Value(source_.as<List>()[position_++]) : Value();
    }

    // Offers items to `take` until it returns false, and gives that item; or empty at the end. `take` may allocate and
    // poll, but must not raise or run Python code.
    template <class Take>
    Result<Value> next_refused(Vm& vm, const Take& take) {
        if (source_.as_object()->kind() == Kind::Generator) return drain_generator(vm, *source_.as_object(), take);
        if (position_ != kThroughIterator) {
            return visit(vm, [&](size_t size, auto read) { return offer(vm, size, read, take); });
        }
        // A class of the program's may change on the way.
        const Type& type = source_.as_object()->type();
        const NextFunction next = type.is_native ? type.next : nullptr;
        vm.guard_stack();
        for (;;) {
            if (next != nullptr) vm.poll();
            const Result<Value> item = next != nullptr ? next(vm, *source_.as_object()) : next_item(vm, source_);
            if (item.raised()) return vm.catch_pending(StopIteration) ? Value() : item;
            if (!item.value() || !take(item.value())) return item;
        }
    }

private:
    Value next_in_other_sequence(Vm& vm);

    // Calls `use` with the sequence's size, and a function that gives the item at a position.
    template <class Use>
    [[gnu::always_inline]] Value visit(Vm& vm, const Use& use) const {
        const Kind kind = source_.as_object()->kind();
        if (kind == Kind::List || kind == Kind::Tuple) [[likely]] {
            const Values items = kind == Kind::List ? source_.as<List>().values() : source_.as<Tuple>().values();
            return use(items.size(), [items](size_t index) { return items[index]; });
        }
        if (kind == Kind::Str) {
            const Str& text = source_.as<Str>();
            return use(text.size(), [&](size_t index) { return item_at(vm, text, index); });
        }
        if (kind == Kind::Bytes) {
            const Bytes& bytes = source_.as<Bytes>();
            return use(bytes.size(), [&](size_t index) { return item_at(vm, bytes, index); });
        }
        if (kind == Kind::ByteArray) {
            const ByteArray& bytes = source_.as<ByteArray>();
            return use(bytes.size(), [&](size_t index) { return item_at(vm, bytes, index); });
        }
        const Range& range = source_.as<Range>();
        return use(static_cast<size_t>(range.length.as_small_int()),
                   [start = range.start.as_small_int(), step = range.step.as_small_int()](size_t index) {
                       return Value::small_int(start + static_cast<int64_t>(index) * step);
                   });
    }

    template <class Read, class Take>
    [[gnu::always_inline]] Value offer(Vm& vm, size_t size, const Read& read, const Take& take) {
        constexpr size_t kStride = 1024;
        while (position_ < size) {
            const size_t begin = position_;
            const size_t end = std::min(size, begin + kStride);
            size_t index = begin;
            Value refused;
            while (index < end && !refused) {
                if (const Value item = read(index++); !take(item)) refused = item;
            }
            position_ = index;
            vm.poll(index - begin);
            if (refused) return refused;
        }
        return {};
    }

    Value source_;
    size_t position_;
};

inline bool is_walked_by_index(Vm& vm, Value value) {
    return acts_as<List>(vm, value, Special::Iter) || acts_as<Tuple>(vm, value, Special::Iter);
}

Result<Iteration> iterate_other(Vm& vm, Value iterable);
inline Result<Iteration> iterate(Vm& vm, Value iterable) {
    if (iterable.is_exactly<List>() || iterable.is_exactly<Tuple>()) return Iteration(iterable, 0);
    return iterate_other(vm, iterable);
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
