// Strings: arrays of code points, 1, 2 or 4 bytes each, not NUL-terminated.
//
// A string always has the narrowest width that holds it, and `is_ascii` is exact, so equal strings have equal bytes.
// Its characters usually follow the struct. A view's lie in another cell, whose address follows the struct instead:
// a long result of `+` is a view of a buffer with room to spare, and is extended in place while it ends where the
// buffer's contents end. That keeps `text += piece` linear. A slice that is most of a long string is a view too.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "runtime/object.h"
#include "runtime/vm.h"

namespace fathom {

struct Str : Object {
    static constexpr Kind kKind = Kind::Str;
    using KindOwner = Str;
    static const ClassSpec kClass;

    size_t length;
    void* data;
    uint32_t cached_hash;  // zero until computed
    uint8_t width;
    bool is_ascii;
    bool is_view : 1;
    bool is_interned : 1;
    uint8_t special;  // of an interned name: its Special plus one, or zero

    size_t size() const { return length; }
    bool empty() const { return length == 0; }
    size_t byte_size() const { return length * width; }
    template <class Unit>
    Unit* units() const {
        return static_cast<Unit*>(data);
    }
    char32_t operator[](size_t index) const {
        if (width == 1) return units<uint8_t>()[index];
        return width == 2 ? units<uint16_t>()[index] : units<uint32_t>()[index];
    }
    // Calls `visitor` with a std::span of const uint8_t, uint16_t or uint32_t.
    template <class Visitor>
    decltype(auto) visit(Visitor&& visitor) const {
        if (width == 1) return visitor(std::span<const uint8_t>(units<uint8_t>(), length));
        if (width == 2) return visitor(std::span<const uint16_t>(units<uint16_t>(), length));
        return visitor(std::span<const uint32_t>(units<uint32_t>(), length));
    }
    // For a string of width 1.
    std::string_view latin1() const { return {units<char>(), length}; }
    // 0x7F, 0xFF, 0xFFFF or 0x10FFFF.
    char32_t character_bound() const { return is_ascii ? 0x7F : width == 1 ? 0xFF : width == 2 ? 0xFFFF : 0x10FFFF; }

    bool equals(std::string_view ascii) const { return is_ascii && latin1() == ascii; }
    bool equals(const Str& other) const {
        return length == other.length && width == other.width && __builtin_memcmp(data, other.data, byte_size()) == 0;
    }
    // Never zero. It equals the hash of bytes with the same contents.
    uint32_t hash() { return cached_hash != 0 ? cached_hash : compute_hash(); }
    uint32_t compute_hash();

    // The cell that holds a view's characters.
    Slot& owner() { return *reinterpret_cast<Slot*>(this + 1); }
    void trace(Tracer& trace) const {
        if (is_view) trace(*reinterpret_cast<const Slot*>(this + 1));
    }

    // To be filled by the caller. `largest` must be in the same class (ASCII, Latin-1, BMP, other) as the largest
    // character that will be stored. Call Vm::check_size() first if the program chose the length.
    static Str* allocate(Vm& vm, size_t length, char32_t largest);
    static Str* from_ascii(Vm& vm, std::string_view text);
    // Surrogates are allowed. A byte that is not valid UTF-8 becomes a lone surrogate, as with "surrogateescape".
    static Str* from_utf8(Vm& vm, std::string_view text);
    // These narrow as needed.
    static Str* from_units(Vm& vm, std::span<const uint8_t> units);
    static Str* from_units(Vm& vm, std::span<const uint16_t> units);
    static Str* from_units(Vm& vm, std::span<const uint32_t> units);
    static Str* from_character(Vm& vm, char32_t character) {
        Str* cached = character < 256 ? vm.latin1_characters[character] : nullptr;
        return cached != nullptr ? cached : create_character(vm, character);
    }
    static Str* create_character(Vm& vm, char32_t character);
};

// The hash of these bytes, as a Str or a bytes object. Never zero, and the same in every run.
uint32_t hash_bytes(const void* data, size_t size);

// The one exact string with these contents, which attribute lookup compares by address.
Str& intern_slowly(Vm& vm, Str& text);
inline Str& intern(Vm& vm, Str& text) { return text.is_interned ? text : intern_slowly(vm, text); }
Str& intern(Vm& vm, std::string_view utf8);

// The string itself, or an exact copy of an instance of a subclass.
Str* exact_str(Vm& vm, Str& text);
// text[begin:end], with begin <= end <= size. The result is exact.
Str* substring(Vm& vm, Str& text, size_t begin, size_t end);
Result<Str*> concatenate(Vm& vm, Str& left, Str& right);
// Every part is a Str.
Result<Str*> concatenate(Vm& vm, Values parts);
// Negative, zero or positive, by code point.
int compare_strs(const Str& left, const Str& right);
// The first occurrence within text[begin:end], or -1. It polls, and is linear in the worst case.
int64_t find_substring(Vm& vm, const Str& text, const Str& needle, size_t begin, size_t end);

// The text as UTF-8, with surrogates encoded like other characters. The bytes are in the heap, and stay alive as long
// as a local points at them. ASCII is not copied.
std::string_view to_utf8(Vm& vm, const Str& text);

}  // namespace fathom
