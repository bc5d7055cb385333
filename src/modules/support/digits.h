// Hexadecimal digits, for the modules that read and write encodings.
#pragma once

#include <string_view>

#include "modules/support/pieces.h"
#include "runtime/text/hex_digits.h"

namespace fathom {

// Two digits for each byte.
inline void write_hex(Budget& budget, std::string_view bytes, char* digits) {
    in_pieces(budget, bytes.size(),
              [&](size_t begin, size_t size) { write_hex_digits(bytes.substr(begin, size), digits + 2 * begin); });
}

}  // namespace fathom
