// Reaches granted folders for a jailed process, where Landlock cannot confine that to them.
//
// The jail then allows no call that takes a path. A process outside it, the broker, does all that needs one, and passes
// in the descriptors of the files that it opens. This is the jailed side; broker_process.h is the other.
#pragma once

#include <sys/types.h>

#include "sandbox/broker/broker_messages.h"
#include "sandbox/job.h"

namespace fathom {

class FileBroker {
public:
    FileBroker() = default;
    FileBroker(const FileBroker&) = delete;
    FileBroker& operator=(const FileBroker&) = delete;
    // Ends the broker, and waits for it.
    ~FileBroker();

    // Forks the broker from this process, which must have one thread. Returns zero, or an errno value.
    int start(const std::vector<Grant>& grants, Clients clients);
    bool is_running() const { return process_ > 0; }

    // For a child that is about to be forked, so that it sees no other's answers. It is closed if the broker has no
    // room for it, and absent if that has gone.
    std::optional<Descriptor> open_channel();
    // In that child, which gives up its parent's channel.
    void adopt(Descriptor channel);

    // The folder of the grant with this index. Null if it could not be opened.
    std::unique_ptr<GrantedFolder> reach(size_t grant, Budget& budget);

private:
    class Folder;

    // False if the broker has gone.
    bool ask(uint32_t grant, const FolderRequest& request, BrokerReceipt& receipt, FolderAnswer& answer);

    pid_t process_ = 0;
    Descriptor channel_;
    std::vector<std::string> roots_;
    std::string packet_;
};

}  // namespace fathom
