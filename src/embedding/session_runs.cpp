// A session's runs, and the host calls in them.
#include "embedding/session_state.h"

namespace fathom::v1 {
namespace {

enum Waiter : uint8_t { kOnlyThread, kMainThread };

class Flag {
public:
    explicit Flag(bool& flag) : flag_(flag = true) {}
    Flag(const Flag&) = delete;
    Flag& operator=(const Flag&) = delete;
    ~Flag() { flag_ = false; }

private:
    bool& flag_;
};

}  // namespace

Session::State::State(std::unique_ptr<Transport> transport, const SessionOptions& options)
    : transport_(std::move(transport)) {
    for (const auto& [name, function] : options.functions) add_tool(name, {function});
    for (const auto& [name, tool] : options.tools) add_tool(name, tool);
}

void Session::State::add_tool(const std::string& name, Tool tool) {
    if (!tool.function) throw Error("the host function '" + name + "' is empty");
    const std::lock_guard lock(mutex_);
    tools_[name] = std::make_shared<Tool>(std::move(tool));
    unannounced_.insert(name);
}

std::shared_ptr<const Tool> Session::State::find_tool(const std::string& name) const {
    const std::lock_guard lock(mutex_);
    if (const auto found = tools_.find(name); found != tools_.end()) return found->second;
    return std::make_shared<Tool>(Tool{[name](const List&, const Dict&) -> Value {
        throw HostError("NameError", "the host function '" + name + "' was not given to load()");
    }});
}

void Session::State::interrupt() {
    const std::lock_guard lock(mutex_);
    interrupted_number_ = number_;
    if (transport_) transport_->interrupt(number_);
    workbench_.wake();
}

bool Session::State::ended() const {
    const std::lock_guard lock(mutex_);
    return !transport_;
}

void Session::State::require_transport() const {
    if (!transport_) throw SessionEnded("the session has ended: " + ending_);
}

void Session::State::end(std::string reason) {
    const std::lock_guard lock(mutex_);
    transport_.reset();
    ending_ = std::move(reason);
}

std::optional<Call> Session::State::paused_call() {
    const Floor floor(floor_);
    if (!is_paused_ || interrupted_number_ == number_ || !transport_) return std::nullopt;
    return open_.at(paused_.front());
}

void Session::State::allow_run() { transport_->allow(time_limit_, transport_->bounds.longest_message); }

Result Session::State::run(std::string_view code, const Inputs& inputs, const RunOptions& options) {
    return converse([&] {
        if (is_paused_) throw Error("the session is paused in a host call: resume() its run, or interrupt() it");
        write_request(code, inputs, options);
        time_limit_ = options.seconds ? to_nanoseconds(*options.seconds) : transport_->bounds.time_limit;
        on_output_ = options.on_output;
        call_count_ = 0;
        is_halted_ = false;
        final_value_.reset();
    });
}

Result Session::State::resume(Outcome outcome, const OutputHandler& on_output) {
    return converse([&] {
        if (!is_paused_) throw Error("the session is not paused");
        if (on_output) on_output_ = on_output;
        writer_.begin_message("listen");
        writer_.boolean(static_cast<bool>(on_output_));
        allow_run();
        transport_->exchange(writer_.finish());
        outcome.ticket = paused_.front();
        paused_.pop_front();
        is_paused_ = false;
        conclude_call(outcome);
    });
}

Result Session::State::converse(const std::function<void()>& begin) {
    if (workbench_.is_calling()) throw Error("a host function cannot run code in the session that called it");
    const std::lock_guard turn(turn_);
    Floor floor(floor_);
    if (is_running_) throw Error("a host function cannot run code in the session that called it");
    require_transport();
    const Flag running(is_running_);
    try {
        if (is_paused_ && interrupted_number_ == number_) abandon_run();
        begin();
        allow_run();
        try {
            for (;;) {
                require_transport();
                if (std::optional<Result> result = hear(read_message(transport_->exchange(writer_.finish())), floor))
                    return std::move(*result);
            }
        } catch (const Broken&) {
            throw;
        } catch (...) {
            if (transport_) abandon_run();
            throw;
        }
    } catch (const Broken& broken) {
        Result result;
        result.status = Status::InternalError;
        result.exit_code = kExitInternalError;
        result.detail = std::string("The session's process ") + broken.what + ".";
        end(std::string("its process ") + broken.what);
        return result;
    }
}

void Session::State::abandon_run() {
    while (!open_.empty()) drop_call(open_.begin()->first);
    is_paused_ = false;
    allow_run();
    // A run answers the first with its result, or else with something that it had still to say.
    constexpr int kMostAttempts = 100;
    for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
        writer_.begin_message("sync");
        writer_.integer(0);
        if (has_kind(read_message(transport_->exchange(writer_.finish())), "synced")) return;
    }
    throw Broken{"would not stop"};
}

