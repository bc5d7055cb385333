// What the parsers of numbers share. They see only ASCII.
#pragma once

#include <string_view>

#include "base/budget.h"
#include "base/digits.h"

namespace fathom {

inline std::string_view without_spaces(Budget& budget, std::string_view text) {
    const auto is_space = [](char character) { return character == ' ' || (character >= '\t' && character <= '\r'); };
    for (; !text.empty() && is_space(text.front()); text.remove_prefix(1)) budget.poll();
    for (; !text.empty() && is_space(text.back()); text.remove_suffix(1)) budget.poll();
    return text;
}

// Removes a leading sign, and says whether it was a minus.
inline bool take_sign(std::string_view& text) {
    const bool is_minus = text.starts_with('-');
    if (is_minus || text.starts_with('+')) text.remove_prefix(1);
    return is_minus;
}

// Removes a leading float literal, with its sign, or "inf", "infinity" or "nan". False if there is none.
bool take_double(std::string_view& text, double& number);

}  // namespace fathom
