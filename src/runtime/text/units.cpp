// Copying, scanning and comparing code units.
#include "runtime/text/units.h"

#include <algorithm>
#include <limits>

#include "runtime/text/lanes.h"

namespace fathom {
namespace {

// Blocks of a fixed length, between pointers that are known to be apart, are what the compiler turns into vector code.
template <class Target, class Source>
[[gnu::noinline]] void convert_units(Target* __restrict target, const Source* __restrict source, size_t count) {
    constexpr size_t kBlock = lanes::kBytes;
    for (; count >= kBlock; count -= kBlock, target += kBlock, source += kBlock) {
        for (size_t lane = 0; lane < kBlock; ++lane) target[lane] = static_cast<Target>(source[lane]);
    }
    for (size_t index = 0; index < count; ++index) target[index] = static_cast<Target>(source[index]);
}

template <class Target>
void convert_to(uint8_t* target, Units source) {
    source.visit(
        [target](auto units) { convert_units(reinterpret_cast<Target*>(target), units.data(), units.size()); });
}

}  // namespace

void UnitWriter::convert(uint8_t* target, uint8_t width, const uint8_t* first, size_t count, uint8_t source_width) {
    const Units source(first, count, source_width);
    if (width == 1) return convert_to<uint8_t>(target, source);
    if (width == 2) return convert_to<uint16_t>(target, source);
    convert_to<uint32_t>(target, source);
}

void UnitWriter::fill(char32_t character, size_t count) {
    if (width_ == 1 && count != 0) {
        std::memset(cursor_, static_cast<int>(character), count);
        cursor_ += count;
        return;
    }
    for (size_t index = 0; index < count; ++index) put(character);
}

void UnitWriter::repeat(const Units& source, size_t count) {
    if (source.size == 1) return fill(source[0], count);
    const Units whole(cursor_, source.size * count, width_);
    // Reading back what has just been written is slow, so only a long result grows by doubling.
    constexpr size_t kMostPlainCopies = 8;
    size_t done = 0;
    for (; done < std::min(count, kMostPlainCopies); ++done) copy(source);
    for (; done < count; done *= 2) copy(whole.part(0, std::min(done, count - done) * source.size));
}

size_t size_of_buffer(Vm& vm, size_t needed, size_t wanted) {
    const size_t usual = std::max(needed, wanted);
    return std::min(usual, vm.heap.size_for_growth(needed, usual));
}

bool extend_buffer(Vm& vm, Object* owner, const uint8_t* buffer, size_t size) {
    if (owner == nullptr) return false;
    const auto header_size = static_cast<size_t>(buffer - reinterpret_cast<const uint8_t*>(owner));
    if (!vm.heap.extend(owner, saturating_add(header_size, size))) return false;
    vm.poll_bytes(size);  // as a new buffer would count
    return true;
}

static ByteBuffer* buffer_in(Vm& vm, void* cell, size_t size) {
    auto* buffer = new (cell) ByteBuffer{};
    buffer->header = vm.core_header(Kind::ByteBuffer);
    buffer->size = size;
    return buffer;
}

ByteBuffer* create_unfilled_buffer(Vm& vm, size_t size) {
    return buffer_in(vm, vm.heap.allocate_uninitialized(sizeof(ByteBuffer) + std::min(size, SIZE_MAX / 2)), size);
}

ByteBuffer* grow_shared_buffer(Vm& vm, ByteBuffer& buffer, size_t size) {
    if (void* cell = vm.heap.allocate_with_runway(&buffer, sizeof(ByteBuffer) + size)) return buffer_in(vm, cell, size);
    return buffer.extend(vm, size) ? &buffer : create_unfilled_buffer(vm, size);
}

size_t ascii_prefix_size(std::string_view bytes) {
    if (bytes.size() <= lanes::kBytes && !bytes.empty()) {
        const uint8_t* first = Units(bytes).data;
        const size_t count = std::min(bytes.size(), sizeof(uint64_t));
        const uint64_t bits = load_short(first, count) | load_short(first + bytes.size() - count, count);
        if ((bits & 0x8080808080808080) == 0) return bytes.size();
    }
    return lanes::find_far(Units(bytes).typed<uint8_t>(), [](auto units) { return units > 0x7F; });
}

char32_t character_bound(const Units& units) {
    if (units.width == 1) return ascii_prefix_size(units.bytes()) == units.size ? 0x7F : 0xFF;
    return units.visit([]<class Unit>(std::span<const Unit> rest) -> char32_t {
        // Each search goes on from where the last one stopped.
        for (const char32_t bound : {0x7F, 0xFF, 0xFFFF}) {
            if (bound >= std::numeric_limits<Unit>::max()) return bound;
            const auto beyond = static_cast<Unit>(~bound);
            rest = rest.subspan(lanes::find_far(rest, [beyond](auto some) { return (some & beyond) != 0; }));
            if (rest.empty()) return bound;
        }
        return 0x10FFFF;
    });
}

int compare_units(const Units& left, const Units& right) {
    const size_t common = std::min(left.size, right.size);
    if (left.width == 1 && right.width == 1 && common != 0) {
        if (left.data[0] != right.data[0]) return left.data[0] - right.data[0];
        if (common <= sizeof(uint64_t)) {
            const uint64_t first = __builtin_bswap64(load_short(left.data, common));
            const uint64_t second = __builtin_bswap64(load_short(right.data, common));
            if (first != second) return first < second ? -1 : 1;
        } else if (const int order = std::memcmp(left.data, right.data, common); order != 0) {
            return order;
        }
    } else {
        constexpr size_t kBlock = 128;
        size_t index = 0;
        while (left.width == right.width && index + kBlock <= common &&
               std::memcmp(left.data + index * left.width, right.data + index * left.width, kBlock * left.width) == 0) {
            index += kBlock;
        }
        for (; index < common; ++index) {
            if (left[index] != right[index]) return left[index] < right[index] ? -1 : 1;
        }
    }
    return left.size == right.size ? 0 : left.size < right.size ? -1 : 1;
}

}  // namespace fathom
