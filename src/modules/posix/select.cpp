// The `select` module, and what `_socket` needs for its pairs. Only channels are waited for: any other descriptor
// counts as ready, so that a run does not depend on when its input arrives.
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <climits>

#include "interpreter/threads.h"
#include "modules/posix/posix.h"
#include "modules/support/durations.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"

namespace fathom {
namespace posix {
namespace {

constexpr int kMostDescriptors = 1024;

// One of the three arguments of select().
class Watch {
public:
    Watch(Vm& vm, int events) : vm_(vm), events_(events) {}

    Status read(Value files) {
        if (!is_iterable(vm_, files)) return vm_.raise(TypeError, "arguments 1-3 must be sequences");
        files_ = TRY(to_tuple(vm_, files));
        if (files_->size() > kMostDescriptors) return vm_.raise(ValueError, "too many file descriptors in select()");
        descriptors_ = Tuple::allocate(vm_, files_->size());
        for (size_t index = 0; index < files_->size(); ++index) {
            const int descriptor = TRY(to_descriptor(vm_, (*files_)[index]));
            if (descriptor >= kMostDescriptors) return vm_.raise(ValueError, "filedescriptor out of range in select()");
            if (vm_.host().exchange_blocking(descriptor, {}) < 0) return raise_os_error(vm_, EBADF);
            descriptors_->slots()[index] = Value::small_int(descriptor);
        }
        return {};
    }

    bool is_any_ready() const {
        return std::ranges::any_of(*descriptors_, [this](Value descriptor) { return is_ready(descriptor); });
    }

    List* list_ready() const {
        vm_.poll(files_->size());
        List* ready = List::create(vm_);
        for (size_t index = 0; index < files_->size(); ++index) {
            if (is_ready((*descriptors_)[index])) ready->append(vm_, (*files_)[index]);
        }
        return ready;
    }

private:
    bool is_ready(Value number) const {
        const auto descriptor = static_cast<int>(number.as_small_int());
        Host& host = vm_.host();
        return ((host.is_channel(descriptor) ? host.readiness(descriptor) : POLLIN | POLLOUT) & events_) != 0;
    }

    Vm& vm_;
    int events_;
    Tuple* files_ = nullptr;
    Tuple* descriptors_ = nullptr;
};

Result<uint64_t> read_timeout(Vm& vm, Value timeout) {
    if (timeout.is_none()) return ThreadState::kNever;
    const Result<int64_t> nanoseconds = to_duration(vm, timeout);
    if (nanoseconds.raised() && vm.catch_pending(TypeError)) {
        return vm.raise(TypeError, "timeout must be a real number or None, not {}", vm.type_of(timeout));
    }
    if (nanoseconds.raised()) return Raised{};
    if (nanoseconds.value() < 0) return vm.raise(ValueError, "timeout must be non-negative");
    return static_cast<uint64_t>(nanoseconds.value());
}

Result<Tuple*> select(Vm& vm, Value readers, Value writers, Value exceptional, Value timeout) {
    const uint64_t nanoseconds = TRY(read_timeout(vm, timeout));
    Watch reading(vm, POLLIN | POLLHUP | POLLERR);
    Watch writing(vm, POLLOUT | POLLERR);
    Watch urgent(vm, POLLPRI);
    TRY(reading.read(readers));
    TRY(writing.read(writers));
    TRY(urgent.read(exceptional));
    const auto is_any_ready = [&] { return reading.is_any_ready() || writing.is_any_ready(); };
    if (nanoseconds != 0) TRY(wait_for_condition(vm, is_any_ready, deadline_after(vm, nanoseconds)));
    return Tuple::of(vm, reading.list_ready(), writing.list_ready(), urgent.list_ready());
}

constexpr Definition kSelectFunctions[] = {function<"select(rlist, wlist, xlist, timeout=None, /)", select>()};

Result<Tuple*> connect_pair(Vm& vm) { return open_channel(vm, true); }
Status stop_sending(Vm& vm, CInt descriptor) { return succeeded(vm, vm.host().stop_sending(descriptor)); }

constexpr Definition kChannelFunctions[] = {
    function<"connect_pair()", connect_pair>(),
    function<"stop_sending(descriptor, /)", stop_sending>(),
};

}  // namespace
}  // namespace posix

Status initialize_select(Vm& vm, Module& module) {
    module.add_functions(vm, posix::kSelectFunctions);
    module.add(vm, "error", &vm.type(OSError));
    module.add(vm, "PIPE_BUF", Value::small_int(PIPE_BUF));
    return {};
}

Status initialize_channels(Vm& vm, Module& module) {
    module.add_functions(vm, posix::kChannelFunctions);
    return {};
}

}  // namespace fathom
