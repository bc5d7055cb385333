// Numbers as text, for format(), f-strings and %-formatting. These append the whole field: sign, prefix, grouping and
// padding. With the default alignment, numbers go to the right.
#pragma once

#include <cstddef>

#include "runtime/numbers/numbers.h"
#include "runtime/text/str_builder.h"

namespace fathom {

struct FormatSpec;

// These raise for a presentation type that ints, or floats, do not have. The message names `type`.
Status check_integer_format_type(Vm& vm, const FormatSpec& spec, Type& type);
Status check_float_format_type(Vm& vm, const FormatSpec& spec, Type& type);

// As int.__format__, for every presentation type: it raises for those, and for the options, that an int does not take.
// %-formatting passes its precision as `minimum_digits`, and none in `spec`.
Status append_formatted_integer(Vm& vm, StrBuilder& output, Integer number, const FormatSpec& spec,
                                size_t minimum_digits = 0);

// As float.__format__. %e, %f and %g are the same as the types of those names.
Status append_formatted_double(Vm& vm, StrBuilder& output, double number, const FormatSpec& spec);

// As complex.__format__, for a specification that is not empty.
Status append_formatted_complex(Vm& vm, StrBuilder& output, double real, double imaginary, const FormatSpec& spec);

}  // namespace fathom
