// Where host functions run that the thread of run() does not call itself.
#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "fathom/session.h"

namespace fathom::v1 {

struct Outcome {
    uint64_t ticket = 0;
    Value value = {};
    std::exception_ptr failure = {};

    static Outcome of(uint64_t ticket, const HostFunction& function, const Call& call);
};

class Workbench {
public:
    using Clock = std::chrono::steady_clock;

    Workbench() = default;
    Workbench(const Workbench&) = delete;
    Workbench& operator=(const Workbench&) = delete;
    // Waits for the functions that have begun.
    ~Workbench();

    void start(uint64_t ticket, std::shared_ptr<const Tool> tool, const Call& call);
    // One that has begun goes on.
    void cancel(uint64_t ticket);
    // Nothing at the deadline, or after wake().
    std::optional<Outcome> wait_until(Clock::time_point deadline);
    void wake();
    // Whether this thread works for one of its host functions.
    bool is_calling() const;

private:
    struct Work {
        uint64_t ticket;
        std::shared_ptr<const Tool> tool;
        Call call;
    };

    void work();

    std::mutex mutex_;
    std::condition_variable has_work_;
    std::condition_variable has_news_;
    std::deque<Work> waiting_;
    std::deque<Outcome> finished_;
    std::vector<std::thread> threads_;
    size_t idle_count_ = 0;
    bool is_woken_ = false;
    bool is_closing_ = false;
};

}  // namespace fathom::v1
