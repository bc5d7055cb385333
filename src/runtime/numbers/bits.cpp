// Ints as strings of bits and bytes. A negative int behaves as if in two's complement, which makes it the inversion
// of one that is not negative: every operation is reduced to those.
#include <bit>
#include <functional>
#include <utility>

#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/text/lanes.h"
#include "runtime/text/units.h"

namespace fathom::integers {
namespace {

// GMP's own take one limb at a time.
template <auto Combine>
void combine_limbs(Limb* result, const Limb* left, const Limb* right, size_t size) {
    constexpr size_t kStep = lanes::kBytes / sizeof(Limb);
    size_t index = 0;
#pragma GCC unroll 4
    for (; index + kStep <= size; index += kStep) {
        const auto combined = Combine(lanes::load(left + index), lanes::load(right + index));
        std::memcpy(result + index, &combined, sizeof combined);
    }
    if (index < size) result[index] = Combine(left[index], right[index]);
}

struct BitOperation {
    void (*combine)(Limb*, const Limb*, const Limb*, size_t);
    // Whether the limbs that only this operand has reach the result.
    bool keeps_left;
    bool keeps_right;
};

constexpr auto kWithout = [](auto left, auto right) { return left & ~right; };

constexpr BitOperation kAnd{combine_limbs<std::bit_and{}>, false, false};
constexpr BitOperation kAndNot{combine_limbs<kWithout>, true, false};
constexpr BitOperation kOr{combine_limbs<std::bit_or{}>, true, true};
constexpr BitOperation kXor{combine_limbs<std::bit_xor{}>, true, true};

Integer combine_magnitudes(Vm& vm, const BitOperation& operation, Integer left, Integer right) {
    const Magnitude first(left);
    const Magnitude second(right);
    const size_t common = std::min(first.size(), second.size());
    Limbs rest;
    if (operation.keeps_left && first.size() > common) rest = first.limbs().subspan(common);
    if (operation.keeps_right && second.size() > common) rest = second.limbs().subspan(common);

    const IntegerBuilder result(vm, common + rest.size());
    const LimbArithmetic arithmetic(vm);
    arithmetic.in_pieces(common, [&](size_t begin, size_t size) {
        operation.combine(result.data() + begin, &first.limbs()[begin], &second.limbs()[begin], size);
    });
    arithmetic.copy(result.data() + common, rest);
    return result.finish();
}

// Calls `work(index of a limb, position of its bytes, their count)` for each limb, the last of which may be partial.
template <class Work>
void for_each_limb(Vm& vm, size_t byte_count, bool is_little_endian, const Work& work) {
    const size_t whole = byte_count / sizeof(Limb);
    LimbArithmetic(vm).in_pieces(whole, [&](size_t begin, size_t size) {
        for (size_t index = begin; index < begin + size; ++index) {
            work(index, is_little_endian ? index * sizeof(Limb) : byte_count - (index + 1) * sizeof(Limb),
                 sizeof(Limb));
        }
    });
    if (const size_t rest = byte_count % sizeof(Limb)) work(whole, is_little_endian ? byte_count - rest : 0, rest);
}

// Between a number of `count` bytes, and the word that starts with those bytes.
Limb reorder(Limb word, size_t count, bool is_little_endian) {
    return is_little_endian ? word : __builtin_bswap64(word) >> (kLimbBits - 8 * count);
}

}  // namespace

size_t bit_length(Integer number) {
    const Magnitude magnitude(number);
    return magnitude.size() == 0 ? 0 : magnitude.size() * kLimbBits - std::countl_zero(magnitude.limbs().back());
}

size_t bit_count(Vm& vm, Integer number) {
    const Magnitude magnitude(number);
    size_t count = 0;
    LimbArithmetic(vm).in_pieces(magnitude.size(), [&](size_t begin, size_t size) {
        count += mpn_popcount(&magnitude.limbs()[begin], gmp_size(size));
    });
    return count;
}

size_t trailing_zero_bits(Vm& vm, Integer number) {
    const size_t count = mpn_scan1(Magnitude(number).limbs().data(), 0);
    vm.poll_bytes(count / 8);
    return count;
}

Integer invert(Vm& vm, Integer number) { return subtract(vm, {Value::small_int(-1)}, number); }

Integer combine_bits(Vm& vm, BinaryOperator operation, Integer left, Integer right) {
    // An operand that is not negative comes first, and a small one before a big one.
    if (is_negative(left) || (right.value.is_small_int() && !is_negative(right))) std::swap(left, right);
    if (operation == BinaryOperator::BitAnd && left.value.is_small_int() && !is_negative(left)) {
        const Magnitude other(right);
        return {Value::small_int(left.value.as_small_int() & (other.is_negative() ? 0 - other[0] : other[0]))};
    }
    const int negatives = (is_negative(left) ? 1 : 0) + (is_negative(right) ? 1 : 0);
    if (negatives == 2) left = invert(vm, left);
    if (negatives >= 1) right = invert(vm, right);
    if (operation == BinaryOperator::BitXor) {
        const Integer result = combine_magnitudes(vm, kXor, left, right);
        return negatives == 1 ? invert(vm, result) : result;
    }
    const bool is_and = operation == BinaryOperator::BitAnd;
    if (negatives == 0) return combine_magnitudes(vm, is_and ? kAnd : kOr, left, right);
    if (negatives == 2) return invert(vm, combine_magnitudes(vm, is_and ? kOr : kAnd, left, right));
    return is_and ? combine_magnitudes(vm, kAndNot, left, right)
                  : invert(vm, combine_magnitudes(vm, kAndNot, right, left));
}

Integer shift_left(Vm& vm, Integer number, size_t count) {
    if (count == 0 || is_zero(number)) return number;
    const Magnitude magnitude(number);
    const size_t whole = count / kLimbBits;
    const IntegerBuilder result(vm, whole + magnitude.size() + 1);
    const LimbArithmetic arithmetic(vm);
    arithmetic.clear(result.data(), whole);
    result[whole + magnitude.size()] = arithmetic.shift_left(&result[whole], magnitude.limbs(), count % kLimbBits);
    return result.finish(magnitude.is_negative());
}

Integer shift_right(Vm& vm, Integer number, size_t count) {
    if (count == 0) return number;
    const Magnitude magnitude(number);
    if (count / kLimbBits >= magnitude.size()) return {Value::small_int(magnitude.is_negative() ? -1 : 0)};
    const Limbs kept = magnitude.limbs().subspan(count / kLimbBits);
    const IntegerBuilder result(vm, kept.size());
    LimbArithmetic(vm).shift_right(result.data(), kept, count % kLimbBits);
    const Integer truncated = result.finish(magnitude.is_negative());
    const bool rounds_down = magnitude.is_negative() && trailing_zero_bits(vm, number) < count;
    return rounds_down ? subtract(vm, truncated, kOne) : truncated;
}

Integer from_bytes(Vm& vm, std::string_view bytes, bool is_little_endian, bool is_signed) {
    if (bytes.empty()) return kZero;
    const bool is_inverted = is_signed && ((is_little_endian ? bytes.back() : bytes.front()) & 0x80) != 0;
    const Limb flip = is_inverted ? ~Limb{0} : 0;
    const IntegerBuilder result(vm, (bytes.size() + sizeof(Limb) - 1) / sizeof(Limb));
    for_each_limb(vm, bytes.size(), is_little_endian, [&](size_t index, size_t position, size_t count) {
        Limb word = 0;
        for (size_t byte = 0; byte < count && count < sizeof word; ++byte)
            word |= Limb{static_cast<uint8_t>(bytes[position + byte])} << 8 * byte;
        if (count == sizeof word) std::memcpy(&word, &bytes[position], sizeof word);
        result[index] = reorder(word, count, is_little_endian) ^ flip >> (kLimbBits - 8 * count);
    });
    return is_inverted ? invert(vm, result.finish()) : result.finish();
}

bool to_bytes(Vm& vm, Integer number, std::span<uint8_t> bytes, bool is_little_endian, bool is_signed) {
    const bool is_inverted = is_negative(number);
    if (is_inverted && !is_signed) return false;
    if (is_inverted) number = invert(vm, number);
    if (!is_zero(number) && bit_length(number) + (is_signed ? 1 : 0) > bytes.size() * 8) return false;
    const Magnitude magnitude(number);
    const Limb flip = is_inverted ? ~Limb{0} : 0;
    for_each_limb(vm, bytes.size(), is_little_endian, [&](size_t index, size_t position, size_t count) {
        const Limb word = reorder(magnitude[index], count, is_little_endian) ^ flip;
        copy_bytes(&bytes[position], reinterpret_cast<const uint8_t*>(&word), count);
    });
    return true;
}

}  // namespace fathom::integers
