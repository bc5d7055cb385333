// See watch.h.
#include "workers/cpython/watch.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "workers/worker_process.h"

namespace fathom {
namespace {

constexpr size_t kBlockSize = size_t{64} << 10;
// As much as a pipe or a socket holds, so that a child which never stops writing cannot keep the supervisor reading.
constexpr int kMostBlocks = 16;
constexpr size_t kLongestSentence = 1000;
constexpr size_t kLongestMessage = size_t{64} << 10;
constexpr int kExitAfterSignal = 128;
// A child that is stopped may still say where it was, and write what it has printed.
constexpr std::chrono::milliseconds kTimeForLastWords{200};

double to_seconds(uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

}  // namespace

Watch::Watch(const Request& request, Ends ends, Meter& meter, bool is_single)
    : request_(request),
      ends_(std::move(ends)),
      meter_(meter),
      is_single_(is_single),
      messages_(saturating_add(is_single ? 0 : request.job.limits.output, 8 * kLongestReport)),
      unsent_(messages_.describe(request, is_single)),
      time_limit_(std::min(request.job.limits.nanoseconds, request.trial.total_nanoseconds)),
      output_limit_(request.job.limits.output),
      deadline_(is_single ? Clock::time_point::max()
                          : Clock::now() + wall_allowance(request.trial.most_nanoseconds(request.job.limits))) {}

Reply Watch::run() {
    while (wait()) {
        if (Clock::now() > deadline_) {
            check_limits();
            is_stopped_ ? send_signal(SIGKILL) : stop(Verdict::InternalError);
        }
        if (Clock::now() < next_sample_) continue;
        meter_.sample();
        check_limits();
        next_sample_ = Clock::now() + Meter::kInterval;
    }
    read_messages();
    read_streams();
    conclude();
    return std::move(reply_);
}

bool Watch::wait() {
    send_more();
    pollfd waits[] = {{ends_.process.descriptor_to_poll(), POLLIN, 0},
                      {is_stopped_ ? -1 : ends_.cancellation, POLLIN, 0},
                      {ends_.channel.number(), POLLIN, 0},
                      {ends_.output.number(), POLLIN, 0},
                      {ends_.error.number(), POLLIN, 0}};
    auto& [process, cancellation, channel, output, error] = waits;
    if (!unsent_.empty()) channel.events |= POLLOUT;
    const auto pause = std::chrono::ceil<std::chrono::milliseconds>(next_sample_ - Clock::now());
    poll(waits, std::size(waits), std::max(0, static_cast<int>(pause.count())));
    if (cancellation.revents != 0) stop(Verdict::Interrupted);
    if (output.revents != 0 || error.revents != 0) read_streams();
    if (channel.revents != 0) read_messages();
    return process.fd >= 0 ? process.revents == 0 : !ends_.process.has_ended();
}

void Watch::send_more() {
    if (unsent_.empty()) return;
    const ssize_t count = send(ends_.channel.number(), unsent_.data() + sent_count_, unsent_.size() - sent_count_,
                               MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count < 0 && errno == EAGAIN) return;
    sent_count_ = count < 0 ? unsent_.size() : sent_count_ + static_cast<size_t>(count);
    if (sent_count_ < unsent_.size()) return;
    unsent_.clear();
    sent_count_ = 0;
}

void Watch::read_streams() {
    read_stream(ends_.output, reply_.output.standard_output, STDOUT_FILENO);
    read_stream(ends_.error, reply_.output.standard_error, STDERR_FILENO);
}

void Watch::read_stream(Descriptor& pipe, std::string& captured, int stream) {
    for (int round = 0; round < kMostBlocks && pipe.is_open(); ++round) {
        char block[kBlockSize];
        const ssize_t count = read(pipe.number(), block, sizeof(block));
        if (count < 0) return;
        const std::string_view admitted(block, admit_output(static_cast<size_t>(count)));
        if (!is_single_) captured += admitted;
        if (count == 0 || (is_single_ && !write_fully(stream, admitted))) pipe.close();
    }
}

size_t Watch::admit_output(size_t size) {
    const size_t admitted = std::min(size, output_limit_ - output_size_);
    output_size_ += admitted;
    if (admitted < size) stop(Verdict::OutputLimit);
    return admitted;
}

void Watch::read_messages() {
    for (int round = 0; round < kMostBlocks && ends_.channel.is_open(); ++round) {
        char block[kBlockSize];
        const ssize_t count = recv(ends_.channel.number(), block, sizeof(block), MSG_DONTWAIT);
        if (count < 0 && errno == EAGAIN) return;
        if (count <= 0) return ends_.channel.close();
        messages_.add({block, static_cast<size_t>(count)});
        while (const std::optional<Message> message = messages_.take()) obey(*message);
        if (!messages_.is_overlong()) continue;
        stop(Verdict::OutputLimit);
        ends_.channel.close();
    }
}

void Watch::obey(const Message& message) {
    const std::string& kind = message.front();
    const std::string& text = message.back();
    TrialOutput& output = reply_.output;
    if (kind == "accuse" && reply_.result.suspect.empty()) reply_.result.suspect = text.substr(0, kLongestSentence);
    if (kind == "stopped" && is_stopped_) stop_site_ = text.substr(0, kLongestSentence);
    if (is_stopped_ || exit_code_) return;
    if (kind == "program") output.has_run_program = true;
    if (kind == "passed") output.has_reached_end = true;
    if (kind == "report") output.report = text.substr(0, kLongestReport);
    if (kind == "raised") note_exception(message);
    if (kind == "record") record_call(text);
    if (kind == "source" && is_single_ && unsent_.empty()) unsent_ = encode(look_for_module(request_.job.grants, text));
    if (kind != "end") return;
    // It waits to be killed, so that its memory can be seen once more.
    meter_.sample_memory();
    check_limits();
    exit_code_ = std::atoi(text.c_str()) & 0xFF;
    send_signal(SIGKILL);
}

void Watch::note_exception(const Message& message) {
    enum Part : uint8_t { Type = 1, Text, Line, MissingModule, IsMemoryError, PartCount };
    if (message.size() != PartCount) return;
    RunResult& result = reply_.result;
    result.exception =
        RunResult::Exception{message[Type].substr(0, kLongestSentence), message[Text].substr(0, 4 * kLongestMessage),
                             static_cast<uint32_t>(std::atoi(message[Line].c_str()))};
    result.missing_module = message[MissingModule].substr(0, kLongestSentence);
    has_raised_memory_error_ = !message[IsMemoryError].empty();
}

// The child waits for the answer, so all that is in the pipes belongs to this call.
void Watch::record_call(const std::string& text) {
    TrialOutput& output = reply_.output;
    const Trial& trial = request_.trial;
    const Limits& each = request_.job.limits;
    if (output.calls.size() >= trial.call_count) return;
    read_streams();
    admit_output(text.size());
    check_limits();
    if (is_stopped_) return;
    const uint64_t spent = spent_nanoseconds();
    output.calls.push_back({text, output.standard_output.size(), output.standard_error.size(), 0, spent});
    if (output.calls.size() < trial.call_count) {
        output.is_full = output_size_ > each.output;
        time_limit_ = std::min(saturating_add(spent, each.nanoseconds), trial.total_nanoseconds);
        output_limit_ = saturating_add(output_size_, each.output);
    }
    if (!output.is_full) {
        unsent_ += encode(Message{});
        return;
    }
    exit_code_ = 0;
    send_signal(SIGKILL);
}

void Watch::check_limits() {
    if (meter_.peak_memory() > request_.job.limits.memory) stop(Verdict::MemoryLimit);
    if (!exit_code_ && spent_nanoseconds() > time_limit_) stop(Verdict::TimeLimit);
}

void Watch::stop(Verdict verdict) {
    // Memory grows too fast to wait for last words.
    if (verdict == Verdict::MemoryLimit || verdict == Verdict::OutputLimit) send_signal(SIGKILL);
    if (std::exchange(is_stopped_, true)) return;
    reply_.result.verdict = verdict;
    send_signal(SIGXCPU);
    deadline_ = Clock::now() + kTimeForLastWords;
}

void Watch::send_signal(int signal) const { ends_.process.send_signal(signal); }

void Watch::conclude() {
    RunResult& result = reply_.result;
    result.cpu_seconds = to_seconds(meter_.cpu_nanoseconds());
    result.seconds_asleep = to_seconds(meter_.nanoseconds_asleep());
    result.peak_memory = meter_.peak_memory();
    int status = 0;
    if (send(ends_.server, "", 1, MSG_NOSIGNAL) != 1 ||
        recv(ends_.server, &status, sizeof(status), MSG_WAITALL) != sizeof(status)) {
        is_stopped_ = true;
        result.verdict = Verdict::InternalError;
        result.exit_code = kExitInternalError;
        result.detail = "The worker was killed while it ran this job.";
    } else if (is_stopped_ && result.verdict == Verdict::InternalError) {
        result.exit_code = kExitInternalError;
        result.detail = std::string("The job's process ") + kOverdue + ".";
    } else if (is_stopped_) {
        const bool is_interrupted = result.verdict == Verdict::Interrupted;
        result.exit_code = is_interrupted ? kExitInterrupted : kExitLimit;
        result.detail =
            is_interrupted ? "The program was interrupted" : describe_limit(result.verdict, request_.job.limits);
        result.detail.append(stop_site_).append(".");
    } else if (!exit_code_ && WIFSIGNALED(status)) {
        describe_crash(WTERMSIG(status));
    } else if (result.exception && has_raised_memory_error_) {
        const uint32_t line = result.exception->line;
        result.verdict = Verdict::MemoryLimit;
        result.exit_code = kExitLimit;
        result.detail =
            "The program raised MemoryError, under a memory limit of " + describe_size(request_.job.limits.memory);
        result.detail += line != 0 ? ", at line " + std::to_string(line) + "." : ".";
    } else {
        result.exit_code = exit_code_.value_or(WEXITSTATUS(status));
        result.verdict = result.exception ? Verdict::Exception : result.exit_code != 0 ? Verdict::Exit : Verdict::Ok;
    }
}

void Watch::describe_crash(int signal) {
    RunResult& result = reply_.result;
    result.verdict = Verdict::Crashed;
    result.exit_code = kExitAfterSignal + signal;
    const char* name = sigabbrev_np(signal);
    result.detail = name != nullptr ? std::string("CPython was ended by SIG") + name + " (" + strsignal(signal) + ")."
                                    : "CPython was ended by the signal " + std::to_string(signal) + ".";
    const std::string_view errors = reply_.output.standard_error;
    if (const size_t start = errors.rfind("Fatal Python error"); start != std::string_view::npos) {
        result.detail.append(" ").append(
            errors.substr(start, std::min(errors.find('\n', start) - start, kLongestSentence)));
    }
}

}  // namespace fathom
