// The `_thread` module, whose threads are green. https://docs.python.org/3.15/library/_thread.html
#include <csignal>
#include <utility>

#include "builtins/types/struct_sequence.h"
#include "interpreter/signals.h"
#include "interpreter/threads.h"
#include "modules/support/host_calls.h"
#include "modules/sys/sys.h"
#include "modules/thread/thread.h"
#include "runtime/binding/binding.h"
#include "runtime/codecs/transcoding.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace thread {
namespace {

struct Settings : Object {
    static const ClassSpec kClass;

    int64_t stack_size;
};
constinit const ClassSpec Settings::kClass = describe_class<Settings>("_thread.settings");

// Every thread's stack can grow as large as the memory budget, so the size is only remembered.
Result<int64_t> stack_size(Vm& vm, int64_t size) {
    constexpr int64_t kSmallest = 53248;
    if (size != 0 && size < kSmallest) return vm.raise(ValueError, "size must be at least {} bytes", kSmallest);
    return std::exchange(vm.state<Settings>().stack_size, size);
}

size_t count_threads(Vm& vm) {
    const ThreadState* main = vm.internals().main_thread;
    size_t count = 0;
    for (const ThreadState* other = main->next; other != main; other = other->next) ++count;
    return count;
}

uint64_t main_identity(Vm& vm) { return vm.internals().main_thread->identity; }
bool always(Vm& /*vm*/) { return true; }
Status exit_thread(Vm& vm) { return vm.raise(SystemExit); }

// Unlike a real signal, it does nothing unless there is a handler.
Status interrupt_main(Vm& vm, Value given) {
    const int64_t number = given ? TRY(to_int64(vm, given)) : SIGINT;
    if (number < 1 || number > kLastSignal) return vm.raise(ValueError, "signal number out of range");
    TRY(import_module(vm, "_signal"));
    const Value handler = vm.state<SignalHandlers>().handlers[number];
    if (handler && !handler.is_small_int()) deliver_signal(vm, static_cast<int>(number));
    return handle_signals(vm);
}

// ---- The name that the operating system would have for a thread

constexpr size_t kLongestName = 15;

Status set_name(Vm& vm, Str& name) {
    std::string_view bytes = TRY(encode_utf8(vm, name, &vm.name("replace")))->view().substr(0, kLongestName);
    bytes = bytes.substr(0, bytes.find('\0'));
    Errand& errand = running_errand(vm);
    errand.name = Bytes::create(vm, bytes);
    return {};
}

Result<Str*> get_name(Vm& vm) {
    const Bytes* name = running_errand(vm).name;
    return decode_path(vm, name != nullptr ? name->view() : "fathom");
}

// ---- Exceptions that end a thread

constexpr std::string_view kHookFields[] = {"exc_type", "exc_value", "exc_traceback", "thread"};
constinit const StructSequenceSpec kHookArguments = describe_struct_sequence("_thread._ExceptHookArgs", kHookFields);

Status report_exception(Vm& vm, Value arguments) {
    if (&vm.type_of(arguments) != &vm.type(kHookArguments)) {
        return vm.raise(TypeError, "_thread.excepthook argument type must be ExceptHookArgs");
    }
    const Tuple& fields = arguments.as<Tuple>();
    if (fields[0].is<Type>() && fields[0].as<Type>().is_subtype_of(vm.type(SystemExit))) return {};
    const Value failed = fields[3];
    Value file = sys_attribute(vm, "stderr");
    if (file.is_absent_or_none() && !failed.is_none()) file = TRY(get_attribute(vm, failed, vm.name("_stderr")));
    if (file.is_absent_or_none()) return {};

    const Value name = failed.is_none() ? Value() : TRY(find_attribute(vm, failed, vm.name("name")));
    const Str* shown = TRY(to_str(vm, name ? name : Value::small_int(thread_identity(vm))));
    TRY(call_method(vm, file, vm.name("write"), format_text(vm, "Exception in thread {}:\n", shown)));
    TRY(call_method(vm, file, vm.name("flush")));
    print_exception(vm, fields[1], file);
    TRY(call_method(vm, file, vm.name("flush")));
    return {};
}

constexpr Definition kFunctions[] = {
    function<"get_ident()", thread_identity>(),
    function<"get_native_id()", thread_identity>(),
    function<"_get_main_thread_ident()", main_identity>(),
    function<"_is_main_interpreter()", always>(),
    function<"daemon_threads_allowed()", always>(),
    function<"stack_size(size=0, /)", stack_size>(),
    function<"set_name(name)", set_name>(),
    function<"_get_name()", get_name>(),
    function<"_count()", count_threads>(),
    function<"exit()", exit_thread>(),
    function<"exit_thread()", exit_thread>(),
    function<"interrupt_main(signum=?, /)", interrupt_main>(),
    function<"_excepthook(args, /)", report_exception>(),
};

}  // namespace
}  // namespace thread

Status initialize_thread(Vm& vm, Module& module) {
    module.add_functions(vm, thread::kFunctions);
    module.add_class(vm, thread::kHookArguments);
    thread::add_locks(vm, module);
    thread::add_local_class(vm, module);
    thread::add_handles(vm, module);
    module.add(vm, "_NAME_MAXLEN", Value::small_int(thread::kLongestName));
    module.add(vm, "error", &vm.type(RuntimeError));
    module.add(vm, "TIMEOUT_MAX", make_float(vm, thread::kLongestTimeout));
    return {};
}

}  // namespace fathom
