#include "cli/explain_command.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "cli/command_line.h"
#include "jail/jail.h"
#include "machine/machine.h"
#include "profiles/explain/explanation.h"
#include "sandbox/broker/file_broker.h"

namespace fathom {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kHelp = R"(Runs a program under Fathom's own rules and under each recursion profile, and says how
it ends on each, and why.

Usage: fathom explain [options] FILE | -c CODE | -m MODULE | -  [-- arguments...]

Options:
  --json                print the same as data
  --html FILE           also write a page that plots depth over each run

The limits and grants of `fathom --help` apply to each run. Here the defaults are
--time-limit 2 --memory-limit 1G --output-limit 16M --seed 0.
Every run gets the same standard input.

Exit status: 0 if the program was explained, however it ends; 1 if it does not compile.
)";

struct ExplainCommand {
    Command command;
    bool wants_json = false;
    std::string page_path;
};

ExplainCommand parse_request(const Words& arguments) {
    ExplainCommand request;
    Words common = {"--time-limit=2", "--memory-limit=1G", "--output-limit=16M"};
    const auto end = std::find(arguments.begin(), arguments.end(), "--");
    for (auto argument = arguments.begin(); argument != end; ++argument) {
        if (*argument == "--json") {
            request.wants_json = true;
        } else if (*argument == "--html" || argument->starts_with("--html=")) {
            if (*argument != "--html") {
                request.page_path = argument->substr(argument->find('=') + 1);
            } else if (argument + 1 != end) {
                request.page_path = *++argument;
            }
            if (request.page_path.empty()) throw UsageError("--html needs a value");
        } else {
            common.push_back(*argument);
        }
    }

    // Options may follow the program too, since its own arguments come after `--`.
    Words program = parse_command_line(common).program;
    common.resize(common.size() - program.size());
    const size_t words =
        std::min<size_t>(program.size(), !program.empty() && (program[0] == "-c" || program[0] == "-m") ? 2 : 1);
    common.insert(common.end(), program.begin() + static_cast<ptrdiff_t>(words), program.end());
    program.resize(words);
    request.command = parse_command_line(common);
    program.insert(program.end(), request.command.program.begin(), request.command.program.end());
    if (end != arguments.end()) program.insert(program.end(), end + 1, arguments.end());
    request.command.program = program;
    return request;
}

std::string read_input() {
    if (isatty(STDIN_FILENO) != 0)
        std::fputs("fathom: the program reads input. Type all of it, then Ctrl-D.\n", stderr);
    return read_descriptor(STDIN_FILENO).value_or("");
}

bool write_all(const std::string& text, std::FILE* file) {
    return std::fwrite(text.data(), 1, text.size(), file) == text.size() && std::fflush(file) == 0;
}

UsageError page_failure(const std::string& path) {
    return UsageError{"can't write the page to '" + path + "': " + std::strerror(errno)};
}

// All the runs share one jail.
void confine(Job& job, FileBroker& broker, std::FILE* page) {
    job.broker = &broker;
    forget_inheritance(page != nullptr ? std::vector{fileno(page)} : std::vector<int>());
    Limits limits = job.limits;
    limits.nanoseconds = saturating_multiply(limits.nanoseconds, explain::most_runs());
    back_up_limits(limits);
    if (const std::string refusal = enter_jail(job.grants, job.jit, broker); !refusal.empty())
        throw UsageError(refusal);
}

}  // namespace

int run_explain_command(const Words& arguments) {
    ExplainCommand request = parse_request(arguments);
    Command& command = request.command;
    if (command.action != Command::Action::Run) return write_all(kHelp, stdout) ? 0 : kExitOutputLost;
    if (command.program.empty()) throw UsageError("name a program to explain; see fathom explain --help");
    if (!command.job.profile.empty() || !command.report_path.empty() || command.job.only_disassembles) {
        throw UsageError("explain does not take --profile, --report or --disassemble; see fathom explain --help");
    }
    if (command.wants_perf_map) throw UsageError("--jit perf-map is only for a single run");
    load_program(command.program, command.job);

    const auto close_file = [](std::FILE* file) { std::fclose(file); };
    const std::string& path = request.page_path;
    const std::unique_ptr<std::FILE, decltype(close_file)> page(path.empty() ? nullptr
                                                                             : std::fopen(path.c_str(), "we"));
    if (!path.empty() && page == nullptr) throw page_failure(path);
    FileBroker broker;
    if (command.is_jailed) confine(command.job, broker, page.get());

    const explain::Explanation explanation = explain::explain_job(command.job, read_input);
    if (page != nullptr && !write_all(to_html(explanation), page.get())) throw page_failure(path);
    const bool compiles = explanation.compile_error.empty();
    const bool is_printed = request.wants_json ? write_all(to_json(explanation), stdout)
                            : compiles         ? write_all(to_text(explanation), stdout)
                                               : write_all(explanation.compile_error, stderr);
    return !is_printed ? kExitOutputLost : compiles ? 0 : 1;
}

}  // namespace fathom
