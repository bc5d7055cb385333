// The budget: steps, time, memory and native stack, and the way out when one of them is spent.
//
// A limit is not an exception. stop() jumps to the host's context and drops every stack without unwinding, so nothing
// can swallow it. Any code that may poll, guard or allocate must therefore keep three things true:
//  1. It owns no malloc memory and no lock. Scratch memory comes from base/scratch.h, which the budget takes back.
//  2. The objects that it is changing are sound whenever it makes such a call.
//  3. Every loop whose length the program chooses polls, and every cycle of calls passes guard_stack().
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/function_ref.h"
#include "base/limits.h"

namespace fathom {

class Fiber;
class Region;

class Budget {
public:
    // Short enough that a slice of the slowest steps lasts a few milliseconds, long enough to hide reading the clock.
    static constexpr int64_t kStepsPerSlice = 8192;
    // Above one only in a build for testing that dumps do not depend on steps.
#ifdef FATHOM_STEP_WEIGHT
    static constexpr size_t kStepWeight = FATHOM_STEP_WEIGHT;
#else
    static constexpr size_t kStepWeight = 1;
#endif

    // Has the last word on when a run stops for time, steps or an interrupt.
    class Overseer {
    public:
        // At each check, with the stop that is due, if any. Gives the stop to make now.
        virtual Stop judge(Stop due) = 0;
        // Before the stacks are dropped. It must not allocate in the heap.
        virtual void note_stop(Stop reason) = 0;

    protected:
        ~Overseer() = default;
    };

    explicit Budget(const Limits& limits) : limits_(limits) {}
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    virtual ~Budget();

    // Runs `body` on a stack of Fathom's own, and says what cut it short, if anything did. The rest of this class may
    // be used only inside. Time, steps and output are counted afresh for each run.
    Stop run(FunctionRef<void()> body);
    [[noreturn]] void stop(Stop reason);
    // Makes run() or resume() return, but keeps the stacks: the run goes on from here at the next resume().
    void suspend();
    bool is_suspended() const { return is_suspended_; }
    Stop resume();
    // Counts time, steps and output afresh.
    void restart_counts();
    // Repairs an object, should the stack that is changing it be dropped.
    class Repair;
    // For a change that should be made whole or not at all.
    class Undivided;
    // While it lives nothing stops or collects, and the limits may be overdrawn. It may be used after a run too.
    class Lenient;
    bool is_lenient() const { return is_lenient_; }
    // A broken invariant of Fathom's own. `what` must be a literal.
    [[noreturn]] void internal_error(const char* what);
    const char* internal_error_text() const { return internal_error_text_; }
    const Limits& limits() const { return limits_; }
    // Between runs only. The memory limit may not rise far: address space was reserved for the first one.
    void set_limits(const Limits& limits);

    // Counts steps. It never runs Python code, and never collects.
    void poll(size_t steps = 1) {
        if ((fuel_ -= static_cast<int64_t>(steps * kStepWeight)) + kStepsPerSlice < least_fuel_) [[unlikely]] {
            check_limits();
        }
    }
    // For work done at the speed of memcpy.
    void poll_bytes(size_t bytes) { poll(bytes / 64); }
    // The interpreter's poll, which has more to do at the end of a slice. Native code only overdraws and never
    // refuels, so the interpreter sees the end of every slice.
    bool spend(size_t steps) { return (fuel_ -= static_cast<int64_t>(steps)) < least_fuel_; }
    // Slices end at fixed counts, so where one ends does not depend on who noticed the end of the last.
    void refuel();
    // For compiled code, which wants to go on with at least `margin` steps in hand. False if a limit is near.
    bool refuel_ahead(int64_t margin);
    int64_t& fuel() { return fuel_; }
    // Makes the interpreter's next poll take the slow path, without changing the count.
    void end_slice();
    uint64_t steps() const { return steps_granted_ - static_cast<uint64_t>(fuel_); }
    // Steps taken while this lives are not counted, though time still is.
    class Uncounted;
    bool is_counting() const { return uncounted_depth_ == 0; }

    // Notices the clock and an interrupt, for work that counts no steps.
    void check_time();
    // Blocks, counting toward the time limit.
    void sleep(uint64_t nanoseconds);
    uint64_t cpu_nanoseconds() const;
    // Takes CPU time that was not the program's off its count.
    void excuse_time(uint64_t nanoseconds);
    // For a run that goes on in another process, whose clock knows nothing of it.
    void set_time_spent(uint64_t cpu_nanoseconds, uint64_t nanoseconds_asleep);
    uint64_t nanoseconds_asleep() const { return nanoseconds_asleep_; }
    // Stops the run at its next poll. This and tick() are safe in a signal handler, and from another thread.
    void interrupt();
    void forget_interrupt();
    // Makes the next poll a check, however few steps it counts.
    void ring();
    void set_overseer(Overseer* overseer) { overseer_ = overseer; }
    // For a timer, with the CPU clock of the thread that runs. If the time is up, the next poll stops the run, however
    // few steps it counts. Until then nothing changes, so a timer cannot make two runs differ. See base/ticker.h.
    void tick(uint64_t cpu_clock);

