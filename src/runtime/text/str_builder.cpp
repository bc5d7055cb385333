// The growing and widening of a StrBuilder.
#include "runtime/text/str_builder.h"

#include <algorithm>

#include "base/utf8_sequences.h"
#include "runtime/numbers/short_numerals.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

constexpr char32_t bound_of(char32_t character) {
    return character <= 0x7F ? 0x7F : character <= 0xFF ? 0xFF : character <= 0xFFFF ? 0xFFFF : 0x10FFFF;
}

}  // namespace

void StrBuilder::reserve(size_t count, char32_t largest) {
    vm_.poll_bytes(count);
    if (largest > largest_ || count > capacity_ - length_) [[unlikely]] {
        largest_ = std::max(largest_, bound_of(largest));
        grow(count);
    }
}

void StrBuilder::grow(size_t count) {
    const uint8_t width = width_for(largest_);
    const size_t needed = saturating_add(length_, count);
    if (width == width_ && needed <= capacity_) return;
    if (data_ == inline_ && needed <= kInlineBytes / width) {
        alignas(uint32_t) uint8_t narrow[kInlineBytes];
        std::memcpy(narrow, inline_, length_ * width_);
        UnitWriter(inline_, width).copy({narrow, length_, width_});
        capacity_ = kInlineBytes / width;
    } else {
        const size_t least = saturating_multiply(std::max(needed, capacity_), width);
        if (least > vm_.limits().memory) vm_.stop(Stop::Memory);
        const size_t capacity = size_of_buffer(vm_, least, (length_ + length_ / 2 + 4 * kInlineBytes) * width) / width;
        if (width == width_ && extend_buffer(vm_, storage_, data_, capacity * width)) {
            capacity_ = capacity;
            return;
        }
        Str* larger = Str::allocate(vm_, capacity, largest_);
        UnitWriter(*larger).copy({data_, length_, width_});
        storage_ = larger;
        data_ = larger->units<uint8_t>();
        capacity_ = capacity;
    }
    width_ = width;
}

void StrBuilder::append_slowly(char32_t character) {
    reserve(1, character);
    UnitWriter(data_ + length_++ * width_, width_).put(character);
}

void StrBuilder::append(Units units, char32_t largest) {
    reserve(units.size, largest);
    UnitWriter(data_ + length_ * width_, width_).copy(units);
    length_ += units.size;
}

void StrBuilder::append_utf8(std::string_view text) {
    while (!text.empty()) {
        vm_.poll();
        const size_t plain = ascii_prefix_size(text);
        if (plain != 0) {
            append(text.substr(0, plain));
            text.remove_prefix(plain);
            continue;
        }
        const utf8::Sequence sequence = utf8::read_sequence(text, utf8::Surrogates::Allowed);
        const bool is_valid = sequence.flaw == utf8::Flaw::None;
        append_slowly(is_valid ? sequence.character : 0xDC00 + static_cast<uint8_t>(text[0]));
        text.remove_prefix(is_valid ? sequence.size : 1);
    }
}

void StrBuilder::append(const Str& text, size_t begin, size_t end) {
    const Units part = Units(text).part(begin, end);
    if (text.is_ascii) return append(part.bytes());
    append(part, text.character_bound() <= largest_ ? largest_ : character_bound(part));
}

void StrBuilder::append_repeated(char32_t character, size_t count) {
    if (count == 0) return;
    reserve(count, character);
    UnitWriter(data_ + length_ * width_, width_).fill(character, count);
    length_ += count;
}

void StrBuilder::append_integer(int64_t number) {
    if (width_ == 1 && capacity_ - length_ >= kLongestShortDecimal) [[likely]] {
        char* first = reinterpret_cast<char*>(data_ + length_);
        length_ += static_cast<size_t>(write_short_decimal(first, number) - first);
        return;
    }
    char digits[kLongestShortDecimal];
    append(std::string_view(digits, write_short_decimal(digits, number)));
}

Str* StrBuilder::finish() {
    const Units units(data_, length_, width_);
    if (length_ == 1) return Str::from_character(vm_, units[0]);
    if (storage_ != nullptr && is_worth_keeping(length_, capacity_)) {
        storage_->length = length_;
        storage_->is_ascii = largest_ < 0x80;
        return storage_;
    }
    Str* text = Str::allocate(vm_, length_, largest_);
    UnitWriter(*text).copy(units);
    return text;
}

}  // namespace fathom
