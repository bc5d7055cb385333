// The bytes of a pickle on their way out: opcodes and their arguments, cut into frames from protocol 4 on.
#pragma once

#include "modules/pickle/pickle.h"
#include "runtime/text/bytes_builder.h"

namespace fathom::pickle {

class Output {
public:
    // `write` is a file's method, or empty to keep everything for finish().
    Output(Vm& vm, Value write) : vm_(vm), write_(write), bytes_(vm) {}

    void start_framing() { is_framing_ = true; }

    void put(Opcode opcode) {
        if (is_framing_ && frame_start_ == kNoFrame) [[unlikely]] {
            frame_start_ = bytes_.size();
            bytes_.extend(kFrameHeaderSize);
        }
        bytes_.append(static_cast<uint8_t>(opcode));
    }
    // With a little-endian argument of `size` bytes.
    [[gnu::always_inline]] void put(Opcode opcode, uint64_t argument, uint8_t size) {
        put(opcode);
        NumberLayout{NumberLayout::Form::Unsigned, size}.store_bits(bytes_.extend(size), argument);
    }
    // Further arguments of the last opcode.
    uint8_t* extend(size_t count) { return bytes_.extend(count); }
    void put_line(std::string_view line) {
        bytes_.append(line);
        bytes_.append('\n');
    }
    // With the payload, after its length in `size` bytes. A long one goes outside any frame.
    Status put_counted(Opcode opcode, uint8_t size, std::string_view payload);

    // Between opcodes.
    Status end_frame_if_full() {
        if (frame_start_ == kNoFrame || bytes_.size() - frame_start_ < kFrameHeaderSize + kFrameSize) return {};
        return flush();
    }
    Result<Value> finish();

private:
    static constexpr size_t kNoFrame = SIZE_MAX;
    static constexpr size_t kFrameHeaderSize = 9;
    static constexpr size_t kFrameSize = size_t{1} << 16;

    void end_frame();
    Status flush();

    Vm& vm_;
    Value write_;
    size_t frame_start_ = kNoFrame;
    bool is_framing_ = false;
    BytesBuilder bytes_;
};

}  // namespace fathom::pickle
