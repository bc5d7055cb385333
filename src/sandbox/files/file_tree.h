// The two interfaces behind the Host's files: an open file, and a tree of folders. Errors are negated errno values.
#pragma once

#include <fcntl.h>
#include <poll.h>

#include <cerrno>
#include <ctime>
#include <memory>
#include <string>
#include <vector>

#include "base/budget.h"
#include "runtime/host.h"
#include "sandbox/files/path.h"
#include "sandbox/host_tape.h"

namespace fathom {

inline int64_t to_nanoseconds(const timespec& time) {
    return static_cast<int64_t>(static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 +
                                static_cast<uint64_t>(time.tv_nsec));
}

// The result of a system call, with its error in place of -1.
template <class Number>
Number checked(Number result) {
    return result < 0 ? -errno : result;
}

// Whether open() needs the right to write, with these flags.
inline bool changes_file(int flags) { return (flags & O_ACCMODE) != O_RDONLY || (flags & (O_CREAT | O_TRUNC)) != 0; }

// The defaults are those of a pipe that is open for nothing.
class OpenFile {
public:
    virtual ~OpenFile() = default;

    virtual int64_t read(std::span<uint8_t> /*bytes*/) { return -EBADF; }
    virtual int write(std::string_view /*bytes*/) { return -EBADF; }
    // Delivers what write() has held back, and keeps any error for the next write() or flush().
    virtual void settle() {}
    virtual int flush() { return 0; }
    virtual int64_t seek(int64_t /*offset*/, int /*whence*/) { return -ESPIPE; }
    virtual int truncate(int64_t /*size*/) { return -EINVAL; }
    virtual int describe(FileStatus& status) = 0;
    virtual bool is_terminal() { return false; }
    virtual int stop_sending() { return -ENOTSOCK; }
    virtual int readiness() const { return POLLIN | POLLOUT; }

    bool is_channel = false;
    bool is_blocking = true;
};

// Paths are relative to the tree's root, which is the empty path, and have no "." or "..". No call follows a link.
class FileTree {
public:
    virtual ~FileTree() = default;

    // The calls that follow serve one request of the program, and may share what they find of the folders on a path.
    virtual void begin_operation() {}

    virtual int open(std::string_view path, int flags, uint32_t mode, std::shared_ptr<OpenFile>& file) = 0;
    virtual int stat(std::string_view path, FileStatus& status) = 0;
    virtual int list(std::string_view path, std::vector<std::string>& names) = 0;
    virtual int make_folder(std::string_view path, uint32_t mode) = 0;
    virtual int remove(std::string_view path, bool is_folder) = 0;
    virtual int rename(std::string_view from, std::string_view to) = 0;
    virtual int read_link(std::string_view path, Path& target) = 0;
    virtual int change_mode(std::string_view path, uint32_t mode) = 0;
    virtual int change_times(std::string_view path, int64_t accessed, int64_t modified) = 0;
};

class GrantedFolder;

std::unique_ptr<FileTree> make_disk_tree(Budget& budget, std::unique_ptr<GrantedFolder> folder);
// An empty tree whose contents are charged to the budget.
std::unique_ptr<FileTree> make_memory_tree(Budget& budget, HostTape* tape = nullptr);

// fstat() of one of the process's own descriptors.
int describe_descriptor(int descriptor, FileStatus& status);

}  // namespace fathom
