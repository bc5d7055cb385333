// Charges a budget for blocks from `malloc` that a program can free in any order.
//
// A small block that is freed leaves a hole, which the kernel cannot take back while it has neighbours. So the hole
// stays charged, and pays for the next block of its size.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>
#include <utility>

#include "base/budget.h"

namespace fathom {

class BlockAccount {
public:
    explicit BlockAccount(Budget& budget) : budget_(budget) {}

    Budget& budget() const { return budget_; }

    // There are eight sizes to each doubling.
    static size_t rounded(size_t bytes) { return round_up(bytes, std::max(std::bit_floor(bytes) / 8, kUnit)); }

    void charge(size_t bytes) {
        bytes = rounded(bytes);
        if (const auto holes = holes_.find(bytes); holes != holes_.end() && holes->second != 0) {
            --holes->second;
        } else {
            budget_.charge_for_malloc(bytes);
        }
        used_ += bytes;
    }

    void refund(size_t bytes) {
        if (bytes == 0) return;
        bytes = rounded(bytes);
        budget_.put_off_cut();
        if (bytes <= kLargestHole) {
            ++holes_[bytes];
        } else {
            budget_.refund_for_malloc(bytes);
        }
        if ((used_ -= bytes) != 0) return;
        for (const auto& [size, count] : std::exchange(holes_, {})) budget_.refund_for_malloc(size * count);
    }

    // realloc() moves a large block by remapping it, so the old and the new never exist side by side.
    void charge_for_growth(size_t old_bytes, size_t bytes) {
        if (rounded(old_bytes) <= kLargestHole) {
            charge(bytes);
            return refund(old_bytes);
        }
        budget_.charge_for_malloc(rounded(bytes) - rounded(old_bytes));
        used_ += rounded(bytes) - rounded(old_bytes);
    }

private:
    static constexpr size_t kUnit = 32;
    static constexpr size_t kLargestHole = size_t{32} << 10;

    Budget& budget_;
    size_t used_ = 0;
    std::map<size_t, size_t> holes_;  // how many there are of each size
};

}  // namespace fathom
