// Each worker has a thread, which takes the next line, sees it through, and hands in its result. Whichever thread hands
// in the oldest result writes it, and those that were waiting behind it. The main thread only watches.
#include "workers/supervisor/supervisor.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/signalfd.h>
#include <xxhash.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

#include "machine/errors.h"
#include "workers/cpython/router.h"
#include "workers/supervisor/capacity.h"
#include "workers/supervisor/tally.h"

namespace fathom {
namespace {

using Clock = std::chrono::steady_clock;

// How far the others may run ahead of a slow job: some hundred thousand small results.
constexpr size_t kMostWaitingBytes = size_t{64} << 20;
constexpr int kMillisecondsPerUpdate = 200;
constexpr const char* kEraseLine = "\r\x1B[K";

// Call it before there are threads.
Descriptor take_over_signals() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
}

class Supervisor {
public:
    Supervisor(const BatchOptions& options, Workload& workload)
        : options_(options),
          workload_(workload),
          context_digest_(workload.context_digest()),
          input_(options.input_path, options.longest_line),
          results_(options.results_path, options.input_path, options.existing),
          shows_progress_(isatty(STDERR_FILENO) != 0 && !results_.is_terminal()) {}

    void run() {
        if (options_.existing == ExistingResults::Resume) {
            results_.resume(input_, context_digest_, [&](Json result) { count(result); });
            resumed_count_ = tally_.total();
        }
        const Descriptor signals = take_over_signals();
        make_room_for_workers();
        std::vector<std::thread> threads(count_workers(options_));
        try {
            for (std::thread& thread : threads) thread = std::thread([this] { work(); });
        } catch (const std::system_error& error) {
            abandon(std::string("can't start so many workers: ") + error.what(), kExitBadCommandLine);
        }
        watch(signals, threads.size());
        for (std::thread& thread : threads) thread.join();
        if (!input_failure_.empty()) abandon(input_failure_, kExitBadCommandLine);
        summarise();
    }

private:
    struct Assignment {
        size_t turn;
        Line line;
    };

    void work() {
        try {
            Router worker(options_);
            while (const std::optional<Assignment> assignment = take_line()) {
                JsonObject result = begin_result(assignment->line, context_digest_);
                workload_.process(assignment->line, worker, result);
                hand_in(assignment->turn, result.finish() + "\n");
            }
        } catch (const UsageError& error) {
            abandon(error.what(), kExitBadCommandLine);
        } catch (const OutputError& error) {
            abandon(error.what(), kExitOutputLost);
        } catch (const std::exception& error) {
            abandon(error.what(), kExitInternalError);
        }
        eventfd_write(finished_threads_.number(), 1);
    }

    // Input that breaks off ends the batch, but only after the jobs before it.
    std::optional<Assignment> take_line() {
        const std::lock_guard lock(input_mutex_);
        if (!input_failure_.empty()) return std::nullopt;
        std::optional<Line> line;
        try {
            line = results_.take_unfinished_job();
            if (!line) line = input_.next();
        } catch (const UsageError& error) {
            input_failure_ = error.what();
        }
        if (!line) return std::nullopt;
        return Assignment{taken_count_++, std::move(*line)};
    }

    void hand_in(size_t turn, std::string result) {
        std::unique_lock lock(output_mutex_);
        waiting_bytes_ += result.capacity();
        waiting_.emplace(turn, std::move(result));
        while (!has_lost_output_ && !waiting_.empty() && waiting_.begin()->first == written_count_) {
            const auto oldest = waiting_.extract(waiting_.begin());
            has_lost_output_ = true;  // it stays so if the write throws: nothing may follow half a line
            results_.write(oldest.mapped());
            has_lost_output_ = false;
            count(Json::parse(oldest.mapped()));
            waiting_bytes_ -= oldest.mapped().capacity();
            ++written_count_;
            has_room_.notify_all();
        }
        has_room_.wait(lock, [&] { return waiting_bytes_ <= kMostWaitingBytes; });
    }

    void count(Json result) {
        const std::vector<Json::Member> members = result.members();
        workload_.observe(members);
        const std::lock_guard lock(tally_mutex_);
        tally_.add(members);
    }

