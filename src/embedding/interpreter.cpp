// A session, and the tests of a job, in the caller's process.
#include "fathom/interpreter.h"

#include <future>

#include "base/clock.h"
#include "base/ticker.h"
#include "embedding/records.h"
#include "embedding/session_state.h"
#include "judging/batch.h"
#include "judging/batch_job.h"
#include "machine/errors.h"
#include "sessions/session_runner.h"

namespace fathom::v1 {
namespace {

// As a worker's child would have it. A helper's request has no grants of its own.
Request as_main_program(Request request, const BatchOptions& options) {
    const fathom::Job& common = options.setup.common;
    request.job.grants = common.grants;
    request.job.import_paths = common.import_paths;
    request.job.environment = common.environment;
    request.job.jit = common.jit;
    name_main_program(request.job);
    return request;
}

class LocalTransport final : public Transport {
public:
    LocalTransport(SessionJob job, BatchOptions options)
        : Transport(SessionBounds(job)),
          job_(std::move(job)),
          options_(std::move(options)),
          request_(as_main_program(job_.request, options_)),
          runner_(request_.job, &request_.trial),
          session_(runner_, request_.job, request_.trial, job_.settings) {
        job_.request.trial.files.clear();
    }

    void allow(uint64_t /*time_limit*/, size_t /*longest_message*/) override {}

    std::string_view exchange(std::string_view message) override {
        // The caller's own work is on the same clock. If it has moved to another thread, this moves to that one's
        // clock.
        session_.excuse_time(read_clock(CLOCK_THREAD_CPUTIME_ID) - answered_at_);
        const ThreadTicker::Watch watch(ticker_, runner_.budget());
        const std::string_view answer = session_.answer(message);
        answered_at_ = read_clock(CLOCK_THREAD_CPUTIME_ID);
        return answer;
    }

    void interrupt(uint64_t run_number) override { session_.interrupt(run_number); }
    std::unique_ptr<Transport> copy() override { return std::make_unique<LocalTransport>(job_, options_); }
    bool copies_state() const override { return false; }

private:
    SessionJob job_;
    BatchOptions options_;
    Request request_;
    Runner runner_;
    SessionRunner session_;
    uint64_t answered_at_ = read_clock(CLOCK_THREAD_CPUTIME_ID);
    ThreadTicker ticker_;
};

class LocalTrials final : public TrialRunner {
public:
    explicit LocalTrials(const BatchOptions& options) : options_(options) {}

    Reply run(const Request& given) override {
        const Request request = as_main_program(given, options_);
        const auto runner = std::make_unique<Runner>(request.job, &request.trial);
        const ThreadTicker::Watch watch(ticker_, runner->budget());
        RunResult result = runner->run();
        return {std::move(result), std::move(runner->trial_output())};
    }

private:
    const BatchOptions& options_;
    ThreadTicker ticker_;
};

std::unique_ptr<Session::State> open_session(const SessionOptions& options, const Environment& environment) {
    BatchOptions defaults = to_batch_options(environment);
    try {
        SessionJob job = read_session_job(to_json(options), defaults);
        std::ranges::copy(job.own_grants, std::back_inserter(defaults.setup.common.grants));
        auto transport = std::make_unique<LocalTransport>(std::move(job), std::move(defaults));
        return std::make_unique<Session::State>(std::move(transport), options);
    } catch (const BadRecord& error) {
        throw Error(error.what());
    }
}

std::string judge_here(std::string json, const Environment& environment) {
    const BatchOptions options = to_batch_options(environment);
    LocalTrials trials(options);
    JsonObject result;
    process_job({std::move(json), 1}, options, trials, result);
    return result.finish();
}

}  // namespace

Interpreter::Interpreter(const SessionOptions& options, const Environment& environment)
    : Session(open_session(options, environment)), environment_(environment) {}

Interpreter Interpreter::load(std::string_view dump, const SessionOptions& options, const Environment& environment,
                              double replay_seconds) {
    const std::vector<std::string> fixed = options_for_loading(options);
    Interpreter loaded(options, environment);
    loaded.state_->load(dump, replay_seconds, fixed);
    return loaded;
}

// Judging recurses as deep as the JSON goes, which the caller's stack may not allow. So it takes a thread.
Result Interpreter::run_job(const Job& job) const {
    return std::async(std::launch::async, [&] { return parse_result(judge_here(to_json(job), environment_)); }).get();
}

std::string Interpreter::run_json(std::string_view job) const {
    return std::async(std::launch::async, [&] { return judge_here(std::string(job), environment_); }).get();
}

}  // namespace fathom::v1
