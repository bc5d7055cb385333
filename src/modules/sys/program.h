// The steps of running a main program, in order: configure_sys(), run_in_main() or run_main_module(),
// handle_uncaught_exception() if that raised, and shut_down(). All of them run inside Vm::run().
#pragma once

#include <span>
#include <string_view>

#include "runtime/code/code.h"

namespace fathom {

struct PythonFlags;

// Text is UTF-8, and is copied.
struct ProgramSettings {
    std::span<const std::string_view> arguments = {};  // sys.argv
    // The start of sys.path: the program's folder ("" for the working folder), then any others.
    std::span<const std::string_view> import_paths = {};
    std::string_view executable = {};
};

// How a program ended that raised. The strings are in the heap: copy them before anything else runs.
struct UncaughtException {
    int exit_code = 1;
    bool is_exit = false;  // SystemExit, which leaves the rest empty
    bool is_memory_error = false;
    bool is_interrupt = false;  // KeyboardInterrupt
    Str* type_name = nullptr;
    Str* message = nullptr;
    uint32_t line = 0;              // the innermost one in the program's own code; zero if there is none
    Str* missing_module = nullptr;  // the name in a ModuleNotFoundError; otherwise null
};

void configure_sys(Vm& vm, const ProgramSettings& settings);
Status apply_python_flags(Vm& vm, const PythonFlags& flags, size_t int_digits_limit);

// The globals of `__main__`, which is created on first use.
Dict& main_globals(Vm& vm);
// A file's bytes, which may have a BOM or a coding line. `filename` becomes `__file__`.
Result<Code*> compile_main_file(Vm& vm, std::string_view bytes, std::string_view filename);
// As `-c`.
Result<Code*> compile_main_text(Vm& vm, std::string_view text);
// As `-m`.
Status run_main_module(Vm& vm, std::string_view name);
Status run_in_main(Vm& vm, Code& code);

// Takes the pending exception, and gives it its effect: SystemExit's code and message, or else sys.excepthook.
UncaughtException handle_uncaught_exception(Vm& vm);

// Ignores any failure.
void flush_standard_streams(Vm& vm);

// Joins threads, calls what `atexit` holds, runs the finalizers, and flushes sys.stdout and sys.stderr. Returns false
// if flushing sys.stdout failed, for which CPython exits with 120.
bool shut_down(Vm& vm);

}  // namespace fathom
