// Copying, scanning and comparing code units.
#include "runtime/objects/units.h"

#include <algorithm>

namespace fathom {
namespace {

template <class Target>
void convert_to(uint8_t* target, Units source) {
    source.visit([target](auto units) { std::copy(units.begin(), units.end(), reinterpret_cast<Target*>(target)); });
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

size_t ascii_prefix_size(std::string_view bytes) {
    constexpr uint64_t kHighBits = 0x8080808080808080;
    const auto word_at = [bytes](size_t position) { return load_unaligned<uint64_t>(&bytes[position]); };
    size_t size = 0;
    for (; size + 32 <= bytes.size(); size += 32) {
        if (((word_at(size) | word_at(size + 8) | word_at(size + 16) | word_at(size + 24)) & kHighBits) != 0) break;
    }
    while (size + 8 <= bytes.size() && (word_at(size) & kHighBits) == 0) size += 8;
    while (size < bytes.size() && static_cast<uint8_t>(bytes[size]) < 0x80) ++size;
    return size;
}

char32_t character_bound(const Units& units) {
    if (units.width == 1) return ascii_prefix_size(units.bytes()) == units.size ? 0x7F : 0xFF;
    const uint32_t bits = units.visit([](auto typed) {
        uint32_t all = 0;
        for (const uint32_t unit : typed) all |= unit;
        return all;
    });
    return bits <= 0x7F ? 0x7F : bits <= 0xFF ? 0xFF : bits <= 0xFFFF ? 0xFFFF : 0x10FFFF;
}

int compare_units(const Units& left, const Units& right) {
    const size_t common = std::min(left.size, right.size);
    if (left.width == 1 && right.width == 1 && common != 0) {
        if (left.data[0] != right.data[0]) return left.data[0] - right.data[0];
        if (const int order = std::memcmp(left.data, right.data, common); order != 0) return order;
    } else {
        for (size_t index = 0; index < common; ++index) {
            if (left[index] != right[index]) return left[index] < right[index] ? -1 : 1;
        }
    }
    return left.size == right.size ? 0 : left.size < right.size ? -1 : 1;
}

}  // namespace fathom
