// Why a module may lack a name: it is still being imported, or a file of the program's stands in for another module.
#pragma once

#include <string_view>

#include "runtime/object.h"

namespace fathom {

Result<bool> is_initializing(Vm& vm, Value module);
// A clause for an error message if the module lies in the program's folder and may hide another, and else nothing.
Result<std::string_view> advise_renaming(Vm& vm, Value module);

}  // namespace fathom
