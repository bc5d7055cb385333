// Runs of code units of 1, 2 or 4 bytes: the common ground of str, bytes and bytearray. The width is data, not a
// template parameter, so that an algorithm is compiled once; only the innermost loops visit() a typed span.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "runtime/text/str.h"

namespace fathom {

struct Bytes;

struct Units {
    Units(const void* first, size_t count, uint8_t unit_width)
        : data(static_cast<const uint8_t*>(first)), size(count), width(unit_width) {}
    Units(const Str& text) : Units(text.data, text.length, text.width) {}
    Units(std::string_view bytes) : Units(bytes.data(), bytes.size(), 1) {}

    bool empty() const { return size == 0; }
    size_t byte_size() const { return size * width; }
    Units part(size_t begin, size_t end) const { return {data + begin * width, end - begin, width}; }
    // For units of width 1.
    std::string_view bytes() const { return {reinterpret_cast<const char*>(data), size}; }

    char32_t operator[](size_t index) const {
        if (width == 1) [[likely]] {
            return data[index];
        }
        return width == 2 ? typed<uint16_t>()[index] : typed<uint32_t>()[index];
    }
    template <class Unit>
    std::span<const Unit> typed() const {
        return {reinterpret_cast<const Unit*>(data), size};
    }
    template <class Visitor>
    decltype(auto) visit(Visitor&& visitor) const {
        if (width == 1) return visitor(typed<uint8_t>());
        if (width == 2) return visitor(typed<uint16_t>());
        return visitor(typed<uint32_t>());
    }

    const uint8_t* data;
    size_t size;
    uint8_t width;
};

constexpr uint8_t width_for(char32_t largest) { return largest <= 0xFF ? 1 : largest <= 0xFFFF ? 2 : 4; }

template <class Word>
Word load_unaligned(const void* address) {
    Word word;
    std::memcpy(&word, address, sizeof word);
    return word;
}

// From one to eight bytes, the first in the low end.
inline uint64_t load_short(const uint8_t* bytes, size_t count) {
    if (count >= 4)
        return load_unaligned<uint32_t>(bytes) | uint64_t{load_unaligned<uint32_t>(bytes + count - 4)}
                                                     << 8 * (count - 4);
    return bytes[0] | bytes[count / 2] << 8 * (count / 2) | bytes[count - 1] << 8 * (count - 1);
}

using SixteenBytes = uint8_t __attribute__((vector_size(16)));

// Up to sixteen bytes, and then zeros.
[[gnu::always_inline]] inline SixteenBytes load_few(std::span<const uint8_t> bytes) {
    using Words = uint64_t __attribute__((vector_size(16)));
    const size_t size = bytes.size();
    if (size <= 8) return reinterpret_cast<SixteenBytes>(Words{size != 0 ? load_short(bytes.data(), size) : 0, 0});
    return reinterpret_cast<SixteenBytes>(
        Words{load_unaligned<uint64_t>(bytes.data()), load_unaligned<uint64_t>(&bytes[size - 8]) >> 8 * (16 - size)});
}

// At -O1, GCC 12 warns of the branches for sizes that a small buffer never has.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overread"
#endif
// Like memcpy, but without a call for short pieces, and the pointers may be null if there is nothing to copy.
[[gnu::always_inline]] inline void copy_bytes(uint8_t* target, const uint8_t* source, size_t size) {
    if (size > 16) {
        std::memcpy(target, source, size);
    } else if (size >= 8) {
        std::memcpy(target, source, 8);
        std::memcpy(target + size - 8, source + size - 8, 8);
    } else if (size >= 4) {
        std::memcpy(target, source, 4);
        std::memcpy(target + size - 4, source + size - 4, 4);
    } else if (size != 0) {
        target[0] = source[0];
        target[size / 2] = source[size / 2];
        target[size - 1] = source[size - 1];
    }
}
#pragma GCC diagnostic pop

// The smallest cell of a string has room for so many.
inline constexpr size_t kLongestShortAscii = 16;

// To be filled by the caller, who may use all of the room, and set the length afterwards.
[[gnu::always_inline]] inline Str* allocate_short_ascii(Vm& vm, size_t length) {
    auto* text = new (vm.heap.allocate(sizeof(Str) + kLongestShortAscii))
        Str{{vm.core_header(Kind::Str)}, length, nullptr, 0, 1, true, false, false, 0};
    text->data = text + 1;
    return text;
}

// substring(), with the commonest case inline.
[[gnu::always_inline]] inline Str* quick_substring(Vm& vm, Str& text, size_t begin, size_t end) {
    const size_t length = end - begin;
    if (!text.is_ascii || length - 1 >= kLongestShortAscii || length == text.size())
        return substring(vm, text, begin, end);
    if (length == 1) return Str::from_character(vm, text.units<uint8_t>()[begin]);
    Str* part = allocate_short_ascii(vm, length);
    // In one store. They are about to be read, and a load that spans two stores must wait for them.
    const SixteenBytes characters = load_few({text.units<uint8_t>() + begin, length});
    std::memcpy(static_cast<void*>(part + 1), &characters, sizeof characters);
    return part;
}

// Stores units one after another, into memory that has room for them and is wide enough.
class UnitWriter {
public:
    UnitWriter(void* target, uint8_t width) : cursor_(static_cast<uint8_t*>(target)), width_(width) {}
    explicit UnitWriter(Str& text) : UnitWriter(text.data, text.width) {}

