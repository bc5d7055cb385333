// https://docs.python.org/3.15/library/os.html#files-and-directories
#include <fcntl.h>

#include <cmath>
#include <utility>

#include "builtins/types/struct_sequence.h"
#include "modules/posix/posix.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::posix {
namespace {

constexpr int64_t kSecond = 1'000'000'000;

constexpr std::string_view kStatFields[] = {
    "st_mode",    "st_ino",    "st_dev",   "st_nlink", "st_uid",   "st_gid",      "st_size",     "",
    "",           "",          "st_atime", "st_mtime", "st_ctime", "st_atime_ns", "st_mtime_ns", "st_ctime_ns",
    "st_blksize", "st_blocks", "st_rdev",
};
constinit const StructSequenceSpec kStatResult = describe_struct_sequence("os.stat_result", kStatFields, 10);

Result<Tuple*> stat(Vm& vm, Value path, Value folder, bool follow_links) {
    if (path.is_bool()) TRY(warn(vm, RuntimeWarning, vm.name("bool is used as a file descriptor")));
    if (is_int(path)) return describe_descriptor(vm, TRY(c_int_argument(vm, path)));
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, follow_links ? "stat" : "lstat"));
    FileStatus status;
    TRY(succeeded(vm, vm.host().stat(argument.bytes, follow_links, status, Purpose::Program), argument.object));
    return make_stat_result(vm, status);
}

Result<Tuple*> stat_link(Vm& vm, Value path, Value folder) { return stat(vm, path, folder, false); }

Result<bool> access(Vm& vm, Value path, CInt mode, Value folder, bool /*effective_ids*/, bool /*follow_links*/) {
    return vm.host().access(TRY(path_argument_at(vm, folder, path, "access")).bytes, mode) == 0;
}

Status make_folder(Vm& vm, Value path, CInt mode, Value folder) {
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, "mkdir"));
    const uint32_t rights = static_cast<uint32_t>(mode) & ~creation_mask(vm);
    TRY(succeeded(vm, vm.host().make_folder(argument.bytes, rights), argument.object));
    if ((rights & kUsualCreationMask) != 0) vm.host().change_mode(argument.bytes, rights);
    return {};
}

template <FixedText Name>
Status remove(Vm& vm, Value path, Value folder) {
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, Name.view()));
    return succeeded(vm, vm.host().remove(argument.bytes, Name.view() == "rmdir"), argument.object);
}

template <FixedText Name>
Status rename(Vm& vm, Value from, Value to, Value from_folder, Value to_folder) {
    const PathArgument source = TRY(path_argument_at(vm, from_folder, from, Name.view(), "src"));
    const PathArgument target = TRY(path_argument_at(vm, to_folder, to, Name.view(), "dst"));
    return succeeded(vm, vm.host().rename(source.bytes, target.bytes), source.object, target.object);
}

Result<Value> read_link(Vm& vm, Value path, Value folder) {
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, "readlink"));
    Bytes* target = nullptr;
    const auto keep = [&](std::string_view text) { target = Bytes::create(vm, text); };
    TRY(succeeded(vm, vm.host().read_link(argument.bytes, keep), argument.object));
    return argument.same_type(vm, target->view());
}

Status require_following(Vm& vm, std::string_view function, bool follow_links) {
    if (follow_links) return {};
    return vm.raise(NotImplementedError, "{}: follow_symlinks unavailable on this platform", function);
}

Status change_mode(Vm& vm, Value path, CInt mode, Value folder, bool follow_links) {
    TRY(require_following(vm, "chmod", follow_links));
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, "chmod"));
    return succeeded(vm, vm.host().change_mode(argument.bytes, static_cast<uint32_t>(mode)), argument.object);
}

Result<int64_t> seconds_to_nanoseconds(Vm& vm, Value seconds) {
    const double number = TRY(to_double(vm, seconds));
    if (!(std::fabs(number) < 9e9)) return vm.raise(OverflowError, "timestamp out of range for platform time_t");
    const double whole = std::floor(number);
    return static_cast<int64_t>(whole) * kSecond + static_cast<int64_t>((number - whole) * kSecond);
}

Status change_times(Vm& vm, Value path, Value seconds, Value nanoseconds, Value folder, bool follow_links) {
    TRY(require_following(vm, "utime", follow_links));
    const PathArgument argument = TRY(path_argument_at(vm, folder, path, "utime"));
    if (!seconds.is_none() && nanoseconds) {
        return vm.raise(ValueError, "utime: you may specify either 'times' or 'ns' but not both");
    }
    const int64_t now = vm.host().now(Clock::Real);
    int64_t times[] = {now, now};
    if (const Value pair = nanoseconds ? nanoseconds : seconds; nanoseconds || !seconds.is_none()) {
        if (!pair.is<Tuple>() || pair.as<Tuple>().size() != 2) {
            return vm.raise(TypeError, nanoseconds ? "utime: 'ns' must be a tuple of two ints"
                                                   : "utime: 'times' must be either a tuple of two ints or None");
        }
        for (size_t index = 0; index < 2; ++index) {
            const Value time = pair.as<Tuple>()[index];
            times[index] = TRY(nanoseconds ? to_int64(vm, time) : seconds_to_nanoseconds(vm, time));
        }
    }
    return succeeded(vm, vm.host().change_times(argument.bytes, times[0], times[1]), argument.object);
}

Status truncate(Vm& vm, Value path, int64_t size) {
    if (is_int(path)) return succeeded(vm, vm.host().truncate(TRY(to_c_int(vm, path)), size));
    const PathArgument argument = TRY(path_argument(vm, path, "truncate"));
    const int descriptor = TRY(open_descriptor(vm, argument.object, O_WRONLY, 0));
    const int result = vm.host().truncate(descriptor, size);
    vm.host().close(descriptor);
    return succeeded(vm, result, argument.object);
}

