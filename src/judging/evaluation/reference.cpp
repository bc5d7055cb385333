// See reference.h.
#include "judging/evaluation/reference.h"

#include <algorithm>

#include "judging/trials.h"

namespace fathom {
namespace {

constexpr const char* kRules = "from _fathom_evalplus import find_wrong, restore_inputs";

// The MBPP tasks whose answers may come in any order.
constexpr std::string_view kComparedAsSets[] = {
    "similar_elements", "find_char_long",     "common_in_nested_lists", "extract_singly",
    "larg_nnum",        "intersection_array", "find_dissimilar",        "Diff",
};

bool is_float(Json value) {
    return value.kind() == Json::Kind::Number && value.text().find_first_not_of("-0123456789") != std::string::npos;
}

// A float, or a list or a tuple of nothing else.
bool is_floats(std::string_view tagged) {
    if (tagged.find_first_of(".eIN") == std::string::npos) return false;
    Json value = Json::parse(tagged);
    if (tagged.starts_with(opening_of(Group::Tuple))) value = value.members().front().value;
    const std::vector<Json> items = value.items();
    return items.empty() ? is_float(value) : std::ranges::all_of(items, is_float);
}

CallOutcome ask_rules(const char* function, ValueText arguments, TrialRunner& runner) {
    const Call call{function, std::move(arguments)};
    return std::move(call_helper(kRules, {&call, 1}, runner).front());
}

}  // namespace

const std::vector<ReferenceCall>& Reference::calls(TrialRunner& runner) {
    const std::lock_guard lock(mutex_);
    if (!is_ready_) {
        try {
            read_inputs(runner);
            run_solution(runner);
        } catch (const ProblemFault& fault) {
            fault_ = fault;
        }
        is_ready_ = true;
    }
    if (fault_) throw ProblemFault(*fault_);
    return calls_;
}

Call Reference::make_call(size_t index, bool is_abridged) const {
    Call call{problem_.entry_point, calls_[index].arguments};
    call.is_made_set = problem_.is_mbpp && std::ranges::count(kComparedAsSets, problem_.entry_point) != 0;
    call.is_abridged = is_abridged;
    return call;
}

void Reference::read_inputs(TrialRunner& runner) {
    ValueText inputs{problem_.inputs[suite_]};
    if (problem_.is_mbpp) {
        const std::string task = quote(problem_.name.substr(problem_.name.find('/') + 1));
        CallOutcome restored = ask_rules("restore_inputs", {"[" + task + "," + inputs.json + "]"}, runner);
        if (restored.value.empty()) {
            const RunResult& ending = restored.reply.result;
            throw ProblemFault("Its inputs are not those of MBPP+: " + describe_ending(ending), ending);
        }
        if (restored.value != "null") inputs = {std::move(restored.value), true};
    }
    calls_.clear();
    for (const Json arguments : Json::parse(inputs.json).items()) {
        calls_.push_back({{std::string(arguments.text()), inputs.is_tagged}});
    }
}

void Reference::run_solution(TrialRunner& runner) {
    std::vector<Call> calls;
    calls.reserve(calls_.size());
    while (calls.size() < calls_.size()) calls.push_back(make_call(calls.size(), true));
    Request request = trusted_request(batch_, problem_.reference);
    size_t index = 0;
    bool has_seen_floats = false;
    run_calls(request, calls, runner, true, [&](CallOutcome& outcome) {
        check_value(index, outcome);
        ReferenceCall& call = calls_[index++];
        call.value = std::move(outcome.value);
        call.seconds = seconds_spent(outcome.reply.result);
        call.follows_floats = has_seen_floats = has_seen_floats || is_floats(call.value);
        return true;
    });

    // Of an object that is not data only the type's name is known, which is enough for few of the rules.
    const auto opaque = std::ranges::find_if(calls_, [](const ReferenceCall& call) {
        return call.value.find(opening_of(Group::Repr)) != std::string::npos;
    });
    if (opaque == calls_.end()) return;
    const Difference itself{static_cast<size_t>(opaque - calls_.begin()), opaque->value};
    if (find_wrong({&itself, 1}, runner)) {
        throw ProblemFault(
            "Its canonical solution returns an object that can't be compared: " + show_value({opaque->value, true}),
            {});
    }
}

void Reference::check_value(size_t index, CallOutcome& outcome) const {
    RunResult& ending = outcome.reply.result;
    if (ending.verdict == Verdict::InternalError) throw HelperFailure{std::move(ending)};
    if (!outcome.value.empty()) return;
    const std::string input = show_value(calls_[index].arguments);
    throw ProblemFault("Its canonical solution fails on the input " + input + ": " + describe_ending(ending), ending);
}

std::string Reference::whole_value(size_t index, TrialRunner& runner) const {
    std::string value = calls_[index].value;
    if (!is_digest(value)) return value;
    Request request = trusted_request(batch_, problem_.reference);
    const Call call = make_call(index, false);
    run_calls(request, {&call, 1}, runner, true, [&](CallOutcome& outcome) {
        check_value(index, outcome);
        value = std::move(outcome.value);
        return true;
    });
    return value;
}

std::optional<WrongValue> Reference::find_wrong(std::span<const Difference> differences, TrialRunner& runner) const {
    ValueText cases{"[", true};
    for (const auto& [index, actual] : differences) {
        const ReferenceCall& call = calls_[index];
        const ValueText expected{whole_value(index, runner), true};
        const ValueText follows_floats{call.follows_floats || is_floats(expected.json) ? "true" : "false"};
        if (cases.json.size() > 1) cases.json += ',';
        cases.json += list_of({call.arguments, expected, {actual, true}, follows_floats}).json;
    }
    cases.json += ']';
    const ValueText is_mbpp{problem_.is_mbpp ? "true" : "false"};
    const CallOutcome verdict =
        ask_rules("find_wrong",
                  list_of({{quote(problem_.entry_point)}, is_mbpp, {problem_.tolerance}, std::move(cases)}), runner);
    if (verdict.value == "null") return std::nullopt;
    // Only a value that is spoiled or huge can keep the rules from answering.
    if (verdict.value.empty()) {
        const size_t index = differences.front().index;
        return WrongValue{index, show_value({whole_value(index, runner), true}),
                          "a value that can't be read: " + cut_short(describe_ending(verdict.reply.result))};
    }
    const std::vector<Json> parts = Json::parse(verdict.value).items();
    const size_t position = std::stoul(std::string(parts[0].text()));
    return WrongValue{differences[position].index, parts[1].string(), parts[2].string()};
}

std::string show_value(const ValueText& value) {
    const Json json = Json::parse(value.json);
    return cut_short(value.is_tagged ? untagged(json) : compacted(json));
}

}  // namespace fathom
