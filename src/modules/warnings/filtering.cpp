// See filtering.h.
// https://docs.python.org/3.15/library/warnings.html#the-warnings-filter
#include "modules/warnings/filtering.h"

#include "builtins/exceptions/layouts.h"
#include "modules/errors/source_lines.h"
#include "modules/io/standard_streams.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

enum FilterField : uint8_t { kAction, kText, kCategory, kModule, kLine, kFieldCount };

// Empty if `warnings` has not been imported, or lacks it.
Result<Value> library_attribute(Vm& vm, Literal name) {
    const Value module = vm.modules->get(vm.name("warnings"));
    return module ? find_attribute(vm, module, vm.name(name)) : Value();
}

Result<List*> current_filters(Vm& vm, WarningsState& state) {
    const Value context =
        state.context_variable ? TRY(call_method(vm, state.context_variable, vm.name("get"), Value::none())) : Value();
    if (!context.is_absent_or_none()) {
        const Value filters = TRY(get_attribute(vm, context, vm.name("_filters")));
        if (!filters.is<List>()) return vm.raise(ValueError, "_filters of warnings._warnings_context must be a list");
        return &filters.as<List>();
    }
    if (const Value filters = TRY(library_attribute(vm, "filters"))) {
        if (!filters.is<List>()) return vm.raise(ValueError, "_warnings.filters must be a list");
        state.filters = &filters.as<List>();
    }
    return state.filters.get();
}

Result<Str*> default_action(Vm& vm, WarningsState& state) {
    if (const Value action = TRY(library_attribute(vm, "defaultaction"))) {
        if (!action.is<Str>())
            return vm.raise(TypeError, "_warnings.defaultaction must be a string, not '{}'", vm.type_of(action));
        state.default_action = &action.as<Str>();
    }
    return state.default_action.get();
}

Result<Dict*> once_registry(Vm& vm, WarningsState& state) {
    if (const Value registry = TRY(library_attribute(vm, "onceregistry"))) {
        if (!registry.is<Dict>())
            return vm.raise(TypeError, "_warnings.onceregistry must be a dict, not '{}'", vm.type_of(registry));
        state.once_registry = &registry.as<Dict>();
    }
    return state.once_registry.get();
}

// A pattern is None, a compiled expression, or in a default filter plain text.
Result<bool> matches(Vm& vm, Value pattern, Value text) {
    if (pattern.is_none()) return true;
    if (pattern.is_exactly<Str>()) return text.is<Str>() && text.as<Str>().equals(pattern.as<Str>());
    return is_true(vm, TRY(call_method(vm, pattern, vm.name("match"), text)));
}

Result<bool> matches_module(Vm& vm, Value pattern, const IssuedWarning& warning) {
    if (warning.module) return matches(vm, pattern, warning.module);
    if (pattern.is_none()) return true;
    if (pattern.is_exactly<Str>()) return warning.filename->equals(*format_text(vm, "{}.py", pattern.as<Str>()));
    return is_true(vm, TRY(call_method(vm, TRY(import_module(vm, "_py_warnings")), vm.name("_match_filename"), pattern,
                                       warning.filename)));
}

// One warning on its way, with its class and its text worked out.
class Decision {
public:
    Decision(Vm& vm, const IssuedWarning& warning, Value category, Value text)
        : vm_(vm), state_(WarningsState::of(vm)), warning_(warning), category_(category), text_(text) {}

    // "ignore", "error", or any other word to show it.
    Result<Str*> decide() {
        Str* ignore = &vm_.name("ignore");
        const Value key = Tuple::of(vm_, text_, category_, make_int(vm_, warning_.line));
        Dict* registry = warning_.registry;
        if (registry != nullptr && TRY(is_registered(*registry, key))) return ignore;
        Tuple* filter = TRY(find_filter());
        Str* action = filter != nullptr ? &(*filter)[kAction].as<Str>() : TRY(default_action(vm_, state_));
        if (action->equals("ignore") || action->equals("error") || action->equals("always") || action->equals("all"))
            return action;
        if (registry != nullptr) TRY(registry->set(vm_, key, Value::boolean(true)));
        if (action->equals("default")) return action;
        if (!action->equals("once") && !action->equals("module")) {
            return vm_.raise(RuntimeError, "Unrecognized action ({}) in warnings.filters:\n {}", TRY(repr(vm_, action)),
                             TRY(repr(vm_, Value(filter).or_none())));
        }
        const bool is_once = action->equals("once");
        if (is_once && registry == nullptr) registry = TRY(once_registry(vm_, state_));
        if (registry == nullptr) return action;
        const Value wider_key =
            is_once ? Tuple::of(vm_, text_, category_) : Tuple::of(vm_, text_, category_, Value::small_int(0));
        if (TRY(is_registered(*registry, wider_key))) return ignore;
        TRY(registry->set(vm_, wider_key, Value::boolean(true)));
        return action;
    }

private:
    // A registry is emptied when the filters have changed.
    Result<bool> is_registered(Dict& registry, Value key) {
        const Value version = Value::small_int(state_.filters_version);
        if (registry.get(vm_.name("version")) != version) {
            TRY(call_method(vm_, &vm_.type<Dict>(), vm_.name("clear"), &registry));
            registry.set(vm_, vm_.name("version"), version);
            return false;
        }
        const Value mark = TRY(registry.get(vm_, key));
        return mark ? is_true(vm_, mark) : false;
    }

