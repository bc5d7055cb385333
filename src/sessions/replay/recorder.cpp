#include "sessions/replay/recorder.h"

#include <algorithm>
#include <utility>

#include "base/clock.h"
#include "runtime/code/code.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

// How long a stop or a chore waits for a milestone.
constexpr uint64_t kNanosecondsOfPatience = 10'000'000;
constexpr uint64_t kStepsOfPatience = 4 * Budget::kStepsPerSlice;
// Native code may overdraw a slice by another, and compiled code refuels one ahead.
constexpr uint64_t kStepsOfApproach = 4 * Budget::kStepsPerSlice;
constexpr uint64_t kNever = uint64_t{1} << 62;
// In the order of their numbers in a dump.
constexpr Stop kRecordedStops[] = {Stop::None, Stop::Time, Stop::Steps, Stop::Interrupt};

uint64_t monotonic_now() { return read_clock(CLOCK_MONOTONIC); }

size_t number_of(Stop stop) { return static_cast<size_t>(std::ranges::find(kRecordedStops, stop) - kRecordedStops); }

// The innermost frame of the program's own code, in the running thread.
StopSite find_own_site(const Vm& vm) {
    constexpr int kFarthestFrame = 1000;
    const Frame* frame = vm.execution.frame;
    for (int count = 0; frame != vm.execution.sentinel && count < kFarthestFrame; ++count, --frame) {
        if (frame->code->source->has_milestones)
            return {frame->code, static_cast<uint32_t>(frame->instruction - frame->code->entry)};
    }
    return {};
}

// Nothing unless the code has its table of positions.
std::optional<uint64_t> known_place_of(const StopSite& site) {
    if (site.code == nullptr) return 0;
    ByteBuffer* const positions = site.code->positions;
    if (positions == nullptr || site.offset >= positions->size / sizeof(SourceRange)) return std::nullopt;
    const SourceRange range = positions->data<SourceRange>()[site.offset];
    // A chain of calls has one start, and nested calls may have one end.
    constexpr int kColumnBits = 16;
    return (uint64_t{static_cast<uint32_t>(range.line)} << kColumnBits | static_cast<uint16_t>(range.column))
               << kColumnBits |
           static_cast<uint16_t>(range.end_column);
}

uint64_t place_of_site(Vm& vm, const StopSite& site) {
    if (site.code != nullptr) position_at(vm, *site.code, site.offset);
    return known_place_of(site).value_or(0);
}

}  // namespace

Recorder::Recorder(Vm& vm, size_t record_limit)
    : journal(record_limit), vm_(vm), last_quiet_milestone_(static_cast<uint64_t>(vm.milestones_left)) {
    vm.internals().timeline = this;
    vm.set_overseer(this);
}

void Recorder::hear_of_milestone(uint64_t progress) {
    const uint64_t present = this->progress();
    last_quiet_milestone_ = std::max(progress, present + 1) - 1;
    vm_.milestones_left = static_cast<int64_t>(last_quiet_milestone_ - present);
}

void Recorder::record(std::string_view key, std::string_view body) {
    vm_.put_off_cut();
    if (!is_replaying && !is_muted) journal.add(progress(), key, body);
}

void Recorder::record(Subject subject, std::string_view body) {
    const auto key = static_cast<char>(subject);
    record({&key, 1}, body);
}

std::optional<std::string_view> Recorder::take(Subject subject) {
    const auto key = static_cast<char>(subject);
    return journal.take(progress(), {&key, 1});
}

bool Recorder::check(uint32_t checksum) {
    std::string body;
    put_number(body, checksum);
    record(Subject::Check, body);
    return !is_replaying || take(Subject::Check) == body;
}

uint64_t Recorder::time_left() const {
    return deadline_ == kUnlimited ? kUnlimited : deadline_ - std::min(deadline_, monotonic_now());
}

// ---- Recording

void Recorder::request_stop(Stop reason) {
    if (wanted_stop_ != Stop::None) return;
    wanted_stop_ = reason;
    end_of_patience_ =
        reason == Stop::Steps ? vm_.steps() + kStepsOfPatience : monotonic_now() + kNanosecondsOfPatience;
    hear_of_milestone(0);
}

Stop Recorder::judge(Stop due) {
    if (is_replaying) return replay_check(due);
    const uint64_t now = monotonic_now();
    if (due == Stop::None && wanted_stop_ == Stop::None && now >= deadline_) {
        has_met_deadline_ = true;
        due = Stop::Time;
    }
    if (due == Stop::None && wanted_stop_ == Stop::None && has_news(now)) send_news();
    if (due != Stop::None) request_stop(due);
    if (wanted_stop_ == Stop::None) return Stop::None;
    if (is_at_milestone_ || (wanted_stop_ == Stop::Steps ? vm_.steps() : now) > end_of_patience_) return wanted_stop_;
    // A library that does not poll is cut only while the bell rings.
    if (wanted_stop_ == Stop::Interrupt) vm_.interrupt();
    if (wanted_stop_ == Stop::Time) vm_.ring();
    return Stop::None;
}

void Recorder::stop_at_milestone(Stop reason) {
    is_at_milestone_ = true;
    vm_.stop(reason);
}

void Recorder::pass_landmark() {
    if (--vm_.milestones_left >= 0) return;
    if (is_replaying) {
        replay_milestone(true);
    } else if (wanted_stop_ != Stop::None) {
        stop_at_milestone(wanted_stop_);
    } else {
        hear_of_milestone(0);
    }
}

Chores Recorder::pass_milestone(Chores due) {
    if (is_replaying) return replay_milestone(false);
    if (wanted_stop_ != Stop::None) stop_at_milestone(wanted_stop_);
    chores_due_since_.reset();
    hear_of_milestone(kNever);
    if (due != 0) write({progress(), due});
    return due;
}

