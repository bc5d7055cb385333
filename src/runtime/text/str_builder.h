// Builds a string piece by piece, widening as needed. Short results need no allocation but the last. It lives on the
// native stack, which keeps its heap buffer alive.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "runtime/text/str.h"
#include "runtime/text/units.h"

namespace fathom {

class StrBuilder {
public:
    explicit StrBuilder(Vm& vm) : vm_(vm) {}
    StrBuilder(const StrBuilder&) = delete;
    StrBuilder& operator=(const StrBuilder&) = delete;

    void append(char32_t character) {
        if (character < 0x80 && width_ == 1 && length_ < capacity_) [[likely]] {
            data_[length_++] = static_cast<uint8_t>(character);
        } else if (character <= largest_ && length_ < capacity_) {
            UnitWriter(data_ + length_++ * width_, width_).put(character);
        } else {
            append_slowly(character);
        }
    }
    void append(char ascii) { append(static_cast<char32_t>(static_cast<unsigned char>(ascii))); }
    void append(std::string_view ascii) {
        if (width_ == 1 && ascii.size() <= std::min(capacity_ - length_, kLongestUnpolled)) [[likely]] {
            copy_bytes(data_ + length_, Units(ascii).data, ascii.size());
            length_ += ascii.size();
        } else {
            append(ascii, 0x7F);
        }
    }
    // `largest` is as for Str::allocate().
    void append(Units units, char32_t largest);
    void append_utf8(std::string_view text);
    void append(const Str& text) { text.is_ascii ? append(text.latin1()) : append(text, text.character_bound()); }
    void append(const Str& text, size_t begin, size_t end);
    // Call Vm::check_size() first if the program chose the count.
    void append_repeated(char32_t character, size_t count);
    void append_integer(int64_t number);

    // Makes room for `count` more characters, none above `largest`, which the result must then come to hold.
    void reserve(size_t count, char32_t largest = 0);

    size_t size() const { return length_; }
    // The builder may not be used afterwards, since the result may be the buffer itself.
    Str* finish();

private:
    static constexpr size_t kInlineBytes = 128;
    static constexpr size_t kLongestUnpolled = 63;

    void append_slowly(char32_t character);
    void grow(size_t count);

    Vm& vm_;
    Str* storage_ = nullptr;
    uint8_t* data_ = inline_;
    size_t length_ = 0;
    size_t capacity_ = kInlineBytes;  // in characters
    char32_t largest_ = 0x7F;
    uint8_t width_ = 1;
    alignas(uint32_t) uint8_t inline_[kInlineBytes];
};

}  // namespace fathom
