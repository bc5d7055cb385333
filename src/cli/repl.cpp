// A stop drops the stacks and leaves the heap, so the conversation goes on in a further run. Threads end with a run.
// Statements therefore share one, unless there is a limit that must be counted afresh for each.
#include "cli/repl.h"

#include <algorithm>
#include <utility>

#include "interpreter/threads.h"
#include "modules/sys/interactive.h"
#include "modules/sys/program.h"
#include "runtime/containers/list.h"
#include "runtime/text/str.h"
#include "sessions/recovery.h"

namespace fathom {
namespace {

// In a heap that is full, it must still be possible to read `del hoard`, and to run it.
constexpr size_t kMemoryForReading = size_t{8} << 20;
constexpr size_t kLeastMemoryForStatement = size_t{1} << 20;

Limits for_reading(Limits limits) {
    limits.memory = saturating_add(limits.memory, kMemoryForReading);
    return limits;
}

Limits for_statement(Limits limits, size_t memory_used) {
    const size_t most = saturating_add(limits.memory, kMemoryForReading / 2);
    limits.memory = std::clamp(memory_used + kLeastMemoryForStatement, limits.memory, most);
    return limits;
}

bool counts_work(const Limits& limits) {
    return limits.nanoseconds != kUnlimited || limits.steps != kUnlimited || limits.output != kUnlimited;
}

}  // namespace

class Repl {
public:
    Repl(Runner& runner, Console& console) : runner_(runner), console_(console) {}

    RunResult run() {
        return runner_.run([this] { return converse(); }, SignalTicker::Cutting::InLibraries);
    }

private:
    enum class Phase : uint8_t { Reading, Running, Leaving };

    Stop converse();
    Result<List*> read_statement(Phase& phase);
    Status run_statement(const List& parts);
    void run_program(Phase& phase);
    void take_turn(Phase& phase);
    void conclude_turn();
    Stop recover_from(Stop stop, Recovery& recovery);

    Runner& runner_;
    Console& console_;
    const Job& job_ = runner_.job_;
    SandboxHost& host_ = runner_.host_;
    Vm& vm_ = runner_.vm_;
    RunResult& result_ = runner_.result_;
    bool has_program_to_run_ = !job_.filename.empty();  // with -i
};

RunResult run_repl(Runner& runner, Console& console) { return Repl(runner, console).run(); }

Stop Repl::converse() {
    Stop stop = vm_.run([&] {
        runner_.start_interpreter();
        vm_.max_int_digits = job_.int_digits_limit;
        vm_.set_recursion_limit(job_.recursion_limit);
        if (start_interaction(vm_).raised()) runner_.record_uncaught_exception();
    });
    Recovery recovery(vm_);
    for (Phase phase = Phase::Reading; stop == Stop::None && !result_.exception;) {
        stop = recovery.run([&] {
            if (std::exchange(has_program_to_run_, false)) return run_program(phase);
            do take_turn(phase);
            while (phase != Phase::Leaving && !counts_work(job_.limits));
            if (phase == Phase::Leaving && !shut_down(vm_)) result_.exit_code = kExitOutputLost;
        });
        if (phase == Phase::Leaving || host_.exit_code() || stop == Stop::InternalError) break;
        // A limit that leaves no room to read a statement would only be reached again.
        if (phase == Phase::Reading && stop != Stop::None && stop != Stop::Interrupt) break;
        stop = recover_from(stop, recovery);
    }
    return stop;
}

// Null at the end of the input.
Result<List*> Repl::read_statement(Phase& phase) {
    using Kind = Console::Kind;
    Console::Reply reply = console_.ask(Kind::Prompts, to_utf8(vm_, interactive_prompts(vm_)));
    while (reply.kind == Kind::NeedsMore || reply.kind == Kind::Completions) {
        Str& text = *Str::from_utf8(vm_, reply.text);
        // Completing runs the program's code, which a limit may stop like any other.
        phase = reply.kind == Kind::Completions ? Phase::Running : Phase::Reading;
        const std::string_view answer = reply.kind == Kind::Completions ? to_utf8(vm_, list_completions(vm_, text))
                                        : needs_more_lines(vm_, text)   ? "yes"
                                                                        : "";
        phase = Phase::Reading;
        reply = console_.ask(Kind::Answer, answer);
    }
    if (reply.kind == Kind::Cancelled) return vm_.raise(KeyboardInterrupt);
    if (reply.kind != Kind::Statement) return nullptr;
    return compile_statement(vm_, *Str::from_utf8(vm_, reply.text));
}

Status Repl::run_statement(const List& parts) {
    for (size_t index = 0; index < parts.size(); ++index) {
        if (Code* code = parts[index].try_as<Code>()) TRY(run_in_main(vm_, *code));
    }
    return {};
}

// However it ends, the conversation begins.
void Repl::run_program(Phase& phase) {
    phase = Phase::Running;
    vm_.set_limits(job_.limits);
    if (runner_.run_main().raised()) {
        remember_exception(vm_);
        runner_.record_uncaught_exception();
    }
    keep_locks(vm_);
    conclude_turn();
}

void Repl::take_turn(Phase& phase) {
    phase = Phase::Reading;
    vm_.set_limits(for_reading(job_.limits));
    const Result<List*> statement = read_statement(phase);
    phase = !statement.raised() && statement.value() == nullptr ? Phase::Leaving : Phase::Running;
    vm_.set_limits(for_statement(job_.limits, vm_.memory_used()));
    if (phase == Phase::Leaving) return;
    if (statement.raised() || run_statement(*statement.value()).raised()) {
        remember_exception(vm_);
        runner_.record_uncaught_exception();
        if (!result_.exception) phase = Phase::Leaving;  // it was SystemExit
    }
    keep_locks(vm_);
    if (phase != Phase::Leaving) conclude_turn();
}

void Repl::conclude_turn() {
    flush_standard_streams(vm_);
    host_.flush(kStandardOutput);
    if (!result_.detail.empty()) console_.tell(result_.detail);
    result_ = {};
}

// Tidies up after a run, in a short one that only memory limits.
Stop Repl::recover_from(Stop stop, Recovery& recovery) {
    result_ = {};
    runner_.record_stop(stop);
    vm_.set_limits(for_reading({.memory = job_.limits.memory}));
    const Stop further = vm_.run([&] {
        recovery.tidy_up();
        conclude_turn();
    });
    return further == Stop::Interrupt ? Stop::None : further;
}

}  // namespace fathom
