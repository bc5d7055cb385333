// See worker_process.h.
#include "workers/worker_process.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <csignal>

#include "machine/errors.h"
#include "workers/processes.h"

namespace fathom {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kMostAttempts = 3;

// The streams and the values share one output limit, which a last call has anew. The fetched files have another.
size_t longest_reply(const Request& request) {
    size_t size = saturating_add(saturating_multiply(request.job.limits.output, 3),
                                 request.trial.call_count * sizeof(CallRecord) + (size_t{4} << 20));
    for (const std::string& name : request.trial.wanted_files) size = saturating_add(size, name.size() + 64);
    return size;
}

// One trial's traffic, until the child has replied or ended.
class Exchange {
public:
    enum class Ending : uint8_t { Replied, ChildEnded, WorkerDied, Overdue, Overlong, Unwanted };

    Exchange(int control, int cancellation, Descriptor child, const Request& request)
        : control_(control),
          cancellation_(cancellation),
          child_(std::move(child)),
          request_(encode(request)),
          longest_reply_(longest_reply(request)),
          deadline_(Clock::now() + wall_allowance(request.trial.most_nanoseconds(request.job.limits))) {}

    Ending run() {
        for (;;) {
            send_more();
            pollfd waits[] = {{control_, POLLIN, 0}, {child_.number(), POLLIN, 0}, {cancellation_, POLLIN, 0}};
            if (sent_ < request_.size()) waits[1].events |= POLLOUT;
            constexpr int kMillisecondsPerCheck = 1000;
            poll(waits, std::size(waits), kMillisecondsPerCheck);
            if (waits[0].revents != 0 || waits[1].revents != 0) receive_more();
            if (reply_.size() > longest_reply_) return Ending::Overlong;
            if (is_reply_whole()) return Ending::Replied;
            if (waits[0].revents != 0) {
                const bool has_status = recv(control_, &status_, sizeof(status_), MSG_WAITALL) == sizeof(status_);
                return has_status ? Ending::ChildEnded : Ending::WorkerDied;
            }
            if (waits[2].revents != 0) return Ending::Unwanted;
            if (Clock::now() > deadline_) return Ending::Overdue;
        }
    }

    int status() const { return status_; }
    std::string_view reply() const {
        return std::string_view(reply_).substr(std::min(reply_.size(), sizeof(MessageLength)));
    }

    // False if it finds that the child has gone.
    bool send_more() {
        if (sent_ == request_.size()) return true;
        const ssize_t count =
            send(child_.number(), request_.data() + sent_, request_.size() - sent_, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count >= 0) {
            sent_ += static_cast<size_t>(count);
        } else if (errno != EAGAIN) {
            sent_ = request_.size();
            return false;
        }
        return true;
    }

private:
    bool is_reply_whole() const {
        MessageLength length = 0;
        return reply_.copy(reinterpret_cast<char*>(&length), sizeof(length)) == sizeof(length) &&
               length == reply().size();
    }

    void receive_more() {
        while (child_.is_open() && reply_.size() <= longest_reply_ && !is_reply_whole()) {
            char block[size_t{64} << 10];
            const ssize_t count = recv(child_.number(), block, sizeof(block), MSG_DONTWAIT);
            if (count < 0 && errno == EAGAIN) return;
            if (count <= 0) return child_.close();
            reply_.append(block, static_cast<size_t>(count));
        }
    }

    int control_;
    int cancellation_;
    Descriptor child_;
    std::string request_;
    size_t sent_ = 0;
    std::string reply_;
    size_t longest_reply_;
    Clock::time_point deadline_;
    int status_ = -1;
};

Reply failure(std::string detail) {
    Reply reply;
    reply.result.verdict = Verdict::InternalError;
    reply.result.exit_code = kExitInternalError;
    reply.result.detail = std::move(detail);
    return reply;
}

Reply read_reply(std::string_view bytes) {
    const auto is_duration = [](double seconds) { return std::isfinite(seconds) && seconds >= 0; };
    Reply reply;
    if (decode(bytes, reply) && is_duration(reply.result.cpu_seconds) && is_duration(reply.result.seconds_asleep)) {
        return reply;
    }
    return failure("The job's process sent a broken result.");
}

std::string describe_death(int status) {
    if (status == -1) return "The worker could not fork.";
    if (!WIFSIGNALED(status)) return "The job's process ended without a result.";
    return std::string("The job's process was ended by a signal: ") + strsignal(WTERMSIG(status)) + ".";
}

}  // namespace

std::chrono::nanoseconds wall_allowance(uint64_t time_limit) {
    constexpr uint64_t kSlowestShare = 20;
    constexpr uint64_t kLongest = uint64_t{1} << 60;
    const uint64_t allowed = std::min(saturating_multiply(time_limit, kSlowestShare), kLongest);
    return std::chrono::nanoseconds(allowed) + std::chrono::seconds(30);
}

