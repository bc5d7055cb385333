// An explanation as data. docs/recursion-profiles.md describes the fields.
#include "json/writer.h"
#include "profiles/explain/explanation.h"

namespace fathom::explain {
namespace {

std::string describe_overflow(const profiles::Overflow& overflow) {
    const profiles::Moment& raised = overflow.raised;
    JsonObject json;
    json.add_integer("line", raised.line);
    json.add_integer("frames", raised.load.frames);
    json.add_string("by", raised.culprit.phrase + std::string(raised.culprit.name));
    json.add_flag("hidden_call", overflow.is_hidden_call);
    json.add_flag("native_limit", overflow.is_at_native_limit);
    json.add_flag("in_try", overflow.is_caught_in_place());
    json.add_json("caught_at_line", overflow.caught ? std::to_string(overflow.caught->line) : "null");
    return json.finish();
}

std::string describe_fate(const Fate& fate) {
    JsonObject json;
    json.add_string("runtime", fate.name);
    json.add_string("outcome", fate.outcome);
    json.add_string("why", fate.reason);
    json.add_string("last_output", fate.last_output);
    json.add_members_of(fathom::to_json(fate.result));
    json.add_json("story", json_array(fate.story, quote));
    if (fate.record == nullptr) return json.finish();
    const profiles::Record& record = *fate.record;
    json.add_integer("overflows", record.overflow_count);
    json.add_json("first_overflow", record.first_overflow ? describe_overflow(*record.first_overflow) : "null");
    json.add_integer("grace_used", record.most_grace_used);
    json.add_integer("throws", record.throw_count);
    json.add_integer("stack_bytes", record.peak_stack_bytes);
    if (record.profile->native_limit != 0) json.add_integer("c_units", record.peak_native_units);
    return json.finish();
}

}  // namespace

std::string to_json(const Explanation& explanation) {
    JsonObject json;
    json.add_string("file", explanation.filename);
    json.add_json("runs", json_array(explanation.fates, describe_fate));
    if (!explanation.compile_error.empty()) json.add_string("compile_error", explanation.compile_error);
    return indented(json.finish()) + "\n";
}

}  // namespace fathom::explain
