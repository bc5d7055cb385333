// Hands the blocks of the last finished stream on to the next.
#include "modules/support/stream_memory.h"

#include "runtime/binding/binding.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

struct SpareBlocks : Object {
    static const ClassSpec kClass;
    static constexpr size_t kCount = 8;

    Slot blocks[kCount];

    void trace(Tracer& trace) const { trace.visit_all(blocks, kCount); }
};
constinit const ClassSpec SpareBlocks::kClass = describe_class<SpareBlocks>("spare_stream_blocks");

ByteBuffer* take_block(Vm& vm, size_t size) {
    for (Slot& spare : vm.state<SpareBlocks>().blocks) {
        if (!spare || spare.as<ByteBuffer>().size != size) continue;
        ByteBuffer* block = &spare.as<ByteBuffer>();
        spare = Value();
        return block;
    }
    return create_unfilled_buffer(vm, size);
}

}  // namespace

void* allocate_stream_block(Vm& vm, List& blocks, size_t size) {
    vm.poll(size / 1024);
    ByteBuffer* block = take_block(vm, size);
    blocks.append(vm, block);
    return block->data();
}

void release_stream_blocks(Vm& vm, List& blocks) {
    auto& spares = vm.state<SpareBlocks>();
    // They stay charged, so they may take only a small share of the limit.
    size_t room = vm.limits().memory / 32;
    for (size_t index = 0; index < SpareBlocks::kCount; ++index) {
        const bool is_kept = index < blocks.size() && blocks[index].as<ByteBuffer>().size <= room;
        if (is_kept) room -= blocks[index].as<ByteBuffer>().size;
        spares.blocks[index] = is_kept ? Value(blocks[index]) : Value();
    }
    blocks.clear();
}

}  // namespace fathom
