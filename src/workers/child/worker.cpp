// A worker starts from a fresh image with no environment, and never reads a job. So a child holds nothing of any job
// but its own.
#include "workers/child/worker.h"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <memory>
#include <optional>
#include <utility>

#include "base/code_space.h"
#include "base/sanitizers.h"
#include "jail/jail.h"
#include "sandbox/broker/file_broker.h"
#include "sandbox/runner.h"
#include "workers/child/code_pages.h"
#include "workers/child/protocol.h"
#include "workers/child/session_process.h"

namespace fathom {
namespace {

constexpr int kSupervisor = STDIN_FILENO;
// Below these, what the preloaded modules would have cost could decide a verdict.
constexpr size_t kLeastMemoryForTemplate = size_t{32} << 20;
constexpr size_t kLeastLevelsForTemplate = 100;
constexpr uint64_t kTimeForPreloading = 60'000'000'000;

constexpr std::string_view kCommonModules[] = {
    "array",     "bisect",    "collections", "copy",    "dataclasses", "datetime",   "decimal",
    "enum",      "fractions", "functools",   "hashlib", "heapq",       "io",         "itertools",
    "json",      "math",      "operator",    "random",  "re",          "statistics", "string",
    "threading", "time",      "typing",      "inspect", "linecache",   "warnings",
};

// What a child allocates then lies side by side at the end of malloc's heap, rather than in holes on many pages that it
// would have to copy.
void fill_holes_in_malloc() {
#if defined(__GLIBC__) && !defined(FATHOM_ASAN)
    constexpr size_t kLargestCachedSize = 1032;
    // A block that does not come from the end fills a hole.
    for (size_t size = kLargestCachedSize; size <= kLargestCachedSize; size -= alignof(max_align_t)) {
        for (const size_t end = mallinfo2().keepcost; mallinfo2().keepcost == end;) {
            asm volatile("" : : "r"(std::malloc(size)));
        }
    }
#endif
}

class Template {
public:
    explicit Template(const WorkerSetup& setup)
        : setup_(setup), key_(setup.serves_sessions), request_{setup.common, {}} {
        Job& job = request_.job;
        name_main_program(job);
        job.broker = &broker_;
        job.limits = {.nanoseconds = kTimeForPreloading,
                      .memory = std::max(job.limits.memory, kLeastMemoryForTemplate)};
        memory_reserved_ = job.limits.memory;
        runner_ = std::make_unique<Runner>(job, &request_.trial);
    }

    // Returns why it cannot, or else nothing.
    std::string prepare() {
        if (!setup_.serves_sessions) move_code_to_huge_pages();
        if (setup_.serves_sessions) prepare_for_sessions();
        std::string refusal =
            setup_.is_jailed ? enter_jail(setup_.common.grants, setup_.common.jit, broker_, &key_) : "";
        if (!refusal.empty()) return refusal;
        // Each child would have to split a huge page before it could copy a small one.
        prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
        std::string failure = runner_->preload(kCommonModules, setup_.preloads);
        prctl(PR_SET_THP_DISABLE, 0, 0, 0, 0);
        return failure;
    }

    void serve() {
        if (setup_.serves_sessions && !key_.reveal(kSupervisor)) return;
        fill_holes_in_malloc();
        // Each child is forked while the one before it runs, and waits for its trial.
        std::optional<pid_t> previous;
        for (int socket = 0; (socket = receive_descriptor(kSupervisor)) >= 0;) {
            std::optional<Descriptor> files = broker_.is_running() ? broker_.open_channel() : Descriptor();
            if (!files) return;  // the next worker will have a new broker
            const pid_t child = broker_.is_running() && !files->is_open() ? -1 : key_.fork();
            if (child == 0) _exit(run_child(socket, std::move(*files)));
            files.reset();
            close(socket);
            if (setup_.serves_sessions) {
                if (!report(child)) return;
                continue;
            }
            const std::optional<pid_t> running = std::exchange(previous, child);
            if (running && !report_end_of(*running)) return;
        }
    }

private:
    static bool report(int number) {
        return write_fully(kSupervisor, {reinterpret_cast<const char*>(&number), sizeof(number)});
    }

    static bool report_end_of(pid_t child) {
        int status = -1;
        if (child > 0) waitpid(child, &status, 0);
        return report(status);
    }

    int run_child(int socket, Descriptor files) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != identity_) return kExitInternalError;
        close(kSupervisor);
        broker_.adopt(std::move(files));
        if (!decode(receive_message(socket).value_or(""), request_)) return kExitInternalError;
        // A session's time limit is for each run, and the kernel's would be for all together.
        Limits limits = request_.job.limits;
        limits.nanoseconds = setup_.serves_sessions ? kUnlimited : request_.trial.most_nanoseconds(limits);
        if (setup_.is_jailed) back_up_limits(limits);
        // Nothing is destroyed: that would only copy pages.
        Runner& runner = suits_request() ? *runner_ : make_new_runner();
        if (setup_.serves_sessions) serve_session(runner, request_.job, request_.trial, socket);
        reply_.result = runner.run();
        reply_.output = std::move(runner.trial_output());
        return write_fully(socket, encode(reply_)) ? 0 : kExitInternalError;
    }

    Runner& make_new_runner() {
        CodeSpace::take_back();  // the jail allows code in only one range, which the template may hold
        return *new Runner(request_.job, &request_.trial);
    }

    // A job that could tell the template from a new interpreter gets a new one.
    bool suits_request() const {
        const Job& job = request_.job;
        const auto is_module = [](const NamedFile& file) { return file.name.ends_with(".py"); };
        return job.profile.empty() && job.limits.memory >= kLeastMemoryForTemplate &&
               job.limits.memory <= memory_reserved_ && job.recursion_limit >= kLeastLevelsForTemplate &&
               std::ranges::none_of(request_.trial.files, is_module);
    }

    const WorkerSetup& setup_;
    const pid_t identity_ = getpid();
    ForkKey key_;
    FileBroker broker_;
    Request request_;
    Reply reply_;
    size_t memory_reserved_ = 0;
    std::unique_ptr<Runner> runner_;
};

// For good. It is empty on failure.
std::string_view map_file(int descriptor) {
    const auto size = static_cast<size_t>(lseek(descriptor, 0, SEEK_END));
    const void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    return bytes == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(bytes), size);
}

}  // namespace

int serve_as_worker() {
    // If the supervisor has died before this, its socket says so.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "fathom-worker");
    forget_inheritance();
    WorkerSetup setup;
    if (!decode(receive_message(kSupervisor).value_or(""), setup)) return kExitInternalError;
    if (setup.compiled_packages >= 0) setup.common.precompiled_files = map_file(receive_descriptor(kSupervisor));
    Template worker(setup);
    const std::string failure = worker.prepare();
    if (!write_fully(kSupervisor, encode(failure)) || !failure.empty()) return kExitInternalError;
    worker.serve();
    return 0;
}

}  // namespace fathom