    Result<Tuple*> find_filter() {
        const List& filters = *TRY(current_filters(vm_, state_));
        for (size_t index = 0; index < filters.size(); ++index) {
            vm_.poll();
            Tuple* filter = filters[index].try_as<Tuple>();
            if (filter == nullptr || filter->size() != kFieldCount) {
                return vm_.raise(ValueError, "warnings.filters item {} isn't a 5-tuple", index);
            }
            const Tuple& fields = *filter;
            if (!fields[kAction].is<Str>())
                return vm_.raise(TypeError, "action must be a string, not '{}'", vm_.type_of(fields[kAction]));
            const int64_t line = TRY(to_int64(vm_, fields[kLine]));
            if (TRY(matches(vm_, fields[kText], text_)) && TRY(is_subclass(vm_, category_, fields[kCategory])) &&
                (line == 0 || line == warning_.line) && TRY(matches_module(vm_, fields[kModule], warning_))) {
                return filter;
            }
        }
        return nullptr;
    }

    Vm& vm_;
    WarningsState& state_;
    const IssuedWarning& warning_;
    Value category_;
    Value text_;
};

Status show_plainly(Vm& vm, const IssuedWarning& warning, Value category, Value text) {
    const Value file = sys_attribute(vm, "stderr");
    if (file.is_absent_or_none()) return {};
    Str* name = TRY(to_str(vm, TRY(get_attribute(vm, category, vm.name("__name__")))));
    TRY(write_text(vm, file,
                   *format_text(vm, "{}:{}: {}: {}\n", warning.filename, warning.line, name, TRY(to_str(vm, text)))));
    SourceLines lines(vm);
    const bool has_file = warning.source != nullptr && !warning.filename->equals("<string>");
    std::string_view line = has_file ? lines.find(*warning.source, static_cast<uint32_t>(warning.line)) : warning.text;
    constexpr std::string_view kBlanks = " \t\f\n";
    line = line.substr(0, line.find_last_not_of(kBlanks) + 1);
    return line.empty()
               ? Status()
               : write_text(vm, file, *format_text(vm, "  {}\n", line.substr(line.find_first_not_of(kBlanks))));
}

Status show(Vm& vm, const IssuedWarning& warning, Value instance, Value category, Value text) {
    if (!warning.subject.is_none()) TRY(import_module(vm, "warnings"));  // it says more about these
    const Value shower = TRY(library_attribute(vm, "_showwarnmsg"));
    if (!shower) {
        if (show_plainly(vm, warning, category, text).raised()) vm.take_pending();
        return {};
    }
    if (!is_callable(vm, shower)) return vm.raise(TypeError, "warnings._showwarnmsg() must be set to a callable");
    const Value record_class = TRY(library_attribute(vm, "WarningMessage"));
    if (!record_class) return vm.raise(RuntimeError, "unable to get warnings.WarningMessage");
    TRY(call(vm, shower,
             TRY(call(vm, record_class, instance, category, warning.filename, make_int(vm, warning.line), Value::none(),
                      Value::none(), warning.subject, warning.module.or_none()))));
    return {};
}

}  // namespace

constinit const ClassSpec WarningsState::kClass = describe_class<WarningsState>("_warnings.state");

WarningsState& WarningsState::of(Vm& vm) {
    auto& state = vm.state<WarningsState>();
    if (state.filters != nullptr) return state;
    List* filters = List::create(vm);
    const auto add = [&](Literal action, ExceptionId category, Value module) {
        filters->append(
            vm, Tuple::of(vm, &vm.name(action), Value::none(), &vm.type(category), module, Value::small_int(0)));
    };
    add("default", DeprecationWarning, &vm.name("__main__"));
    for (const ExceptionId category : {DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning}) {
        add("ignore", category, Value::none());
    }
    state.once_registry = Dict::create(vm);
    state.default_action = &vm.name("default");
    state.filters = filters;
    return state;
}

Status issue_warning(Vm& vm, const IssuedWarning& warning) {
    vm.guard_stack();
    // A module's name is None only while the interpreter shuts down.
    if (warning.module && warning.module.is_none()) return {};
    const bool is_instance = is_exception(vm, warning.message, Warning);
    const Value text = is_instance ? TRY(to_str(vm, warning.message)) : warning.message;
    const Value category = is_instance ? &vm.type_of(warning.message) : warning.category;
    const Value instance = is_instance ? warning.message : TRY(call(vm, category, text));
    const Str& action = *TRY(Decision(vm, warning, category, text).decide());
    if (action.equals("ignore")) return {};
    if (!action.equals("error")) return show(vm, warning, instance, category, text);
    if (!instance.is<ExceptionObject>()) return vm.raise(TypeError, "exceptions must derive from BaseException");
    return vm.raise(instance.as<ExceptionObject>());
}

}  // namespace fathom
