// The `_warnings` module, and warnings from native code: whose line a warning is about.
#include <algorithm>

#include "builtins/exceptions/layouts.h"
#include "modules/sys/sys.h"
#include "modules/warnings/filtering.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"

namespace fathom {
namespace {

bool is_import_machinery(Vm& vm, const Frame& frame) {
    const std::string_view filename = to_utf8(vm, *frame.code->source->filename);
    return filename.find("importlib") != std::string_view::npos &&
           filename.find("_bootstrap") != std::string_view::npos;
}

bool has_prefix_among(Vm& vm, const Frame& frame, Values prefixes) {
    vm.poll(prefixes.size());
    return std::ranges::any_of(prefixes, [&](Value prefix) {
        return to_utf8(vm, *frame.code->source->filename).starts_with(to_utf8(vm, prefix.as<Str>()));
    });
}

// The sentinel, whose code is null, if the stack is not that deep.
const Frame& frame_to_blame(Vm& vm, int64_t level, Values skipped_prefixes) {
    const Frame* frame = vm.execution.frame;
    while (frame->code != nullptr && is_frame_skipped(vm, *frame->code)) --frame;
    const bool counts_all = frame->code == nullptr || level <= 1 || is_import_machinery(vm, *frame);
    while (level > 1 && frame->code != nullptr) {
        vm.poll();
        if ((--frame)->code == nullptr || is_frame_skipped(vm, *frame->code)) continue;
        if (counts_all || (!is_import_machinery(vm, *frame) && !has_prefix_among(vm, *frame, skipped_prefixes)))
            --level;
    }
    return *frame;
}

Result<Dict*> as_registry(Vm& vm, Value registry) {
    if (registry.is_absent_or_none()) return nullptr;
    return registry.is<Dict>() ? Result<Dict*>(&registry.as<Dict>())
                               : vm.raise(TypeError, "'registry' must be a dict or None");
}

Status warn_from(Vm& vm, const Frame& frame, Value message, Value category, Value subject) {
    IssuedWarning warning{message, category, &vm.name("<sys>"), 0};
    Code* code = frame.code;
    if (code != nullptr) {
        warning.source = code->source;
        warning.filename = code->source->filename;
        warning.line = position_at(vm, *code, static_cast<uint32_t>(frame.instruction - code->entry)).line;
    }
    Dict& globals = code != nullptr ? *code->globals : vm.sys->dict();
    Str& registry = vm.name("__warningregistry__");
    if (!globals.get(registry)) globals.set(vm, registry, Dict::create(vm));
    warning.registry = TRY(as_registry(vm, globals.get(registry)));
    const Value name = globals.get(vm.name("__name__"));
    warning.module = name && (name.is_none() || name.is<Str>()) ? name : &vm.name("<string>");
    warning.subject = subject;
    return issue_warning(vm, warning);
}

Status warn_caller(Vm& vm, Value message, Value category, int64_t level, Value subject, Value skipped) {
    if (is_exception(vm, message, Warning)) category = &vm.type_of(message);
    if (category.is_none()) category = &vm.type(UserWarning);
    if (!category.is<Type>()) {
        return vm.raise(TypeError, "category must be a Warning subclass, not '{}'", qualified_type_name(vm, category));
    }
    if (!category.as<Type>().is_subtype_of(vm.type(Warning))) {
        return vm.raise(TypeError, "category must be a Warning subclass, not class '{}'",
                        category.as<Type>().qualified_name);
    }
    if (skipped && !skipped.is<Tuple>()) {
        return vm.raise(TypeError, "warn() argument 'skip_file_prefixes' must be tuple, not {}", vm.type_of(skipped));
    }
    const Values prefixes = skipped ? skipped.as<Tuple>().values() : Values();
    for (const Value prefix : prefixes) {
        vm.poll();
        if (!prefix.is<Str>())
            return vm.raise(TypeError, "Found non-str '{}' in skip_file_prefixes.", vm.type_of(prefix));
    }
    return warn_from(vm, frame_to_blame(vm, prefixes.empty() ? level : std::max<int64_t>(level, 2), prefixes), message,
                     category, subject);
}

Status warn_explicitly(Vm& vm, Value message, Value category, Str& filename, int64_t line, Value module, Value registry,
                       Value globals, Value subject) {
    if (!globals.is_none() && !globals.is<Dict>()) {
        return vm.raise(TypeError, "module_globals must be a dict, not '{}'", vm.type_of(globals));
    }
    // It has no text, so the file is read if its line must be shown.
    auto* source = vm.make<Source>();
    source->filename = &filename;
    return issue_warning(vm,
                         {message, category, &filename, line, module, TRY(as_registry(vm, registry)), subject, source});
}

Result<Value> lock_of(Vm& vm) {
    WarningsState& state = WarningsState::of(vm);
    if (!state.lock) state.lock = TRY(call_method(vm, TRY(import_module(vm, "_thread")), vm.name("RLock")));
    return Value(state.lock);
}

Status acquire_lock(Vm& vm) {
    TRY(call_method(vm, TRY(lock_of(vm)), vm.name("acquire")));
    return {};
}

Result<Value> release_lock(Vm& vm) { return call_method(vm, TRY(lock_of(vm)), vm.name("release")); }

void note_new_filters(Vm& vm) { ++WarningsState::of(vm).filters_version; }

constexpr Definition kFunctions[] = {
    function<"warn(message, category=None, stacklevel=1, source=None, *, skip_file_prefixes=?)", warn_caller>(),
    function<
        "warn_explicit(message, category, filename, lineno, module=?, registry=None, module_globals=None, source=None)",
        warn_explicitly>(),
    function<"_acquire_lock()", acquire_lock>(),
    function<"_release_lock()", release_lock>(),
    function<"_filters_mutated_lock_held()", note_new_filters>(),
};

}  // namespace

Status warn(Vm& vm, ExceptionId category, Str& message, int stack_level) {
    return warn_from(vm, frame_to_blame(vm, stack_level, {}), &message, &vm.type(category), Value::none());
}

Status warn_about_syntax(Vm& vm, Str& message, const WarningPlace& place) {
    return issue_warning(vm, {.message = &message,
                              .category = &vm.type(SyntaxWarning),
                              .filename = &place.filename,
                              .line = place.line,
                              .module = place.module,
                              .text = place.text});
}

Status initialize_warnings(Vm& vm, Module& module) {
    WarningsState& state = WarningsState::of(vm);
    if (!state.context_variable) {
        state.context_variable = TRY(call_method(vm, TRY(import_module(vm, "_contextvars")), vm.name("ContextVar"),
                                                 &vm.name("_warnings_context")));
    }
    module.add_functions(vm, kFunctions);
    module.add(vm, "filters", state.filters.value());
    module.add(vm, "_onceregistry", state.once_registry.value());
    module.add(vm, "_defaultaction", state.default_action.value());
    module.add(vm, "_warnings_context", state.context_variable);
    return {};
}

}  // namespace fathom
