// The classes of the module `_collections`.
#pragma once

#include "runtime/object.h"

namespace fathom {

extern const ClassSpec kDefaultDictClass;
extern const ClassSpec kOrderedDictClass;

}  // namespace fathom
