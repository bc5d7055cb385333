// Plumbing for descriptors, on both sides of the jail.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "machine/descriptor.h"

namespace fathom {

// It blocks, and fails if the other side has gone.
bool write_fully(int descriptor, std::string_view bytes);
// As send(), with a copy of the descriptor unless that is negative. It raises no SIGPIPE.
ssize_t send_with_descriptor(int socket, std::string_view bytes, int descriptor, int flags = 0);
// As recv(). It keeps `descriptor` as it is unless one comes, and takes no second.
ssize_t receive_with_descriptor(int socket, std::span<char> bytes, Descriptor& descriptor);

// Adds the names in an open folder, without "." and "..". Unlike readdir(), it makes no call that takes a path.
void list_open_folder(int folder, std::vector<std::string>& names);

// All but the standard ones and `kept`.
void close_other_descriptors(std::vector<int> kept);

}  // namespace fathom
