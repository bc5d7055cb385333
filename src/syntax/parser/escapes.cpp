#include "syntax/parser/escapes.h"

#include <algorithm>

#include "base/character_names.h"
#include "base/digits.h"
#include "base/utf8_sequences.h"

namespace fathom::syntax {
namespace {

class EscapeDecoder {
public:
    EscapeDecoder(Arena& arena, std::string_view body, bool is_bytes, TextWriter& into)
        : arena_(arena), body_(body), is_bytes_(is_bytes), into_(into) {}

    EscapeProblems run() {
        while (problems_.error.empty()) {
            arena_.budget().poll();
            start_ = std::min(body_.find('\\', place_), body_.size());
            into_.add(body_.substr(place_, start_ - place_));
            if (start_ == body_.size()) break;
            place_ = start_ + 1;
            decode_one();
        }
        return problems_;
    }

private:
    char peek() const { return place_ < body_.size() ? body_[place_] : '\0'; }

    void add(char32_t value) { is_bytes_ ? into_.add(static_cast<char>(value)) : into_.add_code_point(value); }

    void note_unknown(size_t size) {
        if (problems_.unknown_escape.empty()) problems_.unknown_escape = {body_.data() + start_, size};
    }

    // Positions are those in a text where each non-ASCII character is spelled as a ten-byte escape.
    std::string_view position(size_t end, int64_t adjustment) const {
        const std::string_view before = body_.substr(0, end);
        const int64_t ascii = std::count_if(before.begin(), before.end(), [](char byte) { return (byte & 0x80) == 0; });
        return decimal(arena_,
                       ascii + 10 * (static_cast<int64_t>(utf8::count_characters(before)) - ascii) + adjustment);
    }

    void fail(std::string_view reason) {
        problems_.error = is_bytes_
                              ? join(arena_, {"(value error) invalid \\x escape at position ", position(start_, 0)})
                              : join(arena_, {"(unicode error) 'unicodeescape' codec can't decode bytes in position ",
                                              position(start_, 0), "-", position(place_, -1), ": ", reason});
    }

    void decode_hexadecimal(int count, std::string_view if_truncated) {
        char32_t value = 0;
        for (; count > 0; --count, ++place_) {
            if (digit_value(peek()) >= 16) return fail(if_truncated);
            value = value * 16 + digit_value(peek());
        }
        if (value > 0x10FFFF) return fail("illegal Unicode character");
        add(value);
    }

    void decode_octal() {
        char32_t value = 0;
        for (; place_ < start_ + 4 && digit_value(peek()) < 8; ++place_) value = value * 8 + digit_value(peek());
        if (value > 0xFF) note_unknown(4);
        add(value);
    }

    void decode_name() {
        constexpr std::string_view kMalformed = "malformed \\N character escape";
        if (peek() != '{') return fail(kMalformed);
        const size_t first = place_ + 1;
        place_ = std::min(body_.find('}', first), body_.size());
        if (place_ == body_.size() || place_ == first) return fail(kMalformed);
        const std::optional<char32_t> point = unicode::character_named(body_.substr(first, place_++ - first));
        if (!point) return fail("unknown Unicode character name");
        add(*point);
    }

    void decode_one() {
        constexpr std::string_view kLetters = "\\'\"abfnrtv";
        constexpr std::string_view kMeanings = "\\'\"\a\b\f\n\r\t\v";
        const char letter = peek();
        // Only an f-string's text can end in a backslash, and then a brace follows it.
        if (letter == '\0') note_unknown(2);
        if (letter == '\0' || (letter & 0x80) != 0) return into_.add('\\');
        if (digit_value(letter) < 8) return decode_octal();
        ++place_;
        if (letter == '\n') return;
        if (const size_t known = kLetters.find(letter); known != std::string_view::npos)
            return into_.add(kMeanings[known]);
        if (letter == 'x') return decode_hexadecimal(2, "truncated \\xXX escape");
        if (letter == 'u' && !is_bytes_) return decode_hexadecimal(4, "truncated \\uXXXX escape");
        if (letter == 'U' && !is_bytes_) return decode_hexadecimal(8, "truncated \\UXXXXXXXX escape");
        if (letter == 'N' && !is_bytes_) return decode_name();
        note_unknown(2);
        into_.add(body_.substr(start_, 2));
    }

    Arena& arena_;
    std::string_view body_;
    bool is_bytes_;
    TextWriter& into_;
    size_t start_ = 0;  // of the escape
    size_t place_ = 0;
    EscapeProblems problems_;
};

}  // namespace

EscapeProblems decode_escapes(Arena& arena, std::string_view body, bool is_bytes, TextWriter& into) {
    return EscapeDecoder(arena, body, is_bytes, into).run();
}

}  // namespace fathom::syntax
