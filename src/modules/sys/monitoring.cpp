// `sys.monitoring`.
// https://docs.python.org/3.15/library/sys.monitoring.html
#include <bit>

#include "builtins/types/simple_namespace.h"
#include "interpreter/tracing/listeners.h"
#include "modules/sys/sys.h"
#include "runtime/binding/binding.h"
#include "runtime/code/code.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr std::string_view kEventNames[] = {"PY_START",
                                            "PY_RESUME",
                                            "PY_RETURN",
                                            "PY_YIELD",
                                            "CALL",
                                            "LINE",
                                            "INSTRUCTION",
                                            "JUMP",
                                            "BRANCH_LEFT",
                                            "BRANCH_RIGHT",
                                            "STOP_ITERATION",
                                            "RAISE",
                                            "EXCEPTION_HANDLED",
                                            "PY_UNWIND",
                                            "PY_THROW",
                                            "RERAISE",
                                            "C_RETURN",
                                            "C_RAISE",
                                            "BRANCH"};

// The last name stands for both ways of a branch.
constexpr EventSet kEitherBranch = EventSet{1} << kEventCount;
constexpr EventSet kNativeEnds = set_of(Event::NativeReturn) | set_of(Event::NativeRaise);

Result<size_t> to_tool(Vm& vm, int64_t identifier) {
    if (identifier >= 0 && identifier < int64_t{kToolCount}) return static_cast<size_t>(identifier);
    return vm.raise(ValueError, "invalid tool {} (must be between 0 and 5)", identifier);
}

Status check_in_use(Vm& vm, size_t tool) {
    return vm.state<Tools>().names[tool] ? Status() : vm.raise(ValueError, "tool {} is not in use", tool);
}

Result<EventSet> to_events(Vm& vm, int64_t number, std::string_view kind) {
    auto events = static_cast<EventSet>(number);
    if (number < 0 || number >= 2 * int64_t{kEitherBranch})
        return vm.raise(ValueError, "invalid {} 0x{x}", kind, events);
    constexpr EventSet kWholeCall = kNativeEnds | set_of(Event::Call);
    if ((events & kNativeEnds) != 0 && (events & kWholeCall) != kWholeCall) {
        return vm.raise(ValueError, "cannot set C_RETURN or C_RAISE events independently");
    }
    if ((events & kEitherBranch) != 0) events |= set_of(Event::BranchLeft) | set_of(Event::BranchRight);
    return events & ~(kNativeEnds | kEitherBranch);
}

Result<Code*> to_code(Vm& vm, Value code) {
    if (code.is<Code>()) return &code.as<Code>();
    return vm.raise(TypeError, "code must be a code object");
}

Status use_tool(Vm& vm, int64_t identifier, Value name) {
    const size_t tool = TRY(to_tool(vm, identifier));
    if (!name.is<Str>()) return vm.raise(ValueError, "tool name must be a str");
    Slot& known = vm.state<Tools>().names[tool];
    if (known) return vm.raise(ValueError, "tool {} is already in use", tool);
    known = name;
    return {};
}

template <bool Frees>
Status reset_tool(Vm& vm, int64_t identifier) {
    const size_t tool = TRY(to_tool(vm, identifier));
    Slot& name = vm.state<Tools>().names[tool];
    if (name) clear_tool(vm, tool);
    if (Frees) name = Value();
    return {};
}

Result<Value> get_tool(Vm& vm, int64_t identifier) {
    const size_t tool = TRY(to_tool(vm, identifier));
    return vm.state<Tools>().names[tool].or_none();
}

Result<Value> register_callback(Vm& vm, int64_t identifier, int64_t event, Value callback) {
    const size_t tool = TRY(to_tool(vm, identifier));
    const auto bits = static_cast<uint64_t>(event);
    if (!std::has_single_bit(bits)) return vm.raise(ValueError, "The callback can only be set for one event at a time");
    if (bits > kEitherBranch) return vm.raise(ValueError, "invalid event {}", event);
    TRY(audit(vm, vm.name("sys.monitoring.register_callback"), {&callback, 1}));
    Slot* const callbacks = vm.state<Tools>().callbacks[tool];
    Slot& first = callbacks[bits == kEitherBranch ? static_cast<int>(Event::BranchLeft) : std::countr_zero(bits)];
    const Value earlier = first.or_none();
    first = callback.is_none() ? Value() : callback;
    if (bits == kEitherBranch) callbacks[static_cast<size_t>(Event::BranchRight)] = first;
    return earlier;
}

