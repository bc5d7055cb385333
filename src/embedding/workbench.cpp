#include "embedding/workbench.h"

#include <utility>

namespace fathom::v1 {
namespace {

constexpr size_t kMostThreads = 64;

thread_local const Workbench* employer = nullptr;

}  // namespace

Outcome Outcome::of(uint64_t ticket, const HostFunction& function, const Call& call) {
    try {
        return {ticket, function(call.arguments, call.keywords)};
    } catch (...) {
        return {ticket, {}, std::current_exception()};
    }
}

Workbench::~Workbench() {
    {
        const std::lock_guard lock(mutex_);
        is_closing_ = true;
    }
    has_work_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void Workbench::start(uint64_t ticket, std::shared_ptr<const Tool> tool, const Call& call) {
    const std::lock_guard lock(mutex_);
    if (waiting_.size() >= idle_count_ && threads_.size() < kMostThreads) {
        threads_.emplace_back([this] { work(); });
        ++idle_count_;
    }
    waiting_.push_back({ticket, std::move(tool), call});
    has_work_.notify_one();
}

void Workbench::cancel(uint64_t ticket) {
    const std::lock_guard lock(mutex_);
    std::erase_if(waiting_, [&](const Work& each) { return each.ticket == ticket; });
}

void Workbench::work() {
    employer = this;
    std::unique_lock lock(mutex_);
    for (;; ++idle_count_) {
        has_work_.wait(lock, [&] { return is_closing_ || !waiting_.empty(); });
        if (is_closing_) return;
        --idle_count_;
        const Work work = std::move(waiting_.front());
        waiting_.pop_front();
        lock.unlock();
        Outcome outcome = Outcome::of(work.ticket, work.tool->function, work.call);
        lock.lock();
        finished_.push_back(std::move(outcome));
        has_news_.notify_one();
    }
}

std::optional<Outcome> Workbench::wait_until(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    has_news_.wait_until(lock, deadline, [&] { return is_woken_ || !finished_.empty(); });
    if (std::exchange(is_woken_, false) || finished_.empty()) return std::nullopt;
    Outcome outcome = std::move(finished_.front());
    finished_.pop_front();
    return outcome;
}

void Workbench::wake() {
    const std::lock_guard lock(mutex_);
    is_woken_ = true;
    has_news_.notify_one();
}

bool Workbench::is_calling() const { return employer == this; }

}  // namespace fathom::v1
