// A CJK codec, which converts one character at a time. module.cpp has the loops, and deals with errors.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "modules/cjk/tables.h"
#include "runtime/text/bytes_builder.h"
#include "runtime/text/str_builder.h"

namespace fathom::cjk {

// What shifts and escapes have selected. A program can set it to anything.
using State = std::array<uint8_t, 8>;

// How much of the input one step has dealt with.
struct Step {
    enum class Outcome : uint8_t { Converted, Illegal, Incomplete };

    Outcome outcome;
    size_t size;
};
constexpr Step converted(size_t size) { return {Step::Outcome::Converted, size}; }
constexpr Step illegal(size_t size) { return {Step::Outcome::Illegal, size}; }
inline constexpr Step kIncomplete = {Step::Outcome::Incomplete, 0};

// In place of the next character.
inline constexpr char32_t kEndOfText = 0x110000;
inline constexpr char32_t kNotYetKnown = 0x110001;

using Input = std::span<const uint8_t>;

struct Codec {
    std::string_view region;  // which names its module
    std::string_view name;
    Step (*encode)(const Codec&, State&, char32_t character, char32_t next, BytesBuilder&);
    Step (*decode)(const Codec&, State&, Input, StrBuilder&);
    Table table = {};
    // For those that have a state.
    void (*reset_encoder)(State&, BytesBuilder&) = nullptr;
    void (*reset_decoder)(State&) = nullptr;
    State first_encoder_state = {};
    State first_decoder_state = {};
    std::string_view charsets = {};  // of ISO 2022, in the order in which the encoder tries them
};

std::span<const Codec> stateless_codecs();
std::span<const Codec> shifting_codecs();

// The code for the character, or for it and the next, and how many that is.
struct Match {
    uint32_t code;
    Step step;
};
inline Match match(Table table, char32_t character, char32_t next) {
    const uint32_t code = code_of(table, character);
    if (code == kUnmapped) return {code, illegal(1)};
    if ((code & kBeginsPair) == 0) return {code, converted(1)};
    if (next == kNotYetKnown) return {kUnmapped, kIncomplete};
    const uint32_t joint = code_of_pair(table, character, next);
    return joint != kUnmapped ? Match{joint, converted(2)} : Match{code & ~kBeginsPair, converted(1)};
}

// False if they are unmapped.
inline bool append_characters(StrBuilder& output, uint32_t characters) {
    if (characters == kUnmapped) return false;
    if (is_pair(characters)) output.append(static_cast<char32_t>(characters >> 16));
    output.append(static_cast<char32_t>(is_pair(characters) ? characters & 0xFFFF : characters));
    return true;
}

inline void append_code(BytesBuilder& output, uint32_t bytes) {
    for (int shift = 24; shift != 0; shift -= 8) {
        if (bytes >> shift != 0) output.append(bytes >> shift);
    }
    output.append(bytes);
}

}  // namespace fathom::cjk
