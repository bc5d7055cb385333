#pragma once

#include "interpreter/frame_object.h"

namespace fathom {

extern const ClassSpec kFrameLocalsProxyClass;

// frame.f_locals
Value locals_of_frame(Vm& vm, FrameObject& frame);

}  // namespace fathom