void Session::State::write_request(std::string_view code, const Inputs& inputs, const RunOptions& options) {
    const std::lock_guard lock(mutex_);
    writer_.begin_message("run");
    writer_.quantity(number_ + 1);
    write_seconds(writer_, options.seconds);
    writer_.quantity(options.steps ? std::min<uint64_t>(*options.steps, INT64_MAX) : kNoLimit);
    write_seconds(writer_, options.wall_seconds);
    writer_.boolean(static_cast<bool>(options.on_output));
    writer_.text(code);
    options.input ? writer_.bytes(*options.input) : writer_.none();
    writer_.begin(Group::List);
    for (const std::string& name : unannounced_) write_tool(writer_, name, *tools_.at(name));
    writer_.end(Group::List);
    writer_.begin(Group::Dict);
    for (const auto& [name, value] : inputs) {
        writer_.text(name);
        write_value(writer_, value, transport_->bounds.value_limit);
    }
    writer_.end(Group::Dict);
    if (writer_.weight() > INT32_MAX) throw Error("a run's code and inputs must be under 2 GiB together");
    unannounced_.clear();
    ++number_;
}

// Unless it gives a result, it writes the next message.
std::optional<Result> Session::State::hear(List message, Floor& floor) {
    if (message.empty()) throw Broken{"sent a broken message"};
    {
        const Flag telling(is_telling_news_);
        tell_news(message.back(), on_output_);
    }
    if (has_kind(message, "done")) return finish(message);
    if (has_kind(message, "paused") && !paused_.empty()) {
        Result result = read_result(message);
        is_paused_ = true;
        result.status = Status::Paused;
        result.call = open_.at(paused_.front());
        return result;
    }
    if (has_kind(message, "call") && !is_halted_) {
        accept_call(message);
    } else if (has_kind(message, "wait") && !open_.empty()) {
        await_answer(quantity_in(message, 1), floor);
    } else if (has_kind(message, "cancel") || has_kind(message, "output")) {
        if (has_kind(message, "cancel")) drop_call(quantity_in(message, 1));
        writer_.begin_message("go");
    } else {
        throw Broken{"sent a broken message"};
    }
    return std::nullopt;
}

Result Session::State::finish(List& message) {
    Result result = read_result(message);
    while (!open_.empty()) drop_call(open_.begin()->first);
    if (transport_->bounds.is_cpython) result.engine = Engine::CPython;
    if (ends_session(message)) {
        end(std::string("an earlier run ended with ") + to_string(result.status) + ". " + result.detail);
    }
    result.stopped = final_value_.has_value();
    if (final_value_) result.value = std::move(*final_value_);
    final_value_.reset();
    return result;
}

void Session::State::accept_call(const List& message) {
    auto [ticket, given] = read_call(message);
    const uint64_t waiter = quantity_in(message, 5);
    if (call_count_++ == transport_->bounds.call_limit) {
        is_halted_ = true;
        writer_.begin_message("halt");
        return writer_.quantity(transport_->bounds.call_limit);
    }
    const auto [place, is_new] = open_.emplace(ticket, std::move(given));
    if (!is_new) throw Broken{"sent a broken message"};
    if (waiter == kOnlyThread) {
        if (call_here(ticket)) return;
    } else if (waiter == kMainThread && !deferred_) {
        deferred_ = ticket;  // the other threads may have calls to start first
    } else {
        workbench_.start(ticket, find_tool(place->second.name), place->second);
        running_.insert(ticket);
    }
    writer_.begin_message("go");
}

void Session::State::await_answer(uint64_t nanoseconds, Floor& floor) {
    constexpr uint64_t kLongestWait = 3'600'000'000'000;
    const auto deadline = Workbench::Clock::now() + std::chrono::nanoseconds(std::min(nanoseconds, kLongestWait));
    for (bool is_first = true;; is_first = false) {
        if (interrupted_number_ == number_) {
            is_halted_ = true;
            writer_.begin_message("halt");
            return writer_.none();
        }
        if (const std::optional<uint64_t> ticket = std::exchange(deferred_, std::nullopt); ticket && call_here(*ticket))
            return;
        if (running_.empty()) return writer_.begin_message("pause");
        if (!is_first && Workbench::Clock::now() >= deadline) return writer_.begin_message("go");
        floor.unlock();
        const std::optional<Outcome> outcome = workbench_.wait_until(deadline);
        floor.lock();
        require_transport();
        if (outcome && running_.erase(outcome->ticket) != 0 && conclude_call(*outcome)) return;
    }
}

bool Session::State::call_here(uint64_t ticket) {
    const Call& call = open_.at(ticket);
    const Outcome outcome = Outcome::of(ticket, find_tool(call.name)->function, call);
    require_transport();
    return conclude_call(outcome);
}

bool Session::State::conclude_call(const Outcome& outcome) {
    try {
        write_answer(writer_, outcome, transport_->bounds.value_limit);
    } catch (const Stop& stop) {
        if (!final_value_) final_value_ = stop.value;
        writer_.begin_message("stop");
        writer_.quantity(outcome.ticket);
    } catch (const Pause&) {
        if (final_value_)
            return conclude_call(
                {outcome.ticket, {}, std::make_exception_ptr(Error("a run that is stopping cannot pause"))});
        paused_.push_back(outcome.ticket);
        return false;
    }
    open_.erase(outcome.ticket);
    return true;
}

void Session::State::drop_call(uint64_t ticket) {
    open_.erase(ticket);
    if (running_.erase(ticket) != 0) workbench_.cancel(ticket);
    std::erase(paused_, ticket);
    if (deferred_ == ticket) deferred_.reset();
}

}  // namespace fathom::v1
