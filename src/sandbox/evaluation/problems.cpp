// See problems.h.
#include "sandbox/evaluation/problems.h"

#include <strings.h>

#include "sandbox/records/errors.h"
#include "sandbox/records/line_reader.h"

namespace fathom {
namespace {

std::string join_lines(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text.append(line).append("\n");
    return text;
}

void add_problem(Problems& problems, Json record) {
    Fields fields(record);
    if (fields.has("plus_input") || fields.has("base_input")) {
        throw BadRecord(
            "this is an EvalPlus problem file, whose tests need EvalPlus's own oracle; "
            "give the original HumanEval or MBPP problems");
    }
    const Json task = fields.any("task_id");
    Problem problem{task.kind() == Json::Kind::String ? task.string() : std::string(task.text()), {}, {}};
    if (fields.has("test_list")) {
        const std::vector<std::string> assertions = fields.strings("test_list");
        if (assertions.empty()) fields.refuse("test_list", "is empty");
        problem.checks = join_lines(fields.strings("test_imports")) + fields.string("test_setup_code").value_or("") +
                         "\n" + join_lines(assertions);
    } else {
        problem.prompt = fields.required_string("prompt");
        problem.checks = fields.required_string("test");
        problem.checks += "\ncheck(" + fields.required_string("entry_point") + ")";
    }
    if (!problems.emplace(task_key(task), std::move(problem)).second) fields.refuse("task_id", "is there twice");
}

}  // namespace

std::string task_key(Json task) {
    if (task.kind() == Json::Kind::Number) {
        const std::string_view number = task.text();
        return std::string(number.ends_with(".0") ? number.substr(0, number.size() - 2) : number);
    }
    if (task.kind() != Json::Kind::String) throw BadRecord("'task_id' must be a string or a number");
    constexpr std::string_view kPrefix = "mbpp/";
    const std::string name = task.string();
    return strncasecmp(name.c_str(), kPrefix.data(), kPrefix.size()) == 0 ? name.substr(kPrefix.size()) : name;
}

Problems read_problems(const std::string& path, size_t longest_line) {
    Problems problems;
    LineReader reader(path, longest_line);
    while (std::optional<Line> line = reader.next()) {
        try {
            // The sanitized MBPP is one list, on any number of lines.
            if (problems.empty() && line->text.starts_with('[')) {
                while (const std::optional<Line> more = reader.next()) line->text += more->text;
                for (const Json record : Json::parse(line->text).items()) add_problem(problems, record);
            } else {
                add_problem(problems, Json::parse(line->text));
            }
        } catch (const BadRecord& error) {
            throw UsageError("line " + std::to_string(line->number) + " of '" + path + "': " + error.what());
        }
    }
    if (problems.empty()) throw UsageError("'" + path + "' has no problems");
    return problems;
}

}  // namespace fathom
