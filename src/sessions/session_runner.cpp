// See session_runner.h.
#include "sessions/session_runner.h"

#include <unistr.h>

#include "interpreter/threads.h"
#include "modules/import/preloading.h"
#include "modules/io/standard_streams.h"
#include "modules/sys/program.h"
#include "runtime/binding/module.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "sessions/cell.h"
#include "sessions/host_functions.h"
#include "sessions/plain_values.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;
constexpr uint64_t kTimeForRecovery = 1'000'000'000;

uint64_t limit_or(const WireToken& token, uint64_t usual) {
    return token.kind == WireToken::Kind::Integer ? static_cast<uint64_t>(token.integer) : usual;
}

// As in a batch, bytes that are not UTF-8 become U+FFFD.
void write_lossy_text(WireWriter& writer, std::string_view bytes) {
    std::string valid;
    for (const auto* start = reinterpret_cast<const uint8_t*>(bytes.data());
         const uint8_t* flaw = u8_check(start, bytes.size());) {
        ucs4_t replacement = 0;
        valid.append(start, flaw).append("\uFFFD");
        bytes.remove_prefix(flaw - start);
        bytes.remove_prefix(u8_mbtouc(&replacement, flaw, bytes.size()));
        start = reinterpret_cast<const uint8_t*>(bytes.data());
    }
    writer.text(valid.empty() ? bytes : valid.append(bytes));
}

void write_ending(WireWriter& writer, const RunResult& result) {
    if (result.verdict == Verdict::Ok && result.unsupported.empty()) return writer.none();
    const RunResult::Exception exception = result.exception.value_or(RunResult::Exception{});
    writer.begin(Group::List);
    writer.text(status_name(result.verdict));
    writer.integer(result.exit_code);
    for (const std::string* text : {&result.detail, &result.missing_module, &exception.type, &exception.message}) {
        write_lossy_text(writer, *text);
    }
    writer.integer(exception.line);
    write_lossy_text(writer, result.unsupported);
    writer.end(Group::List);
}

}  // namespace

SessionRunner::SessionRunner(Runner& runner, Job& job, Trial& trial, const SessionSettings& settings)
    : runner_(runner),
      vm_(runner.vm_),
      job_(job),
      trial_(trial),
      usual_limits_(job.limits),
      value_limit_(settings.value_limit) {
    trial.cuts_output = settings.cuts_output;
    runner.start_host();
}

void SessionRunner::interrupt(uint64_t number) {
    if (number > unwanted_number_) unwanted_number_ = number;
    if (const uint64_t current = current_number_; current != 0 && current <= number) vm_.interrupt();
}

std::string_view SessionRunner::answer(std::string_view message) {
    reader_ = WireReader(message);
    reader_.next();
    kind_ = reader_.next().text;
    if (kind_ != "sync") {
        proceed();
    } else if (abandon_call(); !has_ended_) {
        writer_.clear();
        writer_.begin(Group::List);
        writer_.text("synced");
        writer_.integer(reader_.next().integer);
        writer_.end(Group::List);
    }
    return writer_.finish();
}

void SessionRunner::abandon_call() {
    if (!is_calling_) return;
    vm_.interrupt();
    proceed();
}

// Runs until there is something to say.
void SessionRunner::proceed() {
    if (!is_calling_) {
        vm_.forget_interrupt();
        vm_.set_limits({.memory = usual_limits_.memory});
    }
    const auto serve = [this] {
        for (SessionRunner* const self = this;; self->vm_.suspend()) self->take_turn();
    };
    const Stop stop = vm_.is_suspended() ? vm_.resume() : recovery_.run(serve);
    if (!is_calling_) conclude(stop);
}

void SessionRunner::take_turn() {
    if (!vm_.internals().is_initialized) runner_.start_interpreter();
    if (run_request().raised()) {
        writing_thread_ = writing_thread_ == vm_.internals().thread ? nullptr : writing_thread_;
        runner_.record_uncaught_exception();
        if (!begin_message("done").raised()) writer_.none();
    }
    // Native code may have overdrawn the last slice.
    if (vm_.steps() > vm_.limits().steps) vm_.stop(Stop::Steps);
    keep_locks(vm_);
    // An alarm belongs to the run that set it.
    vm_.internals().signals = {};
}

Status SessionRunner::run_request() {
    const auto number = static_cast<uint64_t>(reader_.next().integer);
    Limits limits = usual_limits_;
    limits.nanoseconds = limit_or(reader_.next(), limits.nanoseconds);
    limits.steps = limit_or(reader_.next(), limits.steps);
    Str& source = *Str::from_utf8(vm_, reader_.next().text);
    // What the caller gives is put in place whole, and is not the program's work.
    if (take_inputs().raised()) {
        start_counting(number, limits);
        return Raised{};
    }

    const bool is_first = !std::exchange(has_begun_, true);
    if (is_first) {
        vm_.max_int_digits = job_.int_digits_limit;
        vm_.set_recursion_limit(job_.recursion_limit);
        TRY(reseed_random(vm_));
    }
    start_counting(number, limits);
    if (is_first) TRY(begin_trial(vm_, trial_));
    keep_locks(vm_);  // those of the prelude
    const Value value = TRY(run_cell(vm_, source, number));
    TRY(begin_message("done"));
    return write_value(value);
}

