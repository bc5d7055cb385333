// See single_run.h.
#include "cli/single_run.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>

#include "cli/about.h"
#include "cli/editor/terminal.h"
#include "cli/jit_words.h"
#include "cli/repl.h"
#include "cli/terminal_console.h"
#include "jail/jail.h"
#include "machine/machine.h"
#include "sandbox/broker/file_broker.h"
#include "sandbox/runner.h"
#include "workers/cpython/fork_server.h"
#include "workers/processes.h"

namespace fathom {
namespace {

// A signal handler has no other way to find these.
std::atomic<Runner*> interruptible_runner = nullptr;
std::atomic<const Console*> repl_console = nullptr;

void handle_interrupt(int /*signal*/) {
    if (const Console* console = repl_console; console != nullptr && console->is_asking()) return;
    if (Runner* runner = interruptible_runner) runner->interrupt();
}

// Writes then fail with an error, which the program sees as an exception.
void ignore_signals_of_writes() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

sigset_t set_interrupt_mask(int how) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigprocmask(how, &signals, nullptr);
    return signals;
}

// It is opened before the run, so that a wrong path costs none, and the program cannot redirect it.
class Report {
public:
    explicit Report(std::string path) : path_(std::move(path)), file_(path_.empty() ? nullptr : open_file()) {
        if (!path_.empty() && file_ == nullptr) throw UsageError(failure());
    }

    int descriptor() const { return file_ != nullptr ? fileno(file_) : -1; }

    // Returns the exit status.
    int conclude(const RunResult& result) const {
        if (!result.detail.empty()) announce(result.detail);
        if (file_ == nullptr) return result.exit_code;
        const std::string line = to_json(result) + "\n";
        const bool is_written = std::fputs(line.c_str(), file_) >= 0 && std::fflush(file_) == 0;
        if (!is_written) announce(failure());
        std::fclose(file_);
        return is_written ? result.exit_code : kExitOutputLost;
    }

private:
    std::string failure() const { return with_reason("can't write the report to '" + path_ + "'"); }

    // Opening /dev/stdout afresh would overwrite the program's output, if that goes to a file.
    std::FILE* open_file() const {
        if (path_ == "/dev/stdout") return fdopen(dup(STDOUT_FILENO), "w");
        if (path_ == "/dev/stderr") return fdopen(dup(STDERR_FILENO), "w");
        return std::fopen(path_.c_str(), "we");
    }

    std::string path_;
    std::FILE* file_;
};

// This process enters the jail for good, and keeps only these descriptors.
RunResult run_on_fathom(Command& command, std::vector<int> kept, Console* console = nullptr) {
    Job& job = command.job;
    FileBroker broker;
    job.broker = &broker;
    const Descriptor perf_map = command.wants_perf_map ? open_perf_map() : Descriptor();
    job.jit.perf_map = perf_map.number();
    kept.push_back(perf_map.number());
    const auto runner = std::make_unique<Runner>(job);
    interruptible_runner = runner.get();
    repl_console = console;
    // Without SA_RESTART, so that a blocked read or write returns.
    struct sigaction action {};
    action.sa_handler = handle_interrupt;
    sigaction(SIGINT, &action, nullptr);
    set_interrupt_mask(SIG_UNBLOCK);
    if (command.is_jailed) {
        forget_inheritance(std::move(kept));
        // The REPL's time limit is for each statement, and the kernel's would be for all together.
        back_up_limits(console != nullptr ? Limits{.memory = job.limits.memory} : job.limits);
        if (const std::string refusal = enter_jail(job.grants, job.jit, broker); !refusal.empty()) {
            throw UsageError(refusal);
        }
    }
    RunResult result = console != nullptr ? run_repl(*runner, *console) : runner->run();
    repl_console = nullptr;
    interruptible_runner = nullptr;
    job.broker = nullptr;
    return result;
}

CPython find_cpython(const Command& command) {
    WorkerSetup setup{command.job, command.is_jailed};
    setup.common.import_paths.erase(setup.common.import_paths.begin());  // the program's own folder
    CPython::Surroundings surroundings{real_path("."), {}};
    // A program may read its own file. One in /dev or /proc would be another file for another process.
    const std::string& file = command.job.filename;
    std::error_code error;
    if (file.starts_with('/') && !file.starts_with("/dev/") && !file.starts_with("/proc/") &&
        std::filesystem::is_regular_file(file, error)) {
        surroundings.program_file = file;
    }
    return {command.batch.python, std::move(setup), surroundings};
}

// A run with --python. This process stays outside the jail, so that it can still turn to CPython.
class Chooser {
public:
    Chooser(Command& command, const CPython& cpython, const Report& report)
        : command_(command), cpython_(cpython), report_(report) {
        std::signal(SIGCHLD, SIG_DFL);
        const sigset_t signals = set_interrupt_mask(SIG_BLOCK);
        interrupts_ = Descriptor(signalfd(-1, &signals, SFD_CLOEXEC));
    }

