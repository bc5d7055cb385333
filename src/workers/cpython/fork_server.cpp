// See fork_server.h.
#include "workers/cpython/fork_server.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>

#include "modules/import/embedded_library.h"
#include "workers/cpython/watch.h"
#include "workers/processes.h"

namespace fathom {
namespace {

using Texts = std::vector<std::string>;

// It reads as a file does, and cannot be changed.
Descriptor make_input(const std::string& bytes) {
    Descriptor file(memfd_create("stdin", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!file.is_open() || !write_fully(file.number(), bytes) || lseek(file.number(), 0, SEEK_SET) != 0 ||
        fcntl(file.number(), F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0) {
        throw UsageError(with_reason("can't hold a program's input"));
    }
    return file;
}

// Names and sources in turn.
Texts list_server_modules() {
    Texts modules;
    const Archive library = embedded_library();
    for (size_t index = 0; index < library.size(); ++index) {
        const ArchivedModule module = library[index];
        const std::string_view package = module.name.substr(0, module.name.find('.'));
        if (package != "_fathom_cpython" && package != "_fathom_trial" && package != "_fathom_session") continue;
        modules.emplace_back(module.name);
        modules.emplace_back(module.source);
    }
    return modules;
}

std::string last_line_of(const Descriptor& file) {
    lseek(file.number(), 0, SEEK_SET);
    std::string text = read_plain_file(file, size_t{1} << 20).value_or("");
    text.erase(text.find_last_not_of('\n') + 1);
    return text.empty() ? "it gave no reason" : text.substr(text.rfind('\n') + 1);
}

bool send_all(const Descriptor& socket, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = send(socket.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
    }
    return true;
}

void fetch_wanted_files(const Request& request, const ScratchFolder& folder, Reply& reply) {
    const size_t limit = request.job.limits.output;
    size_t room = limit;
    for (const std::string& name : request.trial.wanted_files) {
        std::optional<std::string> contents = folder.fetch(name, room);
        if (!contents) continue;
        if (contents->size() > room) {
            reply.result.verdict = Verdict::OutputLimit;
            reply.result.exit_code = kExitLimit;
            reply.result.detail =
                "The files to fetch are larger than the output limit of " + describe_size(limit) + ".";
            return;
        }
        room -= contents->size();
        reply.output.files.push_back({name, std::move(*contents)});
    }
}

}  // namespace

void ForkServer::start() {
    stop();
    Launch launch = launch_;
    if (launch.wall != Wall::Namespaces) launch.view.scratch_folder = scratch_.emplace().path();
    auto [ours, theirs] = make_socket_pair();
    const Descriptor complaints(memfd_create("stderr", MFD_CLOEXEC));
    const std::string& command = cpython_.setup().command;
    process_ = spawn({.command = command,
                      .arguments = {"fathom", std::string(kLauncherArgument)},
                      .input = theirs.number(),
                      .error = complaints.number()});
    if (process_ == 0) throw UsageError(with_reason("can't start a worker from " + command));
    theirs.close();
    control_ = std::move(ours);

    send_all(control_, encode(launch));
    if (const std::string refusal = await_text(complaints); !refusal.empty()) throw NoJail(refusal);
    Descriptor folder(receive_descriptor(control_.number()));
    if (!scratch_) scratch_.emplace(std::move(folder));
    send_all(control_, encode(list_server_modules()) + describe_server());
    if (const std::string failure = await_text(complaints); !failure.empty()) {
        throw UsageError("CPython could not preload its modules. " + failure);
    }
    scratch_->empty_out();
}

void ForkServer::stop() {
    control_.close();
    if (process_ != 0) end_process(std::exchange(process_, 0));
    scratch_.reset();
}

// For `serve` in server.py.
std::string ForkServer::describe_server() const {
    const bool is_warm = use_ == Use::Jobs || use_ == Use::Session;
    const char* purpose = use_ == Use::Session ? "session" : is_warm ? "jobs" : "";
    const WorkerSetup& setup = cpython_.setup();
    Texts import_paths = setup.common.import_paths;
    const Texts& own_paths = cpython_.installation().import_paths;
    import_paths.insert(import_paths.end(), own_paths.begin(), own_paths.end());
    Texts visible = launch_.view.readable;
    const Texts& writable = launch_.view.writable;
    visible.insert(visible.end(), writable.begin(), writable.end());
    return encode(Texts{cpython_.trial_filter(), std::to_string(kOwnProcess), purpose}) + encode(import_paths) +
           encode(visible) + encode(is_warm ? setup.preloads : Texts{});
}

// No program has run yet, so the server is trusted.
std::string ForkServer::await_text(const Descriptor& complaints) const {
    constexpr int kMostMilliseconds = 600'000;
    pollfd waits[] = {{control_.number(), POLLIN, 0}, {cancellation_, POLLIN, 0}};
    while (poll(waits, std::size(waits), kMostMilliseconds) < 0 && errno == EINTR) {
    }
    if (waits[1].revents != 0) throw Cancelled{};
    std::string text;
    if (waits[0].revents != 0 && decode(receive_message(control_.number()).value_or(""), text)) return text;
    throw UsageError("the CPython of --python does not start in the jail: " + last_line_of(complaints));
}

// Nothing if the server has died.
std::optional<ChildEnds> ForkServer::try_to_fork(const Request& request) const {
    ChildEnds ends;
    const bool is_single = use_ == Use::SingleRun;
    Descriptor theirs[3];
    Descriptor channel;
    if (!is_single) theirs[STDIN_FILENO] = make_input(request.trial.input);
    if (!is_single || request.job.limits.output != kUnlimited) {
        std::tie(ends.output, theirs[STDOUT_FILENO]) = make_pipe();
        std::tie(ends.error, theirs[STDERR_FILENO]) = make_pipe();
    }
    std::tie(ends.channel, channel) = make_socket_pair();
    for (int stream = 0; stream <= STDERR_FILENO; ++stream) {
        send_descriptor(control_.number(), theirs[stream].is_open() ? theirs[stream].number() : stream);
    }
    if (!send_descriptor(control_.number(), channel.number()) ||
        recv(control_.number(), &ends.id, sizeof(ends.id), MSG_WAITALL) != sizeof(ends.id)) {
        return std::nullopt;
    }
    // The server does not reap it until it is told to, so the id cannot have become another's.
    ends.process = ProcessHandle(ends.id);
    if (!ends.process.is_open()) throw UsageError(with_reason("can't watch a CPython"));
    ends.server = control_.number();
    ends.cancellation = cancellation_;
    return ends;
}

ChildEnds ForkServer::fork_child(const Request& request) {
    std::optional<ChildEnds> child = process_ != 0 ? try_to_fork(request) : std::nullopt;
    if (!child) {
        start();
        child = try_to_fork(request);
    }
    if (!child) throw UsageError("the CPython of --python cannot fork");
    return std::move(*child);
}

Meter ForkServer::start_meter(const ChildEnds& child, uint64_t nanoseconds, size_t memory) const {
    const bool is_single = use_ == Use::SingleRun;
    Meter meter(child.id, *scratch_, is_single);
    // A file that is open and has no name escapes a walk of the folder.
    const bool limits_files = !scratch_->is_mounted() && !is_single && launch_.view.writable.empty();
    if (cpython_.setup().is_jailed) meter.back_up(nanoseconds, memory, limits_files);
    return meter;
}

Reply ForkServer::run(const Request& request) {
    if (const std::string refusal = why_cpython_refuses(request.job); !refusal.empty()) throw BadRecord(refusal);
    Reply reply;
    try {
        reply = run_in(fork_child(request), request);
    } catch (...) {
        stop();
        throw;
    }
    if (reply.result.verdict == Verdict::Interrupted && use_ != Use::SingleRun) throw Cancelled{};
    return reply;
}

Reply ForkServer::run_in(ChildEnds child, const Request& request) {
    const Limits& limits = request.job.limits;
    for (const NamedFile& file : request.trial.files) scratch_->place(file);
    Meter meter = start_meter(child, request.trial.most_nanoseconds(limits), limits.memory);
    Watch watch(request, std::move(child), meter, use_ == Use::SingleRun);
    Reply reply = watch.run();
    reply.result.is_from_cpython = true;
    if (watch.has_ended_by_itself()) fetch_wanted_files(request, *scratch_, reply);
    if (reply.result.verdict == Verdict::InternalError || !scratch_->empty_out()) stop();
    return reply;
}

}  // namespace fathom
