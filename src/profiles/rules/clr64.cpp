// IronPython on the 64-bit CLR. docs/recursion-profiles.md says how the figures were fitted.
#include "profiles/rules/clr.h"

namespace fathom::profiles {

extern constexpr Profile kClr64 = clr_profile(
    "clr64", "IronPython, 64-bit CLR", {.frame_bytes = 64, .throw_bytes = 7600, .frames_under_one_throw = 13'673});

}  // namespace fathom::profiles
