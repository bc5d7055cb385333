// The parts of the jail. Private to this folder. Each returns zero, or an errno value.
#pragma once

#include "sandbox/jail/jail.h"

namespace fathom {

// Landlock: nothing can be opened outside the granted folders.
int restrict_folders(const std::vector<Grant>& grants);
// seccomp: only the system calls that a run with these grants makes.
int restrict_system_calls(const std::vector<Grant>& grants, bool may_fork);

}  // namespace fathom
