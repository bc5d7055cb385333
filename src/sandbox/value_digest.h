// A short stand-in for a large returned value, where only equality matters.
#pragma once

#include "runtime/object.h"

namespace fathom {

// Null unless the value is large, and is made of exact lists, tuples, strings, numbers and None. Numbers that are equal
// give one digest, whatever their types.
Str* digest_if_large(Vm& vm, Value value);

}  // namespace fathom
