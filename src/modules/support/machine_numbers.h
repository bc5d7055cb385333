// Numbers as the machine stores them, in either byte order: what `struct`, `array` and `pickle` read and write.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

#include "runtime/numbers/numbers.h"

namespace fathom {

static_assert(std::endian::native == std::endian::little);

struct NumberLayout {
    enum class Form : uint8_t { Signed, Unsigned, Float, Complex };

    Form form;
    uint8_t size;  // 1, 2, 4 or 8; for a complex number, which is two floats, 8 or 16
    bool is_big_endian = false;

    int unused_bits() const { return 64 - 8 * size; }

    // Of each half of a complex number. Any other number has one part.
    NumberLayout part() const {
        return form == Form::Complex ? NumberLayout{Form::Float, static_cast<uint8_t>(size / 2), is_big_endian} : *this;
    }

    uint64_t load_bits(const void* source) const {
        const uint64_t bits = size == 8   ? load_as<uint64_t>(source)
                              : size == 4 ? load_as<uint32_t>(source)
                              : size == 2 ? load_as<uint16_t>(source)
                                          : load_as<uint8_t>(source);
        return is_big_endian ? __builtin_bswap64(bits) >> unused_bits() : bits;
    }
    void store_bits(void* target, uint64_t bits) const {
        if (is_big_endian) bits = __builtin_bswap64(bits) >> unused_bits();
        switch (size) {
            case 1: std::memcpy(target, &bits, 1); break;
            case 2: std::memcpy(target, &bits, 2); break;
            case 4: std::memcpy(target, &bits, 4); break;
            default: std::memcpy(target, &bits, 8); break;
        }
    }

    Value load(Vm& vm, const void* source) const {
        if (form == Form::Complex) return load_complex(vm, source);
        const uint64_t bits = load_bits(source);
        if (form == Form::Signed) return make_int(vm, static_cast<int64_t>(bits << unused_bits()) >> unused_bits());
        if (form == Form::Unsigned) return make_unsigned_int(vm, bits);
        return make_float(vm, size == 8 ? std::bit_cast<double>(bits) : bits_to_double(bits));
    }
    // False if a finite number was too large, and was stored as an infinity.
    bool store_double(void* target, double number) const;
    void store_complex(void* target, double real, double imaginary) const;
    bool is_integer() const { return form <= Form::Unsigned; }

    __int128 least() const { return form == Form::Signed ? INT64_MIN >> unused_bits() : 0; }
    __int128 most() const { return UINT64_MAX >> (unused_bits() + (form == Form::Signed ? 1 : 0)); }
    bool holds(__int128 number) const { return number >= least() && number <= most(); }

private:
    template <class Word>
    static uint64_t load_as(const void* source) {
        Word word;
        std::memcpy(&word, source, sizeof(word));
        return word;
    }
    double bits_to_double(uint64_t bits) const;
    Value load_complex(Vm& vm, const void* source) const;
};

// The number, or if it is beyond 64 bits, one of the same sign that no layout holds.
inline __int128 widen(Integer number) {
    if (number.value.is_small_int()) return number.value.as_small_int();
    const BigInt& big = number.value.as<BigInt>();
    const __int128 magnitude = big.size() == 1 ? __int128{big.limbs()[0]} : __int128{1} << 64;
    return big.is_negative() ? -magnitude : magnitude;
}

}  // namespace fathom
