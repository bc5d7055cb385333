// Checks and evaluates the items of pattern code that match one character: literals, dots and sets.
#include "modules/sre/code.h"

#include "base/unicode_properties.h"

namespace fathom::regex {
namespace {

// Each has two codes in re._constants.CHCODES: itself, then its negation.
enum class Category : uint32_t {
    Digit,
    Space,
    Word,
    LineBreak,
    LocaleWord,
    UnicodeDigit,
    UnicodeSpace,
    UnicodeWord,
    UnicodeLineBreak,
    Count
};

constexpr size_t kBitmapWords = 8;
constexpr size_t kBlockIndexWords = 64;  // of a big set: one byte for each block of 256 characters

bool is_in_category(Category category, char32_t character) {
    switch (category) {
        case Category::Digit: return character - '0' < 10;
        case Category::Space: return character == ' ' || character - '\t' < 5;
        case Category::LineBreak: return character == '\n';
        case Category::UnicodeDigit: return unicode::has(character, unicode::kDecimal);
        case Category::UnicodeSpace: return unicode::has(character, unicode::kSpace);
        case Category::UnicodeWord: return is_unicode_word(character);
        case Category::UnicodeLineBreak: return unicode::has(character, unicode::kLineBreak);
        default: return is_ascii_word(character);
    }
}

bool has_bit(const uint32_t* bitmap, char32_t bit) { return (bitmap[bit / 32] >> (bit % 32) & 1) != 0; }

uint8_t block_of(const uint32_t* member, size_t index) { return reinterpret_cast<const uint8_t*>(member + 2)[index]; }

// Zero for what is not a member of a set.
size_t member_size(const uint32_t* member) {
    switch (static_cast<Opcode>(member[0])) {
        case Opcode::Negate: return 1;
        case Opcode::Literal:
        case Opcode::Category: return 2;
        case Opcode::Range:
        case Opcode::RangeUnicodeIgnore: return 3;
        case Opcode::Charset: return 1 + kBitmapWords;
        case Opcode::BigCharset: return 2 + kBlockIndexWords + member[1] * kBitmapWords;
        default: return 0;
    }
}

bool member_matches(const uint32_t* member, char32_t character) {
    const auto is_in_range = [member](char32_t tried) { return member[1] <= tried && tried <= member[2]; };
    switch (static_cast<Opcode>(member[0])) {
        case Opcode::Literal: return character == member[1];
        case Opcode::Category:
            return is_in_category(static_cast<Category>(member[1] / 2), character) == (member[1] % 2 == 0);
        case Opcode::Range: return is_in_range(character);
        case Opcode::RangeUnicodeIgnore:
            return is_in_range(character) || is_in_range(to_upper(character, Folding::Unicode));
        case Opcode::Charset: return character < 256 && has_bit(member + 1, character);
        case Opcode::BigCharset:
            return character <= 0xFFFF &&
                   has_bit(member + 2 + kBlockIndexWords + block_of(member, character / 256) * kBitmapWords,
                           character % 256);
        default: return false;
    }
}

bool is_terminator(const uint32_t* member) { return static_cast<Opcode>(*member) == Opcode::Failure; }

bool set_matches(const uint32_t* member, char32_t character) {
    bool is_negated = false;
    for (; !is_terminator(member); member += member_size(member)) {
        if (static_cast<Opcode>(*member) == Opcode::Negate) is_negated = !is_negated;
        if (member_matches(member, character)) return !is_negated;
    }
    return is_negated;
}

bool is_valid_set(const uint32_t* member, const uint32_t* terminator) {
    while (member != terminator) {
        const size_t size = member_size(member);
        if (size == 0 || size > static_cast<size_t>(terminator - member)) return false;
        const auto opcode = static_cast<Opcode>(*member);
        if (opcode == Opcode::Category && member[1] / 2 >= static_cast<uint32_t>(Category::Count)) return false;
        for (size_t index = 0; opcode == Opcode::BigCharset && index < 256; ++index) {
            if (block_of(member, index) >= member[1]) return false;
        }
        member += size;
    }
    return is_terminator(terminator);
}

bool member_may_match_wide(const uint32_t* member) {
    switch (static_cast<Opcode>(member[0])) {
        case Opcode::Literal: return member[1] > 0xFF;
        case Opcode::Range: return member[2] > 0xFF;
        case Opcode::Charset: return false;
        case Opcode::Category: return member[1] % 2 != 0 || static_cast<Category>(member[1] / 2) > Category::LocaleWord;
        default: return true;
    }
}

}  // namespace

char32_t to_lower(char32_t character, Folding folding) {
    if (folding == Folding::Unicode && character >= 0x80 && character <= unicode::kLargestCodePoint) {
        return unicode::map_case(character, unicode::Case::Lower).characters[0];
    }
    return folding != Folding::None && character - 'A' < 26 ? character + 0x20 : character;
}

char32_t to_upper(char32_t character, Folding folding) {
    if (folding == Folding::Unicode && character >= 0x80 && character <= unicode::kLargestCodePoint) {
        return unicode::map_case(character, unicode::Case::Upper).characters[0];
    }
    return folding != Folding::None && character - 'a' < 26 ? character - 0x20 : character;
}

bool is_unicode_word(char32_t character) { return character == '_' || unicode::has(character, unicode::kAlphanumeric); }

size_t measure_item(const uint32_t* item, const uint32_t* end) {
    const auto available = static_cast<size_t>(end - item);
    if (available == 0) return 0;
    switch (static_cast<Opcode>(item[0])) {
        case Opcode::Failure:  // an empty set
        case Opcode::Any:
        case Opcode::AnyAll: return 1;
        case Opcode::Literal:
        case Opcode::LiteralIgnore:
        case Opcode::LiteralLocaleIgnore:
        case Opcode::LiteralUnicodeIgnore:
        case Opcode::NotLiteral:
        case Opcode::NotLiteralIgnore:
        case Opcode::NotLiteralLocaleIgnore:
        case Opcode::NotLiteralUnicodeIgnore: return available >= 2 ? 2 : 0;
        case Opcode::In:
        case Opcode::InIgnore:
        case Opcode::InLocaleIgnore:
        case Opcode::InUnicodeIgnore:
            if (available < 3 || item[1] < 2 || item[1] >= available) return 0;
            return is_valid_set(item + 2, item + item[1]) ? size_t{item[1]} + 1 : 0;
        default: return 0;
    }
}

bool item_matches(const uint32_t* item, char32_t character) {
    const char32_t lower = to_lower(character, Folding::Ascii);
    const char32_t upper = to_upper(character, Folding::Ascii);
    switch (static_cast<Opcode>(item[0])) {
        case Opcode::Failure: return false;
        case Opcode::Any: return character != '\n';
        case Opcode::Literal: return character == item[1];
        case Opcode::NotLiteral: return character != item[1];
        case Opcode::LiteralIgnore: return lower == item[1];
        case Opcode::NotLiteralIgnore: return lower != item[1];
        case Opcode::LiteralLocaleIgnore: return lower == item[1] || upper == item[1];
        case Opcode::NotLiteralLocaleIgnore: return lower != item[1] && upper != item[1];
        case Opcode::LiteralUnicodeIgnore: return to_lower(character, Folding::Unicode) == item[1];
        case Opcode::NotLiteralUnicodeIgnore: return to_lower(character, Folding::Unicode) != item[1];
        case Opcode::In: return set_matches(item + 2, character);
        case Opcode::InIgnore: return set_matches(item + 2, lower);
        case Opcode::InLocaleIgnore: return set_matches(item + 2, lower) || set_matches(item + 2, upper);
        case Opcode::InUnicodeIgnore: return set_matches(item + 2, to_lower(character, Folding::Unicode));
        default: return true;
    }
}

bool item_may_match_wide(const uint32_t* item) {
    switch (static_cast<Opcode>(item[0])) {
        case Opcode::Literal:
        case Opcode::LiteralIgnore:
        case Opcode::LiteralLocaleIgnore: return item[1] > 0xFF;
        case Opcode::In:
        case Opcode::InIgnore:
        case Opcode::InLocaleIgnore:
            for (const uint32_t* member = item + 2; !is_terminator(member); member += member_size(member)) {
                if (member_may_match_wide(member)) return true;
            }
            return false;
        default: return true;
    }
}

}  // namespace fathom::regex
