// The parts of the module `itertools`: https://docs.python.org/3.15/library/itertools.html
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
// batched, groupby, tee
void add_splitting_iterators(Vm& vm, Module& module);
// combinations, combinations_with_replacement, permutations, product
void add_combinatoric_iterators(Vm& vm, Module& module);

}  // namespace fathom::itertools
