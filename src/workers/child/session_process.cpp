// See session_process.h.
#include "workers/child/session_process.h"

#include "base/ticker.h"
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
    const SignalTicker ticker(runner.budget(), SignalTicker::Cutting::InLibraries);
    close(socket);  // which tells the supervisor that it is ready
    while (!session.has_ended() && channel.receive() && channel.send(session.answer(channel.message()))) {
        session.excuse_time(channel.spin());
    }
    _exit(0);
}

}  // namespace fathom
