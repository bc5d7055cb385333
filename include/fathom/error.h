// The library's namespace, and what it throws. A program's failure is never thrown: that is a Result.
#pragma once

#include <stdexcept>

namespace fathom {

namespace v1 {

// Fathom was used wrongly, or cannot start.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

// The session can run no more. The message says why.
class SessionEnded : public Error {
public:
    using Error::Error;
};

// The job was cancelled, or its pool was closed, before it had a result.
class Cancelled : public Error {
public:
    using Error::Error;
};

// A session cannot be dumped, or a dump cannot be loaded.
class DumpError : public Error {
public:
    using Error::Error;
};

}  // namespace v1

// The runtime has some of the same names, so its own sources do without this.
#ifndef FATHOM_IMPLEMENTATION
using namespace v1;
#endif

}  // namespace fathom
