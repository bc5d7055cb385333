// The hooks of `sys`: their defaults, and the functions that set and call them.
#include "runtime/hooks.h"

#include "builtins/types/struct_sequence.h"
#include "modules/errors/unraisable.h"
#include "modules/io/standard_streams.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/execution/async_hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

Status display_hook(Vm& vm, Value value) {
    if (value.is_none()) return {};
    vm.builtins->set(vm, vm.name("_"), Value::none());
    const Value file = sys_attribute(vm, "stdout");
    if (file.is_absent_or_none()) return vm.raise(RuntimeError, "lost sys.stdout");
    if (write_text(vm, file, *TRY(repr(vm, value))).raised()) {
        if (!vm.catch_pending(UnicodeEncodeError)) return Raised{};
        TRY(write_text(vm, file, *TRY(ascii_repr(vm, value))));
    }
    TRY(write_text(vm, file, vm.name("\n")));
    vm.builtins->set(vm, vm.name("_"), value);
    return {};
}

void except_hook(Vm& vm, Value /*type*/, Value value, Value traceback) {
    auto* exception = value.try_as<ExceptionObject>();
    if (exception != nullptr && exception->traceback == nullptr) exception->traceback = traceback.try_as<Traceback>();
    print_exception(vm, value, sys_attribute(vm, "stderr"));
}

Result<Value> breakpoint_hook(Vm& vm, Values arguments, Keywords keywords) {
    const Value hook = TRY(call_method(vm, TRY(import_module(vm, "_fathom_breakpoint")), vm.name("find_hook")));
    return hook.is_none() ? hook : call_with(vm, hook, arguments, keywords);
}

Status add_audit_hook(Vm& vm, Value hook) {
    // A hook that is there already may veto the new one.
    if (audit(vm, vm.name("sys.addaudithook"), {}).raised()) return vm.catch_pending(Exception) ? Status() : Raised{};
    auto& state = vm.state<SysState>();
    if (state.audit_hooks == nullptr) state.audit_hooks = List::create(vm);
    state.audit_hooks->append(vm, hook);
    return {};
}

constexpr std::string_view kGeneratorHookFields[] = {"firstiter", "finalizer"};
constinit const StructSequenceSpec kGeneratorHooks = describe_struct_sequence("asyncgen_hooks", kGeneratorHookFields);

Tuple* get_generator_hooks(Vm& vm) {
    const auto& state = vm.state<AsyncGeneratorHooks>();
    const Value hooks[] = {state.first_iteration.or_none(), state.finalizer.or_none()};
    return make_struct_sequence(vm, kGeneratorHooks, hooks);
}

Status set_generator_hook(Vm& vm, Slot& slot, std::string_view name, Value hook) {
    if (!hook) return {};
    if (!hook.is_none() && !is_callable(vm, hook)) {
        return vm.raise(TypeError, "callable {} expected, got {}", name, vm.type_of(hook));
    }
    slot = hook.is_none() ? Value() : hook;
    return {};
}

Status set_generator_hooks(Vm& vm, Value first_iteration, Value finalizer) {
    auto& state = vm.state<AsyncGeneratorHooks>();
    TRY(set_generator_hook(vm, state.finalizer, "finalizer", finalizer));
    return set_generator_hook(vm, state.first_iteration, "firstiter", first_iteration);
}

// Each is kept as `__name__` too.
constexpr Definition kDefaultHooks[] = {
    function<"displayhook(object, /)", display_hook>(),
    function<"excepthook(exctype, value, traceback, /)", except_hook>(),
    function<"unraisablehook(unraisable, /)", print_unraisable>(),
    function<"breakpointhook(*args, **kwargs)", breakpoint_hook>(),
};

constexpr Definition kFunctions[] = {
    function<"audit(event, /, *args)", audit>(),
    function<"addaudithook(hook)", add_audit_hook>(),
    function<"get_asyncgen_hooks()", get_generator_hooks>(),
    function<"set_asyncgen_hooks(firstiter=?, finalizer=?)", set_generator_hooks>(),
};

}  // namespace

Status audit(Vm& vm, Str& event, Values arguments) {
    List* hooks = vm.state<SysState>().audit_hooks;
    if (hooks == nullptr) return {};
    Tuple* packed = Tuple::create(vm, arguments);
    for (size_t index = 0; index < hooks->size(); ++index) {
        vm.poll();
        TRY(call(vm, (*hooks)[index], &event, packed));
    }
    return {};
}

void add_sys_hooks(Vm& vm, Module& sys) {
    sys.add_functions(vm, kFunctions);
    sys.add_functions(vm, kDefaultHooks);
    for (const Definition& hook : kDefaultHooks) {
        sys.add(vm, format_text(vm, "__{}__", hook.name())->latin1(), sys.dict().get(intern(vm, hook.name())));
    }
}

}  // namespace fathom