    void put(char32_t character) {
        if (width_ == 1) {
            *cursor_ = static_cast<uint8_t>(character);
        } else if (width_ == 2) {
            *reinterpret_cast<uint16_t*>(cursor_) = static_cast<uint16_t>(character);
        } else {
            *reinterpret_cast<uint32_t*>(cursor_) = character;
        }
        cursor_ += width_;
    }
    [[gnu::always_inline]] void copy(Units source) {
        if (source.width == width_) [[likely]] {
            copy_bytes(cursor_, source.data, source.byte_size());
        } else {
            convert(cursor_, width_, source.data, source.size, source.width);
        }
        cursor_ += source.size * width_;
    }
    // The room for `count` units, which the caller fills itself.
    uint8_t* take(size_t count) {
        cursor_ += count * width_;
        return cursor_ - count * width_;
    }
    void fill(char32_t character, size_t count);
    void repeat(const Units& source, size_t count);

private:
    // It takes the source apart, so that the usual path can keep it in registers.
    static void convert(uint8_t* target, uint8_t width, const uint8_t* first, size_t count, uint8_t source_width);

    uint8_t* cursor_;
    uint8_t width_;
};

// The least of 0x7F, 0xFF, 0xFFFF and 0x10FFFF that no unit exceeds.
char32_t character_bound(const Units& units);
// How many of the first bytes are ASCII.
size_t ascii_prefix_size(std::string_view bytes);
// Negative, zero or positive, by code point.
int compare_units(const Units& left, const Units& right);
// Str::hash(), counting the work. Extending a long string is cheap, but each result is hashed from its start.
inline uint32_t counted_hash(Vm& vm, Str& text) {
    if (text.cached_hash == 0) vm.poll_bytes(text.byte_size());
    return text.hash();
}
// For a builder, whose buffer is the rest of a str or bytes object: its next size, and growing it where it lies.
size_t size_of_buffer(Vm& vm, size_t needed, size_t wanted);
bool extend_buffer(Vm& vm, Object* owner, const uint8_t* buffer, size_t size);
// Like ByteBuffer::create() and Bytes::allocate(), but the bytes may be anything.
ByteBuffer* create_unfilled_buffer(Vm& vm, size_t size);
// Grows a buffer that others point into, or else gives an unfilled one to copy it to.
ByteBuffer* grow_shared_buffer(Vm& vm, ByteBuffer& buffer, size_t size);
Bytes* allocate_unfilled_bytes(Vm& vm, size_t length);
// Whether a builder should hand over its buffer, rather than copy what it has written.
constexpr bool is_worth_keeping(size_t used, size_t capacity) {
    return used >= 1024 && used >= capacity - capacity / 4;
}
// Narrows as needed.
Str* str_from_units(Vm& vm, const Units& units);

}  // namespace fathom
