// The pattern code that the library's re._compiler emits, and what its one-character items mean.
#pragma once

#include <cstdint>

#include "base/budget.h"

namespace fathom::regex {

inline constexpr int64_t kMagic = 20230612;
inline constexpr uint32_t kUnbounded = UINT32_MAX;
inline constexpr int64_t kMostGroups = INT32_MAX / 2;

// In the order of re._constants.OPCODES.
// clang-format off
enum class Opcode : uint32_t {
    Failure, Success, Any, AnyAll, Assert, AssertNot, At, Branch, Category, Charset, BigCharset, GroupReference,
    GroupExists, In, Info, Jump, Literal, Mark, MaxUntil, MinUntil, NotLiteral, Negate, Range, Repeat, RepeatOne,
    Subpattern, MinRepeatOne, AtomicGroup, PossessiveRepeat, PossessiveRepeatOne,
    GroupReferenceIgnore, InIgnore, LiteralIgnore, NotLiteralIgnore,
    GroupReferenceLocaleIgnore, InLocaleIgnore, LiteralLocaleIgnore, NotLiteralLocaleIgnore,
    GroupReferenceUnicodeIgnore, InUnicodeIgnore, LiteralUnicodeIgnore, NotLiteralUnicodeIgnore, RangeUnicodeIgnore,
};

// In the order of re._constants.ATCODES.
enum class Anchor : uint32_t {
    Beginning, LineBeginning, StringBeginning, Boundary, NonBoundary, End, LineEnd, StringEnd,
    LocaleBoundary, LocaleNonBoundary, UnicodeBoundary, UnicodeNonBoundary,
};
// clang-format on

// The locale is always "C", so its rules are those of ASCII.
enum class Folding : uint8_t { None, Ascii, Unicode };

char32_t to_lower(char32_t character, Folding folding);
char32_t to_upper(char32_t character, Folding folding);

constexpr bool is_ascii_word(char32_t character) {
    return (character | 0x20) - 'a' < 26 || character - '0' < 10 || character == '_';
}
bool is_unicode_word(char32_t character);

// The number of words in the one-character item that starts at `item`. Zero if there is no valid one before `end`.
size_t measure_item(const uint32_t* item, const uint32_t* end);
// These take an item that measure_item() has accepted.
bool item_matches(const uint32_t* item, char32_t character);
// False only if the item matches nothing beyond Latin-1.
bool item_may_match_wide(const uint32_t* item);

}  // namespace fathom::regex
