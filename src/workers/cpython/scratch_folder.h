// The folder in which a CPython's trials work, one after another. A trial may have left anything in it, so no link is
// ever followed.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "machine/descriptor.h"
#include "sandbox/trial.h"

namespace fathom {

class ScratchFolder {
public:
    // One that is a file system of its own, and lasts as long as its namespace. What is mounted in it stays.
    explicit ScratchFolder(Descriptor mounted);
    // A new one among the machine's temporary files, which lasts as long as this object. Throws UsageError.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    // Empty if it is mounted.
    const std::string& path() const { return path_; }
    bool is_mounted() const { return path_.empty(); }
    // In bytes. It may be called while a trial runs.
    size_t measure() const;

    // Throws BadRecord.
    void place(const NamedFile& file) const;
    // Nothing if there is no such plain file. It gives up after `most` bytes and one more.
    std::optional<std::string> fetch(const std::string& name, size_t most) const;
    // False if something is left.
    bool empty_out() const;

private:
    Descriptor open_file(std::string_view name, int flags) const;
    bool dissolve(const std::string& name, size_t& moved_count) const;

    std::string path_;
    Descriptor folder_;
    std::set<std::string> mount_points_;
};

// The rest of a plain file, or its next `most` bytes. Nothing if it is of another kind.
std::optional<std::string> read_plain_file(const Descriptor& file, size_t most);

}  // namespace fathom
