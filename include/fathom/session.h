// An interpreter whose state lasts between runs, and the functions that its host gives it.
#pragma once

#include <functional>
#include <memory>

#include "fathom/job.h"

namespace fathom::v1 {

// For the program's main thread it runs on the thread that called run(), and on that thread's stack. Calls from the
// program's other threads, and awaited ones, run together on threads of their own. What it throws is raised in the
// program: HostError as it says, std::invalid_argument as ValueError, std::out_of_range as IndexError,
// std::bad_variant_access as TypeError, and any other std::exception as RuntimeError. Anything else stops the run, and
// leaves run().
using HostFunction = std::function<Value(const List& arguments, const Dict& keywords)>;

class HostError : public std::runtime_error {
public:
    // A `type` that is not one of Python's built-in exceptions becomes a subclass of Exception.
    HostError(std::string type, const std::string& message, Dict attributes = {})
        : std::runtime_error(message), type_(std::move(type)), attributes_(std::move(attributes)) {}

    const std::string& type() const { return type_; }
    const Dict& attributes() const { return attributes_; }

private:
    std::string type_;
    Dict attributes_;
};

// Thrown by a host function, it ends the run with this value. The program cannot catch it.
struct Stop {
    Value value;
};

// Thrown by a host function, it pauses the run until resume() gives the call its answer.
struct Pause {};

// A host function, with what the program can learn of it. Its name may have dots.
struct Tool {
    struct Parameter {
        std::string name;
        std::optional<Value> default_value = {};
        std::string annotation = {};
    };

    HostFunction function;
    bool awaitable = false;  // the program awaits it, and may gather many calls
    std::string docstring = {};
    std::optional<std::vector<Parameter>> parameters = {};
};

struct SessionOptions {
    std::map<std::string, HostFunction> functions = {};
    Limits limits = {};                        // for each run, but memory is for the session
    std::optional<uint64_t> call_limit = {};   // host calls in one run; 10,000 unless it is set
    std::optional<uint64_t> value_limit = {};  // bytes; 64 MiB unless it is set
    bool truncate_output = false;              // rather than end the run at the output limit
    Files files = {};
    std::optional<std::string> prelude = {};
    std::optional<uint64_t> seed = {};
    std::map<std::string, Tool> tools = {};
    std::optional<double> wall_seconds = {};  // for each run, host functions included
    // Folders beside the pool's, and how many bytes it may write to all of them.
    std::vector<std::string> allow_read = {};
    std::vector<std::string> allow_write = {};
    std::optional<uint64_t> write_limit = {};
    std::optional<uint64_t> dump_limit = {};  // bytes; 64 MiB unless it is set
    // CPython needs PoolOptions::python. Such a session has no fork(), dump() or load().
    std::optional<Engine> engine = {};
};

// For how long a load may replay, unless it is told otherwise.
inline constexpr double kUsualReplaySeconds = 300;

enum class Stream { Output, Error };
// It is called on the thread that called run(), and must not use the session.
using OutputHandler = std::function<void(Stream stream, const std::string& text)>;

// For one run.
struct RunOptions {
    std::optional<std::string> input = {};
    std::optional<double> seconds = {};
    std::optional<uint64_t> steps = {};
    std::optional<double> wall_seconds = {};
    OutputHandler on_output = {};
};

using Inputs = std::map<std::string, Value>;

// Threads that share one take turns. Destroying it waits for any host function that is still running.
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
    // Goes on with a paused run, whose call returns the value or raises the error. Throws Error if it is not paused.
    Result resume(const Value& value = {}, const OutputHandler& on_output = {});
    Result resume(const HostError& error, const OutputHandler& on_output = {});
    // The call in which it is paused, if it is.
    std::optional<Call> call() const;

    // An independent copy, with its private files and its host functions. That of a paused session is paused.
    Session fork();
    // What load() makes an equal session of, in any process. Throws DumpError past the dump limit.
    std::string dump();

    // These throw std::system_error. Outside the grants, a file is private and in memory.
    void write_file(const std::string& path, std::string_view contents);
    std::string read_file(const std::string& path);
    // The absolute paths of its private files, in order.
    std::vector<std::string> list_files();

    // From the next run on. It replaces any of that name.
    void add_function(const std::string& name, HostFunction function);
    void add_tool(const std::string& name, Tool tool);
    // Stops the run that is under way or paused, whose status is then Interrupted. Any thread may call it.
    void interrupt();
    // After a memory limit, or the loss of its process.
    bool ended() const;

protected:
    std::unique_ptr<State> state_;
};

}  // namespace fathom::v1
