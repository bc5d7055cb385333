// What passes between the supervisor, a worker and its children.
//
// A worker's standard input is a socket to the supervisor. It gets a WorkerSetup, and answers with why it cannot start,
// or an empty text. Then, for each trial, it gets a new socket, forks a child that has only that, and answers with the
// child's wait status. The child reads a Request, and writes a Reply. Each message is a length and that many bytes.
//
// A worker for sessions first sends its ForkKey. It answers each socket at once, with the child's process id. That
// child reads a Request, its SessionSettings, and a socket to the caller: see sessions/session_runner.h.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "machine/descriptors.h"
#include "sandbox/job.h"
#include "sandbox/run_result.h"
#include "sandbox/trial.h"
#include "sessions/session_settings.h"

namespace fathom {

inline constexpr std::string_view kWorkerArgument = "--internal-worker";

struct WorkerSetup {
    Job common;  // grants, paths, the environment, the use of native code, and the memory that most jobs may use
    bool is_jailed = true;
    std::vector<std::string> preloads = {};
    int compiled_packages = -1;  // the supervisor's descriptor; unless it is -1, a copy follows the message
    bool serves_sessions = false;
    std::string command = "/proc/self/exe";  // which does not travel
};

// Of the job, only the source, the limits, the seed, the profile and the handover travel. The rest is the
// WorkerSetup's.
struct Request {
    Job job;
    Trial trial;
};

struct Reply {
    RunResult result;
    TrialOutput output;
};

using MessageLength = uint64_t;

// With the length in front.
std::string encode(const WorkerSetup& setup);
std::string encode(const Request& request);
std::string encode(const Reply& reply);
std::string encode(const SessionSettings& settings);
std::string encode(const std::vector<std::string>& texts);
std::string encode(const std::string& text);

// Without it. They are safe on any bytes, and return false for those that are no such message.
bool decode(std::string_view bytes, WorkerSetup& setup);
bool decode(std::string_view bytes, Request& request);
bool decode(std::string_view bytes, Reply& reply);
bool decode(std::string_view bytes, SessionSettings& settings);
bool decode(std::string_view bytes, std::vector<std::string>& texts);
bool decode(std::string_view bytes, std::string& text);

// These block, and fail if the other side has gone. Use receive_message() only on a sender that is trusted.
std::optional<std::string> receive_message(int socket);
bool send_descriptor(int socket, int descriptor);
int receive_descriptor(int socket);

}  // namespace fathom
