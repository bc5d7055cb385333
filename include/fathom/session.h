// An interpreter whose state lasts between runs, and the functions that its host gives it.
#pragma once

#include <functional>
#include <memory>

#include "fathom/job.h"

namespace fathom::v1 {

// It runs on the thread that called run(), and on that thread's stack. What it throws is raised in the program:
// HostError as it says, std::invalid_argument as ValueError, std::out_of_range as IndexError, std::bad_variant_access
// as TypeError, and any other std::exception as RuntimeError. Anything else stops the run, and leaves run().
using HostFunction = std::function<Value(const List& arguments, const Dict& keywords)>;

class HostError : public std::runtime_error {
public:
    // A `type` that is not one of Python's built-in exceptions becomes a subclass of Exception.
    HostError(std::string type, const std::string& message) : std::runtime_error(message), type_(std::move(type)) {}

    const std::string& type() const { return type_; }

private:
    std::string type_;
};

// Thrown by a host function, it ends the run with this value. The program cannot catch it.
struct Stop {
    Value value;
};

struct SessionOptions {
    std::map<std::string, HostFunction> functions = {};
    Limits limits = {};                        // for each run, but memory is for the session
    std::optional<uint64_t> call_limit = {};   // host calls in one run
    std::optional<uint64_t> value_limit = {};  // bytes; 64 MiB unless it is set
    bool truncate_output = false;              // rather than end the run at the output limit
    Files files = {};
    std::optional<std::string> prelude = {};
    std::optional<uint64_t> seed = {};
};

// For one run.
struct RunOptions {
    std::optional<std::string> input = {};
    std::optional<double> seconds = {};
    std::optional<uint64_t> steps = {};
};

using Inputs = std::map<std::string, Value>;

// Threads that share one take turns.
class Session {
public:
    class State;

    explicit Session(std::unique_ptr<State> state);
    Session(Session&& other) noexcept;
    Session& operator=(Session&& other) noexcept;
    ~Session();

    // Runs the code, after making each input a global. The result's value is that of its last expression.
    // Throws SessionEnded, or Error for an input that cannot be sent.
    Result run(std::string_view code, const Inputs& inputs = {}, const RunOptions& options = {});
    // From the next run on. It replaces any of that name.
    void add_function(const std::string& name, HostFunction function);
    // Stops the run that is under way, whose status is then Interrupted. Any thread may call it.
    void interrupt();
    // After a memory limit, or the loss of its process.
    bool ended() const;

private:
    std::unique_ptr<State> state_;
};

}  // namespace fathom::v1
