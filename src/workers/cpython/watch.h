// One trial on CPython, from its order to its verdict. The limits are kept here, outside the program's reach.
#pragma once

#include "workers/cpython/messages.h"
#include "workers/cpython/meter.h"
#include "workers/process_handle.h"

namespace fathom {

class Watch {
public:
    struct Ends {
        ProcessHandle process;
        Descriptor channel;
        // Closed if the child has the real ones.
        Descriptor output;
        Descriptor error;
        int server = -1;
        int cancellation = -1;
    };

    // A single run's output is passed on. Cancellation gives the verdict Interrupted.
    Watch(const Request& request, Ends ends, Meter& meter, bool is_single);

    // The child has gone when it returns.
    Reply run();
    bool has_ended_by_itself() const { return !is_stopped_; }

private:
    using Clock = std::chrono::steady_clock;
    using Message = std::vector<std::string>;

    // False once the child has ended.
    bool wait();
    void send_more();
    void read_streams();
    void read_stream(Descriptor& pipe, std::string& captured, int stream);
    void read_messages();
    void obey(const Message& message);
    void note_exception(const Message& message);
    void record_call(const std::string& text);
    // How much of it fits the output limit.
    size_t admit_output(size_t size);
    void check_limits();
    uint64_t spent_nanoseconds() { return meter_.cpu_nanoseconds() + meter_.nanoseconds_asleep(); }
    void stop(Verdict verdict);
    void send_signal(int signal) const;
    void conclude();
    void describe_crash(int signal);

    const Request& request_;
    Ends ends_;
    Meter& meter_;
    const bool is_single_;
    ChildMessages messages_;
    std::string unsent_;
    size_t sent_count_ = 0;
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
