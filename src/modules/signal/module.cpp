// The `_signal` module: handlers, and sending signals to oneself. https://docs.python.org/3.15/library/signal.html
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "interpreter/threads.h"
#include "modules/signal/signal.h"
#include "modules/support/host_calls.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace signals {
namespace {

// The C library keeps the two numbers between these for itself.
constexpr int kLastNamed = 31;
constexpr int kFirstRealTime = 34;

bool is_valid(int number) { return number <= kLastNamed || number >= kFirstRealTime; }

Result<int> to_signal(Vm& vm, Value value) {
    const int number = TRY(to_c_int(vm, value));
    if (number < 1 || number > kLastSignal) return vm.raise(ValueError, "signal number out of range");
    return number;
}

Status require_main_thread(Vm& vm, std::string_view function) {
    if (vm.internals().thread == vm.internals().main_thread) return {};
    return vm.raise(ValueError, "{} only works in main thread of the main interpreter", function);
}

Result<Value> get_handler(Vm& vm, Value signal) {
    return vm.state<SignalHandlers>().handlers[TRY(to_signal(vm, signal))].or_none();
}

Result<Value> set_handler(Vm& vm, Value signal, Value handler) {
    TRY(require_main_thread(vm, "signal"));
    const int number = TRY(to_signal(vm, signal));
    const bool is_ignored = handler == Value::small_int(SignalHandlers::kIgnore);
    if (!is_ignored && handler != Value::small_int(SignalHandlers::kDefault) && !is_callable(vm, handler)) {
        return vm.raise(TypeError, "signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object");
    }
    TRY(handle_signals(vm));
    if (number == SIGKILL || number == SIGSTOP || !is_valid(number)) return raise_os_error(vm, EINVAL);
    if (is_ignored) vm.internals().signals.held &= ~signal_bit(number);
    Slot& slot = vm.state<SignalHandlers>().handlers[number];
    const Value previous = slot;
    slot = handler;
    return previous;
}

Status interrupt(Vm& vm, int64_t /*number*/, Value /*frame*/) { return vm.raise(KeyboardInterrupt); }
Status raise_signal(Vm& vm, int64_t number) { return send_to_self(vm, number, vm.internals().thread); }

Status send_to_thread(Vm& vm, Integer identity, int64_t number) {
    const ThreadState* thread = vm.internals().thread;
    do {
        if (Value::small_int(thread->identity) == identity.value) return send_to_self(vm, number, thread);
        vm.poll();
        thread = thread->next;
    } while (thread != vm.internals().thread);
    return raise_os_error(vm, ESRCH);
}

Status pause(Vm& vm) {
    const auto& state = vm.state<SignalHandlers>();
    const auto has_arrived = [&state, before = state.arrival_count] { return state.arrival_count != before; };
    TRY(wait_for_condition(vm, has_arrived));
    return {};
}

Result<int> set_wakeup_descriptor(Vm& vm, Value given, bool /*warns_if_full*/) {
    const int descriptor = TRY(to_c_int(vm, given));
    TRY(require_main_thread(vm, "set_wakeup_fd"));
    if (descriptor != -1 && TRY(checked(vm, vm.host().exchange_blocking(descriptor, {}))) != 0) {
        return vm.raise(ValueError, "the fd {} must be in non-blocking mode", descriptor);
    }
    auto& state = vm.state<SignalHandlers>();
    const int previous = std::exchange(state.wakeup_descriptor, descriptor);
    return std::exchange(state.has_wakeup_descriptor, descriptor != -1) ? previous : -1;
}

// Every wait goes on after its handler has returned, whatever this says.
Status set_interrupting(Vm& vm, Value signal, int64_t /*interrupts*/) {
    TRY(to_signal(vm, signal));
    return {};
}

Result<Value> describe(Vm& vm, Value signal) {
    const int number = TRY(to_signal(vm, signal));
    if (!is_valid(number)) return Value::none();
    if (number > kLastNamed) return Value(format_text(vm, "Real-time signal {}", number - kFirstRealTime));
    return Value(Str::from_utf8(vm, sigdescr_np(number)));
}

Result<Value> list_valid(Vm& vm) { return to_python_set(vm, valid_signals()); }

constexpr Definition kFunctions[] = {
    function<"signal(signalnum, handler, /)", set_handler>(),
    function<"getsignal(signalnum, /)", get_handler>(),
    function<"default_int_handler(signalnum, frame, /)", interrupt>(),
    function<"raise_signal(signalnum, /)", raise_signal>(),
    function<"pthread_kill(thread_id, signalnum, /)", send_to_thread>(),
    function<"pause()", pause>(),
    function<"set_wakeup_fd(fd, /, *, warn_on_full_buffer=True)", set_wakeup_descriptor>(),
    function<"siginterrupt(signalnum, flag, /)", set_interrupting>(),
    function<"strsignal(signalnum, /)", describe>(),
    function<"valid_signals()", list_valid>(),
};

constexpr std::pair<std::string_view, int> kConstants[] = {
    {"SIGIO", SIGIO},
    {"SIGIOT", SIGIOT},
    {"SIGCLD", SIGCHLD},
    {"SIGRTMIN", kFirstRealTime},
    {"SIGRTMAX", kLastSignal},
    {"NSIG", kLastSignal + 1},
    {"SIG_DFL", SignalHandlers::kDefault},
    {"SIG_IGN", SignalHandlers::kIgnore},
};

// As CPython sets them when it starts.
void set_first_handlers(Vm& vm, Module& module) {
    auto& state = vm.state<SignalHandlers>();
    if (state.handlers[SIGINT]) return;
    for (int number = 1; number <= kLastSignal; ++number) {
        const bool is_ignored = number == SIGPIPE || number == SIGXFSZ;
        if (!is_valid(number)) continue;
        state.handlers[number] = Value::small_int(is_ignored ? SignalHandlers::kIgnore : SignalHandlers::kDefault);
    }
    state.handlers[SIGINT] = module.dict().get(vm.name("default_int_handler"));
}

}  // namespace

SignalSet valid_signals() { return ~(signal_bit(kLastNamed + 1) | signal_bit(kFirstRealTime - 1)); }

Result<Value> to_python_set(Vm& vm, SignalSet signals) {
    Set* numbers = Set::create(vm);
    for (int number = 1; number <= kLastSignal; ++number) {
        if ((signals & signal_bit(number)) != 0) TRY(numbers->add(vm, Value::small_int(number)));
    }
    return Value(numbers);
}

Status send_to_self(Vm& vm, int64_t number, const ThreadState* target) {
    if (number < 0 || number > kLastSignal) return raise_os_error(vm, EINVAL);
    if (number != 0) send_signal(vm, static_cast<int>(number), target);
    return handle_signals(vm);
}

}  // namespace signals

Status initialize_signal(Vm& vm, Module& module) {
    module.add_functions(vm, signals::kFunctions);
    for (int number = 1; number <= signals::kLastNamed; ++number) {
        module.add(vm, format_text(vm, "SIG{}", sigabbrev_np(number))->latin1(), Value::small_int(number));
    }
    for (const auto& [name, number] : signals::kConstants) module.add(vm, name, Value::small_int(number));
    signals::set_first_handlers(vm, module);
    signals::add_masks(vm, module);
    return signals::add_timers(vm, module);
}

}  // namespace fathom
