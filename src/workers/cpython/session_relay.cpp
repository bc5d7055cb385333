// See session_relay.h.
#include "workers/cpython/session_relay.h"

#include <fcntl.h>

#include <cstring>

#include "base/clock.h"
#include "sessions/session_runner.h"

namespace fathom {
namespace {

// Nothing tells when a thread will next have something to say, so the caller waits only this long at a time.
constexpr std::chrono::nanoseconds kLongestWait = Meter::kInterval;
// Threads that are busy may be about to call too. Answers wait for them, but not for ever.
constexpr std::chrono::milliseconds kLongestSilence{50};

}  // namespace

SessionRelay::SessionRelay(const CPython& cpython, const Request& request, const SessionSettings& settings,
                           const std::vector<Grant>& own_grants, Descriptor channel, const SessionControl& control)
    : limits_(request.job.limits),
      settings_(settings),
      control_(control),
      socket_(channel.number()),
      channel_(std::move(channel)),
      child_(cpython, request, own_grants, settings.value_limit, control.cancellation(), *this) {
    // A caller that is slow to read must not keep this thread from the limits.
    fcntl(socket_, F_SETFL, O_NONBLOCK);
    for (const NamedFile& file : request.trial.files) {
        if (const int error = child_.write_file(file.name, file.contents))
            throw UsageError("the file '" + file.name + "' cannot be placed for CPython: " + std::strerror(error));
    }
}

void SessionRelay::serve() {
    using enum PacketChannel::Outcome;
    for (;;) {
        const int wanted = !unsent_.empty() ? POLLOUT : owes_answer_ ? 0 : POLLIN;
        const int events = child_.wait({socket_, static_cast<short>(wanted), 0});
        if ((events & (POLLHUP | POLLERR)) != 0) return;
        if (run_ && !run_->paused_at) keep_limits();
        const PacketChannel::Outcome outcome = (events & POLLIN) != 0 ? channel_.receive_packet() : Unfinished;
        if (outcome == Closed || (outcome == Whole && !obey(channel_.message()))) return;
        if (owes_answer_) find_answer();
        if (!unsent_.empty() && channel_.send_packet(unsent_, answer_.size()) == Closed) return;
    }
}

void SessionRelay::send_answer() {
    unsent_ = answer_ = writer_.finish();
    owes_answer_ = false;
    last_answer_ = Clock::now();
}

bool SessionRelay::obey(std::string_view message) {
    WireReader reader(message);
    const std::string_view kind = reader.begin_message();
    if (has_told_ending_) return false;
    if (kind == "write" || kind == "read" || kind == "list") {
        serve_files(kind, reader);
    } else if (kind == "dump" || kind == "fork") {
        begin_reply(ENOTSUP);
        writer_.none();
    } else if (kind == "listen") {
        output_.change_use(reader.boolean() ? SessionOutput::Use::Stream : SessionOutput::Use::Keep, limits_.output);
        begin_reply(0);
        writer_.none();
    } else if (kind == "sync" && !run_) {
        writer_.begin_message("synced");
        writer_.quantity(reader.quantity());
    } else if (kind == "pause" && run_) {
        child_.freeze(true);
        if (!run_->paused_at) run_->paused_at = Clock::now();
        begin_without_value(writer_, "paused");
        write_result({}, false);
    } else {
        owes_answer_ = true;
        return steer(kind, reader, message);
    }
    send_answer();
    return true;
}

bool SessionRelay::steer(std::string_view kind, WireReader& reader, std::string_view message) {
    if ((kind == "run") == run_.has_value()) return false;
    if (kind == "run") {
        begin_run(reader, message);
    } else if (kind == "return" || kind == "raise" || kind == "stop") {
        const uint64_t ticket = reader.quantity();
        if (run_->open_calls.erase(ticket) != 0) child_.tell({"answer", std::to_string(ticket), std::string(message)});
        run_->has_stop_answer |= kind == "stop";
    } else if (kind == "halt" || kind == "sync") {
        const uint64_t limit = reader.quantity();
        kind == "halt" && limit != kUnlimited ? stop_at_call_limit(limit) : stop(Verdict::Interrupted);
    } else if (kind != "go") {
        return false;
    }
    if (const auto paused_at = std::exchange(run_->paused_at, std::nullopt)) run_->start += Clock::now() - *paused_at;
    child_.freeze(false);
    return true;
}

void SessionRelay::begin_reply(int error) {
    writer_.begin_message("reply");
    writer_.integer(error);
}

void SessionRelay::serve_files(std::string_view kind, WireReader& reader) {
    if (kind == "list") {
        std::vector<std::string> paths;
        begin_reply(child_.list_files(paths));
        writer_.begin(Group::List);
        for (const std::string& path : paths) writer_.lossy_text(path);
        return writer_.end(Group::List);
    }
    const std::string path(reader.text());
    std::string contents;
    begin_reply(kind == "read" ? child_.read_file(path, contents) : child_.write_file(path, reader.bytes()));
    kind == "read" ? writer_.bytes(contents) : writer_.none();
}

void SessionRelay::find_answer() {
    Run& run = *run_;
    const auto is_over = [&] {
        return child_.ending() || (run.done && (run.open_calls.empty() || run.has_stop_answer));
    };
    // Calls that come after the end wait for the next run.
    while (!child_.ending() && requests_.size() > (is_over() ? run.late_request_count : 0)) {
        const ChildMessage request = std::move(requests_.front());
        requests_.pop_front();
        weight_of_requests_ -= weight_of(request);
        if (pass_on(request)) return send_answer();
    }
    if (is_over()) return conclude();
    if (!run.open_calls.empty() && (child_.was_asleep() || Clock::now() - last_answer_ > kLongestSilence)) {
        writer_.begin_message("wait");
        writer_.integer(kLongestWait.count());
    } else if (output_.has_due_news(read_clock(CLOCK_MONOTONIC))) {
        writer_.begin_message("output");
    } else {
        return;
    }
    output_.write_news(writer_);
    send_answer();
}

// False if the caller need not hear of it.
bool SessionRelay::pass_on(const ChildMessage& request) {
    constexpr size_t kPartsOfCall = 3;
    const uint64_t ticket = number_in(request[1]);
    const bool is_call = request[0] == "call";
    if (is_call ? !run_->open_calls.insert(ticket).second : run_->open_calls.erase(ticket) == 0) return false;
    writer_.begin_message(request[0]);
    writer_.quantity(ticket);
    if (is_call && !copy_items(request.back(), kPartsOfCall)) return false;
    if (is_call) writer_.quantity(number_in(request[2]));
    output_.write_news(writer_);
    return true;
}

void SessionRelay::conclude() {
    child_.freeze(true);
    child_.read_streams();
    child_.check_memory();
    if (!run_->open_calls.empty()) drop_calls();
    writer_.begin_message("done");
    const bool has_value = run_->done && find_result().verdict == Verdict::Ok && copy_items(run_->done->back(), 2);
    if (!has_value) begin_without_value(writer_, "done");
    write_result(find_result(), true);
    has_told_ending_ = child_.ending().has_value();
    child_.is_output_wanted = false;
    run_.reset();
    send_answer();
}

void SessionRelay::write_result(const RunResult& result, bool is_last) {
    output_.write_kept(writer_);
    writer_.integer(0);  // steps
    writer_.quantity(child_.cpu_nanoseconds() - run_->cpu_at_start);
    writer_.quantity(child_.peak_memory());
    writer_.integer(0);  // depth
    write_ending(writer_, result, is_last && child_.ending());
    output_.write_news(writer_, is_last);
}

// Token by token, so that the child cannot write the parts of the message that follow. If it has tried, it is killed.
bool SessionRelay::copy_items(std::string_view list, size_t count) {
    using enum WireToken::Kind;
    constexpr size_t kRoomForDisplay = size_t{1} << 20;
    WireReader reader(list);
    std::vector<Group> groups;
    bool is_sound = reader.next().kind == Begin;
    while (is_sound && count != 0) {
        const WireToken token = reader.next();
        is_sound = token.kind != Broken && (token.kind != End || !groups.empty()) &&
                   writer_.weight() <= 2 * settings_.value_limit + kRoomForDisplay;
        switch (is_sound ? token.kind : Broken) {
            case None: writer_.none(); break;
            case Boolean: writer_.boolean(token.integer != 0); break;
            case Integer: writer_.integer(token.integer); break;
            case Float: writer_.real(token.real); break;
            case Text: writer_.text(token.text); break;
            case Bytes: writer_.bytes(token.text); break;
            case Begin: writer_.begin(groups.emplace_back(token.group)); break;
            case End: writer_.end(groups.back()), groups.pop_back(); break;
            case Broken: break;
        }
        if (groups.empty()) --count;
    }
    if (!is_sound) child_.kill_as_broken("sent a broken message");
    return is_sound;
}

}  // namespace fathom
