// Fills and grows a pickler's memo.
#include "modules/pickle/memo.h"

#include <algorithm>

#include "runtime/vm.h"

namespace fathom::pickle {

void PicklerMemo::set(Vm& vm, Value object, Value index) {
    constexpr size_t kFirstSize = 128;
    constexpr size_t kLongestQuadrupling = 1 << 16;
    if (table == nullptr || count * 4 >= table->size) {
        vm.poll(count);
        const PicklerMemo old = *this;
        table = SlotArray::create(vm, std::max(kFirstSize, count * (count < kLongestQuadrupling ? 16 : 8)));
        for (size_t position = 0; const Slot* pair = old.next(position);) copy_slots(locate(pair[0]), pair, 2);
    }
    Slot* pair = locate(object);
    if (!pair[0]) ++count;
    pair[0] = object;
    pair[1] = index;
}

const Slot* PicklerMemo::next(size_t& position) const {
    while (table != nullptr && position < table->size) {
        const Slot* pair = table->slots() + position;
        position += 2;
        if (pair[0]) return pair;
    }
    return nullptr;
}

}  // namespace fathom::pickle
