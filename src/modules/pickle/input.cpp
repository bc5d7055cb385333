// Fetches a pickle's bytes from its file: many at a time if the file can peek, and otherwise just those needed.
#include "modules/pickle/input.h"

#include <utility>

#include "runtime/text/bytes.h"

namespace fathom::pickle {

Status Input::show(Value bytes) {
    window_ = TRY(buffer_of(vm_, bytes)).view();
    position_ = 0;
    return {};
}

Status Input::catch_up() {
    if (!std::exchange(is_looking_ahead_, false)) return {};
    window_ = {};
    const size_t taken = std::exchange(position_, 0);
    if (taken != 0) TRY(call(vm_, read_, Value::small_int(taken)));
    return {};
}

Status Input::begin_frame(size_t size) {
    TRY(end_frame("beginning of a new frame before end of current frame"));
    TRY(require(size));
    beyond_frame_ = std::exchange(window_, window_.substr(0, position_ + size));
    return {};
}

Status Input::end_frame(std::string_view complaint) {
    if (beyond_frame_.data() == nullptr) return {};
    if (position_ != window_.size()) return vm_.raise(*vm_.state<Tables>().unpickling_error, complaint);
    window_ = std::exchange(beyond_frame_, {});
    return {};
}

Result<bool> Input::refill(size_t count) {
    constexpr size_t kLookAhead = size_t{1} << 17;
    TRY(end_frame());
    if (count <= window_.size() - position_) return true;
    if (!read_) return false;
    TRY(catch_up());
    if (peek_ && count < kLookAhead) {
        const Result<Value> ahead = call(vm_, peek_, Value::small_int(kLookAhead));
        if (!ahead.raised()) {
            TRY(show(ahead.value()));
            is_looking_ahead_ = count <= window_.size();
            if (is_looking_ahead_) return true;
        } else if (vm_.catch_pending(NotImplementedError)) {
            peek_ = {};
        } else {
            return Raised{};
        }
    }
    TRY(show(TRY(call(vm_, read_, make_unsigned_int(vm_, count)))));
    return count <= window_.size();
}

Result<std::string_view> Input::take_line() {
    size_t end = window_.find('\n', position_);
    if (end == std::string_view::npos) {
        TRY(end_frame());
        end = window_.find('\n', position_);
    }
    if (end == std::string_view::npos && read_line_) {
        TRY(catch_up());
        TRY(show(TRY(call(vm_, read_line_))));
        end = window_.find('\n');
    }
    vm_.poll_bytes(std::min(end, window_.size()) - position_);
    if (end == std::string_view::npos) return raise_truncated();
    const size_t begin = std::exchange(position_, end + 1);
    return window_.substr(begin, end - begin);
}

}  // namespace fathom::pickle
