// Warm workers that take jobs from any thread, for the Python package and the C++ library.
#pragma once

#include <condition_variable>
#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "judging/batch_job.h"
#include "pools/begun_jobs.h"
#include "pools/session_bounds.h"
#include "workers/cpython/router.h"
#include "workers/cpython/session_control.h"

namespace fathom {

// The parent of sessions. One that has grants of its own has its own, so that the kernel holds it to them.
struct SessionWorker {
    explicit SessionWorker(WorkerSetup given) : setup(std::move(given)), process(setup) {}

    const WorkerSetup setup;
    WorkerProcess process;
};

// A session's process, which dies with this object.
class SessionProcess {
public:
    SessionProcess(ProcessHandle process, const SessionJob& job, std::shared_ptr<SessionWorker> worker);
    // One on CPython, which a thread of the pool looks after.
    SessionProcess(const SessionJob& job, std::shared_ptr<SessionControl> control);
    // A fork of `original`.
    SessionProcess(ProcessHandle process, const SessionProcess& original);
    SessionProcess(const SessionProcess&) = delete;
    SessionProcess& operator=(const SessionProcess&) = delete;
    ~SessionProcess() { kill(); }

    void interrupt(uint64_t run_number) const;
    void kill() const;

    const SessionBounds bounds;
    const std::string fork_key;

private:
    ProcessHandle process_;
    std::shared_ptr<SessionWorker> own_worker_;
    std::shared_ptr<SessionControl> control_;
};

class WorkerPool {
public:
    // The caller chooses it, and uses none twice.
    using Ticket = uint64_t;
    // It gets a line of results, without a newline; or nothing, if the job was cancelled. It must not throw.
    using Delivery = std::function<void(std::optional<std::string>)>;
    // It gets the process, or else null and the reason.
    using SessionDelivery = std::function<void(std::unique_ptr<SessionProcess>, const std::string&)>;

    // Starts one worker, and others as they are needed. Throws UsageError if it cannot. `begun` must outlive it.
    explicit WorkerPool(BatchOptions options, const BegunJobs* begun = nullptr);
    WorkerPool(const WorkerPool&) = delete;
    WorkerPool& operator=(const WorkerPool&) = delete;
    ~WorkerPool() { close(); }

    size_t size() const { return size_; }
    // Jobs start in the order of their tickets. A delivery is made once, on any thread.
    void submit(Ticket ticket, Line job, Delivery delivery);
    void cancel(Ticket ticket);
    // `job` is as read_session_job() takes it. The session talks on `channel`, a SOCK_SEQPACKET socket.
    void open_session(std::string job, Descriptor channel, SessionDelivery delivery);
    // Cancels every job, ends every session, and waits for the workers. What comes later is cancelled at once.
    void close();

private:
    struct WaitingJob {
        Line line;
        Delivery delivery;
    };
    struct WaitingSession {
        std::string job;
        Descriptor channel;
        SessionDelivery delivery;
    };
    // A worker dies with the thread that started it, so each has a thread for life.
    struct Seat {
        size_t number = 0;
        std::thread thread;
        Descriptor cancellation;
        std::optional<Ticket> running;
    };
    struct CPythonSession {
        std::shared_ptr<SessionControl> control;
        std::thread thread;
    };

    void add_seat(std::function<void(std::exception_ptr)> report_start);
    void run_jobs(Seat& seat, std::optional<Router>& worker);
    std::optional<std::string> run_job(const Line& line, const Seat& seat, std::optional<Router>& worker) const;
    void open_sessions();
    void open_on_cpython(SessionJob job, WaitingSession& waiting);

    const BatchOptions options_;
    const size_t size_;
    const BegunJobs* const begun_;

    std::mutex closing_mutex_;
    std::mutex mutex_;
    std::condition_variable has_job_;
    std::condition_variable has_session_;
    std::map<Ticket, WaitingJob> jobs_;
    std::list<WaitingSession> sessions_;
    std::list<Seat> seats_;
    std::thread session_thread_;
    std::list<CPythonSession> cpython_sessions_;  // that thread's, until it has been joined
    size_t running_count_ = 0;
    bool is_closed_ = false;
};

// The result of a job that failed through no fault of its own.
std::string describe_internal_error(const std::string& detail);

}  // namespace fathom
