// A session: an interpreter that runs one piece of code after another, and calls back for host functions.
//
// It answers each message with exactly one, and does no input or output itself, so the same code serves in a jailed
// process and in the caller's. Messages are lists, in the form of wire_format.h:
//
//   ["run", number, nanoseconds, steps, code, stdin, functions, inputs]       the two limits and stdin may be null
//        <- ["call", name, arguments, keywords], which one of these three answers:
//             ["return", value]
//             ["raise", built-in base class, class name, arguments, message]
//             ["halt", limit]    ends the run: at the limit on calls, or if that is null, as a success
//        <- ["done", value, stdout, stderr, steps, nanoseconds, peak memory, depth, is output cut, ending]
//           `ending` is null, or [status, exit code, detail, missing module, exception type, message, line]
//   ["sync", number] abandons any run that waits for a host function.  <- ["synced", number]
//
// Between messages the interpreter is suspended, threads and all. A stop drops its stacks and leaves its heap.
#pragma once

#include <atomic>

#include "sandbox/runner.h"
#include "sessions/recovery.h"
#include "sessions/session_settings.h"
#include "sessions/wire_format.h"

namespace fathom {

struct ThreadState;

class SessionRunner {
public:
    // The job and the trial are the runner's. All three must outlive this, and the runner must not have run.
    SessionRunner(Runner& runner, Job& job, Trial& trial, const SessionSettings& settings);
    SessionRunner(const SessionRunner&) = delete;
    SessionRunner& operator=(const SessionRunner&) = delete;
    ~SessionRunner() { runner_.host_.finish(); }

    // The message is trusted. The answer lasts until the next call.
    std::string_view answer(std::string_view message);
    // After a memory limit or a bug. It must get no further message.
    bool has_ended() const { return has_ended_; }
    // Stops any run up to this number, also one that has yet to begin. Safe in a signal handler.
    void interrupt(uint64_t number);
    void excuse_time(uint64_t nanoseconds) { vm_.excuse_time(nanoseconds); }

    // For the program's side of a host function.
    Result<Value> call_host(Str& name, Values arguments, const Keywords& keywords);

private:
    void proceed();
    void conclude(Stop stop);
    void write_result();
    void recover();
    void abandon_call();

    // These run inside Vm::run().
    void take_turn();
    Status run_request();
    Status take_inputs();
    void start_counting(uint64_t number, const Limits& limits);
    Status begin_message(std::string_view kind);
    Status write_value(Value value);
    Status write_call(Str& name, Values arguments, const Keywords& keywords);

    Runner& runner_;
    Vm& vm_;
    Job& job_;
    Trial& trial_;
    const Limits usual_limits_;
    const size_t value_limit_;
    Recovery recovery_{vm_};

    std::string_view kind_;  // of the message that is being answered; the reader has the rest
    WireReader reader_;
    WireWriter writer_;
    const ThreadState* writing_thread_ = nullptr;
    std::atomic<uint64_t> current_number_ = 0;  // zero while no run can be interrupted
    std::atomic<uint64_t> unwanted_number_ = 0;
    std::optional<int64_t> reached_call_limit_;
    bool has_begun_ = false;
    bool is_calling_ = false;
    bool has_ended_ = false;
};

}  // namespace fathom
