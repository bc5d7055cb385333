// See captured_streams.h.
#include "sandbox/files/captured_streams.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace fathom {
namespace {

class GivenInput final : public OpenFile {
public:
    GivenInput(std::string_view bytes, bool& is_read) : bytes_(bytes), is_read_(is_read) {}

    int64_t read(std::span<uint8_t> bytes) override {
        is_read_ = true;
        if (position_ >= std::ssize(bytes_)) return 0;
        const auto count = static_cast<int64_t>(
            bytes_.copy(reinterpret_cast<char*>(bytes.data()), bytes.size(), static_cast<size_t>(position_)));
        position_ += count;
        return count;
    }

    int64_t seek(int64_t offset, int whence) override {
        if (whence != SEEK_SET && whence != SEEK_CUR && whence != SEEK_END) return -EINVAL;
        const int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position_ : std::ssize(bytes_);
        if (__builtin_add_overflow(origin, offset, &offset) || offset < 0) return -EINVAL;
        return position_ = offset;
    }

    int describe(FileStatus& status) override {
        status = {.mode = S_IFREG | 0400, .size = std::ssize(bytes_)};
        return 0;
    }

private:
    std::string_view bytes_;
    bool& is_read_;
    int64_t position_ = 0;
};

class CapturedOutput final : public OpenFile {
public:
    CapturedOutput(Budget& budget, std::string& captured) : budget_(budget), captured_(captured) {}

    int write(std::string_view bytes) override {
        const size_t admitted = budget_.admit_output(bytes.size());
        captured_.append(bytes.substr(0, admitted));
        if (admitted != bytes.size()) budget_.stop(Stop::Output);
        return 0;
    }

    int describe(FileStatus& status) override {
        status = {.mode = S_IFIFO | 0600};
        return 0;
    }

private:
    Budget& budget_;
    std::string& captured_;
};

}  // namespace

std::shared_ptr<OpenFile> make_given_input(std::string_view bytes, bool& is_read) {
    return std::make_shared<GivenInput>(bytes, is_read);
}

std::shared_ptr<OpenFile> make_captured_output(Budget& budget, std::string& captured) {
    return std::make_shared<CapturedOutput>(budget, captured);
}

}  // namespace fathom
