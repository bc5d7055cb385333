#include "base/arena.h"

#include <algorithm>

namespace fathom {

Arena::~Arena() {
    while (last_ != nullptr) budget_.release_scratch(std::exchange(last_, last_->previous));
}

void Arena::add_chunk(size_t bytes) {
    constexpr size_t kLargestChunk = size_t{1} << 20;
    const size_t size = std::max(bytes, next_chunk_size_);
    next_chunk_size_ = std::min(next_chunk_size_ * 2, kLargestChunk);
    last_ = new (budget_.allocate_scratch(saturating_add(size, sizeof(Chunk)))) Chunk{last_};
    cursor_ = reinterpret_cast<char*>(last_ + 1);
    end_ = cursor_ + size;
}

}  // namespace fathom
