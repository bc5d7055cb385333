// Finds the heart of a failed expression, which a traceback marks with `^` among the `~` of its operands.
#pragma once

#include <optional>
#include <string_view>

#include "runtime/object.h"

namespace fathom {

// Offsets in bytes, with begin <= end <= the expression's size.
struct Anchor {
    size_t begin;
    size_t end;
};

// The operator of a binary operation, or the brackets of a subscript. Other expressions have none.
std::optional<Anchor> find_anchor(Vm& vm, std::string_view expression);

}  // namespace fathom
