// Floats to and from decimal text. <charconv> supplies correctly rounded digits, and this file Python's layout.
#include "runtime/numbers/float_text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <optional>

#include "runtime/numbers/float_repr.h"
#include "runtime/numbers/numbers.h"
#include "runtime/numbers/scanning.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

// Saturates, far past any exponent that a string in memory could cancel.
int64_t read_exponent(std::string_view text) {
    constexpr int64_t kCeiling = int64_t{1} << 56;
    const bool is_negative = take_sign(text);
    int64_t exponent = 0;
    for (const char digit : text) exponent = std::min(exponent * 10 + (digit - '0'), kCeiling);
    return is_negative ? -exponent : exponent;
}

// For a literal that is out of range: whether it is too large, rather than too small.
bool is_too_large(std::string_view literal) {
    const std::string_view mantissa = literal.substr(0, std::min(literal.find('e'), literal.find('E')));
    const auto point = static_cast<int64_t>(std::min(mantissa.find('.'), mantissa.size()));
    const auto first_digit = static_cast<int64_t>(mantissa.find_first_not_of("0."));
    const int64_t exponent = mantissa.size() < literal.size() ? read_exponent(literal.substr(mantissa.size() + 1)) : 0;
    return point - first_digit + exponent > 0;
}

constexpr auto kPowersOfTen = [] {
    std::array<uint64_t, 19> powers{1};
    for (size_t index = 1; index < powers.size(); ++index) powers[index] = powers[index - 1] * 10;
    return powers;
}();

// The magnitude times 10**decimals, rounded to even, if that can be had exactly in machine integers.
std::optional<uint64_t> scale_exactly(double magnitude, size_t decimals) {
    constexpr int kFractionBits = 52;
    constexpr int kUnitExponent = 1023 + kFractionBits;
    const auto bits = std::bit_cast<uint64_t>(magnitude);
    const int shift = kUnitExponent - static_cast<int>(bits >> kFractionBits);
    if (decimals >= kPowersOfTen.size() || shift <= 0 || shift >= 128) return {};
    const uint64_t mantissa = (bits & ((uint64_t{1} << kFractionBits) - 1)) | uint64_t{1} << kFractionBits;
    const auto product = static_cast<unsigned __int128>(mantissa) * kPowersOfTen[decimals];
    const auto below_half = (static_cast<unsigned __int128>(1) << (shift - 1)) - 1;
    const auto rounded = (product + below_half + (product >> shift & 1)) >> shift;
    if (rounded > UINT64_MAX) return {};
    return static_cast<uint64_t>(rounded);
}

// Writes scaled / 10**decimals in full, and returns the end.
char* write_scaled(char* target, uint64_t scaled, size_t decimals) {
    constexpr size_t kLongest = 20;
    const uint64_t unit = kPowersOfTen[decimals];
    char* point = std::to_chars(target, target + kLongest, scaled / unit).ptr;
    if (decimals == 0) return point;
    // A leading 1 keeps the zeros that follow it, and then gives way to the point.
    char* end = std::to_chars(point, point + kLongest, unit + scaled % unit).ptr;
    *point = '.';
    return end;
}

// Most floats that programs print are short decimals. No two numbers of up to 15 digits are the same float, so if one
// reads back as this float, it is the shortest that does. Null if there is none.
char* write_short_decimal(char* target, double magnitude) {
    constexpr size_t kDecimals = 6;
    constexpr double kScale = 1e6;
    if (!(magnitude >= 1e-4 && magnitude < 1e9)) return nullptr;
    const auto scaled =
        static_cast<int64_t>(magnitude * kScale + 0.5);  // NOLINT(bugprone-incorrect-roundings): checked
    if (static_cast<double>(scaled) / kScale != magnitude) return nullptr;
    char* end = write_scaled(target, static_cast<uint64_t>(scaled), kDecimals);
    while (end[-1] == '0' && end[-2] != '.') --end;
    return end;
}

struct Repr {
    explicit Repr(double number) {
        if (std::signbit(number) && !std::isnan(number)) *end++ = '-';
        if (char* short_end = write_short_decimal(end, std::fabs(number))) {
            end = short_end;
            return;
        }
        const FloatText text(number, {.looks_like_float = true});
        for (const std::string_view part : {text.whole(), text.fraction(), text.exponent()})
            end += part.copy(end, part.size());
    }

    std::string_view view() const { return {characters, end}; }

    char characters[48];
    char* end = characters;
};

}  // namespace

FloatText::FloatText(double number, const Style& style) {
    if (!std::isfinite(number)) {
        append(std::isnan(number) ? (style.is_uppercase ? "NAN" : "nan") : (style.is_uppercase ? "INF" : "inf"));
        fraction_end_ = end_;
        return;
    }
    if (style.notation == Notation::Scientific || style.notation == Notation::Fixed) {
        write_with_decimals(std::fabs(number), style);
    } else {
        write_significant(std::fabs(number), style);
    }
    if (style.is_uppercase && fraction_end_ != end_) characters_[fraction_end_] = 'E';
}