Status SessionRunner::take_inputs() {
    note_standard_streams(vm_);
    if (const WireToken input = reader_.next(); input.kind != WireToken::Kind::None) {
        trial_.input = input.text;
        runner_.host_.replace_input(trial_.input, runner_.trial_output_);
        replace_standard_input(vm_);
    }
    Dict& globals = main_globals(vm_);
    const List& names = TRY(read_plain_value(vm_, reader_)).as<List>();
    for (const Value name : names.values()) {
        globals.set(vm_, intern(vm_, name.as<Str>()), make_host_function(vm_, *this, name.as<Str>()));
    }
    const Dict& inputs = TRY(read_plain_value(vm_, reader_)).as<Dict>();
    for (size_t position = 0; const DictEntry* entry = inputs.next(position);) {
        globals.set(vm_, intern(vm_, entry->key.as<Str>()), entry->value);
    }
    return {};
}

void SessionRunner::start_counting(uint64_t number, const Limits& limits) {
    VmInternals& internals = vm_.internals();
    if (internals.end_of_turn != UINT64_MAX) internals.end_of_turn -= std::min(internals.end_of_turn, vm_.steps());
    internals.lifetimes.renew_budget();
    job_.limits = limits;
    vm_.set_limits(limits);
    vm_.restart_counts();
    vm_.forget_peak_memory();
    vm_.forget_deepest_depth();
    refresh_stack_bounds(vm_);
    current_number_ = number;
    if (unwanted_number_ >= number) vm_.stop(Stop::Interrupt);
}

// A `__repr__` can run while a message is half written, and other threads with it.
Status SessionRunner::begin_message(std::string_view kind) {
    constexpr uint64_t kPauseNanoseconds = 200'000;
    const ThreadState* const thread = vm_.internals().thread;
    if (writing_thread_ == thread) {
        return vm_.raise(RuntimeError, "a host function cannot be called while a value is being sent");
    }
    while (writing_thread_ != nullptr) sleep_thread(vm_, kPauseNanoseconds);
    writing_thread_ = thread;
    writer_.clear();
    writer_.begin(Group::List);
    writer_.text(kind);
    return {};
}

Status SessionRunner::write_value(Value value) { return write_plain_value(vm_, value, writer_, value_limit_); }

Status SessionRunner::write_call(Str& name, Values arguments, const Keywords& keywords) {
    TRY(write_value(&name));
    writer_.begin(Group::List);
    for (const Value argument : arguments) TRY(write_value(argument));
    writer_.end(Group::List);
    writer_.begin(keywords.empty() ? Group::Record : Group::Dict);
    for (size_t index = 0; index < keywords.size(); ++index) {
        TRY(write_value(keywords.names[index]));
        TRY(write_value(keywords.values[index]));
    }
    writer_.end(keywords.empty() ? Group::Record : Group::Dict);
    writer_.end(Group::List);
    return {};
}

Result<Value> SessionRunner::call_host(Str& name, Values arguments, const Keywords& keywords) {
    if (current_number_ == 0) return vm_.raise(RuntimeError, "a host function cannot be called between runs");
    TRY(begin_message("call"));
    const Status written = write_call(name, arguments, keywords);
    writing_thread_ = nullptr;
    TRY(written);

    is_calling_ = true;
    vm_.suspend();
    is_calling_ = false;
    if (kind_ == "halt") {
        if (const WireToken limit = reader_.next(); limit.kind == WireToken::Kind::Integer)
            reached_call_limit_ = limit.integer;
        vm_.stop(Stop::None);
    }
    vm_.check_time();
    return kind_ == "return" ? read_plain_value(vm_, reader_) : raise_host_exception(vm_, reader_);
}

void SessionRunner::conclude(Stop stop) {
    current_number_ = 0;
    vm_.forget_interrupt();
    writing_thread_ = nullptr;
    RunResult& result = runner_.result_;
    runner_.record_costs();
    runner_.host_.take_findings(result);
    runner_.host_.deliver();
    const bool was_stopped = !vm_.is_suspended();
    if (was_stopped) {
        writer_.clear();
        writer_.begin(Group::List);
        writer_.text("done");
        writer_.none();
        result.exit_code = runner_.host_.take_exit_code().value_or(0);
        result.verdict = result.exit_code == 0 ? Verdict::Ok : Verdict::Exit;
        runner_.record_stop(stop);
        if (const std::optional<int64_t> limit = std::exchange(reached_call_limit_, std::nullopt)) {
            result.verdict = Verdict::CallLimit;
            result.exit_code = kExitLimit;
            result.detail = "The limit of " + std::to_string(*limit) + " host calls was reached";
            result.detail += runner_.describe_stop_site();
        }
    }
    has_ended_ = result.verdict == Verdict::MemoryLimit || result.verdict == Verdict::InternalError;
    write_result();
    if (was_stopped && !has_ended_) recover();
    result = {};
    runner_.trial_output_ = {};
}

void SessionRunner::write_result() {
    const RunResult& result = runner_.result_;
    const TrialOutput& output = runner_.trial_output_;
    write_lossy_text(writer_, output.standard_output);
    write_lossy_text(writer_, output.standard_error);
    writer_.integer(static_cast<int64_t>(result.steps));
    writer_.integer(static_cast<int64_t>(result.cpu_seconds * kNanosecondsPerSecond));
    writer_.integer(static_cast<int64_t>(result.peak_memory));
    writer_.integer(static_cast<int64_t>(result.max_depth));
    writer_.boolean(output.is_cut);
    write_ending(writer_, result);
    writer_.end(Group::List);
}

void SessionRunner::recover() {
    vm_.set_limits({.nanoseconds = kTimeForRecovery, .memory = usual_limits_.memory, .output = usual_limits_.output});
    vm_.run([&] {
        recovery_.tidy_up();
        restore_standard_streams(vm_);
    });
    runner_.host_.take_exit_code();
}

}  // namespace fathom
