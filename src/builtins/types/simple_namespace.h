// types.SimpleNamespace
#pragma once

#include "runtime/object.h"

namespace fathom {

// An empty one, to be filled through attribute_dict().
Object* make_simple_namespace(Vm& vm);

}  // namespace fathom
