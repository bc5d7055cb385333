// Warnings from native code, and the `_warnings` module. The library's `warnings` module does the filtering and the
// showing; it is imported only for a warning that the default filters would not ignore.
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

bool is_in_main(Vm& vm, int64_t stack_level) {
    const Frame* frame = vm.execution.frame;
    for (; stack_level > 1 && frame->code != nullptr; --stack_level) --frame;
    if (frame->code == nullptr) return false;
    const Str* name = frame->code->globals->get(vm.name("__name__")).or_none().try_as<Str>();
    return name != nullptr && name->equals("__main__");
}

// Until `warnings` is imported, the filters are the default ones.
bool is_ignored(Vm& vm, Value category, int64_t stack_level) {
    if (vm.modules->get(vm.name("warnings"))) return false;
    if (category == &vm.type(DeprecationWarning)) return !is_in_main(vm, stack_level);
    return category == &vm.type(PendingDeprecationWarning) || category == &vm.type(ImportWarning) ||
           category == &vm.type(ResourceWarning);
}

Status issue_warning(Vm& vm, Value message, Value category, Value stack_level, Value source) {
    if (stack_level.is_small_int() && is_ignored(vm, category, stack_level.as_small_int())) return {};
    TRY(call_method(vm, TRY(import_module(vm, "warnings")), vm.name("warn"), message, category, stack_level, source));
    return {};
}

constexpr Definition kFunctions[] = {
    function<"warn(message, category=None, stacklevel=1, source=None)", issue_warning>()};

}  // namespace

Status warn(Vm& vm, ExceptionId category, Str& message, int stack_level) {
    return issue_warning(vm, &message, &vm.type(category), Value::small_int(stack_level), Value::none());
}

// Finding no `filters` here, the library keeps to its own implementation.
Status initialize_warnings(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
