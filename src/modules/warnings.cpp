// Warnings from native code, and the `_warnings` module. The library's `warnings` module does the filtering and the
// showing; it is imported only for a warning that the default filters would not ignore.
#include <algorithm>

#include "modules/io/standard_streams.h"
#include "modules/sys/sys.h"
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
bool has_default_filters(Vm& vm) { return !vm.modules->get(vm.name("warnings")); }

bool is_ignored(Vm& vm, Value category, int64_t stack_level) {
    if (!has_default_filters(vm)) return false;
    if (category == &vm.type(DeprecationWarning)) return !is_in_main(vm, stack_level);
    return category == &vm.type(PendingDeprecationWarning) || category == &vm.type(ImportWarning) ||
           category == &vm.type(ResourceWarning);
}

Result<Value> library_function(Vm& vm, Literal name) {
    return get_attribute(vm, TRY(import_module(vm, "warnings")), vm.name(name));
}

Status issue_warning(Vm& vm, Value message, Value category, Value stack_level, Value source, Value skipped) {
    if (!skipped && stack_level.is_small_int() && is_ignored(vm, category, stack_level.as_small_int())) return {};
    Dict* keywords = Dict::create(vm);
    if (skipped) keywords->set(vm, vm.name("skip_file_prefixes"), skipped);
    const Value arguments[] = {message, category, stack_level, source};
    TRY(call_with(vm, TRY(library_function(vm, "warn")), arguments, keywords));
    return {};
}

Result<Value> issue_explicitly(Vm& vm, Values arguments, Keywords keywords) {
    return call_with(vm, TRY(library_function(vm, "warn_explicit")), arguments, keywords);
}

// Many programs have a "\d" somewhere, and should not pay for importing `warnings` and `linecache`.
Status show_syntax_warning(Vm& vm, Str& message, const WarningPlace& place) {
    const Value file = sys_attribute(vm, "stderr");
    if (file.is_absent_or_none()) return {};
    constexpr std::string_view kBlanks = " \t\f\n";
    std::string_view line = place.text.substr(0, place.text.find_last_not_of(kBlanks) + 1);
    line.remove_prefix(std::min(line.find_first_not_of(kBlanks), line.size()));
    return write_text(
        vm, file,
        *format_text(vm, line.empty() ? "{}:{}: SyntaxWarning: {}\n{}" : "{}:{}: SyntaxWarning: {}\n  {}\n",
                     place.filename, place.line, message, line));
}

constexpr Definition kFunctions[] = {
    function<"warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=?)", issue_warning>(),
    function<"warn_explicit(*args, **kwargs)", issue_explicitly>(),
};

}  // namespace

Status warn(Vm& vm, ExceptionId category, Str& message, int stack_level) {
    return issue_warning(vm, &message, &vm.type(category), Value::small_int(stack_level), Value::none(), {});
}

Status warn_about_syntax(Vm& vm, Str& message, const WarningPlace& place) {
    if (has_default_filters(vm)) {
        if (show_syntax_warning(vm, message, place).raised()) vm.take_pending();
        return {};
    }
    TRY(call(vm, TRY(library_function(vm, "warn_explicit")), &message, &vm.type(SyntaxWarning), &place.filename,
             Value::small_int(place.line), Value(place.module).or_none()));
    return {};
}

// Finding no `filters` here, the library keeps to its own implementation.
Status initialize_warnings(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
