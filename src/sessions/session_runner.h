// A session: an interpreter that runs one piece of code after another, and calls back for host functions.
//
// It answers each message with exactly one, and does no input or output itself, so the same code serves in a jailed
// process and in the caller's. Between messages the interpreter is suspended, threads and all. A stop drops its stacks
// and leaves its heap. Messages are lists, in the form of wire_format.h. Those marked * are stored in dumps.
//
// * ["run", number, nanoseconds, steps, wall nanoseconds, streams output, code, stdin, new functions, inputs]
//       A limit may be null, for the session's, and so may stdin. For the functions, see host_functions.cpp.
//
// During a run the session says one of these. `news` is null, or streams and their texts in turn.
//
//   ["call", ticket, name, arguments, keywords, waiter, news]    waiter: 0 the only thread, 1 the main one, 2 any other
//   ["wait", nanoseconds or null, news]                          no thread can run; it wants an answer within that time
//   ["output", news], ["cancel", ticket, news]                   notices
//   ["done", value, display, stdout, stderr, is output cut, steps, nanoseconds, peak memory, depth, ending, news]
//       `ending` is null, or [status, exit code, detail, missing module, exception type, message, line, unsupported].
//       A further `true` in it says that the session has ended, whatever the status.
//
// To the first three the caller replies with one of these. An answer may be for any open call, but not after a notice.
//
//   ["go"]
// * ["return", ticket, value]
// * ["raise", ticket, [family, arguments, message, attributes]]  see lib/internal/_fathom_session/tools.py
// * ["stop", ticket]                                             the run unwinds, and is a success
//   ["halt", limit]                                              at the limit on calls; with null, an interrupt
//
// These leave a run where it is, and may come at any time but after a notice.
//
//   ["pause"]                       <- ["paused", ...] as "done". The run's clocks stand still until it goes on.
//   ["listen", streams output]      <- ["reply", 0, null]
// * ["write", path, bytes]          <- ["reply", errno, null]
//   ["read", path], ["list"]        <- ["reply", errno, bytes or paths]
//   ["dump"]                        <- ["reply", errno, bytes]
//   ["load", number, bytes, nanoseconds, the settings that the dump must not change]    only as the first message
//                                   <- ["refused", why], or ["loaded", time limit, value limit, call limit, open calls]
//   ["sync", number]                <- ["synced", number]; or a run that is under way is interrupted, and says "done"
#pragma once

#include <atomic>

#include "sandbox/runner.h"
#include "sessions/caller_link.h"
#include "sessions/recovery.h"
#include "sessions/replay/recorded_folders.h"
#include "sessions/session_settings.h"

namespace fathom {

// Parts of "done" and "paused", which a session on CPython says too.
void begin_without_value(WireWriter& writer, std::string_view kind);
void write_ending(WireWriter& writer, const RunResult& result, bool ends_session = false);

class SessionRunner {
public:
    // The job and the trial are the runner's. All three must outlive this, and the runner must not have run.
    SessionRunner(Runner& runner, Job& job, Trial& trial, const SessionSettings& settings);
    SessionRunner(const SessionRunner&) = delete;
    SessionRunner& operator=(const SessionRunner&) = delete;
    ~SessionRunner();

    // The answer lasts until the next call.
    std::string_view answer(std::string_view message);
    // After a memory limit or a bug. It must get no further message.
    bool has_ended() const { return has_ended_; }
    // Stops any run up to this number, also one that has yet to begin. Safe in a signal handler.
    void interrupt(uint64_t number);
    void excuse_time(uint64_t nanoseconds) { vm_.excuse_time(nanoseconds); }
    void prepare_for_fork();

private:
    struct TimeSpent {
        uint64_t cpu_nanoseconds = 0;
        uint64_t nanoseconds_asleep = 0;
        uint64_t wall_nanoseconds_left = kUnlimited;
    };

    // ---- Messages and results (session_runner.cpp)

    bool is_running() const { return link_.state() != CallerLink::State::BetweenRuns; }
    // Stops the clocks of a run that is under way, until it goes on.
    void hold();
    // One that may change the session.
    std::string_view obey(std::string_view message);
    std::string_view proceed();
    std::string_view conclude(Stop stop);
    void describe_stop(Stop stop);
    void write_result(WireWriter& writer);
    void recover();
    std::string_view report_pause();
    int write_file(std::string_view message, std::string_view path, std::string_view contents);
    std::string_view read_file(std::string_view path);
    WireWriter& begin_reply(int result);
    std::string_view refuse(std::string_view reason);

    // ---- Inside Vm::run() (session_run.cpp)

    void take_turn();
    Status run_request();
    Status take_inputs();
    Status adopt_surroundings();
    void start_counting(uint64_t number, const Limits& limits, uint64_t wall_nanoseconds, bool streams_output);

    // ---- Settings, dumps and replays (session_dumps.cpp)

    void start_host();
    void record_beginning();
    bool replay_beginning();
    void publish_settings();
    bool adopt_settings(WireReader& reader);
    std::string_view dump();
    std::string_view load(WireReader& reader);
    void limit_paused_run();
    std::string replay();
    std::string end_replay(std::string_view ending);

    Runner& runner_;
    Vm& vm_;
    Job& job_;
    Trial& trial_;
    Limits usual_limits_;
    SessionSettings settings_;
    Recovery recovery_{vm_};
    CallerLink link_;
    RecordedFolders folders_{vm_, link_};

    WireReader request_;  // the rest of a "run" message
    WireWriter reply_;
    std::atomic<uint64_t> current_number_ = 0;  // zero while no run can be interrupted
    std::atomic<uint64_t> unwanted_number_ = 0;
    uint64_t run_count_ = 0;
    uint64_t wall_limit_ = kUnlimited;  // of this run
    uint32_t value_checksum_ = 0;
    std::optional<uint64_t> reached_call_limit_;
    std::optional<TimeSpent> held_;
    int error_of_first_files_ = 0;
    bool has_ended_ = false;

    // A dump brings its own, and the interpreter gets them with its next run.
    std::vector<std::string> package_folders_;
    std::vector<std::string> package_folders_in_use_;
    bool has_new_environment_ = false;
    uint64_t number_of_load_ = 0;
    size_t recorded_memory_limit_ = 0;
};

}  // namespace fathom
