// Results as JSON.
#include "sandbox/run_result.h"

#include <charconv>
#include <nlohmann/json.hpp>

namespace fathom {
namespace {

std::string describe_seconds(uint64_t nanoseconds) {
    constexpr double kNanosecondsPerSecond = 1e9;
    char text[32];
    const double seconds = static_cast<double>(nanoseconds) / kNanosecondsPerSecond;
    return std::string(text, std::to_chars(text, std::end(text), seconds).ptr) + " s";
}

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
    using Json = nlohmann::ordered_json;
    Json json;
    json["status"] = status_name(result.verdict);
    json["exit_code"] = result.exit_code;
    if (result.exception) {
        Json& exception = json["exception"];
        exception["type"] = result.exception->type;
        exception["message"] = result.exception->message;
        exception["line"] = result.exception->line != 0 ? Json(result.exception->line) : Json();
    }
    if (const auto& prediction = result.prediction) {
        json["profile"] = prediction->profile;
        if (!prediction->crash.empty()) {
            json["crash"] = prediction->crash;
            json["line"] = prediction->line != 0 ? Json(prediction->line) : Json();
            json["cause"] = prediction->cause;
        }
        if (prediction->is_uncertain) json["uncertain"] = true;
        if (prediction->is_from_model) json["model"] = true;
    }
    if (!result.detail.empty()) json["detail"] = result.detail;
    if (!result.missing_module.empty()) json["missing_module"] = result.missing_module;
    if (!result.unsupported.empty()) json["unsupported"] = result.unsupported;
    if (!result.suspect.empty()) json["suspect"] = result.suspect;
    json["engine"] = result.is_from_cpython ? "cpython" : "fathom";
    json["steps"] = result.steps;
    json["cpu_seconds"] = result.cpu_seconds;
    json["peak_memory"] = result.peak_memory;
    json["max_depth"] = result.max_depth;
    // A lone surrogate in a message becomes U+FFFD, so that every JSON reader accepts the line.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fathom
