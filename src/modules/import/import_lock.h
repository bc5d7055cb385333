// Keeps a thread from seeing a module that another thread is still running.
#pragma once

#include "runtime/objects/str.h"

namespace fathom {

// Returns when no other thread holds the name, or at once if waiting for it would be a deadlock.
void wait_for_import(Vm& vm, Str& name);
// Waits likewise, and then holds the name, unless it is held already. Returns whether it took it.
bool hold_import(Vm& vm, Str& name);
void release_import(Vm& vm, Str& name);
// After a stop: releases every name, and forgets the modules that were left half run.
void abandon_imports(Vm& vm);

}  // namespace fathom