WorkerProcess::~WorkerProcess() {
    await_previous_child();
    stop();
}

Reply WorkerProcess::run(const Request& request) {
    std::optional<Exchange> exchange;
    for (int attempt = 0;; ++attempt) {
        Descriptor child = start_child();
        exchange.emplace(control_.number(), cancellation_, std::move(child), request);
        const bool has_reached_child = exchange->send_more();
        if (!await_previous_child()) continue;
        if (has_reached_child || attempt >= kMostAttempts) break;
        is_status_due_ = true;  // a child that died while it waited costs no job
    }

    using enum Exchange::Ending;
    const Exchange::Ending ending = exchange->run();
    is_status_due_ = ending == Replied;
    if (ending == Replied) return read_reply(exchange->reply());
    if (ending == ChildEnded) return failure(describe_death(exchange->status()));
    stop();
    if (ending == Unwanted) throw Cancelled{};
    if (ending == Overdue) return failure(std::string("The job's process ") + kOverdue + ".");
    return failure(ending == Overlong ? "The job's process sent more than its limits allow."
                                      : "The worker was killed while it ran this job.");
}

ProcessHandle WorkerProcess::open_session(const Request& request, const SessionSettings& settings, int channel) {
    const std::string messages = encode(request) + encode(settings);
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
        if (ProcessHandle process = try_to_open_session(messages, channel); process.is_open()) return process;
        start();
    }
    throw UsageError("the sessions die as they start");
}

// Nothing if the worker or the child has died. No program has run in either, so they are trusted.
ProcessHandle WorkerProcess::try_to_open_session(const std::string& messages, int channel) {
    auto [ours, theirs] = make_socket_pair();
    pid_t child = 0;
    if (!send_descriptor(control_.number(), theirs.number()) ||
        recv(control_.number(), &child, sizeof(child), MSG_WAITALL) != sizeof(child)) {
        return {};
    }
    if (child < 0) throw UsageError("can't start a session: the worker could not fork");
    theirs.close();
    ProcessHandle process(child);
    if (!process.is_open() && errno != ESRCH) throw UsageError(with_reason("can't watch a session's process"));
    char byte = 0;
    const bool is_ready = write_fully(ours.number(), messages) && send_descriptor(ours.number(), channel) &&
                          recv(ours.number(), &byte, 1, 0) == 0;
    return is_ready ? std::move(process) : ProcessHandle();
}

// Stops the worker if that child stays, or the worker has died. The next trial then starts again.
bool WorkerProcess::await_previous_child() {
    if (!std::exchange(is_status_due_, false)) return true;
    constexpr int kMostMilliseconds = 10'000;
    pollfd wait{control_.number(), POLLIN, 0};
    int status = 0;
    if (poll(&wait, 1, kMostMilliseconds) == 1 &&
        recv(wait.fd, &status, sizeof(status), MSG_WAITALL) == sizeof(status)) {
        return true;
    }
    stop();
    return false;
}

// Takes the child that is waiting, and has the next one forked. A worker that died while it was idle costs no job.
Descriptor WorkerProcess::start_child() {
    for (int attempt = 0;;) {
        auto [ours, theirs] = make_socket_pair();
        if (send_descriptor(control_.number(), theirs.number())) {
            Descriptor ready = std::exchange(waiting_child_, std::move(ours));
            if (ready.is_open()) return ready;
        } else if (attempt++ == kMostAttempts) {
            throw UsageError(with_reason("can't reach a worker"));
        } else {
            start();
        }
    }
}

void WorkerProcess::start() {
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
        if (try_to_start()) return;
    }
    stop();
    throw UsageError("the workers die as they start");
}

bool WorkerProcess::try_to_start() {
    stop();
    auto [ours, theirs] = make_socket_pair();
    process_ = spawn(
        {.command = setup_.command, .arguments = {"fathom", std::string(kWorkerArgument)}, .input = theirs.number()});
    if (process_ == 0) throw UsageError(with_reason("can't start a worker from " + setup_.command));
    theirs.close();
    control_ = std::move(ours);
    std::string refusal;
    if (!write_fully(control_.number(), encode(setup_)) ||
        (setup_.compiled_packages >= 0 && !send_descriptor(control_.number(), setup_.compiled_packages)) ||
        !decode(receive_message(control_.number()).value_or(""), refusal)) {
        return false;
    }
    if (refusal.empty()) {
        return !setup_.serves_sessions ||
               recv(control_.number(), &fork_key_, sizeof(fork_key_), MSG_WAITALL) == sizeof(fork_key_);
    }
    stop();
    throw UsageError(refusal);
}

// Its children die with it.
void WorkerProcess::stop() {
    control_.close();
    waiting_child_.close();
    is_status_due_ = false;
    if (process_ != 0) end_process(std::exchange(process_, 0));
}

}  // namespace fathom
