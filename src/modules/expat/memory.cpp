// Expat's allocator. Each block is a ByteBuffer in its parser's list.
#include <algorithm>

#include "modules/expat/parser.h"

namespace fathom::expat {
namespace {

// Expat passes its allocator no context. This is only an argument in transit: nothing relies on it between calls.
constinit thread_local Parser* allocating_parser = nullptr;

struct alignas(16) BlockHeader {
    List* blocks;  // which is alive while any parser can reach this block
    size_t index;
};

BlockHeader& header_of(void* memory) { return static_cast<BlockHeader*>(memory)[-1]; }

void* allocate(size_t size) {
    Parser& parser = *allocating_parser;
    const Budget::InLibrary called_back(*parser.vm, false);
    // Expat compares each declaration of an attribute with the earlier ones, and a new name is the only sign of that.
    parser.vm->poll(1 + size / 64 + (parser.prolog_size == 0 ? parser.blocks->size() / 64 : 0));
    ByteBuffer* block = ByteBuffer::create(*parser.vm, saturating_add(size, sizeof(BlockHeader)));
    *block->data<BlockHeader>() = {parser.blocks, parser.blocks->size()};
    parser.blocks->append(*parser.vm, block);
    return block->data<BlockHeader>() + 1;
}

void release(void* memory) {
    if (memory == nullptr) return;
    const Budget::InLibrary called_back(*allocating_parser->vm, false);
    const auto [blocks, index] = header_of(memory);
    const Value last = blocks->pop();
    if (index == blocks->size()) return;
    (*blocks)[index] = last;
    last.as<ByteBuffer>().data<BlockHeader>()->index = index;
}

void* reallocate(void* memory, size_t size) {
    void* moved = allocate(size);
    if (memory == nullptr) return moved;
    const auto [blocks, index] = header_of(memory);
    const size_t kept = std::min(size, (*blocks)[index].as<ByteBuffer>().size - sizeof(BlockHeader));
    std::copy_n(static_cast<const char*>(memory), kept, static_cast<char*>(moved));
    release(memory);
    return moved;
}

}  // namespace

constinit const XML_Memory_Handling_Suite kMemory = {allocate, reallocate, release};

void allocate_for(Parser& parser) { allocating_parser = parser.root; }

}  // namespace fathom::expat
