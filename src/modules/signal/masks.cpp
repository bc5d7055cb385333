// Blocking signals, and waiting for those that are blocked.
#include <bit>
#include <cerrno>
#include <csignal>

#include "builtins/types/struct_sequence.h"
#include "interpreter/threads.h"
#include "modules/posix/posix.h"
#include "modules/signal/signal.h"
#include "modules/support/durations.h"
#include "runtime/binding/binding.h"
#include "runtime/errors/exception.h"
#include "runtime/protocols/iteration.h"

namespace fathom::signals {
namespace {

constexpr std::string_view kInfoFields[] = {"si_signo", "si_code",   "si_errno", "si_pid",
                                            "si_uid",   "si_status", "si_band"};
constinit const StructSequenceSpec kInfo = describe_struct_sequence("signal.struct_siginfo", kInfoFields);

// Without those that cannot be blocked.
Result<SignalSet> read_set(Vm& vm, Value numbers) {
    SignalSet signals = 0;
    Iteration items = TRY(iterate(vm, numbers));
    while (const Value item = TRY(items.next(vm))) {
        const int64_t number = TRY(to_clamped_int64(vm, item));
        if (number < 1 || number > kLastSignal) {
            return vm.raise(ValueError, "signal number {} out of range [1; {}]", number, kLastSignal);
        }
        signals |= signal_bit(static_cast<int>(number));
    }
    return signals & valid_signals() & ~(signal_bit(SIGKILL) | signal_bit(SIGSTOP));
}

// Zero if none of them is held.
int take_held(Vm& vm, SignalSet wanted) {
    SignalSet& held = vm.internals().signals.held;
    if ((held & wanted) == 0) return 0;
    const int number = std::countr_zero(held & wanted) + 1;
    held &= ~signal_bit(number);
    return number;
}

Result<Value> change_mask(Vm& vm, int64_t how, Value numbers) {
    const SignalSet given = TRY(read_set(vm, numbers));
    if (how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK) return raise_os_error(vm, EINVAL);
    check_timers(vm);
    SignalSet& blocked = vm.internals().thread->blocked_signals;
    const SignalSet previous = blocked;
    blocked = how == SIG_BLOCK ? previous | given : how == SIG_UNBLOCK ? previous & ~given : given;
    while (const int number = take_held(vm, previous & ~blocked)) deliver_signal(vm, number);
    TRY(handle_signals(vm));
    return to_python_set(vm, previous);
}

Result<Value> list_held(Vm& vm) {
    check_timers(vm);
    return to_python_set(vm, vm.internals().signals.held);
}

// Zero at the deadline.
Result<int> await_signal(Vm& vm, Value numbers, uint64_t nanoseconds) {
    const SignalSet wanted = TRY(read_set(vm, numbers));
    SignalSet& blocked = vm.internals().thread->blocked_signals;
    const auto restore = [&blocked, previous = blocked] { blocked = previous; };
    const Budget::Repair repair(vm, restore);
    blocked |= wanted;
    check_timers(vm);
    const auto has_arrived = [&] { return (vm.internals().signals.held & wanted) != 0; };
    const Result<bool> arrived = wait_for_condition(vm, has_arrived, deadline_after(vm, nanoseconds));
    restore();
    if (arrived.raised()) return Raised{};
    return take_held(vm, wanted);
}

Value describe_arrival(Vm& vm, int number) {
    if (number == 0) return Value::none();
    const Value zero = Value::small_int(0);
    const Value fields[] = {Value::small_int(number),         zero, zero, Value::small_int(posix::kProcessId),
                            Value::small_int(posix::kUserId), zero, zero};
    return make_struct_sequence(vm, kInfo, fields);
}

Result<int> wait_for_number(Vm& vm, Value numbers) { return await_signal(vm, numbers, ThreadState::kNever); }
Result<Value> wait_for_info(Vm& vm, Value numbers) { return describe_arrival(vm, TRY(wait_for_number(vm, numbers))); }

Result<Value> wait_a_while(Vm& vm, Value numbers, Value timeout) {
    const int64_t nanoseconds = TRY(to_duration(vm, timeout));
    if (nanoseconds < 0) return vm.raise(ValueError, "timeout must be non-negative");
    return describe_arrival(vm, TRY(await_signal(vm, numbers, static_cast<uint64_t>(nanoseconds))));
}

constexpr Definition kFunctions[] = {
    function<"pthread_sigmask(how, mask, /)", change_mask>(),
    function<"sigpending()", list_held>(),
    function<"sigwait(sigset, /)", wait_for_number>(),
    function<"sigwaitinfo(sigset, /)", wait_for_info>(),
    function<"sigtimedwait(sigset, timeout, /)", wait_a_while>(),
};

}  // namespace

void add_masks(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kInfo);
    module.add(vm, "SIG_BLOCK", Value::small_int(SIG_BLOCK));
    module.add(vm, "SIG_UNBLOCK", Value::small_int(SIG_UNBLOCK));
    module.add(vm, "SIG_SETMASK", Value::small_int(SIG_SETMASK));
}

}  // namespace fathom::signals