    // The last resort, for native code that has not polled since a stop became due. A timer asks at each tick, and then
    // has the interrupted code call cut(). Unless that is a library's, the heap may be unsound afterwards, and no
    // program can run in it again.
    bool should_cut(bool may_spoil_heap);
    [[noreturn]] void cut();
    bool has_spoiled_heap() const { return has_spoiled_heap_; }
    // Says whether a library is running that changes only its own data, and so can be cut at any point.
    class InLibrary;
    // For code that is about to use `malloc`, or anything else that must outlast the run. It cannot be cut for a while.
    void put_off_cut() const { overdue_ticks_ = 0; }

    // Counts output, and says how many of the bytes fit. If fewer, the caller writes those and calls stop().
    size_t admit_output(size_t bytes);

    void guard_stack() {
        if (static_cast<const char*>(__builtin_frame_address(0)) < stack_floor_) [[unlikely]] {
            grow_stack();
        }
    }
    const char* const& stack_floor() const { return stack_floor_; }
    Fiber& fiber() const { return *fiber_; }
    bool is_on_stack(const void* address) const;
    // A further stack, which starts in `entry` when first switched to. `entry` must not return. Null if the address
    // space is used up.
    Fiber* create_fiber(void (*entry)(void*), void* argument);
    void destroy_fiber(Fiber* fiber);
    void switch_to(Fiber& target);
    void for_each_fiber(FunctionRef<void(const Fiber&)> visit) const;
    // How much address space a new thread may set aside for each of its stacks.
    size_t room_for_stack() const;
    // Gives back the part of the running stack that unwinding has left.
    void trim_stack();

    // Takes `bytes` from the memory budget, collecting first if it must. It ends the run rather than fail.
    void charge(size_t bytes);
    void refund(size_t bytes) { memory_used_ -= bytes; }
    // For memory that the limit allows, but the machine does not give.
    [[noreturn]] void stop_for_refused_memory();
    bool was_refused_memory() const { return was_refused_memory_; }
    bool has_room_for(size_t bytes) const { return saturating_add(memory_used_, bytes) <= limits_.memory; }
    size_t memory_used() const { return memory_used_; }
    size_t peak_memory() const { return peak_memory_; }
    void forget_peak_memory() { peak_memory_ = memory_used_; }

    // Charged memory outside the heap. What is left when a run ends is released.
    void* allocate_scratch(size_t bytes);
    void release_scratch(void* memory);
    // As charge() and refund(), for memory that the caller takes from `malloc`.
    void charge_for_malloc(size_t bytes);
    void refund_for_malloc(size_t bytes);

protected:
    // Called around each stretch of a run, on the thread that is about to carry it.
    virtual void before_entry() {}
    virtual void after_exit() {}
    // Called after a run has ended, when its stacks are gone.
    virtual void after_run() {}
    // Frees what can be freed. Called before a charge is refused.
    virtual void reclaim() {}
    // Called on the program's stack just before it is dropped. It must not allocate in the heap.
    virtual void before_stop(Stop /*reason*/) {}

private:
    struct ScratchBlock;

    void check_limits();
    bool is_out_of_time();
    void update_deadline();
    void meet(Stop due);
    void stop_soon(Stop reason);
    void grow_stack();
    void enter(Fiber& target, void** save_context_to);
    void switch_to_host();
    [[noreturn]] void return_to_host();
    void release_run_resources();
    Stop continue_on(Fiber& fiber);

