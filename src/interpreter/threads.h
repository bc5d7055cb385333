// Green threads. They take turns in a fixed order, after a fixed number of steps and whenever one blocks, so a
// program that does not look at the clock runs the same way every time.
#pragma once

#include <cstdint>

#include "runtime/thread_state.h"
#include "runtime/vm.h"

namespace fathom {

// Starts a thread that calls `task`, a tuple of a callable, its arguments and its keywords (a dict or None).
Result<ThreadState*> start_thread(Vm& vm, Tuple& task);
// At a safepoint: lets the next thread run, if this one has had its turn.
void take_turns(Vm& vm);

// A lock, which any thread may release.
struct Lock : Object {
    static const ClassSpec kClass;

    bool is_held;
    uint32_t waiter_count;

    // False if `nanoseconds` pass first. Waiting for ever with no thread left to run ends the run as a deadlock.
    bool acquire(Vm& vm, uint64_t nanoseconds);
    void release(Vm& vm);
};

}  // namespace fathom
