// Names come from libunistring, but for those of the unified ideographs, which it leaves to be computed.
#include "base/character_names.h"

#include <unictype.h>
#include <uniname.h>

#include <charconv>
#include <cstdio>

namespace fathom::unicode {
namespace {

constexpr std::string_view kIdeographPrefix = "CJK UNIFIED IDEOGRAPH-";
static_assert(sizeof(NameBuffer) >= UNINAME_MAX);

}  // namespace

bool is_unified_ideograph(char32_t character) {
    const bool is_among_compatibility_ideographs = character >= 0xF900 && character <= 0xFAFF;
    return uc_is_property_unified_ideograph(character) && !is_among_compatibility_ideographs;
}

std::string_view name_of(char32_t character, NameBuffer& buffer) {
    if (is_unified_ideograph(character)) {
        std::snprintf(buffer, sizeof buffer, "%s%X", kIdeographPrefix.data(), static_cast<unsigned>(character));
        return buffer;
    }
    return unicode_character_name(character, buffer) != nullptr ? buffer : std::string_view();
}

std::optional<char32_t> character_named(std::string_view name) {
    NameBuffer buffer = {};
    if (name.size() >= sizeof buffer || name.find('\0') != std::string_view::npos) return {};
    if (name.starts_with(kIdeographPrefix)) {
        uint32_t character = 0;
        std::from_chars(name.data() + kIdeographPrefix.size(), name.data() + name.size(), character, 16);
        if (name_of(character, buffer) != name) return {};
        return character;
    }
    name.copy(buffer, name.size());
    const ucs4_t character = unicode_name_character(buffer);
    if (character == UNINAME_INVALID) return {};
    return character;
}

}  // namespace fathom::unicode
