// Arithmetic on arrays of limbs, least significant first, within a budget.
//
// GMP does the work, but a call into it cannot be interrupted. So operands of any size are cut into pieces that it
// finishes in a few milliseconds, with a poll between them.
#pragma once

#include <gmp.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "base/budget.h"

namespace fathom {

class Interruption;

using Limb = uint64_t;
using Limbs = std::span<const Limb>;
inline constexpr size_t kLimbBits = 64;
static_assert(std::is_same_v<Limb, mp_limb_t> && GMP_NUMB_BITS == kLimbBits);

inline mp_size_t gmp_size(size_t size) { return static_cast<mp_size_t>(size); }

inline Limbs without_leading_zeros(Limbs limbs) {
    size_t size = limbs.size();
    while (size != 0 && limbs[size - 1] == 0) --size;
    return limbs.first(size);
}

// Negative, zero or positive. Neither may have leading zeros.
inline int compare_limbs(Limbs left, Limbs right) {
    if (left.size() != right.size()) return left.size() < right.size() ? -1 : 1;
    return mpn_cmp(left.data(), right.data(), gmp_size(left.size()));
}

class LimbArithmetic {
public:
    // The unit of uninterrupted work. Tests pass a smaller one, which must be at least 8.
    static constexpr size_t kPiece = size_t{1} << 15;

    explicit LimbArithmetic(Budget& budget, size_t piece = kPiece) : budget_(budget), piece_(piece) {}

    // For multiply() alone, whose product means nothing once the interruption has said to stop.
    LimbArithmetic(Budget& budget, Interruption& interruption)
        : budget_(budget), piece_(kPiece), interruption_(&interruption) {}

    // Calls `work(begin, size)` for consecutive pieces of [0, total), for work that is linear.
    template <class Work>
    void in_pieces(size_t total, const Work& work) const {
        for (size_t begin = 0; begin < total; begin += piece_) {
            const size_t size = std::min(piece_, total - begin);
            budget_.poll_bytes(size * sizeof(Limb));
            work(begin, size);
        }
    }

    // Pays for one call into GMP that costs about `products` multiplications of these sizes: the steps, and room for
    // the temporaries that it will take from malloc.
    void prepare_call(size_t longer, size_t shorter, size_t products = 1) const;

    void copy(Limb* result, Limbs source) const;
    void clear(Limb* result, size_t size) const;

    // These fill longer.size() limbs, and return the carry or borrow. The result may be `longer` itself.
    Limb add(Limb* result, Limbs longer, Limbs shorter) const;
    Limb subtract(Limb* result, Limbs longer, Limbs shorter) const;

    // These fill source.size() limbs, for 0 <= bits < kLimbBits. The first returns the bits that are shifted out.
    Limb shift_left(Limb* result, Limbs source, unsigned bits) const;
    void shift_right(Limb* result, Limbs source, unsigned bits) const;

    // Fills left.size() + right.size() limbs. Neither may be empty.
    void multiply(Limb* product, Limbs left, Limbs right) const;

    // The divisor has no leading zero, and is no longer than the dividend. The quotient gets one limb more than the
    // difference of their sizes, and the remainder as many as the divisor.
    void divide(Limb* quotient, Limb* remainder, Limbs dividend, Limbs divisor) const;
    Limb remainder(Limbs dividend, Limb divisor) const;

private:
    void multiply_in_blocks(Limb* product, Limbs longer, Limbs shorter) const;
    void multiply_by_halves(Limb* product, Limbs longer, Limbs shorter) const;
    void divide_in_blocks(Limb* quotient, Limb* remainder, Limbs dividend, Limbs divisor) const;
    void divide_by_estimate(Limb* quotient, Limb* remainder, Limbs dividend, Limbs divisor) const;

    Budget& budget_;
    size_t piece_;
    Interruption* interruption_ = nullptr;
};

// Uninitialised limbs for work in progress, charged to the budget.
class ScratchLimbs {
public:
    ScratchLimbs(Budget& budget, size_t size)
        : budget_(budget), data_(static_cast<Limb*>(budget.allocate_scratch(size * sizeof(Limb)))), size_(size) {}
    ScratchLimbs(const ScratchLimbs&) = delete;
    ScratchLimbs& operator=(const ScratchLimbs&) = delete;
    ~ScratchLimbs() { budget_.release_scratch(data_); }

    Limb* data() const { return data_; }
    Limbs limbs() const { return {data_, size_}; }

private:
    Budget& budget_;
    Limb* data_;
    size_t size_;
};

}  // namespace fathom
