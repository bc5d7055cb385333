// Running `__del__`, the callbacks of weak references, and the clean-up of generators. runtime/hooks.h declares more.
#pragma once

#include "runtime/collector/stack_wiping.h"
#include "runtime/vm.h"

namespace fathom {

struct Generator;

// Not while the library loads or a decoy is examined, nor so near the recursion limit that one would fail through no
// fault of its own.
bool can_run_finalizers(Vm& vm);
void report_failed_close(Vm& vm, Generator& generator);
// Calls the object's `__del__`, and reports what that raises.
void run_finalizer(Vm& vm, Value object);
// The same, if the object is still waiting for that. Then it no longer is.
bool run_finalizer_once(Vm& vm, Object& object);
// Clears the weak references to the object, and calls their callbacks.
void run_weak_callbacks(Vm& vm, Object& object);

}  // namespace fathom
