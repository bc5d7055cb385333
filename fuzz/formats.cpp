// The native code that reads little languages and data formats, driven by formats.py. One interpreter serves many
// inputs, because importing the modules takes far longer than any of them.
#include <fstream>
#include <iterator>
#include <optional>

#include "modules/sys/program.h"
#include "runtime/hooks.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "sandbox/sandbox_host.h"
#include "targets.h"

namespace fathom::fuzz {
namespace {

constexpr size_t kMemory = size_t{48} << 20;
constexpr Limits kLimits{.nanoseconds = 500'000'000, .steps = 300'000, .memory = kMemory};
// So that a finding seldom depends on inputs long past.
constexpr int kInputsPerInterpreter = 2000;

class Interpreter {
public:
    Interpreter() : vm_(host_, {.memory = kMemory}) {
        std::ifstream file(FATHOM_FORMATS_DRIVER);
        job_.source.assign(std::istreambuf_iterator<char>(file), {});
        host_.start(job_, vm_);
        const Stop stop = vm_.run([&] { require(start()); });
        if (stop != Stop::None) report("formats.py could not start");
        vm_.set_limits(kLimits);
    }

    // Says whether the interpreter is fit for another input.
    bool run(std::string_view input) {
        const Stop stop = vm_.run([&] { require(call_driver(input)); });
        check_ending(vm_, stop);
        return (stop == Stop::None || stop == Stop::Steps) && ++input_count_ < kInputsPerInterpreter;
    }

private:
    Status start() {
        TRY(vm_.initialize());
        configure_sys(vm_, {});
        return run_in_main(vm_, *TRY(compile_main_text(vm_, job_.source)));
    }

    Status call_driver(std::string_view input) {
        const Value driver = TRY(import_module(vm_, "__main__"));
        TRY(call(vm_, TRY(get_attribute(vm_, driver, vm_.name("run"))), Value(Bytes::create(vm_, input))));
        return {};
    }

    void require(Status status) {
        if (!status.raised()) return;
        handle_uncaught_exception(vm_);
        shut_down(vm_);
        host_.finish();
        report("formats.py raised an exception");
    }

    Job job_;
    SandboxHost host_;
    Vm vm_;
    int input_count_ = 0;
};

}  // namespace

void fuzz_formats(std::string_view input) {
    static std::optional<Interpreter> interpreter;
    if (!interpreter) interpreter.emplace();
    if (!interpreter->run(input)) interpreter.reset();
}

}  // namespace fathom::fuzz
