// Results as JSON.
#include "sandbox/run_result.h"

#include <nlohmann/json.hpp>

namespace fathom {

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
    json["steps"] = result.steps;
    json["cpu_seconds"] = result.cpu_seconds;
    json["peak_memory"] = result.peak_memory;
    json["max_depth"] = result.max_depth;
    // A lone surrogate in a message becomes U+FFFD, so that every JSON reader accepts the line.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace fathom
