// Green threads. They take turns in a fixed order, after a fixed number of steps and whenever one blocks, so a
// program that does not look at the clock runs the same way every time.
#pragma once

#include <cstdint>

#include "runtime/internals.h"
#include "runtime/text/bytes.h"

namespace fathom {

// Starts a thread that calls `task`, a tuple of a callable, its arguments and its keywords (a dict or None).
Result<ThreadState*> start_thread(Vm& vm, Tuple& task);
// At a safepoint: lets the next thread run, if this one has had its turn.
void take_turns(Vm& vm);
// The same, whether or not it has.
void give_up_turn(Vm& vm);
// The running thread has a whole turn from that count of steps.
void begin_turn(Vm& vm, uint64_t steps);

// The time on the Host's monotonic clock when `nanoseconds` will have passed. ThreadState::kNever stays as it is.
uint64_t deadline_after(Vm& vm, uint64_t nanoseconds);
// Lets the other threads run until `condition` holds, or returns false at the deadline. The condition is tested on
// other threads' stacks, so it must not allocate, raise or wait. Signal handlers run meanwhile, and may raise.
Result<bool> wait_for_condition(Vm& vm, FunctionRef<bool()> condition, uint64_t deadline = ThreadState::kNever);
// time.sleep(), which signal handlers may cut short by raising.
Status sleep_interruptibly(Vm& vm, uint64_t nanoseconds);

// What a thread was started to do, which is its ThreadState::task. The main thread has a new one for each piece of code
// that a session runs.
struct Errand : Object {
    static const ClassSpec kClass;

    Field<Tuple> call;  // of a thread that has not ended
    Field<Bytes> name;  // see _thread.set_name()
    bool is_dropped;
    bool holds_up_exit;  // the program waits for it before it ends

    void trace(Tracer& trace) const { trace(call, name); }
};

inline Errand& running_errand(Vm& vm) {
    Value& task = vm.internals().thread->task;
    if (!task) [[unlikely]] {
        task = vm.make<Errand>();
    }
    return task.as<Errand>();
}
// Ends the main thread's errand, so that no later stop releases the locks that it has taken.
void keep_locks(Vm& vm);
// For the end of a run: lets the locks of every errand that has not ended lapse. It does not allocate.
void drop_errands(Vm& vm);

// A lock, which any thread may release. No list of the held ones is kept: each finds out for itself that it has lapsed.
struct Lock : Object {
    static const ClassSpec kClass;

    Field<Errand> taker;  // null unless it is held
    uint32_t waiter_count;
    // What took it may live on, as a generator that is suspended in a `with` block, and must then be able to leave.
    uint64_t excused_releases;

    bool has_lapsed() const { return taker != nullptr && taker->is_dropped; }
    bool is_held() {
        if (has_lapsed()) [[unlikely]] {
            taker = nullptr;
            ++excused_releases;
        }
        return taker != nullptr;
    }

    // False if `nanoseconds` pass first. Waiting for ever with no thread left to run ends the run as a deadlock.
    Result<bool> acquire(Vm& vm, uint64_t nanoseconds, bool is_interruptible = true) {
        if (try_acquire(vm)) return true;
        return nanoseconds != 0 ? wait(vm, deadline_after(vm, nanoseconds), is_interruptible) : false;
    }
    bool try_acquire(Vm& vm) {
        Errand& errand = running_errand(vm);
        if (is_held()) return false;
        taker = &errand;
        return true;
    }
    Result<bool> wait(Vm& vm, uint64_t deadline, bool is_interruptible);
    bool wait_for_handover(Vm& vm, uint64_t deadline, bool is_interruptible);
    void release(Vm& vm);

    void trace(Tracer& trace) const { trace(taker); }
};

}  // namespace fathom
