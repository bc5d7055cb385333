// Frame::continuation: what returning from a frame involves.
//
//   empty            a plain call: write the caller's result register, and go on to its next instruction
//   a Generator      the frame is that generator's
//   a FrameObject    a program holds the frame; the object has the real continuation
//   any other object the frame is `__init__`, and this object is the result of the call
//   one of the constants below
#pragma once

#include "runtime/value.h"

namespace fathom {

inline constexpr Value kReturnToNative = Value::small_int(0);
// The caller's instruction has a cache to step over.
inline constexpr Value kReturnPastCache = Value::small_int(1);
inline constexpr Value kDiscardResult = Value::small_int(2);
// The result may be NotImplemented, and then the operator's protocol goes on.
inline constexpr Value kFinishBinaryOperation = Value::small_int(3);
inline constexpr Value kFinishComparison = Value::small_int(4);

}  // namespace fathom
