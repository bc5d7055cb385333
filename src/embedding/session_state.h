// The caller's half of a session. sessions/session_runner.h lists the messages.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "embedding/messages.h"
#include "embedding/transport.h"

namespace fathom::v1 {

class Session::State {
public:
    State(std::unique_ptr<Transport> transport, const SessionOptions& options);

    // ---- Runs (session_runs.cpp)

    Result run(std::string_view code, const Inputs& inputs, const RunOptions& options);
    Result resume(Outcome outcome, const OutputHandler& on_output);
    std::optional<Call> paused_call();
    void add_tool(const std::string& name, Tool tool);
    void interrupt();
    bool ended() const;

    // ---- Requests (session_requests.cpp)

    std::unique_ptr<State> fork();
    std::string dump();
    void load(std::string_view dump, double replay_seconds, const std::vector<std::string>& fixed_options);
    void write_file(const std::string& path, std::string_view contents);
    std::string read_file(const std::string& path);
    std::vector<std::string> list_files();

private:
    using Floor = std::unique_lock<std::recursive_mutex>;

    // `begin` writes the first message.
    Result converse(const std::function<void()>& begin);
    std::optional<Result> hear(List message, Floor& floor);
    Result finish(List& message);
    void write_request(std::string_view code, const Inputs& inputs, const RunOptions& options);
    void accept_call(const List& message);
    void await_answer(uint64_t nanoseconds, Floor& floor);
    // These two give false, and write nothing, if the call has paused.
    bool call_here(uint64_t ticket);
    bool conclude_call(const Outcome& outcome);
    void drop_call(uint64_t ticket);
    void abandon_run();
    void allow_run();
    std::shared_ptr<const Tool> find_tool(const std::string& name) const;
    void require_transport() const;
    void refuse_on_cpython(const char* feature) const;
    void end(std::string reason);

    // Gives what `ask` gives. It throws SessionEnded in place of Broken.
    template <class Ask>
    auto request(const Ask& ask);
    // The payload of the reply to what `write` writes. Throws std::system_error.
    template <class T>
    T ask_for(const std::string& subject, const std::function<void()>& write);

    // Held for a whole run.
    std::recursive_mutex turn_;
    // A run lets go of this while it waits for host functions. It guards the members up to the next mutex.
    std::recursive_mutex floor_;
    bool is_running_ = false;
    bool is_telling_news_ = false;
    WireWriter writer_;
    uint64_t time_limit_ = 0;  // of the run
    OutputHandler on_output_;
    uint64_t call_count_ = 0;
    bool is_halted_ = false;
    std::optional<Value> final_value_;
    // Each open call is also running, deferred or paused.
    std::map<uint64_t, Call> open_;
    std::set<uint64_t> running_;
    std::optional<uint64_t> deferred_;
    std::deque<uint64_t> paused_;
    bool is_paused_ = false;

    // Only one who has the floor changes the transport or the number, and so may read them without this.
    mutable std::mutex mutex_;
    std::unique_ptr<Transport> transport_;  // null once the session has ended
    std::string ending_;
    uint64_t number_ = 0;
    std::atomic<uint64_t> interrupted_number_ = kNoLimit;
    std::map<std::string, std::shared_ptr<const Tool>, std::less<>> tools_;
    std::set<std::string> unannounced_;

    Workbench workbench_;  // last, since its threads may use the rest
};

}  // namespace fathom::v1
