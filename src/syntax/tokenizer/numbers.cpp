// The extent of a numeric literal, and what is wrong with a malformed one.
#include "base/digits.h"
#include "syntax/text.h"
#include "syntax/tokenizer/scanner.h"

namespace fathom::syntax {

Raised Scanner::fail_number(std::string_view name) { return fail(join(arena_, {"invalid ", name, " literal"})); }

Status Scanner::reject_decimal_digit(std::string_view name) {
    if (!is_digit(peek())) return {};
    ++cursor_;
    return fail(join(arena_, {"invalid digit '", {cursor_ - 1, 1}, "' in ", name, " literal"}));
}

// One or more digits, each of which may follow an underscore.
Status Scanner::scan_digits(int base, std::string_view name) {
    do {
        accept('_');
        if (digit_value(peek()) >= base) {
            TRY(reject_decimal_digit(name));
            return fail_number(name);
        }
        while (digit_value(peek()) < base) ++cursor_;
    } while (peek() == '_');
    return reject_decimal_digit(name);
}

// A keyword may touch a number, as in `1if x else 2`, though that is deprecated. Another name may not.
Status Scanner::end_number(std::string_view name) {
    if (!is_ascii_name_part(peek()) || list_.is_lenient) return {};
    const std::string_view rest(cursor_, end_);
    for (const std::string_view keyword : {"and", "else", "for", "if", "in", "is", "or", "not"}) {
        if (rest.starts_with(keyword) && (keyword[0] == 'i' || !is_name_part(peek(keyword.size())))) {
            diagnostics_.warnings.push_back({Diagnostic::Kind::SyntaxWarning,
                                             join(arena_, {"invalid ", name, " literal"}), line_, column(), line_,
                                             column()});
            return {};
        }
    }
    return fail_number(name);
}

Status Scanner::scan_number() {
    const int marker = *cursor_ == '0' ? peek(1) | 0x20 : 0;
    if (marker == 'x' || marker == 'o' || marker == 'b') {
        const std::string_view name = marker == 'x' ? "hexadecimal" : marker == 'o' ? "octal" : "binary";
        cursor_ += 2;
        TRY(scan_digits(marker == 'x' ? 16 : marker == 'o' ? 8 : 2, name));
        return end_number(name);
    }
    if (*cursor_ != '.') TRY(scan_digits(10, "decimal"));
    const std::string_view whole(start_, cursor_);
    if (accept('.') && is_digit(peek())) TRY(scan_digits(10, "decimal"));
    if ((peek() | 0x20) == 'e') {
        const bool has_sign = peek(1) == '+' || peek(1) == '-';
        if (!has_sign && !is_digit(peek(1))) return end_number("decimal");
        cursor_ += has_sign ? 2 : 1;
        if (!is_digit(peek())) return fail_number("decimal");
        TRY(scan_digits(10, "decimal"));
    }
    if (accept('j') || accept('J')) return end_number("imaginary");
    const size_t zeros = whole.find_first_not_of("0_");
    if (cursor_ == start_ + whole.size() && zeros != 0 && zeros != std::string_view::npos && !list_.is_lenient) {
        return fail_between(
            "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers",
            start_column_, start_column_ + static_cast<int32_t>(zeros));
    }
    return end_number("decimal");
}

}  // namespace fathom::syntax
