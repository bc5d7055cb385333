// The machine as a program sees it: one processor, and as much memory as its limit.
#include <sys/random.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include <cerrno>

#include "builtins/types/struct_sequence.h"
#include "interpreter/threads.h"
#include "modules/posix/posix.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/set.h"
#include "runtime/errors/exception.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::posix {
namespace {

#if defined(__aarch64__)
constexpr Literal kMachine = "aarch64";
#else
constexpr Literal kMachine = "x86_64";
#endif

constexpr std::string_view kUnameFields[] = {"sysname", "nodename", "release", "version", "machine"};
constinit const StructSequenceSpec kUnameResult = describe_struct_sequence("posix.uname_result", kUnameFields);

Tuple* describe_system(Vm& vm) {
    const Value fields[] = {&vm.name("Linux"), &vm.name("fathom"), &vm.name("0"), &vm.name("Fathom"),
                            &vm.name(kMachine)};
    return make_struct_sequence(vm, kUnameResult, fields);
}

Result<Bytes*> random_bytes(Vm& vm, int64_t size) {
    if (size < 0) return vm.raise(ValueError, "negative argument not allowed");
    TRY(vm.check_size(static_cast<size_t>(size)));
    Bytes* bytes = Bytes::allocate(vm, static_cast<size_t>(size));
    vm.host().fill_with_entropy({bytes->data(), bytes->size()});
    return bytes;
}

Result<Bytes*> random_bytes_with(Vm& vm, int64_t size, CInt /*flags*/) {
    return size < 0 ? raise_os_error(vm, EINVAL) : random_bytes(vm, size);
}

int count_processors(Vm& /*vm*/) { return 1; }
Status yield_processor(Vm& vm) { return sleep_interruptibly(vm, 0); }

Result<Set*> list_processors(Vm& vm, CInt /*process*/) {
    Set* processors = Set::create(vm);
    TRY(processors->add(vm, Value::small_int(0)));
    return processors;
}

struct Setting {
    std::string_view name;
    int key;
    int64_t value;
};

constexpr int64_t kPageSize = 4096;
constexpr int64_t kUnlimitedSetting = -1;
constexpr Setting kSettings[] = {
    {"SC_CLK_TCK", _SC_CLK_TCK, 100},
    {"SC_IOV_MAX", _SC_IOV_MAX, 1024},
    {"SC_NPROCESSORS_CONF", _SC_NPROCESSORS_CONF, 1},
    {"SC_NPROCESSORS_ONLN", _SC_NPROCESSORS_ONLN, 1},
    {"SC_OPEN_MAX", _SC_OPEN_MAX, 1024},
    {"SC_PAGESIZE", _SC_PAGESIZE, kPageSize},
    {"SC_PAGE_SIZE", _SC_PAGE_SIZE, kPageSize},
    {"SC_PHYS_PAGES", _SC_PHYS_PAGES, 0},
    {"SC_SEM_NSEMS_MAX", _SC_SEM_NSEMS_MAX, kUnlimitedSetting},
};

Result<int64_t> read_setting(Vm& vm, Value name) {
    if (!name.is<Str>() && !is_int(name)) return vm.raise(TypeError, "configuration names must be strings or integers");
    for (const Setting& setting : kSettings) {
        if (name.is<Str>() ? !name.as<Str>().equals(setting.name) : name != Value::small_int(setting.key)) continue;
        return setting.key == _SC_PHYS_PAGES ? static_cast<int64_t>(vm.limits().memory / kPageSize) : setting.value;
    }
    return name.is<Str>() ? vm.raise(ValueError, "unrecognized configuration name") : raise_os_error(vm, EINVAL);
}

unsigned major_of(Vm& /*vm*/, int64_t device) { return major(static_cast<dev_t>(device)); }
unsigned minor_of(Vm& /*vm*/, int64_t device) { return minor(static_cast<dev_t>(device)); }
uint64_t make_device(Vm& /*vm*/, CInt high, CInt low) { return makedev(high, low); }
Str* terminal_path(Vm& vm) { return &vm.name("/dev/tty"); }

constexpr Definition kFunctions[] = {
    function<"uname()", describe_system>(),
    function<"cpu_count()", count_processors>(),
    function<"sched_getaffinity(pid, /)", list_processors>(),
    function<"sched_yield()", yield_processor>(),
    function<"sysconf(name, /)", read_setting>(),
    function<"urandom(size, /)", random_bytes>(),
    function<"getrandom(size, flags=0)", random_bytes_with>(),
    function<"major(device, /)", major_of>(),
    function<"minor(device, /)", minor_of>(),
    function<"makedev(major, minor, /)", make_device>(),
    function<"ctermid()", terminal_path>(),
};

}  // namespace

void add_machine_functions(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kUnameResult);
    module.add(vm, "GRND_NONBLOCK", Value::small_int(GRND_NONBLOCK));
    module.add(vm, "GRND_RANDOM", Value::small_int(GRND_RANDOM));
    Dict* names = Dict::create(vm);
    for (const Setting& setting : kSettings) names->set(vm, intern(vm, setting.name), Value::small_int(setting.key));
    module.add(vm, "sysconf_names", names);
}

}  // namespace fathom::posix
