// Floats of 16, 32 and 64 bits.
#include "modules/support/machine_numbers.h"

#include <algorithm>
#include <cmath>

namespace fathom {
namespace {

constexpr int kHalfFractionBits = 10;
constexpr int kHalfLeastExponent = -24;  // of the last place of a subnormal number
constexpr uint64_t kHalfSign = 0x8000;
constexpr uint64_t kHalfInfinity = 0x7C00;
constexpr uint64_t kHalfNan = 0x7E00;
constexpr int kExtraFractionBits = 42;  // of a double; a NaN keeps the rest of its payload

double half_magnitude(uint64_t bits) {
    if (bits >= kHalfInfinity)
        return std::bit_cast<double>(std::bit_cast<uint64_t>(HUGE_VAL) | bits << kExtraFractionBits);
    const int scale = std::max(static_cast<int>(bits >> kHalfFractionBits) - 1, 0);
    const uint64_t mantissa = bits - (static_cast<uint64_t>(scale) << kHalfFractionBits);
    return std::ldexp(static_cast<double>(mantissa), scale + kHalfLeastExponent);
}

// Rounds to even. A mantissa that rounds up to the next power of two carries into the exponent by itself.
uint64_t half_bits(double magnitude) {
    if (!std::isfinite(magnitude)) {
        const uint64_t bits = std::bit_cast<uint64_t>(magnitude) >> kExtraFractionBits & (kHalfSign - 1);
        return bits == kHalfInfinity && std::isnan(magnitude) ? kHalfNan : bits;
    }
    if (magnitude == 0) return 0;
    const int scale = std::max(std::ilogb(magnitude) - kHalfFractionBits - kHalfLeastExponent, 0);
    const auto mantissa = static_cast<uint64_t>(std::nearbyint(std::ldexp(magnitude, -scale - kHalfLeastExponent)));
    return std::min((static_cast<uint64_t>(scale) << kHalfFractionBits) + mantissa, kHalfInfinity);
}

}  // namespace

double NumberLayout::bits_to_double(uint64_t bits) const {
    if (size == 8) return std::bit_cast<double>(bits);
    if (size == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return std::copysign(half_magnitude(bits & ~kHalfSign), (bits & kHalfSign) != 0 ? -1.0 : 1.0);
}

bool NumberLayout::store_double(void* target, double number) const {
    const uint64_t bits = size == 8   ? std::bit_cast<uint64_t>(number)
                          : size == 4 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                      : half_bits(std::fabs(number)) | (std::signbit(number) ? kHalfSign : 0);
    store_bits(target, bits);
    return std::isinf(number) || !std::isinf(bits_to_double(bits));
}

Value NumberLayout::load_complex(Vm& vm, const void* source) const {
    const NumberLayout half = part();
    return make_complex(vm, half.bits_to_double(half.load_bits(source)),
                        half.bits_to_double(half.load_bits(static_cast<const uint8_t*>(source) + half.size)));
}

void NumberLayout::store_complex(void* target, double real, double imaginary) const {
    const NumberLayout half = part();
    half.store_double(target, real);
    half.store_double(static_cast<uint8_t*>(target) + half.size, imaginary);
}

}  // namespace fathom
