// Floats of 16, 32 and 64 bits.
#include "modules/support/machine_numbers.h"

#include <cmath>

#include "runtime/numbers/floats.h"

namespace fathom {

double NumberLayout::bits_to_double(uint64_t bits) const {
    if (size == 8) return std::bit_cast<double>(bits);
    if (size == 4) return std::bit_cast<float>(static_cast<uint32_t>(bits));
    return floats::from_half(static_cast<uint16_t>(bits));
}

bool NumberLayout::store_double(void* target, double number) const {
    const uint64_t bits = size == 8   ? std::bit_cast<uint64_t>(number)
                          : size == 4 ? std::bit_cast<uint32_t>(static_cast<float>(number))
                                      : floats::to_half(number);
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
