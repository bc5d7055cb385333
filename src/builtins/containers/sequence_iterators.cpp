// The iterators over lists and tuples. One that has run out lets go of its sequence, and stays that way.

#include <algorithm>

#include "builtins/containers/containers.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/iterators.h"

namespace fathom {
namespace {

template <class Sequence>
struct ForwardIterator : SequenceWalk<Sequence> {
    static Value create(Vm& vm, const ClassSpec& spec, Sequence& sequence) {
        auto* iterator = vm.make<ForwardIterator>(vm.type(spec));
        iterator->sequence = &sequence;
        return iterator;
    }

    static Result<Value> next(Vm& /*vm*/, ForwardIterator& self) { return self.advance(); }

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

constinit const ClassSpec ReverseListIterator::kClass =
    describe_class<ReverseListIterator>("list_reverseiterator", kDefinitions<ReverseListIterator>);

}  // namespace

constinit const ClassSpec kListIteratorClass =
    describe_class<ForwardIterator<List>>("list_iterator", kDefinitions<ForwardIterator<List>>);
constinit const ClassSpec kTupleIteratorClass =
    describe_class<ForwardIterator<Tuple>>("tuple_iterator", kDefinitions<ForwardIterator<Tuple>>);

Value create_iterator(Vm& vm, List& list) { return ForwardIterator<List>::create(vm, kListIteratorClass, list); }
Value create_iterator(Vm& vm, Tuple& tuple) { return ForwardIterator<Tuple>::create(vm, kTupleIteratorClass, tuple); }

Value create_reverse_iterator(Vm& vm, List& list) {
    auto* iterator = vm.make<ReverseListIterator>();
    iterator->list = &list;
    iterator->end = list.size();
    return iterator;
}

}  // namespace fathom
