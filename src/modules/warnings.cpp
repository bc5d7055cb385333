// Warnings from native code, and the `_warnings` module. The library's `warnings` module does the filtering and the
// showing; it is imported only for a warning that the default filters would not ignore.
#include "runtime/binding.h"
#include "runtime/hooks.h"
#include "runtime/objects/code.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/module.h"
#include "runtime/objects/str.h"

namespace fathom {
namespace {

bool is_in_main(Vm& vm, int stack_level) {
    const Frame* frame = vm.execution.frame;
    while (--stack_level > 0 && frame->code != nullptr) --frame;
    if (frame->code == nullptr) return false;
    const Str* name = frame->code->globals->get(vm.name("__name__")).or_none().try_as<Str>();
    return name != nullptr && name->equals("__main__");
}

bool is_ignored_by_default(Vm& vm, ExceptionId category, int stack_level) {
    if (category == DeprecationWarning) return !is_in_main(vm, stack_level);
    return category == PendingDeprecationWarning || category == ImportWarning || category == ResourceWarning;
}

Result<Value> forward_warning(Vm& vm, Values positional, Keywords keywords) {
    const Value function = TRY(get_attribute(vm, TRY(import_module(vm, "warnings")), vm.name("warn")));
    return call_with(vm, function, positional, keywords);
}

constexpr Definition kFunctions[] = {function<"warn(*args, **kwargs)", forward_warning>()};

}  // namespace

Status warn(Vm& vm, ExceptionId category, Str& message, int stack_level) {
    if (!vm.modules->get(vm.name("warnings")) && is_ignored_by_default(vm, category, stack_level)) return {};
    const Value arguments[] = {&message, &vm.type(category), Value::small_int(stack_level)};
    TRY(forward_warning(vm, arguments, {}));
    return {};
}

// Finding no `filters` here, the library keeps to its own implementation.
Status initialize_warnings(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
