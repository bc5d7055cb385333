// The `sys` module. Every run creates it, so whatever is costly and seldom used is made by its `__getattr__`.
// https://docs.python.org/3.15/library/sys.html
#include "modules/sys/sys.h"

#include <climits>

#include "builtins/exceptions/layouts.h"
#include "interpreter/frame_object.h"
#include "modules/import/embedded_library.h"
#include "modules/import/lazy.h"
#include "modules/import/machinery.h"
#include "modules/import/standard_names.h"
#include "modules/import/statement.h"
#include "modules/io/standard_streams.h"
#include "runtime/binding/binding.h"
#include "runtime/collector/remains.h"
#include "runtime/containers/set.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/execution/depth_observer.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {

constinit const ClassSpec SysState::kClass = describe_class<SysState>("SysState");

namespace {

constexpr int64_t kFewestIntDigits = 640;
constexpr double kDefaultSwitchInterval = 0.005;

Result<int> to_c_int(Vm& vm, int64_t number) {
    if (number < INT_MIN || number > INT_MAX)
        return vm.raise(OverflowError, "Python int too large to convert to C int");
    return static_cast<int>(number);
}

Value handled_exception(Vm& vm) { return vm.execution.handled.or_none(); }

Tuple* describe_exception(Vm& vm, Value handled) {
    auto* exception = handled.try_as<ExceptionObject>();
    if (exception == nullptr) return Tuple::of(vm, Value::none(), Value::none(), Value::none());
    return Tuple::of(vm, &exception->type(), exception, exposed_traceback(vm, exception->traceback));
}

Tuple* exception_info(Vm& vm) { return describe_exception(vm, handled_exception(vm)); }

// From each thread's identity to what `describe` gives for it, unless that is empty.
Result<Dict*> describe_threads(Vm& vm, FunctionRef<Value(const Execution&)> describe) {
    Dict* result = Dict::create(vm);
    const ThreadState* running = vm.internals().thread;
    const ThreadState* thread = running;
    do {
        vm.poll();
        const Value description = describe(thread == running ? vm.execution : thread->execution);
        if (description) TRY(result->set(vm, make_unsigned_int(vm, thread->identity), description));
        thread = thread->next;
    } while (thread != running);
    return result;
}

Result<Dict*> current_frames(Vm& vm) {
    return describe_threads(vm, [&](const Execution& execution) {
        return execution.frame != execution.sentinel ? &frame_object_of(vm, *execution.frame) : Value();
    });
}

Result<Dict*> current_exceptions(Vm& vm) {
    return describe_threads(vm, [&](const Execution& execution) { return execution.handled.or_none(); });
}

Status exit_program(Vm& vm, Value status) {
    if (is_exception(vm, status, SystemExit)) return vm.raise(status.as<ExceptionObject>());
    const Values arguments =
        status.is<Tuple>() ? status.as<Tuple>().values() : Values(&status, status.is_none() ? 0 : 1);
    vm.poll_bytes(arguments.size_bytes());
    return vm.raise(TRY(call_with(vm, &vm.type(SystemExit), arguments)).as<ExceptionObject>());
}

Result<Value> get_frame(Vm& vm, int64_t depth) {
    const Value frame = frame_object_at(vm, depth < 0 ? 0 : depth);
    if (!frame) return vm.raise(ValueError, "call stack is not deep enough");
    return frame;
}

Result<Value> get_frame_module_name(Vm& vm, int64_t depth) {
    const Value frame = frame_object_at(vm, depth < 0 ? 0 : depth);
    if (!frame) return Value::none();
    return TRY(get_attribute(vm, frame, vm.name("f_globals"))).as<Dict>().get(vm.name("__name__")).or_none();
}

size_t get_recursion_limit(Vm& vm) { return vm.recursion_limit(); }

Status set_recursion_limit(Vm& vm, int64_t limit) {
    if (TRY(to_c_int(vm, limit)) < 1) return vm.raise(ValueError, "recursion limit must be greater or equal than 1");
    // CPython counts this call too.
    DepthObserver* observer = vm.internals().depth_observer;
    const size_t depth = observer != nullptr ? observer->depth() : vm.depth() + 1;
    if (observer != nullptr ? !observer->accepts_limit(limit) : depth >= static_cast<size_t>(limit)) {
        return vm.raise(RecursionError,
                        "cannot set the recursion limit to {} at the recursion depth {}: the limit is too low", limit,
                        depth);
    }
    vm.set_recursion_limit(limit);
    return {};
}

size_t get_int_digits(Vm& vm) { return vm.max_int_digits; }

Status set_int_digits(Vm& vm, int64_t digits) {
    if (TRY(to_c_int(vm, digits)) != 0 && digits < kFewestIntDigits) {
        return vm.raise(ValueError, "maxdigits must be >= {} or 0 for unlimited", kFewestIntDigits);
    }
    vm.max_int_digits = digits;
    return {};
}

// Threads switch on steps, so the interval is only kept.
double get_switch_interval(Vm& vm) {
    const double interval = vm.state<SysState>().switch_interval;
    return interval != 0 ? interval : kDefaultSwitchInterval;
}

Status set_switch_interval(Vm& vm, double interval) {
    if (interval <= 0) return vm.raise(ValueError, "switch interval must be strictly positive");
    vm.state<SysState>().switch_interval = interval;
    return {};
}

size_t get_origin_depth(Vm& vm) { return vm.coroutine_origin_depth; }

Status set_origin_depth(Vm& vm, int64_t depth) {
    if (TRY(to_c_int(vm, depth)) < 0) return vm.raise(ValueError, "depth must be >= 0");
    vm.coroutine_origin_depth = static_cast<size_t>(depth);
    return {};
}

Result<Str*> intern_string(Vm& vm, Str& text) {
    if (!Value(&text).is_exactly<Str>()) return vm.raise(TypeError, "can't intern {}", vm.type_of(&text));
    return &intern(vm, text);
}

Result<Value> measure(Vm& vm, Value object) {
    const Value method = TRY(find_special(vm, object, vm.name("__sizeof__")));
    if (!method) return vm.raise(TypeError, "Type {} doesn't define __sizeof__", vm.type_of(object));
    const Value reported = TRY(call(vm, method));
    if (!is_int(reported)) return vm.raise(TypeError, "an integer is required");
    const int64_t size = TRY(to_int64(vm, reported));
    if (size < 0) return vm.raise(ValueError, "__sizeof__() should return >= 0");
    // CPython adds the header that its collector puts before containers, and programs print the sum.
    return make_unsigned_int(vm, static_cast<uint64_t>(size) + (is_container(object) ? 16 : 0));
}

Result<Value> get_size(Vm& vm, Value object, Value fallback) {
    const Result<Value> size = measure(vm, object);
    return size.raised() && fallback && vm.catch_pending(TypeError) ? fallback : size;
}

Str* utf8_name(Vm& vm) { return &vm.name("utf-8"); }
Str* file_system_errors(Vm& vm) { return &vm.name("surrogateescape"); }
bool is_finalizing(Vm& vm) { return vm.state<SysState>().is_finalizing; }
// Fathom's caches keep nothing alive that a program could miss.
void clear_type_cache(Vm& /*vm*/) {}

bool say_yes(Vm& /*vm*/) { return true; }
bool say_no(Vm& /*vm*/) { return false; }
int64_t processor_count_setting(Vm& /*vm*/) { return -1; }

constexpr Definition kJitFunctions[] = {
    function<"is_available()", say_no>(),
    function<"is_enabled()", say_no>(),
    function<"is_active()", say_no>(),
};

Module* make_jit_module(Vm& vm) {
    Module* module = Module::create(vm, vm.name("sys._jit"));
    module->add_functions(vm, kJitFunctions);
    return module;
}

Result<Value> list_builtin_modules(Vm& vm) {
    List* names = List::create(vm);
    for (const NativeModule& module : native_modules()) names->append(vm, &intern(vm, module.name));
    names->append(vm, &vm.name("builtins"));
    names->append(vm, &vm.name("sys"));
    TRY(sort_list(vm, *names, {}, false));
    return Tuple::create(vm, names->values());
}

Result<Value> list_standard_modules(Vm& vm) {
    List* names = List::create(vm);
    for_each_standard_module([&](std::string_view name) { names->append(vm, Str::from_ascii(vm, name)); });
    Set* set = Set::create_frozen(vm);
    TRY(set->update(vm, names));
    return set;
}

Result<Value> make_attribute(Vm& vm, Str& name) {
    Dict& attributes = vm.sys->dict();
    if (name.equals("meta_path") || name.equals("path_hooks") || name.equals("path_importer_cache")) {
        TRY(install_machinery(vm));
    } else if (name.equals("builtin_module_names")) {
        attributes.set(vm, intern(vm, name), TRY(list_builtin_modules(vm)));
    } else if (name.equals("monitoring")) {
        attributes.set(vm, intern(vm, name), TRY(create_monitoring(vm)));
    } else if (name.equals("lazy_modules")) {
        attributes.set(vm, intern(vm, name), &lazy_module_names(vm));
    } else if (name.equals("abi_info")) {
        attributes.set(vm, intern(vm, name), make_abi_info(vm));
    } else if (name.equals("_jit")) {
        attributes.set(vm, intern(vm, name), make_jit_module(vm));
    } else if (name.equals("stdlib_module_names")) {
        attributes.set(vm, intern(vm, name), TRY(list_standard_modules(vm)));
    }
    if (const Value made = attributes.get(name)) return made;
    return vm.raise(AttributeError, "module 'sys' has no attribute '{}'", name);
}

constexpr Definition kFunctions[] = {
    function<"__getattr__(name, /)", make_attribute>(),
    function<"exception()", handled_exception>(),
    function<"exc_info()", exception_info>(),
    function<"exit(status=None, /)", exit_program>(),
    function<"_getframe(depth=0, /)", get_frame>(),
    function<"_getframemodulename(depth=0)", get_frame_module_name>(),
    function<"_current_frames()", current_frames>(),
    function<"_current_exceptions()", current_exceptions>(),
    function<"getrecursionlimit()", get_recursion_limit>(),
    function<"setrecursionlimit(limit, /)", set_recursion_limit>(),
    function<"get_int_max_str_digits()", get_int_digits>(),
    function<"set_int_max_str_digits(maxdigits)", set_int_digits>(),
    function<"getswitchinterval()", get_switch_interval>(),
    function<"setswitchinterval(interval, /)", set_switch_interval>(),
    function<"get_coroutine_origin_tracking_depth()", get_origin_depth>(),
    function<"set_coroutine_origin_tracking_depth(depth)", set_origin_depth>(),
    function<"intern(string, /)", intern_string>(),
    function<"getsizeof(object, default=?)", get_size>(),
    function<"getdefaultencoding()", utf8_name>(),
    function<"getfilesystemencoding()", utf8_name>(),
    function<"getfilesystemencodeerrors()", file_system_errors>(),
    function<"is_finalizing()", is_finalizing>(),
    function<"_clear_type_cache()", clear_type_cache>(),
    function<"_clear_internal_caches()", clear_type_cache>(),
    function<"_is_gil_enabled()", say_yes>(),
    function<"is_remote_debug_enabled()", say_no>(),
    function<"is_stack_trampoline_active()", say_no>(),
    function<"_get_cpu_count_config()", processor_count_setting>(),
};

void register_module(Vm& vm, Module& module, Str& name) {
    describe_module(vm, module, name, {ModuleLocation::Form::Native});
    vm.modules->set(vm, name, &module);
}

void add_streams(Vm& vm, Module& sys) {
    constexpr std::string_view kNames[][2] = {
        {"stdin", "__stdin__"}, {"stdout", "__stdout__"}, {"stderr", "__stderr__"}};
    for (int descriptor = 0; descriptor < 3; ++descriptor) {
        const Value stream = create_standard_stream(vm, descriptor);
        for (const std::string_view name : kNames[descriptor]) sys.add(vm, name, stream);
    }
}

}  // namespace

Status initialize_sys(Vm& vm, Module& builtins) {
    vm.modules = Dict::create(vm);
    Module& sys = *(vm.sys = Module::create(vm, vm.name("sys")));
    register_module(vm, sys, vm.name("sys"));
    register_module(vm, builtins, vm.name("builtins"));
    add_import_builtin(vm, builtins);
    add_lazy_import_functions(vm, builtins, sys);

    sys.add_functions(vm, kFunctions);
    add_sys_hooks(vm, sys);
    add_sys_tracing(vm, sys);
    add_sys_facts(vm, sys);
    add_default_flags(vm, sys);
    add_streams(vm, sys);
    const Value no_name = vm.empty_str;
    const Value library = Str::from_ascii(vm, kEmbeddedFolder);
    sys.add(vm, "modules", vm.modules);
    sys.add(vm, "path", List::create(vm, {&library, 1}));
    sys.add(vm, "argv", List::create(vm, {&no_name, 1}));
    sys.add(vm, "orig_argv", List::create(vm));
    return {};
}

}  // namespace fathom
