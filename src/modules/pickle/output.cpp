// Closes frames, and hands a pickle's bytes to its file.
#include "modules/pickle/output.h"

#include <utility>

namespace fathom::pickle {

void Output::end_frame() {
    constexpr size_t kSmallestFrame = 4;
    if (frame_start_ == kNoFrame) return;
    const size_t start = std::exchange(frame_start_, kNoFrame);
    const uint64_t size = bytes_.size() - start - kFrameHeaderSize;
    uint8_t* header = bytes_.extend(0) - size - kFrameHeaderSize;
    if (size < kSmallestFrame) {
        std::memmove(header, header + kFrameHeaderSize, size);
        bytes_.truncate(start + size);
        return;
    }
    header[0] = static_cast<uint8_t>(Opcode::Frame);
    std::memcpy(header + 1, &size, sizeof(size));
}

Status Output::flush() {
    end_frame();
    if (!write_) return {};
    Bytes* written = bytes_.finish();
    TRY(call(vm_, write_, written));
    return {};
}

Status Output::put_counted(Opcode opcode, uint8_t size, std::string_view payload) {
    if (payload.size() < kFrameSize) {
        put(opcode, payload.size(), size);
        bytes_.append(payload);
        return {};
    }
    end_frame();
    const bool was_framing = std::exchange(is_framing_, false);
    put(opcode, payload.size(), size);
    is_framing_ = was_framing;
    if (write_) TRY(flush());
    bytes_.append(payload);
    return flush();
}

Result<Value> Output::finish() {
    TRY(flush());
    return write_ ? Value::none() : Value(bytes_.finish());
}

}  // namespace fathom::pickle