Status change_folder(Vm& vm, Value path) {
    if (is_int(path)) return succeeded(vm, vm.host().change_folder(TRY(path_of_folder(vm, path, path))), path);
    const PathArgument argument = TRY(path_argument(vm, path, "chdir"));
    return succeeded(vm, vm.host().change_folder(argument.bytes), argument.object);
}

Status change_folder_to(Vm& vm, Value file) {
    return change_folder(vm, Value::small_int(TRY(to_descriptor(vm, file))));
}

size_t set_creation_mask(Vm& vm, CInt mask) {
    return std::exchange(creation_mask(vm), static_cast<uint32_t>(mask) & 0777);
}

Result<Str*> working_folder(Vm& vm) { return decode_path(vm, vm.host().working_folder()); }
Bytes* working_folder_bytes(Vm& vm) { return Bytes::create(vm, vm.host().working_folder()); }

constexpr Definition kFunctions[] = {
    function<"stat(path, *, dir_fd=None, follow_symlinks=True)", stat>(),
    function<"lstat(path, *, dir_fd=None)", stat_link>(),
    function<"access(path, mode, *, dir_fd=None, effective_ids=False, follow_symlinks=True)", access>(),
    function<"mkdir(path, mode=511, *, dir_fd=None)", make_folder>(),
    function<"rmdir(path, *, dir_fd=None)", remove<"rmdir">>(),
    function<"remove(path, *, dir_fd=None)", remove<"remove">>(),
    function<"unlink(path, *, dir_fd=None)", remove<"unlink">>(),
    function<"rename(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", rename<"rename">>(),
    function<"replace(src, dst, *, src_dir_fd=None, dst_dir_fd=None)", rename<"replace">>(),
    function<"readlink(path, *, dir_fd=None)", read_link>(),
    function<"chmod(path, mode, *, dir_fd=None, follow_symlinks=True)", change_mode>(),
    function<"utime(path, times=None, *, ns=?, dir_fd=None, follow_symlinks=True)", change_times>(),
    function<"truncate(path, length)", truncate>(),
    function<"chdir(path)", change_folder>(),
    function<"fchdir(fd)", change_folder_to>(),
    function<"umask(mask, /)", set_creation_mask>(),
    function<"getcwd()", working_folder>(),
    function<"getcwdb()", working_folder_bytes>(),
    function<"fspath(path)", file_system_path>(),
};

}  // namespace

void add_path_functions(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, kStatResult);
}

Result<CInt> c_int_argument(Vm& vm, Value value) { return CInt{TRY(to_c_int(vm, value))}; }

Result<Value> PathArgument::same_type(Vm& vm, std::string_view name) const {
    return object.is<Bytes>() ? Result<Value>(Bytes::create(vm, name)) : decode_path(vm, name);
}

Result<PathArgument> path_argument(Vm& vm, Value path, std::string_view function, std::string_view parameter) {
    if (!path.is<Str>() && !path.is<Bytes>() &&
        TRY(find_special(vm, path, vm.name("__fspath__"))).is_absent_or_none()) {
        const bool takes_integers =
            function == "stat" || function == "chdir" || function == "chmod" || function == "utime";
        const char* kinds = function == "listdir" || function == "scandir" ? "bytes, os.PathLike, integer or None"
                            : takes_integers                               ? "bytes, os.PathLike or integer"
                                                                           : "bytes or os.PathLike";
        return vm.raise(TypeError, "{}: {} should be string, {}, not {}", function, parameter, kinds, vm.type_of(path));
    }
    const Value object = TRY(file_system_path(vm, path));
    const Result<std::string_view> bytes = encode_path(vm, object);
    if (bytes.raised() && !vm.pending_is(UnicodeError) && vm.catch_pending(ValueError)) {
        return vm.raise(ValueError, "{}: embedded null character in {}", function, parameter);
    }
    return PathArgument{object, TRY(bytes)};
}

Tuple* make_stat_result(Vm& vm, const FileStatus& status) {
    constexpr int64_t kBlockSize = 4096;
    constexpr int64_t kSectorSize = 512;
    const auto whole = [&](int64_t time) { return make_int(vm, time / kSecond - (time % kSecond < 0 ? 1 : 0)); };
    const auto exact = [&](int64_t time) {
        const int64_t seconds = time / kSecond;
        return make_float(vm, static_cast<double>(seconds) + static_cast<double>(time % kSecond) * 1e-9);
    };
    const Value nobody = Value::small_int(kUserId);
    const Value fields[] = {
        Value::small_int(status.mode),
        make_unsigned_int(vm, status.inode),
        make_unsigned_int(vm, status.device),
        make_unsigned_int(vm, status.links),
        nobody,
        nobody,
        make_int(vm, status.size),
        whole(status.accessed),
        whole(status.modified),
        whole(status.changed),
        exact(status.accessed),
        exact(status.modified),
        exact(status.changed),
        make_int(vm, status.accessed),
        make_int(vm, status.modified),
        make_int(vm, status.changed),
        Value::small_int(kBlockSize),
        make_int(vm, status.size / kSectorSize + (status.size % kSectorSize != 0 ? 1 : 0)),
        Value::small_int(0),
    };
    return make_struct_sequence(vm, kStatResult, fields);
}

Result<Tuple*> describe_descriptor(Vm& vm, CInt descriptor) {
    FileStatus status;
    TRY(succeeded(vm, vm.host().describe(descriptor, status)));
    return make_stat_result(vm, status);
}

}  // namespace fathom::posix
