// The parts of the `_thread` module.
#pragma once

#include <cstdint>

#include "runtime/binding/module.h"
#include "runtime/internals.h"

namespace fathom::thread {

inline constexpr double kLongestTimeout = 9223372036.0;

inline uint64_t thread_identity(Vm& vm) { return vm.internals().thread->identity; }

void add_locks(Vm& vm, Module& module);
void add_local_class(Vm& vm, Module& module);
void add_handles(Vm& vm, Module& module);

}  // namespace fathom::thread
