// Ints to and from digits. A power-of-two base is a matter of copying bits. Other bases go through GMP, and what is too
// long for one call is split in two by a power of the base, which keeps the cost close to that of a product.
#include <algorithm>
#include <bit>
#include <charconv>

#include "base/digits.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/numbers/scanning.h"
#include "runtime/numbers/short_numerals.h"
#include "runtime/text/lanes.h"
#include "runtime/text/str.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

constexpr size_t kMostDigitsForGmp = size_t{1} << 17;

// Where long numbers are split: at kMostDigitsForGmp digits times a power of two.
class Splitter {
public:
    Splitter(Vm& vm, int base) : vm_(vm), base_{Value::small_int(base)} {}

    struct Split {
        size_t low_digits;
        Integer weight;  // of the high part
    };

    Split split(size_t digits) {
        const size_t level = std::bit_width((digits - 1) / kMostDigitsForGmp) - 1;
        for (; known_ <= level; ++known_) {
            weights_[known_] = known_ == 0 ? integers::power(vm_, base_, uint64_t{kMostDigitsForGmp})
                                           : integers::multiply(vm_, weights_[known_ - 1], weights_[known_ - 1]);
        }
        return {kMostDigitsForGmp << level, weights_[level]};
    }

private:
    Vm& vm_;
    Integer base_;
    size_t known_ = 0;
    Integer weights_[kLimbBits];
};

// Fills `text` with the magnitude, which must fit, after leading zeros.
void write_decimal(Vm& vm, Splitter& splitter, Integer number, std::span<char> text) {
    if (text.size() > kMostDigitsForGmp) {
        vm.guard_stack();
        const auto [low_digits, weight] = splitter.split(text.size());
        const auto [high, low] = integers::divide(vm, integers::absolute(vm, number), weight);
        write_decimal(vm, splitter, high, text.first(text.size() - low_digits));
        write_decimal(vm, splitter, low, text.last(low_digits));
        return;
    }
    // GMP destroys its input, and wants room for the longest number of that many limbs.
    constexpr size_t kDigitLimbsPerLimb = 3;
    const Magnitude magnitude(number);
    const ScratchLimbs space(vm, (magnitude.size() + 1) * (1 + kDigitLimbsPerLimb));
    auto* digits = reinterpret_cast<unsigned char*>(space.data() + magnitude.size() + 1);
    const LimbArithmetic arithmetic(vm);
    arithmetic.copy(space.data(), magnitude.limbs());
    arithmetic.prepare_call(magnitude.size() + 1, magnitude.size() + 1, 4);
    const size_t written =
        magnitude.size() == 0 ? 0 : mpn_get_str(digits, 10, space.data(), gmp_size(magnitude.size()));
    // It may have written leading zeros of its own.
    const size_t count = std::min(written, text.size());
    std::ranges::fill(text.first(text.size() - count), '0');
    lanes::generate(text.last(count).data(), count,
                    [first = digits + written - count](size_t index) { return '0' + first[index]; });
}

bool exceeds_digit_limit(Vm& vm, size_t count, DigitLimit limit) {
    return count > vm.max_int_digits && vm.max_int_digits != 0 && limit == DigitLimit::Kept;
}

Result<Str*> big_to_decimal(Vm& vm, Integer number, DigitLimit limit) {
    const auto too_long = [&] {
        return vm.raise(ValueError,
                        "Exceeds the limit ({} digits) for integer string conversion; use sys.set_int_max_str_digits() "
                        "to increase the limit",
                        vm.max_int_digits);
    };
    const Magnitude magnitude(number);
    // Exact, or one too many.
    const size_t estimate = mpn_sizeinbase(magnitude.limbs().data(), gmp_size(magnitude.size()), 10);
    if (exceeds_digit_limit(vm, estimate - 1, limit)) return too_long();
    const size_t sign_size = magnitude.is_negative() ? 1 : 0;
    if (magnitude.size() == 1) {
        char word[kLimbBits] = {'-'};
        return Str::from_ascii(vm, {word, std::to_chars(word + sign_size, std::end(word), magnitude[0]).ptr});
    }
    Str* text = Str::allocate(vm, sign_size + estimate, 0x7F);
    char* characters = text->units<char>();
    Splitter splitter(vm, 10);
    write_decimal(vm, splitter, number, {characters + sign_size, estimate});
    const size_t excess = characters[sign_size] == '0' ? 1 : 0;
    if (exceeds_digit_limit(vm, estimate - excess, limit)) return too_long();
    if (magnitude.is_negative()) characters[excess] = '-';
    return excess == 0 ? text : Str::from_ascii(vm, text->latin1().substr(excess));
}

