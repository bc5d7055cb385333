// What would reach outside the sandbox. The names exist, so that a test can mock them, and refuse when called.
//
// Those that libraries look for in order to choose a method, such as `sendfile` and `fchmod`, are absent instead.
#include <cerrno>

#include "modules/posix/posix.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/lacks.h"
#include "runtime/text/str.h"

namespace fathom::posix {
namespace {

template <FixedText Action, bool IsOnCPython = false>
Status refuse(Vm& vm, Values /*positional*/, Keywords /*keywords*/) {
    return raise_refusal(vm, Action.view(), IsOnCPython);
}

constexpr Definition kFunctions[] = {
    function<"system(*args, **kwargs)", refuse<"start a process">>(),
    function<"fork(*args, **kwargs)", refuse<"start a process">>(),
    function<"forkpty(*args, **kwargs)", refuse<"start a process">>(),
    function<"execv(*args, **kwargs)", refuse<"start a process">>(),
    function<"execve(*args, **kwargs)", refuse<"start a process">>(),
    function<"posix_spawn(*args, **kwargs)", refuse<"start a process">>(),
    function<"posix_spawnp(*args, **kwargs)", refuse<"start a process">>(),
    function<"link(*args, **kwargs)", refuse<"make a link", true>>(),
    function<"symlink(*args, **kwargs)", refuse<"make a link", true>>(),
    function<"mkfifo(*args, **kwargs)", refuse<"make a special file", true>>(),
    function<"mknod(*args, **kwargs)", refuse<"make a special file", true>>(),
    function<"chown(*args, **kwargs)", refuse<"change a file's owner">>(),
    function<"fchown(*args, **kwargs)", refuse<"change a file's owner">>(),
    function<"lchown(*args, **kwargs)", refuse<"change a file's owner">>(),
    function<"getlogin(*args, **kwargs)", refuse<"see who is logged in">>(),
    function<"setuid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"seteuid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setreuid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setresuid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setgid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setegid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setregid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setresgid(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setgroups(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"initgroups(*args, **kwargs)", refuse<"change its user or group">>(),
    function<"setsid(*args, **kwargs)", refuse<"change its place among processes">>(),
    function<"setpgid(*args, **kwargs)", refuse<"change its place among processes">>(),
    function<"setpgrp(*args, **kwargs)", refuse<"change its place among processes">>(),
    function<"chroot(*args, **kwargs)", refuse<"change its place among processes">>(),
    function<"nice(*args, **kwargs)", refuse<"change its priority", true>>(),
    function<"setpriority(*args, **kwargs)", refuse<"change its priority", true>>(),
    function<"openpty(*args, **kwargs)", refuse<"control a terminal">>(),
    function<"login_tty(*args, **kwargs)", refuse<"control a terminal">>(),
    function<"tcgetpgrp(*args, **kwargs)", refuse<"control a terminal">>(),
    function<"tcsetpgrp(*args, **kwargs)", refuse<"control a terminal">>(),
    function<"ttyname(*args, **kwargs)", refuse<"see the name of a terminal", true>>(),
    function<"lockf(*args, **kwargs)", refuse<"lock a file", true>>(),
    function<"statvfs(*args, **kwargs)", refuse<"see the machine's disks", true>>(),
    function<"fstatvfs(*args, **kwargs)", refuse<"see the machine's disks", true>>(),
    function<"pathconf(*args, **kwargs)", refuse<"see the machine's disks", true>>(),
    function<"fpathconf(*args, **kwargs)", refuse<"see the machine's disks", true>>(),
    function<"getloadavg(*args, **kwargs)", refuse<"see the machine's load", true>>(),
};

}  // namespace

Raised raise_refusal(Vm& vm, std::string_view action, bool is_on_cpython) {
    Str* message = format_text(vm, "a program in Fathom cannot {}", action);
    const Value error = TRY(call(vm, &vm.type(PermissionError), Value::small_int(EPERM), message));
    return mark_lack(vm, is_on_cpython ? kAnyCPython : "", vm.raise(error.as<ExceptionObject>()));
}

void add_refusals(Vm& vm, Module& module) { module.add_functions(vm, kFunctions); }

}  // namespace fathom::posix
