// The bytes of a pickle on their way in. A file is left just after the pickle, so that another may follow it.
#pragma once

#include "modules/pickle/pickle.h"

namespace fathom::pickle {

// The views that it returns lie in the heap, and stay valid while a local points at them.
class Input {
public:
    Input(Vm& vm, const Unpickler& unpickler, std::string_view data)
        : vm_(vm), read_(unpickler.read), read_line_(unpickler.read_line), peek_(unpickler.peek), window_(data) {}

    // Whether the next `count` bytes exist.
    Result<bool> has(size_t count) { return count <= window_.size() - position_ ? Result<bool>(true) : refill(count); }
    Status require(size_t count) { return TRY(has(count)) ? Status() : raise_truncated(); }

    Result<std::string_view> take(size_t count) {
        TRY(require(count));
        position_ += count;
        return std::string_view(window_.data() + position_ - count, count);
    }
    // After has(1).
    char take_known_byte() { return window_[position_++]; }
    // The next `size` bytes are a frame, whose end no opcode may cross.
    Status begin_frame(size_t size);
    // Without its newline.
    Result<std::string_view> take_line();
    // Reads from the file what has been taken from a mere look ahead.
    Status catch_up();

    Raised raise_truncated() const {
        return vm_.raise(*vm_.state<Tables>().unpickling_error, "pickle data was truncated");
    }

private:
    Result<bool> refill(size_t count);
    Status end_frame(std::string_view complaint = "pickle exhausted before end of frame");
    Status show(Value bytes);

    Vm& vm_;
    Value read_;
    Value read_line_;
    Value peek_;
    std::string_view window_;
    std::string_view beyond_frame_;  // in a frame, the whole of which `window_` is the start
    size_t position_ = 0;
    bool is_looking_ahead_ = false;
};

}  // namespace fathom::pickle
