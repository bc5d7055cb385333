// The `time` module: its clocks, and sleep(). https://docs.python.org/3.15/library/time.html
#include <cerrno>
#include <ctime>

#include "interpreter/threads.h"
#include "modules/support/durations.h"
#include "modules/time/calendar.h"
#include "runtime/binding/binding.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;

struct NamedClock {
    std::string_view constant;
    int id;
    Clock clock;
    std::string_view function;
};

// Threads are green, so the process has only one processor clock.
constexpr NamedClock kClocks[] = {
    {"CLOCK_REALTIME", CLOCK_REALTIME, Clock::Real, "time"},
    {"CLOCK_MONOTONIC", CLOCK_MONOTONIC, Clock::Monotonic, "monotonic"},
    {"CLOCK_MONOTONIC", CLOCK_MONOTONIC, Clock::Monotonic, "perf_counter"},
    {"CLOCK_PROCESS_CPUTIME_ID", CLOCK_PROCESS_CPUTIME_ID, Clock::Processor, "process_time"},
    {"CLOCK_THREAD_CPUTIME_ID", CLOCK_THREAD_CPUTIME_ID, Clock::Processor, "thread_time"},
    {"CLOCK_MONOTONIC_RAW", CLOCK_MONOTONIC_RAW, Clock::Monotonic, {}},
    {"CLOCK_BOOTTIME", CLOCK_BOOTTIME, Clock::Monotonic, {}},
    {"CLOCK_TAI", CLOCK_TAI, Clock::Real, {}},
};

double to_seconds(int64_t nanoseconds) { return static_cast<double>(nanoseconds) / kNanosecondsPerSecond; }

template <Clock Which>
int64_t in_nanoseconds(Vm& vm) {
    return vm.host().now(Which);
}

template <Clock Which>
double in_seconds(Vm& vm) {
    return to_seconds(vm.host().now(Which));
}

Result<int64_t> read_in_nanoseconds(Vm& vm, int64_t id) {
    for (const NamedClock& named : kClocks) {
        if (named.id == id) return vm.host().now(named.clock);
    }
    return raise_os_error(vm, EINVAL);
}

Result<double> read_in_seconds(Vm& vm, int64_t id) { return to_seconds(TRY(read_in_nanoseconds(vm, id))); }

Result<double> resolution(Vm& vm, int64_t id) {
    TRY(read_in_nanoseconds(vm, id));
    return to_seconds(1);
}

Result<Value> describe_clock(Vm& vm, Str& function) {
    for (const NamedClock& named : kClocks) {
        if (named.function.empty() || !function.equals(named.function)) continue;
        const Value facts = TRY(call_method(vm, TRY(import_module(vm, "types")), vm.name("SimpleNamespace")));
        TRY(set_attribute(vm, facts, vm.name("implementation"), format_text(vm, "clock_gettime({})", named.constant)));
        TRY(set_attribute(vm, facts, vm.name("monotonic"), Value::boolean(named.clock != Clock::Real)));
        TRY(set_attribute(vm, facts, vm.name("adjustable"), Value::boolean(named.clock == Clock::Real)));
        TRY(set_attribute(vm, facts, vm.name("resolution"), make_float(vm, to_seconds(1))));
        return facts;
    }
    return vm.raise(ValueError, "unknown clock");
}

Status sleep(Vm& vm, Value duration) {
    const int64_t nanoseconds = TRY(to_duration(vm, duration));
    if (nanoseconds < 0) return vm.raise(ValueError, "sleep length must be non-negative");
    return sleep_interruptibly(vm, static_cast<uint64_t>(nanoseconds));
}

constexpr Definition kFunctions[] = {
    function<"time()", in_seconds<Clock::Real>>(),
    function<"time_ns()", in_nanoseconds<Clock::Real>>(),
    function<"monotonic()", in_seconds<Clock::Monotonic>>(),
    function<"monotonic_ns()", in_nanoseconds<Clock::Monotonic>>(),
    function<"perf_counter()", in_seconds<Clock::Monotonic>>(),
    function<"perf_counter_ns()", in_nanoseconds<Clock::Monotonic>>(),
    function<"process_time()", in_seconds<Clock::Processor>>(),
    function<"process_time_ns()", in_nanoseconds<Clock::Processor>>(),
    function<"thread_time()", in_seconds<Clock::Processor>>(),
    function<"thread_time_ns()", in_nanoseconds<Clock::Processor>>(),
    function<"clock_gettime(clk_id, /)", read_in_seconds>(),
    function<"clock_gettime_ns(clk_id, /)", read_in_nanoseconds>(),
    function<"clock_getres(clk_id, /)", resolution>(),
    function<"get_clock_info(name, /)", describe_clock>(),
    function<"sleep(seconds, /)", sleep>(),
};

}  // namespace

Status initialize_time(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    for (const NamedClock& named : kClocks) module.add(vm, named.constant, Value::small_int(named.id));
    add_calendar_functions(vm, module);
    return {};
}

}  // namespace fathom
