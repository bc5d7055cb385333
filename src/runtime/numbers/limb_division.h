// Dividing a long number by one limb.
#pragma once

#include "runtime/numbers/limbs.h"

namespace fathom {

// Below this many limbs, GMP's own division is faster.
inline constexpr size_t kShortestForLanes = 64;

// Fills dividend.size() limbs, and returns the remainder. It does not poll.
Limb divide_in_lanes(Limb* quotient, Limbs dividend, Limb divisor);

}  // namespace fathom
