// Writing the record, and ending the run where the other runtime would die.
//
// A stack that overflows by a little might fit in another build. So the program runs on past that point, with its
// output dropped, until it has asked for so much that every build would die, or has turned back.
#include <algorithm>

#include "profiles/simulation/simulation.h"
#include "runtime/hooks.h"

namespace fathom::profiles {
namespace {

constexpr uint64_t kLongestLookAhead = 5'000'000;

uint32_t narrow(uint64_t number) { return static_cast<uint32_t>(std::min<uint64_t>(number, UINT32_MAX)); }

}  // namespace

uint64_t Simulation::stack_in_use(const Load& load) const {
    const NativeStack& stack = profile_.stack;
    return load.stack_bytes + thread_->kept.throws * stack.kept_per_throw + thread_->kept.frames * stack.routes.call;
}

Moment Simulation::moment(const Load& load, Culprit culprit) {
    Moment now{time_, top().line, profile_.depth(load), vm_.recursion_limit(), load, culprit};
    now.load.stack_bytes = stack_in_use(load);
    return now;
}

void Simulation::note_load(const Load& load, Culprit culprit) {
    const uint64_t bytes = stack_in_use(load);
    record_.peak_stack_bytes = std::max(record_.peak_stack_bytes, bytes);
    if (!record_.crash) {
        const size_t depth = profile_.depth(load);
        const size_t limit = vm_.recursion_limit();
        record_.peak_depth = std::max(record_.peak_depth, depth);
        if (depth > limit) record_.most_grace_used = std::max(record_.most_grace_used, depth - limit);
        if (profile_.native_units != nullptr)
            record_.peak_native_units = std::max(record_.peak_native_units, profile_.native_units(load));
        Timeline::Slice& slice = record_.timeline.at(time_);
        slice.lowest = std::min(slice.lowest, narrow(depth));
        slice.highest = std::max(slice.highest, narrow(depth));
        slice.limit = narrow(limit);
        slice.stack_bytes = std::max(slice.stack_bytes, narrow(bytes));
        if (bytes > profile_.stack.size) note_crash(Crash::Kind::StackOverflow, load, culprit);
    }
    if (bytes > profile_.stack.surely_overflows) end_run();
}

Raised Simulation::overflow(const Load& load, Culprit culprit, std::string_view where, Ruling ruling) {
    if (record_.crash) end_run();
    Overflow& latest = record_.last_overflow.emplace();
    latest.raised = moment(load, culprit);
    latest.raised.load.frames = top().load.frames;
    latest.is_hidden_call = !where.empty();
    latest.is_at_native_limit = ruling == Ruling::RaiseAtNativeLimit;
    if (++record_.overflow_count == 1) record_.first_overflow = latest;
    thread_->has_just_overflowed = thread_->is_overflow_in_flight = true;
    const Raised raised = vm_.raise(RecursionError, "maximum recursion depth exceeded{}", where);
    note_recursion_error(vm_, *vm_.pending());
    return raised;
}

void Simulation::note_crash(Crash::Kind kind, const Load& load, Culprit culprit) {
    if (record_.crash) return;
    record_.crash = {kind, moment(load, culprit), top().is_building_exception && !thread_->standing.has_overflowed,
                     thread_->kept.throws, thread_->kept.frames};
}

bool Simulation::look_ahead(InstructionView current) {
    const bool has_turned_back = top().load.stack_bytes <= profile_.stack.surely_fits;
    if (has_turned_back || (record_.crash && time_ - record_.crash->moment.time > kLongestLookAhead)) end_run();
    const std::optional<CallSite> call = call_site_of(current);
    const Effect effect = call ? effect_of(vm_, *call) : Effect::None;
    if (effect == Effect::Other) end_run();
    return effect == Effect::Output;
}

}  // namespace fathom::profiles
