// The life of one run: start the interpreter, run the program, shut down, and turn whatever ended it into a verdict.
#include "sandbox/runner.h"

#include <cstring>

#include "base/arena.h"
#include "bytecode/disassembler.h"
#include "modules/import/absences.h"
#include "modules/import/precompiled.h"
#include "modules/import/preloading.h"
#include "modules/sys/program.h"
#include "profiles/recursion_report.h"
#include "runtime/code/compile.h"
#include "runtime/guard/lacks.h"
#include "runtime/guard/parties.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;
// Enough to decode one table of positions in a heap that is full.
constexpr size_t kMemoryForDetail = size_t{8} << 20;
constexpr size_t kLongestMessage = size_t{64} << 10;

// The result lies outside the memory budget, so the program must not choose its size.
std::string_view bounded_utf8(Vm& vm, Str* text) {
    if (text == nullptr) return {};
    return to_utf8(vm, *substring(vm, *text, 0, std::min(text->size(), kLongestMessage)));
}

Status print_bytecode(Vm& vm, const Job& job) {
    Code* code = TRY(compile_file(vm, job.source, *Str::from_utf8(vm, job.filename)));
    Arena arena(vm);
    disassemble(arena, code->unit(), [&](std::string_view text) { vm.host().write(kStandardOutput, text); });
    return {};
}

}  // namespace

Runner::Runner(const Job& job, const Trial* trial) : job_(job), trial_(trial), vm_(host_, job.limits) {
    vm_.jit_options = job.jit;
}

std::string Runner::preload(std::span<const std::string_view> modules, std::span<const std::string> visible) {
    start_host();
    const Stop stop = vm_.run([&] {
        start_interpreter();
        const Budget::Uncounted uncounted(vm_);
        preload_modules(vm_, modules);
        if (find_referee(vm_, true).raised()) vm_.take_pending();
        hide_preloaded_modules(vm_);
        main_globals(vm_);
        for (const std::string& name : visible) import_visibly(name);
        seal_heap(vm_);
    });
    host_.finish();
    vm_.forget_peak_memory();
    vm_.forget_deepest_depth();
    trial_output_ = {};
    RunResult ignored;
    host_.take_findings(ignored);
    vm_.internals().marked_lack = nullptr;
    is_preloaded_ = true;
    if (stop != Stop::None) record_stop(stop);
    if (host_.exit_code()) result_.detail = "A module called os._exit().";
    return result_.detail.empty() ? "" : "a worker could not preload its modules. " + result_.detail;
}

void Runner::import_visibly(const std::string& name) {
    if (import_module(vm_, name).raised()) {
        if (job_.handover.is_possible && vm_.catch_pending(ImportError)) return;  // it is for CPython
        const UncaughtException failure = handle_uncaught_exception(vm_);
        const std::string_view type = failure.is_exit ? "SystemExit" : bounded_utf8(vm_, failure.type_name);
        const std::string_view message = bounded_utf8(vm_, failure.message);
        result_.detail.append("Importing ").append(name).append(" raised ").append(type).append(": ").append(message);
        vm_.stop(Stop::None);
    }
    flush_standard_streams(vm_);
}

RunResult Runner::run() {
    // A profile's record is read after the run.
    using enum SignalTicker::Cutting;
    return run([this] { return vm_.run([this] { run_program(); }); }, job_.profile.empty() ? Anywhere : InLibraries);
}

RunResult Runner::run(FunctionRef<Stop()> work, SignalTicker::Cutting cutting) {
    start_host();
    vm_.set_limits(job_.limits);
    const SignalTicker ticker(vm_, cutting);
    const Stop stop = work();
    profiled_run_.stop(vm_);
    record_costs();
    if (vm_.internals().sqlite != nullptr) vm_.internals().sqlite->shut_down();
    if (trial_ != nullptr && !trial_->wanted_files.empty() && stop == Stop::None && !host_.is_handing_over())
        fetch_wanted_files();
    host_.take_findings(result_);
    const int delivery = host_.finish();
    result_.exit_code = host_.exit_code().value_or(result_.exit_code);
    if (stop != Stop::None) {
        record_stop(stop);
    } else if (delivery < 0) {
        result_.detail = std::string("Some output could not be written: ") + std::strerror(-delivery) + ".";
        result_.exit_code = kExitOutputLost;
    }
    if (result_.verdict == Verdict::Ok && result_.exit_code != 0) result_.verdict = Verdict::Exit;
    profiled_run_.amend(result_);
    return result_;
}

void Runner::record_costs() {
    result_.steps = vm_.steps();
    result_.cpu_seconds = static_cast<double>(vm_.cpu_nanoseconds()) / kNanosecondsPerSecond;
    result_.seconds_asleep = static_cast<double>(vm_.nanoseconds_asleep()) / kNanosecondsPerSecond;
    result_.peak_memory = vm_.peak_memory();
    result_.max_depth = vm_.deepest_depth();
}

void Runner::start_host() {
    if (trial_ != nullptr) return host_.start(job_, vm_, *trial_, trial_output_);
    host_.start(job_, vm_);
}

void Runner::start_interpreter() {
    arguments_.assign(job_.arguments.begin(), job_.arguments.end());
    import_paths_.assign(job_.import_paths.begin(), job_.import_paths.end());
    const Budget::Uncounted uncounted(vm_);
    if (vm_.initialize().raised()) vm_.internal_error("the interpreter could not start");
    configure_sys(vm_, {arguments_, import_paths_, job_.executable});
    if (apply_python_flags(vm_, job_.python_flags, job_.int_digits_limit).raised()) handle_uncaught_exception(vm_);
    use_precompiled_files(vm_, job_.precompiled_files);
    if (!import_paths_.empty()) set_package_folders(vm_, std::span(import_paths_).subspan(1));
}

