// One run of a session, inside its interpreter.
#include "base/clock.h"
#include "interpreter/threads.h"
#include "modules/import/preloading.h"
#include "modules/sys/program.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/parties.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/str.h"
#include "sessions/cell.h"
#include "sessions/helpers.h"
#include "sessions/host_functions.h"
#include "sessions/plain_values.h"
#include "sessions/session_runner.h"

namespace fathom {
namespace {

// What the caller gives is put in place whole, and is not the program's work. But making a date runs code that the
// program may have changed.
constexpr uint64_t kTimeForInputs = 20'000'000'000;

List* make_texts(Vm& vm, const std::vector<std::string>& texts) {
    List* list = List::create(vm);
    for (const std::string& text : texts) list->append(vm, Str::from_utf8(vm, text));
    return list;
}

}  // namespace

void SessionRunner::take_turn() {
    if (!vm_.internals().is_initialized) runner_.start_interpreter();
    VmInternals& internals = vm_.internals();
    if (run_request().raised()) {
        link_.release_writer();
        if (internals.halt != nullptr && !vm_.pending_is(Exception)) {
            vm_.take_pending();
        } else {
            link_.output.begin_report();
            runner_.record_uncaught_exception();
        }
        // Another thread may be halfway through a message. And an exit with zero is a success.
        while (link_.claim_writer("done").raised()) vm_.take_pending();
        link_.writer.none();
        link_.writer.none();
        value_checksum_ = 0;
    }
    // The caller may want to read what a dropped archive has yet to finish.
    if (internals.lifetimes.has_file_holders) finalize_before_effect(vm_);
    if (!link_.has_stop_answer()) link_.await_all_answers();
    link_.release_writer();
    // Native code may have overdrawn the last slice.
    if (vm_.steps() > vm_.limits().steps) link_.request_stop(Stop::Steps);
    link_.pass_landmark();
    if (link_.has_stop_answer()) vm_.stop(Stop::None);
    keep_locks(vm_);
    // An alarm belongs to the run that set it.
    internals.signals = {};
}

Status SessionRunner::run_request() {
    const uint64_t number = request_.quantity();
    Limits limits = usual_limits_;
    limits.nanoseconds = request_.quantity(limits.nanoseconds);
    limits.steps = request_.quantity(limits.steps);
    const uint64_t wall_nanoseconds = request_.quantity(settings_.wall_nanoseconds);
    const bool streams_output = request_.boolean();
    Str& source = *Str::from_utf8(vm_, request_.text());
    if (!request_.is_sound()) refuse_message(vm_);
    const bool is_first = run_count_++ == 0;
    if (is_first) {
        vm_.max_int_digits = job_.int_digits_limit;
        vm_.set_recursion_limit(job_.recursion_limit);
    }
    const Status prepared = take_inputs();
    start_counting(number, limits, wall_nanoseconds, streams_output);
    TRY(prepared);

    if (is_first) {
        if (error_of_first_files_ == -ENOSPC) vm_.stop(Stop::Memory);
        if (error_of_first_files_ != 0) return raise_host_error(vm_, error_of_first_files_);
        TRY(reseed_random(vm_));
        TRY(run_prelude(vm_, trial_));
        keep_locks(vm_);
    }
    const CellValue last = TRY(run_cell(vm_, source, run_count_));
    if (link_.has_stop_answer()) return {};
    TRY(link_.claim_writer("done"));
    return write_last_value(vm_, last.value, last.is_displayed, link_.writer, link_.value_limit, value_checksum_);
}

Status SessionRunner::take_inputs() {
    vm_.set_limits({.nanoseconds = link_.is_replaying ? kUnlimited : kTimeForInputs, .memory = usual_limits_.memory});
    vm_.restart_counts();
    const Budget::Uncounted uncounted(vm_);
    note_standard_streams(vm_);
    if (const WireToken input = request_.next(); input.kind != WireToken::Kind::None) {
        trial_.input = input.text;
        runner_.host_.replace_input(trial_.input, runner_.trial_output_);
        replace_standard_input(vm_);
    }
    TRY(adopt_surroundings());
    TRY(bind_host_functions(vm_, link_, request_));
    Dict& globals = main_globals(vm_);
    const Dict& inputs = *TRY(read_value_of<Dict>(vm_, request_));
    for (size_t position = 0; const DictEntry* entry = inputs.next(position);) {
        if (!entry->key.is_exactly<Str>()) refuse_message(vm_);
        globals.set(vm_, intern(vm_, entry->key.as<Str>()), entry->value);
    }
    return {};
}

Status SessionRunner::adopt_surroundings() {
    if (std::exchange(has_new_environment_, false))
        TRY(call(vm_, TRY(find_helper(vm_, "surroundings", "replace_environment")), make_texts(vm_, job_.environment)));
    if (package_folders_ == package_folders_in_use_) return {};
    List* const earlier = make_texts(vm_, package_folders_in_use_);
    package_folders_in_use_ = package_folders_;
    runner_.import_paths_.assign(package_folders_in_use_.begin(), package_folders_in_use_.end());
    set_package_folders(vm_, runner_.import_paths_);
    TRY(call(vm_, TRY(find_helper(vm_, "surroundings", "replace_folders")), earlier,
             make_texts(vm_, package_folders_)));
    return {};
}

void SessionRunner::start_counting(uint64_t number, const Limits& limits, uint64_t wall_nanoseconds,
                                   bool streams_output) {
    using enum SessionOutput::Use;
    VmInternals& internals = vm_.internals();
    // Threads go on from the start of a turn.
    if (internals.end_of_turn != UINT64_MAX) begin_turn(vm_, 0);
    internals.lifetimes.renew_budget();
    job_.limits = limits;
    wall_limit_ = wall_nanoseconds;
    vm_.set_limits(link_.is_replaying ? Limits{.memory = limits.memory} : limits);
    vm_.restart_counts();
    vm_.forget_peak_memory();
    vm_.forget_deepest_depth();
    refresh_stack_bounds(vm_);
    link_.output.begin_run(limits.output, settings_.cuts_output,
                           link_.is_replaying ? Drop
                           : streams_output   ? Stream
                                              : Keep);
    link_.allows_calls = true;
    current_number_ = link_.is_replaying ? number_of_load_ : number;
    if (!link_.is_replaying && wall_nanoseconds != kUnlimited)
        link_.set_deadline(saturating_add(read_clock(CLOCK_MONOTONIC), wall_nanoseconds));
    if (unwanted_number_ >= current_number_) link_.is_replaying ? vm_.interrupt() : link_.request_stop(Stop::Interrupt);
    link_.pass_landmark();
}

}  // namespace fathom
