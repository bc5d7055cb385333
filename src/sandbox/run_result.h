// How a run ended. docs/command-line.md describes each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.h"

namespace fathom {

enum class Verdict : uint8_t {
    Ok,
    Exit,
    Exception,
    TimeLimit,
    StepLimit,
    MemoryLimit,
    OutputLimit,
    WouldCrash,
    Interrupted,
    InternalError,
    CallLimit,  // only in a session
    Crashed,    // only on CPython
};

inline constexpr int kExitBadCommandLine = 2;
inline constexpr int kExitInternalError = 70;
inline constexpr int kExitOutputLost = 120;
inline constexpr int kExitLimit = 124;
inline constexpr int kExitWouldCrash = 125;
inline constexpr int kExitInterrupted = 130;

struct RunResult {
    struct Exception {
        std::string type;
        std::string message;
        uint32_t line = 0;  // zero if it has none
    };

    // What a recursion profile found.
    struct Prediction {
        std::string profile;
        std::string crash;  // "abort" or "stack_overflow", if the verdict is WouldCrash; then these two are set
        uint32_t line = 0;
        std::string cause;
        bool is_uncertain = false;
        bool is_from_model = false;
    };

    Verdict verdict = Verdict::Ok;
    int exit_code = 0;
    std::optional<Exception> exception;
    std::optional<Prediction> prediction;
    std::string detail;
    std::string missing_module;
    std::string unsupported;
    std::string suspect;
    bool is_from_cpython = false;
    // If there are any, the run was stopped to be handed over, has changed nothing, and has no verdict.
    std::vector<std::string> needs;
    uint64_t steps = 0;
    double cpu_seconds = 0;
    double seconds_asleep = 0;
    size_t peak_memory = 0;
    size_t max_depth = 0;
};

const char* status_name(Verdict verdict);
// "512 MiB"
std::string describe_size(uint64_t bytes);
// "The time limit of 1 s was reached", for one of the four verdicts that have a limit.
std::string describe_limit(Verdict verdict, const Limits& limits);
// One line, without its newline.
std::string to_json(const RunResult& result);

}  // namespace fathom
