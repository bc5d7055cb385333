// See session_runner.h.
#include "sessions/session_runner.h"

#include "base/clock.h"
#include "sessions/cell.h"
#include "sessions/session_files.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;
constexpr uint64_t kTimeForRecovery = 1'000'000'000;

}  // namespace

void write_ending(WireWriter& writer, const RunResult& result, bool ends_session) {
    if (result.verdict == Verdict::Ok && result.unsupported.empty() && !ends_session) return writer.none();
    const RunResult::Exception exception = result.exception.value_or(RunResult::Exception{});
    writer.begin(Group::List);
    writer.text(status_name(result.verdict));
    writer.integer(result.exit_code);
    for (const std::string* text : {&result.detail, &result.missing_module, &exception.type, &exception.message}) {
        writer.lossy_text(*text);
    }
    writer.integer(exception.line);
    writer.lossy_text(result.unsupported);
    if (ends_session) writer.boolean(true);
    writer.end(Group::List);
}

void begin_without_value(WireWriter& writer, std::string_view kind) {
    writer.begin_message(kind);
    writer.none();
    writer.none();
}

SessionRunner::SessionRunner(Runner& runner, Job& job, Trial& trial, const SessionSettings& settings)
    : runner_(runner),
      vm_(runner.vm_),
      job_(job),
      trial_(trial),
      usual_limits_(job.limits),
      settings_(settings),
      link_(vm_, runner.host_, settings.record_limit),
      package_folders_(job.import_paths.begin() + 1, job.import_paths.end()),
      package_folders_in_use_(package_folders_) {
    vm_.set_limits({.memory = usual_limits_.memory});
    record_beginning();
    publish_settings();
    for (const NamedFile& file : std::exchange(trial.files, {})) {
        reply_.begin_message("write");
        reply_.text(file.name);
        reply_.bytes(file.contents);
        error_of_first_files_ = std::min(error_of_first_files_, write_file(reply_.finish(), file.name, file.contents));
    }
}

SessionRunner::~SessionRunner() {
    const Budget::Lenient lenient(vm_);
    runner_.host_.finish();
}

void SessionRunner::interrupt(uint64_t number) {
    if (number > unwanted_number_) unwanted_number_ = number;
    if (const uint64_t current = current_number_; current != 0 && current <= number) vm_.interrupt();
}

void SessionRunner::hold() {
    if (is_running() && !held_) held_ = {vm_.cpu_nanoseconds(), vm_.nanoseconds_asleep(), link_.time_left()};
}

void SessionRunner::prepare_for_fork() {
    hold();
    runner_.host_.deliver();  // or both would
}

std::string_view SessionRunner::answer(std::string_view message) {
    WireReader reader(message);
    const std::string_view kind = reader.begin_message();
    if (kind == "run" || kind == "return") return obey(message);
    if (kind == "pause") return report_pause();
    if (kind == "read") return read_file(reader.text());
    if (kind == "dump") return dump();
    if (kind == "load") return load(reader);
    if (kind == "list") {
        begin_reply(0).texts(list_session_files(vm_, runner_.host_));
    } else if (kind == "listen") {
        link_.output.change_use(reader.boolean() ? SessionOutput::Use::Stream : SessionOutput::Use::Keep,
                                usual_limits_.output);
        begin_reply(0).none();
    } else if (kind == "sync" && !is_running()) {
        reply_.begin_message("synced");
        reply_.quantity(reader.quantity());
    } else {
        return obey(message);
    }
    return reply_.finish();
}

std::string_view SessionRunner::obey(std::string_view message) {
    WireReader reader(message);
    const std::string_view kind = reader.begin_message();
    if (kind == "write") {
        const std::string_view path = reader.text();
        begin_reply(write_file(message, path, reader.bytes())).none();
        return reply_.finish();
    }
    if (kind == "run" && !is_running()) {
        link_.record(Subject::Message, message);
        request_ = reader;
    } else if ((kind == "return" || kind == "raise" || kind == "stop") &&
               link_.state() == CallerLink::State::AwaitingAnswer) {
        link_.record(Subject::Message, message);
        link_.accept_answer(reader.quantity(), message, kind == "stop");
    } else if ((kind == "halt" || kind == "sync") && is_running()) {
        if (const uint64_t limit = reader.quantity(); kind == "halt" && limit != kUnlimited)
            reached_call_limit_ = limit;
        link_.request_stop(Stop::Interrupt);
    } else if (kind != "go" || !is_running()) {
        return refuse("it has a message that is out of place");
    }
    return proceed();
}

WireWriter& SessionRunner::begin_reply(int result) {
    reply_.begin_message("reply");
    reply_.integer(-result);
    return reply_;
}

std::string_view SessionRunner::refuse(std::string_view reason) {
    has_ended_ = true;
    reply_.begin_message("refused");
    reply_.lossy_text(reason);
    return reply_.finish();
}

