// See program.h.
#include "modules/sys/program.h"

#include "builtins/exceptions/layouts.h"
#include "modules/atexit.h"
#include "modules/errors/stack_trace.h"
#include "modules/import/embedded_library.h"
#include "modules/import/machinery.h"
#include "modules/io/standard_streams.h"
#include "modules/sys/sys.h"
#include "runtime/code/compile.h"
#include "runtime/code/function.h"
#include "runtime/code/source_compiler.h"
#include "runtime/hooks.h"
#include "runtime/numbers/numbers.h"
#include "syntax/ast.h"

namespace fathom {
namespace {

constexpr int kInterruptedExitCode = 130;

List* make_text_list(Vm& vm, std::span<const std::string_view> texts) {
    List* list = List::create(vm);
    for (const std::string_view text : texts) list->append(vm, Str::from_utf8(vm, text));
    return list;
}

void ignore_failure(Vm& vm, Status status) {
    if (status.raised()) vm.take_pending();
}

Status write_error(Vm& vm, Str& text) {
    const Value file = sys_attribute(vm, "stderr");
    return file.is_absent_or_none() ? Status() : write_text(vm, file, text);
}

Status flush_stream(Vm& vm, Literal name) {
    const Value file = sys_attribute(vm, name);
    if (file.is_absent_or_none()) return {};
    const Value is_closed = TRY(find_attribute(vm, file, vm.name("closed")));
    return is_closed && TRY(is_true(vm, is_closed)) ? Status() : flush_file(vm, file);
}

Result<int> read_exit_code(Vm& vm, ExceptionObject& exit) {
    const Value code = TRY(get_attribute(vm, &exit, vm.name("code")));
    if (code.is_none()) return 0;
    if (is_int(code)) {
        const Result<int64_t> number = to_int64(vm, code);
        if (!number.raised()) return static_cast<int>(number.value());
        vm.take_pending();
        return -1;
    }
    TRY(write_error(vm, *format_text(vm, "{}\n", TRY(to_str(vm, code)))));
    return 1;
}

UncaughtException handle_exit(Vm& vm, ExceptionObject& exit) {
    const Result<int> code = read_exit_code(vm, exit);
    if (code.raised()) vm.take_pending();
    return {.exit_code = code.raised() ? 1 : code.value(), .is_exit = true};
}

// Returns the SystemExit that the hook raised, if it did.
ExceptionObject* call_except_hook(Vm& vm, ExceptionObject& exception) {
    const Value hook = sys_attribute(vm, "excepthook");
    // Showing the traceback to a program unfolds it, which the default hook has no need of.
    const bool is_default = hook && hook == sys_attribute(vm, "__excepthook__") && hook.is<NativeFunction>();
    if (!hook) {
        ignore_failure(vm, write_error(vm, vm.name("sys.excepthook is missing\n")));
    } else if (!is_default) {
        if (!call(vm, hook, &exception.type(), &exception, exposed_traceback(vm, exception.traceback)).raised()) {
            return nullptr;
        }
        ExceptionObject& failure = vm.take_pending();
        if (is_exception(vm, &failure, SystemExit)) return &failure;
        ignore_failure(vm, write_error(vm, vm.name("Error in sys.excepthook:\n")));
        print_exception(vm, &failure, sys_attribute(vm, "stderr"));
        ignore_failure(vm, write_error(vm, vm.name("\nOriginal exception was:\n")));
    }
    print_exception(vm, &exception, sys_attribute(vm, "stderr"));
    return nullptr;
}

UncaughtException summarise(Vm& vm, ExceptionObject& exception) {
    UncaughtException summary;
    summary.is_memory_error = is_exception(vm, &exception, MemoryError);
    summary.is_interrupt = is_exception(vm, &exception, KeyboardInterrupt);
    if (summary.is_interrupt) summary.exit_code = kInterruptedExitCode;
    summary.type_name = exception.type().name;
    summary.message = text_or(vm, to_str(vm, &exception), "<exception str() failed>");
    summary.line = innermost_program_line(vm, exception.traceback);
    if (summary.line == 0 && is_exception(vm, &exception, SyntaxError)) {
        const Value line = static_cast<SyntaxErrorObject&>(exception).line;
        if (line.is_small_int()) summary.line = static_cast<uint32_t>(line.as_small_int());
    }
    if (is_exception(vm, &exception, ModuleNotFoundError)) {
        summary.missing_module = static_cast<ImportErrorObject&>(exception).name.or_none().try_as<Str>();
    }
    return summary;
}

}  // namespace

void configure_sys(Vm& vm, const ProgramSettings& settings) {
    if (!settings.arguments.empty()) vm.sys->add(vm, "argv", make_text_list(vm, settings.arguments));
    List* path = make_text_list(vm, settings.import_paths);
    if (!path->empty()) vm.state<SysState>().program_folder = &(*path)[0].as<Str>();
    path->append(vm, Str::from_ascii(vm, kEmbeddedFolder));
    vm.sys->add(vm, "path", path);
    Str* executable = Str::from_utf8(vm, settings.executable);
    vm.sys->add(vm, "executable", executable);
    vm.sys->add(vm, "_base_executable", executable);
}

Dict& main_globals(Vm& vm) {
    Str& name = vm.name("__main__");
    if (const Value existing = vm.modules->get(name); existing && existing.is<Module>()) {
        return existing.as<Module>().dict();
    }
    Module& module = *Module::create(vm, name);
    module.add(vm, "__loader__", make_main_loader(vm, nullptr));
    const Value builtins = vm.modules->get(vm.name("builtins"));
    module.add(vm, "__builtins__", builtins ? builtins : vm.builtins);
    vm.modules->set(vm, name, &module);
    return module.dict();
}

Status run_in_main(Vm& vm, Code& code) {
    Dict& globals = main_globals(vm);
    TRY(run_code(vm, code, globals, &globals));
    return {};
}

Result<Code*> compile_main_file(Vm& vm, std::string_view bytes, std::string_view filename) {
    Str* name = Str::from_utf8(vm, filename);
    Dict& globals = main_globals(vm);
    globals.set(vm, vm.name("__file__"), name);
    globals.set(vm, vm.name("__loader__"), make_main_loader(vm, name));
    return compile_file(vm, bytes, *name);
}

Result<Code*> compile_main_text(Vm& vm, std::string_view text) {
    SourceCompiler compiler(vm, vm.name("<string>"), {});
    const std::string_view utf8 = TRY(compiler.encode(*Str::from_utf8(vm, text)));
    compiler.keep_text(utf8);
    return compiler.compile(TRY(compiler.parse(utf8)));
}

Status run_main_module(Vm& vm, std::string_view name) {
    main_globals(vm);
    TRY(call_method(vm, TRY(import_module(vm, "runpy")), vm.name("_run_module_as_main"), Str::from_utf8(vm, name)));
    return {};
}

UncaughtException handle_uncaught_exception(Vm& vm) {
    ExceptionObject& exception = vm.take_pending();
    // What the program printed comes before the report.
    ignore_failure(vm, flush_stream(vm, "stdout"));
    ExceptionObject* exit = is_exception(vm, &exception, SystemExit) ? &exception : call_except_hook(vm, exception);
    return exit != nullptr ? handle_exit(vm, *exit) : summarise(vm, exception);
}

void flush_standard_streams(Vm& vm) {
    ignore_failure(vm, flush_stream(vm, "stdout"));
    ignore_failure(vm, flush_stream(vm, "stderr"));
}

bool shut_down(Vm& vm) {
    const Value threading = vm.modules->get(vm.name("threading"));
    if (!threading.is_absent_or_none() && call_method(vm, threading, vm.name("_shutdown")).raised()) {
        report_unraisable(vm, threading);
    }
    run_exit_callbacks(vm);
    vm.state<SysState>().is_finalizing = true;
    run_final_finalizers(vm);
    const bool has_failed = flush_stream(vm, "stdout").raised();
    if (has_failed) report_unraisable(vm, sys_attribute(vm, "stdout"));
    ignore_failure(vm, flush_stream(vm, "stderr"));
    return !has_failed;
}

}  // namespace fathom
