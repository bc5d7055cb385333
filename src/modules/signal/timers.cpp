// alarm() and the interval timers.
#include <sys/time.h>

#include <algorithm>
#include <cerrno>

#include "modules/signal/signal.h"
#include "modules/support/durations.h"
#include "modules/support/host_calls.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"

namespace fathom::signals {
namespace {

constexpr uint64_t kMicrosecond = 1000;
constexpr uint64_t kSecond = 1'000'000'000;

struct ErrorClass : Object {
    static const ClassSpec kClass;

    Field<Type> type;

    void trace(Tracer& trace) const { trace(type); }
};
constinit const ClassSpec ErrorClass::kClass = describe_class<ErrorClass>("_signal.state");

Raised raise_invalid(Vm& vm) {
    const Value error =
        TRY(call(vm, vm.state<ErrorClass>().type.get(), Value::small_int(EINVAL), &vm.name("Invalid argument")));
    return vm.raise(error.as<ExceptionObject>());
}

// A timer that is on always has some time left.
uint64_t time_left(Vm& vm, int which) {
    const uint64_t deadline = vm.internals().signals.timers[which].deadline;
    if (deadline == 0) return 0;
    return std::max(deadline - std::min(deadline, read_timer_clock(vm, which)), kMicrosecond);
}

void set_timer(Vm& vm, int which, uint64_t delay, uint64_t interval) {
    vm.internals().signals.timers[which] =
        delay == 0 ? IntervalTimer{} : IntervalTimer{read_timer_clock(vm, which) + delay, interval};
}

Value to_seconds(Vm& vm, uint64_t nanoseconds) {
    const uint64_t microseconds = nanoseconds / kMicrosecond;
    return make_float(vm, static_cast<double>(microseconds) / 1e6);
}

Result<Tuple*> get_timer(Vm& vm, int64_t which) {
    if (which < ITIMER_REAL || which > ITIMER_PROF) return raise_invalid(vm);
    check_timers(vm);
    const uint64_t interval = vm.internals().signals.timers[which].interval;
    const uint64_t left = time_left(vm, static_cast<int>(which));
    return Tuple::of(vm, to_seconds(vm, left), to_seconds(vm, left != 0 ? interval : 0));
}

Result<Tuple*> exchange_timer(Vm& vm, int64_t which, Value seconds, Value repeats) {
    const int64_t delay = TRY(to_duration(vm, seconds));
    const int64_t interval = repeats ? TRY(to_duration(vm, repeats)) : 0;
    if (delay < 0 || interval < 0) return raise_invalid(vm);
    Tuple* previous = TRY(get_timer(vm, which));
    set_timer(vm, static_cast<int>(which), round_up(delay, kMicrosecond), round_up(interval, kMicrosecond));
    TRY(handle_signals(vm));
    return previous;
}

Result<uint64_t> set_alarm(Vm& vm, Value given) {
    const auto seconds = static_cast<uint32_t>(TRY(to_c_int(vm, given)));
    check_timers(vm);
    const uint64_t left = time_left(vm, ITIMER_REAL);
    set_timer(vm, ITIMER_REAL, seconds * kSecond, 0);
    TRY(handle_signals(vm));
    return left == 0 ? 0 : std::max<uint64_t>((left + kSecond / 2) / kSecond, 1);
}

constexpr Definition kFunctions[] = {
    function<"alarm(seconds, /)", set_alarm>(),
    function<"setitimer(which, seconds, interval=?, /)", exchange_timer>(),
    function<"getitimer(which, /)", get_timer>(),
};

}  // namespace

Status add_timers(Vm& vm, Module& module) {
    auto& error = vm.state<ErrorClass>();
    const Value bases[] = {&vm.type(OSError)};
    if (error.type == nullptr) error.type = TRY(create_subclass(vm, "signal", "ItimerError", bases));
    module.add(vm, "ItimerError", error.type.get());
    module.add_functions(vm, kFunctions);
    module.add(vm, "ITIMER_REAL", Value::small_int(int{ITIMER_REAL}));
    module.add(vm, "ITIMER_VIRTUAL", Value::small_int(int{ITIMER_VIRTUAL}));
    module.add(vm, "ITIMER_PROF", Value::small_int(int{ITIMER_PROF}));
    return {};
}

}  // namespace fathom::signals
