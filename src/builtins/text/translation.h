// translate() and maketrans(), which share only their names between strings and bytes.
#pragma once

#include "builtins/text/text.h"

namespace fathom {

Result<Str*> str_translate(Vm& vm, Str& self, Value table);
Result<Dict*> str_make_translation(Vm& vm, Value from, OptionalStr to, OptionalStr deleted);
Result<Value> bytes_translate(Vm& vm, Text self, Value table, Value deleted);
Result<Bytes*> bytes_make_translation(Vm& vm, Value from, Value to);

}  // namespace fathom
