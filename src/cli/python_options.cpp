// See python_options.h.
#include "cli/python_options.h"

#include <algorithm>
#include <climits>

#include "records/quantities.h"

namespace fathom {
namespace {

void add_extra_option(Job& job, const std::string& option) {
    PythonFlags& flags = job.python_flags;
    flags.extra_options.push_back(option);
    if (const auto mode = flags.extra_option("lazy_imports"); mode && mode != "all" && mode != "normal") {
        throw UsageError("-X lazy_imports needs all or normal, not '" + std::string(*mode) + "'");
    }
    const auto digits = flags.extra_option("int_max_str_digits");
    if (!digits) return;
    constexpr uint64_t kFewestDigits = 640;
    try {
        job.int_digits_limit = parse_count(std::string(*digits));
        if (job.int_digits_limit == 0 || (job.int_digits_limit >= kFewestDigits && job.int_digits_limit <= INT_MAX))
            return;
    } catch (const BadValue&) {  // NOLINT(bugprone-empty-catch): it is reported below
    }
    throw UsageError("-X int_max_str_digits needs 0, or 640 or more, not '" + std::string(*digits) + "'");
}

void set_flag(char letter, Command& command) {
    PythonFlags& flags = command.job.python_flags;
    switch (letter) {
        case 'B':
        case 's': break;  // there is never a cache to write, or a user's folder of packages
        case 'E': flags.ignores_environment = true; break;
        case 'I': flags.is_isolated = flags.ignores_environment = flags.has_safe_path = true; break;
        case 'O': flags.optimization = std::min(flags.optimization + 1, 2); break;
        case 'P': flags.has_safe_path = true; break;
        case 'S': flags.has_no_site = true; break;
        case 'V': command.action = Command::Action::ShowPythonVersion; break;
        case 'h': command.action = Command::Action::ShowHelp; break;
        case 'i': flags.inspects = true; break;
        case 'q': flags.is_quiet = true; break;
        case 'u': flags.is_unbuffered = true; break;
        default: throw UsageError(std::string("unknown option '-") + letter + "'; see fathom --help");
    }
}

}  // namespace

const char* const kPythonOptionsHelp = R"(As for python3:
  -i                    go on to the REPL after the program
  -O, -OO               drop assertions; drop docstrings too
  -u                    write output at once
  -W FILTER             add a filter for warnings
  -X OPTION             dev, int_max_str_digits=N or lazy_imports=all
  -I, -P                do not import from the program's folder
  -q                    start the REPL without its greeting
  -B, -E, -S, -s        these ask for what Fathom always does
  -V                    print Python's version
)";

size_t read_python_options(std::span<std::string> arguments, Command& command) {
    const std::string letters = arguments[0];
    for (size_t place = 1; place < letters.size(); ++place) {
        const char letter = letters[place];
        if (letter == 'c' || letter == 'm') {
            arguments[0] = '-' + letters.substr(place);
            return 0;
        }
        if (letter != 'W' && letter != 'X') {
            set_flag(letter, command);
            continue;
        }
        const bool is_joined = place + 1 < letters.size();
        if (!is_joined && arguments.size() == 1) throw UsageError(std::string("-") + letter + " needs a value");
        const std::string value = is_joined ? letters.substr(place + 1) : arguments[1];
        letter == 'W' ? command.job.python_flags.warning_options.push_back(value)
                      : add_extra_option(command.job, value);
        return is_joined ? 1 : 2;
    }
    return 1;
}

}  // namespace fathom
