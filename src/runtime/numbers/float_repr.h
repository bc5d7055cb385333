// repr() of a float, without an object for the result.
#pragma once

#include "runtime/text/str_builder.h"

namespace fathom {

void append_float_repr(StrBuilder& output, double number);

}  // namespace fathom
