#include "judging/calls.h"

#include "judging/trials.h"
#include "machine/errors.h"
#include "records/fields.h"

namespace fathom {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;
constexpr Limits kHelperLimits{.nanoseconds = 60'000'000'000, .output = uint64_t{1} << 30};

std::string describe_target(const Call& call) {
    JsonObject target;
    target.add_string("call", call.function);
    if (!call.argument_types.empty()) target.add_json("arg_types", call.argument_types);
    if (!call.result_type.empty()) target.add_json("result_type", call.result_type);
    if (!call.result_argument.empty()) target.add_json("result_arg", call.result_argument);
    if (call.is_made_set) target.add_flag("is_made_set", true);
    if (call.is_abridged) target.add_flag("is_abridged", true);
    return target.finish();
}

std::vector<std::string> make_plan(std::span<const Call> calls, bool stops_on_exception) {
    JsonObject settings;
    settings.add_string("kind", "calls");
    settings.add_flag("stops_on_exception", stops_on_exception);
    std::vector<std::string> plan = {settings.finish()};
    for (const Call& call : calls) {
        plan.push_back(describe_target(call));
        for (const ValueText* part : {&call.arguments, &call.keywords}) {
            plan.push_back((part->is_tagged ? "t" : "j") + part->json);
        }
    }
    return plan;
}

void read_exception(std::string_view json, RunResult& result) {
    result.verdict = Verdict::Exception;
    result.exit_code = 1;
    RunResult::Exception& raised = result.exception.emplace(RunResult::Exception{});
    try {
        Fields fields(Json::parse(json));
        raised.type = fields.required_string("type");
        raised.message = fields.required_string("message");
        raised.line = static_cast<uint32_t>(std::strtoul(std::string(fields.any("line").text()).c_str(), nullptr, 10));
    } catch (const BadRecord&) {
        result.detail = "The program spoiled the description of its exception.";
    }
}

// Divides what one process did among its calls. The offsets in its records are not trusted.
class Divider {
public:
    explicit Divider(Reply whole) : whole_(std::move(whole)) {}

    // A call that another followed.
    CallOutcome take_finished(CallRecord& record) {
        CallOutcome outcome;
        RunResult& result = outcome.reply.result;
        result.peak_memory = whole_.result.peak_memory;
        result.max_depth = whole_.result.max_depth;
        result.is_from_cpython = whole_.result.is_from_cpython;
        result.missing_module = std::exchange(whole_.result.missing_module, {});
        result.unsupported = std::exchange(whole_.result.unsupported, {});
        result.steps = record.steps - std::min(record.steps, done_.steps);
        result.cpu_seconds = seconds_of(record.nanoseconds - std::min(record.nanoseconds, done_.nanoseconds));
        TrialOutput& output = outcome.reply.output;
        output.has_run_program = true;
        output.standard_output = part_of(whole_.output.standard_output, done_.output_size, record.output_size);
        output.standard_error = part_of(whole_.output.standard_error, done_.error_size, record.error_size);
        read(record, outcome);
        done_ = record;
        return outcome;
    }

    // The call with which the process ended. `record` is null unless it returned.
    CallOutcome take_last(CallRecord* record) {
        CallOutcome outcome;
        if (record != nullptr) read(*record, outcome);
        whole_.output.calls.clear();
        whole_.output.standard_output.erase(0, done_.output_size);
        whole_.output.standard_error.erase(0, done_.error_size);
        whole_.result.steps -= std::min(whole_.result.steps, done_.steps);
        // A record has one figure for work and sleep together.
        const double spent = whole_.result.cpu_seconds + whole_.result.seconds_asleep - seconds_of(done_.nanoseconds);
        whole_.result.cpu_seconds = std::clamp(spent, 0.0, whole_.result.cpu_seconds);
        whole_.result.seconds_asleep = std::max(spent - whole_.result.cpu_seconds, 0.0);
        outcome.reply = std::move(whole_);
        return outcome;
    }

    TrialOutput& output() { return whole_.output; }

private:
    static double seconds_of(uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / kNanosecondsPerSecond; }

    static std::string part_of(const std::string& text, size_t begin, size_t& end) {
        end = std::clamp(end, begin, text.size());
        return text.substr(begin, end - begin);
    }

    static void read(CallRecord& record, CallOutcome& outcome) {
        std::string text = std::exchange(record.text, {});
        if (text.starts_with('!')) return read_exception(std::string_view(text).substr(1), outcome.reply.result);
        outcome.value = std::move(text);
    }

    Reply whole_;
    CallRecord done_;
};

// Returns how many of the calls are settled: all of them, if no more are wanted.
size_t run_process(Request& request, std::span<const Call> calls, TrialRunner& runner, bool stops_on_exception,
                   FunctionRef<bool(CallOutcome&)> take) {
    request.trial.plan = make_plan(calls, stops_on_exception);
    request.trial.call_count = calls.size();
    Divider divider(run_next_trial(request, runner));
    request.trial.plan.clear();
    request.trial.call_count = 1;

    std::vector<CallRecord> records = std::move(divider.output().calls);
    const bool ends_with_record = records.size() >= calls.size() || (divider.output().is_full && !records.empty());
    const size_t last = std::min(records.size() - (ends_with_record ? 1 : 0), calls.size() - 1);
    for (size_t index = 0; index < last; ++index) {
        if (CallOutcome outcome = divider.take_finished(records[index]); !take(outcome)) return calls.size();
    }
    CallOutcome outcome = divider.take_last(ends_with_record ? &records[last] : nullptr);
    // A program that fails before any call would do so before each.
    const bool has_failed_alone = !outcome.reply.output.has_run_program && last + 1 < calls.size() &&
                                  outcome.reply.result.verdict != Verdict::InternalError;
    CallOutcome echo;
    if (has_failed_alone) echo.reply.result = outcome.reply.result;
    if (!take(outcome) || request.trial.total_nanoseconds == 0) return calls.size();
    if (!has_failed_alone) return last + 1;
    echo.reply.result.steps = 0;
    echo.reply.result.cpu_seconds = 0;
    for (size_t index = last + 1; index < calls.size(); ++index) {
        if (CallOutcome copy = echo; !take(copy)) break;
    }
    return calls.size();
}

}  // namespace

void run_calls(Request& request, std::span<const Call> calls, TrialRunner& runner, bool stops_on_exception,
               FunctionRef<bool(CallOutcome&)> take) {
    while (!calls.empty()) calls = calls.subspan(run_process(request, calls, runner, stops_on_exception, take));
}

std::vector<CallOutcome> call_helper(const std::string& source, std::span<const Call> calls, TrialRunner& runner,
                                     std::optional<uint64_t> seed) {
    Request request;
    request.job.source = source;
    request.job.limits = kHelperLimits;
    request.job.int_digits_limit = 0;
    request.job.seed = seed;
    std::vector<CallOutcome> outcomes;
    run_calls(request, calls, runner, false, [&](CallOutcome& outcome) {
        RunResult& result = outcome.reply.result;
        if (result.verdict == Verdict::InternalError) throw HelperFailure{std::move(result)};
        outcomes.push_back(std::move(outcome));
        return true;
    });
    return outcomes;
}

ValueText list_of(std::initializer_list<ValueText> values) {
    ValueText list{"[", true};
    for (const ValueText& value : values) {
        if (list.json.size() > 1) list.json += ',';
        // Plain JSON may have objects, which must not be taken for tags.
        const bool is_wrapped =
            !value.is_tagged && !value.json.starts_with('"') && value.json.find('{') != std::string::npos;
        if (is_wrapped) {
            list.json.append(opening_of(Group::PlainJson))
                .append(quote(value.json))
                .append(closing_of(Group::PlainJson));
        } else {
            list.json += value.json;
        }
    }
    list.json += ']';
    return list;
}

}  // namespace fathom
