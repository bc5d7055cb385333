// The kernel's wall around a real CPython, in which programs run native code as a matter of course.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace fathom {

// What hides the machine's files.
enum class Wall : uint8_t { Namespaces, Landlock, None };

// All the files that there are for a CPython. The paths are absolute, and need not exist.
struct View {
    std::vector<std::string> readable;
    std::vector<std::string> writable;
    std::string executable;
    std::string working_folder;  // it exists, even if it is not readable; empty for the scratch folder
    std::string scratch_folder;
    std::string data_folder;  // with namespaces, a second private folder, unless a real one is in the way
};

inline constexpr const char* kDevices[] = {"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};

// Confines this process, which is about to become a fork server. Namespaces bring their own scratch folder; the other
// walls must be given one. Returns which feature the kernel refused and why, or else nothing.
std::string enter_cpython_jail(Wall wall, View& view);

// In the filter, it stands for the id of the process that installs it. No process has it.
inline constexpr uint32_t kOwnProcess = 0x7E1F'7E1F;

// The seccomp program that the server's children add for themselves. Empty if it cannot be made.
std::string make_trial_filter(Wall wall);

}  // namespace fathom
