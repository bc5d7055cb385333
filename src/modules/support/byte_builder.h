// Builds a bytes object piece by piece. Short results need no allocation but the last. It lives on the native stack,
// which keeps its heap buffer alive.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "runtime/objects/bytes.h"
#include "runtime/vm.h"

namespace fathom {

class ByteBuilder {
public:
    explicit ByteBuilder(Vm& vm) : vm_(vm) {}
    ByteBuilder(const ByteBuilder&) = delete;
    ByteBuilder& operator=(const ByteBuilder&) = delete;

    // Adds `count` bytes for the caller to fill.
    uint8_t* extend(size_t count) {
        if (count > capacity_ - size_) [[unlikely]] {
            grow(count);
        }
        size_ += count;
        return data_ + size_ - count;
    }
    void append_byte(uint64_t byte) { *extend(1) = static_cast<uint8_t>(byte); }
    void append(std::string_view bytes) {
        vm_.poll_bytes(bytes.size());
        if (!bytes.empty()) std::memcpy(extend(bytes.size()), bytes.data(), bytes.size());
    }
    void truncate(size_t size) { size_ = size; }

    size_t size() const { return size_; }
    uint8_t* data() { return data_; }
    std::string_view view() const { return {reinterpret_cast<const char*>(data_), size_}; }
    Bytes* finish() const { return Bytes::create(vm_, view()); }

private:
    static constexpr size_t kInlineBytes = 96;

    void grow(size_t count);

    Vm& vm_;
    uint8_t* data_ = inline_;
    size_t size_ = 0;
    size_t capacity_ = kInlineBytes;
    uint8_t inline_[kInlineBytes];
};

}  // namespace fathom
