// What the parsers of numbers share. They see only ASCII.
#pragma once

#include <array>
#include <string_view>

#include "base/budget.h"

namespace fathom {

inline constexpr int kLargestBase = 36;

inline constexpr auto kDigitValues = [] {
    std::array<uint8_t, 256> values{};
    values.fill(kLargestBase);
    for (uint8_t digit = 0; digit < 10; ++digit) values['0' + digit] = digit;
    for (uint8_t digit = 10; digit < kLargestBase; ++digit) values['a' + digit - 10] = values['A' + digit - 10] = digit;
    return values;
}();

// kLargestBase for a character that is no digit in any base.
inline int digit_value(char character) { return kDigitValues[static_cast<uint8_t>(character)]; }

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
