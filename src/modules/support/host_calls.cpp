#include "modules/support/host_calls.h"

#include <algorithm>
#include <cerrno>
#include <climits>
#include <utility>

#include "modules/io/file_io.h"
#include "runtime/binding/binding.h"
#include "runtime/codecs/transcoding.h"
#include "runtime/hooks.h"
#include "runtime/text/units.h"

namespace fathom {
namespace {

struct CreationMask : Object {
    static const ClassSpec kClass;

    uint32_t mask;
    bool is_set;
};
constinit const ClassSpec CreationMask::kClass = describe_class<CreationMask>("CreationMask");

}  // namespace

Result<Value> file_system_path(Vm& vm, Value path) {
    if (path.is<Str>() || path.is<Bytes>()) return path;
    const Value method = TRY(find_special(vm, path, vm.name("__fspath__")));
    if (!method) return vm.raise(TypeError, "expected str, bytes or os.PathLike object, not {}", vm.type_of(path));
    const Value result = TRY(call(vm, method));
    if (result.is<Str>() || result.is<Bytes>()) return result;
    return vm.raise(TypeError, "expected {}.__fspath__() to return str or bytes, not {}", vm.type_of(path),
                    vm.type_of(result));
}

Result<std::string_view> encode_path(Vm& vm, Value path) {
    path = TRY(file_system_path(vm, path));
    if (path.is<Str>()) path = TRY(encode_utf8(vm, path.as<Str>(), &vm.name("surrogateescape")));
    const std::string_view bytes = path.as<Bytes>().view();
    vm.poll_bytes(bytes.size());
    if (bytes.find('\0') != std::string_view::npos) return vm.raise(ValueError, "embedded null byte");
    return bytes;
}

Result<Str*> decode_path(Vm& vm, std::string_view bytes) {
    return TRY(decode_utf8(vm, bytes, &vm.name("surrogateescape"))).text;
}

Result<int> to_c_int(Vm& vm, Value value) {
    const int64_t number = TRY(to_clamped_int64(vm, value));
    if (number < INT_MIN || number > INT_MAX)
        return vm.raise(OverflowError, "Python int too large to convert to C int");
    return static_cast<int>(number);
}

Result<int> open_descriptor(Vm& vm, Value path, int flags, uint32_t mode) {
    path = TRY(file_system_path(vm, path));
    return open_descriptor(vm, TRY(encode_path(vm, path)), path, flags, mode);
}

Result<int> open_descriptor(Vm& vm, std::string_view path, Value filename, int flags, uint32_t mode) {
    mode &= ~creation_mask(vm);
    io::close_dropped_files(vm);
    int result = vm.host().open(path, flags, mode, Purpose::Program);
    if (result == -EMFILE) {
        collect_thoroughly(vm);
        io::close_dropped_files(vm);
        result = vm.host().open(path, flags, mode, Purpose::Program);
    }
    return checked(vm, result, filename);
}

uint32_t& creation_mask(Vm& vm) {
    auto& state = vm.state<CreationMask>();
    if (!std::exchange(state.is_set, true)) state.mask = 022;
    return state.mask;
}

Result<Bytes*> read_some(Vm& vm, int descriptor, size_t size) {
    // Programs ask for a gigabyte to mean "all of it". No pipe holds this much, and a file knows its size.
    constexpr int64_t kLargestBlindRead = int64_t{1} << 20;
    if (FileStatus status; size > kLargestBlindRead && vm.host().describe(descriptor, status) == 0) {
        size = std::min(size, static_cast<size_t>(std::max(status.size, kLargestBlindRead)));
    }
    TRY(vm.check_size(size));
    Bytes* room = allocate_unfilled_bytes(vm, size);
    room->length = static_cast<size_t>(TRY(checked(vm, vm.host().read(descriptor, {room->data(), size}))));
    return room->size() > size / 2 ? room : Bytes::create(vm, room->view());
}

}  // namespace fathom
