// See interactive.h. The library's `codeop` decides when a statement is complete.
#include "modules/sys/interactive.h"

#include "builtins/exceptions/layouts.h"
#include "modules/sys/program.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct Interaction : Object {
    static const ClassSpec kClass;

    Slot compiler;  // a codeop.CommandCompiler

    void trace(Tracer& trace) const { trace(compiler); }
};
constinit const ClassSpec Interaction::kClass = describe_class<Interaction>("Interaction");

}  // namespace

Status start_interaction(Vm& vm) {
    const Budget::Uncounted uncounted(vm);
    main_globals(vm);
    vm.sys->add(vm, "ps1", &vm.name(">>> "));
    vm.sys->add(vm, "ps2", &vm.name("... "));
    const Value compiler = TRY(call_method(vm, TRY(import_module(vm, "codeop")), vm.name("CommandCompiler")));
    vm.state<Interaction>().compiler = compiler;
    return {};
}

Str& interactive_prompt(Vm& vm, bool is_continuation) {
    if (const Value prompt = is_continuation ? sys_attribute(vm, "ps2") : sys_attribute(vm, "ps1")) {
        const Result<Str*> text = to_str(vm, prompt);
        if (!text.raised()) return *text.value();
        vm.take_pending();
    }
    return vm.name("");
}

Result<Code*> compile_statement(Vm& vm, Str& text) {
    const Budget::Uncounted uncounted(vm);
    const RoomToRecurse room(vm);
    const Result<Value> code = call(vm, vm.state<Interaction>().compiler, &text, &vm.name("<stdin>"));
    if (!code.raised()) return code.value().try_as<Code>();
    vm.pending()->traceback = nullptr;
    return Raised{};
}

void remember_exception(Vm& vm) {
    ExceptionObject& exception = *vm.pending();
    vm.sys->add(vm, "last_type", &exception.type());
    vm.sys->add(vm, "last_value", &exception);
    vm.sys->add(vm, "last_traceback", exposed_traceback(vm, exception.traceback));
}

RoomToRecurse::RoomToRecurse(Vm& vm) : restore_{vm, vm.recursion_limit()}, repair_(vm, restore_) {
    constexpr size_t kLeastRecursionLimit = 100;
    vm.set_recursion_limit(std::max(restore_.limit, kLeastRecursionLimit));
}

}  // namespace fathom