    int run() {
        try {
            if (const std::optional<int> status = try_fathom()) return *status;
            ForkServer server(cpython_, ForkServer::Use::SingleRun, interrupts_.number());
            return report_.conclude(server.run({command_.job, {}}).result);
        } catch (const BadRecord& refusal) {
            throw UsageError(refusal.what());
        } catch (const Cancelled&) {
            RunResult result;
            result.verdict = Verdict::Interrupted;
            result.exit_code = kExitInterrupted;
            return report_.conclude(result);
        }
    }

private:
    // The exit status, or nothing if the program is for CPython.
    std::optional<int> try_fathom() {
        if (command_.job.engine == Engine::CPython) return std::nullopt;
        Handover& handover = command_.job.handover = cpython_.offer_handover();
        for (int round = 1;; ++round) {
            std::vector<std::string> needs;
            const int status = run_child(needs);
            if (needs.empty() || !handover.is_possible) return status;
            ForkServer server(cpython_, ForkServer::Use::Probes, interrupts_.number());
            if (cpython_.meets_any(needs, server)) return std::nullopt;
            note_unmet_needs(handover, needs, round);
        }
    }

    int run_child(std::vector<std::string>& needs) const {
        auto [ours, theirs] = make_socket_pair();
        const pid_t parent = getpid();
        const pid_t child = fork();
        if (child < 0) throw UsageError(with_reason("can't start a process"));
        if (child == 0) _exit(be_child(parent, theirs.number()));
        theirs.close();
        const std::string message = listen(child, ours.number());
        ours.close();
        int status = 0;
        waitpid(child, &status, 0);
        if (!decode(std::string_view(message).substr(std::min(message.size(), sizeof(MessageLength))), needs))
            needs.clear();
        constexpr int kExitAfterSignal = 128;
        return WIFSIGNALED(status) ? kExitAfterSignal + WTERMSIG(status) : WEXITSTATUS(status);
    }

    int be_child(pid_t parent, int socket) const {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent) return kExitInternalError;
        try {
            const RunResult result = run_on_fathom(command_, {report_.descriptor(), socket});
            if (result.needs.empty()) return report_.conclude(result);
            return write_fully(socket, encode(result.needs)) ? 0 : kExitInternalError;
        } catch (const UsageError& error) {
            announce(error.what());
            return kExitBadCommandLine;
        }
    }

    // Until the child ends. Ctrl-C reaches it from the terminal, but a signal that was sent to this process does not.
    std::string listen(pid_t child, int socket) const {
        constexpr size_t kLongestMessage = size_t{1} << 20;
        std::string message;
        while (message.size() < kLongestMessage) {
            pollfd waits[] = {{socket, POLLIN, 0}, {interrupts_.number(), POLLIN, 0}};
            poll(waits, std::size(waits), -1);
            if (signalfd_siginfo signal{}; waits[1].revents != 0 && read(waits[1].fd, &signal, sizeof(signal)) > 0) {
                if (signal.ssi_code != SI_KERNEL) kill(child, SIGINT);
            }
            if (waits[0].revents == 0) continue;
            char block[4096];
            const ssize_t count = read(socket, block, sizeof(block));
            if (count <= 0) break;
            message.append(block, static_cast<size_t>(count));
        }
        return message;
    }

    Command& command_;
    const CPython& cpython_;
    const Report& report_;
    Descriptor interrupts_;
};

}  // namespace

int run_program(Command& command) {
    Job& job = command.job;
    const bool is_for_cpython = job.engine == Engine::CPython;
    if (is_for_cpython && command.batch.python.empty()) throw UsageError("--engine cpython needs --python");
    if (is_for_cpython && job.only_disassembles) throw UsageError("--disassemble shows only Fathom's bytecode");
    std::optional<TerminalConsole> console;
    if (!job.only_disassembles &&
        (job.python_flags.inspects || (command.program.empty() && isatty(STDIN_FILENO) != 0))) {
        if (!job.profile.empty()) throw UsageError("--profile needs a program, and not the REPL");
        if (is_for_cpython) throw UsageError("--engine cpython needs a program: the REPL runs only on Fathom");
        console.emplace();
        // The program sees none of the variables that say so.
        if (!editor::wants_colour()) job.environment.emplace_back("NO_COLOR=1");
        if (command.program.empty() && !job.python_flags.is_quiet)
            std::fprintf(stderr, "%sCtrl-C stops a statement, and Ctrl-D leaves.\n", std::string(kVersion).c_str());
    }
    load_program(command.program, job, console.has_value());
    const Report report(command.report_path);
    ignore_signals_of_writes();
    if (command.batch.python.empty() || job.engine == Engine::Fathom || console || job.only_disassembles) {
        return report.conclude(run_on_fathom(command, {report.descriptor(), console ? console->channel() : -1},
                                             console ? &*console : nullptr));
    }
    const CPython cpython = find_cpython(command);
    return Chooser(command, cpython, report).run();
}

}  // namespace fathom