    void watch(const Descriptor& signals, size_t thread_count) {
        while (thread_count != 0) {
            pollfd waits[] = {{signals.number(), POLLIN, 0}, {finished_threads_.number(), POLLIN, 0}};
            poll(waits, std::size(waits), shows_progress_ ? kMillisecondsPerUpdate : -1);
            if (signalfd_siginfo signal{}; waits[0].revents != 0 && read(waits[0].fd, &signal, sizeof(signal)) > 0) {
                abandon(results_.can_resume() ? "interrupted; --resume continues from here" : "interrupted",
                        kExitInterrupted - SIGINT + static_cast<int>(signal.ssi_signo));
            }
            if (eventfd_t finished = 0; waits[1].revents != 0 && eventfd_read(waits[1].fd, &finished) == 0) {
                thread_count -= finished;
            }
            if (!shows_progress_) continue;
            const std::lock_guard lock(tally_mutex_);
            std::fprintf(stderr, "%s%zu done, %s", kEraseLine, tally_.total(), describe_pace().c_str());
        }
    }

    std::string describe_pace() const {
        const double seconds = std::chrono::duration<double>(Clock::now() - start_).count();
        char text[64];
        std::snprintf(text, sizeof(text), "%.1f s, %.0f a second", seconds,
                      static_cast<double>(tally_.total() - resumed_count_) / seconds);
        return text;
    }

    void summarise() const {
        if (shows_progress_) std::fputs(kEraseLine, stderr);
        const std::string resumed = resumed_count_ != 0 ? "; " + std::to_string(resumed_count_) + " resumed" : "";
        announce(tally_.describe() + resumed + "; " + describe_pace());
        const bool has_cpython = !options_.python.empty();
        if (const std::string missing = tally_.describe_missing_modules(has_cpython); !missing.empty())
            announce(missing);
        if (has_cpython || tally_.unsupported_count() == 0) return;
        announce(std::to_string(tally_.unsupported_count()) +
                 " asked for what Fathom lacks or refuses; --python PATH runs such jobs on a CPython, if it can");
    }

    [[noreturn]] void abandon(const std::string& reason, int exit_code) {
        // A pipe is not waited for, since its reader may never come back.
        if (results_.can_resume()) {
            output_mutex_.lock();  // for good
            results_.save();
        }
        const std::lock_guard lock(tally_mutex_);
        if (tally_.total() != 0) {
            summarise();
        } else if (shows_progress_) {
            std::fputs(kEraseLine, stderr);
        }
        announce(reason);
        _exit(exit_code);
    }

    const BatchOptions& options_;
    Workload& workload_;
    const uint64_t context_digest_;
    const Clock::time_point start_ = Clock::now();
    const Descriptor finished_threads_{eventfd(0, EFD_CLOEXEC)};

    std::mutex input_mutex_;
    LineReader input_;
    std::string input_failure_;
    size_t taken_count_ = 0;

    std::mutex output_mutex_;
    std::condition_variable has_room_;
    ResultsFile results_;
    std::map<size_t, std::string> waiting_;
    size_t waiting_bytes_ = 0;
    size_t written_count_ = 0;
    bool has_lost_output_ = false;

    std::mutex tally_mutex_;
    Tally tally_;
    size_t resumed_count_ = 0;
    const bool shows_progress_;
};

}  // namespace

// Files of results hold this, so these bytes must stay as they are. A new option may add to them when it is given.
uint64_t digest_of(const BatchOptions& options) {
    const Job& job = options.setup.common;
    std::string bytes;
    const auto add = [&](std::initializer_list<uint64_t> words) {
        bytes.append(reinterpret_cast<const char*>(words.begin()), words.size() * sizeof(uint64_t));
    };
    const Limits& limits = job.limits;
    add({0, 0, limits.nanoseconds, limits.steps, limits.memory, limits.output, job.recursion_limit,
         job.int_digits_limit});
    bytes += job.seed ? '\1' : '\0';
    if (job.seed) add({*job.seed});
    add({job.profile.size()});
    bytes.append(job.profile).append(4 * sizeof(uint64_t), '\0').append("\1").append(3 * sizeof(uint64_t), '\0');
    const uint64_t length = bytes.size() - sizeof(length);
    std::memcpy(bytes.data(), &length, sizeof(length));
    bytes += options.prelude;
    if (!options.python.empty()) bytes.append(1, '\0').append(options.python).append(1, static_cast<char>(job.engine));
    return XXH3_64bits(bytes.data(), bytes.size());
}

void supervise(const BatchOptions& options, Workload& workload) { Supervisor(options, workload).run(); }

void announce(const std::string& message) { std::fprintf(stderr, "fathom: %s\n", message.c_str()); }

}  // namespace fathom
