// A run of a session on CPython, and the limits that it is held to. See session_relay.h.
#include "workers/cpython/endings.h"
#include "workers/cpython/session_relay.h"

namespace fathom {
namespace {

// Both are in the child's own time, so that a busy machine ends no session.
constexpr uint64_t kTimeToStop = 1'000'000'000;
constexpr uint64_t kTimeBetweenSignals = 100'000'000;

}  // namespace

void SessionRelay::begin_run(WireReader& reader, std::string_view message) {
    Run& run = run_.emplace(Run{});
    run.number = reader.quantity();
    run.time_limit = reader.quantity(limits_.nanoseconds);
    reader.quantity();  // the child refuses a step limit
    run.wall_limit = reader.quantity(settings_.wall_nanoseconds);
    output_.begin_run(limits_.output, true, reader.boolean() ? SessionOutput::Use::Stream : SessionOutput::Use::Keep);
    run.cpu_at_start = child_.cpu_nanoseconds();
    known_nanoseconds_asleep_ = child_.nanoseconds_asleep();
    child_.forget_peak_memory();
    child_.is_output_wanted = true;
    child_.tell({"run", std::string(message)});
}

void SessionRelay::hear(ChildMessage message) {
    constexpr size_t kLongestMessage = 4;
    const std::string kind = message.front();
    const bool is_call = kind == "call" && message.size() == kLongestMessage;
    if (is_call || (kind == "cancel" && message.size() == 2)) {
        // What was printed before it must come before it.
        if (run_) child_.read_streams();
        weight_of_requests_ += weight_of(message);
        requests_.push_back(std::move(message));
        if (run_ && run_->done) ++run_->late_request_count;
        if (weight_of_requests_ > limits_.memory) child_.kill_for_memory();
        if (run_ && run_->stop) drop_calls();
    } else if (!run_ || run_->done) {
        return;
    } else if (kind == "done" && message.size() == kLongestMessage) {
        run_->done = std::move(message);
    } else if (kind == "raised") {
        note_exception(message, run_->result);
    } else if (kind == "report") {
        child_.read_streams();
        if (run_->stop) return;
        output_.begin_report();
        output_.open(STDERR_FILENO)->write(message.back());
    }
}

void SessionRelay::print(int stream, std::string_view bytes) {
    const size_t room = settings_.cuts_output ? bytes.size() : limits_.output - run_->output_size;
    const std::string_view admitted = bytes.substr(0, room);
    run_->output_size += admitted.size();
    output_.open(stream)->write(admitted);
    if (admitted.size() < bytes.size()) stop(Verdict::OutputLimit, limits_);
}

uint64_t SessionRelay::spent_nanoseconds() {
    return child_.cpu_nanoseconds() - run_->cpu_at_start + run_->nanoseconds_asleep;
}

void SessionRelay::keep_limits() {
    Run& run = *run_;
    const uint64_t asleep = child_.nanoseconds_asleep();
    const uint64_t newly_asleep = asleep - std::exchange(known_nanoseconds_asleep_, asleep);
    const bool waits_for_caller = !owes_answer_ || !run.open_calls.empty() || !requests_.empty();
    if (run.stop || !waits_for_caller) run.nanoseconds_asleep += newly_asleep;

    const uint64_t spent = spent_nanoseconds();
    const auto elapsed = static_cast<uint64_t>(std::chrono::nanoseconds(Clock::now() - run.start).count());
    if (control_.is_unwanted(run.number)) stop(Verdict::Interrupted);
    if (spent > run.time_limit) stop(Verdict::TimeLimit, {.nanoseconds = run.time_limit});
    if (elapsed > run.wall_limit) stop(Verdict::TimeLimit, {.nanoseconds = run.wall_limit}, " on the wall clock");
    if (!run.stop) return;
    if (run.done) return child_.freeze(true);

    const uint64_t overtime = spent - std::min(spent, run.spent_at_stop);
    if (overtime > kTimeToStop) {
        RunResult ending = *run.stop;
        ending.detail += " The program did not stop, and so CPython was killed.";
        child_.kill(std::move(ending));
    } else if (overtime >= run.signal_count * kTimeBetweenSignals) {
        ++run.signal_count;
        child_.ask_to_stop();
    }
}

void SessionRelay::stop(Verdict verdict, const Limits& limits, std::string_view manner) {
    Run& run = *run_;
    if (run.stop) return;
    RunResult& result = run.stop.emplace();
    result.verdict = verdict;
    describe_stop(limits, manner, result);
    run.spent_at_stop = spent_nanoseconds();
    drop_calls();
}

void SessionRelay::stop_at_call_limit(uint64_t limit) {
    if (run_->stop) return;
    stop(Verdict::TimeLimit);
    run_->stop->verdict = Verdict::CallLimit;
    run_->stop->detail = "The limit of " + std::to_string(limit) + " host calls was reached.";
}

void SessionRelay::drop_calls() {
    for (const uint64_t ticket : std::exchange(run_->open_calls, {}))
        child_.tell({"answer", std::to_string(ticket), ""});
    for (const ChildMessage& request : std::exchange(requests_, {})) {
        if (request[0] == "call") child_.tell({"answer", std::to_string(number_in(request[1])), ""});
    }
    weight_of_requests_ = 0;
}

RunResult SessionRelay::find_result() {
    enum Part : uint8_t { ExitCode = 1, Site };
    const Run& run = *run_;
    RunResult result = child_.ending().value_or(run.stop.value_or(run.result));
    if (child_.ending()) {
        if (result.verdict != Verdict::MemoryLimit) result.detail += " The session has ended.";
    } else if (run.stop) {
        result.detail.insert(result.detail.size() - 1, (*run.done)[Site].substr(0, kLongestSentence));
    } else {
        note_exit(static_cast<uint8_t>(number_in((*run.done)[ExitCode])), result);
    }
    return result;
}

}  // namespace fathom
