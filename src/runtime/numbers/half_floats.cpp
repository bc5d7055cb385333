// Floats of 16 bits.
#include <algorithm>
#include <bit>
#include <cmath>

#include "runtime/numbers/floats.h"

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

double floats::from_half(uint16_t bits) {
    return std::copysign(half_magnitude(bits & ~kHalfSign), (bits & kHalfSign) != 0 ? -1.0 : 1.0);
}

uint16_t floats::to_half(double number) {
    return static_cast<uint16_t>(half_bits(std::fabs(number)) | (std::signbit(number) ? kHalfSign : 0));
}

}  // namespace fathom
