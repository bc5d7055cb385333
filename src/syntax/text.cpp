#include "syntax/text.h"

#include <unictype.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <cstring>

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
    if (code_point < 0x80) return add(static_cast<char>(code_point));
    const int trailing = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
    add(static_cast<char>((0xFF80U >> trailing) | (code_point >> (6 * trailing))));
    for (int shift = 6 * (trailing - 1); shift >= 0; shift -= 6) {
        add(static_cast<char>(0x80 | ((code_point >> shift) & 0x3F)));
    }
}

void TextWriter::add_integer(int64_t number) {
    char digits[24];
    add({digits, std::to_chars(digits, std::end(digits), number).ptr});
}

void TextWriter::add_hexadecimal(uint32_t number, size_t least_digits, bool upper_case) {
    const std::string_view digits = upper_case ? "0123456789ABCDEF" : "0123456789abcdef";
    for (size_t place = 2 * sizeof number; place-- > 0;) {
        const uint32_t leading = number >> (4 * place);
        if (leading != 0 || place < least_digits) add(digits[leading % 16]);
    }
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
            add(point < 0x100 ? "\\x" : point < 0x10000 ? "\\u" : "\\U");
            add_hexadecimal(point, point < 0x100 ? 2 : point < 0x10000 ? 4 : 8);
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
    const auto lead = static_cast<uint8_t>(*cursor++);
    if (lead < 0x80) return lead;
    const int trailing = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
    char32_t code_point = lead & (0x3FU >> trailing);
    for (int i = 0; i < trailing; ++i) code_point = code_point << 6 | (static_cast<uint8_t>(*cursor++) & 0x3FU);
    return code_point;
}

size_t count_code_points(std::string_view text) {
    return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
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

int digit_value(char digit) {
    if (digit >= '0' && digit <= '9') return digit - '0';
    const int letter = digit | 0x20;
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : 16;
}

}  // namespace fathom::syntax
