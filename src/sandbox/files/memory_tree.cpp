// A tree of files that exists only in memory, which is charged to the budget: the program's private /tmp.
//
// It is one ordered map from whole paths to nodes. So nothing recurses, however deep the folders are, and all that
// lies below a folder is one range. Memory is charged before anything is built, since a charge may end the run.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include "sandbox/files/block_account.h"
#include "sandbox/files/file_tree.h"

namespace fathom {
namespace {

// A node, its place in the map, and its name in a listing.
constexpr size_t kBytesPerEntry = 320;
constexpr size_t kLongestName = 255;
constexpr uint32_t kCreationMask = 0755;

size_t cost_of_entry(size_t path_size) { return kBytesPerEntry + 2 * path_size; }

int64_t current_time(HostTape* tape) {
    if (tape != nullptr) return tape->read_file_clock();
    timespec time{};
    clock_gettime(CLOCK_REALTIME, &time);
    return to_nanoseconds(time);
}

class Node {
public:
    Node(std::shared_ptr<BlockAccount> account, HostTape* tape, uint32_t mode, uint64_t inode)
        : account_(std::move(account)), tape_(tape) {
        status.mode = mode;
        status.inode = inode;
        status.accessed = status.modified = status.changed = current_time(tape_);
    }
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    ~Node() { release(); }

    size_t size() const { return static_cast<size_t>(status.size); }
    char* data() const { return data_; }

    // New bytes are zero.
    int resize(size_t new_size) {
        if (new_size > account_->budget().limits().memory) return -ENOSPC;
        if (new_size == 0) release();
        if (new_size > capacity_) reserve(BlockAccount::rounded(new_size));
        if (new_size > size()) {
            account_->budget().poll_bytes(new_size - size());
            std::memset(data_ + size(), 0, new_size - size());
        }
        status.size = static_cast<int64_t>(new_size);
        status.modified = status.changed = current_time(tape_);
        return 0;
    }

    FileStatus status;

private:
    void reserve(size_t capacity) {
        account_->charge_for_growth(capacity_, capacity);
        void* larger = std::realloc(data_, capacity);
        if (larger == nullptr) account_->budget().stop_for_refused_memory();
        data_ = static_cast<char*>(larger);
        capacity_ = capacity;
    }

    void release() {
        account_->refund(capacity_);
        std::free(data_);
        data_ = nullptr;
        capacity_ = 0;
    }

    std::shared_ptr<BlockAccount> account_;  // an open file may outlive its tree
    HostTape* tape_;
    char* data_ = nullptr;
    size_t capacity_ = 0;
};

class MemoryFile final : public OpenFile {
public:
    MemoryFile(std::shared_ptr<Node> node, int flags) : node_(std::move(node)), flags_(flags) {}

    int64_t read(std::span<uint8_t> bytes) override {
        if ((flags_ & O_ACCMODE) == O_WRONLY) return -EBADF;
        if (node_->status.is_folder()) return -EISDIR;
        if (position_ >= node_->size() || bytes.empty()) return 0;
        const size_t count = std::min(bytes.size(), node_->size() - position_);
        std::memcpy(bytes.data(), node_->data() + position_, count);
        position_ += count;
        return static_cast<int64_t>(count);
    }

    int write(std::string_view bytes) override {
        if (!is_writable()) return -EBADF;
        if (bytes.empty()) return 0;
        if ((flags_ & O_APPEND) != 0) position_ = node_->size();
        const size_t end = saturating_add(position_, bytes.size());
        if (const int result = node_->resize(std::max(end, node_->size())); result < 0) return result;
        std::memcpy(node_->data() + position_, bytes.data(), bytes.size());
        position_ = end;
        return 0;
    }

    int64_t seek(int64_t offset, int whence) override {
        if (whence < SEEK_SET || whence > SEEK_END) return -EINVAL;
        const size_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position_ : node_->size();
        int64_t position = 0;
        if (__builtin_add_overflow(origin, offset, &position) || position < 0) return -EINVAL;
        position_ = static_cast<size_t>(position);
        return position;
    }

    int truncate(int64_t size) override {
        return is_writable() && size >= 0 ? node_->resize(static_cast<size_t>(size)) : -EINVAL;
    }

    int describe(FileStatus& status) override {
        status = node_->status;
        return 0;
    }

private:
    bool is_writable() const { return (flags_ & O_ACCMODE) != O_RDONLY; }

    std::shared_ptr<Node> node_;
    size_t position_ = 0;
    int flags_;
};

// Orders the slash first, so that a folder is followed at once by all that it holds.
struct PathOrder {
    using is_transparent = void;

    bool operator()(std::string_view left, std::string_view right) const {
        const auto [ours, theirs] = std::mismatch(left.begin(), left.end(), right.begin(), right.end());
        if (theirs == right.end() || ours == left.end()) return theirs != right.end();
        return *ours == '/' || (*theirs != '/' && *ours < *theirs);
    }
};

class MemoryTree final : public FileTree {
public:
    MemoryTree(Budget& budget, HostTape* tape)
        : budget_(budget), tape_(tape), account_(std::make_shared<BlockAccount>(budget)) {
        nodes_.emplace("", std::make_shared<Node>(account_, tape_, S_IFDIR | S_ISVTX | 0777, ++last_inode_));
    }

