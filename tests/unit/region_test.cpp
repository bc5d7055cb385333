// Where regions lie. scripts/checks/check_machines runs this in other layouts of the address space too.
#include "base/region.h"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "base/sanitizers.h"

namespace fathom {
namespace {

void expect_placement(Region::Placement placement, size_t count, uintptr_t expected_bit) {
    for (const size_t size : {size_t{32} << 20, size_t{4} << 30}) {
        std::vector<Region> regions(count);
        for (Region& region : regions) {
            ASSERT_TRUE(region.reserve(size, size, placement));
            ASSERT_EQ(std::bit_cast<uintptr_t>(region.begin()) & Region::kRandomBit, expected_bit);
            ASSERT_EQ(std::bit_cast<uintptr_t>(region.end() - 1) & Region::kRandomBit, expected_bit);
        }
    }
}

void expect_placements_apart() {
    expect_placement(Region::Placement::Random, 50, Region::kRandomBit);
    expect_placement(Region::Placement::Repeatable, 2, 0);
}

TEST(Region, KeepsRandomAddressesApartFromRepeatableOnes) { expect_placements_apart(); }

TEST(Region, KeepsThemApartUnderALimitOnAddressSpace) {
#ifdef FATHOM_ASAN
    GTEST_SKIP() << "The sanitizer has already mapped more than the limit.";
#endif
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_AS, &usual), 0);
    const rlimit lowered{std::min(rlim_t{16} << 30, usual.rlim_max), usual.rlim_max};
    ASSERT_EQ(setrlimit(RLIMIT_AS, &lowered), 0);
    expect_placements_apart();
    EXPECT_EQ(setrlimit(RLIMIT_AS, &usual), 0);
}

}  // namespace
}  // namespace fathom
