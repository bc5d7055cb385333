// What a CPython says of itself. It is the caller's, so it is trusted, and is asked outside the jail.
#pragma once

#include <string>
#include <vector>

namespace fathom {

struct Installation {
    std::string executable;
    int minor_version = 0;
    std::vector<std::string> import_paths;
    // All that it needs to read, the system's libraries included. Not all of them exist.
    std::vector<std::string> files;
};

// `command` is a path, or a name to look for in PATH. Throws UsageError if it is no CPython that will do.
Installation inspect_python(const std::string& command);

}  // namespace fathom
