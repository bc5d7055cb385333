// How huge operations are cut into calls that GMP finishes quickly. Products use Karatsuba's method above GMP's own,
// and quotients are reduced to products, so both stay sub-quadratic.
#include "runtime/numbers/limbs.h"

#include <cstring>
#include <utility>

#include "runtime/execution/interruption.h"
#include "runtime/numbers/limb_division.h"

namespace fathom {
namespace {

// Up to this size GMP keeps its temporaries on the stack, within the headroom that guard_stack() leaves.
constexpr size_t kLargestOnStack = 512;
constexpr size_t kTemporariesPerLimb = 8;
// Past this size, the cost of a product for each limb of the longer factor hardly grows.
constexpr size_t kSchoolbookCeiling = 256;
constexpr size_t kLimbProductsPerStep = 16;

using CarryFunction = Limb (*)(Limb*, const Limb*, mp_size_t, Limb);
using PairFunction = Limb (*)(Limb*, const Limb*, const Limb*, mp_size_t);

template <PairFunction Combine, CarryFunction Propagate>
Limb combine_with_carry(const LimbArithmetic& arithmetic, Limb* result, Limbs longer, Limbs shorter) {
    Limb carry = 0;
    arithmetic.in_pieces(shorter.size(), [&](size_t begin, size_t size) {
        const Limb own_carry = Combine(result + begin, &longer[begin], &shorter[begin], gmp_size(size));
        carry = own_carry + (carry != 0 ? Propagate(result + begin, result + begin, gmp_size(size), carry) : 0);
    });
    const Limbs rest = longer.subspan(shorter.size());
    result += shorter.size();
    arithmetic.in_pieces(rest.size(), [&](size_t begin, size_t size) {
        carry = Propagate(result + begin, &rest[begin], gmp_size(size), carry);
    });
    return carry;
}

}  // namespace

void LimbArithmetic::prepare_call(size_t longer, size_t shorter, size_t products) const {
    budget_.poll(products * longer * std::min(shorter, kSchoolbookCeiling) / kLimbProductsPerStep);
    budget_.guard_stack();
    if (longer <= kLargestOnStack) return;
    // Nothing else can allocate while GMP runs, so it is enough that the charge would have been granted.
    const size_t bytes = (std::min(longer, 4 * shorter) + shorter) * kTemporariesPerLimb * sizeof(Limb);
    budget_.charge(bytes);
    budget_.refund(bytes);
}

void LimbArithmetic::copy(Limb* result, Limbs source) const {
    in_pieces(source.size(),
              [&](size_t begin, size_t size) { std::memcpy(result + begin, &source[begin], size * sizeof(Limb)); });
}

void LimbArithmetic::clear(Limb* result, size_t total) const {
    in_pieces(total, [&](size_t begin, size_t size) { std::memset(result + begin, 0, size * sizeof(Limb)); });
}

Limb LimbArithmetic::add(Limb* result, Limbs longer, Limbs shorter) const {
    return combine_with_carry<mpn_add_n, mpn_add_1>(*this, result, longer, shorter);
}

Limb LimbArithmetic::subtract(Limb* result, Limbs longer, Limbs shorter) const {
    return combine_with_carry<mpn_sub_n, mpn_sub_1>(*this, result, longer, shorter);
}

Limb LimbArithmetic::shift_left(Limb* result, Limbs source, unsigned bits) const {
    if (bits == 0) {
        copy(result, source);
        return 0;
    }
    Limb carry = 0;
    in_pieces(source.size(), [&](size_t begin, size_t size) {
        const Limb shifted_out = mpn_lshift(result + begin, &source[begin], gmp_size(size), bits);
        result[begin] |= std::exchange(carry, shifted_out);
    });
    return carry;
}

void LimbArithmetic::shift_right(Limb* result, Limbs source, unsigned bits) const {
    if (bits == 0) return copy(result, source);
    in_pieces(source.size(), [&](size_t begin, size_t size) {
        const Limb shifted_out = mpn_rshift(result + begin, &source[begin], gmp_size(size), bits);
        if (begin != 0) result[begin - 1] |= shifted_out;
    });
}

void LimbArithmetic::multiply(Limb* product, Limbs left, Limbs right) const {
    if (left.size() < right.size()) std::swap(left, right);
    if (left.size() + right.size() > 4 * piece_) [[unlikely]] {
        budget_.guard_stack();
        if (interruption_ != nullptr && interruption_->should_stop()) return clear(product, left.size() + right.size());
        const bool is_balanced = right.size() > (left.size() + 1) / 2;
        return is_balanced ? multiply_by_halves(product, left, right) : multiply_in_blocks(product, left, right);
    }
    prepare_call(left.size(), right.size());
    if (right.size() == 1) {
        product[left.size()] = mpn_mul_1(product, left.data(), gmp_size(left.size()), right[0]);
    } else if (left.data() == right.data() && left.size() == right.size()) {
        mpn_sqr(product, left.data(), gmp_size(left.size()));
    } else {
        mpn_mul(product, left.data(), gmp_size(left.size()), right.data(), gmp_size(right.size()));
    }
}

// Long multiplication, whose digits are blocks of the longer factor.
void LimbArithmetic::multiply_in_blocks(Limb* product, Limbs longer, Limbs shorter) const {
    const size_t block = std::max(shorter.size(), 2 * piece_);
    const ScratchLimbs overlap(budget_, shorter.size());
    multiply(product, longer.first(block), shorter);
    for (size_t begin = block; begin < longer.size(); begin += block) {
        const Limbs part = longer.subspan(begin, std::min(block, longer.size() - begin));
        Limb* target = product + begin;
        copy(overlap.data(), {target, shorter.size()});
        multiply(target, part, shorter);
        add(target, {target, part.size() + shorter.size()}, overlap.limbs());
    }
}

// (a + bX)(c + dX) = ac + ((a + b)(c + d) - ac - bd)X + bdXX
void LimbArithmetic::multiply_by_halves(Limb* product, Limbs longer, Limbs shorter) const {
    const size_t half = (longer.size() + 1) / 2;
    const bool is_square = longer.data() == shorter.data() && longer.size() == shorter.size();
    const Limbs whole(product, longer.size() + shorter.size());
    multiply(product, longer.first(half), shorter.first(half));
    multiply(product + 2 * half, longer.subspan(half), shorter.subspan(half));

    const ScratchLimbs sums(budget_, (is_square ? 1 : 2) * (half + 1));
    Limb* first_sum = sums.data();
    Limb* second_sum = is_square ? first_sum : first_sum + half + 1;
    first_sum[half] = add(first_sum, longer.first(half), longer.subspan(half));
    if (!is_square) second_sum[half] = add(second_sum, shorter.first(half), shorter.subspan(half));

    const ScratchLimbs middle(budget_, 2 * (half + 1));
    multiply(middle.data(), {first_sum, half + 1}, {second_sum, half + 1});
    subtract(middle.data(), middle.limbs(), whole.first(2 * half));
    subtract(middle.data(), middle.limbs(), whole.subspan(2 * half));
    add(product + half, whole.subspan(half), without_leading_zeros(middle.limbs()));
}

void LimbArithmetic::divide(Limb* quotient, Limb* remainder, Limbs dividend, Limbs divisor) const {
    const size_t quotient_size = dividend.size() - divisor.size() + 1;
    if (dividend.size() > 2 * piece_) [[unlikely]] {
        budget_.guard_stack();
        return divisor.size() > quotient_size + 1 ? divide_by_estimate(quotient, remainder, dividend, divisor)
                                                  : divide_in_blocks(quotient, remainder, dividend, divisor);
    }
    prepare_call(dividend.size(), std::min(divisor.size(), quotient_size), 2);
    if (divisor.size() == 1 && dividend.size() >= kShortestForLanes) {
        *remainder = divide_in_lanes(quotient, dividend, divisor[0]);
        return;
    }
    mpn_tdiv_qr(quotient, remainder, 0, dividend.data(), gmp_size(dividend.size()), divisor.data(),
                gmp_size(divisor.size()));
}

// Long division. Each block of the quotient is short enough either for GMP or for an estimate.
void LimbArithmetic::divide_in_blocks(Limb* quotient, Limb* remainder, Limbs dividend, Limbs divisor) const {
    const size_t block = std::max(divisor.size(), piece_) / 2;
    const ScratchLimbs window(budget_, block + divisor.size());
    const ScratchLimbs digits(budget_, block + 1);
    size_t end = dividend.size() - divisor.size() + 1;
    copy(remainder, dividend.subspan(end));
    remainder[divisor.size() - 1] = 0;
    while (end != 0) {
        const size_t size = std::min(block, end);
        end -= size;
        copy(window.data(), dividend.subspan(end, size));
        copy(window.data() + size, {remainder, divisor.size()});
        divide(digits.data(), remainder, window.limbs().first(size + divisor.size()), divisor);
        copy(quotient + end, digits.limbs().first(size));
    }
}

// Leading limbs decide a short quotient: with one more of the divisor's than it has, it is at most one too large.
void LimbArithmetic::divide_by_estimate(Limb* quotient, Limb* remainder, Limbs dividend, Limbs divisor) const {
    const Limbs estimate(quotient, dividend.size() - divisor.size() + 1);
    const size_t ignored = divisor.size() - estimate.size() - 1;
    divide(quotient, remainder, dividend.subspan(ignored), divisor.subspan(ignored));

    const ScratchLimbs product(budget_, dividend.size() + 1);
    multiply(product.data(), estimate, divisor);
    if (compare_limbs(without_leading_zeros(product.limbs()), without_leading_zeros(dividend)) > 0) {
        const Limb one[] = {1};
        subtract(quotient, estimate, one);
        subtract(product.data(), product.limbs(), divisor);
    }
    subtract(remainder, dividend.first(divisor.size()), product.limbs().first(divisor.size()));
}

Limb LimbArithmetic::remainder(Limbs dividend, Limb divisor) const {
    const auto reduce = [&](Limbs limbs) {
        budget_.poll(limbs.size() / 4);
        return mpn_mod_1(limbs.data(), gmp_size(limbs.size()), divisor);
    };
    if (dividend.size() <= piece_) return reduce(dividend);
    const ScratchLimbs window(budget_, piece_ + 1);
    Limb rest = 0;
    while (!dividend.empty()) {
        const size_t size = std::min(piece_, dividend.size());
        copy(window.data(), dividend.last(size));
        window.data()[size] = rest;
        rest = reduce(window.limbs().first(size + 1));
        dividend = dividend.first(dividend.size() - size);
    }
    return rest;
}

}  // namespace fathom