Result<EventSet> get_events(Vm& vm, int64_t identifier) {
    const size_t tool = TRY(to_tool(vm, identifier));
    return vm.state<Tools>().events[tool];
}

Status set_events(Vm& vm, int64_t identifier, int64_t number) {
    const size_t tool = TRY(to_tool(vm, identifier));
    const EventSet events = TRY(to_events(vm, number, "event set"));
    TRY(check_in_use(vm, tool));
    vm.state<Tools>().events[tool] = events;
    refresh_tracing(vm);
    return {};
}

Result<EventSet> get_events_of_code(Vm& vm, int64_t identifier, Value code) {
    Code& watched = *TRY(to_code(vm, code));
    return local_events(vm, TRY(to_tool(vm, identifier)), watched);
}

Status set_events_of_code(Vm& vm, int64_t identifier, Value code, int64_t number) {
    Code& watched = *TRY(to_code(vm, code));
    const size_t tool = TRY(to_tool(vm, identifier));
    const EventSet events = TRY(to_events(vm, number, "local event set"));
    TRY(check_in_use(vm, tool));
    return set_local_events(vm, tool, watched, events);
}

void restart_events(Vm& vm) { ++vm.state<Tools>().restarts; }

// From the name of each event to the tools that want it everywhere, as bits.
Dict* all_events(Vm& vm) {
    Dict* result = Dict::create(vm);
    for (size_t event = 0; event < kEventCount; ++event) {
        int64_t tools = 0;
        for (size_t tool = 0; tool < kToolCount; ++tool) tools |= (vm.state<Tools>().events[tool] >> event & 1) << tool;
        if (tools != 0) result->set(vm, intern(vm, kEventNames[event]), Value::small_int(tools));
    }
    return result;
}

constexpr Definition kFunctions[] = {
    function<"use_tool_id(tool_id, name, /)", use_tool>(),
    function<"clear_tool_id(tool_id, /)", reset_tool<false>>(),
    function<"free_tool_id(tool_id, /)", reset_tool<true>>(),
    function<"get_tool(tool_id, /)", get_tool>(),
    function<"register_callback(tool_id, event, func, /)", register_callback>(),
    function<"get_events(tool_id, /)", get_events>(),
    function<"set_events(tool_id, event_set, /)", set_events>(),
    function<"get_local_events(tool_id, code, /)", get_events_of_code>(),
    function<"set_local_events(tool_id, code, event_set, /)", set_events_of_code>(),
    function<"restart_events()", restart_events>(),
    function<"_all_events()", all_events>(),
};

}  // namespace

Result<Module*> create_monitoring(Vm& vm) {
    Module* module = Module::create(vm, vm.name("sys.monitoring"));
    Object* events = make_simple_namespace(vm);
    for (size_t index = 0; index < std::size(kEventNames); ++index) {
        TRY(set_attribute(vm, events, intern(vm, kEventNames[index]), Value::small_int(1 << index)));
    }
    TRY(set_attribute(vm, events, vm.name("NO_EVENTS"), Value::small_int(0)));
    auto& tools = vm.state<Tools>();
    if (!tools.disable) {
        tools.missing = TRY(call(vm, vm.internals().object_type));
        tools.disable = TRY(call(vm, vm.internals().object_type));
    }
    module->add_functions(vm, kFunctions);
    module->add(vm, "events", events);
    module->add(vm, "DISABLE", tools.disable);
    module->add(vm, "MISSING", tools.missing);
    module->add(vm, "DEBUGGER_ID", Value::small_int(0));
    module->add(vm, "COVERAGE_ID", Value::small_int(1));
    module->add(vm, "PROFILER_ID", Value::small_int(2));
    module->add(vm, "OPTIMIZER_ID", Value::small_int(5));
    return module;
}

}  // namespace fathom
