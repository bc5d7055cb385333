// The hidden calls of a call. In CPython, calling anything native takes a level, unless the callee is a class with a
// direct entry, or a function that takes its arguments as an array and the instruction is warm.
#include <algorithm>

#include "profiles/simulation/operation.h"
#include "runtime/binding/definition.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"

namespace fathom::profiles {
namespace {

// Those that CPython passes a tuple, which no specialised instruction calls directly.
constexpr std::string_view kTupleFunctions[] = {"dir", "log", "max", "min", "reduce", "vars"};
constexpr std::string_view kTupleTextMethods[] = {"count", "endswith", "find",   "format",
                                                  "index", "rfind",    "rindex", "startswith"};
constexpr std::string_view kTupleOtherMethods[] = {
    "difference", "difference_update", "intersection", "intersection_update", "union", "update"};

constexpr std::string_view kSearchingMethods[] = {"add", "count", "discard", "get", "index", "remove", "setdefault"};

bool is_among(std::string_view name, std::span<const std::string_view> names) {
    return std::find(names.begin(), names.end(), name) != names.end();
}

bool is_in_module(Vm& vm, const NativeFunction& function, std::string_view module) {
    if (!function.module || !function.module.is<Module>()) return false;
    const Value name = function.module.as<Module>().dict().get(vm.name("__name__"));
    return name && name.is<Str>() && name.as<Str>().equals(module);
}

std::string_view owner_of(const NativeFunction& function) {
    return function.owner != nullptr ? function.owner->native->name : std::string_view();
}

// Whether its signature has no parameter, or just one that is required and positional.
bool takes_at_most_one(const NativeFunction& function) {
    if (!function.definition->has_signature()) return true;
    const std::string_view signature = function.definition->text;
    if (signature.find_first_of("=*") != std::string_view::npos) return false;
    const auto commas = std::count(signature.begin(), signature.end(), ',') - (function.binds_self ? 1 : 0);
    return signature.ends_with("/)") ? commas <= 1 : signature.ends_with("()") || signature.ends_with("(self)");
}

bool has_direct_form(const NativeFunction& function, const CallSite& call) {
    const std::string_view name = function.definition->name();
    const std::string_view owner = owner_of(function);
    if (owner.empty()) return name == "len" || (!takes_at_most_one(function) && !is_among(name, kTupleFunctions));
    if (call.arguments.keyword_names != nullptr || name.starts_with("__")) return false;
    if (owner == "list" && name == "append") return call.arguments.positional_count == 2;  // and is not bound
    return !takes_at_most_one(function) && !is_among(name, kTupleOtherMethods) &&
           !((owner == "str" || owner == "bytes") && is_among(name, kTupleTextMethods));
}

// Empty if it was not given.
Value keyword_of(const Arguments& arguments, std::string_view name) {
    const Values names = arguments.keyword_names != nullptr ? arguments.keyword_names->values() : Values();
    for (size_t index = 0; index < names.size(); ++index) {
        if (names[index].as<Str>().equals(name)) return arguments.values[arguments.positional_count + index];
    }
    return {};
}

bool is_empty_text(Value value) { return value && value.is<Str>() && value.as<Str>().empty(); }

// Making a list of an iterator first asks it for its length, if it can tell.
void add_length_hint(Vm& vm, Operation& operation, Value iterable) {
    if (find_in_type(vm, vm.type_of(iterable), vm.name("__length_hint__"))) operation.brief = 1;
}

// The first comparison stands for them all.
void add_first_comparison(Operation& operation, Value container, size_t least_size) {
    const Values items = items_of(container).value_or(Values());
    if (items.size() >= least_size)
        add_comparison(operation, 1 + levels_inside_comparison(items.back(), items[0], false));
}

void add_print(Operation& operation, const Arguments& arguments) {
    for (const Value value : arguments.positional()) add_conversion(operation, Hidden::Str, value);
    // Each piece goes through a call of `write`.
    if (arguments.positional_count == 0 || arguments.values[0].is_exactly<Str>())
        operation.first_brief_kind = Hidden::Call;
    operation.brief = std::max<uint8_t>(operation.brief, 1);
    if (keyword_of(arguments, "file")) return;
    const size_t count = arguments.positional_count;
    operation.writes_output = count > 1 || (count == 1 && !is_empty_text(arguments.values[0])) ||
                              !is_empty_text(keyword_of(arguments, "end"));
    if (keyword_of(arguments, "flush") == Value::boolean(true)) operation.flush_levels = 2;
}

// Sorting compares numbers and strings of one class directly, but not the items of tuples.
void add_sort(Operation& operation, const Arguments& arguments) {
    operation.route = &RouteBytes::sort_key;
    const Values items = items_of(arguments.values[0]).value_or(Values());
    if (items.size() >= 2 && !keyword_of(arguments, "key"))
        add_comparison(operation, levels_inside_comparison(items[1], items[0], false));
}

void add_work_of_function(Vm& vm, Operation& operation, std::string_view name, const Arguments& arguments) {
    if (name == "print") return add_print(operation, arguments);
    if (arguments.positional_count == 0) return;
    const Value first = arguments.values[0];
    if (name == "repr" || name == "ascii") {
        add_conversion(operation, Hidden::Repr, first);
    } else if (name == "sorted") {
        ++operation.held;  // it calls list.sort
        add_sort(operation, arguments);
    } else if (name == "max" || name == "min") {
        const Values items =
            arguments.positional_count > 1 ? arguments.positional() : items_of(first).value_or(Values());
        if (items.size() >= 2 && !keyword_of(arguments, "key"))
            add_comparison(operation, 1 + levels_inside_comparison(items[1], items[0], false));
    } else if (name == "round" || (name == "format" && arguments.positional_count == 2)) {
        operation.brief = 1;  // it calls the special method
    } else if (name == "hash") {
        operation.hashed_nesting = tuple_nesting(vm, first);
    }
}

void add_work_of_method(Vm& vm, Operation& operation, const NativeFunction& function, const Arguments& arguments) {
    const std::string_view name = function.definition->name();
    const std::string_view owner = owner_of(function);
    const Values values = arguments.positional();
    if (owner == "_io.TextIOWrapper") {
        operation.writes_output = name == "write" && !(values.size() == 2 && is_empty_text(values[1]));
        operation.flush_levels = name == "flush" ? 1 : 0;
    } else if (name == "sort" && !values.empty()) {
        add_sort(operation, arguments);
    } else if (name == "throw" && values.size() >= 2) {
        operation.builds_exception = is_exception_class(vm, values[1]);
    } else if (is_among(name, kSearchingMethods) && values.size() >= 2) {
        add_comparison(operation, levels_to_search(vm, values[0], values[1]));
    } else if (name == "join" && values.size() == 2 && !items_of(values[1])) {
        if (vm.type_of(values[1]).special(Special::Length)) operation.brief = 1;  // its iterator has a length hint
        add_length_hint(vm, operation, values[1]);
    }
}

Operation describe_native(const Situation& situation, const NativeFunction& function, const CallSite& call) {
    const std::string_view name = function.definition->name();
    Operation operation{.culprit = {"the call of ", name}};
    operation.held = situation.is_warm && !call.is_spread && has_direct_form(function, call) ? 0 : 1;
    if (function.owner != nullptr) {
        add_work_of_method(situation.vm, operation, function, call.arguments);
    } else if (is_in_module(situation.vm, function, "builtins")) {
        add_work_of_function(situation.vm, operation, name, call.arguments);
    } else if (call.arguments.positional_count != 0 &&
               (is_in_module(situation.vm, function, "_heapq") || is_in_module(situation.vm, function, "_bisect"))) {
        add_first_comparison(operation, call.arguments.values[0], name == "heappop" ? 3 : 1);
    }
    return operation;
}

Operation describe_class(const Situation& situation, const Type& type, const CallSite& call) {
    Operation operation{.culprit = {"the call of a class"},
                        .route = &RouteBytes::initializer,
                        .held = 1,
                        .is_held_by_fathom_too = call.is_spread};
    if (!type.is_native) return operation;
    const std::string_view name = type.native->name;
    const bool has_one_argument = call.arguments.positional_count == 1 && call.arguments.keyword_names == nullptr;
    operation.culprit = {"the call of ", name};
    operation.held = levels_to_call_class(situation.profile, name);
    if (name == "str" && has_one_argument) {
        if (situation.is_warm) operation.held = 0;
        add_conversion(operation, Hidden::Str, call.arguments.values[0]);
    } else if ((name == "list" || name == "tuple") && has_one_argument) {
        add_length_hint(situation.vm, operation, call.arguments.values[0]);
    } else if (name == "range" && situation.profile.hidden_calls.range_compares) {
        add_comparison(operation, 1);
    }
    return operation;
}

Operation describe_python_call(const Situation& situation, const CallSite& call) {
    if (situation.previous == Op::EnterContext) return {.culprit = {"the call of ", "__enter__"}};
    if (!call.is_spread)
        return {.route = call.arguments.keyword_names != nullptr ? &RouteBytes::keyword_call : &RouteBytes::call};
    // Even a runtime that runs star calls in its loop does so only for plain functions.
    const bool reenters = !call.callee.is<Function>() && situation.profile.stack.routes.star_call == 0;
    return {.culprit = {"a call with `*` or `**`"},
            .route = reenters ? &RouteBytes::operator_method : &RouteBytes::star_call};
}

Value function_of(Value callee) { return callee.is<BoundMethod>() ? Value(callee.as<BoundMethod>().function) : callee; }

}  // namespace

uint8_t levels_to_call_class(const Profile& profile, std::string_view name) {
    return is_among(name, profile.hidden_calls.direct_classes) ? 0 : 1;
}

std::optional<CallSite> call_site_of(InstructionView current) {
    const Op op = current.instruction->op;
    if (op < Op::Call || op > Op::CallSpread) return std::nullopt;
    const Value* block = current.from_b();
    if (op == Op::CallSpread) return CallSite{block[0], {}, true};
    const bool is_method = op == Op::CallMethod || (op == Op::CallKeywords && current.flag());
    const Value* first = block + (is_method && !block[1] ? 2 : 1);
    const Value* end = block + (is_method ? 2 : 1) + current.count();
    Tuple* names = op == Op::CallKeywords ? &end->as<Tuple>() : nullptr;
    return CallSite{block[0],
                    {first, static_cast<size_t>(end - first) - (names != nullptr ? names->size() : 0), names}};
}

Operation describe_call(const Situation& situation, const CallSite& call) {
    const Value function = function_of(call.callee);
    if (function.is<Function>()) return describe_python_call(situation, call);
    if (function.is<NativeFunction>()) {
        // A bound method's arguments lack the first, so its work is not looked into.
        return describe_native(situation, function.as<NativeFunction>(),
                               function == call.callee ? call : CallSite{function, {}, call.is_spread});
    }
    if (function.is<Type>()) return describe_class(situation, function.as<Type>(), call);
    const std::string_view name = situation.vm.type_of(function).native->name;
    const bool is_cache = name == "functools._lru_cache_wrapper";
    return {.culprit = is_cache ? Culprit{"an `lru_cache` wrapper"} : Culprit{"the call of an object"},
            .route = is_cache ? &RouteBytes::cache_wrapper : &RouteBytes::call_method,
            .held = static_cast<uint8_t>(name != "functools.partial"),
            .is_held_by_fathom_too = call.is_spread || function != call.callee};
}

Effect effect_of(Vm& vm, const CallSite& call) {
    const NativeFunction* function = function_of(call.callee).try_as<NativeFunction>();
    if (function == nullptr) return Effect::None;
    const std::string_view name = function->definition->name();
    const std::string_view owner = owner_of(*function);
    if (owner.empty() && name == "print") return Effect::Output;
    if (owner.starts_with("_io.") && name.starts_with("write")) return Effect::Output;
    return name == "open" || name == "truncate" || is_in_module(vm, *function, "posix") ? Effect::Other : Effect::None;
}

}  // namespace fathom::profiles
