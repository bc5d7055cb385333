// A granted folder of the machine.
//
// Every operation walks down from the folder's own descriptor, one name at a time, and never lets the kernel follow a
// link. So it stays inside the folder even if another process swaps a name for a link after the path was resolved.
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

#include "sandbox/files/file_tree.h"
#include "sandbox/files/folder_trail.h"

namespace fathom {
namespace {

constexpr size_t kWriteBufferSize = 8192;
constexpr size_t kLargestTransfer = size_t{4} << 20;
// A program may not make a file that runs with its owner's rights.
constexpr uint32_t kPermissionBits = 0777;

template <class Number>
Number checked(Number result) {
    return result < 0 ? -errno : result;
}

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

timespec to_timespec(int64_t nanoseconds) {
    constexpr int64_t kSecond = 1'000'000'000;
    const int64_t fraction = (nanoseconds % kSecond + kSecond) % kSecond;
    return {nanoseconds / kSecond - (nanoseconds % kSecond < 0 ? 1 : 0), fraction};
}

class DiskFile final : public OpenFile {
public:
    DiskFile(Budget& budget, int descriptor, bool is_writable)
        : budget_(budget), descriptor_(descriptor), is_writable_(is_writable) {}
    DiskFile(const DiskFile&) = delete;
    DiskFile& operator=(const DiskFile&) = delete;
    ~DiskFile() override { close(descriptor_); }

    int64_t read(std::span<uint8_t> bytes) override { return checked(::read(descriptor_, bytes.data(), bytes.size())); }

    int write(std::string_view bytes) override {
        if (!is_writable_) return -EBADF;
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

    int64_t seek(int64_t offset, int whence) override { return checked(lseek(descriptor_, offset, whence)); }
    int truncate(int64_t size) override { return checked(ftruncate(descriptor_, size)); }
    int describe(FileStatus& status) override { return describe_descriptor(descriptor_, status); }

private:
    void deliver(std::string_view bytes) {
        while (!bytes.empty()) {
            const ssize_t count = ::write(descriptor_, bytes.data(), bytes.size());
            if (count >= 0) {
                bytes.remove_prefix(static_cast<size_t>(count));
            } else if (errno != EINTR) {
                error_ = -errno;
                return;
            }
        }
    }

    Budget& budget_;
    std::string pending_;
    int descriptor_;
    int error_ = 0;
    bool is_writable_;
};

// A path as the *at() calls take it: an open folder, and one name in it.
class Entry {
public:
    Entry(FolderTrail& trail, std::string_view path) : folder_(trail.reach(parent_of(path))) {
        name_.assign(path.empty() ? "." : relative_to(path, parent_of(path)));
    }

    // Makes a system call with the folder and the name, unless the walk failed.
    template <class Call>
    int apply(Call system_call) const {
        return folder_ < 0 ? folder_ : static_cast<int>(checked(system_call(folder_, name_.c_str())));
    }

private:
    int folder_;  // or an error
    Path name_;
};

class DiskTree final : public FileTree {
public:
    DiskTree(Budget& budget, int root) : budget_(budget), root_(root), trail_(root) {}
    DiskTree(const DiskTree&) = delete;
    DiskTree& operator=(const DiskTree&) = delete;
    ~DiskTree() override { close(root_); }

    void begin_operation() override { trail_.doubt(); }

    int open(std::string_view path, int flags, uint32_t mode, std::shared_ptr<OpenFile>& file) override {
        // Devices and named pipes lead elsewhere, and could block for ever.
        const auto is_special = [](const FileStatus& status) {
            return !status.is_regular() && !status.is_folder() && !status.is_link();
        };
        FileStatus status;
        const int found = stat(path, status);
        if (found == -ENOENT && (flags & O_CREAT) == 0) return found;
        if (found == 0 && is_special(status)) return -EPERM;
        const int descriptor =
            open_descriptor(path, flags & (O_ACCMODE | O_APPEND | O_CREAT | O_EXCL | O_TRUNC | O_DIRECTORY), mode);
        if (descriptor < 0) return descriptor;
        auto opened = std::make_shared<DiskFile>(budget_, descriptor, (flags & O_ACCMODE) != O_RDONLY);
        if (opened->describe(status) < 0 || is_special(status)) return -EPERM;
        file = std::move(opened);
        return 0;
    }

