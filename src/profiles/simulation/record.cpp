#include "profiles/simulation/record.h"

#include <algorithm>

namespace fathom::profiles {
namespace {

Timeline::Slice merged(const Timeline::Slice& first, const Timeline::Slice& second) {
    return {std::min(first.lowest, second.lowest),
            std::max(first.highest, second.highest),
            second.limit != 0 ? second.limit : first.limit,
            std::max(first.stack_bytes, second.stack_bytes),
            first.raised.depth != 0 ? first.raised : second.raised,
            first.caught.depth != 0 ? first.caught : second.caught};
}

}  // namespace

Timeline::Slice& Timeline::at(uint64_t time) {
    const size_t half = slices_.size() / 2;
    for (; (time >> shift_) >= slices_.size(); ++shift_) {
        for (size_t index = 0; index < half; ++index)
            slices_[index] = merged(slices_[2 * index], slices_[2 * index + 1]);
        std::fill_n(&slices_[half], half, Slice());
    }
    count_ = (time >> shift_) + 1;
    return slices_[count_ - 1];
}

}  // namespace fathom::profiles