bool FloatText::is_zero() const {
    return std::string_view(characters_, fraction_end_).find_first_not_of("0.") == std::string_view::npos;
}

void FloatText::append(std::string_view text) { end_ += text.copy(characters_ + end_, text.size()); }

void FloatText::append_zeros(size_t count) {
    std::memset(characters_ + end_, '0', count);
    end_ += count;
}

void FloatText::write_with_decimals(double magnitude, const Style& style) {
    const size_t decimals = std::min(style.precision, kMostDecimals);
    const bool is_fixed = style.notation == Notation::Fixed;
    const auto format = is_fixed ? std::chars_format::fixed : std::chars_format::scientific;
    const std::optional<uint64_t> scaled = is_fixed ? scale_exactly(magnitude, decimals) : std::nullopt;
    const char* end =
        scaled ? write_scaled(characters_, *scaled, decimals)
               : std::to_chars(characters_, std::end(characters_), magnitude, format, static_cast<int>(decimals)).ptr;
    end_ = end - characters_;
    const size_t fraction_size = decimals == 0 ? 0 : decimals + 1;
    whole_end_ = is_fixed ? end_ - fraction_size : 1;
    fraction_end_ = whole_end_ + fraction_size;
    zeros_ = style.precision - decimals;
    if (decimals == 0 && style.is_alternate) {
        std::memmove(characters_ + whole_end_ + 1, characters_ + whole_end_, end_++ - whole_end_);
        characters_[fraction_end_++] = '.';
    }
}

void FloatText::write_significant(double magnitude, const Style& style) {
    const bool is_shortest = style.notation == Notation::Shortest;
    const size_t precision = is_shortest ? 17 : std::max<size_t>(style.precision, 1);
    char scientific[kMostDecimals + 16];
    const char* end =
        is_shortest ? std::to_chars(scientific, std::end(scientific), magnitude, std::chars_format::scientific).ptr
                    : std::to_chars(scientific, std::end(scientific), magnitude, std::chars_format::scientific,
                                    static_cast<int>(std::min(precision - 1, kMostDecimals)))
                          .ptr;
    const std::string_view suffix(end - (end[-4] == 'e' ? 4 : 5), end);
    const int64_t exponent = read_exponent(suffix.substr(1));
    // The first digit takes the place of the point, so that the digits are adjacent.
    const bool has_point = scientific[1] == '.';
    if (has_point) scientific[1] = scientific[0];
    std::string_view digits(scientific + (has_point ? 1 : 0), suffix.data());
    while (digits.size() > 1 && digits.back() == '0') digits.remove_suffix(1);

    const size_t most_whole_digits = precision - (is_shortest || style.looks_like_float ? 1 : 0);
    const bool uses_exponent = exponent < -4 || (exponent >= 0 && static_cast<size_t>(exponent) >= most_whole_digits);
    const size_t whole_digits = uses_exponent ? 1 : std::max<int64_t>(exponent + 1, 0);
    const std::string_view decimals = digits.substr(std::min(whole_digits, digits.size()));
    append(whole_digits == 0 ? "0" : digits.substr(0, whole_digits));
    append_zeros(whole_digits - (digits.size() - decimals.size()));
    whole_end_ = end_;

    if (style.is_alternate && !is_shortest) zeros_ = precision - whole_digits - decimals.size();
    const bool needs_zero = style.looks_like_float && !uses_exponent && decimals.empty() && zeros_ == 0;
    if (!decimals.empty() || style.is_alternate || needs_zero) append(".");
    if (whole_digits == 0) append_zeros(-exponent - 1);
    append(needs_zero ? "0" : decimals);
    fraction_end_ = end_;
    if (uses_exponent) append(suffix);
}

Str* double_to_str(Vm& vm, double number) { return Str::from_ascii(vm, Repr(number).view()); }

void append_float_repr(StrBuilder& output, double number) { output.append(Repr(number).view()); }

bool take_double(std::string_view& text, double& number) {
    std::string_view rest = text;
    const bool is_negative = take_sign(rest);
    if (rest.empty() || rest[0] == '-') return false;
    // C's "nan(payload)" is not Python's.
    const std::string_view candidate = (rest[0] | 0x20) == 'n' ? rest.substr(0, 3) : rest;
    const auto [end, error] = std::from_chars(candidate.data(), candidate.data() + candidate.size(), number);
    if (error == std::errc::invalid_argument) return false;
    const std::string_view literal(rest.data(), end);
    if (error == std::errc::result_out_of_range) number = is_too_large(literal) ? HUGE_VAL : 0.0;
    if (is_negative) number = -number;
    text = rest.substr(literal.size());
    return true;
}

bool parse_double(std::string_view text, double& number) { return take_double(text, number) && text.empty(); }

}  // namespace fathom
