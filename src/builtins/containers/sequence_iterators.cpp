// The iterators over lists and tuples. One that has run out lets go of its sequence, and stays that way.

#include <algorithm>

#include "builtins/containers/containers.h"
#include "runtime/binding.h"

namespace fathom {
namespace {

template <class Sequence>
struct ForwardIterator : Object {
    static const ClassSpec kClass;

    Field<Sequence> sequence;
    size_t position;

    void trace(Tracer& trace) const { trace(sequence); }

    static Value create(Vm& vm, Sequence& sequence) {
        auto* iterator = vm.make<ForwardIterator>();
        iterator->sequence = &sequence;
        return iterator;
    }

    static Result<Value> next(Vm& /*vm*/, ForwardIterator& self) {
        if (self.sequence != nullptr && self.position < self.sequence->size()) return (*self.sequence)[self.position++];
        self.sequence = nullptr;
        return Value();
    }

    static size_t remaining(Vm& /*vm*/, ForwardIterator& self) {
        return self.sequence == nullptr ? 0 : self.sequence->size() - std::min(self.position, self.sequence->size());
    }

    static Result<Value> reduce(Vm& vm, ForwardIterator& self) {
        if (self.sequence == nullptr) return reduce_to_iter(vm, Sequence::allocate(vm, 0));
        return Tuple::of(vm, TRY(builtin_named(vm, "iter")), Tuple::of(vm, self.sequence),
                         Value::small_int(self.position));
    }

    static void set_state(Vm& /*vm*/, ForwardIterator& self, int64_t position) {
        if (self.sequence == nullptr) return;
        self.position = std::min(static_cast<size_t>(std::max<int64_t>(position, 0)), self.sequence->size());
    }
};

template <class Iterator>
constexpr Definition kDefinitions[] = {
    iter_self_method(),
    next_method<Iterator::next>(),
    method<"__length_hint__(self, /)", Iterator::remaining>(),
    method<"__reduce__(self, /)", Iterator::reduce>(),
    method<"__setstate__(self, state, /)", Iterator::set_state>(),
};

struct ReverseListIterator : Object {
    static const ClassSpec kClass;

    Field<List> list;
    size_t end;  // just past the next item

    void trace(Tracer& trace) const { trace(list); }

    static size_t remaining(Vm& /*vm*/, ReverseListIterator& self) {
        return self.list == nullptr || self.end > self.list->size() ? 0 : self.end;
    }

    static Result<Value> next(Vm& vm, ReverseListIterator& self) {
        if (remaining(vm, self) > 0) return (*self.list)[--self.end];
        self.list = nullptr;
        return Value();
    }

    static Result<Value> reduce(Vm& vm, ReverseListIterator& self) {
        const Value reversed = TRY(builtin_named(vm, "reversed"));
        if (self.list == nullptr) return Tuple::of(vm, reversed, Tuple::of(vm, List::create(vm)));
        return Tuple::of(vm, reversed, Tuple::of(vm, self.list), Value::small_int(static_cast<int64_t>(self.end) - 1));
    }

    static void set_state(Vm& /*vm*/, ReverseListIterator& self, int64_t position) {
        if (self.list == nullptr) return;
        self.end = position < 0 ? 0 : std::min(static_cast<size_t>(position) + 1, self.list->size());
    }
};

template <class Sequence>
constinit const ClassSpec ForwardIterator<Sequence>::kClass = describe_class<ForwardIterator>(
    std::is_same_v<Sequence, List> ? "list_iterator" : "tuple_iterator", kDefinitions<ForwardIterator>);

constinit const ClassSpec ReverseListIterator::kClass =
    describe_class<ReverseListIterator>("list_reverseiterator", kDefinitions<ReverseListIterator>);

}  // namespace

Value create_iterator(Vm& vm, List& list) { return ForwardIterator<List>::create(vm, list); }
Value create_iterator(Vm& vm, Tuple& tuple) { return ForwardIterator<Tuple>::create(vm, tuple); }

Value create_reverse_iterator(Vm& vm, List& list) {
    auto* iterator = vm.make<ReverseListIterator>();
    iterator->list = &list;
    iterator->end = list.size();
    return iterator;
}

}  // namespace fathom
