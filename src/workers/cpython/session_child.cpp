// See session_child.h.
#include "workers/cpython/session_child.h"

#include <sys/wait.h>

#include <algorithm>

#include "workers/cpython/endings.h"

namespace fathom {
namespace {

// Where programs that were written for other sandboxes look for their files.
constexpr const char* kDataFolder = "/mnt/data";
constexpr size_t kPieceSize = size_t{1} << 20;
// For the display or the report beside a value, and for the pieces of a file on their way.
constexpr size_t kSpareRoom = 8 * kPieceSize;
constexpr uint64_t kTimeForReply = 20'000'000'000;

ChildEnds fork_session(ForkServer& server, const Request& request, const std::vector<Grant>& own_grants) {
    add_grants(own_grants, server.view());
    server.view().data_folder = kDataFolder;
    return server.fork_child(request);
}

}  // namespace

SessionChild::SessionChild(const CPython& cpython, const Request& request, const std::vector<Grant>& own_grants,
                           size_t value_limit, int cancellation, Listener& listener)
    : listener_(listener),
      memory_limit_(request.job.limits.memory),
      server_(cpython, ForkServer::Use::Session, cancellation),
      ends_(fork_session(server_, request, own_grants)),
      meter_(server_.start_meter(ends_, kUnlimited, memory_limit_)),
      messages_(2 * value_limit + kSpareRoom) {
    ends_.unsent = messages_.describe(request, false);
    ChildMessage settings = {std::to_string(value_limit)};
    if (cpython.launch().wall == Wall::Namespaces) settings.emplace_back(kDataFolder);
    tell(settings);
    await_reply();
    if (ending_) throw UsageError("the session could not start on CPython. " + ending_->detail);
    freeze(true);
}

void SessionChild::tell(const ChildMessage& message) {
    ends_.unsent += encode(message);
    was_asleep_ = false;
}

short SessionChild::wait(pollfd other) {
    ends_.send_more();
    const bool is_active = !ending_ && !is_frozen_;
    const auto watch = [](bool is_wanted, int descriptor) { return pollfd{is_wanted ? descriptor : -1, POLLIN, 0}; };
    pollfd waits[] = {other,
                      watch(true, ends_.cancellation),
                      watch(!ending_, ends_.process.descriptor_to_poll()),
                      watch(is_active, ends_.channel.number()),
                      watch(is_active && is_output_wanted, ends_.output.number()),
                      watch(is_active && is_output_wanted, ends_.error.number())};
    auto& [others, cancellation, process, channel, output, error] = waits;
    if (!ends_.unsent.empty()) channel.events |= POLLOUT;
    const auto pause = std::chrono::ceil<std::chrono::milliseconds>(next_sample_ - Clock::now());
    poll(waits, std::size(waits), is_active ? std::max(0, static_cast<int>(pause.count())) : -1);
    if (cancellation.revents != 0) throw Cancelled{};
    if (output.revents != 0 || error.revents != 0) read_streams();
    if (channel.revents != 0) read_messages();
    if (is_active && Clock::now() >= next_sample_) sample();
    if (!ending_ && (process.fd >= 0 ? process.revents != 0 : ends_.process.has_ended())) note_end();
    return others.revents;
}

void SessionChild::sample() {
    const uint64_t earlier = meter_.nanoseconds_asleep();
    meter_.sample();
    was_asleep_ = meter_.nanoseconds_asleep() != earlier;
    if (meter_.peak_memory() > memory_limit_) kill_for_memory();
    next_sample_ = Clock::now() + Meter::kInterval;
}

void SessionChild::check_memory() {
    if (!ending_) meter_.sample_memory();
    if (meter_.peak_memory() > memory_limit_) kill_for_memory();
}

void SessionChild::read_streams() {
    ends_.read_streams([this](int stream, std::string_view bytes) { listener_.print(stream, bytes); });
}

void SessionChild::read_messages() {
    if (!ends_.read_messages(messages_, [this](ChildMessage message) { hear(std::move(message)); }))
        kill_as_broken("sent a message that is too long");
}

void SessionChild::hear(ChildMessage message) {
    was_asleep_ = false;
    if (message.front() == "reply") {
        reply_ = std::atoi(message.back().c_str());
    } else if (message.front() == "piece") {
        weight_of_pieces_ += weight_of(message);
        if (weight_of_pieces_ <= memory_limit_) pieces_.push_back(std::move(message.back()));
    } else {
        listener_.hear(std::move(message));
    }
}

void SessionChild::freeze(bool is_frozen) {
    if (std::exchange(is_frozen_, is_frozen) == is_frozen) return;
    ends_.process.send_signal(is_frozen ? SIGSTOP : SIGCONT);
    meter_.go_on();
}

void SessionChild::kill(RunResult ending) {
    if (ending_) return;
    meter_.cpu_nanoseconds();  // while there is a clock
    ends_.process.send_signal(SIGKILL);
    ending_ = std::move(ending);
}

void SessionChild::kill_as_broken(std::string_view misdeed) {
    RunResult ending;
    ending.verdict = Verdict::InternalError;
    ending.exit_code = kExitInternalError;
    ending.detail.append("The session's process ").append(misdeed).append(".");
    kill(std::move(ending));
}

void SessionChild::kill_for_memory() {
    RunResult ending;
    ending.verdict = Verdict::MemoryLimit;
    describe_stop({.memory = memory_limit_}, "", ending);
    kill(std::move(ending));
}

void SessionChild::note_end() {
    meter_.cpu_nanoseconds();
    const std::optional<int> status = ends_.reap();
    if (!status) return kill_as_broken("was killed");
    RunResult& ending = ending_.emplace();
    if (WIFSIGNALED(*status)) return describe_crash(WTERMSIG(*status), "", ending);
    ending.verdict = Verdict::Exit;
    ending.exit_code = WEXITSTATUS(*status);
    ending.detail = "CPython has exited.";
}

int SessionChild::await_reply() {
    const bool was_frozen = is_frozen_;
    const auto spent = [this] { return cpu_nanoseconds() + nanoseconds_asleep(); };
    const uint64_t start = spent();
    reply_.reset();
    pieces_.clear();
    weight_of_pieces_ = 0;
    freeze(false);
    while (!reply_ && !ending_) {
        wait();
        if (spent() - start > kTimeForReply) kill_as_broken("did not answer");
    }
    freeze(was_frozen);
    return ending_ ? ESRCH : weight_of_pieces_ > memory_limit_ ? EFBIG : reply_.value_or(0);
}

int SessionChild::write_file(const std::string& path, std::string_view contents) {
    check_memory();
    if (meter_.memory() + contents.size() + std::min(4 * contents.size(), kSpareRoom) > memory_limit_) return ENOSPC;
    tell({"write", path});
    for (size_t start = 0; start < contents.size(); start += kPieceSize)
        tell({std::string(contents.substr(start, kPieceSize))});
    tell({""});
    return await_reply();
}

int SessionChild::read_file(const std::string& path, std::string& contents) {
    tell({"read", path, std::to_string(memory_limit_)});
    const int error = await_reply();
    for (const std::string& piece : std::exchange(pieces_, {})) contents += error == 0 ? piece : "";
    return error;
}

int SessionChild::list_files(std::vector<std::string>& paths) {
    tell({"list"});
    const int error = await_reply();
    paths = std::exchange(pieces_, {});
    std::ranges::sort(paths);
    return error;
}

}  // namespace fathom
