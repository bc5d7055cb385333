// What a report adds to the message of an error about a name that was not found.
#pragma once

#include "runtime/errors/exception.h"

namespace fathom {

// Such as ". Did you mean: 'print'?". Null if there is nothing to add.
Result<Str*> advise(Vm& vm, ExceptionObject& exception);

}  // namespace fathom
