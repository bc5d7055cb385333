// The `posix` module, and the process as a program sees it: alone, and unable to start another.
// https://docs.python.org/3.15/library/os.html#process-parameters
#include <sys/resource.h>
#include <sys/wait.h>
#include <sysexits.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include "builtins/types/struct_sequence.h"
#include "modules/posix/posix.h"
#include "modules/signal/signal.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace posix {
namespace {

constexpr int kParentId = 1;

constexpr std::string_view kTimesFields[] = {"user", "system", "children_user", "children_system", "elapsed"};
constinit const StructSequenceSpec kTimesResult = describe_struct_sequence("posix.times_result", kTimesFields);

template <int Number>
int constant(Vm& /*vm*/) {
    return Number;
}

Tuple* process_times(Vm& vm) {
    const auto seconds = [&](Clock clock) { return make_float(vm, static_cast<double>(vm.host().now(clock)) / 1e9); };
    const Value zero = make_float(vm, 0);
    const Value fields[] = {seconds(Clock::Processor), zero, zero, zero, seconds(Clock::Monotonic)};
    return make_struct_sequence(vm, kTimesResult, fields);
}

Str* describe_error(Vm& vm, CInt number) {
    const char* text = strerrordesc_np(number);
    return text != nullptr ? Str::from_utf8(vm, text) : format_text(vm, "Unknown error {}", number.number);
}

// What putenv() changes. Only os.reload_environ() looks at it again.
struct Environment : Object {
    static const ClassSpec kClass;

    Field<Dict> variables;

