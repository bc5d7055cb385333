#pragma once

#include "interpreter/frame_object.h"

namespace fathom {

// frame.f_locals
Value locals_of_frame(Vm& vm, FrameObject& frame);

}  // namespace fathom
