// weakref.proxy: a weak reference that stands in for its referent.
#pragma once

#include "runtime/collector/weak.h"

namespace fathom {

extern const ClassSpec kProxyClass;
extern const ClassSpec kCallableProxyClass;

}  // namespace fathom
