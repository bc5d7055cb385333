// The names of Unicode characters.
#pragma once

#include <optional>
#include <string_view>

namespace fathom::unicode {

using NameBuffer = char[256];

// Empty for a character that has none. The text lies in `buffer`.
std::string_view name_of(char32_t character, NameBuffer& buffer);
// Takes aliases too, and ignores case.
std::optional<char32_t> character_named(std::string_view name);
bool is_unified_ideograph(char32_t character);

}  // namespace fathom::unicode
