// https://docs.python.org/3.15/library/os.html#file-descriptor-operations
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "builtins/types/struct_sequence.h"
#include "modules/posix/posix.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::posix {
namespace {

constexpr std::string_view kTerminalSizeFields[] = {"columns", "lines"};
constinit const StructSequenceSpec kTerminalSize = describe_struct_sequence("os.terminal_size", kTerminalSizeFields);

Result<int> open(Vm& vm, Value path, CInt flags, CInt mode, Value folder) {
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, "open"));
    const int descriptor =
        TRY(open_descriptor(vm, argument.bytes, argument.object, flags, static_cast<uint32_t>(mode)));
    TRY(remember_if_folder(vm, descriptor, argument.bytes));
    return descriptor;
}

Status close(Vm& vm, CInt descriptor) { return succeeded(vm, vm.host().close(descriptor)); }
Result<int> duplicate(Vm& vm, CInt descriptor) { return checked(vm, vm.host().duplicate(descriptor, -1)); }

Result<int> duplicate_to(Vm& vm, CInt descriptor, CInt target, bool /*inheritable*/) {
    return checked(vm, target < 0 ? -EBADF : vm.host().duplicate(descriptor, target));
}

Result<Bytes*> read(Vm& vm, CInt descriptor, int64_t size) {
    if (size < 0) return raise_host_error(vm, -EINVAL);
    Bytes* bytes = TRY(read_some(vm, descriptor, static_cast<size_t>(size)));
    return bytes != nullptr ? Result<Bytes*>(bytes) : raise_host_error(vm, -EAGAIN);
}

Result<int64_t> read_into(Vm& vm, CInt descriptor, Value target) {
    if (TRY(writable_buffer_of(vm, target)).size != 0) TRY(await_input(vm, descriptor));
    const Buffer buffer = TRY(writable_buffer_of(vm, target));
    return checked(vm, vm.host().read(descriptor, {buffer.data, buffer.size}));
}

Status flush(Vm& vm, CInt descriptor) { return succeeded(vm, vm.host().flush(descriptor)); }

Result<size_t> write(Vm& vm, CInt descriptor, Value data) {
    const Buffer buffer = TRY(buffer_of(vm, data));
    TRY(succeeded(vm, TRY(write_waiting(vm, descriptor, buffer.view()))));
    TRY(flush(vm, descriptor));
    return buffer.size;
}

Result<int64_t> seek(Vm& vm, CInt descriptor, int64_t offset, CInt whence) {
    return checked(vm, vm.host().seek(descriptor, offset, whence));
}

Status truncate(Vm& vm, CInt descriptor, int64_t size) { return succeeded(vm, vm.host().truncate(descriptor, size)); }
bool is_terminal(Vm& vm, CInt descriptor) { return vm.host().is_terminal(descriptor); }

// Runs `transfer` at an offset, and goes back.
template <class Transfer>
auto at_offset(Vm& vm, CInt descriptor, int64_t offset, const Transfer& transfer) -> decltype(transfer()) {
    const int64_t position = TRY(seek(vm, descriptor, 0, {SEEK_CUR}));
    TRY(seek(vm, descriptor, offset, {SEEK_SET}));
    const auto result = transfer();
    vm.host().seek(descriptor, position, SEEK_SET);
    return result;
}

Result<Bytes*> read_at(Vm& vm, CInt descriptor, int64_t size, int64_t offset) {
    return at_offset(vm, descriptor, offset, [&] { return read(vm, descriptor, size); });
}

Result<size_t> write_at(Vm& vm, CInt descriptor, Value data, int64_t offset) {
    return at_offset(vm, descriptor, offset, [&] { return write(vm, descriptor, data); });
}

Result<size_t> write_several(Vm& vm, CInt descriptor, Value pieces) {
    return write(vm, descriptor, TRY(call_method(vm, Bytes::create(vm, {}), vm.name("join"), pieces)));
}

Status synchronize(Vm& vm, Value file) { return flush(vm, {TRY(to_descriptor(vm, file))}); }

void close_range(Vm& vm, CInt first, CInt end) {
    constexpr int kMostDescriptors = 1024;
    for (int each = std::max<int>(first, 0); each < std::min<int>(end, kMostDescriptors); ++each) {
        vm.poll();
        vm.host().close(each);
    }
}

