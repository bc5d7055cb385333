// Python's character classes, in terms of libunistring's tables. Nothing here allocates.
#include "base/unicode_properties.h"

#include <unicase.h>
#include <unictype.h>

#include <algorithm>
#include <string_view>

namespace fathom::unicode {
namespace {

// The numbers among the ideographs. They come from the Unihan database, which libunistring leaves out.
struct Numerals {
    double value;
    std::u32string_view ideographs;
};
constexpr Numerals kIdeographicNumerals[] = {
    {0, U"零\uF9B2"},
    {1, U"一壱壹幺弌\U0002092A"},
    {2, U"㒃二兩弍弐貮貳贰\uF978\U00022390"},
    {3, U"三仨叁参參叄弎\uF96B\U00020AFD\U00020B19\U00022998\U00023B1B"},
    {4, U"亖四肆\U00020064\U000200E2\U0002626D"},
    {5, U"㐅㠪五伍\U00020121"},
    {6, U"六陆陸\uF9D1\uF9D3\U00020AEA"},
    {7, U"㭍七柒漆\U00020001"},
    {8, U"八捌"},
    {9, U"九廾玖\U0002F890"},
    {10, U"什十拾\uF973\uF9FD"},
    {20, U"卄廿"},
    {30, U"卅\U00020983"},
    {40, U"卌\U0002098C\U0002099C"},
    {100, U"佰百陌"},
    {1000, U"仟千阡"},
    {10000, U"万萬"},
    {1e8, U"亿億"},
    {1e12, U"兆"},
};

bool is_in(char32_t character, uint32_t categories) { return uc_is_general_category_withtable(character, categories); }

bool is_space(char32_t character) {
    return character == 0x85 || (character >= 0xA0 && character <= 0x3000 && is_in(character, UC_CATEGORY_MASK_Z));
}

}  // namespace

bool has_beyond_ascii(char32_t character, Property property) {
    switch (property) {
        case kSpace: return is_space(character);
        case kAlpha: return is_in(character, UC_CATEGORY_MASK_L);
        case kDecimal: return uc_decimal_value(character) >= 0;
        case kDigit: return uc_digit_value(character) >= 0;
        case kNumeric: return numeric_value(character) != -1;
        case kAlphanumeric: return is_in(character, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_N);
        case kLower: return uc_is_property_lowercase(character);
        case kUpper: return uc_is_property_uppercase(character);
        case kTitle: return is_in(character, UC_CATEGORY_MASK_Lt);
        case kCased: return uc_is_property_cased(character);
        case kCaseIgnorable: return uc_is_property_case_ignorable(character);
        case kPrintable: return !is_in(character, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
        case kLineBreak: return character == 0x85 || character == 0x2028 || character == 0x2029;
        case kIdentifierStart: return uc_is_property_xid_start(character);
        case kIdentifierContinue: return uc_is_property_xid_continue(character);
    }
    return false;
}

int decimal_value_beyond_ascii(char32_t character) { return uc_decimal_value(character); }

int digit_value(char32_t character) { return uc_digit_value(character); }

double numeric_value(char32_t character) {
    // Two Pahawh Hmong numbers are too large for the library's fractions.
    if (character == 0x16B60 || character == 0x16B61) return character == 0x16B60 ? 1e10 : 1e12;
    const uc_fraction_t fraction = uc_numeric_value(character);
    if (fraction.denominator != 0) return static_cast<double>(fraction.numerator) / fraction.denominator;
    if (character < 0x3400) return -1;
    for (const Numerals& numerals : kIdeographicNumerals) {
        if (numerals.ideographs.find(character) != std::u32string_view::npos) return numerals.value;
    }
    return -1;
}

CaseMapping map_case(char32_t character, Case target) {
    if (character < 0x80) return {{map_ascii_case(static_cast<uint8_t>(character), target)}, 1};
    if (!uc_is_property_changes_when_casemapped(character)) return {{character}, 1};
    // In these ranges of Latin and Cyrillic, the full mappings are the simple ones, which are quicker to find.
    if ((character >= 0xC0 && character < 0x130 && character != U'ß') || (character >= 0x400 && character < 0x530)) {
        return {{target == Case::Lower || target == Case::Folded ? uc_tolower(character) : uc_toupper(character)}, 1};
    }
    // The library writes here, rather than allocate, because the room is ample.
    uint32_t mapped[16];
    size_t count = std::size(mapped);
    const uint32_t source = character;
    switch (target) {
        case Case::Lower: u32_tolower(&source, 1, nullptr, nullptr, mapped, &count); break;
        case Case::Upper: u32_toupper(&source, 1, nullptr, nullptr, mapped, &count); break;
        case Case::Folded: u32_casefold(&source, 1, nullptr, nullptr, mapped, &count); break;
        case Case::Title: u32_totitle(&source, 1, nullptr, nullptr, mapped, &count); break;
    }
    CaseMapping mapping{{}, static_cast<uint32_t>(std::min<size_t>(count, 3))};
    std::copy_n(mapped, mapping.count, mapping.characters);
    return mapping;
}

}  // namespace fathom::unicode
