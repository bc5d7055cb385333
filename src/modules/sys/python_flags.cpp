// sys.flags, and the effects of the flags that lie within the interpreter.
#include "modules/sys/python_flags.h"

#include "builtins/types/struct_sequence.h"
#include "modules/import/lazy.h"
#include "modules/sys/program.h"
#include "modules/sys/sys.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/numbers/numbers.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr std::string_view kFields[] = {
    "debug",
    "inspect",
    "interactive",
    "optimize",
    "dont_write_bytecode",
    "no_user_site",
    "no_site",
    "ignore_environment",
    "verbose",
    "bytes_warning",
    "quiet",
    "hash_randomization",
    "isolated",
    "dev_mode",
    "utf8_mode",
    "warn_default_encoding",
    "safe_path",
    "int_max_str_digits",
    "gil",
    "thread_inherit_context",
    "context_aware_warnings",
    "lazy_imports",
};
constexpr size_t kVisibleCount = 18;
constinit const StructSequenceSpec kFlags = describe_struct_sequence("sys.flags", kFields, kVisibleCount, false);

Tuple* describe_flags(Vm& vm, const PythonFlags& flags, size_t int_digits_limit) {
    const auto count = [](int number) { return Value::small_int(number); };
    const auto bit = [&](bool is_set) { return count(is_set ? 1 : 0); };
    const Value off = bit(false);
    const Value on = bit(true);
    const Value values[] = {
        off,
        bit(flags.inspects),
        bit(flags.inspects),
        count(flags.optimization),
        on,
        on,
        bit(flags.has_no_site),
        bit(flags.ignores_environment),
        off,
        off,
        bit(flags.is_quiet),
        off,
        bit(flags.is_isolated),
        Value::boolean(flags.extra_option("dev").has_value()),
        on,
        off,
        Value::boolean(flags.has_safe_path),
        make_unsigned_int(vm, int_digits_limit),
        on,
        off,
        off,
        count(flags.extra_option("lazy_imports") == "all" ? 1 : -1),
    };
    static_assert(std::size(values) == std::size(kFields));
    return make_struct_sequence(vm, kFlags, values);
}

Dict* describe_extra_options(Vm& vm, const PythonFlags& flags) {
    Dict* options = Dict::create(vm);
    for (const std::string_view option : flags.extra_options) {
        const size_t sign = option.find('=');
        const Value value =
            sign == std::string_view::npos ? Value::boolean(true) : Str::from_utf8(vm, option.substr(sign + 1));
        options->set(vm, *Str::from_utf8(vm, option.substr(0, sign)), value);
    }
    return options;
}

}  // namespace

void add_default_flags(Vm& vm, Module& sys) {
    sys.add(vm, "flags", describe_flags(vm, {}, vm.max_int_digits));
    sys.add(vm, "warnoptions", List::create(vm));
    sys.add(vm, "_xoptions", Dict::create(vm));
}

Status apply_python_flags(Vm& vm, const PythonFlags& flags, size_t int_digits_limit) {
    vm.sys->add(vm, "flags", describe_flags(vm, flags, int_digits_limit));
    vm.sys->add(vm, "_xoptions", describe_extra_options(vm, flags));
    vm.internals().optimization = flags.optimization;
    if (flags.optimization > 0) vm.builtins->set(vm, vm.name("__debug__"), Value::boolean(false));
    if (flags.has_safe_path) {
        TRY(delete_item(vm, sys_attribute(vm, "path"), Value::small_int(0)));
        vm.state<SysState>().program_folder = nullptr;
    }
    List& filters = sys_attribute(vm, "warnoptions").as<List>();
    if (flags.extra_option("dev")) filters.append(vm, &vm.name("default"));
    for (const std::string_view filter : flags.warning_options) filters.append(vm, Str::from_utf8(vm, filter));
    if (!filters.empty()) TRY(import_module(vm, "warnings"));  // it reads them as it loads
    if (flags.extra_option("lazy_imports") == "all") make_all_imports_lazy(vm);
    return {};
}

}  // namespace fathom
