// Levels: what each frame, native level and instruction adds to the load.
#include "profiles/simulation/simulation.h"

#include <algorithm>
#include <new>

#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"

namespace fathom::profiles {

Simulation& Simulation::attach(Vm& vm, Record& record, std::string_view program) {
    auto* simulation = new (vm.allocate_scratch(sizeof(Simulation))) Simulation(vm, record, program);
    vm.internals().depth_observer = simulation;
    refresh_stack_bounds(vm);
    return *simulation;
}

void Simulation::detach(Vm& vm) { vm.internals().depth_observer = nullptr; }

void Simulation::annotate(Code& code) {
    const Source& source = *code.source;
    Site::annotate(vm_, code, !source.is_embedded && (program_.empty() || to_utf8(vm_, *source.filename) == program_));
}

void Simulation::follow_thread() {
    const ThreadState* running = vm_.internals().thread;
    if (thread_ != nullptr && thread_->identity == running->identity) return;
    vm_.poll(threads_.size());
    auto found = std::find_if(threads_.begin(), threads_.end(),
                              [&](const Thread& thread) { return thread.identity == running->identity; });
    if (found == threads_.end()) {
        found = threads_.insert(found,
                                {running->identity, ScratchVector<Level>(1, vm_), ScratchVector<RunningHandler>(vm_)});
    }
    thread_ = &*found;
}

void Simulation::catch_up() {
    follow_thread();
    ++time_;
    const size_t depth = vm_.depth_with_native_levels();
    if (thread_->levels.size() != depth + 1) thread_->levels.resize(depth + 1);
    while (!thread_->handlers.empty() && thread_->handlers.back().level > depth) thread_->handlers.pop_back();
    thread_->standing.limit = vm_.recursion_limit();
}

Load Simulation::running_load() {
    Load load = top().load;
    load.hidden_calls += top().operation.held;
    return load;
}

size_t Simulation::depth() {
    catch_up();
    return profile_.depth(running_load());
}

void Simulation::settle(const Load& load) {
    if (profile_.leave != nullptr) profile_.leave(thread_->standing, load);
    note_load(load, top().operation.culprit);
}

Status Simulation::admit(const Load& load, Culprit culprit, std::string_view where) {
    thread_->standing.is_building_exception = top().is_building_exception;
    const Ruling ruling = profile_.enter(thread_->standing, load);
    if (ruling == Ruling::Raise || ruling == Ruling::RaiseAtNativeLimit) return overflow(load, culprit, where, ruling);
    note_load(load, culprit);
    if (ruling == Ruling::Proceed) return {};
    note_crash(Crash::Kind::Abort, load, culprit);
    end_run();
}

Status Simulation::take_levels(Load& load, size_t count, Hidden kind, Culprit culprit) {
    for (; count != 0; --count) {
        ++load.hidden_calls;
        TRY(admit(load, culprit, where_of(kind)));
    }
    return {};
}

Load Simulation::with_frame(Load load, Route route) const {
    const uint16_t bytes = profile_.stack.routes.*route;
    return {load.frames + 1, load.hidden_calls, load.reentries + (bytes != 0 ? 1 : 0), load.stack_bytes + bytes};
}

void Simulation::push(const Load& load, bool is_frame, const Operation& operation) {
    const Level& below = top();
    const Level level{.load = load,
                      .operation = operation,
                      .line = below.line,
                      .is_frame = is_frame,
                      .is_building_exception = below.is_building_exception || below.operation.builds_exception};
    thread_->levels.push_back(level);
}

Status Simulation::enter_frame(Code& code, FrameStart start) {
    catch_up();
    Load load = running_load();
    settle(load);
    const HiddenCalls& rules = profile_.hidden_calls;
    const bool creates_generator =
        start == FrameStart::Call && (code.flags & (kGenerator | kCoroutine | kAsyncGenerator)) != 0;
    if (!creates_generator || rules.creating_generator_has_frame) {
        const Operation& operation = top().operation;
        const bool is_fallback = operation.route == &RouteBytes::property && code.name->equals("__getattr__");
        load = with_frame(load, is_fallback ? &RouteBytes::missing_attribute : operation.route);
        TRY(admit(load, operation.culprit, ""));
    }
    if (rules.warming == Warming::WithItsCode && !creates_generator && code.entry->op == Op::Charge)
        Site(*code.entry).count_run();
    // A generator that is delegating goes on to its delegate without a Charge.
    push(load, true,
         start == FrameStart::Resumption ? Operation{{"a `yield from` or `await`"}, &RouteBytes::yield_from}
                                         : Operation{.route = &RouteBytes::call});
    return {};
}

Status Simulation::enter_native_level(std::string_view where) {
    catch_up();
    Load load = running_load();
    settle(load);
    const Operation& operation = top().operation;
    Operation inner{operation.culprit};
    if (operation.is_held_by_fathom_too && where == where_of(operation.held_kind)) {
        inner.route = operation.route;
    } else {
        ++load.hidden_calls;
        if (where != where_of(Hidden::Call)) {
            load.stack_bytes +=
                where == where_of(Hidden::Comparison) ? profile_.stack.nested_comparison : profile_.stack.nested_repr;
        }
        TRY(admit(load, operation.culprit, where));
    }
    push(load, false, inner);
    return {};
}

Status Simulation::follow_comprehensions(Site site) {
    if (!profile_.hidden_calls.comprehension_has_frame) return {};
    Level& level = top();
    const Load one = with_frame({}, &RouteBytes::call);
    for (; level.comprehensions > site.nesting(); --level.comprehensions) {
        level.load = {level.load.frames - 1, level.load.hidden_calls, level.load.reentries - one.reentries,
                      level.load.stack_bytes - one.stack_bytes};
    }
    for (; level.comprehensions < site.nesting(); ++level.comprehensions) {
        const Load load = with_frame(level.load, &RouteBytes::call);
        settle(level.load);
        TRY(admit(load, {"a comprehension"}, ""));
        level.load = load;
        level.has_just_begun_loop = true;
        if (profile_.hidden_calls.warming == Warming::WithItsCode) site.owner().count_run();
    }
    return {};
}

void Simulation::warm_up(Site site) {
    if (profile_.hidden_calls.warming != Warming::WithItsCode) return site.count_run();
    // Fathom tests a `for` loop at its end, so each test but the first stands for a jump backward.
    Level& level = top();
    const bool jumps_back =
        level.op == Op::ForNext ? !std::exchange(level.has_just_begun_loop, false) : site.has(Site::kWarmingLoop);
    if (jumps_back) site.owner().count_run();
    if (level.op == Op::GetIterator) level.has_just_begun_loop = true;
}

Result<Instruction*> Simulation::charge(Instruction& instruction) {
    const Site site(instruction);
    const InstructionView current{*vm_.execution.frame, &site.instruction()};
    if (site.has(Site::kLanding)) land(site);
    if (current.instruction->op == Op::CountSteps) return current.instruction;
    catch_up();
    thread_->has_just_overflowed = false;
    Level& level = top();
    follow_handlers(site);
    if (site.line() != 0) level.line = site.line();
    level.previous_op = std::exchange(level.op, current.instruction->op);
    level.instruction = current.instruction;
    level.operation = {};
    TRY(follow_comprehensions(site));
    settle(level.load);
    warm_up(site);
    if (record_.crash && look_ahead(current)) return current.write(Value::small_int(0)).instruction;
    return perform(describe_operation({vm_, profile_, current, level.previous_op, site.is_warm(profile_.hidden_calls)}),
                   current);
}

Result<Instruction*> Simulation::perform(const Operation& operation, InstructionView current) {
    const Culprit culprit = operation.culprit;
    Load held = top().load;
    TRY(take_levels(held, operation.held, operation.held_kind, culprit));
    top().operation = operation;
    Load load = held;
    if (operation.brief != 0) {
        TRY(take_levels(load, 1, operation.first_brief_kind, culprit));
        TRY(take_levels(load, operation.brief - 1, operation.further_brief_kind, culprit));
    }
    if (operation.hashed_nesting != 0) {
        load.stack_bytes += uint64_t{operation.hashed_nesting} * profile_.stack.nested_hash;
        note_load(load, {.phrase = "the hash of nested tuples", .ignores_limit = true});
    }
    has_unflushed_output_ = has_unflushed_output_ || operation.writes_output;
    const std::optional<CallSite> call = operation.flush_levels != 0 ? call_site_of(current) : std::nullopt;
    if (!call || call->is_spread) return current.instruction;

    // The text has been written by the time that the flush can fail, so the call comes first.
    const Value result = TRY(call_with(vm_, call->callee, call->arguments));
    catch_up();
    TRY(take_levels(held, operation.flush_levels + (has_unflushed_output_ ? 1 : 0), Hidden::Call, culprit));
    has_unflushed_output_ = false;
    return current.write(result).instruction;
}

}  // namespace fathom::profiles
