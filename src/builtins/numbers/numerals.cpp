// Numerals beyond plain ASCII decimals: other scripts, underscores, and hexadecimal floats.
#include "builtins/numbers/numerals.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/digits.h"
#include "base/unicode_properties.h"
#include "runtime/numbers/floats.h"
#include "runtime/numbers/scanning.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom {
namespace {

bool is_decimal_digit(char character) { return character >= '0' && character <= '9'; }

bool take_letter(std::string_view& text, char lowercase) {
    const bool is_there = !text.empty() && (text[0] | 0x20) == lowercase;
    if (is_there) text.remove_prefix(1);
    return is_there;
}

// Adds the exponent that is all of `text`, saturating far past what the digits of any string could cancel.
bool add_exponent(Vm& vm, std::string_view text, int64_t& total) {
    constexpr int64_t kCeiling = int64_t{1} << 56;
    const bool is_negative = take_sign(text);
    int64_t exponent = 0;
    for (const char digit : text) {
        vm.poll();
        if (!is_decimal_digit(digit)) return false;
        exponent = std::min(exponent * 10 + (digit - '0'), kCeiling);
    }
    total += is_negative ? -exponent : exponent;
    return !text.empty();
}

}  // namespace

std::string_view numeral_to_ascii(Vm& vm, const Str& text) {
    if (text.is_ascii) return text.latin1();
    char* ascii = ByteBuffer::create(vm, text.size())->data<char>();
    for (size_t index = 0; index < text.size(); ++index) {
        vm.poll();
        char32_t character = text[index];
        if (character >= 0x80) {
            const int digit = unicode::decimal_value(character);
            character = digit >= 0 ? '0' + digit : unicode::has(character, unicode::kSpace) ? ' ' : '?';
        }
        ascii[index] = static_cast<char>(character);
    }
    return {ascii, text.size()};
}

bool read_numeral(Vm& vm, Value source, std::string_view& text) {
    if (source.is<Str>()) {
        text = numeral_to_ascii(vm, source.as<Str>());
        return true;
    }
    const Result<Buffer> buffer = buffer_of(vm, source);
    if (buffer.raised()) {
        vm.take_pending();
        return false;
    }
    text = buffer.value().view();
    return true;
}

bool remove_underscores(Vm& vm, std::string_view& text) {
    vm.poll(text.size() / 8);
    if (text.find('_') == std::string_view::npos) return true;
    char* kept = ByteBuffer::create(vm, text.size())->data<char>();
    size_t count = 0;
    for (size_t index = 0; index < text.size(); ++index) {
        vm.poll();
        if (text[index] != '_') {
            kept[count++] = text[index];
        } else if (index == 0 || index + 1 == text.size() || !is_decimal_digit(text[index - 1]) ||
                   !is_decimal_digit(text[index + 1])) {
            return false;
        }
    }
    text = {kept, count};
    return true;
}

Str* double_to_hexadecimal(Vm& vm, double number) {
    constexpr int kFractionBits = 52;
    constexpr int kExponentBias = 1023;
    if (!std::isfinite(number)) return double_to_str(vm, number);
    const char* sign = std::signbit(number) ? "-" : "";
    if (number == 0) return format_text(vm, "{}0x0.0p+0", sign);
    const auto bits = std::bit_cast<uint64_t>(std::fabs(number));
    char fraction[kFractionBits / 4];
    for (size_t index = 0; index < sizeof fraction; ++index) {
        fraction[index] = kLowerHexDigits[bits >> (kFractionBits - 4 * (index + 1)) & 0xF];
    }
    const int exponent = std::max(static_cast<int>(bits >> kFractionBits), 1) - kExponentBias;
    return format_text(vm, "{}0x{}.{}p{}{}", sign, std::isnormal(number) ? '1' : '0',
                       std::string_view(fraction, sizeof fraction), exponent < 0 ? "" : "+", exponent);
}

Result<double> hexadecimal_to_double(Vm& vm, std::string_view text) {
    const auto invalid = [&] { return vm.raise(ValueError, "invalid hexadecimal floating-point string"); };
    text = without_spaces(vm, text);
    const std::string_view whole_text = text;
    const bool is_negative = take_sign(text);
    if (take_letter(text, 'i') || take_letter(text, 'n')) {
        double special = 0;
        return parse_double(whole_text, special) ? Result<double>(special) : invalid();
    }
    if (text.starts_with("0x") || text.starts_with("0X")) text.remove_prefix(2);

    int64_t mantissa = 0;
    int64_t exponent = 0;
    bool has_digits = false;
    for (bool is_past_point = false; !text.empty(); text.remove_prefix(1)) {
        vm.poll();
        if (text[0] == '.' && !is_past_point) {
            is_past_point = true;
            continue;
        }
        const int digit = digit_value(text[0]);
        if (digit >= 16) break;
        has_digits = true;
        const bool is_full = mantissa >> 57 != 0;
        mantissa = is_full ? mantissa | (digit != 0 ? 1 : 0) : mantissa * 16 + digit;
        exponent += (is_full ? 4 : 0) - (is_past_point ? 4 : 0);
    }
    if (!has_digits || !(text.empty() || (take_letter(text, 'p') && add_exponent(vm, text, exponent))))
        return invalid();
    const double magnitude = floats::compose(mantissa, exponent);
    if (std::isinf(magnitude)) return vm.raise(OverflowError, "hexadecimal value too large to represent as a float");
    return is_negative ? -magnitude : magnitude;
}

}  // namespace fathom
