// Backslash escapes in string and bytes literals.
#pragma once

#include <string_view>

#include "syntax/text.h"

namespace fathom::syntax {

// Each is a message, or empty.
struct EscapeProblems {
    std::string_view error = {};
    std::string_view warning = {};  // about the first escape that means nothing
};

EscapeProblems decode_escapes(Arena& arena, std::string_view body, bool is_bytes, TextWriter& into);

}  // namespace fathom::syntax
