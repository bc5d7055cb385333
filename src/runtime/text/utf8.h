// Whole runs of units to UTF-8. Surrogates are encoded like other characters. These do not poll.
#pragma once

#include "runtime/text/units.h"

namespace fathom {

size_t utf8_size(const Units& units);
// The target has room for utf8_size() bytes.
void write_utf8(uint8_t* target, const Units& units);

}  // namespace fathom
