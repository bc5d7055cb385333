// Puts off a session's stops and chores until its next milestone, and records where they fell. In a replay it brings
// them about in the same places.
//
// Library code has no milestones. What cannot wait for one falls *inside*: its place is then the last milestone, the
// line and column of the call in the program's own code, and the count of steps. Only the same build meets that
// exactly.
#pragma once

#include "runtime/execution/timeline.h"
#include "runtime/vm.h"
#include "sessions/replay/journal.h"

namespace fathom {

class Recorder : public Timeline {
public:
    Recorder(Vm& vm, size_t record_limit);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    uint64_t progress() const { return last_quiet_milestone_ - static_cast<uint64_t>(vm_.milestones_left); }
    // Counts a milestone in native code, where the run may stop but no chore is done.
    void pass_landmark();
    // It ends the run at the next of either.
    void request_stop(Stop reason);
    // On the monotonic clock. A run that passes it is stopped, and a replay fails.
    void set_deadline(uint64_t deadline) { deadline_ = deadline; }
    uint64_t time_left() const;
    bool has_met_deadline() const { return has_met_deadline_; }
    // After each Vm::run() or Vm::resume() that has ended a run.
    void end_run();

    // These two do nothing in a replay, or while it is muted.
    void record(std::string_view key, std::string_view body);
    void record(Subject subject, std::string_view body);
    std::optional<std::string_view> take(Subject subject);
    // Records the checksum, or compares it with the recorded one.
    bool check(uint32_t checksum);

    // For a journal that has been opened.
    void begin_replay();
    void end_replay();
    // Ends a replay that has gone wrong, from inside the run. `how` completes "The replay ...", and must be a literal.
    [[noreturn]] void diverge(const char* how);
    void note_divergence(const char* how) { divergence_ = divergence_ != nullptr ? divergence_ : how; }
    const char* divergence() const { return divergence_; }

    Stop judge(Stop due) override;
    void note_stop(Stop reason) override;
    Chores pass_milestone(Chores due) override;
    Chores pass_safepoint(Chores due, bool is_urgent) override;
    bool admits_interruption(bool is_due) override;
    bool is_idle() override;

    Journal journal;
    bool is_muted = false;

protected:
    ~Recorder() = default;

    // What the caller should hear without waiting for the end of the run. `now` is on the monotonic clock.
    virtual bool has_news(uint64_t now) const = 0;
    virtual void send_news() = 0;
    // Sleeps at a landmark.
    void sleep(uint64_t nanoseconds);

private:
    struct Event {
        uint64_t progress = 0;
        Chores chores = 0;
        Stop stop = Stop::None;
        bool is_inside = false;
        uint64_t steps = 0;
        uint64_t place = 0;
    };

    void hear_of_milestone(uint64_t progress);
    [[noreturn]] void stop_at_milestone(Stop reason);
    void write(const Event& event);
    void write_inside(Chores chores);

    void read_event();
    bool is_inside_event_near() const;
    bool has_reached_inside_event() const;
    Chores replay_milestone(bool is_landmark);
    Stop replay_check(Stop due);
    void await_event();

    Vm& vm_;
    uint64_t last_quiet_milestone_;
    uint64_t deadline_ = kUnlimited;
    bool has_met_deadline_ = false;

    Stop wanted_stop_ = Stop::None;
    uint64_t end_of_patience_ = 0;  // with that: in steps if it is for steps, and otherwise on the clock
    std::optional<uint64_t> chores_due_since_;
    bool is_at_milestone_ = false;
    // A stop, until there is a moment to look up its line.
    std::optional<Event> unwritten_;
    StopSite unwritten_site_;

    Journal::Cursor events_;
    std::optional<Event> next_;
    const char* divergence_ = nullptr;
};

}  // namespace fathom
