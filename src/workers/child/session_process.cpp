// See session_process.h.
#include "workers/child/session_process.h"

#include <sys/prctl.h>

#include <charconv>

#include "base/ticker.h"
#include "jail/jail.h"
#include "sandbox/broker/file_broker.h"
#include "sessions/packet_channel.h"
#include "sessions/session_runner.h"
#include "workers/child/protocol.h"

namespace fathom {
namespace {

// A signal handler has no other way to find it. The process has just the one.
std::atomic<SessionRunner*> interruptible_session = nullptr;

void handle_interrupt(int /*signal*/, siginfo_t* details, void* /*context*/) {
    if (SessionRunner* session = interruptible_session) {
        session->interrupt(reinterpret_cast<uintptr_t>(details->si_value.sival_ptr));
    }
}

// In the copy it gives zero. In this process it gives a process id, or a negated errno value.
pid_t fork_session(std::string_view message, FileBroker& broker) {
    WireReader reader(message);
    reader.begin_message();
    const std::string_view digits = reader.text();
    uint64_t key = 0;
    std::from_chars(digits.begin(), digits.end(), key, 16);
    std::optional<Descriptor> files = broker.is_running() ? broker.open_channel() : Descriptor();
    if (!files || files->is_open() != broker.is_running()) return -EMFILE;
    const pid_t worker = getppid();
    const pid_t copy = ForkKey::fork_sibling(key);
    if (copy != 0) return copy < 0 ? -errno : copy;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != worker) _exit(kExitInternalError);
    broker.adopt(std::move(*files));
    return 0;
}

}  // namespace

void prepare_for_sessions() {
    struct sigaction action {};
    action.sa_sigaction = handle_interrupt;
    action.sa_flags = SA_SIGINFO | SA_RESTART;
    sigaction(interrupt_signal(), &action, nullptr);
    // Sessions end in any order, and nobody waits for them.
    std::signal(SIGCHLD, SIG_IGN);
}

void serve_session(Runner& runner, Job& job, Trial& trial, int socket) {
    SessionSettings settings;
    if (!decode(receive_message(socket).value_or(""), settings)) _exit(kExitInternalError);
    PacketChannel channel{Descriptor(receive_descriptor(socket))};
    SessionRunner session(runner, job, trial, settings);
    interruptible_session = &session;
    std::optional<SignalTicker> ticker(std::in_place, runner.budget(), SignalTicker::Cutting::InLibraries);
    close(socket);  // which tells the supervisor that it is ready
    WireWriter reply;
    const auto answer = [&] {
        Descriptor socket_of_copy = channel.take_descriptor();
        if (!socket_of_copy.is_open()) return session.answer(channel.message());
        session.prepare_for_fork();
        const pid_t copy = fork_session(channel.message(), *job.broker);
        reply.begin_message(copy == 0 ? "forked" : "reply");
        if (copy == 0) {
            channel.replace_socket(std::move(socket_of_copy));
            ticker.emplace(runner.budget(), SignalTicker::Cutting::InLibraries);  // timers are not inherited
        } else {
            reply.integer(std::max(-copy, 0));
            reply.none();
        }
        return reply.finish();
    };
    while (!session.has_ended() && channel.receive() && channel.send(answer())) session.excuse_time(channel.spin());
    _exit(0);
}

}  // namespace fathom
