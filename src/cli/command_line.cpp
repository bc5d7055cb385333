// The options, and the meaning of their values.
#include "cli/command_line.h"

#include <sys/stat.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <charconv>
#include <climits>
#include <cstdlib>

#include "cli/machine.h"
#include "sandbox/profiled_run.h"

namespace fathom {
namespace {

using Arguments = std::vector<std::string>;
using Text = const std::string&;

constexpr const char* kUsage = R"(Fathom runs Python 3.11 programs that nobody has read.

Usage: fathom [options] FILE | -c CODE | -m MODULE | -  [arguments...]
)";
constexpr const char* kFooter = R"(SIZE is in bytes, or ends in K, M, G or T. Any limit may be "none".

Exit status: the program's own; 1 for an uncaught exception; 2 for a wrong command
line; 124 for a limit; 125 if the profile's runtime would crash; 130 after Ctrl-C;
70 for a bug in Fathom.
)";

// What is wrong with an option's value.
struct BadValue {
    const char* expected;
};

// The rest of the text, after the number.
template <class Number>
std::string_view parse_prefix(std::string_view text, Number& number, const char* expected) {
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || text.starts_with('-')) throw BadValue{expected};
    return {end, text.end()};
}

uint64_t parse_count(Text text) {
    constexpr const char* kExpected = "a whole number that is not negative";
    uint64_t count = 0;
    if (!parse_prefix(text, count, kExpected).empty()) throw BadValue{kExpected};
    return count;
}

uint64_t to_limit(double amount) { return amount < 0x1p63 ? static_cast<uint64_t>(amount) : kUnlimited; }

uint64_t parse_seconds(Text text) {
    constexpr const char* kExpected = "a positive number of seconds, such as 10 or 0.5";
    double seconds = 0;
    if (!parse_prefix(text, seconds, kExpected).empty() || !(seconds > 0)) throw BadValue{kExpected};
    return to_limit(seconds * 1e9);
}

uint64_t parse_size(Text text) {
    constexpr const char* kExpected = "a size, such as 4096, 512M or 2G";
    double size = 0;
    const std::string unit = CLI::detail::to_lower(std::string(parse_prefix(text, size, kExpected)));
    if (std::isnan(size)) throw BadValue{kExpected};
    if (unit.empty() || unit == "b") return to_limit(size);
    for (const std::string prefix : {"k", "m", "g", "t"}) {
        size *= 1024;
        if (unit == prefix || unit == prefix + "b" || unit == prefix + "ib") return to_limit(size);
    }
    throw BadValue{kExpected};
}

uint64_t parse_recursion_limit(Text text) {
    const uint64_t limit = parse_count(text);
    if (limit == 0) throw BadValue{"a number of at least 1"};
    return limit;
}

uint64_t parse_limit(Text text, uint64_t (*parse)(Text)) { return text == "none" ? kUnlimited : parse(text); }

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

void add_options(CLI::App& app, Command& command) {
    Job& job = command.job;
    add_option(app, "--time-limit", "SECONDS", "CPU time plus time asleep",
               [&](Text text) { job.limits.nanoseconds = parse_limit(text, parse_seconds); });
    add_option(app, "--step-limit", "N", "work, counted alike on every machine",
               [&](Text text) { job.limits.steps = parse_limit(text, parse_count); });
    add_option(app, "--memory-limit", "SIZE", "heap and stacks (default: half of the machine)",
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
    add_option(app, "--path", "DIR", "let it import from a folder; repeatable", [&](Text text) {
        grant(job, text, Access::Import);
        job.import_paths.push_back(real_path(text));
    });
    add_option(app, "--env", "NAME[=VALUE]", "let it see an environment variable; repeatable",
               [&](Text text) { add_variable(job, text); });
    add_option(app, "--report", "FILE", "write the result as JSON", [&](Text text) { command.report_path = text; });

    const auto add_action = [&](const char* name, Command::Action action, const char* description) {
        app.add_flag_callback(
            name, [&command, action] { command.action = action; }, description);
    };
    app.add_flag_callback(
        "--disassemble", [&] { job.only_disassembles = true; }, "print the bytecode, and do not run");
    add_action("--licences", Command::Action::ShowLicences, "print the licences");
    add_action("-V,--version", Command::Action::ShowVersion, "print the version");
    add_action("-h,--help", Command::Action::ShowHelp, "print this help");
}

bool names_program(Text argument) {
    return !argument.starts_with('-') || argument == "-" || argument == "--" || argument.starts_with("-c") ||
           argument.starts_with("-m");
}

// As with python3, the options end where the program is named, and the rest belongs to the program.
Arguments::const_iterator end_of_options(const CLI::App& app, const Arguments& arguments) {
    auto argument = arguments.begin();
    for (; argument != arguments.end() && !names_program(*argument); ++argument) {
        const std::string name = argument->substr(0, argument->find('='));
        const CLI::Option* option = app.get_option_no_throw(name);
        if (option == nullptr) throw UsageError("unknown option '" + name + "'; see fathom --help");
        if (option->get_items_expected_max() == 0) continue;
        const bool is_missing = name == *argument ? ++argument == arguments.end() : name + "=" == *argument;
        if (is_missing) throw UsageError(name + " needs a value");
    }
    return argument;
}

}  // namespace

Command parse_command_line(const Arguments& arguments) {
    Command command;
    command.job.limits.memory = available_memory() / 2;
    CLI::App app;
    app.set_help_flag();
    add_options(app, command);

    const auto end = end_of_options(app, arguments);
    command.program.assign(end, arguments.end());
    try {
        app.parse(Arguments(std::make_reverse_iterator(end), arguments.rend()));
    } catch (const CLI::ParseError& error) {
        throw UsageError(error.what());
    }
    if (command.action == Command::Action::ShowHelp) {
        CLI::Formatter formatter;
        formatter.column_width(24);
        command.help = kUsage + formatter.make_groups(&app, CLI::AppFormatMode::Normal) + "\n" + kFooter;
    }
    return command;
}

}  // namespace fathom
