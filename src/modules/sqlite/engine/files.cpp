#include "modules/sqlite/engine/files.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <string_view>

#include "modules/sqlite/engine/engine.h"

namespace fathom::sqlite {
namespace {

constexpr int kLongestPath = 1024;

int64_t with_host(FunctionRef<int64_t(Host&)> work) { return Call::current()->with_host(work); }
int descriptor_of(sqlite3_file* file) { return static_cast<File*>(file)->descriptor; }

// ---- Open files

int close_file(sqlite3_file* file) {
    with_host([&](Host& host) { return host.close(descriptor_of(file)); });
    Call::current()->engine.vm.put_off_cut();
    Call::current()->engine.files.remove(*static_cast<File*>(file));
    return SQLITE_OK;
}

// A sort may do nothing but read and write its files, and is of no use once the run has ended.
bool is_given_up(sqlite3_file* file) {
    return static_cast<File*>(file)->is_temporary && Call::current()->has_run_ended();
}

int read_from(sqlite3_file* file, void* memory, int size, sqlite3_int64 offset) {
    if (is_given_up(file)) return SQLITE_IOERR_READ;
    std::span<uint8_t> rest(static_cast<uint8_t*>(memory), static_cast<size_t>(size));
    const int64_t result = with_host([&](Host& host) {
        int64_t count = host.seek(descriptor_of(file), offset, SEEK_SET);
        while (count >= 0 && !rest.empty() && (count = host.read(descriptor_of(file), rest)) > 0) {
            rest = rest.subspan(static_cast<size_t>(count));
        }
        return count;
    });
    if (result < 0) return SQLITE_IOERR_READ;
    std::fill(rest.begin(), rest.end(), 0);
    return rest.empty() ? SQLITE_OK : SQLITE_IOERR_SHORT_READ;
}

int write_to(sqlite3_file* file, const void* memory, int size, sqlite3_int64 offset) {
    if (is_given_up(file)) return SQLITE_IOERR_WRITE;
    const int64_t result = with_host([&](Host& host) {
        const int descriptor = descriptor_of(file);
        int64_t outcome = host.seek(descriptor, offset, SEEK_SET);
        if (outcome >= 0)
            outcome = host.write(descriptor, {static_cast<const char*>(memory), static_cast<size_t>(size)});
        // SQLite must hear of a failure before it relies on the write.
        return outcome < 0 ? outcome : host.flush(descriptor);
    });
    if (result >= 0) return SQLITE_OK;
    return result == -ENOSPC ? SQLITE_FULL : SQLITE_IOERR_WRITE;
}

int truncate_file(sqlite3_file* file, sqlite3_int64 size) {
    const int64_t result = with_host([&](Host& host) { return host.truncate(descriptor_of(file), size); });
    return result < 0 ? SQLITE_IOERR_TRUNCATE : SQLITE_OK;
}

int measure_file(sqlite3_file* file, sqlite3_int64* size) {
    FileStatus status;
    const int64_t result = with_host([&](Host& host) { return host.describe(descriptor_of(file), status); });
    *size = status.size;
    return result < 0 ? SQLITE_IOERR_FSTAT : SQLITE_OK;
}

constexpr sqlite3_io_methods kFileMethods = {
    .iVersion = 2,
    .xClose = close_file,
    .xRead = read_from,
    .xWrite = write_to,
    .xTruncate = truncate_file,
    .xSync = [](sqlite3_file* /*file*/, int /*flags*/) { return SQLITE_OK; },
    .xFileSize = measure_file,
    .xLock = lock_file,
    .xUnlock = unlock_file,
    .xCheckReservedLock = check_reserved_lock,
    .xFileControl = [](sqlite3_file* /*file*/, int /*operation*/, void* /*argument*/) { return SQLITE_NOTFOUND; },
    .xSectorSize = [](sqlite3_file* /*file*/) { return 4096; },
    .xDeviceCharacteristics = [](sqlite3_file* /*file*/) { return SQLITE_IOCAP_POWERSAFE_OVERWRITE; },
    .xShmMap = map_index,
    .xShmLock = lock_index,
    .xShmBarrier = [](sqlite3_file* /*file*/) {},
    .xShmUnmap = unmap_index,
    .xFetch = nullptr,
    .xUnfetch = nullptr,
};

// ---- Paths

int open_nameless(Host& host) {
    char path[] = "/tmp/sqlite-................";
    make_secret_name(host, std::span(path).last(17));
    const int descriptor = host.open(path, O_RDWR | O_CREAT | O_EXCL, 0600, Purpose::Program);
    if (descriptor >= 0) host.remove(path, false);
    return descriptor;
}

// It takes away the flag for writing if it must settle for less.
int open_named(Host& host, const char* path, int& flags) {
    if ((flags & SQLITE_OPEN_READWRITE) != 0) {
        const int creation =
            ((flags & SQLITE_OPEN_CREATE) != 0 ? O_CREAT : 0) | ((flags & SQLITE_OPEN_EXCLUSIVE) != 0 ? O_EXCL : 0);
        const int descriptor = host.open(path, O_RDWR | creation, 0644, Purpose::Program);
        if (descriptor >= 0 || descriptor == -EISDIR || (creation & O_EXCL) != 0) return descriptor;
        flags = (flags & ~(SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE)) | SQLITE_OPEN_READONLY;
    }
    return host.open(path, O_RDONLY, 0, Purpose::Program);
}

int open_file(sqlite3_vfs* /*files*/, const char* path, sqlite3_file* place, int flags, int* final_flags) {
    File& file = *static_cast<File*>(place);
    file = {};
    FileStatus status;
    const int64_t opened = with_host([&](Host& host) {
        const int descriptor = path != nullptr ? open_named(host, path, flags) : open_nameless(host);
        if (descriptor < 0 || (host.describe(descriptor, status) == 0 && status.is_regular())) return descriptor;
        host.close(descriptor);
        return -EINVAL;
    });
    if (opened < 0) return SQLITE_CANTOPEN;
    Call& call = *Call::current();
    file.pMethods = &kFileMethods;
    file.descriptor = static_cast<int>(opened);
    file.opener = call.handle.number;
    file.is_temporary = (flags & (SQLITE_OPEN_TEMP_JOURNAL | SQLITE_OPEN_TRANSIENT_DB)) != 0;
    call.engine.vm.put_off_cut();
    call.engine.files.add(file, {status.device, status.inode});
    if (final_flags != nullptr) *final_flags = flags;
    return SQLITE_OK;
}

int delete_file(sqlite3_vfs* /*files*/, const char* path, int /*syncs_folder*/) {
    const int64_t result = with_host([&](Host& host) { return host.remove(path, false); });
    if (result >= 0) return SQLITE_OK;
    return result == -ENOENT ? SQLITE_IOERR_DELETE_NOENT : SQLITE_IOERR_DELETE;
}

int check_access(sqlite3_vfs* /*files*/, const char* path, int question, int* answer) {
    FileStatus status;
    const int64_t result = with_host([&](Host& host) {
        return question == SQLITE_ACCESS_EXISTS ? host.stat(path, true, status, Purpose::Program)
                                                : host.access(path, R_OK | W_OK);
    });
    // An empty journal counts as none.
    *answer = result == 0 && (!status.is_regular() || status.size != 0) ? 1 : 0;
    return result == -EINTR ? SQLITE_IOERR_ACCESS : SQLITE_OK;
}

int complete_path(sqlite3_vfs* /*files*/, const char* given, int room, char* whole) {
    const int64_t result = with_host([&](Host& host) {
        const std::string_view path = given;
        const std::string_view folder = path.starts_with('/') ? "" : host.working_folder();
        if (folder.size() + path.size() + 2 > static_cast<size_t>(room)) return -ENAMETOOLONG;
        char* end = std::copy(folder.begin(), folder.end(), whole);
        if (folder.size() > 1) *end++ = '/';
        *std::copy(path.begin(), path.end(), end) = '\0';
        return 0;
    });
    return result < 0 ? SQLITE_CANTOPEN : SQLITE_OK;
}

// ---- Chance and time

int fill_randomly(sqlite3_vfs* /*files*/, int size, char* bytes) {
    std::memset(bytes, 0, static_cast<size_t>(size));
    with_host([&](Host& host) {
        host.fill_with_entropy({reinterpret_cast<uint8_t*>(bytes), static_cast<size_t>(size)});
        return 0;
    });
    return size;
}

int sleep_for(sqlite3_vfs* /*files*/, int microseconds) {
    wait_for_lock(*Call::current(), static_cast<uint64_t>(microseconds) * 1000);
    return microseconds;
}

// In milliseconds since the first Julian day.
int tell_time(sqlite3_vfs* /*files*/, sqlite3_int64* time) {
    constexpr int64_t kUnixEpoch = 210'866'760'000'000;
    *time = kUnixEpoch + with_host([](Host& host) { return host.now(Clock::Real); }) / 1'000'000;
    return SQLITE_OK;
}

}  // namespace

sqlite3_vfs describe_file_system(const char* name) {
    sqlite3_vfs files = {};
    files.iVersion = 2;
    files.szOsFile = sizeof(File);
    files.mxPathname = kLongestPath;
    files.zName = name;
    files.xOpen = open_file;
    files.xDelete = delete_file;
    files.xAccess = check_access;
    files.xFullPathname = complete_path;
    files.xRandomness = fill_randomly;
    files.xSleep = sleep_for;
    files.xGetLastError = [](sqlite3_vfs* /*files*/, int /*room*/, char* /*message*/) { return 0; };
    files.xCurrentTimeInt64 = tell_time;
    return files;
}

Files::Files(const Name& name) : name_(name), file_system_(describe_file_system(name_.data())) {
    sqlite3_vfs_register(&file_system_, 0);
}

Files::~Files() { sqlite3_vfs_unregister(&file_system_); }

void Files::add(File& file, Node::Identity identity) {
    file.node = &nodes_[identity];
    file.node->identity = identity;
    file.node->users.push_back(&file);
}

void Files::remove(File& file) {
    unmap_index(&file, 0);
    std::erase(file.node->users, &file);
    if (file.node->users.empty()) nodes_.erase(Node::Identity(file.node->identity));
}

void Files::abandon(Host& host, uint64_t opener) {
    std::vector<File*> lost;
    for (const auto& [identity, node] : nodes_) {
        for (File* file : node.users) {
            if (file->opener == opener) lost.push_back(file);
        }
    }
    for (File* file : lost) {
        host.close(file->descriptor);
        remove(*file);
    }
}

}  // namespace fathom::sqlite
