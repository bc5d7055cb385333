// The classes of the module `_functools`.
#pragma once

#include "runtime/object.h"

namespace fathom {

extern const ClassSpec kPartialClass;
extern const ClassSpec kCacheWrapperClass;

}  // namespace fathom