void Runner::run_program() {
    if (!is_preloaded_) start_interpreter();
    vm_.max_int_digits = job_.int_digits_limit;
    vm_.set_recursion_limit(job_.recursion_limit);
    profiled_run_.start(vm_, job_);
    if ((trial_ != nullptr ? run_trial() : run_main()).raised()) record_uncaught_exception();
    if (!shut_down(vm_)) result_.exit_code = kExitOutputLost;
}

Status Runner::run_trial() {
    TRY(reseed_random(vm_));
    if (trial_->has_private_folder && !job_.only_disassembles) {
        return fathom::run_trial(vm_, host_, job_, *trial_, trial_output_);
    }
    return run_main();
}

// It takes a run of its own, so that it follows os._exit() too, and is not the program's work.
void Runner::fetch_wanted_files() {
    const Limits& limits = job_.limits;
    vm_.set_limits({.memory = saturating_add(limits.memory, limits.output), .output = limits.output});
    if (vm_.run([&] { fetch_files(vm_, *trial_, trial_output_); }) == Stop::None) return;
    result_.verdict = Verdict::OutputLimit;
    result_.exit_code = kExitLimit;
    result_.detail = "The files to fetch are larger than the output limit of " + describe_size(limits.output) + ".";
}

Status Runner::run_main() {
    if (job_.only_disassembles) return print_bytecode(vm_, job_);
    if (job_.form == Job::Form::Module) {
        if (host_.must_foresee()) TRY(foresee_needs_of_module(vm_, *Str::from_utf8(vm_, job_.source)));
        host_.hand_over_foreseen();
        return run_main_module(vm_, job_.source);
    }
    Code& code = *TRY(job_.form == Job::Form::File ? compile_main_file(vm_, job_.source, job_.filename)
                                                   : compile_main_text(vm_, job_.source));
    if (host_.must_foresee()) TRY(foresee_needs(vm_, code));
    host_.hand_over_foreseen();
    return run_in_main(vm_, code);
}

void Runner::record_uncaught_exception() {
    if (vm_.pending_is(SyntaxError)) host_.note_lack(kNewerSyntax);
    if (has_marked_lack(vm_)) note_lack_behind(vm_, *vm_.pending());
    profiled_run_.note_uncaught_exception();
    result_.detail = bounded_utf8(vm_, report_recursion_error(vm_, *vm_.pending()));
    const UncaughtException uncaught = handle_uncaught_exception(vm_);
    result_.exit_code = uncaught.exit_code & 0xFF;
    if (uncaught.is_exit) {
        if (uncaught.exit_code != 0) result_.verdict = Verdict::Exit;
        return;
    }
    result_.verdict = Verdict::Exception;
    RunResult::Exception& exception = result_.exception.emplace(RunResult::Exception{});
    exception.type = bounded_utf8(vm_, uncaught.type_name);
    exception.message = bounded_utf8(vm_, uncaught.message);
    exception.line = uncaught.line;
    result_.missing_module = bounded_utf8(vm_, uncaught.missing_module);
    if (uncaught.is_memory_error) {
        result_.verdict = Verdict::MemoryLimit;
        result_.exit_code = kExitLimit;
        result_.detail = "The program raised MemoryError, under a memory limit of " + describe_size(job_.limits.memory);
        result_.detail += uncaught.line != 0 ? ", at line " + std::to_string(uncaught.line) + "." : ".";
    }
}

void Runner::record_stop(Stop stop) {
    const auto record = [&](Verdict verdict, int exit_code, const std::string& cause) {
        result_.verdict = verdict;
        result_.exit_code = exit_code;
        result_.detail = cause + describe_stop_site();
    };
    const auto record_limit = [&](Verdict verdict) {
        record(verdict, kExitLimit, describe_limit(verdict, job_.limits));
    };
    switch (stop) {
        case Stop::None: break;
        case Stop::Time: return record_limit(Verdict::TimeLimit);
        case Stop::Steps: return record_limit(Verdict::StepLimit);
        case Stop::Memory:
            if (!vm_.was_refused_memory()) return record_limit(Verdict::MemoryLimit);
            return record(Verdict::MemoryLimit, kExitLimit,
                          "The machine refused more memory (see `ulimit -d` and `ulimit -v`), below the limit of " +
                              describe_size(job_.limits.memory) + ",");
        case Stop::Output: return record_limit(Verdict::OutputLimit);
        case Stop::Deadlock: return record(Verdict::TimeLimit, kExitLimit, "Every thread is blocked in a deadlock");
        case Stop::Interrupt: return record(Verdict::Interrupted, kExitInterrupted, "The program was interrupted");
        case Stop::InternalError:
            return record(Verdict::InternalError, kExitInternalError,
                          std::string("Fathom has a bug: ") + vm_.internal_error_text());
    }
}

// Finding a line allocates, so it takes a short run of its own.
std::string Runner::describe_stop_site() {
    const StopSite site = vm_.stop_site();
    if (site.code == nullptr) return ".";
    std::string description;
    vm_.set_limits({.memory = saturating_add(job_.limits.memory, kMemoryForDetail)});
    vm_.run([&] {
        const SourceRange position = position_at(vm_, *site.code, site.offset);
        const std::string_view filename = bounded_utf8(vm_, site.code->source->filename);
        const std::string_view function = bounded_utf8(vm_, site.code->name);
        description = " at line " + std::to_string(position.line);
        description.append(" of ").append(filename).append(", in ").append(function).append(".");
        if (Str* report = report_stopped_recursion(vm_)) description.append("\n").append(bounded_utf8(vm_, report));
    });
    return description;
}

}  // namespace fathom
