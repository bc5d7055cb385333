// How an interpreter uses the tier that compiles hot code to machine code.
#pragma once

#include <cstdint>

namespace fathom {

struct JitOptions {
    bool is_enabled = true;

    // For tests.
    bool is_eager = false;   // compile whatever has run once
    uint32_t exit_seed = 0;  // unless zero, compiled code also leaves at points that this chooses

    // For reading what the compiler does. These write to the process's standard error.
    bool dumps_graphs = false;
    bool dumps_code = false;
    bool dumps_exits = false;
    int perf_map = -1;  // a descriptor
};

}  // namespace fathom
