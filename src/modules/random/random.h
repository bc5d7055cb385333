// The generator under `random.Random`, for the native code that draws from it.
#pragma once

#include "modules/random/mersenne_twister.h"
#include "runtime/object.h"

namespace fathom {

struct Random : Object {
    static const ClassSpec kClass;

    MersenneTwister twister;

    // As getrandbits(), for at most 64.
    uint64_t take_bits(size_t count) {
        if (count <= 32) return count == 0 ? 0 : twister.next() >> (32 - count);
        const uint64_t low = twister.next();
        return low | uint64_t{twister.next() >> (64 - count)} << 32;
    }

    // As random().
    double take_fraction() {
        const int64_t high = twister.next() >> 5;
        return static_cast<double>(high << 26 | twister.next() >> 6) * 0x1p-53;
    }
};

}  // namespace fathom
