// Names come from libunistring. It leaves out the unified ideographs and the aliases of control characters, and version
// 1.0 misspells one ending of Hangul syllables.
#include "base/character_names.h"

#include <unictype.h>
#include <uniname.h>

#include <algorithm>
#include <charconv>
#include <cstdio>

#include "base/unicode_properties.h"

namespace fathom::unicode {
namespace {

constexpr std::string_view kIdeographPrefix = "CJK UNIFIED IDEOGRAPH-";
static_assert(sizeof(NameBuffer) >= UNINAME_MAX);

// The aliases of U+0000 to U+001F, each followed by a bar.
constexpr std::string_view kControlAliases[] = {"NULL|NUL|",
                                                "START OF HEADING|SOH|",
                                                "START OF TEXT|STX|",
                                                "END OF TEXT|ETX|",
                                                "END OF TRANSMISSION|EOT|",
                                                "ENQUIRY|ENQ|",
                                                "ACKNOWLEDGE|ACK|",
                                                "ALERT|BEL|",
                                                "BACKSPACE|BS|",
                                                "CHARACTER TABULATION|HORIZONTAL TABULATION|HT|TAB|",
                                                "LINE FEED|NEW LINE|END OF LINE|LF|NL|EOL|",
                                                "LINE TABULATION|VERTICAL TABULATION|VT|",
                                                "FORM FEED|FF|",
                                                "CARRIAGE RETURN|CR|",
                                                "SHIFT OUT|LOCKING-SHIFT ONE|SO|",
                                                "SHIFT IN|LOCKING-SHIFT ZERO|SI|",
                                                "DATA LINK ESCAPE|DLE|",
                                                "DEVICE CONTROL ONE|DC1|",
                                                "DEVICE CONTROL TWO|DC2|",
                                                "DEVICE CONTROL THREE|DC3|",
                                                "DEVICE CONTROL FOUR|DC4|",
                                                "NEGATIVE ACKNOWLEDGE|NAK|",
                                                "SYNCHRONOUS IDLE|SYN|",
                                                "END OF TRANSMISSION BLOCK|ETB|",
                                                "CANCEL|CAN|",
                                                "END OF MEDIUM|EOM|",
                                                "SUBSTITUTE|SUB|",
                                                "ESCAPE|ESC|",
                                                "INFORMATION SEPARATOR FOUR|FILE SEPARATOR|FS|",
                                                "INFORMATION SEPARATOR THREE|GROUP SEPARATOR|GS|",
                                                "INFORMATION SEPARATOR TWO|RECORD SEPARATOR|RS|",
                                                "INFORMATION SEPARATOR ONE|UNIT SEPARATOR|US|"};

// `name` is in capitals.
std::optional<char32_t> control_named(std::string_view name) {
    if (name == "DELETE" || name == "DEL") return 0x7F;
    for (char32_t control = 0; control < std::size(kControlAliases); ++control) {
        for (std::string_view rest = kControlAliases[control]; !rest.empty();) {
            const std::string_view alias = rest.substr(0, rest.find('|'));
            if (alias == name) return control;
            rest.remove_prefix(alias.size() + 1);
        }
    }
    return {};
}

// Hangul syllables that end in "NJ" come five after those that have no ending, in each group of 28.
constexpr char32_t kEndingNj = 5;
bool ends_in_nj(char32_t character) {
    return character >= 0xAC00 && character <= 0xD7A3 && (character - 0xAC00) % 28 == kEndingNj;
}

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
    if (unicode_character_name(character, buffer) == nullptr) return {};
    const std::string_view name = buffer;
    if (ends_in_nj(character)) buffer[name.size() - 1] = 'J';
    return name;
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
    std::transform(name.begin(), name.end(), buffer,
                   [](uint8_t byte) { return static_cast<char>(map_ascii_case(byte, Case::Upper)); });
    name = buffer;
    if (name.starts_with("HANGUL SYLLABLE ") && name.ends_with("NJ")) {
        buffer[name.size() - 2] = '\0';
        const char32_t syllable = unicode_name_character(buffer) + kEndingNj;
        return ends_in_nj(syllable) ? std::optional(syllable) : std::nullopt;
    }
    const char32_t character = unicode_name_character(buffer);
    return character != UNINAME_INVALID ? character : control_named(name);
}

}  // namespace fathom::unicode
