// The `posix` module, and the process as a program sees it: alone on a machine of one processor, and unable to start
// another. https://docs.python.org/3.15/library/os.html#process-parameters
#include <sys/wait.h>
#include <sysexits.h>

#include <cerrno>
#include <cstring>

#include "builtins/types/struct_sequence.h"
#include "modules/posix/posix.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/lacks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace posix {
namespace {

constexpr int kProcessId = 2;
constexpr int kParentId = 1;

#if defined(__aarch64__)
constexpr Literal kMachine = "aarch64";
#else
constexpr Literal kMachine = "x86_64";
#endif

constexpr std::string_view kUnameFields[] = {"sysname", "nodename", "release", "version", "machine"};
constinit const StructSequenceSpec kUnameResult = describe_struct_sequence("posix.uname_result", kUnameFields);
constexpr std::string_view kTimesFields[] = {"user", "system", "children_user", "children_system", "elapsed"};
constinit const StructSequenceSpec kTimesResult = describe_struct_sequence("posix.times_result", kTimesFields);

template <int Number>
int constant(Vm& /*vm*/) {
    return Number;
}

Tuple* describe_system(Vm& vm) {
    const Value fields[] = {&vm.name("Linux"), &vm.name("fathom"), &vm.name("0"), &vm.name("Fathom"),
                            &vm.name(kMachine)};
    return make_struct_sequence(vm, kUnameResult, fields);
}

Tuple* process_times(Vm& vm) {
    const auto seconds = [&](Clock clock) { return make_float(vm, static_cast<double>(vm.host().now(clock)) / 1e9); };
    const Value zero = make_float(vm, 0);
    const Value fields[] = {seconds(Clock::Processor), zero, zero, zero, seconds(Clock::Monotonic)};
    return make_struct_sequence(vm, kTimesResult, fields);
}

Result<Bytes*> random_bytes(Vm& vm, int64_t size) {
    if (size < 0) return vm.raise(ValueError, "negative argument not allowed");
    TRY(vm.check_size(static_cast<size_t>(size)));
    Bytes* bytes = Bytes::allocate(vm, static_cast<size_t>(size));
    vm.host().fill_with_entropy({bytes->data(), bytes->size()});
    return bytes;
}

Str* describe_error(Vm& vm, CInt number) {
    const char* text = strerrordesc_np(number);
    return text != nullptr ? Str::from_utf8(vm, text) : format_text(vm, "Unknown error {}", number.number);
}

// `os.environ` keeps the variables. The real environment would matter only to other processes, so these only check.
Status remove_variable(Vm& vm, Value name) {
    const std::string_view bytes = TRY(encode_path(vm, name));
    return bytes.empty() || bytes.find('=') != std::string_view::npos ? raise_os_error(vm, EINVAL) : Status();
}

Status set_variable(Vm& vm, Value name, Value value) {
    TRY(encode_path(vm, value));
    if (TRY(encode_path(vm, name)).find('=') != std::string_view::npos) {
        return vm.raise(ValueError, "illegal environment variable name");
    }
    return remove_variable(vm, name);
}

// There is never a fork, so the callbacks are never due.
void register_at_fork(Vm& /*vm*/, Value /*before*/, Value /*in_child*/, Value /*in_parent*/) {}
void exit_at_once(Vm& vm, CInt code) { vm.host().exit(code); }

Status wait_for_child(Vm& vm, Values /*arguments*/) { return raise_os_error(vm, ECHILD); }

bool has_exited(Vm& /*vm*/, CInt status) { return WIFEXITED(status); }
bool is_signalled(Vm& /*vm*/, CInt status) { return WIFSIGNALED(status); }
bool is_stopped(Vm& /*vm*/, CInt status) { return WIFSTOPPED(status); }
int exit_status(Vm& /*vm*/, CInt status) { return WEXITSTATUS(status); }
int ending_signal(Vm& /*vm*/, CInt status) { return WTERMSIG(status); }

Result<int> to_exit_code(Vm& vm, CInt status) {
    if (!WIFEXITED(status) && !WIFSIGNALED(status))
        return vm.raise(ValueError, "unknown wait status: {}", status.number);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

// `IsOnCPython`: whether the jail of that engine allows it.
template <FixedText Action, bool IsOnCPython = false>
Status refuse(Vm& vm, Values /*positional*/, Keywords /*keywords*/) {
    Str* message = format_text(vm, "a program in Fathom cannot {}", Action.view());
    const Value error = TRY(call(vm, &vm.type(PermissionError), Value::small_int(EPERM), message));
    return mark_lack(vm, IsOnCPython ? kAnyCPython : "", vm.raise(error.as<ExceptionObject>()));
}

constexpr Definition kFunctions[] = {
    function<"getpid()", constant<kProcessId>>(),
    function<"getppid()", constant<kParentId>>(),
    function<"getuid()", constant<kUserId>>(),
    function<"geteuid()", constant<kUserId>>(),
    function<"getgid()", constant<kUserId>>(),
    function<"getegid()", constant<kUserId>>(),
    function<"cpu_count()", constant<1>>(),
    function<"uname()", describe_system>(),
    function<"times()", process_times>(),
    function<"urandom(size, /)", random_bytes>(),
    function<"strerror(code, /)", describe_error>(),
    function<"putenv(name, value, /)", set_variable>(),
    function<"unsetenv(name, /)", remove_variable>(),
    function<"register_at_fork(*, before=?, after_in_child=?, after_in_parent=?)", register_at_fork>(),
    function<"_exit(status)", exit_at_once>(),
    function<"wait(*args)", wait_for_child>(),
    function<"waitpid(*args)", wait_for_child>(),
    function<"WIFEXITED(status)", has_exited>(),
    function<"WIFSIGNALED(status)", is_signalled>(),
    function<"WIFSTOPPED(status)", is_stopped>(),
    function<"WEXITSTATUS(status)", exit_status>(),
    function<"WSTOPSIG(status)", exit_status>(),
    function<"WTERMSIG(status)", ending_signal>(),
    function<"waitstatus_to_exitcode(status)", to_exit_code>(),
    function<"system(*args, **kwargs)", refuse<"start a process">>(),
    function<"fork(*args, **kwargs)", refuse<"start a process">>(),
    function<"execv(*args, **kwargs)", refuse<"start a process">>(),
    function<"execve(*args, **kwargs)", refuse<"start a process">>(),
    function<"kill(*args, **kwargs)", refuse<"send a signal">>(),
    function<"abort(*args, **kwargs)", refuse<"send a signal", true>>(),
    function<"pipe(*args, **kwargs)", refuse<"start a process, or make a pipe for one", true>>(),
    function<"link(*args, **kwargs)", refuse<"make a link", true>>(),
    function<"symlink(*args, **kwargs)", refuse<"make a link", true>>(),
    function<"chown(*args, **kwargs)", refuse<"change a file's owner">>(),
    function<"getlogin(*args, **kwargs)", refuse<"see who is logged in">>(),
};

constexpr std::pair<std::string_view, int> kConstants[] = {
    {"WNOHANG", WNOHANG},   {"WUNTRACED", WUNTRACED},     {"EX_OK", EX_OK},
    {"EX_USAGE", EX_USAGE}, {"EX_SOFTWARE", EX_SOFTWARE},
};

Result<Dict*> read_environment(Vm& vm) {
    List* variables = List::create(vm);
    vm.host().for_each_variable([&](std::string_view text) { variables->append(vm, Bytes::create(vm, text)); });
    Dict* environment = Dict::create(vm);
    for (size_t index = 0; index < variables->size(); ++index) {
        const std::string_view text = (*variables)[index].as<Bytes>().view();
        const size_t equals = text.find('=');
        TRY(environment->set(vm, Bytes::create(vm, text.substr(0, equals)),
                             Bytes::create(vm, text.substr(equals + 1))));
    }
    return environment;
}

}  // namespace

Status add_process_functions(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kUnameResult);
    module.add_class(vm, kTimesResult);
    for (const auto& [name, number] : kConstants) module.add(vm, name, Value::small_int(number));
    module.add(vm, "environ", TRY(read_environment(vm)));
    return {};
}

}  // namespace posix

Status initialize_posix(Vm& vm, Module& module) {
    posix::add_descriptor_functions(vm, module);
    posix::add_path_functions(vm, module);
    posix::add_folder_listing(vm, module);
    module.add(vm, "error", &vm.type(OSError));
    // So `os` promises no `dir_fd`: it does not hold on to a folder that is moved, which is what the library wants it
    // for.
    module.add(vm, "_have_functions", List::create(vm));
    return posix::add_process_functions(vm, module);
}

}  // namespace fathom
