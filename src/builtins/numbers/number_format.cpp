// Lays out the digits of a number as a format specification says.
// https://docs.python.org/3.15/library/string.html#format-specification-mini-language
#include "builtins/numbers/number_format.h"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cmath>

#include "base/unicode_properties.h"
#include "builtins/formatting/format_spec.h"
#include "runtime/numbers/float_text.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/numbers/short_numerals.h"

namespace fathom {
namespace {

using Notation = FloatText::Notation;

void append_copies(StrBuilder& output, char32_t character, size_t count) {
    if (count != 0) output.append_repeated(character, count);
}

void append_text(StrBuilder& output, std::string_view text) {
    if (!text.empty()) output.append(text);
}

// A number, in the order in which its parts are written.
struct NumberParts {
    char sign = 0;
    std::string_view prefix = {};
    size_t leading_zeros = 0;
    std::string_view whole = {};
    std::string_view fraction = {};
    size_t trailing_zeros = 0;
    std::string_view exponent = {};
    char unit = 0;
    // What goes between groups of whole digits, if anything does.
    char separator = 0;
    size_t group_size = 3;
    char fraction_separator = 0;

    size_t size_of_digits() const {
        const size_t count = leading_zeros + whole.size();
        return separator == 0 || count == 0 ? count : count + (count - 1) / group_size;
    }
    // With its point.
    size_t size_of_fraction() const {
        const size_t count = fraction.size() + trailing_zeros;
        return fraction_separator == 0 || count < 2 ? count : count + (count - 2) / 3;
    }
    size_t size() const {
        return (sign != 0 ? 1 : 0) + prefix.size() + size_of_digits() + size_of_fraction() + exponent.size() +
               (unit != 0 ? 1 : 0);
    }

    void append_sign_and_prefix(StrBuilder& output) const {
        if (sign != 0) output.append(sign);
        append_text(output, prefix);
    }

