// The iterator over any sequence that has size() and item_at().
#pragma once

#include <algorithm>
#include <type_traits>

#include "builtins/containers/containers.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/iterators.h"

namespace fathom {

template <class Sequence>
struct ForwardIterator : SequenceWalk<Sequence> {
    static Result<Value> next(Vm& vm, ForwardIterator& self) { return self.advance(vm); }

    static size_t remaining(Vm& /*vm*/, ForwardIterator& self) { return self.count_left(); }

    static Result<Value> reduce(Vm& vm, ForwardIterator& self) {
        const Value iter = TRY(builtin_named(vm, "iter"));
        if (self.sequence == nullptr) return Tuple::of(vm, iter, Tuple::of(vm, empty_sequence(vm)));
        return Tuple::of(vm, iter, Tuple::of(vm, self.sequence), Value::small_int(self.position));
    }

    static void set_state(Vm& /*vm*/, ForwardIterator& self, int64_t position) {
        if (self.sequence == nullptr) return;
        self.position = std::min(static_cast<size_t>(std::max<int64_t>(position, 0)), self.sequence->size());
    }

private:
    static Value empty_sequence(Vm& vm) {
        if (std::is_same_v<Sequence, List>) return List::allocate(vm, 0);
        return std::is_same_v<Sequence, Str> ? Value(vm.empty_str) : Value(vm.empty_tuple);
    }
};

template <class Iterator>
inline constexpr Definition kSequenceIteratorMethods[] = {
    iter_self_method(),
    next_method<Iterator::next>(),
    method<"__length_hint__(self, /)", Iterator::remaining>(),
    method<"__reduce__(self, /)", Iterator::reduce>(),
    method<"__setstate__(self, state, /)", Iterator::set_state>(),
};

template <class Sequence>
constexpr ClassSpec describe_forward_iterator(std::string_view name) {
    return describe_class<ForwardIterator<Sequence>>(name, kSequenceIteratorMethods<ForwardIterator<Sequence>>);
}

}  // namespace fathom
