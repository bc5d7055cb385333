// Runs a program over a subject.
#pragma once

#include <cstdint>

#include "modules/sre/program.h"
#include "runtime/execution/interruption.h"

namespace fathom::regex {

inline constexpr int64_t kUnset = -1;

enum class Mode : uint8_t { Search, Prefix, Whole };

struct Request {
    const void* text;
    int64_t start;  // may lie past `end`; what is before it is still seen by anchors and lookbehinds
    int64_t end;
    uint8_t width;
    bool must_advance;  // an empty match at `start` does not count
};

// On success the registers, of which there are Program::register_count, hold the groups. It polls, and runs no Python
// but through the interruption, which may be null. If that stops it, it returns true, and the registers mean nothing.
bool find_match(Budget& budget, const Program& program, const Request& request, Mode mode, int64_t* registers,
                Interruption* interruption);

}  // namespace fathom::regex
