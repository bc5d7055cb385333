// The parts of a session's messages that need none of its state. sessions/session_runner.h lists them.
#pragma once

#include "embedding/values.h"
#include "embedding/workbench.h"

namespace fathom::v1 {

bool has_kind(const List& message, std::string_view kind);
// Null if it is not set. Throws Error unless it is positive.
void write_seconds(WireWriter& writer, std::optional<double> seconds);
uint64_t to_nanoseconds(double seconds);
void write_tool(WireWriter& writer, const std::string& name, const Tool& tool);
// Throws on what the program is not to see: Stop, Pause, and whatever is no std::exception.
void write_answer(WireWriter& writer, const Outcome& outcome, size_t value_limit);
// The names of those that are set, which a dump must not change. Throws Error for those that a dump has itself.
std::vector<std::string> options_for_loading(const SessionOptions& options);

// These throw Broken.
Result read_result(List& message);
// For a message that read_result() has accepted.
bool ends_session(const List& message);
std::pair<uint64_t, Call> read_call(const List& message);
void tell_news(const Value& news, const OutputHandler& on_output);
template <class T>
const T& part_of(const List& message, size_t index) {
    if (index >= message.size() || !message[index].is<T>()) throw Broken{"sent a broken message"};
    return message[index].as<T>();
}
// Null gives kNoLimit.
uint64_t quantity_in(const List& message, size_t index);

}  // namespace fathom::v1
