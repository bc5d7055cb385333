// The caller's way to a session's files, while that is not running. Results are zero, or a negated errno value.
#pragma once

#include <string>
#include <vector>

#include "sandbox/sandbox_host.h"

namespace fathom {

// A path that leads to nothing gets a place in memory, and one that ends in a slash is a folder.
int write_session_file(Vm& vm, SandboxHost& host, std::string_view path, std::string_view contents);
int read_session_file(Vm& vm, SandboxHost& host, std::string_view path, size_t limit, std::string& contents);
bool is_granted_path(Vm& vm, SandboxHost& host, std::string_view path);
// Those in memory, by absolute path, in order.
std::vector<std::string> list_session_files(Vm& vm, SandboxHost& host);

}  // namespace fathom
