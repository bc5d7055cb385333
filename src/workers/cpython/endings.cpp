// See endings.h.
#include "workers/cpython/endings.h"

#include <cstring>

namespace fathom {

bool note_exception(const ChildMessage& message, RunResult& result) {
    constexpr size_t kLongestMessage = size_t{256} << 10;
    enum Part : uint8_t { Type = 1, Text, Line, MissingModule, IsMemoryError, PartCount };
    if (message.size() != PartCount) return false;
    result.exception =
        RunResult::Exception{message[Type].substr(0, kLongestSentence), message[Text].substr(0, kLongestMessage),
                             static_cast<uint32_t>(std::atoi(message[Line].c_str()))};
    result.missing_module = message[MissingModule].substr(0, kLongestSentence);
    return !message[IsMemoryError].empty();
}

void note_exit(int exit_code, RunResult& result) {
    result.exit_code = exit_code;
    result.verdict = result.exception ? Verdict::Exception : exit_code != 0 ? Verdict::Exit : Verdict::Ok;
}

void describe_stop(const Limits& limits, std::string_view site, RunResult& result) {
    const bool is_interrupted = result.verdict == Verdict::Interrupted;
    result.exit_code = is_interrupted ? kExitInterrupted : kExitLimit;
    result.detail = is_interrupted ? "The program was interrupted" : describe_limit(result.verdict, limits);
    result.detail.append(site).append(".");
}

void describe_crash(int signal, std::string_view errors, RunResult& result) {
    constexpr int kExitAfterSignal = 128;
    result.verdict = Verdict::Crashed;
    result.exit_code = kExitAfterSignal + signal;
    const char* name = sigabbrev_np(signal);
    result.detail = name != nullptr ? std::string("CPython was ended by SIG") + name + " (" + strsignal(signal) + ")."
                                    : "CPython was ended by the signal " + std::to_string(signal) + ".";
    if (const size_t start = errors.rfind("Fatal Python error"); start != std::string_view::npos) {
        result.detail.append(" ").append(
            errors.substr(start, std::min(errors.find('\n', start) - start, kLongestSentence)));
    }
}

}  // namespace fathom
