// What a t-string makes. https://docs.python.org/3.15/library/string.templatelib.html
#pragma once

#include "runtime/object.h"

namespace fathom {

Value make_interpolation(Vm& vm, Value value, Value expression, Value conversion, Value format_spec);
// From strings and interpolations, in any order.
Result<Value> make_template(Vm& vm, Values parts);

}  // namespace fathom
