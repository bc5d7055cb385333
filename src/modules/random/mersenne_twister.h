// Matsumoto and Nishimura's MT19937. The standard library's has the same sequence, but neither their seeding from an
// array nor access to the state, and Python needs both.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/budget.h"

namespace fathom {

// Safe to use when all zeros.
struct MersenneTwister {
    static constexpr size_t kWordCount = 624;

    uint32_t words[kWordCount];
    uint32_t position;  // of the next word; at kWordCount they are all used

    // The key must not be empty.
    void seed(Budget& budget, size_t key_size, FunctionRef<uint32_t(size_t)> key);

    uint32_t next() {
        if (position == kWordCount) twist();
        uint32_t word = words[position++];
        word ^= word >> 11;
        word ^= word << 7 & 0x9D2C5680;
        word ^= word << 15 & 0xEFC60000;
        return word ^ word >> 18;
    }

    void twist();
};

}  // namespace fathom
