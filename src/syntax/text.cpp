#include "syntax/text.h"

#include <unictype.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "base/digits.h"
#include "base/utf8_sequences.h"

namespace fathom::syntax {

char* TextWriter::extend(size_t count) {
    if (count > capacity_ - size_) {
        capacity_ = std::max({saturating_add(size_, count), 2 * size_, size_t{32}});
        char* larger = static_cast<char*>(arena_.allocate(capacity_));
        std::copy_n(begin_, size_, larger);
        begin_ = larger;
    }
    return begin_ + std::exchange(size_, size_ + count);
}

std::string_view TextWriter::take() {
    const std::string_view taken = text();
    begin_ += size_;
    capacity_ -= size_;
    size_ = 0;
    return taken;
}

void TextWriter::add(std::string_view text) {
    arena_.budget().poll_bytes(text.size());
    std::copy(text.begin(), text.end(), extend(text.size()));
}

void TextWriter::add_code_point(char32_t code_point) {
    utf8::write_sequence(reinterpret_cast<uint8_t*>(extend(utf8::sequence_size(code_point))), code_point);
}

void TextWriter::add_integer(int64_t number) {
    char digits[24];
    add({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

void TextWriter::add_hexadecimal(uint32_t number, size_t least_digits, bool upper_case) {
    const size_t count = std::max<size_t>(least_digits, (std::bit_width(number) + 3) / 4);
    write_hex_number(extend(count), number, count, upper_case ? kUpperHexDigits : kLowerHexDigits);
}

// Infinity is written as a literal that overflows, so that the text can be read back.
void TextWriter::add_shortest(double number, bool wants_point) {
    if (std::isinf(number)) return add(number < 0 ? "-1e309" : "1e309");
    if (std::isnan(number)) return add("nan");
    const double magnitude = std::fabs(number);
    const bool is_plain = magnitude == 0 || (magnitude >= 1e-4 && magnitude < 1e16);
    char digits[48];
    const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
    const std::string_view written(digits, std::to_chars(digits, std::end(digits), number, format).ptr);
    add(written);
    if (wants_point && is_plain && written.find('.') == std::string_view::npos) add(".0");
}

void TextWriter::add_float(double number) { add_shortest(number, true); }

void TextWriter::add_complex(double real, double imaginary) {
    const bool shows_real = real != 0 || std::signbit(real);
    if (shows_real) {
        add('(');
        add_shortest(real, false);
        if (!std::signbit(imaginary)) add('+');
    }
    add_shortest(imaginary, false);
    add(shows_real ? "j)" : "j");
}

void TextWriter::add_quoted(std::string_view text, bool is_bytes) {
    const auto holds = [&](char byte) { return text.find(byte) != std::string_view::npos; };
    const char quote = holds('\'') && !holds('"') ? '"' : '\'';
    if (is_bytes) add('b');
    add(quote);
    for (const char* cursor = text.data(); cursor != text.data() + text.size();) {
        arena_.budget().poll();
        const char32_t point = is_bytes ? static_cast<uint8_t>(*cursor++) : next_code_point(cursor);
        if (point == static_cast<char32_t>(quote) || point == '\\') {
            add('\\');
            add_code_point(point);
        } else if (point == '\n' || point == '\r' || point == '\t') {
            add(point == '\n' ? "\\n" : point == '\r' ? "\\r" : "\\t");
        } else if (is_printable(point) && (!is_bytes || point < 0x80)) {
            add_code_point(point);
        } else {
            char escape[kLongestEscape];
            add({escape, write_hexadecimal_escape(escape, point)});
        }
    }
    add(quote);
}

std::string_view join(Arena& arena, std::initializer_list<std::string_view> parts) {
    TextWriter writer(arena);
    for (const std::string_view part : parts) writer.add(part);
    return writer.text();
}

std::string_view decimal(Arena& arena, int64_t number) {
    TextWriter writer(arena);
    writer.add_integer(number);
    return writer.text();
}

char32_t next_code_point(const char*& cursor) {
    // No byte past the end of a well-formed sequence is read.
    const utf8::Sequence sequence = utf8::read_sequence({cursor, utf8::kLongestSequence}, utf8::Surrogates::Allowed);
    cursor += sequence.size;
    return sequence.character;
}

bool is_ascii(std::string_view text) {
    uint64_t bits = 0;
    for (uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
        std::memcpy(&word, text.data(), sizeof word);
        bits |= word;
    }
    for (const char byte : text) bits |= static_cast<uint8_t>(byte);
    return (bits & 0x8080808080808080) == 0;
}

bool is_printable(char32_t code_point) {
    return code_point == ' ' || !uc_is_general_category_withtable(code_point, UC_CATEGORY_MASK_C | UC_CATEGORY_MASK_Z);
}

}  // namespace fathom::syntax
