// The source that a traceback shows for a frame: the lines of the failed expression, with carets under it.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "base/arena.h"
#include "bytecode/unit.h"

namespace fathom {

// `lines` are those that `range` covers, without blanks at their ends. A range whose `end_line` is zero gets no carets.
std::string_view draw_excerpt(Arena& arena, std::span<std::string_view> lines, const SourceRange& range);

// Takes away the indentation that all the lines with any text share, and gives its size.
size_t dedent(std::span<std::string_view> lines);
// How many columns of a terminal the UTF-8 text fills.
size_t display_width(std::string_view text);

}  // namespace fathom
