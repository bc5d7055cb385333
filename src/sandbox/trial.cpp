// See trial.h.
#include "sandbox/trial.h"

#include <fcntl.h>

#include "modules/import/absences.h"
#include "modules/import/loader.h"
#include "modules/sys/program.h"
#include "runtime/binding/binding.h"
#include "runtime/code/compile.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/vm.h"
#include "sandbox/job.h"
#include "sandbox/sandbox_host.h"
#include "sandbox/trial_engine.h"

namespace fathom {
namespace {

struct Referee : Object {
    static const ClassSpec kClass;

    Slot begin;

    void trace(Tracer& trace) const { trace(begin); }
};
constinit const ClassSpec Referee::kClass = describe_class<Referee>("Referee");

Status place_files(Vm& vm, const Trial& trial) {
    if (trial.files.empty()) return {};
    const Budget::Uncounted uncounted(vm);
    for (const NamedFile& file : trial.files) {
        if (const int result = place_file(vm.host(), file.name, file.contents); result < 0)
            return raise_host_error(vm, result, Str::from_utf8(vm, file.name));
    }
    return {};
}

// It is the caller's, and works for the program and the test alike. Null if there is none.
Result<Code*> compile_prelude(Vm& vm, const Trial& trial) {
    if (trial.prelude.empty()) return nullptr;
    Code* code = TRY(compile_file(vm, trial.prelude, vm.name("<prelude>")));
    code->source->party = Party::Library;
    return code;
}

Status run_in(Vm& vm, Code& code, Dict& globals) {
    TRY(run_code(vm, code, globals, &globals));
    return {};
}

Result<Value> begin_plan(Vm& vm, const Trial& trial, TrialEngine& engine) {
    const Budget::Uncounted uncounted(vm);
    List* plan = List::create(vm);
    for (const std::string& text : trial.plan) plan->append(vm, Str::from_utf8(vm, text));
    return call(vm, TRY(find_referee(vm)), plan, vm.modules->get(vm.name("__main__")), &engine);
}

template <class... Parts>
Result<Value> take_step(Vm& vm, Value plan, Literal step, const Parts&... parts) {
    const Budget::Uncounted uncounted(vm);
    return call_method(vm, plan, vm.name(step), parts...);
}

// With no frame below it, the test has the whole of the recursion limit.
Result<Value> run_test(Vm& vm, Value plan, const Tuple& code_and_globals) {
    if (!run_in(vm, code_and_globals[0].as<Code>(), code_and_globals[1].as<Dict>()).raised()) {
        return take_step(vm, plan, "conclude", Value::none());
    }
    ExceptionObject& error = vm.take_pending();
    if (take_step(vm, plan, "conclude", &error).raised()) vm.take_pending();
    return vm.reraise(error);
}

Status follow_plan(Vm& vm, const Trial& trial, TrialEngine& engine) {
    const Value plan = TRY(begin_plan(vm, trial, engine));
    engine.host->hand_over_foreseen();
    if (engine.prelude != nullptr) TRY(run_in(vm, *engine.prelude, *engine.globals));
    TRY(take_step(vm, plan, "before_program"));
    TRY(run_in(vm, *engine.program, *engine.globals));
    engine.output->has_run_program = true;
    const Value test = TRY(take_step(vm, plan, "after_program"));
    const Value verdict =
        TRY(test.is_none() ? call_method(vm, plan, vm.name("run")) : run_test(vm, plan, test.as<Tuple>()));
    engine.output->has_reached_end = verdict == Value::boolean(true);
    return {};
}

}  // namespace

void name_main_program(Job& job) {
    job.form = Job::Form::File;
    job.filename = "main.py";
    job.arguments = {job.filename};
    job.import_paths.insert(job.import_paths.begin(), "");
}

int place_file(Host& host, std::string_view path, std::string_view contents) {
    for (size_t end = path.find('/'); end != std::string_view::npos; end = path.find('/', end + 1)) {
        host.make_folder(path.substr(0, end), 0755);
    }
    const int descriptor = host.open(path, O_WRONLY | O_CREAT | O_TRUNC, 0644, Purpose::Program);
    if (descriptor < 0) return descriptor;
    const int result = host.write(descriptor, contents);
    return std::min(result, host.close(descriptor));
}

Result<Value> find_referee(Vm& vm, bool is_before_forks) {
    Slot& begin = vm.state<Referee>().begin;
    if (begin) return begin;
    vm.type<TrialEngine>();
    vm.state<TestGuard>();
    const Value package = TRY(import_module(vm, "_fathom_trial"));
    begin = TRY(call_method(vm, package, vm.name("withdraw"), Value::boolean(is_before_forks)));
    return begin;
}

Status run_prelude(Vm& vm, const Trial& trial) {
    Code* prelude = TRY(compile_prelude(vm, trial));
    return prelude != nullptr ? run_in_main(vm, *prelude) : Status();
}

Status run_trial(Vm& vm, SandboxHost& host, const Job& job, const Trial& trial, TrialOutput& output) {
    if (!trial.plan.empty()) {
        const Budget::Uncounted uncounted(vm);
        TRY(find_referee(vm));  // before the job's files could stand in for what it imports
    }
    TRY(place_files(vm, trial));
    Code* prelude = TRY(compile_prelude(vm, trial));
    Code* program = TRY(compile_main_file(vm, job.source, job.filename));
    for (const Code* code : {prelude, program}) {
        if (code != nullptr && host.must_foresee()) TRY(foresee_needs(vm, *code));
    }
    if (trial.plan.empty()) {
        host.hand_over_foreseen();
        if (prelude != nullptr) TRY(run_in_main(vm, *prelude));
        return run_in_main(vm, *program);
    }

    auto& engine = *vm.make<TrialEngine>();
    engine.host = &host;
    engine.job = &job;
    engine.trial = &trial;
    engine.output = &output;
    engine.prelude = prelude;
    engine.program = program;
    engine.globals = &main_globals(vm);
    const Status status = follow_plan(vm, trial, engine);
    if (status.raised()) engine.show_test_source();
    return status;
}

void fetch_files(Vm& vm, const Trial& trial, TrialOutput& output) {
    vm.host().change_folder("/tmp");
    for (const std::string& name : trial.wanted_files) {
        FileStatus status;
        if (vm.host().stat(name, true, status, Purpose::Program) != 0 || !status.is_regular()) continue;
        const auto size = static_cast<size_t>(status.size);
        if (vm.admit_output(size) < size) vm.stop(Stop::Output);
        int result = 0;
        if (const Bytes* bytes = read_file(vm, name, Purpose::Program, result)) {
            output.files.push_back({name, std::string(bytes->view())});
        }
    }
}

}  // namespace fathom
