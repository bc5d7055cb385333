// Starting the supervisor's helpers, and waiting for them.
#pragma once

#include <sys/types.h>

#include <string>
#include <utility>
#include <vector>

#include "machine/descriptor.h"

namespace fathom {

struct Spawning {
    std::string command;  // a path, or a name to look for in PATH
    std::vector<std::string> arguments;
    bool inherits_environment = false;
    // Its standard streams. -1 is /dev/null.
    int input = -1;
    int output = -1;
    int error = -1;
};

// In a session of its own, so that Ctrl-C reaches only the supervisor. Zero, with errno, if it cannot.
pid_t spawn(Spawning spawning);
// Kills it and its descendants, and waits for it.
void end_process(pid_t process);
// For execve(). It points into the texts.
std::vector<char*> to_pointers(std::vector<std::string>& texts);

// These throw UsageError.
std::pair<Descriptor, Descriptor> make_socket_pair();
// The end to read, which never blocks, and the end to write.
std::pair<Descriptor, Descriptor> make_pipe();

}  // namespace fathom
