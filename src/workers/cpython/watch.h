// One trial on CPython, from its order to its verdict. The limits are kept here, outside the program's reach.
#pragma once

#include "workers/cpython/child_ends.h"
#include "workers/cpython/meter.h"

namespace fathom {

class Watch {
public:
    // A single run's output is passed on. Cancellation gives the verdict Interrupted.
    Watch(const Request& request, ChildEnds ends, Meter& meter, bool is_single);

    // The child has gone when it returns.
    Reply run();
    bool has_ended_by_itself() const { return !is_stopped_; }

private:
    using Clock = std::chrono::steady_clock;

    // False once the child has ended.
    bool wait();
    void read_streams();
    void read_messages();
    void obey(const ChildMessage& message);
    void record_call(const std::string& text);
    // How much of it fits the output limit.
    size_t admit_output(size_t size);
    void check_limits();
    uint64_t spent_nanoseconds() { return meter_.cpu_nanoseconds() + meter_.nanoseconds_asleep(); }
    void stop(Verdict verdict);
    void send_signal(int signal) const;
    void conclude();

    const Request& request_;
    ChildEnds ends_;
    Meter& meter_;
    const bool is_single_;
    ChildMessages messages_;
    Reply reply_;

    // These two grow with each call that is recorded.
    uint64_t time_limit_;
    size_t output_limit_;
    size_t output_size_ = 0;

    Clock::time_point next_sample_ = Clock::now() + Meter::kInterval;
    Clock::time_point deadline_;
    bool is_stopped_ = false;
    std::string stop_site_;
    std::optional<int> exit_code_;  // as the child has told it
    bool has_raised_memory_error_ = false;
};

}  // namespace fathom