Result<Str*> big_to_binary_base(Vm& vm, Integer number, unsigned base) {
    const Magnitude magnitude(number);
    const size_t digit_bits = std::countr_zero(base);
    const size_t count = (integers::bit_length(number) + digit_bits - 1) / digit_bits;
    TRY(vm.check_size(count));
    Str* text = Str::allocate(vm, count + (magnitude.is_negative() ? 1 : 0), 0x7F);
    char* characters = text->units<char>();
    if (magnitude.is_negative()) *characters++ = '-';
    const size_t digits_per_word = kLimbBits / digit_bits;
    size_t done = 0;
    for (; base == 2 && done + 8 <= count; done += 8) {
        vm.poll();
        const uint64_t digits = binary_digits_of(magnitude[done / kLimbBits] >> done % kLimbBits & 0xFF);
        std::memcpy(characters + count - done - 8, &digits, sizeof digits);
    }
    while (done < count) {
        vm.poll();
        Limb bits = magnitude.bits_at(done * digit_bits);
        for (const size_t end = std::min(count, done + digits_per_word); done < end; bits >>= digit_bits) {
            characters[count - ++done] = kLowerHexDigits[bits & (base - 1)];
        }
    }
    return text;
}

// Each byte of `digits` is the value of one digit, most significant first.
Integer read_digits(Vm& vm, Splitter& splitter, std::span<const uint8_t> digits, int base) {
    if (digits.size() <= kMostDigitsForGmp) {
        const size_t capacity = digits.size() * std::bit_width(static_cast<unsigned>(base) - 1) / kLimbBits + 2;
        const IntegerBuilder result(vm, capacity);
        LimbArithmetic(vm).prepare_call(capacity, capacity, 2);
        return result.finish_first(mpn_set_str(result.data(), digits.data(), digits.size(), base));
    }
    vm.guard_stack();
    const auto [low_digits, weight] = splitter.split(digits.size());
    const Integer high = read_digits(vm, splitter, digits.first(digits.size() - low_digits), base);
    return integers::add(vm, integers::multiply(vm, high, weight),
                         read_digits(vm, splitter, digits.last(low_digits), base));
}

// For a base that is a power of two. `text` is as for read_long_number().
Integer read_bits(Vm& vm, std::string_view text, size_t count, size_t digit_bits) {
    const IntegerBuilder result(vm, count * digit_bits / kLimbBits + 1);
    size_t limb_count = 0;
    Limb limb = 0;
    size_t filled = 0;
    for (size_t end = text.size(); end != 0; --end) {
        if (text[end - 1] == '_') continue;
        const auto digit = static_cast<Limb>(digit_value(text[end - 1]));
        limb |= digit << filled;
        filled += digit_bits;
        if (filled < kLimbBits) continue;
        vm.poll();
        result[limb_count++] = limb;
        filled -= kLimbBits;
        limb = digit >> (digit_bits - filled);
    }
    result[limb_count] = limb;
    return result.finish();
}

// The base that a prefix such as "0x" names, or zero.
int base_of_prefix(std::string_view text) {
    if (text.size() < 2 || text[0] != '0') return 0;
    switch (text[1] | 0x20) {
        case 'b': return 2;
        case 'o': return 8;
        case 'x': return 16;
        default: return 0;
    }
}

// `text` has `count` valid digits, and perhaps underscores.
[[gnu::noinline]] Integer read_long_number(Vm& vm, std::string_view text, size_t count, int base) {
    if (const auto radix = static_cast<unsigned>(base); std::has_single_bit(radix)) {
        return read_bits(vm, text, count, std::countr_zero(radix));
    }
    auto* digits = ByteBuffer::create(vm, count)->data();
    size_t filled = 0;
    LimbArithmetic(vm).in_pieces(text.size(), [&](size_t begin, size_t size) {
        for (const char character : text.substr(begin, size)) {
            if (character != '_') digits[filled++] = static_cast<uint8_t>(digit_value(character));
        }
    });
    Splitter splitter(vm, base);
    return read_digits(vm, splitter, {digits, count}, base);
}

