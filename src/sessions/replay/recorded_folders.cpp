#include "sessions/replay/recorded_folders.h"

#include <unistd.h>

#include <algorithm>

namespace fathom {
namespace {

// As a dump names them.
enum Action : char {
    kOpen = 'o',
    kStat = 's',
    kList = 'l',
    kReadLink = 'k',
    kChange = 'c',
    kRead = 'r',
    kWrite = 'w',
    kFlush = 'f',
    kSeek = 'p',
    kDescribe = 'd',
};

// About what a name takes on a disk.
constexpr uint64_t kBytesPerEntry = 4096;
constexpr std::string_view kAccessNames[] = {"import", "read", "write"};

void transfer(FileStatus& status, const auto& number) {
    const auto all = [&](auto&... fields) { (number(fields), ...); };
    all(status.mode, status.inode, status.device, status.links, status.size, status.accessed, status.modified,
        status.changed);
}

}  // namespace

// After a replay it is opened again by its path, when it is first used.
class RecordedFolders::File final : public OpenFile {
public:
    File(RecordedFolders& folders, std::string_view path, int flags, std::shared_ptr<OpenFile> live)
        : folders_(folders), path_(path), flags_(flags), live_(std::move(live)) {}

    int64_t read(std::span<uint8_t> bytes) override {
        const int64_t result = folders_.ask(kRead, path_, [&] {
            const int64_t count = reopen() ? live_->read(bytes) : -ESTALE;
            if (count > 0) folders_.answer_.assign(bytes.begin(), bytes.begin() + count);
            return count;
        });
        if (folders_.answer_.size() > bytes.size()) folders_.recorder_.diverge("read a file in other pieces");
        if (folders_.recorder_.is_replaying) std::ranges::copy(folders_.answer_, bytes.begin());
        position_ += std::ssize(folders_.answer_);
        return result < 0 ? result : std::ssize(folders_.answer_);
    }

    int write(std::string_view bytes) override {
        const int result = folders_.ask_to_grow(kWrite, path_, bytes.size(), [&] {
            return error_ != 0 ? std::exchange(error_, 0) : reopen() ? live_->write(bytes) : -ESTALE;
        });
        if (result == 0) position_ += std::ssize(bytes);
        return result;
    }

    void settle() override {
        if (live_ != nullptr && (flags_ & O_ACCMODE) != O_RDONLY && error_ == 0) error_ = live_->flush();
    }

    int flush() override {
        if ((flags_ & O_ACCMODE) == O_RDONLY) return 0;
        return static_cast<int>(folders_.ask(kFlush, path_, [&] { return settle(), std::exchange(error_, 0); }));
    }

    int64_t seek(int64_t offset, int whence) override {
        const int64_t result =
            folders_.ask(kSeek, path_, [&] { return reopen() ? live_->seek(offset, whence) : -ESTALE; });
        return result < 0 ? result : position_ = result;
    }

    int truncate(int64_t size) override {
        FileStatus status;
        if (const int result = describe(status); result < 0) return result;
        const uint64_t growth =
            size > status.size ? static_cast<uint64_t>(size) - static_cast<uint64_t>(status.size) : 0;
        return folders_.ask_to_grow(kChange, path_, growth, [&] { return live_->truncate(size); });
    }

    int describe(FileStatus& status) override {
        return folders_.ask_for_status(kDescribe, path_, status,
                                       [&] { return reopen() ? live_->describe(status) : -ESTALE; });
    }

private:
    bool reopen() {
        if (live_ != nullptr) return true;
        const FileSystem::Mount* const mount =
            folders_.find_live(path_, changes_file(flags_) ? Access::Write : Access::Import);
        if (mount == nullptr) return false;
        mount->tree->begin_operation();
        if (mount->tree->open(relative_to(path_, mount->root), flags_, 0, live_) < 0) return false;
        (flags_ & O_APPEND) != 0 ? live_->seek(0, SEEK_END) : live_->seek(position_, SEEK_SET);
        return true;
    }

    RecordedFolders& folders_;
    std::string path_;
    int flags_;
    int64_t position_ = 0;
    int error_ = 0;  // of a write that was held back
    std::shared_ptr<OpenFile> live_;
};

class RecordedFolders::Tree final : public FileTree {
public:
    // `live` is null only for a replay.
    Tree(RecordedFolders& folders, std::string_view root, FileTree* live)
        : folders_(folders), root_(root), live_(live) {}

    void begin_operation() override { has_begun_operation_ = false; }

    int open(std::string_view path, int flags, uint32_t mode, std::shared_ptr<OpenFile>& file) override {
        FileStatus status;
        const bool is_new = (flags & O_CREAT) != 0 && stat(path, status) < 0;
        const int result = folders_.ask_to_grow(kOpen, whole(path), is_new ? kBytesPerEntry : 0,
                                                [&] { return live().open(path, flags, mode, file); });
        if (result == 0)
            file =
                std::make_shared<File>(folders_, whole(path), flags & ~(O_CREAT | O_EXCL | O_TRUNC), std::move(file));
        return result;
    }

    int stat(std::string_view path, FileStatus& status) override {
        return folders_.ask_for_status(kStat, whole(path), status, [&] { return live().stat(path, status); });
    }

    int list(std::string_view path, std::vector<std::string>& names) override {
        std::string& answer = folders_.answer_;
        const int64_t result = folders_.ask(kList, whole(path), [&] {
            const int listed = live().list(path, names);
            for (const std::string& name : names) (answer += name) += '/';
            return listed;
        });
        for (std::string_view rest = answer; folders_.recorder_.is_replaying && !rest.empty();) {
            rest.remove_prefix(std::min(names.emplace_back(first_component(rest)).size() + 1, rest.size()));
        }
        return static_cast<int>(result);
    }