    void append_rest(Vm& vm, StrBuilder& output) const {
        if (separator == 0) {
            append_copies(output, '0', leading_zeros);
            append_text(output, whole);
        } else {
            for (size_t remaining = leading_zeros + whole.size(); remaining != 0;) {
                output.append(remaining > whole.size() ? '0' : whole[whole.size() - remaining]);
                if (--remaining % group_size != 0 || remaining == 0) continue;
                vm.poll();
                output.append(separator);
            }
        }
        if (fraction_separator == 0) {
            append_text(output, fraction);
            append_copies(output, '0', trailing_zeros);
        } else {
            for (size_t index = 0; index < fraction.size() + trailing_zeros; ++index) {
                vm.poll();
                if (index > 1 && index % 3 == 1) output.append(fraction_separator);
                output.append(index < fraction.size() ? fraction[index] : '0');
            }
        }
        append_text(output, exponent);
        if (unit != 0) output.append(unit);
    }
};

char sign_for(bool is_negative, char requested) {
    if (is_negative) return '-';
    return requested == '-' ? '\0' : requested;
}

Status append_field(Vm& vm, StrBuilder& output, NumberParts& parts, const FormatSpec& spec) {
    TRY(vm.check_size(saturating_add(parts.leading_zeros, parts.trailing_zeros)));
    if (parts.separator != 0 && spec.fill == '0' && spec.align == '=' && !parts.whole.empty() &&
        parts.size() < spec.width) {
        // Zeros that pad are grouped too, and a separator never comes first.
        const size_t room = spec.width - (parts.size() - parts.size_of_digits());
        parts.leading_zeros = room - (room - 1) / (parts.group_size + 1) - parts.whole.size();
    }
    const Padding padding = padding_for(spec, parts.size());
    if (spec.align != '=') append_copies(output, spec.fill, padding.before);
    parts.append_sign_and_prefix(output);
    if (spec.align == '=') append_copies(output, spec.fill, padding.before);
    parts.append_rest(vm, output);
    append_copies(output, spec.fill, padding.after);
    return {};
}

Status append_character(Vm& vm, StrBuilder& output, Integer number, const FormatSpec& spec) {
    if (spec.sign != 0) return vm.raise(ValueError, "Sign not allowed with integer format specifier 'c'");
    if (spec.alternate) return vm.raise(ValueError, "Alternate form (#) not allowed with integer format specifier 'c'");
    int64_t code = 0;
    if (!integers::to_int64(number, code)) return vm.raise(OverflowError, "Python int too large to convert to C long");
    if (code < 0 || code > unicode::kLargestCodePoint) return vm.raise(OverflowError, "%c arg not in range(0x110000)");
    append_padded(output, spec, *Str::from_character(vm, static_cast<char32_t>(code)), 1);
    return {};
}

// Presentation types, as bits.
class TypeSet {
public:
    template <size_t Size>
    consteval TypeSet(const char (&types)[Size]) {
        for (size_t index = 0; index + 1 < Size; ++index) bits_ |= static_cast<unsigned __int128>(1) << types[index];
    }
    bool contains(char32_t type) const { return type < 0x80 && (bits_ >> type & 1) != 0; }

private:
    unsigned __int128 bits_ = 0;
};

bool is_one_of(char32_t type, TypeSet types) { return types.contains(type); }

Result<FloatText::Style> style_for(Vm& vm, const FormatSpec& spec) {
    constexpr size_t kDefaultPrecision = 6;
    if (spec.precision > INT_MAX) return vm.raise(ValueError, "precision too big");
    Notation notation = Notation::General;
    if (spec.type == 0 && spec.precision < 0) notation = Notation::Shortest;
    if (spec.type == 'e' || spec.type == 'E') notation = Notation::Scientific;
    if (spec.type == 'f' || spec.type == 'F' || spec.type == '%') notation = Notation::Fixed;
    return FloatText::Style{.notation = notation,
                            .precision = spec.precision < 0 ? kDefaultPrecision : static_cast<size_t>(spec.precision),
                            .is_alternate = spec.alternate,
                            .is_uppercase = spec.type >= 'E' && spec.type <= 'G'};
}

NumberParts parts_of(double number, const FloatText& text, const FormatSpec& spec, char requested_sign, char unit) {
    const bool is_negative = std::signbit(number) && !std::isnan(number) && !(spec.z && text.is_zero());
    return {.sign = sign_for(is_negative, requested_sign),
            .whole = text.whole(),
            .fraction = text.fraction(),
            .trailing_zeros = text.zeros(),
            .exponent = text.exponent(),
            .unit = unit,
            .separator = spec.grouping,
            .fraction_separator = spec.fraction_grouping};
}

}  // namespace

Status check_integer_format_type(Vm& vm, const FormatSpec& spec, Type& type) {
    if (spec.type == 0 || is_one_of(spec.type, "dxboXcneEfFgG%")) return {};
    return raise_unknown_format_code(vm, spec.type, type);
}

Status check_float_format_type(Vm& vm, const FormatSpec& spec, Type& type) {
    if (spec.type == 0 || is_one_of(spec.type, "feg%EFGn")) return {};
    return raise_unknown_format_code(vm, spec.type, type);
}

Status append_formatted_integer(Vm& vm, StrBuilder& output, Integer number, const FormatSpec& spec,
                                size_t minimum_digits) {
    if (number.value.is_small_int() && (spec.type == 0 || spec.type == 'd') && spec.width == 0 && spec.sign == 0 &&
        spec.grouping == 0 && spec.precision < 0 && !spec.z && minimum_digits == 0) {
        output.append_integer(number.value.as_small_int());
        return {};
    }
    int base = 10;
    switch (spec.type) {
        case 0:
        case 'c':
        case 'd':
        case 'n': break;
        case 'b': base = 2; break;
        case 'o': base = 8; break;
        case 'x':
        case 'X': base = 16; break;
        default:
            TRY(check_integer_format_type(vm, spec, vm.type<BigInt>()));
            return append_formatted_double(vm, output, TRY(integer_to_double(vm, number)), spec);
    }
    if (spec.precision >= 0) return vm.raise(ValueError, "Precision not allowed in integer format specifier");
    if (spec.z) return vm.raise(ValueError, "Negative zero coercion (z) not allowed in integer format specifier");
    if (spec.type == 'c') return append_character(vm, output, number, spec);

    const bool is_negative = integers::is_negative(number);
    char small_digits[kLimbBits];
    std::span<char> digits;
    if (number.value.is_small_int()) {
        const uint64_t magnitude = magnitude_of(number.value.as_small_int());
        digits = {small_digits, base == 2 ? write_short_binary(small_digits, magnitude)
                                          : std::to_chars(small_digits, std::end(small_digits), magnitude, base).ptr};
    } else {
        const Str& text = *TRY(integer_to_str(vm, number, base));  // a new string, which is ours to change
        digits = std::span(text.units<char>(), text.size()).subspan(is_negative ? 1 : 0);
    }
    if (spec.type == 'X') {
        for (char& digit : digits) {
            vm.poll();
            digit = static_cast<char>(digit >= 'a' ? digit - 'a' + 'A' : digit);
        }
    }
    const char prefix[] = {'0', static_cast<char>(spec.type)};
    NumberParts parts{.sign = sign_for(is_negative, spec.sign),
                      .prefix = {prefix, spec.alternate && base != 10 ? sizeof prefix : 0},
                      .leading_zeros = minimum_digits - std::min(minimum_digits, digits.size()),
                      .whole = {digits.data(), digits.size()},
                      .separator = spec.grouping,
                      .group_size = base == 10 ? 3U : 4U};
    return append_field(vm, output, parts, spec);
}

Status append_formatted_double(Vm& vm, StrBuilder& output, double number, const FormatSpec& spec) {
    TRY(check_float_format_type(vm, spec, vm.type<BoxedFloat>()));
    FloatText::Style style = TRY(style_for(vm, spec));
    style.looks_like_float = spec.type == 0;
    const bool is_percentage = spec.type == '%';
    const FloatText text(is_percentage ? number * 100 : number, style);
    NumberParts parts = parts_of(number, text, spec, spec.sign, is_percentage ? '%' : '\0');
    return append_field(vm, output, parts, spec);
}

Status append_formatted_complex(Vm& vm, StrBuilder& output, double real, double imaginary, const FormatSpec& spec) {
    if (spec.type != 0 && !is_one_of(spec.type, "fegEFGn")) {
        return raise_unknown_format_code(vm, spec.type, vm.type<Complex>());
    }
    const FloatText::Style style = TRY(style_for(vm, spec));
    if (spec.fill == '0') return vm.raise(ValueError, "Zero padding is not allowed in complex format specifier");
    if (spec.align == '=') return vm.raise(ValueError, "'=' alignment flag is not allowed in complex format specifier");

    const bool shows_real = spec.type != 0 || real != 0 || std::signbit(real);
    const bool has_parentheses = spec.type == 0 && shows_real;
    const FloatText real_text(real, style);
    const FloatText imaginary_text(imaginary, style);
    const NumberParts both[] = {shows_real ? parts_of(real, real_text, spec, spec.sign, 0) : NumberParts{},
                                parts_of(imaginary, imaginary_text, spec, shows_real ? '+' : spec.sign, 'j')};
    const size_t size = both[0].size() + both[1].size() + (has_parentheses ? 2 : 0);
    TRY(vm.check_size(size));
    const Padding padding = padding_for(spec, size);
    append_copies(output, spec.fill, padding.before);
    if (has_parentheses) output.append('(');
    for (const NumberParts& parts : both) {
        parts.append_sign_and_prefix(output);
        parts.append_rest(vm, output);
    }
    if (has_parentheses) output.append(')');
    append_copies(output, spec.fill, padding.after);
    return {};
}

}  // namespace fathom
