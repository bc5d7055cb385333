// The broker itself. It takes each request to come from a program that runs native code, and holds it to the grants.
#pragma once

#include <sys/types.h>

#include <memory>
#include <span>

#include "sandbox/broker/broker_messages.h"

namespace fathom {

struct BrokeredGrant {
    std::unique_ptr<DirectFolder> folder;  // null if it could not be opened
    bool is_writable;
};

// In a new child of `owner`. It ends with that, or when the owner's channel closes.
[[noreturn]] void serve_as_broker(pid_t owner, int channel, std::span<const BrokeredGrant> grants, Clients clients);

}  // namespace fathom
