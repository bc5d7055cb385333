// The two kinds of storage that other objects keep their contents in.
#include <algorithm>

#include "runtime/vm.h"

namespace fathom {
namespace {

// With its header. An overflow gives a size that no budget grants.
size_t bytes_for(size_t count, size_t item_size) {
    static_assert(sizeof(SlotArray) == sizeof(ByteBuffer));
    return sizeof(SlotArray) + std::min(saturating_multiply(count, item_size), SIZE_MAX / 2);
}

template <class Storage>
Storage* create_storage(Vm& vm, size_t count, size_t item_size) {
    auto* storage = vm.make<Storage>(bytes_for(count, item_size) - sizeof(Storage));
    storage->size = count;
    return storage;
}

size_t count_for_growth(Vm& vm, size_t needed, size_t wanted, size_t item_size) {
    return (vm.heap.size_for_growth(bytes_for(needed, item_size), bytes_for(wanted, item_size)) - sizeof(SlotArray)) /
           item_size;
}

template <class Storage>
Storage* enlarge_storage(Vm& vm, Storage& storage, size_t count, size_t item_size) {
    auto* larger = static_cast<Storage*>(vm.heap.enlarge(&storage, bytes_for(count, item_size)));
    if (larger != nullptr) larger->size = count;
    return larger;
}

}  // namespace

SlotArray* SlotArray::create(Vm& vm, size_t size) { return create_storage<SlotArray>(vm, size, sizeof(Slot)); }

size_t SlotArray::size_for_growth(Vm& vm, size_t needed, size_t wanted) {
    return count_for_growth(vm, needed, wanted, sizeof(Slot));
}

SlotArray* SlotArray::enlarge(Vm& vm, size_t new_size) { return enlarge_storage(vm, *this, new_size, sizeof(Slot)); }

ByteBuffer* ByteBuffer::create(Vm& vm, size_t size) { return create_storage<ByteBuffer>(vm, size, 1); }

size_t ByteBuffer::size_for_growth(Vm& vm, size_t needed, size_t wanted) {
    return count_for_growth(vm, needed, wanted, 1);
}

bool ByteBuffer::extend(Vm& vm, size_t new_size) {
    if (!vm.heap.extend(this, bytes_for(new_size, 1))) return false;
    size = new_size;
    return true;
}

ByteBuffer* ByteBuffer::enlarge(Vm& vm, size_t new_size) { return enlarge_storage(vm, *this, new_size, 1); }

}  // namespace fathom
