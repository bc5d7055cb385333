#include "judging/code_test.h"

#include "judging/trials.h"
#include "machine/errors.h"
#include "records/fields.h"

namespace fathom {
namespace {

constexpr size_t kMostContested = 8;

std::vector<std::string> make_plan(const CodeTest& test) {
    JsonObject settings;
    settings.add_string("kind", test.is_unittest ? "unittest" : "code");
    settings.add_json("entry_points", quote_all(test.entry_points));
    settings.add_string("module_name", test.module_name);
    settings.add_string("test_module_name", test.test_module_name);
    settings.add_flag("may_run_as_main", test.may_run_as_main);
    settings.add_flag("hides_data", test.hides_data);
    return {settings.finish(), test.source, test.context};
}

std::string describe_own_modules(const Trial& trial) {
    std::vector<std::string> names;
    for (const NamedFile& file : trial.files) names.push_back(file.name.substr(0, file.name.find_first_of("./")));
    return quote_all(names);
}

uint32_t read_line(Json number) {
    return static_cast<uint32_t>(std::strtoul(std::string(number.text()).c_str(), nullptr, 10));
}

// On CPython a program could write the report, so only what has been checked is passed on.
std::string rewrite_cases(Json cases) {
    std::string json = "[";
    for (const Json each : cases.items()) {
        Fields fields(each);
        JsonObject rewritten;
        rewritten.add_string("name", fields.required_string("name"));
        rewritten.add_string("class", fields.required_string("class"));
        rewritten.add_flag("passed", fields.flag("passed"));
        rewritten.add_string("detail", fields.required_string("detail"));
        json.append(json.size() > 1 ? "," : "").append(rewritten.finish());
    }
    return json + "]";
}

// Returns the built-ins of which any might be the entry point.
std::vector<std::string> read_report(std::string_view json, CodeTestOutcome& outcome) {
    Fields report(Json::parse(json));
    outcome.detail = report.string("detail").value_or("");
    outcome.remark = report.string("remark").value_or("");
    outcome.assertion = report.string("assertion").value_or("");
    outcome.fault = report.string("fault").value_or("");
    outcome.line = read_line(report.any("line"));
    if (report.has("cases")) outcome.cases = rewrite_cases(report.any("cases"));
    if (report.has("exception")) {
        Fields raised(report.any("exception"));
        outcome.exception = {raised.required_string("type"), raised.required_string("message"),
                             read_line(raised.any("line"))};
    }
    return report.strings("contested");
}

CodeTestOutcome run_once(Request& request, const CodeTest& test, TrialRunner& runner,
                         std::vector<std::string>& contested) {
    request.trial.plan = make_plan(test);
    request.trial.plan.push_back(describe_own_modules(request.trial));
    CodeTestOutcome outcome;
    outcome.reply = run_next_trial(request, runner);
    request.trial.plan.clear();
    const auto& [result, output] = outcome.reply;
    outcome.has_passed = result.verdict == Verdict::Ok && output.has_reached_end && result.suspect.empty();
    try {
        if (!output.report.empty()) contested = read_report(output.report, outcome);
    } catch (const BadRecord&) {
        outcome.has_passed = false;
        outcome.detail = "The program spoiled the report of its test.";
    }
    if (!outcome.has_passed && outcome.detail.empty() && result.verdict == Verdict::Ok) {
        outcome.detail = result.suspect.empty() ? "The program exited before its test had finished." : result.suspect;
    }
    return outcome;
}

}  // namespace

// If all that the test uses of the program are several built-ins' names, the program must be right about each alone.
CodeTestOutcome run_code_test(Request& request, const CodeTest& test, TrialRunner& runner) {
    std::vector<std::string> contested;
    CodeTestOutcome outcome = run_once(request, test, runner, contested);
    contested.resize(std::min(contested.size(), kMostContested));
    for (size_t index = 1; index < contested.size() && outcome.has_passed; ++index) {
        CodeTest variant = test;
        variant.entry_points = {contested[index]};
        std::vector<std::string> ignored;
        outcome = run_once(request, variant, runner, ignored);
    }
    return outcome;
}

}  // namespace fathom
