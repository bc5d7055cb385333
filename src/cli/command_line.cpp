// The options, and the meaning of their values.
#include "cli/command_line.h"

#include <sys/stat.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <climits>
#include <cstdlib>

#include "cli/batch_options.h"
#include "cli/jit_words.h"
#include "cli/options.h"
#include "cli/python_options.h"
#include "machine/machine.h"
#include "pools/pool_server.h"
#include "records/quantities.h"
#include "sandbox/profiled_run.h"

namespace fathom {
namespace {

using Arguments = std::vector<std::string>;
using Text = const std::string&;

constexpr const char* kUsage = R"(Fathom runs Python 3.15 programs that nobody has read.

Usage: fathom [options] FILE | -c CODE | -m MODULE | -  [arguments...]
       fathom batch [JOBS.jsonl] [options]        see fathom batch --help
       fathom eval --problems FILE SAMPLES.jsonl  see fathom eval --help
       fathom explain FILE                        see fathom explain --help
)";
constexpr const char* kFooter = R"(SIZE is in bytes, or ends in K, M, G or T. Any limit may be "none".

Exit status: the program's own; 1 for an uncaught exception; 2 for a wrong command
line; 124 for a limit; 125 if the profile's runtime would crash; 130 after Ctrl-C;
128 plus the signal if CPython crashes; 70 for a bug in Fathom.
)";

void grant(Job& job, Text folder, Access access) {
    struct stat facts {};
    if (stat(folder.c_str(), &facts) != 0 || !S_ISDIR(facts.st_mode)) throw BadValue{"a folder that exists"};
    job.grants.push_back({folder, access});
}

void add_variable(Job& job, Text text) {
    if (text.empty() || text.starts_with('=')) throw BadValue{"NAME or NAME=VALUE"};
    if (text.find('=') != std::string::npos) {
        job.environment.push_back(text);
    } else if (const char* value = std::getenv(text.c_str())) {
        job.environment.push_back(text + "=" + value);
    }
}

void add_engine_options(CLI::App& app, Command& command) {
    add_option(app, "--python", "PATH", "a CPython, for programs that need what Fathom lacks", [&](Text text) {
        if (text.empty()) throw BadValue{"a Python"};
        command.batch.python = text;
    });
    add_option(app, "--engine", "NAME", "fathom or cpython: run everything there", [&](Text text) {
        if (text != "fathom" && text != "cpython") throw BadValue{"fathom or cpython"};
        command.job.engine = text == "fathom" ? Engine::Fathom : Engine::CPython;
    });
}

void add_options(CLI::App& app, Command& command) {
    Job& job = command.job;
    add_option(app, "--time-limit", "SECONDS", "CPU time plus time asleep",
               [&](Text text) { job.limits.nanoseconds = parse_limit(text, parse_seconds); });
    add_option(app, "--step-limit", "N", "work, counted alike on every machine",
               [&](Text text) { job.limits.steps = parse_limit(text, parse_count); });
    add_option(
        app, "--memory-limit", "SIZE",
        command.action == Command::Action::Run ? "heap and stacks (default: half of the machine)" : "heap and stacks",
        [&](Text text) { job.limits.memory = parse_limit(text, parse_size); });
    add_option(app, "--output-limit", "SIZE", "stdout and stderr together",
               [&](Text text) { job.limits.output = parse_limit(text, parse_size); });
    add_option(app, "--recursion-limit", "N", "the first sys.getrecursionlimit() (default: 1000)", [&](Text text) {
        job.recursion_limit = std::min<uint64_t>(parse_limit(text, parse_recursion_limit), INT_MAX);
    });
    add_option(app, "--profile", "NAME", "recurse as another runtime does, such as cpython3.9", [&](Text text) {
        if (!is_profile_name(text))
            throw UsageError("--profile needs " + list_profile_names() + ", not '" + text + "'");
        job.profile = text;
    });
    add_option(app, "--seed", "N", "seed the random module", [&](Text text) { job.seed = parse_count(text); });
    add_option(app, "--allow-read", "DIR", "let the program read a folder; repeatable",
               [&](Text text) { grant(job, text, Access::Read); });
    add_option(app, "--allow-write", "DIR", "let it read and write a folder; repeatable",
               [&](Text text) { grant(job, text, Access::Write); });
    add_option(app, "--path", "DIR", "let it import from a folder, and read it; repeatable", [&](Text text) {
        grant(job, text, Access::Read);  // packages read their own data and metadata
        job.import_paths.push_back(real_path(text));
    });
    add_option(app, "--env", "NAME[=VALUE]", "let it see an environment variable; repeatable",
               [&](Text text) { add_variable(job, text); });
    add_engine_options(app, command);
    app.add_flag_callback(
        "--no-jail", [&] { command.is_jailed = false; }, "do without seccomp, Landlock and rlimits");
    app.add_flag_callback(
        "--no-jit", [&] { job.jit.is_enabled = false; }, "only interpret, and make no machine code");
    add_option(app, "--jit", "WORD,...",
               command.action == Command::Action::Run ? "eager, exits=SEED, dump-{graphs,code,exits}, perf-map"
                                                      : "test the compiler: eager, exits=SEED",
               [&](Text text) { read_jit_words(text, command); });
    if (command.action != Command::Action::Run) return;
    add_option(app, "--report", "FILE", "write the result as JSON", [&](Text text) { command.report_path = text; });

    const auto add_action = [&](const char* name, Command::Action action, const char* description) {
        app.add_flag_callback(
            name, [&command, action] { command.action = action; }, description);
    };
    app.add_flag_callback(
        "--disassemble", [&] { job.only_disassembles = true; }, "print the bytecode, and do not run");
    add_action("--licences", Command::Action::ShowLicences, "print the licences");
    add_action("--version", Command::Action::ShowVersion, "print the version");
    add_action("-h,--help", Command::Action::ShowHelp, "print this help");
}

