// The parts of `unicodedata` that libunistring does not answer code point by code point.
#pragma once

#include <string_view>

#include "runtime/objects/str.h"

namespace fathom {

struct NormalForm {
    bool is_composed;
    bool is_compatibility;
};

Str* normalize(Vm& vm, Str& text, NormalForm form);

// For an assigned character.
std::string_view east_asian_width(char32_t character);

}  // namespace fathom