    int read_link(std::string_view path, Path& target) override {
        const int64_t result = folders_.ask(kReadLink, whole(path), [&] {
            const int read = live().read_link(path, target);
            folders_.answer_ = target.view();
            return read;
        });
        target.assign(folders_.answer_);
        return static_cast<int>(result);
    }

    int make_folder(std::string_view path, uint32_t mode) override {
        return folders_.ask_to_grow(kChange, whole(path), kBytesPerEntry,
                                    [&] { return live().make_folder(path, mode); });
    }
    int remove(std::string_view path, bool is_folder) override {
        return change(path, [&] { return live().remove(path, is_folder); });
    }
    int rename(std::string_view from, std::string_view to) override {
        return change(from, [&] { return live().rename(from, to); });
    }
    int change_mode(std::string_view path, uint32_t mode) override {
        return change(path, [&] { return live().change_mode(path, mode); });
    }
    int change_times(std::string_view path, int64_t accessed, int64_t modified) override {
        return change(path, [&] { return live().change_times(path, accessed, modified); });
    }

private:
    FileTree& live() {
        if (!std::exchange(has_begun_operation_, true)) live_->begin_operation();
        return *live_;
    }

    std::string_view whole(std::string_view path) {
        whole_ = root_;
        if (!path.empty() && root_ != "/") whole_ += '/';
        return whole_ += path;
    }

    int change(std::string_view path, FunctionRef<int64_t()> call) {
        return folders_.ask_to_grow(kChange, whole(path), 0, call);
    }

    RecordedFolders& folders_;
    std::string root_;
    FileTree* live_;
    bool has_begun_operation_ = false;
    std::string whole_;
};

void RecordedFolders::describe(WireWriter& writer) const {
    std::vector<std::string> words;
    for (const FileSystem::Mount& mount : live_) {
        words.insert(words.end(),
                     {mount.root, mount.alias, std::string(kAccessNames[static_cast<size_t>(mount.access)])});
    }
    writer.texts(words);
}

void RecordedFolders::mount(FileSystem& files, WireReader& reader) {
    const std::vector<std::string> words = reader.texts();
    std::vector<FileSystem::Mount> mounts;
    for (size_t index = 0; index + 3 <= words.size(); index += 3) {
        const std::string& root = words[index];
        const auto access = static_cast<Access>((std::ranges::find(kAccessNames, words[index + 2]) - kAccessNames) %
                                                std::ssize(kAccessNames));
        FileTree* const live = recorder_.is_replaying ? nullptr : live_[index / 3].tree.get();
        mounts.push_back({root, words[index + 1], access, std::make_unique<Tree>(*this, root, live)});
    }
    files.exchange_mounts(std::move(mounts));
}

const FileSystem::Mount* RecordedFolders::find_live(std::string_view path, Access access) const {
    // The path may be from a dump, and a tree takes it on trust.
    for (std::string_view rest = path; !rest.empty();) {
        const std::string_view name = first_component(rest);
        if (name == "." || name == "..") return nullptr;
        rest.remove_prefix(std::min(name.size() + 1, rest.size()));
    }
    const Access needed = path.ends_with(".py") ? access : std::max(access, Access::Read);
    const auto found = std::ranges::find_if(
        live_, [&](const FileSystem::Mount& mount) { return mount.access >= needed && is_within(path, mount.root); });
    return found != live_.end() ? &*found : nullptr;
}

int64_t RecordedFolders::ask(char action, std::string_view path, FunctionRef<int64_t()> call) {
    budget_.guard_stack();
    ((key_ = static_cast<char>(Subject::Folder)) += action) += path;
    answer_.clear();
    // Most writes succeed, and how many there are is up to the library.
    const bool is_quiet = action == kWrite || action == kFlush;
    if (!recorder_.is_replaying) {
        const int64_t result = call();
        body_.clear();
        put_number(body_, static_cast<uint64_t>(result));
        if (result != 0 || !is_quiet) recorder_.record(key_, body_ += answer_);
        return result;
    }
    // Another release of the library may look for other modules.
    const bool is_search = action == kStat || action == kList;
    std::optional<std::string_view> body = is_search ? recorder_.journal.recall(recorder_.progress(), key_)
                                                     : recorder_.journal.take(recorder_.progress(), key_);
    if (!body && (is_search || is_quiet)) return is_search ? -ENOENT : 0;
    if (!body) recorder_.diverge("used a granted file that the session had not");
    const auto result = static_cast<int64_t>(take_number(*body).value_or(0));
    answer_ = *body;
    constexpr int64_t kLastError = 4095;
    if (result < -kLastError || (result > 0 && action != kRead && action != kSeek))
        recorder_.diverge("met a damaged entry");
    return result;
}

int RecordedFolders::ask_for_status(char action, std::string_view path, FileStatus& status, FunctionRef<int()> call) {
    const int64_t result = ask(action, path, [&] {
        const int described = call();
        if (described == 0) transfer(status, [&](auto field) { put_number(answer_, static_cast<uint64_t>(field)); });
        return described;
    });
    std::string_view rest = answer_;
    transfer(status, [&]<class Number>(Number& field) { field = static_cast<Number>(take_number(rest).value_or(0)); });
    return static_cast<int>(result);
}

int RecordedFolders::ask_to_grow(char action, std::string_view path, uint64_t bytes, FunctionRef<int64_t()> call) {
    const uint64_t total = saturating_add(written_, bytes);
    // What the caller writes is neither counted nor recorded, so a replay comes to the same total.
    if (bytes != 0 && total > write_limit && !recorder_.is_muted) return -EDQUOT;
    const int64_t result = ask(action, path, call);
    if (result == 0 && !recorder_.is_muted) written_ = total;
    return static_cast<int>(result);
}

}  // namespace fathom
