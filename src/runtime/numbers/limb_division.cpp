// In long division each limb waits for the last one's remainder. But remainders alone are cheap to find. Once they are
// known at a few places, each stretch between is an exact division, and the processor can work on all of them at once.
#include "runtime/numbers/limb_division.h"

#include <algorithm>
#include <bit>

namespace fathom {
namespace {

// Modulo 2⁶⁴. An odd number is its own inverse in the lowest three bits, and each of Newton's steps doubles those.
Limb inverse_of(Limb odd) {
    Limb inverse = odd;
    for (size_t bits = 3; bits < kLimbBits; bits *= 2) inverse *= 2 - odd * inverse;
    return inverse;
}

}  // namespace

Limb divide_in_lanes(Limb* quotient, Limbs dividend, Limb divisor) {
    constexpr size_t kLaneCount = 4;
    const auto shift = static_cast<unsigned>(std::countr_zero(divisor));
    const Limb odd = divisor >> shift;
    const size_t length = dividend.size() / kLaneCount;

    // From the top down. In a copy, so that each remainder can stand above the next stretch.
    Limb carries[kLaneCount];
    std::ranges::copy(dividend, quotient);
    for (size_t lane = kLaneCount; lane-- != 0;) {
        const size_t size = lane == kLaneCount - 1 ? dividend.size() - lane * length : length + 1;
        carries[lane] = quotient[lane * length] = mpn_mod_1(quotient + lane * length, gmp_size(size), odd);
    }
    const Limb odd_remainder = carries[0];

    // From the bottom up: each limb of the quotient is the one whose product cancels a limb of the dividend.
    const auto cancel = [=, inverse = inverse_of(odd)](size_t index, Limb& carry) {
        const Limb limb = dividend[index];
        const Limb digit = quotient[index] = (limb - carry) * inverse;
        carry = static_cast<Limb>(static_cast<unsigned __int128>(digit) * odd >> kLimbBits) + (limb < carry ? 1 : 0);
    };
    for (size_t index = 0; index < length; ++index) {
#pragma GCC unroll 4
        for (size_t lane = 0; lane < kLaneCount; ++lane) cancel(lane * length + index, carries[lane]);
    }
    for (size_t index = kLaneCount * length; index < dividend.size(); ++index) cancel(index, carries[kLaneCount - 1]);

    if (shift == 0) return odd_remainder;
    const Limb shifted_out = mpn_rshift(quotient, quotient, gmp_size(dividend.size()), shift) >> (kLimbBits - shift);
    return shifted_out * odd + odd_remainder;
}

}  // namespace fathom
