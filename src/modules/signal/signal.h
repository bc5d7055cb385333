// The parts of the `_signal` module. interpreter/signals.h has the mechanism.
#pragma once

#include <cstdint>

#include "interpreter/signals.h"
#include "runtime/binding/module.h"

namespace fathom::signals {

// kill() of the program itself: sends the signal, unless it is zero, and runs its handler if this is the main thread.
Status send_to_self(Vm& vm, int64_t number, const ThreadState* target = nullptr);

Result<Value> to_python_set(Vm& vm, SignalSet signals);
SignalSet valid_signals();

Status add_timers(Vm& vm, Module& module);
void add_masks(Vm& vm, Module& module);

}  // namespace fathom::signals
