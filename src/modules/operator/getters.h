// The callable classes of the module `_operator`.
#pragma once

#include "runtime/object.h"

namespace fathom {

extern const ClassSpec kAttributeGetterClass;
extern const ClassSpec kItemGetterClass;
extern const ClassSpec kMethodCallerClass;

}  // namespace fathom