// How many of the first characters are digits.
size_t count_digits(Vm& vm, std::string_view text, int base) {
    const size_t count = lanes::find(Units(text).typed<uint8_t>(), 0, [base](auto some) {
        const auto is_numeral = lanes::within(some, '0', static_cast<uint8_t>('0' + std::min(base, 10) - 1));
        if (base <= 10) return ~is_numeral;
        return ~(is_numeral | lanes::within(some | 0x20, 'a', static_cast<uint8_t>('a' + base - 11)));
    });
    vm.poll(1 + count / 32);
    return count;
}

[[gnu::noinline]] Result<Value> read_any_integer(Vm& vm, std::string_view text, int base, DigitLimit limit) {
    text = without_spaces(vm, text);
    const bool is_negative = take_sign(text);
    bool must_be_zero = false;
    if (const int named = base_of_prefix(text); named != 0 && (base == 0 || base == named)) {
        base = named;
        text.remove_prefix(text.size() > 2 && text[2] == '_' ? 3 : 2);
    } else if (base == 0) {
        base = 10;
        must_be_zero = text.starts_with('0');
    }

    size_t count = 0;
    int64_t small = 0;
    bool overflows = false;
    bool follows_digit = false;
    size_t end = 0;
    for (; end < text.size(); ++end) {
        if (end % 64 == 63) vm.poll(8);
        if (text[end] == '_') {
            if (!follows_digit) return Value();
            follows_digit = false;
            continue;
        }
        const int digit = digit_value(text[end]);
        if (digit >= base) break;
        overflows =
            overflows || __builtin_mul_overflow(small, base, &small) || __builtin_add_overflow(small, digit, &small);
        follows_digit = true;
        ++count;
        if (!overflows) continue;
        const size_t skipped = count_digits(vm, text.substr(end + 1), base);
        end += skipped;
        count += skipped;
    }
    if (!follows_digit) return Value();
    if (exceeds_digit_limit(vm, count, limit) && !std::has_single_bit(static_cast<unsigned>(base))) {
        return vm.raise(ValueError,
                        "Exceeds the limit ({} digits) for integer string conversion: value has {} digits; use "
                        "sys.set_int_max_str_digits() to increase the limit",
                        vm.max_int_digits, count);
    }
    if (end != text.size() || (must_be_zero && (overflows || small != 0))) return Value();
    if (!overflows) return make_int(vm, is_negative ? -small : small);
    const Integer magnitude = read_long_number(vm, text, count, base);
    return (is_negative ? integers::negate(vm, magnitude) : magnitude).value;
}

}  // namespace

Result<Str*> integer_to_str(Vm& vm, Integer number, int base, DigitLimit limit) {
    if (!number.value.is_small_int()) {
        return base == 10 ? big_to_decimal(vm, number, limit)
                          : big_to_binary_base(vm, number, static_cast<unsigned>(base));
    }
    const int64_t small = number.value.as_small_int();
    if (small >= 0 && small < std::min(base, 10)) return Str::from_character(vm, static_cast<char32_t>('0' + small));
    // The smallest cell has room for these, so they can be written in place.
    constexpr int64_t kShortDecimals = 1'000'000'000'000'000;
    if (base == 10 && std::abs(small) < kShortDecimals) {
        Str* text = allocate_short_ascii(vm, 0);
        char* first = text->units<char>();
        text->length = static_cast<size_t>(write_short_decimal(first, small) - first);
        return text;
    }
    char text[kLimbBits + 1];
    return Str::from_ascii(vm, {text, base == 10 ? write_short_decimal(text, small)
                                                 : std::to_chars(text, std::end(text), small, base).ptr});
}

Result<Value> parse_integer(Vm& vm, std::string_view text, int base, DigitLimit limit) {
    const Value plain = base == 10 ? read_short_decimal(text) : Value();
    return plain ? plain : read_any_integer(vm, text, base, limit);
}

}  // namespace fathom
