// What every user of the Host needs: its errors as exceptions, and whole files as bytes.
#include "runtime/host.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "runtime/errors/exception.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

constexpr size_t kFirstCapacity = 8192;

// How much a regular file still holds; zero for anything else.
size_t remaining_size(Host& host, int descriptor) {
    FileStatus status;
    if (host.describe(descriptor, status) < 0 || !status.is_regular()) return 0;
    const int64_t position = host.seek(descriptor, 0, SEEK_CUR);
    return position >= 0 && position < status.size ? static_cast<size_t>(status.size - position) : 0;
}

}  // namespace

Raised raise_host_error(Vm& vm, int64_t result, Value filename, Value second_filename) {
    const auto error_number = static_cast<int>(-result);
    if (error_number < kReadRefused) return raise_os_error(vm, error_number, filename, second_filename);
    const int shown_number = error_number == kWriteRefused ? EACCES : ENOENT;
    Str* message = format_text(vm, "{} (grant its folder with --allow-{})",
                               shown_number == EACCES ? "Permission denied" : "No such file or directory",
                               error_number == kReadRefused ? "read" : "write");
    const Value arguments[] = {Value::small_int(shown_number), message, filename, Value::none(), second_filename};
    const size_t count = !filename ? 2 : !second_filename ? 3 : 5;
    return vm.raise(TRY(call_with(vm, &vm.type(OSError), Values(arguments, count))).as<ExceptionObject>());
}

Bytes* read_to_end(Vm& vm, int descriptor, int& result) {
    // One byte more than the file has, so that the read which finds its end needs no further room.
    const size_t expected = remaining_size(vm.host(), descriptor);
    Bytes* contents = Bytes::allocate(vm, expected == 0 ? kFirstCapacity : expected + 1);
    size_t size = 0;
    for (;;) {
        if (size == contents->size()) {
            Bytes* larger = Bytes::allocate(vm, std::max(kFirstCapacity, saturating_multiply(size, 2)));
            std::memcpy(larger->data(), contents->data(), size);
            contents = larger;
        }
        const int64_t count = vm.host().read(descriptor, {contents->data() + size, contents->size() - size});
        result = static_cast<int>(std::min<int64_t>(count, 0));
        if (count <= 0) break;
        size += static_cast<size_t>(count);
    }
    if (result < 0) return nullptr;
    if (size + 1 < contents->size()) return Bytes::create(vm, contents->view().substr(0, size));
    contents->length = size;
    return contents;
}

Bytes* read_file(Vm& vm, std::string_view path, Purpose purpose, int& result) {
    const int descriptor = vm.host().open(path, O_RDONLY, 0, purpose);
    if (descriptor < 0) {
        result = descriptor;
        return nullptr;
    }
    Bytes* contents = read_to_end(vm, descriptor, result);
    vm.host().close(descriptor);
    return contents;
}

}  // namespace fathom
