// The values of numeric literals.
#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/digits.h"
#include "syntax/parser/grammar.h"

namespace fathom::syntax {
namespace {

std::string_view without_underscores(Arena& arena, std::string_view text) {
    if (text.find('_') == std::string_view::npos) return text;
    char* plain = static_cast<char*>(arena.allocate(text.size()));
    return {plain, std::remove_copy(text.begin(), text.end(), plain, '_')};
}

// Whether a literal that no double can hold is too large, rather than too small.
bool overflows(std::string_view text) {
    const size_t marker = std::min(text.find_first_of("eE"), text.size());
    double exponent = 0;
    for (const char digit : text.substr(marker)) {
        if (digit_value(digit) < 10) exponent = exponent * 10 + digit_value(digit);
    }
    if (text.find('-') != std::string_view::npos) exponent = -exponent;
    const size_t point = std::min(text.find('.'), marker);
    return exponent + static_cast<double>(point) > static_cast<double>(text.find_first_not_of("0."));
}

double read_float(std::string_view text) {
    double value = 0;
    if (std::from_chars(text.begin(), text.end(), value).ec == std::errc{}) return value;
    return overflows(text) ? HUGE_VAL : 0.0;
}

int base_of(std::string_view text) {
    const int marker = text.size() > 2 ? text[1] | 0x20 : 0;
    return marker == 'x' ? 16 : marker == 'o' ? 8 : marker == 'b' ? 2 : 10;
}

}  // namespace

Result<Expression*> Parser::number() {
    const Token* start = &advance();
    const std::string_view text = without_underscores(arena_, text_of(*start));
    if (text.size() != start->length) TRY(require_version(6, "Underscores in numeric literals are"));
    const int base = base_of(text);
    Datum datum{Datum::Kind::Integer};
    if ((text.back() | 0x20) == 'j') {
        datum = {.kind = Datum::Kind::Complex, .imaginary = read_float(text.substr(0, text.size() - 1))};
    } else if (base == 10 && text.find_first_of(".eE") != std::string_view::npos) {
        datum = {.kind = Datum::Kind::Float, .real = read_float(text)};
    } else if (std::from_chars(text.begin() + (base == 10 ? 0 : 2), text.end(), datum.integer, base).ec !=
               std::errc{}) {
        const size_t limit = options_.max_int_digits;
        if (base == 10 && limit != 0 && text.size() > limit) {
            return fail({start->range.line, -1, start->range.line, -1},
                        {"Exceeds the limit (", decimal(arena_, static_cast<int64_t>(limit)),
                         " digits) for integer string conversion: value has ",
                         decimal(arena_, static_cast<int64_t>(text.size())),
                         " digits; use sys.set_int_max_str_digits() to increase the limit - Consider hexadecimal for "
                         "huge integer literals to avoid decimal conversion limits."});
        }
        datum = {.kind = Datum::Kind::BigInteger, .text = text};
    }
    return make<Literal>(start, arena_.make<Datum>(datum));
}

}  // namespace fathom::syntax
