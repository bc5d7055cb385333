// The built-in iterators that work on any iterable.
//
// A constructor does all that can fail before it makes its object, which a subclass's `__del__` would get to see.
#pragma once

#include "runtime/containers/iterators.h"
#include "runtime/containers/tuple.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {

extern const ClassSpec kEnumerateClass;
extern const ClassSpec kFilterClass;
extern const ClassSpec kReversedClass;
extern const ClassSpec kZipClass;

struct Enumerate : Object {
    Slot iterator;
    Slot count;

    void trace(Tracer& trace) const { trace(iterator, count); }
};

struct Zip : Object {
    Field<Tuple> iterators;
    bool is_strict;

    void trace(Tracer& trace) const { trace(iterators); }
};

// iter(callable, sentinel)
Value create_callable_iterator(Vm& vm, Value callable, Value sentinel);

// A tuple of an iterator over each.
Result<Tuple*> iterators_over(Vm& vm, Values iterables);

// bool(predicate(item)), or bool(item) if the predicate is None.
inline Result<bool> passes_test(Vm& vm, Value predicate, Value item) {
    const bool is_bool = predicate == Value(&vm.type_of(Value::boolean(true)));
    return is_true(vm, predicate.is_none() || is_bool ? item : TRY(call(vm, predicate, item)));
}

// `__next__` from a pair of values, for an iterator that has a next_pair().
template <class Iterator, Result<Value> (*NextPair)(Vm&, Iterator&, Value&)>
Result<Value> next_as_tuple(Vm& vm, Iterator& self) {
    Value second;
    const Value first = TRY(NextPair(vm, self, second));
    return first && second ? Tuple::of(vm, first, second) : first;
}

}  // namespace fathom