bool names_program(Text argument) {
    return !argument.starts_with('-') || argument == "-" || argument == "--" || argument.starts_with("-c") ||
           argument.starts_with("-m");
}

// As with python3, the options end where the program is named, and the rest belongs to the program. Returns Fathom's
// own.
Arguments take_options(const CLI::App& app, Arguments arguments, Command& command) {
    Arguments own;
    auto argument = arguments.begin();
    while (argument != arguments.end() && !names_program(*argument)) {
        if (!argument->starts_with("--")) {
            argument += static_cast<ptrdiff_t>(read_python_options({argument, arguments.end()}, command));
            continue;
        }
        const auto first = argument;
        const std::string name = argument->substr(0, argument->find('='));
        const CLI::Option* option = app.get_option_no_throw(name);
        if (option == nullptr) throw UsageError("unknown option '" + name + "'; see fathom --help");
        if (option->get_items_expected_max() != 0) {
            const bool is_missing = name == *argument ? ++argument == arguments.end() : name + "=" == *argument;
            if (is_missing) throw UsageError(name + " needs a value");
        }
        own.insert(own.end(), first, ++argument);
    }
    command.program.assign(argument, arguments.end());
    return own;
}

std::string describe_options(const CLI::App& app) {
    CLI::Formatter formatter;
    formatter.column_width(24);
    return formatter.make_groups(&app, CLI::AppFormatMode::Normal);
}

Command parse_batch_command(Command::Action action, const Arguments& arguments) {
    Command command;
    command.action = action;
    CLI::App app;
    app.set_help_flag("-h,--help", "print this help");
    app.allow_extras();
    add_batch_options(app, command);
    add_options(app, command);
    try {
        app.parse(Arguments(arguments.rbegin(), arguments.rend() - 1));
        complete_batch_command(app.remaining(), command);
    } catch (const CLI::CallForHelp&) {
        command.action = Command::Action::ShowHelp;
        command.help = batch_usage(action) + describe_options(app);
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    return command;
}

}  // namespace

void add_option(CLI::App& app, const char* name, const char* value_name, const char* description,
                const std::function<void(Text)>& apply) {
    const auto apply_each = [=](const CLI::results_t& values) {
        for (Text value : values) {
            try {
                apply(value);
            } catch (const BadValue& bad) {
                throw UsageError(std::string(name) + " needs " + bad.expected + ", not '" + value + "'");
            }
        }
        return true;
    };
    app.add_option(name, apply_each, description)->option_text(value_name)->take_all();
}

Command parse_command_line(const Arguments& arguments) {
    if (!arguments.empty() && (arguments[0] == "batch" || arguments[0] == "eval")) {
        return parse_batch_command(arguments[0] == "eval" ? Command::Action::Evaluate : Command::Action::Batch,
                                   arguments);
    }
    if (!arguments.empty() && arguments[0] == kPoolArgument)
        return parse_batch_command(Command::Action::ServePool, arguments);
    Command command;
    command.job.limits.memory = default_memory_limit();
    CLI::App app;
    app.set_help_flag();
    add_options(app, command);

    const Arguments own = take_options(app, arguments, command);
    try {
        app.parse(Arguments(own.rbegin(), own.rend()));
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (command.action == Command::Action::ShowHelp) {
        command.help = kUsage + describe_options(app) + "\n" + kPythonOptionsHelp + "\n" + kFooter;
    }
    return command;
}

}  // namespace fathom
