// The rules that the parser's trees obey by construction, and the compiler relies on, for trees that a program built.
#pragma once

#include <string_view>

#include "syntax/ast.h"

namespace fathom::syntax {

struct Flaw {
    std::string_view message = {};  // empty if there is none
    bool is_type_error = false;     // rather than a ValueError
};

// Every field must already hold what its type and quantity promise.
Flaw find_flaw(Arena& arena, const Node& root);

}  // namespace fathom::syntax
