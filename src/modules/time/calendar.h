// The half of the `time` module that deals in dates. The local zone is always UTC.
#pragma once

#include "runtime/objects/module.h"

namespace fathom {

void add_calendar_functions(Vm& vm, Module& module);

}  // namespace fathom
