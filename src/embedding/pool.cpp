// The library's Pool: the pool of workers that the Python package has too, with its threads in the caller's process.
#include "fathom/pool.h"

#include <atomic>
#include <deque>

#include "embedding/jailed_transport.h"
#include "embedding/records.h"
#include "embedding/session_state.h"
#include "machine/errors.h"
#include "pools/worker_pool.h"
#include "workers/compiled_packages.h"

namespace fathom::v1 {
namespace {

// The job's line of results becomes a T on the worker's thread.
template <class T>
WorkerPool::Delivery fulfil(std::future<T>& future, T (*convert)(std::string_view)) {
    const auto promise = std::make_shared<std::promise<T>>();
    future = promise->get_future();
    return [promise, convert](const std::optional<std::string>& line) {
        try {
            if (!line) throw Cancelled("the job was stopped before it had a result");
            promise->set_value(convert(*line));
        } catch (const std::exception&) {
            promise->set_exception(std::current_exception());
        }
    };
}

// The jobs of one map() that have been started and not yet handed on.
class Window {
public:
    explicit Window(WorkerPool& workers) : workers_(workers) {}
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window() {
        for (auto ticket = tickets_.rbegin(); ticket != tickets_.rend(); ++ticket) workers_.cancel(*ticket);
    }

    bool empty() const { return tickets_.empty(); }

    void start(WorkerPool::Ticket ticket, const Job& job) {
        Line line{to_json(job), ++line_count_};
        tickets_.push_back(ticket);
        workers_.submit(ticket, std::move(line), [ticket, inbox = inbox_](std::optional<std::string> reply) {
            const std::lock_guard lock(inbox->mutex);
            inbox->bytes += weight_of(reply);
            inbox->replies.emplace(ticket, std::move(reply));
            inbox->has_news.notify_one();
        });
    }

    // Waits until the oldest job has a result, or else until there is room for another job, if there may be one.
    std::optional<Result> wait(bool has_more_jobs) {
        std::unique_lock lock(inbox_->mutex);
        const auto has_oldest = [&] { return !empty() && inbox_->replies.contains(tickets_.front()); };
        const auto wants_job = [&] {
            const size_t most_running = kJobsPerWorker * workers_.size();
            return has_more_jobs && tickets_.size() - inbox_->replies.size() < most_running &&
                   inbox_->bytes < kMostWaitingBytes && (!has_oldest() || tickets_.size() < 2 * most_running);
        };
        inbox_->has_news.wait(lock, [&] { return has_oldest() || wants_job(); });
        if (wants_job()) return std::nullopt;
        const std::optional<std::string> reply = std::move(inbox_->replies.extract(tickets_.front()).mapped());
        inbox_->bytes -= weight_of(reply);
        lock.unlock();
        tickets_.pop_front();
        if (!reply) throw Cancelled("the pool was closed before the jobs had ended");
        return parse_result(*reply);
    }

private:
    static constexpr size_t kJobsPerWorker = 4;
    // How far the others may run ahead of a slow job.
    static constexpr size_t kMostWaitingBytes = size_t{64} << 20;

    struct Inbox {
        std::mutex mutex;
        std::condition_variable has_news;
        std::map<WorkerPool::Ticket, std::optional<std::string>> replies;
        size_t bytes = 0;
    };

    static size_t weight_of(const std::optional<std::string>& reply) { return reply ? reply->size() : 0; }

    WorkerPool& workers_;
    std::shared_ptr<Inbox> inbox_ = std::make_shared<Inbox>();
    std::deque<WorkerPool::Ticket> tickets_;
    size_t line_count_ = 0;
};

}  // namespace

struct Pool::State {
    State(Descriptor packages, BatchOptions options)
        : compiled_packages(std::move(packages)), workers(std::move(options)) {}

    Descriptor compiled_packages;
    WorkerPool workers;
    std::atomic<WorkerPool::Ticket> last_ticket = 0;
};

Pool::Pool(const PoolOptions& options) {
    BatchOptions batch = to_batch_options(options.environment);
    batch.worker_count = options.workers;
    WorkerSetup& setup = batch.setup;
    setup.is_jailed = options.jail;
    setup.preloads = options.preload;
    setup.command = options.command;
    batch.python = options.python;
    if (options.engine)
        setup.common.engine = options.engine == Engine::Fathom ? fathom::Engine::Fathom : fathom::Engine::CPython;
    try {
        find_cpython(batch);
        setup.compiled_packages = compile_packages(setup.common.import_paths);
        state_ = std::make_shared<State>(Descriptor(setup.compiled_packages), batch);
    } catch (const UsageError& error) {
        throw Error(error.what());
    }
}

size_t Pool::size() const { return state_->workers.size(); }

Task Pool::submit(const Job& job) {
    const WorkerPool::Ticket ticket = ++state_->last_ticket;
    Task task;
    task.cancel = [ticket, pool = std::weak_ptr(state_)] {
        if (const std::shared_ptr<State> state = pool.lock()) state->workers.cancel(ticket);
    };
    state_->workers.submit(ticket, {to_json(job), 1}, fulfil(task.result, parse_result));
    return task;
}

std::string Pool::run_json(std::string_view job) {
    std::future<std::string> line;
    const auto copy = [](std::string_view text) { return std::string(text); };
    state_->workers.submit(++state_->last_ticket, {std::string(job), 1}, fulfil(line, +copy));
    return line.get();
}

void Pool::map(const std::function<std::optional<Job>()>& next_job, const std::function<void(Result)>& take_result) {
    Window window(state_->workers);
    for (bool has_more_jobs = true; has_more_jobs || !window.empty();) {
        if (std::optional<Result> result = window.wait(has_more_jobs)) {
            take_result(std::move(*result));
        } else if (const std::optional<Job> job = next_job()) {
            window.start(++state_->last_ticket, *job);
        } else {
            has_more_jobs = false;
        }
    }
}

std::vector<Result> Pool::map(const std::vector<Job>& jobs) {
    std::vector<Result> results;
    auto next = jobs.begin();
    map([&] { return next != jobs.end() ? std::optional(*next++) : std::nullopt; },
        [&](Result result) { results.push_back(std::move(result)); });
    return results;
}

std::unique_ptr<Session::State> Pool::open_session(const SessionOptions& options) {
    auto [ours, theirs] = make_channel();
    const auto opened = std::make_shared<std::promise<std::unique_ptr<SessionProcess>>>();
    auto process = opened->get_future();
    state_->workers.open_session(to_json(options), std::move(theirs), [opened](auto given, const std::string& failure) {
        given ? opened->set_value(std::move(given)) : opened->set_exception(std::make_exception_ptr(Error(failure)));
    });
    return std::make_unique<Session::State>(make_jailed_transport(std::move(ours), process.get()), options);
}

Session Pool::session(const SessionOptions& options) { return Session(open_session(options)); }

Session Pool::load(std::string_view dump, const SessionOptions& options, double replay_seconds) {
    const std::vector<std::string> fixed = options_for_loading(options);
    std::unique_ptr<Session::State> session = open_session(options);
    session->load(dump, replay_seconds, fixed);
    return Session(std::move(session));
}

}  // namespace fathom::v1
