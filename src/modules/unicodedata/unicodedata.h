// The parts of `unicodedata` that libunistring does not answer code point by code point.
#pragma once

#include <string_view>

#include "runtime/text/str.h"

namespace fathom {

enum class UnicodeVersion : bool { Current, Legacy };

struct NormalForm {
    bool is_composed;
    bool is_compatibility;
    UnicodeVersion version;
};

// Such as "14.0.0".
Str* unicode_version(Vm& vm);

Str* normalize(Vm& vm, Str& text, NormalForm form);

// For an assigned character.
std::string_view east_asian_width(char32_t character);

// The legacy version.
namespace version_3_2 {

enum class Attribute : uint8_t { Category, BidirectionalClass, Mirroring, Width };

// For a character that is assigned now.
bool lacks(char32_t character);
// As the standard abbreviates it, or null if it has not changed.
const char* former_value(Attribute attribute, char32_t character);
// For a digit that is not a decimal one now.
bool counted_as_decimal(char32_t character);
// What one of the few ideographs whose decomposition has been corrected used to become; otherwise the same character.
char32_t former_equivalent(char32_t character);

}  // namespace version_3_2

}  // namespace fathom
