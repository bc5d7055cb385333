// A value as a notebook shows it.
#pragma once

#include "runtime/object.h"

namespace fathom {

inline constexpr size_t kLongestDisplay = 10'000;

// Its repr, cut to so many characters. Of a built-in container it reads no more than that needs. If a `__repr__`
// raises, the text says so.
Result<Str*> display_of(Vm& vm, Value value);
Str* cut_for_display(Vm& vm, Str& text);

}  // namespace fathom