    int stat(std::string_view path, FileStatus& status) override {
        struct stat facts {};
        const int result = Entry(trail_, path).apply([&](int folder, const char* name) {
            return fstatat(folder, name, &facts, AT_SYMLINK_NOFOLLOW);
        });
        status = to_status(facts);
        return result;
    }

    int list(std::string_view path, std::vector<std::string>& names) override {
        const int descriptor = open_descriptor(path, O_RDONLY | O_DIRECTORY, 0);
        if (descriptor < 0) return descriptor;
        DIR* folder = fdopendir(descriptor);
        if (folder == nullptr) {
            close(descriptor);
            return -ENOMEM;
        }
        while (const dirent* entry = readdir(folder)) {
            const std::string_view name = entry->d_name;
            if (name != "." && name != "..") names.emplace_back(name);
        }
        closedir(folder);
        return 0;
    }

    int make_folder(std::string_view path, uint32_t mode) override {
        return Entry(trail_, path).apply([&](int folder, const char* name) {
            return mkdirat(folder, name, mode & kPermissionBits);
        });
    }

    int remove(std::string_view path, bool is_folder) override {
        const Entry entry(trail_, path);
        trail_.doubt();  // since a folder that it holds may be the one to go
        return entry.apply(
            [&](int folder, const char* name) { return unlinkat(folder, name, is_folder ? AT_REMOVEDIR : 0); });
    }

    int rename(std::string_view from, std::string_view to) override {
        FolderTrail other_trail(root_);
        const Entry source(trail_, from);
        trail_.doubt();
        return source.apply([&](int old_folder, const char* old_name) {
            const int result = Entry(other_trail, to).apply([&](int folder, const char* name) {
                return renameat(old_folder, old_name, folder, name);
            });
            errno = -result;
            return result;
        });
    }

    int read_link(std::string_view path, Path& target) override {
        char text[Path::kLongest];
        const int size = Entry(trail_, path).apply([&](int folder, const char* name) {
            return readlinkat(folder, name, text, sizeof(text));
        });
        if (size < 0) return size;
        target.assign({text, static_cast<size_t>(size)});
        return 0;
    }

    int change_mode(std::string_view path, uint32_t mode) override {
        return Entry(trail_, path).apply([&](int folder, const char* name) {
            return fchmodat(folder, name, mode & kPermissionBits, AT_SYMLINK_NOFOLLOW);
        });
    }

    int change_times(std::string_view path, int64_t accessed, int64_t modified) override {
        const timespec times[] = {to_timespec(accessed), to_timespec(modified)};
        return Entry(trail_, path).apply([&](int folder, const char* name) {
            return utimensat(folder, name, times, AT_SYMLINK_NOFOLLOW);
        });
    }

private:
    int open_descriptor(std::string_view path, int flags, uint32_t mode) {
        return Entry(trail_, path).apply([&](int folder, const char* name) {
            return openat(folder, name, flags | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, mode & kPermissionBits);
        });
    }

    Budget& budget_;
    int root_;
    FolderTrail trail_;
};

}  // namespace

std::unique_ptr<FileTree> open_disk_tree(Budget& budget, const std::string& folder) {
    const int root = open(folder.c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC);
    return root < 0 ? nullptr : std::make_unique<DiskTree>(budget, root);
}

int describe_descriptor(int descriptor, FileStatus& status) {
    struct stat facts {};
    // The C library's fstat() makes a call that takes a path, which the jail may refuse.
    const auto result = static_cast<int>(checked(syscall(SYS_fstat, descriptor, &facts)));
    status = to_status(facts);
    return result;
}

}  // namespace fathom
