// The caller's half of a session, whether the other half is in this process or in a jailed one.
// sessions/session_runner.h lists the messages.
#pragma once

#include <mutex>

#include "embedding/values.h"
#include "fathom/session.h"

namespace fathom::v1 {

class Transport {
public:
    virtual ~Transport() = default;

    // Before a run's first message. `time_limit` is in nanoseconds, if the run has one of its own.
    virtual void begin_run(std::optional<uint64_t> time_limit) = 0;
    // The answer lasts until the next call. Time between the calls of one run is not the program's. Throws Broken.
    virtual std::string_view exchange(std::string_view message) = 0;
    // From any thread.
    virtual void interrupt(uint64_t run_number) = 0;
    virtual size_t value_limit() const = 0;
};

class Session::State {
public:
    State(std::unique_ptr<Transport> transport, const SessionOptions& options);

    Result run(std::string_view code, const Inputs& inputs, const RunOptions& options);
    void add_function(const std::string& name, HostFunction function);
    void interrupt();
    bool ended() const;

private:
    void write_request(std::string_view code, const Inputs& inputs, const RunOptions& options);
    Result converse();
    void answer_call(const List& call);
    void write_exception(const std::string& type, const char* message);
    void write_halt(std::optional<uint64_t> limit);
    void begin_message(std::string_view kind);
    std::string_view finish_message();
    void end(std::string reason);

    const std::optional<uint64_t> call_limit_;

    // Held for a whole run. It guards the members up to the next mutex.
    std::recursive_mutex turn_;
    bool is_running_ = false;
    WireWriter writer_;
    uint64_t call_count_ = 0;
    bool is_halted_ = false;
    std::optional<Value> final_value_;

    // Only a run changes the transport or the number, so it may read them without this.
    mutable std::mutex mutex_;
    std::unique_ptr<Transport> transport_;  // null once the session has ended
    std::string ending_;
    uint64_t number_ = 0;
    std::map<std::string, std::shared_ptr<HostFunction>, std::less<>> functions_;
    std::vector<std::string> unannounced_;
};

}  // namespace fathom::v1
