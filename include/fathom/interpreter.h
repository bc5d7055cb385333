// An interpreter in this process. It has no jail: only the interpreter stands between a program and its host.
#pragma once

#include "fathom/session.h"

namespace fathom::v1 {

// It installs no signal handler, and shares nothing with any other. Programs run on stacks of its own, so the calling
// thread needs only 64 KiB.
class Interpreter : public Session {
public:
    // Throws Error for a wrong option.
    explicit Interpreter(const SessionOptions& options = {}, const Environment& environment = {});

    // As Pool::load(). Its fork() is such a replay too, since there is no process to copy.
    static Interpreter load(std::string_view dump, const SessionOptions& options = {},
                            const Environment& environment = {}, double replay_seconds = kUsualReplaySeconds);

    // These run and judge a job as a pool does. Each test gets a new interpreter, and this one is left as it is.
    Result run_job(const Job& job) const;
    // From a line of `fathom batch`'s input to a line of its results.
    std::string run_json(std::string_view job) const;

private:
    Environment environment_;
};

}  // namespace fathom::v1
