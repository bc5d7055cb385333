// See pool_server.h.
#include "pools/pool_server.h"

#include <sys/prctl.h>

#include <cstring>

#include "machine/descriptors.h"
#include "pools/worker_pool.h"
#include "sessions/packet_channel.h"
#include "workers/supervisor/capacity.h"

namespace fathom {
namespace {

using Ticket = WorkerPool::Ticket;

uint64_t take_word(std::string_view& bytes) {
    uint64_t word = 0;
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&word), sizeof(word)));
    return word;
}

class PoolServer {
public:
    explicit PoolServer(const BatchOptions& options) : pool_(options, &begun_) {}

    void serve() {
        send_with_descriptor(STDIN_FILENO, std::to_string(pool_.size()), begun_.descriptor());
        while (channel_.receive() && !channel_.message().empty()) obey(channel_.message());
    }

private:
    // It is here from its socket's arrival until it is cancelled, which may be before it has a process.
    struct Session {
        Descriptor channel;
        std::unique_ptr<SessionProcess> process;
    };

    void obey(std::string_view request) {
        const char letter = request[0];
        request.remove_prefix(1);
        const Ticket ticket = take_word(request);
        const uint64_t number = take_word(request);
        if (letter == 'j') {
            const auto deliver = [this, ticket](const std::optional<std::string>& result) {
                if (result) reply(ticket, *result);
            };
            return pool_.submit(ticket, {std::string(request), number}, deliver);
        }
        if (letter == 'c') pool_.cancel(ticket);

        std::unique_lock lock(sessions_mutex_);
        if (letter == 'f') return adopt_fork(ticket, static_cast<pid_t>(number), take_word(request));
        if (letter == 'd') sessions_[ticket].channel = channel_.take_descriptor();
        const auto found = sessions_.find(ticket);
        if (found == sessions_.end()) return;
        if (letter == 'i' && found->second.process) found->second.process->interrupt(number);
        if (letter == 'c') sessions_.erase(found);
        if (letter != 's') return;
        Descriptor channel = std::move(found->second.channel);
        lock.unlock();
        pool_.open_session(std::string(request), std::move(channel), [this, ticket](auto process, const auto& failure) {
            adopt(ticket, std::move(process), failure);
        });
    }

    // If the original has been closed meanwhile, the copy's caller finds that it has ended.
    void adopt_fork(Ticket ticket, pid_t copy, Ticket original) {
        ProcessHandle process(copy);
        const auto found = sessions_.find(original);
        if (!process.is_open()) return;
        if (found == sessions_.end() || !found->second.process) return process.send_signal(SIGKILL);
        sessions_[ticket].process = std::make_unique<SessionProcess>(std::move(process), *found->second.process);
    }

    void adopt(Ticket ticket, std::unique_ptr<SessionProcess> process, const std::string& failure) {
        JsonObject body;
        if (process) {
            const SessionBounds& bounds = process->bounds;
            body.add_json("time_limit", std::to_string(bounds.time_limit));
            body.add_json("value_limit", std::to_string(bounds.value_limit));
            body.add_json("call_limit", std::to_string(bounds.call_limit));
            body.add_json("longest_message", std::to_string(bounds.longest_message));
            body.add_json("longest_reply", std::to_string(bounds.longest_reply));
            body.add_string("engine", bounds.is_cpython ? "cpython" : "fathom");
            body.add_string("fork_key", process->fork_key);
            const std::lock_guard lock(sessions_mutex_);
            if (const auto found = sessions_.find(ticket); found != sessions_.end()) {
                found->second.process = std::move(process);
            }
        } else {
            body.add_string("error", failure);
        }
        reply(ticket, body.finish());
    }

    void reply(Ticket ticket, const std::string& body) {
        const std::string message = std::string(reinterpret_cast<const char*>(&ticket), sizeof(ticket)) + body;
        const std::lock_guard lock(sending_mutex_);
        channel_.send(message);
    }

    std::mutex sending_mutex_;
    PacketChannel channel_{Descriptor(STDIN_FILENO)};
    std::mutex sessions_mutex_;
    std::map<Ticket, Session> sessions_;
    BegunJobs begun_;
    WorkerPool pool_;  // last, since its threads use the rest
};

}  // namespace

void serve_pool(const BatchOptions& options) {
    prctl(PR_SET_NAME, "fathom-pool");
    make_room_for_workers();
    PoolServer(options).serve();
}

}  // namespace fathom
