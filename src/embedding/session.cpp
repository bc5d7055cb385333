// See session_state.h.
#include "embedding/session_state.h"

namespace fathom::v1 {

Session::Session(std::unique_ptr<State> state) : state_(std::move(state)) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

Result Session::run(std::string_view code, const Inputs& inputs, const RunOptions& options) {
    return state_->run(code, inputs, options);
}

Result Session::resume(const Value& value, const OutputHandler& on_output) {
    return state_->resume({.value = value}, on_output);
}

Result Session::resume(const HostError& error, const OutputHandler& on_output) {
    return state_->resume({.failure = std::make_exception_ptr(error)}, on_output);
}

std::optional<Call> Session::call() const { return state_->paused_call(); }
Session Session::fork() { return Session(state_->fork()); }
std::string Session::dump() { return state_->dump(); }
void Session::write_file(const std::string& path, std::string_view contents) { state_->write_file(path, contents); }
std::string Session::read_file(const std::string& path) { return state_->read_file(path); }
std::vector<std::string> Session::list_files() { return state_->list_files(); }
void Session::add_function(const std::string& name, HostFunction function) {
    state_->add_tool(name, {std::move(function)});
}
void Session::add_tool(const std::string& name, Tool tool) { state_->add_tool(name, std::move(tool)); }
void Session::interrupt() { state_->interrupt(); }
bool Session::ended() const { return state_->ended(); }

}  // namespace fathom::v1
