// The parts of the `posix` module, which `os` is built on. All of it goes through the Host.
#pragma once

#include "modules/support/host_calls.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/containers/tuple.h"

namespace fathom::posix {

// The user and the group that a program runs as, and that own every file, as far as it can tell.
inline constexpr int kUserId = 65534;
// It leads its own group and session too.
inline constexpr int kProcessId = 2;

void add_descriptor_functions(Vm& vm, Module& module);
void add_path_functions(Vm& vm, Module& module);
void add_folder_listing(Vm& vm, Module& module);
Status add_process_functions(Vm& vm, Module& module);
void add_machine_functions(Vm& vm, Module& module);
void add_refusals(Vm& vm, Module& module);

// PermissionError: "a program in Fathom cannot <action>". The jail of the CPython engine may allow it.
Raised raise_refusal(Vm& vm, std::string_view action, bool is_on_cpython);

// A parameter that must fit C's `int`.
struct CInt {
    int64_t number;

    operator int() const { return static_cast<int>(number); }
};
Result<CInt> c_int_argument(Vm& vm, Value value);

struct PathArgument {
    Value object;  // a str or bytes, for error messages
    std::string_view bytes;

    // A name that the Host returned, of the same type as this path.
    Result<Value> same_type(Vm& vm, std::string_view name) const;
};
// The TypeError is "<function>: <parameter> should be string, bytes or os.PathLike, not int".
Result<PathArgument> path_argument(Vm& vm, Value path, std::string_view function, std::string_view parameter = "path");
// The same for a path that starts from `folder`, a descriptor, unless that is None.
Result<PathArgument> path_argument_at(Vm& vm, Value folder, Value path, std::string_view function,
                                      std::string_view parameter = "path");
// Lets later paths start from a descriptor that has just been opened.
Status remember_if_folder(Vm& vm, int descriptor, std::string_view path);
// `filename` is for the error.
Result<std::string_view> path_of_folder(Vm& vm, Value descriptor, Value filename);

Tuple* make_stat_result(Vm& vm, const FileStatus& status);
Result<Tuple*> describe_descriptor(Vm& vm, CInt descriptor);

inline Status succeeded(Vm& vm, int result, Value filename = {}, Value second_filename = {}) {
    return result < 0 ? raise_host_error(vm, result, filename, second_filename) : Status();
}

}  // namespace fathom::posix

template <>
struct fathom::Parameter<fathom::posix::CInt> : ConvertedParameter<posix::CInt, posix::c_int_argument> {};