    void trace(Tracer& trace) const { trace(variables); }
};
constinit const ClassSpec Environment::kClass = describe_class<Environment>("Environment");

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

Dict& variables(Vm& vm) { return *vm.state<Environment>().variables; }
Dict* copy_variables(Vm& vm) { return variables(vm).copy(vm); }
void clear_variables(Vm& vm) { variables(vm).clear(vm); }

Status remove_variable(Vm& vm, Value name) {
    const std::string_view bytes = TRY(encode_path(vm, name));
    if (bytes.empty() || bytes.find('=') != std::string_view::npos) return raise_os_error(vm, EINVAL);
    TRY(variables(vm).remove(vm, Bytes::create(vm, bytes)));
    return {};
}

Status set_variable(Vm& vm, Value name, Value value) {
    const Bytes* key = Bytes::create(vm, TRY(encode_path(vm, name)));
    const Bytes* text = Bytes::create(vm, TRY(encode_path(vm, value)));
    if (key->view().find('=') != std::string_view::npos) {
        return vm.raise(ValueError, "illegal environment variable name");
    }
    return key->size() == 0 ? raise_os_error(vm, EINVAL) : variables(vm).set(vm, key, text);
}

// There is never a fork, so the callbacks are never due.
Status register_at_fork(Vm& vm, Value before, Value in_child, Value in_parent) {
    if (!before && !in_child && !in_parent) return vm.raise(TypeError, "At least one argument is required.");
    for (const auto& [name, callback] :
         {std::pair{"before", before}, {"after_in_child", in_child}, {"after_in_parent", in_parent}}) {
        if (callback && !is_callable(vm, callback)) {
            return vm.raise(TypeError, "'{}' must be callable, not {}", name, vm.type_of(callback));
        }
    }
    return {};
}

void exit_at_once(Vm& vm, CInt code) { vm.host().exit(code); }
void abort_run(Vm& vm) { end_by_signal(vm, SIGABRT); }

// Zero is the caller, or its group.
Status require_self(Vm& vm, int64_t process) {
    if (process == 0 || process == kProcessId || process == -kProcessId) return {};
    return raise_refusal(vm, "reach another process", false);
}

Status kill(Vm& vm, CInt process, int64_t number) {
    TRY(require_self(vm, process));
    TRY(import_module(vm, "_signal"));
    return signals::send_to_self(vm, number);
}

Result<int> leader_of(Vm& vm, CInt process) {
    TRY(require_self(vm, process));
    return kProcessId;
}

Result<int> priority_of(Vm& vm, CInt /*which*/, CInt process) {
    TRY(require_self(vm, process));
    return 0;
}

List* list_groups(Vm& vm) { return List::create(vm); }

Tuple* list_identities(Vm& vm) {
    const Value user = Value::small_int(kUserId);
    return Tuple::of(vm, user, user, user);
}

Status wait_for_child(Vm& vm, Values /*arguments*/) { return raise_os_error(vm, ECHILD); }

bool has_exited(Vm& /*vm*/, CInt status) { return WIFEXITED(status); }
bool is_signalled(Vm& /*vm*/, CInt status) { return WIFSIGNALED(status); }
bool is_stopped(Vm& /*vm*/, CInt status) { return WIFSTOPPED(status); }
bool is_continued(Vm& /*vm*/, CInt status) { return WIFCONTINUED(status); }
bool has_dumped_core(Vm& /*vm*/, CInt status) { return WCOREDUMP(status) != 0; }
int exit_status(Vm& /*vm*/, CInt status) { return WEXITSTATUS(status); }
int ending_signal(Vm& /*vm*/, CInt status) { return WTERMSIG(status); }

Result<int> to_exit_code(Vm& vm, CInt status) {
    if (!WIFEXITED(status) && !WIFSIGNALED(status))
        return vm.raise(ValueError, "unknown wait status: {}", status.number);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

constexpr Definition kFunctions[] = {
    function<"getpid()", constant<kProcessId>>(),
    function<"getppid()", constant<kParentId>>(),
    function<"getuid()", constant<kUserId>>(),
    function<"geteuid()", constant<kUserId>>(),
    function<"getgid()", constant<kUserId>>(),
    function<"getegid()", constant<kUserId>>(),
    function<"times()", process_times>(),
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
    function<"wait3(*args)", wait_for_child>(),
    function<"wait4(*args)", wait_for_child>(),
    function<"WIFCONTINUED(status)", is_continued>(),
    function<"WCOREDUMP(status, /)", has_dumped_core>(),
    function<"kill(pid, signal, /)", kill>(),
    function<"killpg(pgid, signal, /)", kill>(),
    function<"abort()", abort_run>(),
    function<"getpgrp()", constant<kProcessId>>(),
    function<"getpgid(pid)", leader_of>(),
    function<"getsid(pid, /)", leader_of>(),
    function<"getpriority(which, who)", priority_of>(),
    function<"getgroups()", list_groups>(),
    function<"getresuid()", list_identities>(),
    function<"getresgid()", list_identities>(),
    function<"_create_environ()", copy_variables>(),
    function<"_clearenv()", clear_variables>(),
};

constexpr std::pair<std::string_view, int> kConstants[] = {
    {"WNOHANG", WNOHANG},
    {"WUNTRACED", WUNTRACED},
    {"WCONTINUED", WCONTINUED},
    {"PRIO_PROCESS", PRIO_PROCESS},
    {"PRIO_PGRP", PRIO_PGRP},
    {"PRIO_USER", PRIO_USER},
    {"EX_OK", EX_OK},
    {"EX_USAGE", EX_USAGE},
    {"EX_DATAERR", EX_DATAERR},
    {"EX_NOINPUT", EX_NOINPUT},
    {"EX_NOUSER", EX_NOUSER},
    {"EX_NOHOST", EX_NOHOST},
    {"EX_UNAVAILABLE", EX_UNAVAILABLE},
    {"EX_SOFTWARE", EX_SOFTWARE},
    {"EX_OSERR", EX_OSERR},
    {"EX_OSFILE", EX_OSFILE},
    {"EX_CANTCREAT", EX_CANTCREAT},
    {"EX_IOERR", EX_IOERR},
    {"EX_TEMPFAIL", EX_TEMPFAIL},
    {"EX_PROTOCOL", EX_PROTOCOL},
    {"EX_NOPERM", EX_NOPERM},
    {"EX_CONFIG", EX_CONFIG},
};

}  // namespace

Status add_process_functions(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kTimesResult);
    for (const auto& [name, number] : kConstants) module.add(vm, name, Value::small_int(number));
    vm.state<Environment>().variables = TRY(read_environment(vm));
    module.add(vm, "environ", copy_variables(vm));
    return {};
}

}  // namespace posix

Status initialize_posix(Vm& vm, Module& module) {
    posix::add_descriptor_functions(vm, module);
    posix::add_path_functions(vm, module);
    posix::add_folder_listing(vm, module);
    posix::add_machine_functions(vm, module);
    posix::add_refusals(vm, module);
    module.add(vm, "error", &vm.type(OSError));
    // So `os` promises no `dir_fd`: it does not hold on to a folder that is moved, which is what the library wants it
    // for.
    module.add(vm, "_have_functions", List::create(vm));
    return posix::add_process_functions(vm, module);
}

}  // namespace fathom
