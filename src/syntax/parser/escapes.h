// Backslash escapes in string and bytes literals.
#pragma once

#include <string_view>

#include "syntax/text.h"

namespace fathom::syntax {

struct EscapeProblems {
    std::string_view error = {};           // a message, or empty
    std::string_view unknown_escape = {};  // the first that means nothing, where it stands in the source
};

EscapeProblems decode_escapes(Arena& arena, std::string_view body, bool is_bytes, TextWriter& into);

}  // namespace fathom::syntax
