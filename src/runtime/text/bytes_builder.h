// Builds a bytes object piece by piece. It lives on the native stack, which keeps its heap buffer alive.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "runtime/text/bytes.h"
#include "runtime/text/units.h"

namespace fathom {

// Adds `count` bytes to an array. They may be anything, so where a program can reach the array, the caller must fill
// them before it polls or allocates.
Result<uint8_t*> extend_unfilled(Vm& vm, ByteArray& array, size_t count);
Status repeat_in_place(Vm& vm, ByteArray& array, size_t count);
// Empties a large array, and gives its storage as bytes without a copy. Null, with nothing changed, if that would not
// pay.
Bytes* take_as_bytes(Vm& vm, ByteArray& array);

class BytesBuilder {
public:
    explicit BytesBuilder(Vm& vm) : vm_(vm) {}
    BytesBuilder(const BytesBuilder&) = delete;
    BytesBuilder& operator=(const BytesBuilder&) = delete;

    // Adds `count` bytes, for the caller to fill.
    uint8_t* extend(size_t count) {
        if (count > capacity_ - size_) [[unlikely]] {
            grow(count);
        }
        size_ += count;
        return data_ + size_ - count;
    }
    void reserve(size_t count) {
        if (count > capacity_ - size_) grow(count);
    }
    // The low eight bits.
    void append(uint32_t byte) { *extend(1) = static_cast<uint8_t>(byte); }
    void append(std::string_view bytes) { UnitWriter(extend(bytes.size()), 1).copy(bytes); }
    void truncate(size_t size) { size_ = size; }

    size_t size() const { return size_; }
    std::string_view view() const { return {reinterpret_cast<const char*>(data_), size_}; }
    // It leaves the builder empty, since the result may be the buffer itself.
    Bytes* finish() {
        const bool keeps_storage = storage_ != nullptr && is_worth_keeping(size_, capacity_);
        Bytes* result = keeps_storage ? storage_ : Bytes::create(vm_, view());
        result->length = std::exchange(size_, 0);
        storage_ = nullptr;
        data_ = inline_;
        capacity_ = kInlineBytes;
        return result;
    }

private:
    static constexpr size_t kInlineBytes = 128;

    [[gnu::noinline]] void grow(size_t count) {
        capacity_ = size_of_buffer(vm_, saturating_add(size_, count), size_ + size_ / 2 + kInlineBytes);
        if (extend_buffer(vm_, storage_, data_, capacity_)) return;
        storage_ = allocate_unfilled_bytes(vm_, std::min(capacity_, SIZE_MAX / 2));
        copy_bytes(storage_->data(), data_, size_);
        data_ = storage_->data();
    }

    Vm& vm_;
    Bytes* storage_ = nullptr;
    uint8_t* data_ = inline_;
    size_t size_ = 0;
    size_t capacity_ = kInlineBytes;
    alignas(uint32_t) uint8_t inline_[kInlineBytes];
};

}  // namespace fathom
