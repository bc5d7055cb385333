// A Python thread: its two reserved stacks, and where it stands while another runs. Threads are green, so only one
// runs at a time, and they switch only where the interpreter polls or a thread blocks.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/function_ref.h"
#include "base/region.h"
#include "runtime/execution/frame.h"
#include "runtime/execution/signal_state.h"

namespace fathom {

class Budget;
class Fiber;

// Memory that grows upward, and is charged as it does.
class GrowingStack {
public:
    [[nodiscard]] bool reserve(Budget& budget);
    // Makes the first `bytes` usable.
    void extend(Budget& budget, size_t bytes);
    // Gives back what lies well past the first `bytes`.
    void trim(Budget& budget, size_t bytes);

    char* begin() const { return region_.begin(); }
    size_t size() const { return charged_; }
    // If so, there is nothing to trim.
    bool is_small() const;

private:
    Region region_;
    size_t charged_ = 0;
    size_t committed_ = 0;
};

struct ThreadState {
    static constexpr uint64_t kNever = UINT64_MAX;

    Execution execution;  // current only while the thread is not running
    GrowingStack frames;
    GrowingStack registers;
    Fiber* fiber = nullptr;
    uint64_t identity = 0;
    // While it waits: for what, if not just for time to pass, and until when on the monotonic clock.
    bool is_waiting = false;
    bool wakes_for_signals = false;
    const Object* awaited = nullptr;
    const FunctionRef<bool()>* condition = nullptr;
    uint64_t deadline = kNever;
    SignalSet blocked_signals = 0;
    Value context;
    Value event_loop;  // the one that it is running, if any
    Value loop_task;   // the task of that loop that is taking a step
    Value task;        // what it was started to do
    Value locals;      // a list of weak references to the `threading.local` objects that it has used
    Value tracer;      // from sys.settrace(), or empty
    Value profiler;
    bool is_reporting = false;  // it is running a tracer, a profiler or a tool, which are not traced themselves
    ThreadState* next = this;
    ThreadState* previous = this;

    void trace(Tracer& trace) const {
        trace.visit_roots(tracer, profiler, context, event_loop, loop_task, task, locals, awaited);
    }
    // False if the address space is used up.
    [[nodiscard]] bool reserve_stacks(Budget& budget);
};

// Recomputes the bounds in Execution for the running thread.
void refresh_stack_bounds(Vm& vm);
// Gives back the stack memory that the running thread has unwound from.
void trim_stacks(Vm& vm);

}  // namespace fathom
