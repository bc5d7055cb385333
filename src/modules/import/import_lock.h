// Keeps a thread from seeing a module that another thread is still running.
#pragma once

#include "runtime/text/str.h"

namespace fathom {

// Returns when no other thread holds the name, or at once if waiting for it would be a deadlock.
void wait_for_import(Vm& vm, Str& name);
// Waits likewise, and then holds the name, unless it is held already. Returns whether it took it.
bool hold_import(Vm& vm, Str& name);
void release_import(Vm& vm, Str& name);
// importlib's global lock, which is re-entrant. Releasing it returns false if it is not held.
void hold_all_imports(Vm& vm);
bool release_all_imports(Vm& vm);
bool are_all_imports_held(Vm& vm);
// After a stop: releases every name, and returns them, since those modules were left half run.
List& abandon_imports(Vm& vm);

}  // namespace fathom
