#include "interpreter/tracing/listeners.h"

#include <algorithm>
#include <cstring>

#include "runtime/binding/binding.h"
#include "runtime/code/linked_code.h"
#include "runtime/code/outline.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {

constinit const ClassSpec Tools::kClass = describe_class<Tools>("Tools");

namespace {

// What Code::interests holds. For each place and tool, the events that are disabled there follow it.
struct Interests {
    EventSet events[kToolCount];
    uint32_t clearings[kToolCount];
    uint32_t restarts;

    EventSet& disabled(uint32_t place, size_t tool) {
        return reinterpret_cast<EventSet*>(this + 1)[place * kToolCount + tool];
    }
};

Interests* find_interests(Vm& vm, Code& code) {
    ByteBuffer* buffer = visible_code(code)->interests;
    if (buffer == nullptr) return nullptr;
    const auto& tools = vm.state<Tools>();
    auto* interests = buffer->data<Interests>();
    for (size_t tool = 0; tool < kToolCount; ++tool) {
        if (interests->clearings[tool] != tools.clearings[tool]) interests->events[tool] = 0;
        interests->clearings[tool] = tools.clearings[tool];
    }
    if (interests->restarts != tools.restarts) {
        vm.poll_bytes(buffer->size);
        std::memset(&interests->disabled(0, 0), 0, buffer->size - sizeof(Interests));
        interests->restarts = tools.restarts;
    }
    return interests;
}

// The code must be linked.
Interests& interests_in(Vm& vm, Code& code) {
    if (Code& shown = *visible_code(code); shown.interests == nullptr) {
        const size_t place_count = Outline(vm, code).places().size();
        shown.interests = ByteBuffer::create(vm, sizeof(Interests) + place_count * kToolCount * sizeof(EventSet));
    }
    return *find_interests(vm, code);
}

// While it lives, nothing is traced, and the frame shows the place of the event. A stop leaves it to
// abandon_listeners().
class Reporting {
public:
    Reporting(Vm& vm, FrameObject& frame) : thread_(*vm.internals().thread), frame_(frame) {
        thread_.is_reporting = frame_.is_reporting = true;
    }
    Reporting(const Reporting&) = delete;
    Reporting& operator=(const Reporting&) = delete;
    ~Reporting() { thread_.is_reporting = frame_.is_reporting = false; }

private:
    ThreadState& thread_;
    FrameObject& frame_;
};

// Of the events that a tracer and a profiler both get; null for the others.
Str* shared_name(Vm& vm, Event event) {
    switch (event) {
        case Event::Start:
        case Event::Resume:
        case Event::Throw: return &vm.name("call");
        case Event::Return:
        case Event::Yield:
        case Event::Unwind: return &vm.name("return");
        default: return nullptr;
    }
}

// One that raises is removed.
Result<Value> call_listener(Vm& vm, Value& installed, Value function, FrameObject& frame, Str& name, Value argument) {
    const Reporting reporting(vm, frame);
    const Result<Value> result = call(vm, function, &frame, &name, argument.or_none());
    if (result.raised()) {
        installed = Value();
        refresh_tracing(vm);
    }
    return result;
}

Status tell_tracer(Vm& vm, FrameObject& frame, Event event, Value detail) {
    Value& tracer = vm.internals().thread->tracer;
    Str* name = shared_name(vm, event);
    const Value function = name == &vm.name("call") ? tracer : frame.trace_function;
    if (!tracer || function.is_absent_or_none()) return {};
    if (event == Event::Line && !frame.skips_lines) name = &vm.name("line");
    if (event == Event::Instruction && frame.traces_instructions) name = &vm.name("opcode");
    Value argument = event == Event::Return || event == Event::Yield ? detail : Value();
    if (event == Event::Raise || event == Event::StopIteration) {
        auto& exception = detail.as<ExceptionObject>();
        name = &vm.name("exception");
        argument = Tuple::of(vm, &exception.type(), detail, exposed_traceback(vm, exception.traceback));
    }
    if (name == nullptr) return {};
    const Result<Value> result = call_listener(vm, tracer, function, frame, *name, argument);
    if (result.raised()) {
        frame.trace_function = Value();
        return Raised{};
    }
    if (!result.value().is_none()) frame.trace_function = result.value();
    return {};
}

// The built-in function that a profiler is shown for a call, or empty.
Result<Value> as_builtin(Vm& vm, Value callee, Value first_argument) {
    if (callee.is<BoundMethod>()) return callee.as<BoundMethod>().function.is<NativeFunction>() ? callee : Value();
    const NativeFunction* function = callee.try_as<NativeFunction>();
    if (function == nullptr) return Value();
    if (!function->binds_self) return callee;
    if (!first_argument || !vm.type_of(first_argument).is_subtype_of(*function->owner)) return Value();
    return bind_descriptor(vm, callee, first_argument, &vm.type_of(first_argument));
}

Status tell_profiler(Vm& vm, FrameObject& frame, Event event, Value first, Value second) {
    Value& profiler = vm.internals().thread->profiler;
    if (!profiler) return {};
    Str* name = shared_name(vm, event);
    Value argument = event == Event::Return || event == Event::Yield ? first : Value();
    if (event == Event::Call || event >= Event::NativeReturn) {
        argument = TRY(as_builtin(vm, first, second));
        if (!argument) return {};
        name = event == Event::Call           ? &vm.name("c_call")
               : event == Event::NativeReturn ? &vm.name("c_return")
                                              : &vm.name("c_exception");
    }
    if (name != nullptr) TRY(call_listener(vm, profiler, profiler, frame, *name, argument));
    return {};
}

Status tell_tool(Vm& vm, size_t tool, FrameObject& frame, Event event, Value first, Value second) {
    auto& tools = vm.state<Tools>();
    const Value callback = tools.callbacks[tool][static_cast<size_t>(event)];
    if (!callback) return {};
    Code& code = *frame.code;
    const EventSet wanted = set_of(event >= Event::NativeReturn ? Event::Call : event);
    // The events of exceptions are disabled for the whole of a code object.
    const uint32_t place = wanted >= set_of(Event::Raise) ? 0 : frame.progress.place;
    Interests* interests = find_interests(vm, code);
    const EventSet local = interests != nullptr ? interests->events[tool] : 0;
    if (((tools.events[tool] | local) & wanted) == 0) return {};
    if (interests != nullptr && (interests->disabled(place, tool) & wanted) != 0) return {};

    if (wanted == set_of(Event::Call) && !second) second = tools.missing;
    const Value where = event == Event::Line ? first : Value::small_int(2 * int64_t{frame.progress.place});
    const Value arguments[] = {visible_code(code), where, first, second};
    const size_t count = event == Event::Line || !first ? 2 : second ? 4 : 3;
    const Reporting reporting(vm, frame);
    if (TRY(call_with(vm, callback, Values(arguments, count))) != tools.disable) return {};
    if (event < Event::NativeReturn) {
        interests_in(vm, code).disabled(place, tool) |= wanted;
        return {};
    }
    tools.callbacks[tool][static_cast<size_t>(event)] = Value();
    return vm.raise(ValueError, "Cannot disable {} events. Callback removed.",
                    event == Event::NativeReturn ? "C_RETURN" : "C_RAISE");
}

}  // namespace

