// Paths that start from an open folder: `dir_fd`, and a descriptor in place of a folder's name.
//
// The Host takes only whole paths, which it checks against the grants. So the path under which a folder was opened is
// remembered, and used for as long as it still leads to that folder.
#include <algorithm>
#include <cerrno>

#include "modules/posix/posix.h"
#include "runtime/containers/dict.h"
#include "runtime/text/bytes.h"

namespace fathom::posix {
namespace {

struct OpenedFolders : Object {
    static const ClassSpec kClass;

    Field<Dict> paths;  // by device and inode, so that a duplicated descriptor is known too

    void trace(Tracer& trace) const { trace(paths); }
};
constinit const ClassSpec OpenedFolders::kClass = describe_class<OpenedFolders>("OpenedFolders");

Dict& opened_paths(Vm& vm) {
    auto& folders = vm.state<OpenedFolders>();
    if (folders.paths == nullptr) folders.paths = Dict::create(vm);
    return *folders.paths;
}

Tuple* identity(Vm& vm, const FileStatus& status) {
    return Tuple::of(vm, make_unsigned_int(vm, status.device), make_unsigned_int(vm, status.inode));
}

Bytes* join(Vm& vm, std::string_view folder, std::string_view path) {
    if (path.starts_with('/')) return Bytes::create(vm, path);
    Bytes* joined = Bytes::allocate(vm, folder.size() + 1 + path.size());
    uint8_t* end = std::copy(folder.begin(), folder.end(), joined->data());
    *end++ = '/';
    std::copy(path.begin(), path.end(), end);
    return joined;
}

}  // namespace

Status remember_if_folder(Vm& vm, int descriptor, std::string_view path) {
    FileStatus status;
    if (vm.host().describe(descriptor, status) < 0 || !status.is_folder()) return {};
    return opened_paths(vm).set(vm, identity(vm, status), join(vm, vm.host().working_folder(), path));
}

Result<std::string_view> path_of_folder(Vm& vm, Value descriptor, Value filename) {
    FileStatus opened;
    TRY(succeeded(vm, vm.host().describe(TRY(to_c_int(vm, descriptor)), opened), filename));
    if (!opened.is_folder()) return raise_host_error(vm, -ENOTDIR, filename);
    const Value path = TRY(opened_paths(vm).get(vm, identity(vm, opened)));
    FileStatus found;
    if (!path || vm.host().stat(path.as<Bytes>().view(), true, found, Purpose::Program) < 0 ||
        found.device != opened.device || found.inode != opened.inode) {
        return raise_host_error(vm, -ESTALE, filename);
    }
    return path.as<Bytes>().view();
}

Result<PathArgument> path_argument_at(Vm& vm, Value folder, Value path, std::string_view function,
                                      std::string_view parameter) {
    PathArgument argument = TRY(path_argument(vm, path, function, parameter));
    if (folder.is_none() || argument.bytes.empty() || argument.bytes.starts_with('/')) return argument;
    argument.bytes = join(vm, TRY(path_of_folder(vm, folder, argument.object)), argument.bytes)->view();
    return argument;
}

}  // namespace fathom::posix
