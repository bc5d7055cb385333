// What Fathom needs to know about the machine that it runs on.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace fathom {

// For a single run: a share of what the machine, its control group and `ulimit` allow.
size_t default_memory_limit();

// These return nothing on failure, and leave the reason in errno.
std::optional<std::string> read_descriptor(int descriptor);
std::optional<std::string> read_path(const std::string& path);

// The path without links, or the path itself if it has no such form.
std::string real_path(const std::string& path);

}  // namespace fathom
