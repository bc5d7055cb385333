// gc.get_objects() and gc.get_referrers().
//
// The heap also holds what native code must keep to itself, lists and dicts among it. So a census starts from the
// kinds that are always the program's: instances of its classes, modules and generators. It finds the rest only through
// attributes, items and named variables, and so misses what only another native object holds.
#pragma once

#include "runtime/object.h"

namespace fathom {

Result<List*> list_objects(Vm& vm, Value generation);
Result<List*> list_referrers(Vm& vm, Values objects);

}  // namespace fathom
