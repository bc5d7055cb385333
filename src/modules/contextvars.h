// What `asyncio` needs of contextvars.Context.
#pragma once

#include "base/function_ref.h"
#include "runtime/vm.h"

namespace fathom {

bool is_context(Value value);
Value copy_current_context(Vm& vm);
// Context.run(), for a value that is_context().
Result<Value> run_in_context(Vm& vm, Value context, FunctionRef<Result<Value>()> body);

}  // namespace fathom