// What goes to a granted folder is no part of the session.
int SessionRunner::write_file(std::string_view message, std::string_view path, std::string_view contents) {
    hold();
    link_.is_muted = true;
    link_.is_muted = !link_.is_replaying && is_granted_path(vm_, runner_.host_, path);
    link_.readings.refresh_file_clock();
    const int result = write_session_file(vm_, runner_.host_, path, contents);
    if (result == 0) link_.record(Subject::Message, message);
    link_.is_muted = false;
    return result;
}

std::string_view SessionRunner::read_file(std::string_view path) {
    hold();
    std::string contents;
    link_.is_muted = true;
    begin_reply(read_session_file(vm_, runner_.host_, path, usual_limits_.memory, contents)).bytes(contents);
    link_.is_muted = false;
    return reply_.finish();
}

// Runs until there is something to say.
std::string_view SessionRunner::proceed() {
    if (const std::optional<TimeSpent> held = std::exchange(held_, std::nullopt); held && !link_.is_replaying) {
        vm_.set_time_spent(held->cpu_nanoseconds, held->nanoseconds_asleep);
        link_.set_deadline(saturating_add(read_clock(CLOCK_MONOTONIC), held->wall_nanoseconds_left));
    }
    if (!is_running()) {
        vm_.forget_interrupt();
        vm_.set_limits({.memory = usual_limits_.memory});
    }
    const auto serve = [this] {
        for (SessionRunner* const self = this;; self->vm_.suspend()) self->take_turn();
    };
    const Stop stop = vm_.is_suspended() ? vm_.resume() : recovery_.run(serve);
    return vm_.is_suspended() && is_running() ? link_.message() : conclude(stop);
}

std::string_view SessionRunner::conclude(Stop stop) {
    current_number_ = 0;
    link_.allows_calls = false;
    vm_.forget_interrupt();
    RunResult& result = runner_.result_;
    runner_.record_costs();
    runner_.host_.take_findings(result);
    runner_.host_.deliver();
    const bool was_stopped = !vm_.is_suspended();
    was_stopped ? describe_stop(stop) : link_.end_run();
    has_ended_ = result.verdict == Verdict::MemoryLimit || result.verdict == Verdict::InternalError;
    if (was_stopped || result.verdict != Verdict::Ok) {
        begin_without_value(link_.writer, "done");
        value_checksum_ = 0;
    }
    const std::string_view exception_type = result.exception ? result.exception->type : std::string_view();
    if (!has_ended_ && !link_.check(checksum_of(exception_type, value_checksum_) ^ link_.output.checksum()))
        link_.note_divergence("gave another result than the session had");
    write_result(link_.writer);
    link_.output.change_use(SessionOutput::Use::Drop, usual_limits_.output);
    if (was_stopped && !has_ended_) recover();
    if (!has_ended_) result = {};
    return link_.writer.finish();
}

void SessionRunner::describe_stop(Stop stop) {
    RunResult& result = runner_.result_;
    const bool has_met_wall_limit = stop == Stop::Time && link_.has_met_deadline();
    link_.end_run();
    link_.forget_calls();
    // An exception that a halt has let out stands.
    if (const std::optional<int> exit_code = runner_.host_.take_exit_code(); exit_code || stop != Stop::None) {
        result.exception.reset();
        result.exit_code = exit_code.value_or(0);
        result.verdict = result.exit_code == 0 ? Verdict::Ok : Verdict::Exit;
    }
    if (link_.divergence() != nullptr) return;
    runner_.record_stop(stop);
    if (const std::optional<uint64_t> limit = std::exchange(reached_call_limit_, std::nullopt);
        limit && stop == Stop::Interrupt) {
        result.verdict = Verdict::CallLimit;
        result.exit_code = kExitLimit;
        result.detail =
            "The limit of " + std::to_string(*limit) + " host calls was reached" + runner_.describe_stop_site();
    } else if (has_met_wall_limit) {
        result.detail = describe_limit(Verdict::TimeLimit, {.nanoseconds = wall_limit_}) + " on the wall clock" +
                        runner_.describe_stop_site();
    }
}

void SessionRunner::write_result(WireWriter& writer) {
    const RunResult& result = runner_.result_;
    link_.output.write_kept(writer);
    writer.quantity(result.steps);
    writer.quantity(static_cast<uint64_t>(result.cpu_seconds * kNanosecondsPerSecond));
    writer.quantity(result.peak_memory);
    writer.quantity(result.max_depth);
    write_ending(writer, result);
    link_.output.write_news(writer, !is_running());
}

std::string_view SessionRunner::report_pause() {
    hold();
    runner_.record_costs();
    runner_.host_.deliver();
    if (held_) runner_.result_.cpu_seconds = static_cast<double>(held_->cpu_nanoseconds) / kNanosecondsPerSecond;
    begin_without_value(reply_, "paused");
    write_result(reply_);
    return reply_.finish();
}

void SessionRunner::recover() {
    vm_.set_limits({.nanoseconds = link_.is_replaying ? kUnlimited : kTimeForRecovery, .memory = usual_limits_.memory});
    vm_.run([&] {
        recovery_.tidy_up();
        restore_standard_streams(vm_);
    });
    link_.end_run();
    runner_.host_.take_exit_code();
}

}  // namespace fathom
