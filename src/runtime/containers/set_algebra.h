// Operations on whole sets. `other` is any iterable, and a new set is a set or a frozenset as `set` is.
//
// Which operand is walked, and whether the result starts as a copy, decide the order in which it prints.
#pragma once

#include "runtime/containers/set.h"

namespace fathom {

// set(iterable)
Result<Set*> to_set(Vm& vm, Value iterable);
Result<Set*> copy_set(Vm& vm, Set& set);

Result<Set*> set_union(Vm& vm, Set& set, Value other);
Result<Set*> set_intersection(Vm& vm, Set& set, Value other);
Result<Set*> set_difference(Vm& vm, Set& set, Value other);
Result<Set*> set_symmetric_difference(Vm& vm, Set& set, Value other);

// Gives `set` the keys of `source`, which nothing else may hold.
void adopt_keys(Set& set, const Set& source);
Status remove_keys(Vm& vm, Set& set, Value other);
// Removes the keys that are present, and adds the others.
Status toggle_keys(Vm& vm, Set& set, Value other);

Result<bool> is_subset(Vm& vm, Set& set, Value other);
Result<bool> is_superset(Vm& vm, Set& set, Value other);
Result<bool> is_disjoint(Vm& vm, Set& set, Value other);

}  // namespace fathom
