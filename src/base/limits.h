// What a run may spend, and the ways in which it can be cut short.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fathom {

inline constexpr uint64_t kUnlimited = UINT64_MAX;

struct Limits {
    uint64_t nanoseconds = kUnlimited;  // CPU time plus time asleep
    uint64_t steps = kUnlimited;
    size_t memory = size_t{1} << 30;  // heap, scratch memory and stacks together
    uint64_t output = kUnlimited;     // bytes, standard output and standard error together
};

enum class Stop : uint8_t { None, Time, Steps, Memory, Output, Deadlock, Interrupt, InternalError };

// Arithmetic on sizes that a program chooses. An overflow gives SIZE_MAX, which no budget grants.
constexpr size_t saturating_add(size_t left, size_t right) {
    size_t sum = 0;
    return __builtin_add_overflow(left, right, &sum) ? SIZE_MAX : sum;
}

constexpr size_t saturating_multiply(size_t left, size_t right) {
    size_t product = 0;
    return __builtin_mul_overflow(left, right, &product) ? SIZE_MAX : product;
}

constexpr size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

}  // namespace fathom
