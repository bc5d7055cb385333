// A session on CPython, as its caller sees it: it speaks the protocol of sessions/session_runner.h for a SessionChild.
// The limits are kept here, outside the program's reach.
//
// The child's threads are real, and go on while the caller thinks. So what they say waits here for its turn.
#pragma once

#include <deque>
#include <set>

#include "base/budget.h"
#include "sessions/packet_channel.h"
#include "sessions/session_output.h"
#include "workers/cpython/session_child.h"
#include "workers/cpython/session_control.h"

namespace fathom {

// One thread must do everything with it.
class SessionRelay final : SessionChild::Listener {
public:
    // Throws UsageError or Cancelled. The CPython and the control must outlive it.
    SessionRelay(const CPython& cpython, const Request& request, const SessionSettings& settings,
                 const std::vector<Grant>& own_grants, Descriptor channel, const SessionControl& control);

    // Until the caller has gone. Throws Cancelled.
    void serve();

private:
    using Clock = std::chrono::steady_clock;

    struct Run {
        uint64_t number = 0;
        uint64_t time_limit = kUnlimited;
        uint64_t wall_limit = kUnlimited;
        uint64_t cpu_at_start = 0;
        uint64_t nanoseconds_asleep = 0;
        Clock::time_point start = Clock::now();  // a pause moves it
        std::optional<Clock::time_point> paused_at;
        uint64_t output_size = 0;
        std::set<uint64_t> open_calls;
        bool has_stop_answer = false;
        std::optional<ChildMessage> done;
        size_t late_request_count = 0;  // since then
        RunResult result;

        // Once it is being stopped. The detail still lacks the place.
        std::optional<RunResult> stop;
        uint64_t spent_at_stop = 0;
        uint64_t signal_count = 0;
    };

    // ---- The caller's messages and their answers (session_relay.cpp)

    // False if it is out of place.
    bool obey(std::string_view message);
    bool steer(std::string_view kind, WireReader& reader, std::string_view message);
    void serve_files(std::string_view kind, WireReader& reader);
    void begin_reply(int error);
    void find_answer();
    bool pass_on(const ChildMessage& request);
    void conclude();
    void write_result(const RunResult& result, bool is_last);
    bool copy_items(std::string_view list, size_t count);
    void send_answer();

    // ---- A run and its limits (session_limits.cpp)

    void begin_run(WireReader& reader, std::string_view message);
    void hear(ChildMessage message) override;
    void print(int stream, std::string_view bytes) override;
    void keep_limits();
    uint64_t spent_nanoseconds();
    void stop(Verdict verdict, const Limits& limits = {}, std::string_view manner = {});
    void stop_at_call_limit(uint64_t limit);
    void drop_calls();
    RunResult find_result();

    const Limits limits_;
    const SessionSettings settings_;
    const SessionControl& control_;
    const int socket_;
    PacketChannel channel_;
    WireWriter writer_;
    std::string_view answer_;
    std::string_view unsent_;  // the rest of it
    bool owes_answer_ = false;
    Clock::time_point last_answer_;
    bool has_told_ending_ = false;

    Budget unused_budget_{{}};  // the output is never given more than it may keep
    SessionOutput output_{unused_budget_};
    std::optional<Run> run_;
    uint64_t known_nanoseconds_asleep_ = 0;
    std::deque<ChildMessage> requests_;  // calls and cancellations that the caller has yet to hear of
    size_t weight_of_requests_ = 0;
    SessionChild child_;  // last, since it speaks to the rest
};

}  // namespace fathom