Result<Tuple*> make_pipe(Vm& vm, CInt flags) {
    Tuple* ends = TRY(open_channel(vm, false));
    for (const Value end : *ends) {
        vm.host().exchange_blocking(static_cast<int>(end.as_small_int()), (flags & O_NONBLOCK) == 0);
    }
    return ends;
}

Result<Tuple*> make_plain_pipe(Vm& vm) { return make_pipe(vm, {0}); }

Result<bool> is_blocking(Vm& vm, CInt descriptor) {
    return TRY(checked(vm, vm.host().exchange_blocking(descriptor, {}))) != 0;
}

Status set_blocking(Vm& vm, CInt descriptor, bool blocks) {
    return succeeded(vm, vm.host().exchange_blocking(descriptor, blocks));
}

// No process ever inherits a descriptor.
Result<bool> is_inheritable(Vm& vm, CInt descriptor) {
    TRY(is_blocking(vm, descriptor));
    return false;
}

Status set_inheritable(Vm& vm, CInt descriptor, bool inherits) {
    TRY(is_blocking(vm, descriptor));
    return inherits ? raise_refusal(vm, "hand a descriptor to another process", true) : Status();
}

Value device_encoding(Vm& vm, CInt descriptor) {
    return vm.host().is_terminal(descriptor) ? Value(&vm.name("utf-8")) : Value::none();
}

// A program cannot see the size of the caller's terminal.
Status terminal_size(Vm& vm, CInt /*descriptor*/) { return raise_host_error(vm, -ENOTTY); }

constexpr Definition kFunctions[] = {
    function<"open(path, flags, mode=511, *, dir_fd=None)", open>(),
    function<"close(fd)", close>(),
    function<"dup(fd, /)", duplicate>(),
    function<"dup2(fd, fd2, inheritable=True)", duplicate_to>(),
    function<"read(fd, length, /)", read>(),
    function<"write(fd, data, /)", write>(),
    function<"lseek(fd, position, whence, /)", seek>(),
    function<"ftruncate(fd, length, /)", truncate>(),
    function<"fstat(fd)", describe_descriptor>(),
    function<"fsync(fd)", synchronize>(),
    function<"isatty(fd, /)", is_terminal>(),
    function<"get_blocking(fd, /)", is_blocking>(),
    function<"get_inheritable(fd, /)", is_inheritable>(),
    function<"set_blocking(fd, blocking, /)", set_blocking>(),
    function<"set_inheritable(fd, inheritable, /)", set_inheritable>(),
    function<"pipe()", make_plain_pipe>(),
    function<"pipe2(flags, /)", make_pipe>(),
    function<"readinto(fd, buffer, /)", read_into>(),
    function<"pread(fd, length, offset, /)", read_at>(),
    function<"pwrite(fd, data, offset, /)", write_at>(),
    function<"writev(fd, buffers, /)", write_several>(),
    function<"fdatasync(fd)", synchronize>(),
    function<"closerange(fd_low, fd_high, /)", close_range>(),
    function<"device_encoding(fd)", device_encoding>(),
    function<"get_terminal_size(fd=1, /)", terminal_size>(),
};

constexpr std::pair<std::string_view, int> kConstants[] = {
    {"O_RDONLY", O_RDONLY},
    {"O_WRONLY", O_WRONLY},
    {"O_RDWR", O_RDWR},
    {"O_ACCMODE", O_ACCMODE},
    {"O_APPEND", O_APPEND},
    {"O_CREAT", O_CREAT},
    {"O_EXCL", O_EXCL},
    {"O_TRUNC", O_TRUNC},
    {"O_CLOEXEC", O_CLOEXEC},
    {"O_NOFOLLOW", O_NOFOLLOW},
    {"O_DIRECTORY", O_DIRECTORY},
    {"O_NONBLOCK", O_NONBLOCK},
    {"O_NOCTTY", O_NOCTTY},
    {"O_NDELAY", O_NDELAY},
    {"O_SYNC", O_SYNC},
    {"O_DSYNC", O_DSYNC},
    {"TMP_MAX", TMP_MAX},
    {"F_OK", F_OK},
    {"R_OK", R_OK},
    {"W_OK", W_OK},
    {"X_OK", X_OK},
};

}  // namespace

void add_descriptor_functions(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kTerminalSize);
    for (const auto& [name, number] : kConstants) module.add(vm, name, Value::small_int(number));
}

}  // namespace fathom::posix
