// See file_broker.h.
#include "sandbox/broker/file_broker.h"

#include <sys/socket.h>
#include <sys/wait.h>

#include "machine/descriptors.h"
#include "sandbox/broker/broker_process.h"

namespace fathom {
namespace {

// A signal must not leave a request without its answer, or the next would get that.
ssize_t despite_signals(auto system_call) {
    for (;;) {
        if (const ssize_t result = system_call(); result >= 0 || errno != EINTR) return result;
    }
}

}  // namespace

class FileBroker::Folder final : public GrantedFolder {
public:
    Folder(FileBroker& broker, size_t grant, Budget& budget)
        : broker_(broker), grant_(static_cast<uint32_t>(grant)), budget_(budget) {}

    const std::string& root() const override { return broker_.roots_[grant_]; }

    // A deep path costs the broker far more than the program, which waits that time out. So it counts toward the time
    // limit, and no program can keep the broker from the others.
    void begin_operation() override {
        constexpr uint64_t kShortestWait = 2'000'000;
        if (nanoseconds_owed_ >= kShortestWait) budget_.sleep(std::exchange(nanoseconds_owed_, 0));
    }

    int perform(const FolderRequest& request, FolderAnswer& answer) override {
        BrokerReceipt receipt;
        if (!broker_.ask(grant_, request, receipt, answer)) {
            budget_.internal_error("the process that opens granted files has died, unless it was killed from outside");
        }
        nanoseconds_owed_ += receipt.nanoseconds;
        // The kernel drops a descriptor for which this process has no room.
        const bool lacks_file = request.action == FolderRequest::Action::Open && !answer.file.is_open();
        return receipt.result == 0 && lacks_file ? -EMFILE : static_cast<int>(receipt.result);
    }

private:
    FileBroker& broker_;
    const uint32_t grant_;
    Budget& budget_;
    uint64_t nanoseconds_owed_ = 0;
};

FileBroker::~FileBroker() {
    channel_.close();
    // The first process of a container often reaps no orphans.
    if (is_running()) despite_signals([&] { return waitpid(process_, nullptr, 0); });
}

int FileBroker::start(const std::vector<Grant>& grants, Clients clients) {
    std::vector<BrokeredGrant> brokered;
    for (const Grant& grant : grants) {
        std::unique_ptr<DirectFolder> folder = DirectFolder::open(grant.folder);
        roots_.push_back(folder != nullptr ? folder->root() : "");
        brokered.push_back({std::move(folder), grant.access == Access::Write});
    }
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) return errno;
    channel_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    const pid_t owner = getpid();
    process_ = fork();
    if (process_ == 0) serve_as_broker(owner, theirs.number(), brokered, clients);
    return process_ < 0 ? errno : 0;
}

std::optional<Descriptor> FileBroker::open_channel() {
    BrokerReceipt receipt;
    FolderAnswer answer;
    if (!ask(kNewChannel, {}, receipt, answer)) return std::nullopt;
    return std::move(answer.file);
}

void FileBroker::adopt(Descriptor channel) {
    channel_.close();
    channel_ = std::move(channel);
}

std::unique_ptr<GrantedFolder> FileBroker::reach(size_t grant, Budget& budget) {
    return roots_[grant].empty() ? nullptr : std::make_unique<Folder>(*this, grant, budget);
}

bool FileBroker::ask(uint32_t grant, const FolderRequest& request, BrokerReceipt& receipt, FolderAnswer& answer) {
    const int socket = channel_.number();
    write_request(grant, request, packet_);
    if (despite_signals([&] { return write(socket, packet_.data(), packet_.size()); }) < 0) return false;
    packet_.resize(kLongestBrokerPacket);
    const ssize_t size = despite_signals([&] { return receive_with_descriptor(socket, packet_, answer.file); });
    return size > 0 && read_answer({packet_.data(), static_cast<size_t>(size)}, receipt, answer);
}

}  // namespace fathom
