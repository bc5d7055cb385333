// See trial.h.
#include "sandbox/trial.h"

#include <fcntl.h>

#include "modules/import/loader.h"
#include "modules/sys/program.h"
#include "runtime/compile.h"
#include "runtime/hooks.h"
#include "runtime/host.h"
#include "runtime/objects/bytes.h"
#include "runtime/objects/dict.h"
#include "runtime/objects/list.h"
#include "runtime/objects/str.h"
#include "runtime/vm.h"
#include "sandbox/job.h"

namespace fathom {
namespace {

Status place_file(Vm& vm, const NamedFile& file) {
    Host& host = vm.host();
    const std::string_view name = file.name;
    for (size_t end = name.find('/'); end != std::string_view::npos; end = name.find('/', end + 1)) {
        host.make_folder(name.substr(0, end), 0755);
    }
    const int descriptor = host.open(name, O_WRONLY | O_CREAT | O_TRUNC, 0644, Purpose::Program);
    const int result = descriptor < 0 ? descriptor : host.write(descriptor, file.contents);
    host.close(descriptor);
    return result < 0 ? Status(raise_host_error(vm, result, Str::from_utf8(vm, name))) : Status();
}

Status run_beside_program(Vm& vm, Dict& globals, std::string_view text, Literal filename) {
    if (!text.empty()) TRY(run_code(vm, *TRY(compile_file(vm, text, vm.name(filename))), globals, &globals));
    return {};
}

Status make_call(Vm& vm, const Trial& trial, TrialOutput& output) {
    const std::string_view path = trial.function;
    output.has_begun_call = main_globals(vm).find(intern(vm, path.substr(0, path.find('.')))) != nullptr;
    List* arguments = List::create(vm);
    for (const std::string& text : trial.arguments) arguments->append(vm, Str::from_utf8(vm, text));
    const Value returned = TRY(call_method(vm, TRY(import_module(vm, "_fathom_trial")), vm.name("call"),
                                           &main_globals(vm), Str::from_utf8(vm, trial.function), arguments));
    const std::string_view value = to_utf8(vm, *TRY(to_str(vm, returned)));
    if (vm.admit_output(value.size()) < value.size()) vm.stop(Stop::Output);
    output.value = value;
    return {};
}

}  // namespace

void name_main_program(Job& job) {
    job.form = Job::Form::File;
    job.filename = "main.py";
    job.arguments = {job.filename};
    job.import_paths.insert(job.import_paths.begin(), "");
}

Status begin_trial(Vm& vm, const Trial& trial) {
    if (!trial.files.empty()) {
        const Budget::Uncounted uncounted(vm);
        for (const NamedFile& file : trial.files) TRY(place_file(vm, file));
    }
    Dict& globals = main_globals(vm);
    if (!trial.is_main) {
        globals.set(vm, vm.name("__name__"), &vm.name("solution"));
        vm.modules->set(vm, vm.name("solution"), vm.modules->get(vm.name("__main__")));
    }
    return run_beside_program(vm, globals, trial.prelude, "<prelude>");
}

Status conclude_trial(Vm& vm, const Trial& trial, TrialOutput& output) {
    TRY(run_beside_program(vm, main_globals(vm), trial.test_code, "<test>"));
    if (!trial.function.empty()) TRY(make_call(vm, trial, output));
    output.has_reached_end = true;
    return {};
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
