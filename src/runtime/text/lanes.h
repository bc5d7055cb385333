// Loops over code units that take 16 bytes at a time, in the compiler's portable vectors. None of them polls.
//
// A test is a generic lambda, such as [](auto units) { return (units < ' ') | (units == '"'); }. It is given vectors
// of many units, and of one, so it must use `|`, `&` and `~`, and any variable in it must have the type of a unit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "runtime/text/units.h"

namespace fathom::lanes {

static_assert(std::endian::native == std::endian::little);

inline constexpr size_t kBytes = 16;

template <class Unit, size_t Bytes = kBytes>
[[gnu::always_inline]] inline auto load(const Unit* units) {
    Unit __attribute__((vector_size(Bytes))) vector;
    std::memcpy(&vector, units, Bytes);
    return vector;
}

template <class Unit, class Test>
[[gnu::always_inline]] inline bool holds(const Unit& unit, const Test& test) {
    return test(load<Unit, sizeof(Unit)>(&unit))[0] != 0;
}

struct Halves {
    uint64_t low;
    uint64_t high;

    bool any() const { return (low | high) != 0; }
    // The first and the last byte that is not zero.
    size_t first() const { return (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8; }
    size_t last() const { return (high != 0 ? 127 - std::countl_zero(high) : 63 - std::countl_zero(low)) / 8; }
};

template <class Vector>
[[gnu::always_inline]] inline Halves halves(Vector vector) {
    return std::bit_cast<Halves>(vector);
}

// One bit for each byte that a test has given, the first in the low end.
template <class Vector>
[[gnu::always_inline]] inline unsigned bits_of(Vector hits) {
#ifdef __SSE2__
    using Characters = char __attribute__((vector_size(kBytes)));
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(reinterpret_cast<Characters>(hits)));
#else
    const auto gather = [](uint64_t half) { return (half & 0x8040201008040201) * 0x0101010101010101 >> 56; };
    return static_cast<unsigned>(gather(halves(hits).low) | gather(halves(hits).high) << 8);
#endif
}

// For tests: first <= unit <= last.
template <class Vector>
[[gnu::always_inline]] inline auto within(Vector units, uint8_t first, uint8_t last) {
    return units - first <= static_cast<uint8_t>(last - first);
}

// The first position from `position` on at which the test holds, or the size. For a hit that is probably near.
template <class Unit, class Test>
[[gnu::always_inline]] inline size_t find(std::span<const Unit> units, size_t position, const Test& test) {
    constexpr size_t kCount = kBytes / sizeof(Unit);
    for (; position + kCount <= units.size(); position += kCount) {
        if (const Halves hits = halves(test(load(&units[position]))); hits.any()) {
            return position + hits.first() / sizeof(Unit);
        }
    }
    while (position < units.size() && !holds(units[position], test)) ++position;
    return position;
}

// The same from the start, for a hit that is probably far, or absent.
template <class Unit, class Test>
size_t find_far(std::span<const Unit> units, const Test& test) {
    constexpr size_t kCount = kBytes / sizeof(Unit);
    const auto at = [&](size_t position) { return test(load(&units[position])); };
    size_t position = 0;
    for (; position + 4 * kCount <= units.size(); position += 4 * kCount) {
        const auto hits = at(position) | at(position + kCount) | at(position + 2 * kCount) | at(position + 3 * kCount);
        if (halves(hits).any()) break;
    }
    return find(units, position, test);
}

// Visits each position at which the test holds, and then the size.
template <class Test, class Visit>
[[gnu::always_inline]] inline void for_each_break(std::span<const uint8_t> bytes, const Test& test,
                                                  const Visit& visit) {
    for (size_t position = 0; position <= bytes.size(); position += kBytes) {
        const size_t count = bytes.size() - position;
        unsigned hits = 0;
        if (count >= kBytes) {
            hits = bits_of(test(load(&bytes[position])));
        } else if (position != 0) {
            hits = (bits_of(test(load(&bytes[bytes.size() - kBytes]))) | 1U << kBytes) >> (kBytes - count);
        } else {
            hits = (bits_of(test(load_few(bytes))) | 1U << count) & ((2U << count) - 1);
        }
        for (; hits != 0; hits &= hits - 1) visit(position + std::countr_zero(hits));
    }
}

template <class Unit, class Test>
bool any_of(std::span<const Unit> units, const Test& test) {
    return find_far(units, test) < units.size();
}

template <class Unit, class Test>
size_t count(std::span<const Unit> units, const Test& test) {
    constexpr size_t kCount = kBytes / sizeof(Unit);
    constexpr size_t kLongestBlock = UINT8_MAX * kCount;  // no lane's tally can overflow
    size_t total = 0;
    size_t position = 0;
    while (position + kCount <= units.size()) {
        decltype(load(units.data())) tallies{};
        for (const size_t end = std::min(units.size(), position + kLongestBlock); position + kCount <= end;) {
            tallies -= std::bit_cast<decltype(tallies)>(test(load(&units[position])));
            position += kCount;
        }
        for (size_t lane = 0; lane < kCount; ++lane) total += tallies[lane];
    }
    for (; position < units.size(); ++position) total += holds(units[position], test) ? 1 : 0;
    return total;
}

// target[index] = make(index), where `make` is plain arithmetic on units that the target does not overlap. Blocks of
// a fixed length are what the compiler turns into vector code.
template <class Unit, class Make>
[[gnu::always_inline]] inline void generate(Unit* __restrict target, size_t size, const Make make) {
    size_t index = 0;
    for (; index + kBytes <= size; index += kBytes) {
        Unit block[kBytes];
        for (size_t lane = 0; lane < kBytes; ++lane) block[lane] = static_cast<Unit>(make(index + lane));
        std::memcpy(target + index, block, sizeof block);
    }
    for (; index < size; ++index) target[index] = static_cast<Unit>(make(index));
}

}  // namespace fathom::lanes
