// Looks for a misspelt keyword behind a syntax error, by trying likely ones until the code makes sense.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/arena.h"
#include "runtime/vm.h"

namespace fathom {

struct KeywordTypo {
    std::string_view keyword;
    std::string_view line;  // which has lost its block's indentation
    size_t column;          // in characters, as is the length
    size_t length;
};

// Searches the lines from `first_line` to `last_line`, or only the words of the last of them.
std::optional<KeywordTypo> find_keyword_typo(Vm& vm, Arena& arena, std::string_view source, int64_t first_line,
                                             int64_t last_line, bool tries_all_lines);

}  // namespace fathom
