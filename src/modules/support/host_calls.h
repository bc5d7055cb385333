// What the modules that call the Host share: paths and descriptors as arguments, and failures as exceptions.
#pragma once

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
// os.umask(): the permissions that new files and folders lack. The Host may withhold more.
uint32_t& creation_mask(Vm& vm);

// One Host::read() of at most `size` bytes.
Result<Bytes*> read_some(Vm& vm, int descriptor, size_t size);

// The result of a Host call, if it is not an error.
template <class Number>
Result<Number> checked(Vm& vm, Number result, Value filename = {}, Value second_filename = {}) {
    if (result < 0) return raise_host_error(vm, result, filename, second_filename);
    return result;
}

}  // namespace fathom
