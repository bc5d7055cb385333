// What a session is asked between runs, or while one waits: its files, forks and dumps.
#include <system_error>

#include "embedding/session_state.h"

namespace fathom::v1 {
namespace {

constexpr uint64_t kNanosecondsForRequest = 5'000'000'000;

}  // namespace

template <class Ask>
auto Session::State::request(const Ask& ask) {
    const Floor floor(floor_);
    require_transport();
    if (is_telling_news_) throw Error("on_output cannot use the session that called it");
    try {
        if (is_paused_ && interrupted_number_ == number_) abandon_run();
        transport_->allow(kNanosecondsForRequest, transport_->bounds.longest_reply);
        auto answer = ask();
        allow_run();
        return answer;
    } catch (const Broken& broken) {
        end(std::string("its process ") + broken.what);
        throw SessionEnded("the session has ended: " + ending_);
    }
}

template <class T>
T Session::State::ask_for(const std::string& subject, const std::function<void()>& write) {
    return request([&] {
        write();
        const List reply = read_message(transport_->exchange(writer_.finish()));
        if (const auto error = static_cast<int>(part_of<int64_t>(reply, 1)); error != 0)
            throw std::system_error(error, std::generic_category(), subject);
        return part_of<T>(reply, 2);
    });
}

void Session::State::write_file(const std::string& path, std::string_view contents) {
    if (contents.size() > INT32_MAX) throw std::system_error(EFBIG, std::generic_category(), path);
    ask_for<None>(path, [&] {
        writer_.begin_message("write");
        writer_.text(path);
        writer_.bytes(contents);
    });
}

std::string Session::State::read_file(const std::string& path) {
    const auto write = [&] {
        writer_.begin_message("read");
        writer_.text(path);
    };
    return ask_for<Bytes>(path, write).contents;
}

std::vector<std::string> Session::State::list_files() {
    std::vector<std::string> paths;
    for (const Value& path : ask_for<List>("", [&] { writer_.begin_message("list"); })) {
        if (path.is<std::string>()) paths.push_back(path.as<std::string>());
    }
    return paths;
}

void Session::State::refuse_on_cpython(const char* feature) const {
    const std::lock_guard lock(mutex_);
    if (transport_ && transport_->bounds.is_cpython) {
        throw Error(std::string("a session on the cpython engine has no ") + feature +
                    "(): only one on Fathom can be copied");
    }
}

std::string Session::State::dump() {
    refuse_on_cpython("dump");
    try {
        return ask_for<Bytes>("", [&] { writer_.begin_message("dump"); }).contents;
    } catch (const std::system_error&) {
        throw DumpError("the session cannot be dumped: its record has passed the dump limit");
    }
}

void Session::State::load(std::string_view dump, double replay_seconds, const std::vector<std::string>& fixed_options) {
    refuse_on_cpython("load");
    if (dump.size() > INT32_MAX) throw DumpError("the dump cannot be loaded: it is too large");
    writer_.begin_message("load");
    writer_.quantity(++number_);
    writer_.bytes(dump);
    write_seconds(writer_, replay_seconds);
    writer_.texts(fixed_options);
    try {
        SessionBounds& bounds = transport_->bounds;
        transport_->allow(to_nanoseconds(replay_seconds), bounds.longest_reply);
        const List reply = read_message(transport_->exchange(writer_.finish()));
        if (!has_kind(reply, "loaded")) throw DumpError("the dump cannot be loaded: " + part_of<std::string>(reply, 1));
        time_limit_ = bounds.time_limit = std::min(bounds.time_limit, quantity_in(reply, 1));
        bounds.value_limit = std::min(bounds.value_limit, quantity_in(reply, 2));
        bounds.call_limit = std::min(bounds.call_limit, quantity_in(reply, 3));
        const auto& calls = part_of<List>(reply, 4);
        for (size_t index = 0; index < calls.size(); ++index) {
            const auto [place, is_new] = open_.insert(read_call(read_message(part_of<Bytes>(calls, index).contents)));
            if (is_new) paused_.push_back(place->first);
        }
        is_paused_ = !paused_.empty();
    } catch (const Broken& broken) {
        throw DumpError(std::string("the dump cannot be loaded: the process that replayed it ") + broken.what);
    }
}

// A call that is open here is paused in the copy.
std::unique_ptr<Session::State> Session::State::fork() {
    refuse_on_cpython("fork");
    return request([&] {
        auto copy = std::make_unique<State>(transport_->copy(), SessionOptions{});
        copy->transport_->bounds = transport_->bounds;
        if (!transport_->copies_state()) copy->load(dump(), kUsualReplaySeconds, {});
        const std::lock_guard lock(mutex_);
        copy->tools_ = tools_;
        copy->unannounced_ = unannounced_;
        copy->number_ = std::max(copy->number_, number_);
        copy->time_limit_ = time_limit_;
        copy->call_count_ = call_count_;
        copy->final_value_ = final_value_;
        copy->open_ = open_;
        copy->paused_ = paused_;
        for (const auto& [ticket, call] : open_) {
            if (std::ranges::count(paused_, ticket) == 0) copy->paused_.push_back(ticket);
        }
        copy->is_paused_ = !open_.empty();
        return copy;
    });
}

}  // namespace fathom::v1
