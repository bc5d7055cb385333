// The half of the `time` module that deals in dates.
#pragma once

#include <ctime>

#include "runtime/binding/module.h"

namespace fathom {

struct ZonedTime {
    tm time;
    Value zone;  // its name
};

// time.localtime(). The empty Value stands for the present.
Result<ZonedTime> local_time(Vm& vm, Value timestamp);
void add_calendar_functions(Vm& vm, Module& module);

}  // namespace fathom
