// The two template languages: `text % values`, and str.format().
#pragma once

#include "runtime/text/str.h"

namespace fathom {

// `format` is a str, bytes or bytearray, and so is the result.
Result<Value> percent_format(Vm& vm, Value format, Value values);
// `__rmod__`: the same the other way round, or NotImplemented if `format` is of another kind.
Result<Value> reflected_percent_format(Vm& vm, Value values, Value format);

Result<Str*> str_format(Vm& vm, Str& self, Values positional, Keywords keywords);
Result<Str*> str_format_map(Vm& vm, Str& self, Value mapping);

}  // namespace fathom
