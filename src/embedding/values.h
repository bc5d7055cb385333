// Between the library's Value and the wire format.
#pragma once

#include "fathom/value.h"
#include "sessions/wire_format.h"

namespace fathom::v1 {

// A session's process has died, or broken the protocol. The text completes "The session's process ...".
struct Broken {
    const char* what;
};

// Throws Error if the value is too deep, or adds more than `limit` to the writer's weight.
void write_value(WireWriter& writer, const Value& value, size_t limit);
// The items of a message, which is untrusted. Throws Broken.
List read_message(std::string_view message);

}  // namespace fathom::v1
