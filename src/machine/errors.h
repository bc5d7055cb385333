// What the supervisor's code throws. No program runs in its process, so it is free to use C++ exceptions.
#pragma once

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <string>

namespace fathom {

// A mistake of the caller's, in one sentence. Nothing has been run.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// What is wrong with one line of input.
struct BadRecord : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// Results could not be written.
struct OutputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

inline std::string with_reason(const std::string& failure) {
    const char* advice = errno == EMFILE ? "; raise `ulimit -n`, or use fewer workers" : "";
    return failure + ": " + std::strerror(errno) + advice;
}

}  // namespace fathom
