// The slow path of ByteBuilder.
#include "modules/support/byte_builder.h"

#include <algorithm>

namespace fathom {

void ByteBuilder::grow(size_t count) {
    const size_t capacity = std::max(saturating_add(size_, count), capacity_ * 2);
    if (capacity > vm_.limits().memory) vm_.stop(Stop::Memory);
    // The spare byte keeps a pointer to the end inside the cell.
    uint8_t* larger = ByteBuffer::create(vm_, capacity + 1)->data();
    std::memcpy(larger, data_, size_);
    data_ = larger;
    capacity_ = capacity;
}

}  // namespace fathom
