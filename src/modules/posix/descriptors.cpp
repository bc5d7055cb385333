// https://docs.python.org/3.15/library/os.html#file-descriptor-operations
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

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
    return read_some(vm, descriptor, static_cast<size_t>(size));
}

Status flush(Vm& vm, CInt descriptor) { return succeeded(vm, vm.host().flush(descriptor)); }

Result<size_t> write(Vm& vm, CInt descriptor, Value data) {
    const Buffer buffer = TRY(buffer_of(vm, data));
    TRY(succeeded(vm, vm.host().write(descriptor, buffer.view())));
    TRY(flush(vm, descriptor));
    return buffer.size;
}

Result<int64_t> seek(Vm& vm, CInt descriptor, int64_t offset, CInt whence) {
    return checked(vm, vm.host().seek(descriptor, offset, whence));
}

Status truncate(Vm& vm, CInt descriptor, int64_t size) { return succeeded(vm, vm.host().truncate(descriptor, size)); }
bool is_terminal(Vm& vm, CInt descriptor) { return vm.host().is_terminal(descriptor); }

Status synchronize(Vm& vm, Value file) {
    return flush(vm, TRY(c_int_argument(vm, is_int(file) ? file : TRY(call_method(vm, file, vm.name("fileno"))))));
}

// Every descriptor blocks, and no process ever inherits one.
template <bool Answer>
Result<bool> answer_if_open(Vm& vm, CInt descriptor) {
    FileStatus status;
    TRY(succeeded(vm, vm.host().describe(descriptor, status)));
    return Answer;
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
    function<"lseek(fd, position, how, /)", seek>(),
    function<"ftruncate(fd, length, /)", truncate>(),
    function<"fstat(fd)", describe_descriptor>(),
    function<"fsync(fd)", synchronize>(),
    function<"isatty(fd, /)", is_terminal>(),
    function<"get_blocking(fd, /)", answer_if_open<true>>(),
    function<"get_inheritable(fd, /)", answer_if_open<false>>(),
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
