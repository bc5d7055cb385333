// A session's granted folders. What they answer is recorded, and a replay touches none of them. Writing has a quota.
#pragma once

#include "sandbox/files/file_system.h"
#include "sessions/replay/recorder.h"
#include "sessions/wire_format.h"

namespace fathom {

class RecordedFolders {
public:
    RecordedFolders(Budget& budget, Recorder& recorder) : budget_(budget), recorder_(recorder) {}

    // Takes the real folders out of a new file system.
    void take_over(FileSystem& files) { live_ = files.exchange_mounts({}); }
    // Where the real ones lie, as a list for mount().
    void describe(WireWriter& writer) const;
    // In a replay they need not be real, so a dump grants nothing.
    void mount(FileSystem& files, WireReader& reader);

    uint64_t write_limit = kUnlimited;

private:
    class File;
    class Tree;

    // The result of a call, with the bytes that it has left in answer_.
    int64_t ask(char action, std::string_view path, FunctionRef<int64_t()> call);
    int ask_for_status(char action, std::string_view path, FileStatus& status, FunctionRef<int()> call);
    // The same for one that takes up more of the quota.
    int ask_to_grow(char action, std::string_view path, uint64_t bytes, FunctionRef<int64_t()> call);
    const FileSystem::Mount* find_live(std::string_view path, Access access) const;

    Budget& budget_;
    Recorder& recorder_;
    std::vector<FileSystem::Mount> live_;
    uint64_t written_ = 0;
    // Members, since a stop may drop the stack.
    std::string key_;
    std::string answer_;
    std::string body_;
};

}  // namespace fathom
