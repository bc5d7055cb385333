// Results as JSON.
#include "sandbox/run_result.h"

#include <charconv>

#include "json/writer.h"

namespace fathom {
namespace {

std::string describe_seconds(uint64_t nanoseconds) {
    constexpr double kNanosecondsPerSecond = 1e9;
    char text[32];
    const double seconds = static_cast<double>(nanoseconds) / kNanosecondsPerSecond;
    return std::string(text, std::to_chars(text, std::end(text), seconds).ptr) + " s";
}

std::string describe_line(uint32_t line) { return line != 0 ? std::to_string(line) : "null"; }

}  // namespace

std::string describe_size(uint64_t bytes) {
    constexpr const char* kUnits[] = {" bytes", " KiB", " MiB", " GiB"};
    size_t unit = 0;
    for (; unit + 1 < std::size(kUnits) && bytes != 0 && bytes % 1024 == 0; ++unit) bytes /= 1024;
    return std::to_string(bytes) + kUnits[unit];
}

std::string describe_limit(Verdict verdict, const Limits& limits) {
    const auto describe = [](const char* name, const std::string& amount) {
        return std::string("The ").append(name).append(" limit of ").append(amount).append(" was reached");
    };
    switch (verdict) {
        case Verdict::TimeLimit: return describe("time", describe_seconds(limits.nanoseconds));
        case Verdict::StepLimit: return describe("step", std::to_string(limits.steps));
        case Verdict::MemoryLimit: return describe("memory", describe_size(limits.memory));
        default: return describe("output", describe_size(limits.output));
    }
}

const char* status_name(Verdict verdict) {
    switch (verdict) {
        case Verdict::Ok: return "ok";
        case Verdict::Exit: return "exit";
        case Verdict::Exception: return "exception";
        case Verdict::TimeLimit: return "time_limit";
        case Verdict::StepLimit: return "step_limit";
        case Verdict::MemoryLimit: return "memory_limit";
        case Verdict::OutputLimit: return "output_limit";
        case Verdict::WouldCrash: return "would_crash";
        case Verdict::Interrupted: return "interrupted";
        case Verdict::CallLimit: return "call_limit";
        case Verdict::Crashed: return "crashed";
        case Verdict::InternalError: break;
    }
    return "internal_error";
}

std::string to_json(const RunResult& result) {
    JsonObject json;
    json.add_string("status", status_name(result.verdict));
    json.add_integer("exit_code", result.exit_code);
    if (result.exception) {
        JsonObject exception;
        exception.add_string("type", result.exception->type);
        exception.add_string("message", result.exception->message);
        exception.add_json("line", describe_line(result.exception->line));
        json.add_json("exception", exception.finish());
    }
    if (const auto& prediction = result.prediction) {
        json.add_string("profile", prediction->profile);
        if (!prediction->crash.empty()) {
            json.add_string("crash", prediction->crash);
            json.add_json("line", describe_line(prediction->line));
            json.add_string("cause", prediction->cause);
        }
        if (prediction->is_uncertain) json.add_flag("uncertain", true);
        if (prediction->is_from_model) json.add_flag("model", true);
    }
    if (!result.detail.empty()) json.add_string("detail", result.detail);
    if (!result.missing_module.empty()) json.add_string("missing_module", result.missing_module);
    if (!result.unsupported.empty()) json.add_string("unsupported", result.unsupported);
    if (!result.suspect.empty()) json.add_string("suspect", result.suspect);
    json.add_string("engine", result.is_from_cpython ? "cpython" : "fathom");
    json.add_integer("steps", result.steps);
    json.add_real("cpu_seconds", result.cpu_seconds);
    json.add_integer("peak_memory", result.peak_memory);
    json.add_integer("max_depth", result.max_depth);
    return json.finish();
}

}  // namespace fathom
