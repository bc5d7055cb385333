// See channels.h.
#include "sandbox/files/channels.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

namespace fathom {
namespace {

// A writer waits once this much is unread. One write is never split, so more may be.
constexpr size_t kCapacity = size_t{64} << 10;

// The bytes that travel one way.
class Transit {
public:
    explicit Transit(BlockAccount& account) : account_(account) {}
    Transit(const Transit&) = delete;
    Transit& operator=(const Transit&) = delete;
    ~Transit() { release(); }

    size_t size() const { return end_ - begin_; }

    void append(std::string_view bytes) {
        if (bytes.empty()) return;
        if (bytes.size() > room_ - end_) relocate(BlockAccount::rounded(2 * size() + bytes.size()));
        std::memcpy(storage_ + end_, bytes.data(), bytes.size());
        end_ += bytes.size();
    }

    size_t take(std::span<uint8_t> bytes) {
        const size_t count = std::min(bytes.size(), size());
        std::copy_n(storage_ + begin_, count, bytes.data());
        begin_ += count;
        if (size() == 0) release();
        return count;
    }

    bool has_reader = true;
    bool has_writer = true;

private:
    void relocate(size_t room) {
        account_.charge(room);
        auto* storage = static_cast<uint8_t*>(std::malloc(room));
        if (storage == nullptr) account_.budget().stop_for_refused_memory();
        const size_t count = size();
        std::copy_n(storage_ + begin_, count, storage);
        release();
        storage_ = storage;
        room_ = room;
        end_ = count;
    }

    void release() {
        account_.refund(std::exchange(room_, 0));
        std::free(std::exchange(storage_, nullptr));
        begin_ = end_ = 0;
    }

    BlockAccount& account_;
    uint8_t* storage_ = nullptr;
    size_t room_ = 0;
    size_t begin_ = 0;
    size_t end_ = 0;
};

// An end of a pipe has only one of the two directions.
class ChannelEnd final : public OpenFile {
public:
    ChannelEnd(std::shared_ptr<Transit> incoming, std::shared_ptr<Transit> outgoing)
        : incoming_(std::move(incoming)), outgoing_(std::move(outgoing)) {
        is_channel = true;
    }
    ChannelEnd(const ChannelEnd&) = delete;
    ChannelEnd& operator=(const ChannelEnd&) = delete;
    ~ChannelEnd() override {
        if (incoming_ != nullptr) incoming_->has_reader = false;
        if (outgoing_ != nullptr) outgoing_->has_writer = false;
    }

    int64_t read(std::span<uint8_t> bytes) override {
        if (incoming_ == nullptr) return -EBADF;
        if (incoming_->size() == 0 && incoming_->has_writer && !bytes.empty()) return -EAGAIN;
        return static_cast<int64_t>(incoming_->take(bytes));
    }

    int write(std::string_view bytes) override {
        if (outgoing_ == nullptr) return -EBADF;
        if (is_broken()) return -EPIPE;
        if (outgoing_->size() >= kCapacity && !bytes.empty()) return -EAGAIN;
        outgoing_->append(bytes);
        return 0;
    }

    int describe(FileStatus& status) override {
        status = {.mode = is_socket() ? S_IFSOCK | 0777U : S_IFIFO | 0600U};
        return 0;
    }

    int stop_sending() override {
        if (!is_socket()) return -ENOTSOCK;
        outgoing_->has_writer = false;
        return 0;
    }

    int readiness() const override {
        int events = 0;
        if (incoming_ != nullptr && incoming_->size() != 0) events |= POLLIN;
        if (incoming_ != nullptr && !incoming_->has_writer) {
            events |= !is_socket() ? POLLHUP : is_broken() ? POLLIN | POLLHUP : POLLIN;
        }
        if (outgoing_ != nullptr && (outgoing_->size() < kCapacity || is_broken())) events |= POLLOUT;
        if (incoming_ == nullptr && is_broken()) events |= POLLERR;
        return events;
    }

private:
    bool is_socket() const { return incoming_ != nullptr && outgoing_ != nullptr; }
    bool is_broken() const { return !outgoing_->has_reader || !outgoing_->has_writer; }

    std::shared_ptr<Transit> incoming_;
    std::shared_ptr<Transit> outgoing_;
};

}  // namespace

ChannelEnds connect_ends(BlockAccount& account, bool is_two_way) {
    account.budget().put_off_cut();
    const auto to_first = std::make_shared<Transit>(account);
    const auto to_second = is_two_way ? std::make_shared<Transit>(account) : nullptr;
    return {std::make_shared<ChannelEnd>(to_first, to_second), std::make_shared<ChannelEnd>(to_second, to_first)};
}

}  // namespace fathom
