// A granted folder of the machine as a tree, and its open files.
#include <sys/syscall.h>
#include <unistd.h>

#include <utility>

#include "machine/descriptors.h"
#include "sandbox/files/granted_folder.h"

namespace fathom {
namespace {

constexpr size_t kWriteBufferSize = 8192;
constexpr size_t kLargestTransfer = size_t{4} << 20;

FileStatus to_status(const struct stat& facts) {
    return {facts.st_mode,
            facts.st_ino,
            facts.st_dev,
            facts.st_nlink,
            facts.st_size,
            to_nanoseconds(facts.st_atim),
            to_nanoseconds(facts.st_mtim),
            to_nanoseconds(facts.st_ctim)};
}

// It keeps its own position, since a session and its forks share the kernel's.
class DiskFile final : public OpenFile {
public:
    DiskFile(Budget& budget, Descriptor file, int flags) : budget_(budget), file_(std::move(file)), flags_(flags) {}

    int64_t read(std::span<uint8_t> bytes) override {
        const ssize_t count = checked(pread(file_.number(), bytes.data(), bytes.size(), position_));
        position_ += std::max<ssize_t>(count, 0);
        return count;
    }

    int write(std::string_view bytes) override {
        if ((flags_ & O_ACCMODE) == O_RDONLY) return -EBADF;
        if (pending_.size() + bytes.size() > kWriteBufferSize) settle();
        if (bytes.size() <= kWriteBufferSize) {
            pending_.append(bytes);
        } else {
            for (size_t done = 0; done < bytes.size() && error_ == 0; done += kLargestTransfer) {
                budget_.check_time();
                deliver(bytes.substr(done, kLargestTransfer));
            }
        }
        return std::exchange(error_, 0);
    }

    void settle() override {
        deliver(pending_);
        pending_.clear();
    }

    int flush() override {
        settle();
        return std::exchange(error_, 0);
    }

    int64_t seek(int64_t offset, int whence) override {
        if (whence == SEEK_CUR && __builtin_add_overflow(position_, offset, &offset)) return -EINVAL;
        const off_t result = checked(lseek(file_.number(), offset, whence == SEEK_CUR ? SEEK_SET : whence));
        return result < 0 ? result : position_ = result;
    }

    int truncate(int64_t size) override { return checked(ftruncate(file_.number(), size)); }
    int describe(FileStatus& status) override { return describe_descriptor(file_.number(), status); }

private:
    void deliver(std::string_view bytes) {
        while (!bytes.empty()) {
            const bool appends = (flags_ & O_APPEND) != 0;
            const ssize_t count = appends ? ::write(file_.number(), bytes.data(), bytes.size())
                                          : pwrite(file_.number(), bytes.data(), bytes.size(), position_);
            if (count >= 0) {
                position_ = appends ? lseek(file_.number(), 0, SEEK_CUR) : position_ + count;
                bytes.remove_prefix(static_cast<size_t>(count));
            } else if (errno != EINTR) {
                error_ = -errno;
                return;
            }
        }
    }

    Budget& budget_;
    Descriptor file_;
    std::string pending_;
    int64_t position_ = 0;
    int error_ = 0;
    int flags_;
};

class DiskTree final : public FileTree {
public:
    DiskTree(Budget& budget, std::unique_ptr<GrantedFolder> folder) : budget_(budget), folder_(std::move(folder)) {}

    void begin_operation() override { folder_->begin_operation(); }

    int open(std::string_view path, int flags, uint32_t mode, std::shared_ptr<OpenFile>& file) override {
        if (const int result = perform({.action = Open, .path = path, .flags = flags, .mode = mode}); result < 0) {
            return result;
        }
        file = std::make_shared<DiskFile>(budget_, std::move(answer_.file), flags);
        return 0;
    }

    int stat(std::string_view path, FileStatus& status) override {
        const int result = perform({Describe, path});
        status = result == 0 ? to_status(answer_.facts) : FileStatus{};
        return result;
    }

    int list(std::string_view path, std::vector<std::string>& names) override {
        const int result = perform({.action = Open, .path = path, .flags = O_RDONLY | O_DIRECTORY});
        if (result == 0) list_open_folder(answer_.file.number(), names);
        answer_.file.close();
        return result;
    }

    int make_folder(std::string_view path, uint32_t mode) override {
        return perform({.action = MakeFolder, .path = path, .mode = mode});
    }

    int remove(std::string_view path, bool is_folder) override {
        return perform({is_folder ? RemoveFolder : RemoveFile, path});
    }

    int rename(std::string_view from, std::string_view to) override { return perform({Rename, from, to}); }

    int read_link(std::string_view path, Path& target) override {
        const int result = perform({ReadLink, path});
        if (result == 0) target.assign(answer_.target);
        return result;
    }

    int change_mode(std::string_view path, uint32_t mode) override {
        return perform({.action = ChangeMode, .path = path, .mode = mode});
    }

    int change_times(std::string_view path, int64_t accessed, int64_t modified) override {
        return perform({.action = ChangeTimes, .path = path, .accessed = accessed, .modified = modified});
    }

private:
    using enum FolderRequest::Action;

    int perform(const FolderRequest& request) { return folder_->perform(request, answer_); }

    Budget& budget_;
    std::unique_ptr<GrantedFolder> folder_;
    FolderAnswer answer_;
};

}  // namespace

std::unique_ptr<FileTree> make_disk_tree(Budget& budget, std::unique_ptr<GrantedFolder> folder) {
    return std::make_unique<DiskTree>(budget, std::move(folder));
}

int describe_descriptor(int descriptor, FileStatus& status) {
    struct stat facts {};
    // The C library's fstat() makes a call that takes a path, which the jail may refuse.
    const auto result = static_cast<int>(checked(syscall(SYS_fstat, descriptor, &facts)));
    status = to_status(facts);
    return result;
}

}  // namespace fathom
