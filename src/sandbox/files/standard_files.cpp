#include "sandbox/files/standard_files.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "runtime/text/units.h"

namespace fathom {
namespace {

// A signal ends a wait at once. This only bounds the delay if the signal came just before it.
constexpr int kLongestWaitInMilliseconds = 50;

bool wait_for(int descriptor, short event) {
    pollfd request{descriptor, event, 0};
    return poll(&request, 1, kLongestWaitInMilliseconds) > 0;
}

class StandardInput final : public OpenFile {
public:
    StandardInput(Budget& budget, OutputQueue& output) : budget_(budget), output_(output) {}

    int64_t read(std::span<uint8_t> bytes) override {
        output_.deliver();  // whoever is at the other end may be waiting for a prompt
        output_.note_input();
        for (;; budget_.check_time()) {
            if (!bytes.empty() && !wait_for(kStandardInput, POLLIN)) continue;
            const ssize_t count = ::read(kStandardInput, bytes.data(), bytes.size());
            if (count >= 0) return count;
            if (errno != EINTR && errno != EAGAIN) return -errno;
        }
    }

    int64_t seek(int64_t offset, int whence) override {
        if (offset != 0 || whence != SEEK_CUR) output_.note_input();
        const off_t position = lseek(kStandardInput, offset, whence);
        return position < 0 ? -errno : position;
    }

    int readiness() const override {
        pollfd request{kStandardInput, POLLIN, 0};
        return poll(&request, 1, 0) > 0 ? POLLIN : 0;
    }

    int describe(FileStatus& status) override { return describe_descriptor(kStandardInput, status); }
    bool is_terminal() override { return isatty(kStandardInput) != 0; }

private:
    Budget& budget_;
    OutputQueue& output_;
};

// It always looks like a pipe or a terminal: a program may add to the caller's file, but not rewrite it.
class StandardOutput final : public OpenFile {
public:
    StandardOutput(OutputQueue& output, int descriptor) : output_(output), descriptor_(descriptor) {}

    int write(std::string_view bytes) override { return output_.write(descriptor_, bytes); }
    int flush() override { return output_.flush(descriptor_); }
    bool is_terminal() override { return output_.is_terminal(descriptor_); }

    int describe(FileStatus& status) override {
        status = {.mode = (is_terminal() ? S_IFCHR : S_IFIFO) | 0600U};
        return 0;
    }

private:
    OutputQueue& output_;
    int descriptor_;
};

class NullFile final : public OpenFile {
public:
    int64_t read(std::span<uint8_t> /*bytes*/) override { return 0; }
    int write(std::string_view /*bytes*/) override { return 0; }
    int64_t seek(int64_t /*offset*/, int /*whence*/) override { return 0; }

    int describe(FileStatus& status) override {
        status = {.mode = S_IFCHR | 0666};
        return 0;
    }
};

}  // namespace

int OutputQueue::write(int descriptor, std::string_view bytes) {
    if (descriptor != descriptor_) deliver();
    descriptor_ = descriptor;
    const size_t admitted = budget_.admit_output(bytes.size());
    for (std::string_view rest = bytes.substr(0, admitted); !rest.empty();) {
        if (end_ == kCapacity) deliver();
        const size_t count = std::min(rest.size(), kCapacity - end_);
        copy_bytes(reinterpret_cast<uint8_t*>(bytes_ + end_), Units(rest).data, count);
        end_ += count;
        rest.remove_prefix(count);
    }
    if (admitted < bytes.size()) budget_.stop(Stop::Output);
    if (is_unbuffered_ || (is_terminal(descriptor) && bytes.find_first_of("\r\n") != std::string_view::npos)) deliver();
    return std::exchange(errors_[descriptor], 0);
}

void OutputQueue::deliver() {
    while (begin_ < end_) {
        has_touched_streams_ = true;
        const ssize_t count = ::write(descriptor_, bytes_ + begin_, end_ - begin_);
        const int error = count < 0 ? errno : 0;
        begin_ += static_cast<size_t>(std::max<ssize_t>(count, 0));
        if (error == EAGAIN) {
            wait_for(descriptor_, POLLOUT);
        } else if (error != 0 && (error != EINTR || !is_running_)) {
            errors_[descriptor_] = -error;
            break;
        }
        if (is_running_) {
            is_blocked_ = true;
            budget_.check_time();
            is_blocked_ = false;
        }
    }
    begin_ = end_ = 0;
}

int OutputQueue::flush(int descriptor) {
    deliver();
    return std::exchange(errors_[descriptor], 0);
}

int OutputQueue::finish() {
    is_running_ = false;
    if (is_blocked_ && !wait_for(descriptor_, POLLOUT)) begin_ = end_;
    const int result = flush(kStandardOutput);
    errors_[kStandardError] = 0;
    return result;
}

bool OutputQueue::is_terminal(int descriptor) {
    std::optional<bool>& known = terminals_[descriptor];
    if (!known) known = isatty(descriptor) != 0;
    return *known;
}

std::shared_ptr<OpenFile> make_standard_input(Budget& budget, OutputQueue& output) {
    return std::make_shared<StandardInput>(budget, output);
}

std::shared_ptr<OpenFile> make_standard_output(OutputQueue& output, int descriptor) {
    return std::make_shared<StandardOutput>(output, descriptor);
}

std::shared_ptr<OpenFile> make_null_file() { return std::make_shared<NullFile>(); }

}  // namespace fathom
