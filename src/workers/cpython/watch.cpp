// See watch.h.
#include "workers/cpython/watch.h"

#include <poll.h>
#include <sys/wait.h>

#include <csignal>

#include "workers/cpython/endings.h"
#include "workers/worker_process.h"

namespace fathom {
namespace {

// A child that is stopped may still say where it was, and write what it has printed.
constexpr std::chrono::milliseconds kTimeForLastWords{200};

double to_seconds(uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

}  // namespace

Watch::Watch(const Request& request, ChildEnds ends, Meter& meter, bool is_single)
    : request_(request),
      ends_(std::move(ends)),
      meter_(meter),
      is_single_(is_single),
      messages_(saturating_add(is_single ? 0 : request.job.limits.output, 8 * kLongestReport)),
      time_limit_(std::min(request.job.limits.nanoseconds, request.trial.total_nanoseconds)),
      output_limit_(request.job.limits.output),
      deadline_(is_single ? Clock::time_point::max()
                          : Clock::now() + wall_allowance(request.trial.most_nanoseconds(request.job.limits))) {
    ends_.unsent = messages_.describe(request, is_single);
}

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
    ends_.send_more();
    pollfd waits[] = {{ends_.process.descriptor_to_poll(), POLLIN, 0},
                      {is_stopped_ ? -1 : ends_.cancellation, POLLIN, 0},
                      {ends_.channel.number(), POLLIN, 0},
                      {ends_.output.number(), POLLIN, 0},
                      {ends_.error.number(), POLLIN, 0}};
    auto& [process, cancellation, channel, output, error] = waits;
    if (!ends_.unsent.empty()) channel.events |= POLLOUT;
    const auto pause = std::chrono::ceil<std::chrono::milliseconds>(next_sample_ - Clock::now());
    poll(waits, std::size(waits), std::max(0, static_cast<int>(pause.count())));
    if (cancellation.revents != 0) stop(Verdict::Interrupted);
    if (output.revents != 0 || error.revents != 0) read_streams();
    if (channel.revents != 0) read_messages();
    return process.fd >= 0 ? process.revents == 0 : !ends_.process.has_ended();
}

void Watch::read_streams() {
    ends_.read_streams([this](int stream, std::string_view bytes) {
        const bool is_error = stream == STDERR_FILENO;
        const std::string_view admitted = bytes.substr(0, admit_output(bytes.size()));
        if (!is_single_) (is_error ? reply_.output.standard_error : reply_.output.standard_output) += admitted;
        if (is_single_ && !write_fully(stream, admitted)) (is_error ? ends_.error : ends_.output).close();
    });
}

size_t Watch::admit_output(size_t size) {
    const size_t admitted = std::min(size, output_limit_ - output_size_);
    output_size_ += admitted;
    if (admitted < size) stop(Verdict::OutputLimit);
    return admitted;
}

void Watch::read_messages() {
    if (!ends_.read_messages(messages_, [this](const ChildMessage& message) { obey(message); }))
        stop(Verdict::OutputLimit);
}

void Watch::obey(const ChildMessage& message) {
    const std::string& kind = message.front();
    const std::string& text = message.back();
    TrialOutput& output = reply_.output;
    if (kind == "accuse" && reply_.result.suspect.empty()) reply_.result.suspect = text.substr(0, kLongestSentence);
    if (kind == "stopped" && is_stopped_) stop_site_ = text.substr(0, kLongestSentence);
    if (is_stopped_ || exit_code_) return;
    if (kind == "program") output.has_run_program = true;
    if (kind == "passed") output.has_reached_end = true;
    if (kind == "report") output.report = text.substr(0, kLongestReport);
    if (kind == "raised") has_raised_memory_error_ = note_exception(message, reply_.result);
    if (kind == "record") record_call(text);
    if (kind == "source" && is_single_ && ends_.unsent.empty())
        ends_.unsent = encode(look_for_module(request_.job.grants, text));
    if (kind != "end") return;
    // It waits to be killed, so that its memory can be seen once more.
    meter_.sample_memory();
    check_limits();
    exit_code_ = std::atoi(text.c_str()) & 0xFF;
    send_signal(SIGKILL);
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
        ends_.unsent += encode(ChildMessage{});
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
    const std::optional<int> status = ends_.reap();
    if (!status) {
        is_stopped_ = true;
        result.verdict = Verdict::InternalError;
        result.exit_code = kExitInternalError;
        result.detail = "The worker was killed while it ran this job.";
    } else if (is_stopped_ && result.verdict == Verdict::InternalError) {
        result.exit_code = kExitInternalError;
        result.detail = std::string("The job's process ") + kOverdue + ".";
    } else if (is_stopped_) {
        describe_stop(request_.job.limits, stop_site_, result);
    } else if (!exit_code_ && WIFSIGNALED(*status)) {
        describe_crash(WTERMSIG(*status), reply_.output.standard_error, result);
    } else if (result.exception && has_raised_memory_error_) {
        const uint32_t line = result.exception->line;
        result.verdict = Verdict::MemoryLimit;
        result.exit_code = kExitLimit;
        result.detail =
            "The program raised MemoryError, under a memory limit of " + describe_size(request_.job.limits.memory);
        result.detail += line != 0 ? ", at line " + std::to_string(line) + "." : ".";
    } else {
        note_exit(exit_code_.value_or(WEXITSTATUS(*status)), result);
    }
}

}  // namespace fathom
