#include "modules/compression/stream.h"

#include "runtime/text/units.h"

namespace fathom::compression {
namespace {

// Those of the last stream that finished.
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

void add_to_tail(Vm& vm, Stream& stream, std::string_view input) {
    if (input.empty()) return;
    BytesBuilder joined(vm);
    joined.append(stream.tail->view().substr(stream.tail_begin));
    joined.append(input);
    stream.tail = joined.finish();
    stream.tail_begin = 0;
}

}  // namespace

void* Stream::allocate_block(size_t size) {
    vm->poll(size / 1024);
    ByteBuffer* block = take_block(*vm, size);
    blocks->append(*vm, block);
    return block->data();
}

void* allocate_for_library(void* owner, size_t size) {
    auto& stream = *static_cast<Stream*>(owner);
    const Budget::InLibrary called_back(*stream.vm, false);
    return size <= stream.vm->limits().memory ? stream.allocate_block(size) : nullptr;
}

void free_for_library(void* owner, void* memory) {
    const auto& stream = *static_cast<Stream*>(owner);
    const Budget::InLibrary called_back(*stream.vm, false);
    List& blocks = *stream.blocks;
    for (size_t index = blocks.size(); index-- != 0;) {
        if (blocks[index].as<ByteBuffer>().data() == memory) return blocks.erase(*stream.vm, index, index + 1);
    }
}

void Stream::release_blocks() {
    auto& spares = vm->state<SpareBlocks>();
    // They stay charged, so they may take only a small share of the limit.
    size_t room = vm->limits().memory / 32;
    for (size_t index = 0; index < SpareBlocks::kCount; ++index) {
        const Value block = blocks->empty() ? Value() : blocks->pop();
        const bool is_kept = block && block.as<ByteBuffer>().size <= room;
        if (is_kept) room -= block.as<ByteBuffer>().size;
        spares.blocks[index] = is_kept ? block : Value();
    }
    blocks->clear();
}

Status check_sound(Vm& vm, const Stream& stream) {
    if (stream.is_broken) return vm.raise(ValueError, "{} is unusable after a previous error", stream.type());
    return {};
}

Result<Bytes*> decompress_buffered(Vm& vm, Stream& stream, Value data, int64_t most,
                                   FunctionRef<Result<bool>(Transfer&)> step) {
    const Buffer given = TRY(buffer_of(vm, data));
    if (stream.is_at_end) return vm.raise(EOFError, "End of stream already reached");
    TRY(check_sound(vm, stream));
    if (stream.tail_begin == stream.tail->size() && data.is_exactly<Bytes>()) {
        stream.tail = &data.as<Bytes>();
        stream.tail_begin = 0;
    } else {
        add_to_tail(vm, stream, given.view());
    }
    Transfer transfer(vm, stream.tail->view().substr(stream.tail_begin),
                      most < 0 ? SIZE_MAX : static_cast<size_t>(most));
    bool has_ended = false;
    do {
        const Result<bool> stepped = step(transfer);
        stream.tail_begin = stream.tail->size() - (stepped.raised() ? 0 : transfer.input.size());
        has_ended = TRY(stepped);
    } while (!has_ended && !transfer.is_drained && !transfer.is_full());
    stream.needs_input = transfer.is_drained && !has_ended;
    if (has_ended) {
        stream.end();
        stream.unused = Bytes::create(vm, transfer.input);
    }
    return transfer.output.finish();
}

}  // namespace fathom::compression
