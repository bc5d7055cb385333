// Steps, time, output and memory. The stacks are in fiber.cpp.
#include "base/budget.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>

#include "base/clock.h"
#include "base/fiber.h"

namespace fathom {
namespace {

// Far more than any import takes. Uncounted work can call back into the program, which must still meet its limit.
constexpr uint64_t kMostUncountedSteps = 100'000'000;
constexpr uint64_t kLongestNap = 20'000'000;

int64_t read_cpu_clock() { return static_cast<int64_t>(read_clock(CLOCK_THREAD_CPUTIME_ID)); }

}  // namespace

struct alignas(std::max_align_t) Budget::ScratchBlock {
    ScratchBlock* previous;
    ScratchBlock* next;
    size_t size;
};

Budget::~Budget() { release_run_resources(); }

void Budget::restart_counts() {
    fuel_ = 0;
    delayed_stop_ = Stop::None;
    delay_count_ = 0;
    steps_granted_ = nanoseconds_asleep_ = next_clock_check_ = output_written_ = 0;
    cpu_at_start_ = read_cpu_clock();
    update_deadline();
}

void Budget::set_limits(const Limits& limits) {
    limits_ = limits;
    update_deadline();
}

void Budget::excuse_time(uint64_t nanoseconds) {
    cpu_at_start_ += static_cast<int64_t>(nanoseconds);
    update_deadline();
}

void Budget::set_time_spent(uint64_t cpu_nanoseconds, uint64_t nanoseconds_asleep) {
    cpu_at_start_ = read_cpu_clock() - static_cast<int64_t>(cpu_nanoseconds);
    nanoseconds_asleep_ = nanoseconds_asleep;
    next_clock_check_ = 0;
    update_deadline();
}

void Budget::update_deadline() {
    const __int128 deadline = __int128{cpu_at_start_} + limits_.nanoseconds - nanoseconds_asleep_;
    __atomic_store_n(&cpu_deadline_, static_cast<uint64_t>(std::clamp<__int128>(deadline, 0, kUnlimited)),
                     __ATOMIC_RELAXED);
    // A ring for the old deadline would end a slice early, and so change where threads switch.
    __atomic_store_n(&least_fuel_, 0, __ATOMIC_SEQ_CST);
    overdue_ticks_ = 0;
    if (__atomic_load_n(&interrupted_, __ATOMIC_SEQ_CST)) ring();
}

void Budget::ring() { __atomic_store_n(&least_fuel_, INT64_MAX, __ATOMIC_SEQ_CST); }

void Budget::interrupt() {
    __atomic_store_n(&interrupted_, true, __ATOMIC_SEQ_CST);
    ring();
}

void Budget::forget_interrupt() {
    __atomic_store_n(&interrupted_, false, __ATOMIC_SEQ_CST);
    update_deadline();
}

void Budget::tick(uint64_t cpu_clock) {
    if (cpu_clock >= __atomic_load_n(&cpu_deadline_, __ATOMIC_RELAXED)) ring();
}

bool Budget::should_cut(bool may_spoil_heap) {
    constexpr uint8_t kTicksOfPatience = 3;
    if (least_fuel_ == 0 || stop_reason_ != Stop::None || is_lenient_) return false;
    overdue_ticks_ = std::min<uint8_t>(overdue_ticks_ + 1, kTicksOfPatience);
    return overdue_ticks_ == kTicksOfPatience && (may_spoil_heap || is_in_library_);
}

void Budget::cut() {
    detour_stack_ = nullptr;
    if (!is_in_library_) {
        has_spoiled_heap_ = true;
        repairs_ = nullptr;
    }
    stop(__atomic_exchange_n(&interrupted_, false, __ATOMIC_SEQ_CST) ? Stop::Interrupt : Stop::Time);
}

Stop Budget::run(FunctionRef<void()> body) {
    restart_counts();
    uncounted_depth_ = 0;
    is_undivided_ = false;
    is_in_library_ = false;
    stop_reason_ = Stop::None;

    struct Start {
        Budget* budget;
        FunctionRef<void()> body;
    } start{this, body};
    Fiber* first = create_fiber(
        [](void* argument) {
            const auto [budget, function] = *static_cast<Start*>(argument);
            function();
            if (budget->steps() > budget->limits_.steps) budget->stop(Stop::Steps);
            budget->return_to_host();
        },
        &start);
    return first != nullptr ? continue_on(*first) : Stop::Memory;
}

void Budget::suspend() {
    is_suspended_ = true;
    switch_to_host();
}

Stop Budget::resume() { return continue_on(*fiber_); }

Stop Budget::continue_on(Fiber& fiber) {
    is_suspended_ = false;
    before_entry();
    enter(fiber, &host_context_);
    if (!is_suspended_) {
        for (; repairs_ != nullptr; repairs_ = repairs_->next_) repairs_->function_();
        after_run();
        release_run_resources();
    }
    after_exit();
    return is_suspended_ ? Stop::None : stop_reason_;
}

void Budget::release_run_resources() {
    fiber_ = nullptr;
    stack_floor_ = nullptr;
    while (fibers_ != nullptr) destroy_fiber(fibers_);
    while (scratch_ != nullptr) release_scratch(scratch_ + 1);
}

void Budget::stop(Stop reason) {
    if (stop_reason_ == Stop::None) {
        stop_reason_ = reason;
        if (overseer_ != nullptr) overseer_->note_stop(reason);
        before_stop(reason);
    }
    return_to_host();
}

void Budget::meet(Stop due) {
    if (overseer_ != nullptr) due = overseer_->judge(due);
    if (due != Stop::None) stop_soon(due);
}

void Budget::stop_soon(Stop reason) {
    constexpr uint8_t kMostDelays = 32;
    if (!is_undivided_ || delay_count_++ == kMostDelays) stop(reason);
    delayed_stop_ = reason;
}

void Budget::internal_error(const char* what) {
    internal_error_text_ = what;
    stop(Stop::InternalError);
}

void Budget::end_slice() {
    steps_granted_ -= static_cast<uint64_t>(fuel_);
    fuel_ = 0;
}

void Budget::check_limits() {
    // The next check comes at a fixed count too, however far ahead compiled code had refuelled.
    const uint64_t excess = steps() % kStepsPerSlice;
    steps_granted_ = steps() - excess;
    fuel_ = -static_cast<int64_t>(excess);
    if (is_lenient_) return;
    if (steps() > saturating_add(limits_.steps, is_counting() ? 0 : kMostUncountedSteps)) meet(Stop::Steps);
    check_time();
}

void Budget::refuel() {
    check_limits();
    end_slice();
    uint64_t slice = kStepsPerSlice - steps() % kStepsPerSlice;
    if (is_counting()) slice = std::min(slice, limits_.steps - steps());
    steps_granted_ += slice;
    fuel_ = static_cast<int64_t>(slice);
}

bool Budget::refuel_ahead(int64_t margin) {
    const bool is_near_step_limit = steps() + 3 * kStepsPerSlice > limits_.steps;
    if (least_fuel_ != 0 || delayed_stop_ != Stop::None || is_near_step_limit || is_out_of_time()) return false;
    end_slice();
    fuel_ = margin + kStepsPerSlice - static_cast<int64_t>((steps() + static_cast<uint64_t>(margin)) % kStepsPerSlice);
    steps_granted_ += static_cast<uint64_t>(fuel_);
    return true;
}

uint64_t Budget::cpu_nanoseconds() const {
    return static_cast<uint64_t>(std::max<int64_t>(read_cpu_clock() - cpu_at_start_, 0));
}

void Budget::check_time() {
    if (is_lenient_) return;
    unchecked_steps_ = 0;
    if (least_fuel_ != 0) {
        __atomic_store_n(&least_fuel_, 0, __ATOMIC_SEQ_CST);
        next_clock_check_ = 0;
        overdue_ticks_ = 0;
    }
    if (delayed_stop_ != Stop::None) return stop_soon(delayed_stop_);
    const bool is_interrupted = __atomic_exchange_n(&interrupted_, false, __ATOMIC_SEQ_CST);
    meet(is_interrupted ? Stop::Interrupt : is_out_of_time() ? Stop::Time : Stop::None);
}

bool Budget::is_out_of_time() {
    if (limits_.nanoseconds == kUnlimited) return false;
    // The CPU clock costs a system call. It cannot run faster than the wall clock, which costs none.
    const uint64_t now = read_clock(CLOCK_MONOTONIC);
    if (now < next_clock_check_) return false;
    const uint64_t spent = cpu_nanoseconds() + nanoseconds_asleep_;
    if (spent >= limits_.nanoseconds) return true;
    next_clock_check_ = saturating_add(now, limits_.nanoseconds - spent);
    return false;
}

void Budget::sleep(uint64_t nanoseconds) {
    uint64_t now = read_clock(CLOCK_MONOTONIC);
    const uint64_t deadline = saturating_add(now, nanoseconds);
    while (now < deadline) {
        const timespec nap{0, static_cast<long>(std::min(deadline - now, kLongestNap))};
        nanosleep(&nap, nullptr);
        const uint64_t before = now;
        now = read_clock(CLOCK_MONOTONIC);
        // The kernel may always be this late, which adds up over short naps. Any more was a busy machine's doing.
        constexpr uint64_t kTimerSlack = 100'000;
        nanoseconds_asleep_ += std::min(now - before, static_cast<uint64_t>(nap.tv_nsec) + kTimerSlack);
        update_deadline();
        check_time();
    }
}

size_t Budget::admit_output(size_t bytes) {
    const size_t admitted = std::min(bytes, limits_.output - output_written_);
    output_written_ += admitted;
    return admitted;
}

void Budget::charge(size_t bytes) {
    if (!has_room_for(bytes) && !is_lenient_) {
        reclaim();
        if (!has_room_for(bytes)) stop(Stop::Memory);
    }
    memory_used_ += bytes;
    peak_memory_ = std::max(peak_memory_, memory_used_);
    // The heap and the stacks cannot use what `malloc` keeps for later.
    if (malloc_idle_ > limits_.memory / 32 && !has_room_for(malloc_idle_)) {
        put_off_cut();
        malloc_trim(0);
        malloc_idle_ = 0;
    }
}

void Budget::stop_for_refused_memory() {
    was_refused_memory_ = true;
    stop(Stop::Memory);
}

void Budget::charge_for_malloc(size_t bytes) {
    charge(bytes);
    put_off_cut();
}

void Budget::refund_for_malloc(size_t bytes) {
    put_off_cut();
    refund(bytes);
    malloc_idle_ += bytes;
}

void* Budget::allocate_scratch(size_t bytes) {
    const size_t size = saturating_add(bytes, sizeof(ScratchBlock));
    poll(0);
    charge_for_malloc(size);
    auto* block = static_cast<ScratchBlock*>(std::malloc(size));
    if (block == nullptr) {
        refund(size);
        stop_for_refused_memory();
    }
    *block = {nullptr, scratch_, size};
    if (scratch_ != nullptr) scratch_->previous = block;
    scratch_ = block;
    return block + 1;
}

void Budget::release_scratch(void* memory) {
    ScratchBlock* block = static_cast<ScratchBlock*>(memory) - 1;
    (block == scratch_ ? scratch_ : block->previous->next) = block->next;
    if (block->next != nullptr) block->next->previous = block->previous;
    refund_for_malloc(block->size);
    std::free(block);
}

}  // namespace fathom