    int open(std::string_view path, int flags, uint32_t mode, std::shared_ptr<OpenFile>& file) override {
        if ((flags & O_CREAT) != 0) {
            const int result = create(path, S_IFREG | (mode & kCreationMask));
            if (result < 0 && (result != -EEXIST || (flags & O_EXCL) != 0)) return result;
        }
        const auto entry = nodes_.find(path);
        if (entry == nodes_.end()) return -ENOENT;
        Node& node = *entry->second;
        if (node.status.is_folder() && (flags & (O_ACCMODE | O_CREAT | O_TRUNC)) != O_RDONLY) return -EISDIR;
        if (!node.status.is_folder() && (flags & O_DIRECTORY) != 0) return -ENOTDIR;
        if ((flags & O_TRUNC) != 0) node.resize(0);
        file = std::make_shared<MemoryFile>(entry->second, flags);
        return 0;
    }

    int stat(std::string_view path, FileStatus& status) override {
        const Node* node = find(path);
        if (node == nullptr) return -ENOENT;
        status = node->status;
        return 0;
    }

    int list(std::string_view path, std::vector<std::string>& names) override {
        auto entry = nodes_.find(path);
        if (entry == nodes_.end()) return -ENOENT;
        if (!entry->second->status.is_folder()) return -ENOTDIR;
        for (++entry; lies_within(entry, path);) {
            budget_.poll();
            names.emplace_back(relative_to(entry->first, path));
            entry = nodes_.lower_bound(entry->first + '\0');  // past what that entry holds
        }
        return 0;
    }

    int make_folder(std::string_view path, uint32_t mode) override {
        return create(path, S_IFDIR | (mode & kCreationMask));
    }

    int remove(std::string_view path, bool is_folder) override {
        const auto entry = nodes_.find(path);
        if (entry == nodes_.end()) return -ENOENT;
        if (entry->second->status.is_folder() != is_folder) return is_folder ? -ENOTDIR : -EISDIR;
        if (lies_within(std::next(entry), path)) return -ENOTEMPTY;
        account_->refund(cost_of_entry(path.size()));
        nodes_.erase(entry);
        return 0;
    }

    int rename(std::string_view from, std::string_view to) override {
        const Node* node = find(from);
        if (node == nullptr) return -ENOENT;
        if (from == to) return 0;
        if (is_within(to, from)) return -EINVAL;
        if (const int result = check_place(to); result < 0) return result;
        size_t count = 0;
        for (auto entry = nodes_.find(from); lies_within(entry, from); ++entry, ++count) {
            budget_.poll();
            if (entry->first.size() - from.size() + to.size() > Path::kLongest) return -ENAMETOOLONG;
        }
        if (const int result = remove(to, node->status.is_folder()); result < 0 && result != -ENOENT) return result;
        for (auto entry = nodes_.find(from); lies_within(entry, from); ++entry) {
            account_->charge(cost_of_entry(entry->first.size() - from.size() + to.size()));
            account_->refund(cost_of_entry(entry->first.size()));
        }
        for (; count > 0; --count) {
            auto moved = nodes_.extract(nodes_.lower_bound(from));
            moved.key().replace(0, from.size(), to);
            moved.key().shrink_to_fit();
            nodes_.insert(std::move(moved));
        }
        return 0;
    }

    int read_link(std::string_view path, Path& /*target*/) override {
        return find(path) == nullptr ? -ENOENT : -EINVAL;
    }

    int change_mode(std::string_view path, uint32_t mode) override {
        Node* node = find(path);
        if (node == nullptr) return -ENOENT;
        node->status.mode = (node->status.mode & S_IFMT) | (mode & ~S_IFMT);
        return 0;
    }

    int change_times(std::string_view path, int64_t accessed, int64_t modified) override {
        Node* node = find(path);
        if (node == nullptr) return -ENOENT;
        node->status.accessed = accessed;
        node->status.modified = modified;
        return 0;
    }

private:
    using Nodes = std::map<std::string, std::shared_ptr<Node>, PathOrder>;

    Node* find(std::string_view path) const {
        const auto entry = nodes_.find(path);
        return entry == nodes_.end() ? nullptr : entry->second.get();
    }

    bool lies_within(Nodes::const_iterator entry, std::string_view folder) const {
        return entry != nodes_.end() && is_within(entry->first, folder);
    }

    int check_place(std::string_view path) const {
        const std::string_view folder = parent_of(path);
        if (relative_to(path, folder).size() > kLongestName) return -ENAMETOOLONG;
        const Node* parent = find(folder);
        return parent == nullptr ? -ENOENT : parent->status.is_folder() ? 0 : -ENOTDIR;
    }

    int create(std::string_view path, uint32_t mode) {
        if (find(path) != nullptr) return -EEXIST;
        if (const int result = check_place(path); result < 0) return result;
        account_->charge(cost_of_entry(path.size()));
        nodes_.emplace(path, std::make_shared<Node>(account_, tape_, mode, ++last_inode_));
        find(parent_of(path))->status.modified = current_time(tape_);
        return 0;
    }

    Budget& budget_;
    HostTape* tape_;
    std::shared_ptr<BlockAccount> account_;
    Nodes nodes_;
    uint64_t last_inode_ = 0;
};

}  // namespace

std::unique_ptr<FileTree> make_memory_tree(Budget& budget, HostTape* tape) {
    return std::make_unique<MemoryTree>(budget, tape);
}

}  // namespace fathom
