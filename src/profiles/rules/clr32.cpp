// IronPython on the 32-bit CLR. docs/recursion-profiles.md says how the figures were fitted.
#include "profiles/rules/clr.h"

namespace fathom::profiles {

extern constexpr Profile kClr32 = clr_profile("clr32", "IronPython, 32-bit CLR",
                                              {.frame_bytes = 16, .throw_bytes = 36, .frames_under_one_throw = 61'450});

}  // namespace fathom::profiles
