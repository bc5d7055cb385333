// What Python asks about a code point, by Unicode 14. ASCII is answered inline, and the rest by libunistring.
#pragma once

#include <array>
#include <cstdint>

namespace fathom::unicode {

inline constexpr char32_t kLargestCodePoint = 0x10FFFF;

constexpr bool is_surrogate(char32_t character) { return character - 0xD800 < 0x800; }
constexpr bool is_high_surrogate(char32_t character) { return character - 0xD800 < 0x400; }
constexpr bool is_low_surrogate(char32_t character) { return character - 0xDC00 < 0x400; }

// Each is what the str method of the same name says of one character.
enum Property : uint16_t {
    kSpace = 1 << 0,
    kAlpha = 1 << 1,
    kDecimal = 1 << 2,
    kDigit = 1 << 3,
    kNumeric = 1 << 4,
    kAlphanumeric = 1 << 5,
    kLower = 1 << 6,
    kUpper = 1 << 7,
    kTitle = 1 << 8,  // titlecase letters only
    kCased = 1 << 9,
    kCaseIgnorable = 1 << 10,
    kPrintable = 1 << 11,
    kLineBreak = 1 << 12,
    kIdentifierStart = 1 << 13,
    kIdentifierContinue = 1 << 14,
};

inline constexpr std::array<uint16_t, 128> kAsciiProperties = [] {
    std::array<uint16_t, 128> table{};
    const auto add = [&table](int first, int last, int properties) {
        for (int character = first; character <= last; ++character) table[character] |= properties;
    };
    constexpr int kLetter = kAlpha | kAlphanumeric | kCased | kIdentifierStart | kIdentifierContinue;
    add('a', 'z', kLetter | kLower);
    add('A', 'Z', kLetter | kUpper);
    add('0', '9', kDecimal | kDigit | kNumeric | kAlphanumeric | kIdentifierContinue);
    add('_', '_', kIdentifierStart | kIdentifierContinue);
    add(' ', '~', kPrintable);
    add('\t', '\r', kSpace);
    add(0x1C, ' ', kSpace);
    add('\n', '\r', kLineBreak);
    add(0x1C, 0x1E, kLineBreak);
    for (const char character : {'\'', '.', ':', '^', '`'}) add(character, character, kCaseIgnorable);
    return table;
}();

bool has_beyond_ascii(char32_t character, Property property);
inline bool has(char32_t character, Property property) {
    return character < 0x80 ? (kAsciiProperties[character] & property) != 0 : has_beyond_ascii(character, property);
}

// These give -1 for a character that has no such value.
int decimal_value_beyond_ascii(char32_t character);
inline int decimal_value(char32_t character) {
    if (character >= 0x80) return decimal_value_beyond_ascii(character);
    return character - '0' < 10 ? static_cast<int>(character - '0') : -1;
}
int digit_value(char32_t character);
double numeric_value(char32_t character);

enum class Case : uint8_t { Lower, Upper, Title, Folded };

// Leaves all but ASCII letters as they are.
constexpr uint8_t map_ascii_case(uint8_t byte, Case target) {
    const uint8_t first_changed = target == Case::Upper || target == Case::Title ? 'a' : 'A';
    return static_cast<uint8_t>(byte - first_changed) < 26 ? byte ^ 0x20 : byte;
}

// A character's full case mapping, without regard to its neighbours.
struct CaseMapping {
    char32_t characters[3];
    uint32_t count;
};
CaseMapping map_case(char32_t character, Case target);

}  // namespace fathom::unicode
