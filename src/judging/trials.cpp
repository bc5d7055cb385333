#include "judging/trials.h"

#include "records/json.h"

namespace fathom {

Reply run_next_trial(Request& request, TrialRunner& runner) {
    constexpr double kNanosecondsPerSecond = 1e9;
    uint64_t& left = request.trial.total_nanoseconds;
    uint64_t& limit = request.job.limits.nanoseconds;
    const uint64_t usual_limit = std::exchange(limit, std::min(limit, left));
    Reply reply = runner.run(request);
    limit = usual_limit;
    RunResult& result = reply.result;
    if (result.is_from_cpython) request.job.engine = Engine::CPython;
    if (left == kUnlimited) return reply;

    const double spent = (result.cpu_seconds + result.seconds_asleep) * kNanosecondsPerSecond;
    const bool is_spent = spent >= static_cast<double>(left);
    const uint64_t before_last_call = reply.output.calls.empty() ? 0 : reply.output.calls.back().nanoseconds;
    if (is_spent && left < saturating_add(before_last_call, limit)) {
        result.verdict = Verdict::TimeLimit;
        result.exit_code = kExitLimit;
        result.detail = "The job's total time limit was reached.";
    }
    left = is_spent ? 0 : left - static_cast<uint64_t>(spent);
    return reply;
}

std::string describe_ending(const RunResult& result) {
    if (result.exception) return result.exception->type + ": " + result.exception->message;
    return result.detail.empty() ? "it exited early" : result.detail;
}

std::string cut_short(std::string_view text, size_t position) {
    constexpr size_t kLongest = 160;
    constexpr size_t kLead = 40;
    const auto character_at = [&](size_t offset) {
        while (offset < text.size() && (text[offset] & 0xC0) == 0x80) ++offset;
        return std::min(offset, text.size());
    };
    const size_t begin = text.size() <= kLongest || position <= kLead ? 0 : character_at(position - kLead);
    const size_t end = std::min(character_at(begin + kLongest), begin + kLongest + 3);
    return std::string(begin != 0 ? "..." : "")
        .append(text.substr(begin, end - begin))
        .append(end < text.size() ? "..." : "");
}

std::string quote_all(const std::vector<std::string>& texts) {
    std::string json = "[";
    for (const std::string& text : texts) json.append(json.size() > 1 ? "," : "").append(quote(text));
    return json + "]";
}

}  // namespace fathom
