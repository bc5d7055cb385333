// The parts of the module `itertools`: https://docs.python.org/3.11/library/itertools.html
#pragma once

#include "builtins/iterators/iterators.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"

namespace fathom::itertools {

// count, cycle, repeat
void add_endless_iterators(Vm& vm, Module& module);
// compress, dropwhile, filterfalse, islice, takewhile
void add_selecting_iterators(Vm& vm, Module& module);
// accumulate, chain, pairwise, starmap, zip_longest
void add_combining_iterators(Vm& vm, Module& module);
// groupby, tee
void add_splitting_iterators(Vm& vm, Module& module);
// combinations, combinations_with_replacement, permutations, product
void add_combinatoric_iterators(Vm& vm, Module& module);

extern const ClassSpec kSliceIteratorClass;

// What `__reduce__` returns. `state` may be empty.
inline Tuple* reduction(Vm& vm, Object& self, Tuple* arguments, Value state = {}) {
    return state ? Tuple::of(vm, &self.type(), arguments, state) : Tuple::of(vm, &self.type(), arguments);
}

// The parts of an argument to `__setstate__`, which must be a tuple of that many.
Result<Values> state_parts(Vm& vm, Value state, size_t count);

}  // namespace fathom::itertools
