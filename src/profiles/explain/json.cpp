// An explanation as data. docs/recursion-profiles.md describes the fields.
#include <nlohmann/json.hpp>

#include "profiles/explain/explanation.h"

namespace fathom::explain {
namespace {

using Json = nlohmann::ordered_json;

Json describe(const profiles::Overflow& overflow) {
    const profiles::Moment& raised = overflow.raised;
    return {{"line", raised.line},
            {"frames", raised.load.frames},
            {"by", raised.culprit.phrase + std::string(raised.culprit.name)},
            {"hidden_call", overflow.is_hidden_call},
            {"native_limit", overflow.is_at_native_limit},
            {"in_try", overflow.is_caught_in_place()},
            {"caught_at_line", overflow.caught ? Json(overflow.caught->line) : Json()}};
}

Json describe(const Fate& fate) {
    Json json = {
        {"runtime", fate.name}, {"outcome", fate.outcome}, {"why", fate.reason}, {"last_output", fate.last_output}};
    json.update(Json::parse(fathom::to_json(fate.result), nullptr, false));
    json["story"] = fate.story;
    if (fate.record == nullptr) return json;
    const profiles::Record& record = *fate.record;
    json["overflows"] = record.overflow_count;
    json["first_overflow"] = record.first_overflow ? describe(*record.first_overflow) : Json();
    json["grace_used"] = record.most_grace_used;
    json["throws"] = record.throw_count;
    json["stack_bytes"] = record.peak_stack_bytes;
    if (record.profile->native_limit != 0) json["c_units"] = record.peak_native_units;
    return json;
}

}  // namespace

std::string to_json(const Explanation& explanation) {
    Json json = {{"file", explanation.filename}, {"runs", Json::array()}};
    for (const Fate& fate : explanation.fates) json["runs"].push_back(describe(fate));
    if (!explanation.compile_error.empty()) json["compile_error"] = explanation.compile_error;
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace fathom::explain
