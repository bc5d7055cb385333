// Finds the program that the command line names, and sets sys.argv and sys.path as python3 would.
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "cli/command_line.h"
#include "machine/machine.h"
#include "sandbox/files/path.h"

namespace fathom {
namespace {

void import_first_from(Job& job, const std::string& folder) {
    job.import_paths.insert(job.import_paths.begin(), folder);
    if (!folder.empty()) job.grants.push_back({folder, Access::Import});
}

void load_standard_input(Job& job) {
    std::optional<std::string> source = read_descriptor(STDIN_FILENO);
    if (!source) throw UsageError(std::string("can't read the program from stdin: ") + std::strerror(errno));
    job.form = Job::Form::File;
    job.source = std::move(*source);
    job.filename = "<stdin>";
    import_first_from(job, "");
}

void load_file(Job& job, const std::string& path) {
    std::optional<std::string> source = read_path(path);
    if (!source) throw UsageError("can't open file '" + path + "': " + std::strerror(errno));
    job.form = Job::Form::File;
    job.source = std::move(*source);
    job.filename = path.starts_with('/') ? path : real_path(".") + "/" + path;
    job.real_filename = real_path(path);
    import_first_from(job, std::string(parent_of(job.real_filename)));
}

// For -c and -m, whose value is joined to the option or follows it.
void load_option_value(Job& job) {
    std::vector<std::string>& arguments = job.arguments;
    const std::string option = arguments[0].substr(0, 2);
    if (arguments[0] == option) {
        if (arguments.size() == 1) throw UsageError(option + " needs a value");
        job.source = arguments[1];
        arguments.erase(arguments.begin());
    } else {
        job.source = arguments[0].substr(2);
    }
    arguments[0] = option;
    job.form = option == "-c" ? Job::Form::Text : Job::Form::Module;
    job.filename = "<string>";
    if (job.form == Job::Form::Module && job.only_disassembles) {
        throw UsageError("--disassemble needs a file or code, not a module");
    }
    import_first_from(job, job.form == Job::Form::Module ? real_path(".") : "");
}

}  // namespace

void load_program(const std::vector<std::string>& program, Job& job, bool is_for_repl) {
    const bool follows_separator = !program.empty() && program[0] == "--";
    job.arguments.assign(program.begin() + (follows_separator ? 1 : 0), program.end());
    if (job.arguments.empty()) {
        job.arguments = {""};
        if (!is_for_repl) return load_standard_input(job);
        import_first_from(job, "");
        job.grants.push_back({real_path("."), Access::Import});
    } else if (job.arguments[0] == "-") {
        load_standard_input(job);
    } else if (!follows_separator && job.arguments[0].starts_with('-')) {
        load_option_value(job);
    } else {
        load_file(job, job.arguments[0]);
    }
}

}  // namespace fathom
