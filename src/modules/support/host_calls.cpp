#include "modules/support/host_calls.h"

#include <fcntl.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "interpreter/threads.h"
#include "modules/io/file_io.h"
#include "runtime/binding/binding.h"
#include "runtime/codecs/transcoding.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

struct CreationMask : Object {
    static const ClassSpec kClass;

    uint32_t mask;
    bool is_set;
};
constinit const ClassSpec CreationMask::kClass = describe_class<CreationMask>("CreationMask");

// Calls `open` again if it runs out of descriptors, once unreachable files have given theirs back.
int open_making_room(Vm& vm, FunctionRef<int()> open) {
    io::close_dropped_files(vm);
    const int result = open();
    if (result != -EMFILE) return result;
    collect_and_finalize(vm);
    io::close_dropped_files(vm);
    return open();
}

bool is_ready(Host& host, int descriptor, int event) {
    return (host.readiness(descriptor) & (event | POLLHUP | POLLERR | POLLNVAL)) != 0;
}

Status await_channel(Vm& vm, int descriptor, int event) {
    const auto condition = [&] { return is_ready(vm.host(), descriptor, event) || !vm.host().is_channel(descriptor); };
    TRY(wait_for_condition(vm, condition));
    return {};
}

}  // namespace

Result<Value> file_system_path(Vm& vm, Value path) {
    if (path.is<Str>() || path.is<Bytes>()) return path;
    const Value method = TRY(find_special(vm, path, vm.name("__fspath__")));
    if (method.is_absent_or_none())
        return vm.raise(TypeError, "expected str, bytes or os.PathLike object, not {}", vm.type_of(path));
    const Value result = TRY(call(vm, method));
    if (result.is<Str>() || result.is<Bytes>()) return result;
    return vm.raise(TypeError, "expected {}.__fspath__() to return str or bytes, not {}", vm.type_of(path),
                    vm.type_of(result));
}

Result<std::string_view> encode_path(Vm& vm, Value path) {
    finalize_before_effect(vm);
    path = TRY(file_system_path(vm, path));
    if (path.is<Str>()) path = TRY(encode_utf8(vm, path.as<Str>(), &vm.name("surrogateescape")));
    const std::string_view bytes = path.as<Bytes>().view();
    vm.poll_bytes(bytes.size());
    if (bytes.find('\0') != std::string_view::npos) return vm.raise(ValueError, "embedded null byte");
    return bytes;
}

Result<Str*> decode_path(Vm& vm, std::string_view bytes) {
    return TRY(decode_utf8(vm, bytes, &vm.name("surrogateescape"))).text;
}

Result<int> to_c_int(Vm& vm, Value value) {
    const int64_t number = TRY(to_clamped_int64(vm, value));
    if (number < INT_MIN || number > INT_MAX)
        return vm.raise(OverflowError, "Python int too large to convert to C int");
    return static_cast<int>(number);
}

Result<int> open_descriptor(Vm& vm, Value path, int flags, uint32_t mode) {
    path = TRY(file_system_path(vm, path));
    return open_descriptor(vm, TRY(encode_path(vm, path)), path, flags, mode);
}

Result<int> open_descriptor(Vm& vm, std::string_view path, Value filename, int flags, uint32_t mode) {
    mode &= ~creation_mask(vm);
    const auto open = [&] { return vm.host().open(path, flags, mode, Purpose::Program); };
    FileStatus status;
    const bool needs_more_rights = (flags & O_CREAT) != 0 && (mode & kUsualCreationMask) != 0 &&
                                   vm.host().stat(path, false, status, Purpose::Program) == -ENOENT;
    const int descriptor = TRY(checked(vm, open_making_room(vm, open), filename));
    if (needs_more_rights) vm.host().change_mode(path, mode);
    return descriptor;
}

Result<Tuple*> open_channel(Vm& vm, bool is_two_way) {
    int ends[2] = {};
    const auto open = [&] { return vm.host().make_channel(is_two_way, ends); };
    TRY(checked(vm, open_making_room(vm, open)));
    return Tuple::of(vm, Value::small_int(ends[0]), Value::small_int(ends[1]));
}

Result<int> to_descriptor(Vm& vm, Value file) {
    if (!is_int(file)) {
        const Value method = TRY(find_attribute(vm, file, vm.name("fileno")));
        if (!method) return vm.raise(TypeError, "argument must be an int, or have a fileno() method.");
        file = TRY(call(vm, method));
        if (!is_int(file)) return vm.raise(TypeError, "fileno() returned a non-integer");
    }
    const int descriptor = TRY(to_c_int(vm, file));
    if (descriptor < 0) return vm.raise(ValueError, "file descriptor cannot be a negative integer ({})", descriptor);
    return descriptor;
}

bool may_wait_for_input(Vm& vm, int descriptor) {
    return vm.internals().signals.needs_attention() || vm.host().is_channel(descriptor);
}

Status await_input(Vm& vm, int descriptor) {
    constexpr uint64_t kPauseNanoseconds = 5'000'000;
    if (vm.host().is_channel(descriptor)) {
        return vm.host().exchange_blocking(descriptor, {}) == 1 ? await_channel(vm, descriptor, POLLIN) : Status();
    }
    // The Host would wait for standard input past any alarm.
    while (vm.internals().signals.needs_attention() && !is_ready(vm.host(), descriptor, POLLIN)) {
        vm.host().flush(kStandardOutput);
        TRY(sleep_interruptibly(vm, kPauseNanoseconds));
    }
    return {};
}

Result<int> write_when_ready(Vm& vm, int descriptor, std::string_view bytes) {
    if (vm.host().exchange_blocking(descriptor, {}) != 1) return -EAGAIN;
    // Other threads may change the original.
    const Bytes* copy = Bytes::create(vm, bytes);
    TRY(await_channel(vm, descriptor, POLLOUT));
    return vm.host().write(descriptor, copy->view());
}

uint32_t& creation_mask(Vm& vm) {
    auto& state = vm.state<CreationMask>();
    if (!std::exchange(state.is_set, true)) state.mask = kUsualCreationMask;
    return state.mask;
}

Result<Bytes*> read_some(Vm& vm, int descriptor, size_t size) {
    // Programs ask for a gigabyte to mean "all of it". No pipe holds this much, and a file knows its size.
    constexpr int64_t kLargestBlindRead = int64_t{1} << 20;
    if (size != 0) TRY(await_input(vm, descriptor));
    if (FileStatus status; size > kLargestBlindRead && vm.host().describe(descriptor, status) == 0) {
        size = std::min(size, static_cast<size_t>(std::max(status.size, kLargestBlindRead)));
    }
    TRY(vm.check_size(size));
    Bytes* room = allocate_unfilled_bytes(vm, size);
    const int64_t count = vm.host().read(descriptor, {room->data(), size});
    if (count == -EAGAIN) return static_cast<Bytes*>(nullptr);
    room->length = static_cast<size_t>(TRY(checked(vm, count)));
    return room->size() > size / 2 ? room : Bytes::create(vm, room->view());
}

}  // namespace fathom
