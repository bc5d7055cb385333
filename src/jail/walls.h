// The parts of the jail. Private to this folder. Each returns zero, or an errno value.
#pragma once

#include <algorithm>

#include "jail/cpython_jail.h"
#include "jail/jail.h"

namespace fathom {

inline bool allows_writing(const std::vector<Grant>& grants) {
    return std::ranges::any_of(grants, [](const Grant& each) { return each.access == Access::Write; });
}

// Landlock: nothing can be opened outside the granted folders. If it fails, it has restricted nothing.
int restrict_folders(const std::vector<Grant>& grants);
// seccomp: only the system calls that a run with these grants makes. `code` is the start of a CodeSpace, or null.
int restrict_system_calls(const std::vector<Grant>& grants, bool has_broker, const ForkKey* key, const char* code);
int drop_capabilities();

// ---- For a CPython

// Namespaces: moves the process to a new root, which holds only the view. Sets the view's scratch folder.
int enter_private_root(View& view);
// Landlock: nothing can be opened outside the view.
int restrict_to_view(const View& view, Wall wall);
// seccomp: what a trial may do, and what it takes to start CPython and to fork.
int restrict_server_calls(Wall wall);

}  // namespace fathom
