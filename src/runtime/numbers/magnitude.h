// The bridge between ints and arrays of limbs: reading any int as a sign and a magnitude, and making one from them.
#pragma once

#include "runtime/numbers/limbs.h"
#include "runtime/numbers/numbers.h"

namespace fathom {

inline uint64_t magnitude_of(int64_t number) {
    return number < 0 ? 0 - static_cast<uint64_t>(number) : static_cast<uint64_t>(number);
}

// A view of an int, small or big. Zero has no limbs.
class Magnitude {
public:
    explicit Magnitude(Integer number) {
        if (number.value.is_small_int()) {
            only_limb_ = magnitude_of(number.value.as_small_int());
            limbs_ = {&only_limb_, only_limb_ != 0 ? 1U : 0U};
            is_negative_ = number.value.as_small_int() < 0;
        } else {
            const BigInt& big = number.value.as<BigInt>();
            limbs_ = {big.limbs(), big.size()};
            is_negative_ = big.is_negative();
        }
    }
    Magnitude(const Magnitude&) = delete;
    Magnitude& operator=(const Magnitude&) = delete;

    Limbs limbs() const { return limbs_; }
    size_t size() const { return limbs_.size(); }
    bool is_negative() const { return is_negative_; }
    // Zero past the end.
    Limb operator[](size_t index) const { return index < limbs_.size() ? limbs_[index] : 0; }
    // The 64 bits that start at `position`.
    Limb bits_at(size_t position) const {
        const size_t index = position / kLimbBits;
        const auto pair = static_cast<unsigned __int128>((*this)[index + 1]) << kLimbBits | (*this)[index];
        return static_cast<Limb>(pair >> position % kLimbBits);
    }

private:
    Limbs limbs_;
    Limb only_limb_ = 0;
    bool is_negative_;
};

// An int under construction. The caller fills every limb.
class IntegerBuilder {
public:
    IntegerBuilder(Vm& vm, size_t capacity)
        : vm_(vm),
          big_(static_cast<BigInt*>(vm.heap.allocate_uninitialized(sizeof(BigInt) + capacity * sizeof(Limb)))),
          capacity_(capacity) {
        big_->header = vm.core_header(Kind::BigInt);
    }

    Limb* data() const { return big_->limbs(); }
    Limb& operator[](size_t index) const { return data()[index]; }

    // Drops leading zeros, and gives a small int if the number fits one.
    Integer finish(bool is_negative = false) const { return finish_first(capacity_, is_negative); }
    // The same, where only `count` limbs were filled.
    Integer finish_first(size_t count, bool is_negative = false) const {
        const size_t size = without_leading_zeros({data(), count}).size();
        if (size <= 1 || size + kTolerableWaste < capacity_ / 2) return finish_short(size, is_negative);
        return seal(size, is_negative);
    }

    static Integer from_limbs(Vm& vm, Limbs limbs, bool is_negative = false);

private:
    static constexpr size_t kTolerableWaste = 4;

    Integer finish_short(size_t size, bool is_negative) const;
    Integer seal(size_t size, bool is_negative) const {
        big_->signed_size = is_negative ? -static_cast<int64_t>(size) : static_cast<int64_t>(size);
        return {big_};
    }

    Vm& vm_;
    BigInt* big_;
    size_t capacity_;
};

}  // namespace fathom