    int64_t fuel_ = 0;
    // Zero, or more than there ever is, to call for the next poll. A word of its own, so that no step is lost. Not
    // std::atomic, which would keep the compiler from optimising around each poll.
    volatile int64_t least_fuel_ = 0;
    const char* stack_floor_ = nullptr;
    Limits limits_;
    uint64_t steps_granted_ = 0;
    uint64_t unchecked_steps_ = 0;  // uncounted ones, since the clock was last looked at
    int uncounted_depth_ = 0;
    int64_t cpu_at_start_ = 0;
    uint64_t nanoseconds_asleep_ = 0;
    uint64_t next_clock_check_ = 0;
    uint64_t cpu_deadline_ = kUnlimited;
    uint64_t output_written_ = 0;
    size_t memory_used_ = 0;
    size_t peak_memory_ = 0;
    size_t malloc_idle_ = 0;  // freed since the last trim, and perhaps still resident
    size_t fiber_count_ = 0;
    ScratchBlock* scratch_ = nullptr;
    Repair* repairs_ = nullptr;
    Overseer* overseer_ = nullptr;
    Fiber* fiber_ = nullptr;
    Fiber* fibers_ = nullptr;
    const Region* detour_stack_ = nullptr;
    void* host_context_ = nullptr;
    const void* host_stack_ = nullptr;  // for AddressSanitizer
    size_t host_stack_size_ = 0;
    const char* internal_error_text_ = "";
    Stop stop_reason_ = Stop::None;
    Stop delayed_stop_ = Stop::None;
    bool is_undivided_ = false;
    bool is_lenient_ = false;
    uint8_t delay_count_ = 0;
    bool is_suspended_ = false;
    bool interrupted_ = false;
    bool was_refused_memory_ = false;
    bool has_spoiled_heap_ = false;
    volatile bool is_in_library_ = false;
    mutable volatile uint8_t overdue_ticks_ = 0;

    friend class Detour;
    friend class Fiber;
};

// The function runs after the run has ended, so it must not poll or allocate. It must outlive this object.
class Budget::Repair {
public:
    Repair(Budget& budget, FunctionRef<void()> function)
        : function_(function), link_(&budget.repairs_), next_(budget.repairs_) {
        if (next_ != nullptr) next_->link_ = &next_;
        *link_ = this;
    }
    Repair(const Repair&) = delete;
    Repair& operator=(const Repair&) = delete;
    // Threads take turns, so it need not be the newest.
    ~Repair() {
        *link_ = next_;
        if (next_ != nullptr) next_->link_ = link_;
    }

private:
    friend class Budget;

    FunctionRef<void()> function_;
    Repair** link_;
    Repair* next_;
};

// While it lives, a stop for time, steps or an interrupt waits for its end. It waits only a moment, so the work may be
// of any length, and must still leave memory safe if it is cut.
class Budget::Undivided {
public:
    explicit Undivided(Budget& budget) : budget_(budget), is_outermost_(!budget.is_undivided_) {
        budget.is_undivided_ = true;
    }
    Undivided(const Undivided&) = delete;
    Undivided& operator=(const Undivided&) = delete;
    ~Undivided() {
        if (!is_outermost_) return;
        budget_.is_undivided_ = false;
        if (budget_.delayed_stop_ != Stop::None) budget_.stop(budget_.delayed_stop_);
    }

private:
    Budget& budget_;
    bool is_outermost_;
};

class Budget::Lenient {
public:
    explicit Lenient(Budget& budget)
        : budget_(budget), stack_floor_(budget.stack_floor_), was_lenient_(budget.is_lenient_) {
        budget.is_lenient_ = true;
        budget.stack_floor_ = nullptr;
    }
    Lenient(const Lenient&) = delete;
    Lenient& operator=(const Lenient&) = delete;
    ~Lenient() {
        budget_.is_lenient_ = was_lenient_;
        budget_.stack_floor_ = stack_floor_;
    }

private:
    Budget& budget_;
    const char* stack_floor_;
    bool was_lenient_;
};

// With `false`, for the library's calls back.
class Budget::InLibrary {
public:
    InLibrary(Budget& budget, bool is_in_library) : budget_(budget), was_in_library_(budget.is_in_library_) {
        budget.is_in_library_ = is_in_library;
        asm volatile("" ::: "memory");
    }
    InLibrary(const InLibrary&) = delete;
    InLibrary& operator=(const InLibrary&) = delete;
    ~InLibrary() {
        asm volatile("" ::: "memory");
        budget_.is_in_library_ = was_in_library_;
    }

private:
    Budget& budget_;
    bool was_in_library_;
};

// It puts the count back exactly, so even the ends of later slices fall where they would have without it.
class Budget::Uncounted {
public:
    explicit Uncounted(Budget& budget) : budget_(budget), fuel_(budget.fuel_), steps_granted_(budget.steps_granted_) {
        ++budget.uncounted_depth_;
    }
    Uncounted(const Uncounted&) = delete;
    Uncounted& operator=(const Uncounted&) = delete;
    ~Uncounted() {
        budget_.unchecked_steps_ += budget_.steps() - (steps_granted_ - static_cast<uint64_t>(fuel_));
        budget_.fuel_ = fuel_;
        budget_.steps_granted_ = steps_granted_;
        --budget_.uncounted_depth_;
        if (budget_.unchecked_steps_ > kStepsPerSlice) budget_.check_time();
    }

private:
    Budget& budget_;
    int64_t fuel_;
    uint64_t steps_granted_;
};

}  // namespace fathom
