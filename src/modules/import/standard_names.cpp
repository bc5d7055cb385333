// See standard_names.h. In each list, every name ends with a space.
#include "modules/import/standard_names.h"

#include <algorithm>

#include "modules/import/embedded_library.h"
#include "modules/registry.h"

namespace fathom {
namespace {

// Those that are neither embedded under their own names nor in the registry.
constexpr std::string_view kInnate = "_frozen_importlib _frozen_importlib_external builtins sys ";

struct Absence {
    std::string_view reason;
    std::string_view names;
};

// docs/compatibility.md has the same table.
constexpr Absence kAbsent[] = {
    {"it is a C accelerator, and the public module works without it",
     "_elementtree _hashlib _hmac _stat _uuid _zoneinfo "},
    {"it is for another operating system", "_ios_support _overlapped _scproxy _winapi _wmi msvcrt nt winreg winsound "},
    {"it needs a C library that Fathom does not include", "_dbm _gdbm "},
    {"a program in Fathom cannot control a terminal or a screen",
     "_curses _curses_panel _tkinter curses idlelib pty readline termios tkinter tty turtle turtledemo "},
    {"a program in Fathom cannot use the network", "_ssl antigravity "},
    {"a program in Fathom cannot reach other processes or the system's services", "fcntl syslog "},
    {"a program in Fathom cannot reach raw memory or foreign code", "_ctypes "},
    {"it looks into CPython's own interpreter",
     "_interpchannels _interpqueues _interpreters _remote_debugging _symtable _tracemalloc "
     "symtable tracemalloc "},
    {"it serves an installation of CPython", "ensurepip pydoc_data site venv "},
};

struct Gap {
    std::string_view module;
    std::string_view names;
};

// What is absent, or refuses when it is called, and works on the CPython engine.
constexpr Gap kGaps[] = {
    {"ctypes",
     "BigEndianStructure BigEndianUnion CDLL CFUNCTYPE CField LittleEndianStructure LittleEndianUnion POINTER "
     "PYFUNCTYPE PyDLL Structure Union addressof byref c_char_p c_double_complex c_float_complex c_longdouble "
     "c_longdouble_complex c_void_p c_voidp c_wchar_p cast cdll get_errno memmove memoryview_at memset pointer "
     "pydll pythonapi resize set_errno string_at wstring_at "},
    {"faulthandler", "dump_c_stack dump_traceback_later register "},
    {"hashlib", "scrypt "},
    {"locale", "bind_textdomain_codeset bindtextdomain dcgettext dgettext gettext textdomain "},
    {"os",
     "confstr copy_file_range eventfd eventfd_read eventfd_write fchmod fpathconf fstatvfs fwalk getgrouplist "
     "getloadavg getxattr link listxattr lockf memfd_create mkfifo mknod nice pathconf pidfd_open posix_fadvise "
     "posix_fallocate preadv pwritev readv removexattr sched_get_priority_max sched_get_priority_min "
     "sched_getparam sched_getscheduler sched_param sched_rr_get_interval sched_setaffinity sched_setparam "
     "sched_setscheduler sendfile set_inheritable setpriority setxattr splice statvfs statvfs_result statx symlink "
     "sync timerfd_create timerfd_gettime timerfd_settime ttyname waitid waitid_result "},
    {"select", "epoll poll "},
    {"selectors", "EpollSelector PollSelector "},
    {"shutil", "disk_usage "},
    {"signal", "pidfd_send_signal "},
    {"socket", "CMSG_LEN CMSG_SPACE recv_fds send_fds "},
    {"ssl",
     "DER_cert_to_PEM_cert MemoryBIO OPENSSL_VERSION OPENSSL_VERSION_INFO OPENSSL_VERSION_NUMBER PEM_cert_to_DER_cert "
     "RAND_add RAND_bytes RAND_status cert_time_to_seconds get_default_verify_paths "},
    {"sys", "getallocatedblocks getdlopenflags getrefcount setdlopenflags "},
    {"time", "clock_settime clock_settime_ns pthread_getcpuclockid "},
};

bool lists(std::string_view names, std::string_view name) {
    for (size_t end = 0; !names.empty(); names.remove_prefix(end + 1)) {
        end = names.find(' ');
        if (names.substr(0, end) == name) return true;
    }
    return false;
}

void for_each_name(std::string_view names, FunctionRef<void(std::string_view)> visit) {
    while (!names.empty()) {
        const size_t size = names.find(' ');
        visit(names.substr(0, size));
        names.remove_prefix(size + 1);
    }
}

bool could_be_standard(std::string_view name) {
    constexpr std::string_view kOwnBeginnings[] = {"_amendments", "_fathom", "_interactive", "_sysconfigdata"};
    return name.find('.') == std::string_view::npos &&
           std::ranges::none_of(kOwnBeginnings, [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

void for_each_standard_module(FunctionRef<void(std::string_view)> visit) {
    for_each_name(kInnate, visit);
    const Archive library = embedded_library();
    for (size_t index = 0; index < library.size(); ++index) {
        if (could_be_standard(library[index].name)) visit(library[index].name);
    }
    for (const NativeModule& module : native_modules()) {
        if (could_be_standard(module.name)) visit(module.name);
    }
    for (const Absence& absence : kAbsent) for_each_name(absence.names, visit);
}

bool is_standard_module(std::string_view name) {
    if (!could_be_standard(name)) return false;
    const auto is_it = [&](const NativeModule& module) { return module.name == name; };
    return lists(kInnate, name) || embedded_library().find(name) || std::ranges::any_of(native_modules(), is_it) ||
           !why_standard_module_is_absent(name).empty();
}

bool is_only_in_cpython(std::string_view module, std::string_view attribute) {
    return std::ranges::any_of(kGaps,
                               [&](const Gap& gap) { return gap.module == module && lists(gap.names, attribute); });
}

std::string_view why_standard_module_is_absent(std::string_view name) {
    for (const Absence& absence : kAbsent) {
        if (lists(absence.names, name)) return absence.reason;
    }
    return {};
}

}  // namespace fathom
