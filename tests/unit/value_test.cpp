// Every number that fits a Value comes back bit for bit, and is never taken for anything else.
#include "runtime/value.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

namespace fathom {
namespace {

TEST(Value, ImmediateFloatsRoundTrip) {
    std::mt19937_64 random(1);
    for (int round = 0; round < 100'000; ++round) {
        const uint64_t bits = random();
        const auto number = std::bit_cast<double>(bits);
        const Value value = Value::immediate_float(number);
        if (std::abs(number) > 1e-38 && std::abs(number) < 1e38) {
            ASSERT_TRUE(value);
        }
        if (!value) continue;
        ASSERT_TRUE(value.is_immediate_float() && !value.is_small_int() && !value.is_object() && !value.is_bool());
        ASSERT_EQ(std::bit_cast<uint64_t>(value.as_immediate_float()), bits);
    }
}

TEST(Value, ZerosAndInfinitiesAreImmediateButNanIsNot) {
    constexpr double kInfinity = std::numeric_limits<double>::infinity();
    for (const double number : {0.0, -0.0, kInfinity, -kInfinity}) EXPECT_TRUE(Value::immediate_float(number));
    EXPECT_FALSE(Value::immediate_float(std::nan("")));
}

TEST(Value, SmallIntsHaveSixtyThreeBits) {
    for (const int64_t number : {int64_t{0}, int64_t{-1}, Value::kLargestSmallInt, Value::kSmallestSmallInt}) {
        EXPECT_EQ(Value::small_int(number).as_small_int(), number);
    }
    EXPECT_FALSE(Value::fits_small_int(Value::kLargestSmallInt + 1));
    EXPECT_TRUE(Value::fits_small_int(int64_t{1'000'000'006} * 1'000'000'006));
}

}  // namespace
}  // namespace fathom
