// "Did you mean": the known name that is nearest to a misspelt one.
#pragma once

#include "runtime/errors/exception.h"

namespace fathom {

// For a NameError or an AttributeError. Null if no name is near enough.
Result<Str*> suggest_name(Vm& vm, ExceptionObject& exception);

}  // namespace fathom
