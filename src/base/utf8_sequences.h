// Characters in UTF-8: reading, writing and counting them. Nothing here polls.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace fathom::utf8 {

enum class Flaw : uint8_t { None, InvalidStart, InvalidContinuation, Truncated };
enum class Surrogates : bool { Refused, Allowed };

inline constexpr size_t kLongestSequence = 4;

constexpr bool starts_character(char byte) { return (byte & 0xC0) != 0x80; }
constexpr size_t count_characters(std::string_view bytes) {
    return std::count_if(bytes.begin(), bytes.end(), [](char byte) { return starts_character(byte); });
}

struct Sequence {
    char32_t character;
    uint8_t size;  // with a flaw: the bytes that could still have begun a character, and at least one
    Flaw flaw;
};

// The sequence that `bytes`, which is not empty, begins with.
[[gnu::always_inline]] constexpr Sequence read_sequence(std::string_view bytes, Surrogates surrogates) {
    const auto lead = static_cast<uint8_t>(bytes[0]);
    if (lead < 0x80) return {lead, 1, Flaw::None};
    if (lead < 0xC2 || lead > 0xF4) return {0, 1, Flaw::InvalidStart};
    if (lead < 0xE0 && bytes.size() > 1 && !starts_character(bytes[1])) {
        return {(lead & 0x1FU) << 6 | (bytes[1] & 0x3FU), 2, Flaw::None};
    }
    const uint8_t size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    // The range of the second byte rules out overlong forms, surrogates, and what lies beyond Unicode.
    uint8_t lowest = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
    uint8_t highest = lead == 0xED && surrogates == Surrogates::Refused ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
    char32_t character = lead & (0x7FU >> size);
    for (uint8_t index = 1; index < size; ++index) {
        if (index == bytes.size()) return {0, index, Flaw::Truncated};
        const auto byte = static_cast<uint8_t>(bytes[index]);
        if (byte < lowest || byte > highest) return {0, index, Flaw::InvalidContinuation};
        character = character << 6 | (byte & 0x3FU);
        lowest = 0x80;
        highest = 0xBF;
    }
    return {character, size, Flaw::None};
}

// The bytes before the first flaw or surrogate.
constexpr size_t valid_size(std::string_view bytes) {
    size_t size = 0;
    while (size < bytes.size()) {
        const Sequence sequence = read_sequence(bytes.substr(size), Surrogates::Refused);
        if (sequence.flaw != Flaw::None) break;
        size += sequence.size;
    }
    return size;
}

constexpr size_t sequence_size(char32_t character) {
    return character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
}

// Returns the end of what it wrote. A surrogate is written like any other character.
[[gnu::always_inline]] constexpr uint8_t* write_sequence(uint8_t* target, char32_t character) {
    if (character < 0x80) [[likely]] {
        target[0] = static_cast<uint8_t>(character);
        return target + 1;
    }
    if (character < 0x800) {
        target[0] = static_cast<uint8_t>(0xC0 | character >> 6);
        target[1] = 0x80 | (character & 0x3F);
        return target + 2;
    }
    const size_t size = sequence_size(character);
    for (size_t index = size - 1; index != 0; --index, character >>= 6) target[index] = 0x80 | (character & 0x3F);
    target[0] = static_cast<uint8_t>(0xFF00U >> size | character);
    return target + size;
}

}  // namespace fathom::utf8
