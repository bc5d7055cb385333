// What `sys` shares with the `gc` module.
#pragma once

#include "runtime/object.h"

namespace fathom {

// Whether the object is of a class that can refer to others, and so be part of a cycle.
bool is_container(Value value);

}  // namespace fathom
