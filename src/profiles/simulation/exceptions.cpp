// Exceptions: the level that building one takes on CPython, and the stack that each throw keeps on the CLR.
#include <algorithm>

#include "profiles/simulation/simulation.h"
#include "runtime/errors/exception.h"

namespace fathom::profiles {
namespace {

bool leaves_frame_normally(Op op) {
    return op == Op::Return || op == Op::ReturnConstant || op == Op::Yield || op == Op::MakeGenerator;
}

bool passes_exception_on(Op op) { return op == Op::Reraise || op == Op::LeaveAndReraise || op == Op::EndAsyncFor; }

// A generator that is thrown into has run no instruction yet.
bool raises_instance(Op op) {
    return op == Op::Charge || op == Op::Raise || op == Op::RaiseFrom || op == Op::RaiseCurrent ||
           op == Op::RaiseAssertion;
}

}  // namespace

void Simulation::land(Site site) {
    if (!follow_exception(true).raised()) return;
    const Frame& frame = *vm_.execution.frame;
    const auto target = static_cast<uint32_t>(&site.instruction() - 1 - frame.code->entry);
    const Handler* handlers = frame.code->handlers();
    const Handler* handler = std::find_if(handlers, handlers + frame.code->handler_count,
                                          [&](const Handler& each) { return each.target == target; });
    Value& caught = frame.registers[handler->exception_register];
    ExceptionObject& replacement = vm_.take_pending();
    replacement.traceback = caught.as<ExceptionObject>().traceback;
    caught = &replacement;
}

void Simulation::note_uncaught_exception() {
    if (record_.crash) end_run();
    ExceptionObject& original = vm_.take_pending();
    if (follow_exception(false).raised()) {
        vm_.pending()->traceback = original.traceback;
    } else {
        static_cast<void>(vm_.reraise(original));
    }
}

Status Simulation::follow_exception(bool is_caught) {
    follow_thread();
    Thread& thread = *thread_;
    const size_t depth = vm_.depth_with_native_levels();
    const auto is_above = [&] { return thread.levels.size() > depth + 1; };
    while (is_above() && (!top().is_frame || leaves_frame_normally(top().op))) thread.levels.pop_back();

    const bool is_new = thread.has_just_overflowed || !passes_exception_on(top().op);
    const bool is_unbuilt = is_new && !thread.has_just_overflowed && !raises_instance(top().op);
    if (is_new) {
        thread.is_exception_in_flight = true;
        thread.is_overflow_in_flight = thread.has_just_overflowed;
        Timeline::Mark& mark = record_.timeline.at(record_.crash ? record_.crash->moment.time : time_).raised;
        if (mark.depth == 0 && !record_.crash)
            mark = {top().line, static_cast<uint32_t>(profile_.depth(running_load()))};
    }
    const bool keeps_stack = profile_.stack.kept_per_throw != 0;
    if (is_new || (keeps_stack && top().rethrows)) count_throw();

    const Culprit building{"building an error that the interpreter raised"};
    const ErrorBuilding when = profile_.hidden_calls.error_building;
    const bool is_built_at_once = when == ErrorBuilding::WhenRaised || !vm_.execution.handled.is_none();
    Load load = running_load();
    const bool has_failed = is_unbuilt && is_built_at_once && take_levels(load, 1, Hidden::Call, building).raised();

    while (is_above()) {
        // The module's own frame has no caller to throw to.
        if (keeps_stack && top().is_frame && top().load.frames > 1) count_throw();
        if (keeps_stack && top().is_frame) ++thread.kept.frames;
        thread.levels.pop_back();
    }
    if (has_failed) return Raised{};
    if (!is_unbuilt || is_built_at_once || !is_caught || when != ErrorBuilding::WhenCaught) return {};
    load = top().load;
    load.frames -= top().comprehensions;
    settle(load);
    return take_levels(load, 1, Hidden::Call, building);
}

void Simulation::count_throw() {
    ++record_.throw_count;
    if (profile_.stack.kept_per_throw == 0) return;
    ++time_;
    ++thread_->kept.throws;
    note_load(top().load, {"a throw"});
}

// The top level still describes the instruction before this one.
void Simulation::follow_handlers(Site site) {
    Level& level = top();
    const Op op = site.instruction().op;
    auto& handlers = thread_->handlers;
    const bool has_matched = level.op == Op::JumpUnlessCaught && level.instruction + 2 == &site.instruction();
    if (site.has(Site::kCatchesAll) && site.line() != 0) level.line = site.line();
    if (has_matched || site.has(Site::kCatchesAll) || op == Op::LeaveHandler) note_catch();
    level.rethrows = op == Op::LeaveAndReraise && !site.has(Site::kLanding) &&
                     (level.op == Op::JumpUnlessCaught || level.previous_op == Op::ExitContext);
    if (profile_.stack.kept_per_throw == 0) return;
    if (op == Op::EnterHandler) handlers.push_back({vm_.depth_with_native_levels(), thread_->kept});
    if (op != Op::LeaveHandler && op != Op::LeaveAndReraise) return;
    if (!handlers.empty() && handlers.back().level == vm_.depth_with_native_levels()) handlers.pop_back();
    if (op == Op::LeaveHandler) thread_->kept = handlers.empty() ? Kept() : handlers.back().kept;
}

void Simulation::note_catch() {
    if (!std::exchange(thread_->is_exception_in_flight, false) || record_.crash) return;
    const Moment now = moment(top().load, {});
    Timeline::Mark& mark = record_.timeline.at(time_).caught;
    if (mark.depth == 0) mark = {now.line, static_cast<uint32_t>(now.depth)};
    if (!std::exchange(thread_->is_overflow_in_flight, false) || !record_.last_overflow) return;
    record_.last_overflow->caught = now;
    if (record_.overflow_count == 1) record_.first_overflow = record_.last_overflow;
}

}  // namespace fathom::profiles