Chores Recorder::pass_safepoint(Chores due, bool is_urgent) {
    if (is_replaying) {
        if (!has_reached_inside_event() || next_->chores == 0 || next_->chores == kInterruptNativeWork) return 0;
        due = next_->chores;
        read_event();
        return due;
    }
    if (due == 0 || wanted_stop_ != Stop::None) return 0;
    if (!chores_due_since_) chores_due_since_ = vm_.steps();
    hear_of_milestone(0);
    if (!is_urgent && vm_.steps() < *chores_due_since_ + kStepsOfPatience) return 0;
    chores_due_since_.reset();
    write_inside(due);
    return due;
}

bool Recorder::admits_interruption(bool is_due) {
    if (is_replaying) is_due = has_reached_inside_event() && next_->chores == kInterruptNativeWork;
    if (is_due) is_replaying ? read_event() : write_inside(kInterruptNativeWork);
    return is_due;
}

bool Recorder::is_idle() {
    const uint64_t now = monotonic_now();
    return now < deadline_ && (is_replaying ? !is_inside_event_near() : wanted_stop_ == Stop::None && !has_news(now));
}

void Recorder::sleep(uint64_t nanoseconds) {
    pass_landmark();
    if (is_replaying) return;
    is_at_milestone_ = true;
    vm_.sleep(nanoseconds);
    is_at_milestone_ = false;
}

void Recorder::note_stop(Stop reason) {
    if (reason == Stop::None || number_of(reason) == std::size(kRecordedStops)) return;
    if (!is_replaying) {
        unwritten_ = {progress(), 0, reason, !is_at_milestone_, vm_.steps()};
        unwritten_site_ = vm_.internals().is_initialized ? find_own_site(vm_) : StopSite{};
    } else if (next_ && next_->stop != Stop::None && next_->progress <= progress()) {
        read_event();
    } else {
        note_divergence("stopped where the session had not");
    }
}

void Recorder::end_run() {
    if (std::optional<Event> event = std::exchange(unwritten_, std::nullopt)) {
        const Budget::Lenient lenient(vm_);
        vm_.heap.enter();
        if (event->is_inside) event->place = place_of_site(vm_, unwritten_site_);
        vm_.heap.leave();
        write(*event);
    }
    wanted_stop_ = Stop::None;
    chores_due_since_.reset();
    is_at_milestone_ = has_met_deadline_ = false;
    if (!is_replaying) deadline_ = kUnlimited;
}

void Recorder::write_inside(Chores chores) {
    const uint64_t steps = vm_.steps();
    const Budget::Uncounted uncounted(vm_);
    const Budget::Lenient lenient(vm_);
    write({progress(), chores, Stop::None, true, steps, place_of_site(vm_, find_own_site(vm_))});
}

void Recorder::write(const Event& event) {
    std::string body;
    put_number(body, event.chores);
    put_number(body, number_of(event.stop));
    if (event.is_inside) {
        put_number(body, event.steps);
        put_number(body, event.place);
    }
    record(Subject::Event, body);
}

// ---- Replaying

void Recorder::begin_replay() {
    is_replaying = true;
    events_ = journal.entries();
    read_event();
}

void Recorder::end_replay() {
    is_replaying = false;
    deadline_ = kUnlimited;
    events_ = Journal::Cursor();
    next_.reset();
    journal.close();
    hear_of_milestone(kNever);
}

void Recorder::diverge(const char* how) {
    note_divergence(how);
    vm_.internal_error(how);
}

void Recorder::read_event() {
    next_.reset();
    for (; events_.entry() && !next_; events_.advance()) {
        if (!events_.entry()->is(Subject::Event)) continue;
        std::string_view body = events_.entry()->body;
        Event& event = next_.emplace(Event{events_.entry()->progress});
        event.chores = static_cast<Chores>(take_number(body).value_or(0));
        event.stop = kRecordedStops[take_number(body).value_or(0) % std::size(kRecordedStops)];
        event.is_inside = !body.empty();
        event.steps = take_number(body).value_or(0);
        event.place = take_number(body).value_or(0);
    }
    await_event();
}

void Recorder::await_event() {
    hear_of_milestone(next_ ? next_->progress : journal.last_progress() + 1);
    if (is_inside_event_near()) vm_.ring();
}

bool Recorder::is_inside_event_near() const {
    return next_ && next_->is_inside && next_->progress <= progress() && vm_.steps() + kStepsOfApproach >= next_->steps;
}

bool Recorder::has_reached_inside_event() const {
    if (!is_inside_event_near() || vm_.steps() < next_->steps) return false;
    const StopSite site = vm_.internals().is_initialized ? find_own_site(vm_) : StopSite{};
    return known_place_of(site).value_or(next_->place) == next_->place;
}

// What was inside, and has not been met in this build, happens at the milestone after it.
Chores Recorder::replay_milestone(bool is_landmark) {
    if (progress() > journal.last_progress()) diverge("ran on past the end of the record");
    Chores chores = 0;
    for (; next_ && next_->progress + (next_->is_inside ? 1 : 0) <= progress(); read_event()) {
        if (next_->stop != Stop::None) stop_at_milestone(next_->stop);
        if (is_landmark) break;
        chores |= next_->chores;
    }
    await_event();
    return chores;
}

Stop Recorder::replay_check(Stop due) {
    if (due == Stop::Interrupt) diverge("was interrupted");
    if (due != Stop::None || time_left() == 0) diverge("took longer than replay_limit allows");
    if (has_reached_inside_event() && next_->stop != Stop::None) return next_->stop;
    if (is_inside_event_near()) vm_.ring();
    return Stop::None;
}

}  // namespace fathom
