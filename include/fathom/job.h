// A job and its result. They are those of `fathom batch`, and docs/batch.md describes each field.
#pragma once

#include <limits>
#include <map>
#include <optional>

#include "fathom/value.h"

namespace fathom::v1 {

// As any limit, it lifts that limit.
inline constexpr uint64_t kNoLimit = std::numeric_limits<uint64_t>::max();

// One that is not set keeps its default: the pool's, and otherwise that of a batch.
struct Limits {
    std::optional<double> seconds = {};
    std::optional<uint64_t> steps = {};
    std::optional<uint64_t> memory = {};  // bytes
    std::optional<uint64_t> output = {};  // bytes
    std::optional<uint64_t> recursion = {};
    std::optional<uint64_t> int_digits = {};
    std::optional<double> total_seconds = {};  // of all a job's tests
};

// From name to contents.
using Files = std::map<std::string, std::string>;

struct Test {
    std::optional<std::string> input = {};
    std::optional<std::string> expected_stdout = {};
    std::optional<std::string> code = {};
    std::optional<std::string> call = {};
    // These two are JSON,
    std::optional<std::string> args = {};
    std::optional<std::string> expected = {};
    // and these Python literals.
    std::optional<std::string> args_literal = {};
    std::optional<std::string> expected_literal = {};
    std::optional<std::string> unittest = {};
    std::optional<std::string> kwargs = {};  // JSON
    std::optional<std::string> kwargs_literal = {};
    // Each is "linked_list", "tree" or "plain".
    std::vector<std::string> arg_types = {};
    std::optional<std::string> result_type = {};
    std::optional<uint64_t> result_arg = {};
};

struct Comparison {
    enum class Mode { Exact, Lines, Tokens };

    Mode mode = Mode::Lines;
    bool ignore_case = false;
    std::optional<double> abs_tol = {};
    std::optional<double> rel_tol = {};
};

enum class Engine { Fathom, CPython };

// Text is UTF-8.
struct Job {
    std::string code;
    std::string input = {};  // `stdin`, which is a macro in C++
    Limits limits = {};
    std::optional<std::string> expected_stdout = {};
    std::vector<Test> tests = {};
    Comparison compare = {};
    std::optional<std::string> checker = {};
    bool stop_on_failure = false;
    Files files = {};
    std::vector<std::string> fetch_files = {};
    std::optional<std::string> prelude = {};
    std::optional<uint64_t> seed = {};
    std::optional<std::string> profile = {};
    std::string id = {};
    std::vector<std::string> entry_point = {};
    bool same_process = false;
    std::optional<Engine> engine = {};
};

enum class Status {
    Ok,
    Exit,
    Exception,
    TimeLimit,
    StepLimit,
    MemoryLimit,
    OutputLimit,
    CallLimit,
    WouldCrash,
    Interrupted,
    Skipped,
    InvalidJob,
    InternalError,
    Crashed,
    Paused,
};

// "ok", "time_limit" and so on.
const char* to_string(Status status);

struct ExceptionInfo {
    std::string type;
    std::string message;
    uint64_t line = 0;  // zero if it has none
};

// One method of a `unittest` test.
struct Case {
    std::string name;
    std::string class_name;
    bool passed = false;
    std::string detail;
};

// A program's call of a host function.
struct Call {
    std::string name;
    List arguments;
    Dict keywords;
};

// A field that a result of its kind does not have is empty or zero.
struct Result {
    Status status = Status::Ok;
    int exit_code = 0;
    std::string output;        // `stdout`
    std::string error_output;  // `stderr`
    Value value;
    std::optional<ExceptionInfo> exception;
    std::string detail;
    std::string missing_module;
    std::string unsupported;
    Engine engine = Engine::Fathom;
    bool truncated = false;
    uint64_t steps = 0;
    double cpu_seconds = 0;
    uint64_t peak_memory = 0;
    uint64_t max_depth = 0;

    // Of a job.
    std::string id;
    std::optional<bool> passed;
    std::string suspect;
    std::vector<Case> cases;
    std::vector<Result> tests;
    uint64_t tests_passed = 0;
    uint64_t tests_total = 0;
    Files files;  // without those that were not there
    uint64_t line = 0;

    // Under a recursion profile.
    std::string profile;
    std::string crash;
    std::string cause;
    bool uncertain = false;
    bool model = false;

    // In a session.
    bool stopped = false;                // a host function ended the run with Stop
    std::optional<std::string> display;  // the value as a notebook shows it
    std::optional<Call> call;            // in which it is paused

    // Whether the program ran to a clean end. A wrong answer is ok too: see `passed`.
    bool ok() const { return status == Status::Ok; }
};

// What programs may reach, and the defaults of their jobs.
struct Environment {
    Limits limits = {};
    std::optional<uint64_t> seed = {};
    std::string prelude = {};
    std::vector<std::string> allow_read = {};
    std::vector<std::string> allow_write = {};
    std::vector<std::string> path = {};
    std::map<std::string, std::string> variables = {};
    bool jit = true;  // whether hot code is compiled to machine code
};

}  // namespace fathom::v1
