// The seeding and the recurrence of MT19937, with the constants of its 2002 edition.
#include "modules/random/mersenne_twister.h"

#include <algorithm>

namespace fathom {
namespace {

constexpr uint32_t kTopBit = 0x80000000;

uint32_t scramble(uint32_t word, uint32_t multiplier) { return (word ^ word >> 30) * multiplier; }

}  // namespace

void MersenneTwister::seed(Budget& budget, size_t key_size, FunctionRef<uint32_t(size_t)> key) {
    words[0] = 19650218;
    for (uint32_t index = 1; index < kWordCount; ++index) words[index] = scramble(words[index - 1], 1812433253) + index;

    // Both passes go round the words after the first, and each word is stirred by the one before it.
    uint32_t cursor = 1;
    uint32_t previous = words[0];
    const auto stir = [&](uint32_t multiplier, uint32_t addend) {
        budget.poll();
        previous = words[cursor] = (words[cursor] ^ scramble(previous, multiplier)) + addend;
        cursor = cursor + 1 == kWordCount ? 1 : cursor + 1;
    };
    for (size_t turn = 0, index = 0; turn < std::max(kWordCount, key_size); ++turn) {
        stir(1664525, key(index) + static_cast<uint32_t>(index));
        index = index + 1 == key_size ? 0 : index + 1;
    }
    for (size_t turn = 1; turn < kWordCount; ++turn) stir(1566083941, 0 - cursor);
    words[0] = kTopBit;
    position = kWordCount;
}

void MersenneTwister::twist() {
    constexpr size_t kDistance = 397;
    const auto renew = [this](size_t index, size_t following, size_t distant) {
        const uint32_t joined = (words[index] & kTopBit) | (words[following] & ~kTopBit);
        words[index] = words[distant] ^ joined >> 1 ^ (0x9908B0DF & (0 - (joined & 1)));
    };
    // In three parts, so that no index wraps inside a loop.
    size_t index = 0;
    for (; index + kDistance < kWordCount; ++index) renew(index, index + 1, index + kDistance);
    for (; index + 1 < kWordCount; ++index) renew(index, index + 1, index + kDistance - kWordCount);
    renew(index, 0, kDistance - 1);
    position = 0;
}

}  // namespace fathom
