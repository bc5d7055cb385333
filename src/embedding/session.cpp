// See session_state.h.
#include <algorithm>

#include "embedding/records.h"
#include "embedding/session_state.h"

namespace fathom::v1 {
namespace {

constexpr double kNanosecondsPerSecond = 1e9;

void write_limit(WireWriter& writer, std::optional<uint64_t> limit) {
    limit ? writer.integer(static_cast<int64_t>(std::min<uint64_t>(*limit, INT64_MAX))) : writer.none();
}

std::optional<uint64_t> time_limit_of(const RunOptions& options) {
    if (!options.seconds) return std::nullopt;
    if (!(*options.seconds > 0)) throw Error("a time limit must be a positive number of seconds");
    return static_cast<uint64_t>(std::min(*options.seconds * kNanosecondsPerSecond, 0x1p62));
}

uint64_t count_of(const Value& value) { return static_cast<uint64_t>(value.as<int64_t>()); }

// It throws std::bad_variant_access or std::out_of_range if the message has another form.
Result read_result(List& message) {
    Result result;
    result.value = std::move(message.at(1));
    result.output = message.at(2).as<std::string>();
    result.error_output = message.at(3).as<std::string>();
    result.steps = count_of(message.at(4));
    result.cpu_seconds = static_cast<double>(count_of(message.at(5))) / kNanosecondsPerSecond;
    result.peak_memory = count_of(message.at(6));
    result.max_depth = count_of(message.at(7));
    result.truncated = message.at(8).as<bool>();
    if (message.at(9).is<None>()) return result;

    const List& ending = message[9].as<List>();
    result.status = find_status(ending.at(0).as<std::string>()).value_or(Status::InternalError);
    result.exit_code = static_cast<int>(ending.at(1).as<int64_t>());
    result.detail = ending.at(2).as<std::string>();
    result.missing_module = ending.at(3).as<std::string>();
    result.unsupported = ending.at(7).as<std::string>();
    if (const auto& type = ending.at(4).as<std::string>(); !type.empty()) {
        result.exception = {type, ending.at(5).as<std::string>(), count_of(ending.at(6))};
    }
    return result;
}

bool has_kind(const List& message, std::string_view kind) {
    return !message.empty() && message[0].is<std::string>() && message[0].as<std::string>() == kind;
}

}  // namespace

Session::State::State(std::unique_ptr<Transport> transport, const SessionOptions& options)
    : call_limit_(options.call_limit), transport_(std::move(transport)) {
    for (const auto& [name, function] : options.functions) add_function(name, function);
}

void Session::State::add_function(const std::string& name, HostFunction function) {
    if (!function) throw Error("the host function '" + name + "' is empty");
    const std::lock_guard lock(mutex_);
    functions_[name] = std::make_shared<HostFunction>(std::move(function));
    unannounced_.push_back(name);
}

void Session::State::interrupt() {
    const std::lock_guard lock(mutex_);
    if (transport_) transport_->interrupt(number_);
}

bool Session::State::ended() const {
    const std::lock_guard lock(mutex_);
    return !transport_;
}

void Session::State::end(std::string reason) {
    const std::lock_guard lock(mutex_);
    transport_.reset();
    ending_ = std::move(reason);
}

Result Session::State::run(std::string_view code, const Inputs& inputs, const RunOptions& options) {
    const std::lock_guard turn(turn_);
    if (is_running_) throw Error("a host function cannot run code in the session that called it");
    if (!transport_) throw SessionEnded("the session has ended: " + ending_);
    write_request(code, inputs, options);
    transport_->begin_run(time_limit_of(options));
    call_count_ = 0;
    is_halted_ = false;
    final_value_.reset();

    struct Running {
        bool& flag;
        ~Running() { flag = false; }
    } running{is_running_ = true};
    Result result;
    try {
        result = converse();
    } catch (const Broken& broken) {
        result.status = Status::InternalError;
        result.exit_code = kExitInternalError;
        result.detail = std::string("The session's process ") + broken.what + ".";
        end(std::string("its process ") + broken.what);
        return result;
    }
    if (result.status == Status::MemoryLimit || result.status == Status::InternalError) {
        end(std::string("an earlier run ended with ") + to_string(result.status) + ". " + result.detail);
    }
    result.stopped = final_value_ && result.ok();
    if (result.stopped) result.value = std::move(*final_value_);
    return result;
}

void Session::State::write_request(std::string_view code, const Inputs& inputs, const RunOptions& options) {
    const std::lock_guard lock(mutex_);
    begin_message("run");
    writer_.integer(static_cast<int64_t>(number_ + 1));
    write_limit(writer_, time_limit_of(options));
    write_limit(writer_, options.steps);
    writer_.text(code);
    options.input ? writer_.bytes(*options.input) : writer_.none();
    writer_.begin(Group::List);
    for (const std::string& name : unannounced_) writer_.text(name);
    writer_.end(Group::List);
    writer_.begin(Group::Dict);
    for (const auto& [name, value] : inputs) {
        writer_.text(name);
        write_value(writer_, value, transport_->value_limit());
    }
    writer_.end(Group::Dict);
    if (writer_.weight() > INT32_MAX) throw Error("a run's code and inputs must be under 2 GiB together");
    unannounced_.clear();
    ++number_;
}

Result Session::State::converse() {
    for (;;) {
        List message = read_message(transport_->exchange(finish_message()));
        if (has_kind(message, "done")) {
            try {
                return read_result(message);
            } catch (const std::exception&) {
                throw Broken{"sent a broken result"};
            }
        }
        try {
            answer_call(message);
        } catch (const Broken&) {
            throw;
        } catch (...) {
            begin_message("sync");
            writer_.integer(0);
            transport_->exchange(finish_message());
            throw;
        }
    }
}

void Session::State::answer_call(const List& call) {
    std::shared_ptr<HostFunction> function;
    if (!is_halted_ && has_kind(call, "call") && call.size() == 4 && call[1].is<std::string>() && call[2].is<List>() &&
        call[3].is<Dict>()) {
        const std::lock_guard lock(mutex_);
        if (const auto found = functions_.find(call[1].as<std::string>()); found != functions_.end()) {
            function = found->second;
        }
    }
    if (!function) throw Broken{"sent a broken message"};
    if (call_count_++ == call_limit_) return write_halt(call_limit_);
    try {
        const Value value = (*function)(call[2].as<List>(), call[3].as<Dict>());
        begin_message("return");
        write_value(writer_, value, transport_->value_limit());
    } catch (Stop& stop) {
        final_value_ = std::move(stop.value);
        write_halt(std::nullopt);
    } catch (const HostError& error) {
        write_exception(error.type(), error.what());
    } catch (const std::invalid_argument& error) {
        write_exception("ValueError", error.what());
    } catch (const std::out_of_range& error) {
        write_exception("IndexError", error.what());
    } catch (const std::bad_variant_access&) {
        write_exception("TypeError", "the host function was given an argument of a wrong type");
    } catch (const std::exception& error) {
        write_exception("RuntimeError", error.what());
    }
}

void Session::State::write_exception(const std::string& type, const char* message) {
    begin_message("raise");
    writer_.text(type);
    writer_.text(type);
    writer_.begin(Group::List);
    writer_.text(message);
    writer_.end(Group::List);
    writer_.text(message);
}

void Session::State::write_halt(std::optional<uint64_t> limit) {
    is_halted_ = true;
    begin_message("halt");
    write_limit(writer_, limit);
}

void Session::State::begin_message(std::string_view kind) {
    writer_.clear();
    writer_.begin(Group::List);
    writer_.text(kind);
}

std::string_view Session::State::finish_message() {
    writer_.end(Group::List);
    return writer_.finish();
}

Session::Session(std::unique_ptr<State> state) : state_(std::move(state)) {}
Session::Session(Session&& other) noexcept = default;
Session& Session::operator=(Session&& other) noexcept = default;
Session::~Session() = default;

Result Session::run(std::string_view code, const Inputs& inputs, const RunOptions& options) {
    return state_->run(code, inputs, options);
}

void Session::add_function(const std::string& name, HostFunction function) {
    state_->add_function(name, std::move(function));
}

void Session::interrupt() { state_->interrupt(); }
bool Session::ended() const { return state_->ended(); }

}  // namespace fathom::v1
