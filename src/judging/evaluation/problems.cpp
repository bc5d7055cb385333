// See problems.h.
#include "judging/evaluation/problems.h"

#include <strings.h>

#include "judging/evaluation/outline.h"
#include "machine/errors.h"
#include "records/line_reader.h"

namespace fathom {
namespace {

std::string join_lines(const std::vector<std::string>& lines) {
    std::string text;
    for (const std::string& line : lines) text.append(line).append("\n");
    return text;
}

// Nothing else tells EvalPlus's OriginFmt files from the originals, and a few of their problems lack even this.
Harness harness_of(const Outline& test) {
    const bool is_generated = test.definitions.contains("assertion") && test.definitions.contains("is_floats");
    return is_generated ? Harness::EvalPlusAsCode : Harness::HumanEval;
}

void read_human_eval(Fields& fields, Problem& problem) {
    problem.prompt = fields.required_string("prompt");
    problem.entry_point = fields.required_string("entry_point");
    problem.checks = fields.required_string("test");
    const Outline outline = outline_of(problem.checks);
    problem.harness = harness_of(outline);
    if (!outline.definitions.contains("check")) problem.flaw = "its 'test' does not define check(candidate)";
    problem.checks += "\ncheck(" + problem.entry_point + ")";
}

void read_mbpp(Fields& fields, Problem& problem) {
    problem.is_mbpp = true;
    const std::optional<std::string> test = fields.string("test");
    const std::string assertions = test ? *test : join_lines(fields.strings("test_list"));
    const Outline outline = outline_of(assertions);
    problem.harness = harness_of(outline);
    if (outline.statement_count == 0) problem.flaw = test ? "its 'test' is empty" : "its 'test_list' is empty";
    if (outline.definitions.contains("check") && !outline.calls.contains("check")) {
        problem.flaw = "its 'test' defines check, but nothing calls that";
    }
    const std::string setup = fields.string("test_setup_code").value_or("");
    problem.has_setup = !setup.empty();
    problem.checks = join_lines(fields.strings("test_imports")) + setup + "\n" + assertions;
}

std::string read_inputs(Fields& fields, const std::string& key) {
    // One published problem has an empty object for no inputs.
    if (fields.any(key).text() == "{}") return "[]";
    const Json inputs = fields.of_kind(key, Json::Kind::Array);
    if (inputs.is_null()) fields.refuse(key, "is missing");
    for (const Json arguments : inputs.items()) {
        if (arguments.kind() != Json::Kind::Array) fields.refuse(key, "must hold lists of arguments");
    }
    return std::string(inputs.text());
}

void read_eval_plus(Fields& fields, Problem& problem) {
    problem.harness = Harness::EvalPlus;
    problem.is_mbpp = task_key(fields.any("task_id")) != problem.name;
    problem.prompt = fields.required_string("prompt");
    problem.entry_point = fields.required_string("entry_point");
    problem.reference = problem.prompt + fields.required_string("canonical_solution");
    for (size_t suite = 0; suite < kSuiteNames.size(); ++suite) {
        problem.inputs[suite] = read_inputs(fields, std::string(kSuiteNames[suite]) + "_input");
    }
    if (Json::parse(problem.inputs[0]).items().empty()) problem.flaw = "its 'base_input' is empty";
    const Json tolerance = fields.of_kind("atol", Json::Kind::Number);
    problem.tolerance = tolerance.is_null() ? "0" : tolerance.text();
}

void read_big_code_bench(Fields& fields, Problem& problem) {
    const bool is_as_published = fields.has("complete_prompt");
    problem.harness = Harness::BigCodeBench;
    problem.prompt = fields.required_string(is_as_published ? "complete_prompt" : "prompt");
    problem.calibration = fields.required_string(is_as_published ? "code_prompt" : "prompt_wo_doc") + "\n    pass\n";
    problem.entry_point = fields.required_string("entry_point");
    problem.checks = fields.required_string("test");
    std::set<std::string> classes = outline_of(problem.checks).classes;
    if (classes.erase("TestCases") == 0) problem.flaw = "its 'test' does not define the class TestCases";
    // Its harness runs the cases of no other class.
    for (const std::string& name : classes) {
        problem.checks.append("\nif hasattr(").append(name).append(", 'failureException'): del ").append(name);
    }
}

Harness family_of(const Problem& problem) {
    return problem.harness == Harness::EvalPlusAsCode ? Harness::HumanEval : problem.harness;
}

void add_problem(Problems& problems, Json record) {
    Fields fields(record);
    const Json task = fields.any("task_id");
    Problem problem;
    problem.name = task.kind() == Json::Kind::String ? task.string() : std::string(task.text());
    if (fields.has("plus_input") || fields.has("base_input")) {
        read_eval_plus(fields, problem);
    } else if (fields.has("complete_prompt") || fields.has("prompt_wo_doc")) {
        read_big_code_bench(fields, problem);
    } else if (fields.has("test_list")) {
        read_mbpp(fields, problem);
    } else if (fields.has("test")) {
        read_human_eval(fields, problem);
    } else {
        throw BadRecord("it has no tests in the format of HumanEval, MBPP, EvalPlus or BigCodeBench");
    }
    if (!problems.empty() && family_of(problems.begin()->second) != family_of(problem)) {
        throw BadRecord("its format is not that of the problems before it");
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