void Tools::trace(Tracer& trace) const {
    trace(disable, missing);
    for (size_t tool = 0; tool < kToolCount; ++tool) {
        trace(names[tool]);
        for (const Slot& callback : callbacks[tool]) trace(callback);
    }
}

EventSet local_events(Vm& vm, size_t tool, Code& code) {
    const Interests* interests = find_interests(vm, code);
    return interests != nullptr ? interests->events[tool] : 0;
}

Status set_local_events(Vm& vm, size_t tool, Code& code, EventSet events) {
    TRY(code.link(vm));
    EventSet& own = interests_in(vm, code).events[tool];
    size_t& count = vm.state<Tools>().watched_codes[tool];
    if (own != 0) --count;
    if (events != 0) ++count;
    own = events;
    refresh_tracing(vm);
    return {};
}

void clear_tool(Vm& vm, size_t tool) {
    auto& tools = vm.state<Tools>();
    for (Slot& callback : tools.callbacks[tool]) callback = Value();
    tools.events[tool] = 0;
    tools.watched_codes[tool] = 0;
    ++tools.clearings[tool];
    refresh_tracing(vm);
}

void refresh_tracing(Vm& vm) {
    vm.guard_stack();
    auto& tools = vm.state<Tools>();
    bool is_wanted = vm.internals().halt != nullptr;
    for (size_t tool = 0; tool < kToolCount; ++tool)
        is_wanted |= tools.events[tool] != 0 || tools.watched_codes[tool] != 0;
    const ThreadState* const running = vm.internals().thread;
    const ThreadState* thread = running;
    do {
        is_wanted |= thread->tracer || thread->profiler;
        thread = thread->next;
    } while (thread != running && !is_wanted);
    if (is_wanted == vm.is_tracing) return;
    vm.is_tracing = is_wanted;
    ++tools.epoch;
    vm.doubt_compiled_code();
    choose_labels(vm);
}

void abandon_listeners(Vm& vm) {
    ThreadState* const running = vm.internals().thread;
    ThreadState* thread = running;
    bool was_reporting = false;
    do {
        was_reporting |= thread->is_reporting;
        if (thread->is_reporting || thread != vm.internals().main_thread) thread->tracer = thread->profiler = Value();
        thread->is_reporting = false;
        thread = thread->next;
    } while (thread != running);
    if (!vm.is_tracing) return;
    for (size_t tool = 0; was_reporting && tool < kToolCount; ++tool) clear_tool(vm, tool);
    refresh_tracing(vm);
}

bool has_listeners(Vm& vm, Code& code) {
    const ThreadState& thread = *vm.internals().thread;
    const auto is_any = [](EventSet events) { return events != 0; };
    if (thread.tracer || thread.profiler || std::ranges::any_of(vm.state<Tools>().events, is_any)) return true;
    const Interests* interests = find_interests(vm, code);
    return interests != nullptr && std::ranges::any_of(interests->events, is_any);
}

Status report(Vm& vm, FrameObject& frame, Event event, Value first, Value second) {
    if (event != Event::Instruction || frame.traces_instructions) TRY(tell_tracer(vm, frame, event, first));
    TRY(tell_profiler(vm, frame, event, first, second));
    // No tool can have been set up before `sys.monitoring` was made.
    if (!vm.state<Tools>().disable) return {};
    for (size_t tool = kToolCount; tool-- > 0;) TRY(tell_tool(vm, tool, frame, event, first, second));
    return {};
}

Status report_same_line(Vm& vm, FrameObject& frame) { return tell_tracer(vm, frame, Event::Line, {}); }

}  // namespace fathom
