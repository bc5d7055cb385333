// The `fathom` command.
#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <memory>

#include "cli/about.h"
#include "cli/command_line.h"
#include "cli/explain_command.h"
#include "cli/terminal_console.h"
#include "modules/import/embedded_library.h"
#include "sandbox/jail/jail.h"
#include "sandbox/judging/batch.h"
#include "sandbox/pool/pool_server.h"
#include "sandbox/runner.h"
#include "sandbox/worker/worker.h"

namespace fathom {
namespace {

// The one mutable global: a signal handler has no other way to find the run.
std::atomic<Runner*> interruptible_runner = nullptr;

void handle_interrupt(int /*signal*/) {
    if (Runner* runner = interruptible_runner) runner->interrupt();
}

void set_up_signals() {
    // Without SA_RESTART, so that a blocked read or write returns.
    struct sigaction action {};
    action.sa_handler = handle_interrupt;
    sigaction(SIGINT, &action, nullptr);
    // Writes then fail with an error, which the program sees as an exception.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

// Otherwise the next file to be opened would become a standard stream.
void fill_closed_standard_streams() {
    for (int descriptor = 0; descriptor <= STDERR_FILENO; ++descriptor) {
        if (fcntl(descriptor, F_GETFD) < 0) open("/dev/null", O_RDWR);
    }
}

// Each compilation takes some scratch memory and frees it. Were that given back to the kernel, the next would spend a
// third of its time on having the pages supplied again.
void keep_freed_memory() {
    constexpr int kLargestKeptBlock = 4 << 20;
    mallopt(M_MMAP_THRESHOLD, kLargestKeptBlock);
    mallopt(M_TRIM_THRESHOLD, 2 * kLargestKeptBlock);
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }
void complain(const std::string& message) { std::fprintf(stderr, "fathom: %s\n", message.c_str()); }

std::string report_failure(const std::string& path) {
    return "can't write the report to '" + path + "': " + std::strerror(errno);
}

// Opening /dev/stdout afresh would overwrite the program's output, if that goes to a file.
std::FILE* open_report(const std::string& path) {
    if (path == "/dev/stdout") return fdopen(dup(STDOUT_FILENO), "w");
    if (path == "/dev/stderr") return fdopen(dup(STDERR_FILENO), "w");
    return std::fopen(path.c_str(), "we");
}

void confine(const Command& command, std::FILE* report, const std::optional<TerminalConsole>& console) {
    if (!command.is_jailed) return;
    forget_inheritance({report != nullptr ? fileno(report) : -1, console ? console->channel() : -1});
    // The REPL's time limit is for each statement, and the kernel's would be for all together.
    back_up_limits(console ? Limits{.memory = command.job.limits.memory} : command.job.limits);
    if (const std::string refusal = enter_jail(command.job.grants); !refusal.empty()) throw UsageError(refusal);
}

int run_program(Command& command) {
    std::optional<TerminalConsole> console;
    if (command.program.empty() && !command.job.only_disassembles && isatty(STDIN_FILENO) != 0) {
        if (!command.job.profile.empty()) throw UsageError("--profile needs a program, and not the REPL");
        command.job.console = &console.emplace();
        std::fprintf(stderr, "%sCtrl-C stops a statement, and Ctrl-D leaves.\n", std::string(kVersion).c_str());
    }
    load_program(command.program, command.job);
    // It is opened first, so that a wrong path costs no run, and the program cannot redirect it.
    std::FILE* report = nullptr;
    if (!command.report_path.empty()) {
        report = open_report(command.report_path);
        if (report == nullptr) throw UsageError(report_failure(command.report_path));
    }

    const auto runner = std::make_unique<Runner>(command.job);
    interruptible_runner = runner.get();
    set_up_signals();
    confine(command, report, console);
    const RunResult result = runner->run();
    interruptible_runner = nullptr;

    if (!result.detail.empty()) complain(result.detail);
    if (report != nullptr) {
        const std::string line = to_json(result) + "\n";
        const bool is_written = std::fputs(line.c_str(), report) >= 0 && std::fflush(report) == 0;
        if (!is_written) complain(report_failure(command.report_path));
        std::fclose(report);
        if (!is_written) return kExitOutputLost;
    }
    return result.exit_code;
}

int obey(Command command) {
    switch (command.action) {
        case Command::Action::Run: return run_program(command);
        case Command::Action::Batch: run_batch(command.batch); break;
        case Command::Action::Evaluate: print(evaluate(command.batch, command.evaluation)); break;
        case Command::Action::ServePool: serve_pool(command.batch); break;
        case Command::Action::ShowHelp: print(command.help); break;
        case Command::Action::ShowVersion: print(kVersion); break;
        case Command::Action::ShowLicences:
            print(kLicences);
            print(embedded_library().licence());
            break;
    }
    return 0;
}

}  // namespace
}  // namespace fathom

int main(int count, char** arguments) {
    using namespace fathom;
    keep_freed_memory();
    if (count == 2 && arguments[1] == kWorkerArgument) return serve_as_worker();
    fill_closed_standard_streams();
    try {
        if (count > 1 && std::strcmp(arguments[1], "explain") == 0)
            return run_explain_command({arguments + 2, arguments + count});
        return obey(parse_command_line({arguments + std::min(count, 1), arguments + count}));
    } catch (const UsageError& error) {
        complain(error.what());
        return kExitBadCommandLine;
    } catch (const std::exception& error) {
        complain(error.what());
        return kExitInternalError;
    }
}
