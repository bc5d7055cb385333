// See worker_pool.h.
#include "pools/worker_pool.h"

#include <sys/eventfd.h>

#include <charconv>
#include <future>

#include "judging/batch.h"
#include "machine/errors.h"
#include "workers/cpython/session_relay.h"
#include "workers/supervisor/capacity.h"

namespace fathom {
namespace {

// Signals are the host program's business, and a write to a worker that has died must not raise one.
std::thread start_thread(std::function<void()> body) {
    return std::thread([body = std::move(body)] {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        body();
    });
}

std::string spell_key(uint64_t key) {
    char digits[16];
    return {digits, std::to_chars(digits, std::end(digits), key, 16).ptr};
}

}  // namespace

SessionProcess::SessionProcess(ProcessHandle process, const SessionJob& job, std::shared_ptr<SessionWorker> worker)
    : bounds(job),
      fork_key(spell_key(worker->process.fork_key())),
      process_(std::move(process)),
      own_worker_(job.own_grants.empty() ? nullptr : std::move(worker)) {}

SessionProcess::SessionProcess(const SessionJob& job, std::shared_ptr<SessionControl> control)
    : bounds(job), control_(std::move(control)) {}

SessionProcess::SessionProcess(ProcessHandle process, const SessionProcess& original)
    : bounds(original.bounds),
      fork_key(original.fork_key),
      process_(std::move(process)),
      own_worker_(original.own_worker_) {}

void SessionProcess::interrupt(uint64_t run_number) const {
    control_ ? control_->interrupt(run_number) : process_.send_signal(interrupt_signal(), run_number);
}

void SessionProcess::kill() const { control_ ? control_->cancel() : process_.send_signal(SIGKILL); }

std::string describe_internal_error(const std::string& detail) {
    RunResult failure;
    failure.verdict = Verdict::InternalError;
    failure.exit_code = kExitInternalError;
    failure.detail = detail;
    return to_json(failure);
}

WorkerPool::WorkerPool(BatchOptions options, const BegunJobs* begun)
    : options_(std::move(options)), size_(count_workers(options_)), begun_(begun) {
    const auto started = std::make_shared<std::promise<void>>();
    std::future<void> outcome = started->get_future();
    add_seat([started](const std::exception_ptr& failure) {
        failure != nullptr ? started->set_exception(failure) : started->set_value();
    });
    try {
        outcome.get();
    } catch (...) {
        close();
        throw;
    }
}

void WorkerPool::add_seat(std::function<void(std::exception_ptr)> report_start) {
    std::list<Seat> added(1);
    Seat& seat = added.front();
    seat.number = seats_.size();
    seat.cancellation = Descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (!seat.cancellation.is_open()) throw UsageError(with_reason("can't start a worker"));
    seat.thread = start_thread([this, &seat, report_start = std::move(report_start)] {
        std::optional<Router> worker;
        std::exception_ptr failure;
        try {
            worker.emplace(options_, seat.cancellation.number());
        } catch (const std::exception&) {
            failure = std::current_exception();  // its first job tries again, and reports it
        }
        if (report_start) report_start(failure);
        run_jobs(seat, worker);
    });
    seats_.splice(seats_.end(), added);
}

void WorkerPool::submit(Ticket ticket, Line job, Delivery delivery) {
    std::unique_lock lock(mutex_);
    if (is_closed_) {
        lock.unlock();
        return delivery(std::nullopt);
    }
    jobs_.emplace(ticket, WaitingJob{std::move(job), std::move(delivery)});
    try {
        if (seats_.size() < std::min(size_, running_count_ + jobs_.size())) add_seat(nullptr);
    } catch (const std::runtime_error&) {
        // The machine allows no more. The workers that there are will get to the job.
    }
    lock.unlock();
    has_job_.notify_one();
}

void WorkerPool::cancel(Ticket ticket) {
    std::unique_lock lock(mutex_);
    for (const Seat& seat : seats_) {
        if (seat.running == ticket) eventfd_write(seat.cancellation.number(), 1);
    }
    const auto waiting = jobs_.extract(ticket);
    lock.unlock();
    if (waiting) waiting.mapped().delivery(std::nullopt);
}

void WorkerPool::run_jobs(Seat& seat, std::optional<Router>& worker) {
    for (;;) {
        std::unique_lock lock(mutex_);
        has_job_.wait(lock, [&] { return is_closed_ || !jobs_.empty(); });
        if (is_closed_) return;
        const auto job = jobs_.extract(jobs_.begin());
        seat.running = job.key();
        ++running_count_;
        lock.unlock();

        if (begun_ != nullptr) begun_->note(seat.number, job.key());
        std::optional<std::string> result = run_job(job.mapped().line, seat, worker);

        lock.lock();
        seat.running.reset();
        --running_count_;
        eventfd_t ignored = 0;
        eventfd_read(seat.cancellation.number(), &ignored);
        lock.unlock();
        job.mapped().delivery(std::move(result));
    }
}

std::optional<std::string> WorkerPool::run_job(const Line& line, const Seat& seat,
                                               std::optional<Router>& worker) const {
    try {
        if (!worker) worker.emplace(options_, seat.cancellation.number());
        JsonObject result;
        process_job(line, options_, *worker, result);
        return result.finish();
    } catch (const Cancelled&) {
        return std::nullopt;
    } catch (const std::exception& error) {
        return describe_internal_error(std::string("The job could not be run: ") + error.what() + ".");
    }
}

void WorkerPool::open_session(std::string job, Descriptor channel, SessionDelivery delivery) {
    std::unique_lock lock(mutex_);
    if (is_closed_) {
        lock.unlock();
        return delivery(nullptr, "the pool is closed");
    }
    if (!session_thread_.joinable()) session_thread_ = start_thread([this] { open_sessions(); });
    sessions_.push_back({std::move(job), std::move(channel), std::move(delivery)});
    has_session_.notify_one();
}

// Sessions are children of a further worker, so they hold up no job, and a cancelled job takes none with it.
void WorkerPool::open_sessions() {
    WorkerSetup setup = options_.setup;
    setup.serves_sessions = true;
    std::shared_ptr<SessionWorker> common_worker;
    for (;;) {
        std::unique_lock lock(mutex_);
        has_session_.wait(lock, [&] { return is_closed_ || !sessions_.empty(); });
        if (is_closed_) return;
        WaitingSession waiting = std::move(sessions_.front());
        sessions_.pop_front();
        lock.unlock();

        std::unique_ptr<SessionProcess> process;
        std::string failure;
        try {
            SessionJob job = read_session_job(waiting.job, options_);
            if (job.request.job.engine == Engine::CPython) {
                open_on_cpython(std::move(job), waiting);
                continue;
            }
            job.request.job.handover = {};  // what its earlier runs did could not be taken back
            std::shared_ptr<SessionWorker> worker = job.own_grants.empty() ? common_worker : nullptr;
            if (!worker) {
                WorkerSetup own_setup = setup;
                std::ranges::copy(job.own_grants, std::back_inserter(own_setup.common.grants));
                worker = std::make_shared<SessionWorker>(std::move(own_setup));
            }
            if (job.own_grants.empty()) common_worker = worker;
            ProcessHandle handle = worker->process.open_session(job.request, job.settings, waiting.channel.number());
            process = std::make_unique<SessionProcess>(std::move(handle), job, std::move(worker));
        } catch (const std::exception& error) {
            failure = error.what();
        }
        waiting.channel.close();
        waiting.delivery(std::move(process), failure);
    }
}

// Its server takes seconds to start, so even that is left to its own thread.
void WorkerPool::open_on_cpython(SessionJob job, WaitingSession& waiting) {
    cpython_sessions_.remove_if([](CPythonSession& session) {
        if (session.control->is_over) session.thread.join();
        return !session.thread.joinable();
    });
    const auto control = std::make_shared<SessionControl>();
    const auto channel = std::make_shared<Descriptor>(std::move(waiting.channel));
    const auto serve = [this, control, channel, job = std::move(job), delivery = waiting.delivery] {
        bool is_open = false;
        try {
            SessionRelay relay(*options_.cpython, job.request, job.settings, job.own_grants, std::move(*channel),
                               *control);
            is_open = true;
            delivery(std::make_unique<SessionProcess>(job, control), "");
            relay.serve();
        } catch (const Cancelled&) {
            if (!is_open) delivery(nullptr, "the pool is closed");
        } catch (const std::exception& error) {
            if (!is_open) delivery(nullptr, error.what());
        }
        control->is_over = true;
    };
    cpython_sessions_.push_back({control, start_thread(serve)});
}

void WorkerPool::close() {
    const std::lock_guard closing(closing_mutex_);
    {
        const std::lock_guard lock(mutex_);
        if (std::exchange(is_closed_, true)) return;
        for (const Seat& seat : seats_) eventfd_write(seat.cancellation.number(), 1);
    }
    has_job_.notify_all();
    has_session_.notify_all();
    for (Seat& seat : seats_) seat.thread.join();
    if (session_thread_.joinable()) session_thread_.join();
    for (const CPythonSession& session : cpython_sessions_) session.control->cancel();
    for (CPythonSession& session : cpython_sessions_) session.thread.join();

    std::unique_lock lock(mutex_);
    const std::map<Ticket, WaitingJob> jobs = std::exchange(jobs_, {});
    const std::list<WaitingSession> sessions = std::exchange(sessions_, {});
    lock.unlock();
    for (const auto& [ticket, job] : jobs) job.delivery(std::nullopt);
    for (const WaitingSession& session : sessions) session.delivery(nullptr, "the pool is closed");
}

}  // namespace fathom
