// Everything that a program can reach outside its heap. What the host does not grant is absent.
//
// The calls follow POSIX, and take its flags. One that fails returns a negated errno value, or one of the errors
// below, for raise_host_error(). Paths are bytes. Any call may poll or charge memory, and so end the run;
// none runs Python code. A callback may allocate, but must not call the Host.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/function_ref.h"
#include "runtime/object.h"

namespace fathom {

// Errors beyond errno's: the path lies outside the folders that the program may read, or write.
inline constexpr int kReadRefused = 4096;   // FileNotFoundError, as are all paths that it cannot see
inline constexpr int kWriteRefused = 4097;  // PermissionError
inline constexpr int kWriteUnseen = 4098;   // FileNotFoundError: it cannot even see the folder

inline constexpr int kStandardInput = 0;
inline constexpr int kStandardOutput = 1;
inline constexpr int kStandardError = 2;

// Import sees more folders than the program does. A source file that it has opened is readable from then on.
enum class Purpose : uint8_t { Program, Import };

enum class Clock : uint8_t { Real, Monotonic, Processor };

struct FileStatus {
    uint32_t mode = 0;
    uint64_t inode = 0;
    uint64_t device = 0;
    uint64_t links = 1;
    int64_t size = 0;
    // In nanoseconds since the epoch.
    int64_t accessed = 0;
    int64_t modified = 0;
    int64_t changed = 0;

    bool is_folder() const { return (mode & 0170000) == 0040000; }
    bool is_regular() const { return (mode & 0170000) == 0100000; }
    bool is_link() const { return (mode & 0170000) == 0120000; }
};

// Something that a program asked for, and that Fathom lacks or refuses.
struct Lack {
    std::string_view sentence;  // empty if it may as well be the program's mistake
    // What a CPython must have, to do better: an import statement, or kAnyCPython. Empty if its jail refuses this too.
    std::string_view need = {};
    std::string_view module = {};
    bool needs_newer_python = false;  // than the version that Fathom is
};

inline constexpr std::string_view kAnyCPython = "cpython";
inline constexpr Lack kNewerSyntax{{}, kAnyCPython, {}, true};

class Host {
public:
    using TextVisitor = FunctionRef<void(std::string_view)>;

    // ---- Descriptors

    virtual int open(std::string_view path, int flags, uint32_t mode, Purpose purpose) = 0;
    virtual int close(int descriptor) = 0;
    // To the lowest free descriptor if `target` is negative.
    virtual int duplicate(int descriptor, int target) = 0;
    virtual int64_t read(int descriptor, std::span<uint8_t> bytes) = 0;
    // Takes all the bytes, or fails. The host may keep them for a while, but delivers them before anything can tell,
    // however the run ends. So a failure may be that of an earlier write.
    virtual int write(int descriptor, std::string_view bytes) = 0;
    virtual int flush(int descriptor) = 0;
    virtual int64_t seek(int descriptor, int64_t offset, int whence) = 0;
    virtual int truncate(int descriptor, int64_t size) = 0;
    virtual int describe(int descriptor, FileStatus& status) = 0;
    virtual bool is_terminal(int descriptor) = 0;

    // ---- Channels: pipes and pairs of sockets, whose ends both belong to the program. No call waits for one:
    // read() and write() fail with EAGAIN instead, and the caller lets another thread run.

    // Unless it is two-way, the first end reads and the second writes.
    virtual int make_channel(bool is_two_way, std::span<int, 2> descriptors) = 0;
    virtual bool is_channel(int descriptor) = 0;
    // The other end then reads to its end.
    virtual int stop_sending(int descriptor) = 0;
    // As poll() reports it. A file is always ready. It neither polls nor charges.
    virtual int readiness(int descriptor) = 0;
    // Whether the program wants to wait for it: 1 or 0, before any change.
    virtual int exchange_blocking(int descriptor, std::optional<bool> is_blocking) = 0;

    // ---- Paths

    virtual int stat(std::string_view path, bool follow_links, FileStatus& status, Purpose purpose) = 0;
    // `mode` is made of R_OK, W_OK and X_OK.
    virtual int access(std::string_view path, int mode) = 0;
    // Visits the names in a folder, in sorted order, without "." and "..".
    virtual int list_folder(std::string_view path, TextVisitor visit, Purpose purpose) = 0;
    virtual int make_folder(std::string_view path, uint32_t mode) = 0;
    virtual int remove(std::string_view path, bool is_folder) = 0;
    virtual int rename(std::string_view from, std::string_view to) = 0;
    virtual int read_link(std::string_view path, TextVisitor visit) = 0;
    virtual int change_mode(std::string_view path, uint32_t mode) = 0;
    virtual int change_times(std::string_view path, int64_t accessed, int64_t modified) = 0;
    // Absolute. The view is valid until the folder changes.
    virtual std::string_view working_folder() = 0;
    virtual int change_folder(std::string_view path) = 0;

    // ---- The rest

    // Visits each "NAME=VALUE".
    virtual void for_each_variable(TextVisitor visit) = 0;
    // In nanoseconds.
    virtual int64_t now(Clock clock) = 0;
    virtual void fill_with_entropy(std::span<uint8_t> bytes) = 0;
    // What `random` starts from when the program gives no seed. Without one, it uses entropy.
    virtual std::optional<uint64_t> random_seed() = 0;
    // It may end the run, so that another engine can take it over.
    virtual void note_lack(const Lack& lack) = 0;
    // Of a need that the program's source shows, before it has begun.
    virtual void foresee_need(std::string_view need) = 0;
    // The program has tried to fool its test, which therefore fails.
    virtual void accuse(std::string_view sentence) = 0;
    // Ends the run at once, as os._exit() does.
    [[noreturn]] virtual void exit(int code) = 0;

protected:
    ~Host() = default;
};

// Raises the OSError for a negative result of a Host call. The names may be empty.
Raised raise_host_error(Vm& vm, int64_t result, Value filename = {}, Value second_filename = {});

struct Bytes;
// The rest of an open file. It returns a Host's error in `result`, or zero, and raises nothing.
Bytes* read_to_end(Vm& vm, int descriptor, int& result);
// The same for a whole file, which it opens and closes. Null on failure.
Bytes* read_file(Vm& vm, std::string_view path, Purpose purpose, int& result);

}  // namespace fathom
