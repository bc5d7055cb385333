// Warm workers, which run each test and each session in a jailed process of its own.
#pragma once

#include <future>

#include "fathom/session.h"

// The CMake package sets it to the installed command.
#ifndef FATHOM_COMMAND
#define FATHOM_COMMAND "fathom"
#endif

namespace fathom::v1 {

struct PoolOptions {
    size_t workers = 0;  // zero: one for each core that is allowed
    Environment environment = {};
    std::vector<std::string> preload = {};
    bool jail = true;
    // What the workers are started from: a path, or a name to look for in PATH. It must be of this library's version.
    std::string command = FATHOM_COMMAND;
    // A CPython, for the jobs that need what Fathom lacks: a path, or a name to look for in PATH.
    std::string python = {};
    std::optional<Engine> engine = {};  // for every job that names none
};

// A job that has been submitted. Dropping it does not stop the job.
struct Task {
    // get() throws Cancelled if the job was stopped first.
    std::future<Result> result;
    // Stops the job, also if it has begun.
    std::function<void()> cancel;
};

// Threads may share it. Destroying it stops its jobs, and ends its sessions.
class Pool {
public:
    // Throws Error for a wrong option, or if no worker can start.
    explicit Pool(const PoolOptions& options = {});
    Pool(Pool&& other) noexcept = default;
    Pool& operator=(Pool&& other) noexcept = default;

    size_t size() const;

    Result run(const Job& job) { return submit(job).result.get(); }
    Task submit(const Job& job);
    // From a line of `fathom batch`'s input to a line of its results.
    std::string run_json(std::string_view job);
    // Asks for jobs only as it needs them, until there is none, and hands on their results in order. Both functions are
    // called on this thread. If either throws, the jobs that are under way are stopped.
    void map(const std::function<std::optional<Job>()>& next_job, const std::function<void(Result)>& take_result);
    std::vector<Result> map(const std::vector<Job>& jobs);

    // It has a process of its own, and holds up no worker. Throws Error for a wrong option.
    Session session(const SessionOptions& options = {});
    // The session that gave this dump, by a replay that calls no host function. Throws DumpError.
    Session load(std::string_view dump, const SessionOptions& options = {},
                 double replay_seconds = kUsualReplaySeconds);

private:
    struct State;

    std::unique_ptr<Session::State> open_session(const SessionOptions& options);

    std::shared_ptr<State> state_;
};

}  // namespace fathom::v1
