// See interactive.h. lib/internal/_fathom_repl.py does most of the work.
#include "modules/sys/interactive.h"

#include "builtins/exceptions/layouts.h"
#include "modules/sys/program.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

struct Interaction : Object {
    static const ClassSpec kClass;

    Slot conversation;

    void trace(Tracer& trace) const { trace(conversation); }
};
constinit const ClassSpec Interaction::kClass = describe_class<Interaction>("Interaction");

Str& prompt_text(Vm& vm, Value prompt) {
    constexpr size_t kLongest = 1024;
    if (!prompt) return *vm.empty_str;
    const Result<Str*> text = to_str(vm, prompt);
    if (text.raised()) vm.take_pending();
    return !text.raised() && text.value()->size() <= kLongest ? *text.value() : *vm.empty_str;
}

Result<Value> consult(Vm& vm, Literal method, Str& text) {
    const RoomToRecurse room(vm);
    return call_method(vm, vm.state<Interaction>().conversation, vm.name(method), &text);
}

Value or_none(Vm& vm, Result<Value> result) {
    if (result.raised()) vm.take_pending();
    return result.raised() ? Value::none() : result.value();
}

}  // namespace

Status start_interaction(Vm& vm) {
    const Budget::Uncounted uncounted(vm);
    Dict& globals = main_globals(vm);
    vm.sys->add(vm, "ps1", &vm.name(">>> "));
    vm.sys->add(vm, "ps2", &vm.name("... "));
    const Value module = TRY(import_module(vm, "_fathom_repl"));
    const Value conversation = TRY(call_method(vm, module, vm.name("Conversation"), &globals));
    vm.state<Interaction>().conversation = conversation;
    return {};
}

Str& interactive_prompts(Vm& vm) {
    Str& first = prompt_text(vm, sys_attribute(vm, "ps1"));
    return *format_text(vm, "{}{}{}", &first, std::string_view("\0", 1), &prompt_text(vm, sys_attribute(vm, "ps2")));
}

bool needs_more_lines(Vm& vm, Str& text) {
    const Budget::Uncounted uncounted(vm);
    return or_none(vm, consult(vm, "needs_more", text)) == Value::boolean(true);
}

Str& list_completions(Vm& vm, Str& line) {
    Str* names = or_none(vm, consult(vm, "complete", line)).try_as<Str>();
    return names != nullptr ? *names : *vm.empty_str;
}

Result<List*> compile_statement(Vm& vm, Str& text) {
    const Budget::Uncounted uncounted(vm);
    const Result<Value> parts = consult(vm, "compile", text);
    if (!parts.raised()) return to_list(vm, parts.value());
    vm.pending()->traceback = nullptr;
    return Raised{};
}

void remember_exception(Vm& vm) {
    ExceptionObject& exception = *vm.pending();
    vm.sys->add(vm, "last_exc", &exception);
    vm.sys->add(vm, "last_type", &exception.type());
    vm.sys->add(vm, "last_value", &exception);
    vm.sys->add(vm, "last_traceback", exposed_traceback(vm, exception.traceback));
}

RoomToRecurse::RoomToRecurse(Vm& vm) : restore_{vm, vm.recursion_limit()}, repair_(vm, restore_) {
    constexpr size_t kLeastRecursionLimit = 100;
    vm.set_recursion_limit(std::max(restore_.limit, kLeastRecursionLimit));
}

}  // namespace fathom
