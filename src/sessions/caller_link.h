// What a run says to its caller on the way: calls of host functions, waits for their answers, and news of its output.
// Each suspends the interpreter until the caller has replied. session_runner.h lists the messages.
#pragma once

#include <map>

#include "sessions/replay/recorded_readings.h"
#include "sessions/session_output.h"

namespace fathom {

struct ThreadState;

class CallerLink final : public Recorder {
public:
    // Why the interpreter is suspended.
    enum class State : uint8_t { BetweenRuns, AwaitingAnswer, GivingNotice };

    CallerLink(Vm& vm, SandboxHost& host, size_t record_limit)
        : Recorder(vm, record_limit), output(vm), readings(vm, host, *this), vm_(vm) {}

    // ---- Inside the run

    // A `__repr__` can run while a message is half written, and other threads with it.
    Status claim_writer(std::string_view kind);
    void release_writer();

    Result<Value> call(Str& name, Values arguments, const Keywords& keywords);
    // The same in parts, for a call that is awaited.
    uint64_t new_ticket() { return ++last_ticket_; }
    Status start_call(uint64_t ticket, Str& name, Values arguments, const Keywords& keywords, bool is_awaited);
    Result<Value> take_answer(uint64_t ticket);
    void cancel(uint64_t ticket);
    // One thread, the courier, tells the event loops of answers. True if there is none, and the caller must start it.
    bool appoint_courier() { return !std::exchange(has_courier_, true); }
    // Each awaited call once, when it has its answer. Zero dismisses the courier.
    Result<uint64_t> await_any_answer();
    void await_all_answers();

    bool awaits_host() const override { return unanswered_count_ != 0; }
    void rest(uint64_t nanoseconds) override;
    uint64_t glance_at(Clock clock) override { return static_cast<uint64_t>(readings.glance_at(clock)); }

    // ---- While it is suspended

    State state() const { return state_; }
    std::string_view message() const { return message_; }
    // One for a call that has been cancelled is dropped.
    void accept_answer(uint64_t ticket, std::string_view message, bool is_stop);
    bool has_stop_answer() const { return has_stop_answer_; }
    // After a replay: the messages of the calls that have no answer.
    void write_open_calls(WireWriter& list);
    // For when the stacks have been dropped.
    void forget_calls();

    WireWriter writer;
    SessionOutput output;
    RecordedReadings readings;
    size_t value_limit = 0;
    bool allows_calls = false;

private:
    struct Call {
        enum class Stage : uint8_t { Open, Answered, BeingRead };

        Stage stage = Stage::Open;
        bool is_awaited = false;
        std::string message;  // the answer; before that, in a replay, the call
    };

    bool has_news(uint64_t now) const override { return output.has_due_news(now); }
    void send_news() override;
    Status write_call(Str& name, Values arguments, const Keywords& keywords);
    void exchange(std::string_view message);
    void give_notice();

    Vm& vm_;
    WireWriter notice_;
    std::string_view message_;
    State state_ = State::BetweenRuns;
    const ThreadState* writing_thread_ = nullptr;
    std::map<uint64_t, Call> calls_;
    std::deque<uint64_t> unannounced_;  // awaited calls that have been answered
    uint64_t last_ticket_ = 0;
    size_t unanswered_count_ = 0;
    size_t unanswered_awaited_count_ = 0;
    bool has_courier_ = false;
    bool has_stop_answer_ = false;
};

}  // namespace fathom
