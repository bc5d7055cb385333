// The classes of the module `_collections`.
#pragma once

#include "runtime/object.h"

namespace fathom {

extern const ClassSpec kDefaultDictClass;
// What its factory makes, if that is `int`, `list` or `set`, which need no call; or else empty.
Value usual_default(Vm& vm, const Dict& default_dict);
extern const ClassSpec kOrderedDictClass;

}  // namespace fathom
