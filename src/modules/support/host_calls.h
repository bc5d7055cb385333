// What the modules that call the Host share: paths and descriptors as arguments, and failures as exceptions.
#pragma once

#include <cerrno>
#include <string_view>

#include "runtime/host.h"
#include "runtime/vm.h"

namespace fathom {

// os.fspath(): a str or bytes.
Result<Value> file_system_path(Vm& vm, Value path);
// The bytes of anything that os.fspath() accepts. They stay alive as long as a local points at them.
Result<std::string_view> encode_path(Vm& vm, Value path);
// os.fsdecode()
Result<Str*> decode_path(Vm& vm, std::string_view bytes);
// An integer that C's `int` holds.
Result<int> to_c_int(Vm& vm, Value value);

// Host::open(), which first makes room by closing unreachable files if it must.
Result<int> open_descriptor(Vm& vm, Value path, int flags, uint32_t mode);
// The same for a path that is encoded already. `filename` is for the error.
Result<int> open_descriptor(Vm& vm, std::string_view path, Value filename, int flags, uint32_t mode);
// os.umask(): the permissions that new files and folders lack.
uint32_t& creation_mask(Vm& vm);
// The Host usually withholds these itself. If the program asks for them, they are added to what it has just made.
inline constexpr uint32_t kUsualCreationMask = 022;

// Host::make_channel(), which makes room as open_descriptor() does. Returns the pair of descriptors.
Result<Tuple*> open_channel(Vm& vm, bool is_two_way);
// A number, or what the object's fileno() returns.
Result<int> to_descriptor(Vm& vm, Value file);

// Whether a read may have to wait while other threads or signal handlers run.
bool may_wait_for_input(Vm& vm, int descriptor);
// Does that waiting, so that the next Host::read() fails with EAGAIN only if the program does not want to block.
Status await_input(Vm& vm, int descriptor);
// One Host::read() of at most `size` bytes, after await_input(). Null in place of EAGAIN.
Result<Bytes*> read_some(Vm& vm, int descriptor, size_t size);
// For a Host::write() that has failed with EAGAIN: waits and writes, unless the program does not want to block.
// Returns what the Host says.
Result<int> write_when_ready(Vm& vm, int descriptor, std::string_view bytes);

inline Result<int> write_waiting(Vm& vm, int descriptor, std::string_view bytes) {
    const int result = vm.host().write(descriptor, bytes);
    return result == -EAGAIN ? write_when_ready(vm, descriptor, bytes) : result;
}

// The result of a Host call, if it is not an error.
template <class Number>
Result<Number> checked(Vm& vm, Number result, Value filename = {}, Value second_filename = {}) {
    if (result < 0) return raise_host_error(vm, result, filename, second_filename);
    return result;
}

}  // namespace fathom
