#include "sessions/caller_link.h"

#include "interpreter/threads.h"
#include "runtime/binding/binding.h"
#include "runtime/errors/exception.h"
#include "runtime/text/str.h"
#include "sessions/host_functions.h"
#include "sessions/plain_values.h"

namespace fathom {
namespace {

// Who waits for a call, which tells the caller where to run it.
enum Waiter : uint8_t { kOnlyThread, kMainThread, kOtherThreadOrTask };

}  // namespace

Status CallerLink::claim_writer(std::string_view kind) {
    const ThreadState* const thread = vm_.internals().thread;
    if (writing_thread_ == thread)
        return vm_.raise(RuntimeError, "a host function cannot be called while a value is being sent");
    if (writing_thread_ != nullptr) TRY(wait_for_condition(vm_, [this] { return writing_thread_ == nullptr; }));
    writing_thread_ = thread;
    writer.begin_message(kind);
    return {};
}

void CallerLink::release_writer() {
    if (writing_thread_ == vm_.internals().thread) writing_thread_ = nullptr;
}

Status CallerLink::write_call(Str& name, Values arguments, const Keywords& keywords) {
    const auto write = [&](Value value) { return write_plain_value(vm_, value, writer, value_limit); };
    TRY(write(&name));
    writer.begin(Group::List);
    for (const Value argument : arguments) TRY(write(argument));
    writer.end(Group::List);
    writer.begin(keywords.empty() ? Group::Record : Group::Dict);
    for (size_t index = 0; index < keywords.size(); ++index) {
        TRY(write(keywords.names[index]));
        TRY(write(keywords.values[index]));
    }
    writer.end(keywords.empty() ? Group::Record : Group::Dict);
    return {};
}

Status CallerLink::start_call(uint64_t ticket, Str& name, Values arguments, const Keywords& keywords, bool is_awaited) {
    if (!allows_calls) return vm_.raise(RuntimeError, "a host function cannot be called between runs");
    TRY(claim_writer("call"));
    writer.quantity(ticket);
    const Status written = write_call(name, arguments, keywords);
    release_writer();
    TRY(written);
    if (ticket == 0 || ticket > last_ticket_ || calls_.contains(ticket))
        return vm_.raise(ValueError, "that ticket is not free");

    pass_landmark();
    if (!check(writer.checksum())) diverge("called a host function otherwise than the session had");
    const ThreadState* const thread = vm_.internals().thread;
    const bool is_main = !is_awaited && thread == vm_.internals().main_thread;
    writer.integer(!is_main ? kOtherThreadOrTask : thread->next == thread ? kOnlyThread : kMainThread);
    output.write_news(writer);
    const std::string_view message = writer.finish();
    calls_[ticket] = {Call::Stage::Open, is_awaited, is_replaying ? std::string(message) : std::string()};
    ++unanswered_count_;
    unanswered_awaited_count_ += is_awaited ? 1 : 0;
    exchange(message);
    return {};
}

// A landmark must come just before.
void CallerLink::exchange(std::string_view message) {
    message_ = message;
    state_ = State::AwaitingAnswer;
    vm_.suspend();
    state_ = State::BetweenRuns;
    vm_.check_time();
    pass_landmark();
}

// The program learns nothing by it, so it is not recorded.
void CallerLink::give_notice() {
    if (is_replaying) return;
    message_ = notice_.finish();
    state_ = State::GivingNotice;
    vm_.suspend();
    state_ = State::BetweenRuns;
}

void CallerLink::send_news() {
    notice_.begin_message("output");
    output.write_news(notice_);
    give_notice();
}

void CallerLink::rest(uint64_t nanoseconds) {
    if (!awaits_host()) {
        if (output.has_news()) send_news();
        return sleep(nanoseconds);
    }
    pass_landmark();
    notice_.begin_message("wait");
    notice_.quantity(std::min(nanoseconds, time_left()));
    output.write_news(notice_);
    exchange(notice_.finish());
}

Result<Value> CallerLink::call(Str& name, Values arguments, const Keywords& keywords) {
    const uint64_t ticket = new_ticket();
    TRY(start_call(ticket, name, arguments, keywords, false));
    const auto is_settled = [&] {
        const auto found = calls_.find(ticket);
        return found == calls_.end() || found->second.stage != Call::Stage::Open;
    };
    if (!wait_for_condition(vm_, is_settled).raised()) return take_answer(ticket);
    cancel(ticket);
    return Raised{};
}

Result<Value> CallerLink::take_answer(uint64_t ticket) {
    const auto found = calls_.find(ticket);
    if (found == calls_.end() || found->second.stage != Call::Stage::Answered)
        return vm_.raise(ValueError, "that call has no answer");
    found->second.stage = Call::Stage::BeingRead;
    WireReader reader(found->second.message);
    const std::string_view kind = reader.begin_message();
    reader.quantity();
    const Result<Value> answer = kind == "return"  ? read_whole_value(vm_, reader)
                                 : kind == "raise" ? Result<Value>(raise_host_exception(vm_, reader))
                                                   : Result<Value>(halt_for_host(vm_));
    vm_.put_off_cut();
    calls_.erase(found);
    return answer;
}

void CallerLink::cancel(uint64_t ticket) {
    const auto found = calls_.find(ticket);
    if (found == calls_.end() || found->second.stage == Call::Stage::BeingRead) return;
    const bool is_open = found->second.stage == Call::Stage::Open;
    unanswered_awaited_count_ -= is_open && found->second.is_awaited ? 1 : 0;
    vm_.put_off_cut();
    calls_.erase(found);
    if (!is_open) return;
    --unanswered_count_;
    notice_.begin_message("cancel");
    notice_.quantity(ticket);
    output.write_news(notice_);
    give_notice();
}

Result<uint64_t> CallerLink::await_any_answer() {
    const Result<bool> waited =
        wait_for_condition(vm_, [this] { return !unannounced_.empty() || unanswered_awaited_count_ == 0; });
    has_courier_ = !waited.raised() && !unannounced_.empty();
    TRY(waited);
    if (!has_courier_) return 0;
    const uint64_t ticket = unannounced_.front();
    unannounced_.pop_front();
    return ticket;
}

void CallerLink::await_all_answers() {
    while (awaits_host()) rest(kUnlimited);
}

void CallerLink::accept_answer(uint64_t ticket, std::string_view message, bool is_stop) {
    const auto found = calls_.find(ticket);
    if (found == calls_.end() || found->second.stage != Call::Stage::Open) return;
    found->second.stage = Call::Stage::Answered;
    found->second.message = message;
    has_stop_answer_ |= is_stop;
    --unanswered_count_;
    if (!found->second.is_awaited) return;
    --unanswered_awaited_count_;
    unannounced_.push_back(ticket);
}

void CallerLink::write_open_calls(WireWriter& list) {
    list.begin(Group::List);
    for (const auto& [ticket, call] : calls_) {
        if (call.stage == Call::Stage::Open) list.bytes(call.message);
    }
    list.end(Group::List);
}

void CallerLink::forget_calls() {
    calls_.clear();
    unannounced_.clear();
    unanswered_count_ = unanswered_awaited_count_ = 0;
    has_courier_ = has_stop_answer_ = false;
    writing_thread_ = nullptr;
    state_ = State::BetweenRuns;
}

}  // namespace fathom
