// The names of Python 3.15's standard modules, whether or not Fathom has them.
#pragma once

#include <string_view>

#include "base/function_ref.h"

namespace fathom {

void for_each_standard_module(FunctionRef<void(std::string_view)> visit);
bool is_standard_module(std::string_view name);
// Whether CPython has this function or class, where Fathom has none, or one that refuses.
bool is_only_in_cpython(std::string_view module, std::string_view attribute);
// Empty unless it is a standard module that Fathom lacks.
std::string_view why_standard_module_is_absent(std::string_view name);

}  // namespace fathom
