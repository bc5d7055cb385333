#include "base/ticker.h"

#include <pthread.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <csignal>
#include <mutex>
#include <thread>
#include <tuple>

#include "base/budget.h"
#include "base/clock.h"

namespace fathom {
namespace {

constexpr std::chrono::microseconds kTick{10'000};

// A signal handler has no other way to find these.
std::atomic<Budget*> ticking_budget = nullptr;
std::atomic<bool> may_spoil_heap = false;
bool is_prepared = false;

void set_interval(std::chrono::microseconds interval) {
    const timeval time{0, interval.count()};
    const itimerval timer{time, time};
    setitimer(ITIMER_PROF, &timer, nullptr);
}

[[noreturn]] void cut_run() { ticking_budget.load()->cut(); }

// Makes the interrupted code go on in cut_run(), if it is on the program's stack.
void divert(const Budget& budget, mcontext_t& registers) {
#if defined(__x86_64__)
    auto& stack = registers.gregs[REG_RSP];
    auto& next = registers.gregs[REG_RIP];
    constexpr int kReturnAddress = 8;
#elif defined(__aarch64__)
    auto& stack = registers.sp;
    auto& next = registers.pc;
    constexpr int kReturnAddress = 0;
#endif
    constexpr int kRedZone = 128;
    constexpr int kAlignment = 16;
    if (!budget.is_on_stack(std::bit_cast<const void*>(stack))) return;
    stack = (stack - kRedZone) / kAlignment * kAlignment - kReturnAddress;
    next = std::bit_cast<std::remove_reference_t<decltype(next)>>(&cut_run);
}

void handle_tick(int /*signal*/, siginfo_t* /*details*/, void* context) {
    Budget* const budget = ticking_budget;
    if (budget == nullptr) return;
    budget->tick(read_clock(CLOCK_THREAD_CPUTIME_ID));
    if (budget->should_cut(may_spoil_heap)) divert(*budget, static_cast<ucontext_t*>(context)->uc_mcontext);
}

}  // namespace

void SignalTicker::prepare() {
    // On the program's stack, a signal would leave registers behind at a random time, for the collector to find.
    static char handler_stack[size_t{64} << 10];
    const stack_t stack{.ss_sp = handler_stack, .ss_flags = 0, .ss_size = sizeof handler_stack};
    sigaltstack(&stack, nullptr);
    struct sigaction action {};
    action.sa_sigaction = handle_tick;
    action.sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK;
    sigaction(SIGPROF, &action, nullptr);
    sigaddset(&action.sa_mask, SIGPROF);
    sigprocmask(SIG_UNBLOCK, &action.sa_mask, nullptr);
    is_prepared = true;
}

SignalTicker::SignalTicker(Budget& budget, Cutting cutting) {
    if (!is_prepared) return;
    may_spoil_heap = cutting == Cutting::Anywhere;
    ticking_budget = &budget;
    set_interval(kTick);
}

SignalTicker::~SignalTicker() {
    if (!is_prepared) return;
    set_interval({});
    ticking_budget = nullptr;
}

struct ThreadTicker::State {
    void keep_ticking() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        std::unique_lock lock(mutex);
        while (!is_ending) {
            is_asleep = budget == nullptr;
            if (is_asleep) {
                changed.wait(lock);
            } else {
                budget->tick(read_clock(clock));
                changed.wait_for(lock, kTick);
            }
        }
    }

    std::mutex mutex;
    std::condition_variable changed;
    Budget* budget = nullptr;
    clockid_t clock = 0;
    bool is_asleep = false;
    bool is_ending = false;
    const pid_t process = getpid();
    std::thread thread{[this] { keep_ticking(); }};
};

ThreadTicker::ThreadTicker() : state_(std::make_unique<State>()) {}

ThreadTicker::~ThreadTicker() {
    // A forked child has no such thread to wait for.
    if (state_->process != getpid()) {
        std::ignore = state_.release();
        return;
    }
    {
        const std::lock_guard lock(state_->mutex);
        state_->is_ending = true;
    }
    state_->changed.notify_one();
    state_->thread.join();
}

ThreadTicker::Watch::Watch(ThreadTicker& ticker, Budget& budget) : ticker_(ticker) {
    State& state = *ticker.state_;
    const std::lock_guard lock(state.mutex);
    state.budget = &budget;
    pthread_getcpuclockid(pthread_self(), &state.clock);
    if (state.is_asleep) state.changed.notify_one();
}

ThreadTicker::Watch::~Watch() {
    const std::lock_guard lock(ticker_.state_->mutex);
    ticker_.state_->budget = nullptr;
}

}  // namespace fathom
