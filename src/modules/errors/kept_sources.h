// The texts of programs that are in no file, for `linecache` and `inspect`.
#pragma once

#include "runtime/object.h"

namespace fathom {

// Of the latest thousand.
void remember_source(Vm& vm, Str& filename, Str& text);

}  // namespace fathom
