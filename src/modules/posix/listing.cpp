// listdir(), scandir() and DirEntry. https://docs.python.org/3.15/library/os.html#os.scandir
#include <cerrno>

#include "modules/posix/posix.h"
#include "runtime/containers/list.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"

namespace fathom::posix {
namespace {

struct FolderEntry : Object {
    static const ClassSpec kClass;

    Slot name;
    Slot path;
    Slot location;  // the path, unless that starts from a descriptor
    // Each is asked once: of the entry itself, and of what it leads to.
    FileStatus statuses[2];
    bool is_known[2];
    Field<Tuple> results[2];  // of stat()

    void trace(Tracer& trace) const { trace(name, path, location, results[0], results[1]); }
};

// Returns what the Host says.
Result<int> learn_status(Vm& vm, FolderEntry& self, bool follow_links) {
    const size_t which = follow_links ? 1 : 0;
    if (self.is_known[which]) return 0;
    const int result =
        vm.host().stat(TRY(encode_path(vm, self.location)), follow_links, self.statuses[which], Purpose::Program);
    self.is_known[which] = result == 0;
    if (result == 0 && !follow_links && !self.statuses[0].is_link()) {
        self.statuses[1] = self.statuses[0];
        self.is_known[1] = true;
    }
    return result;
}

Result<const FileStatus*> status_of(Vm& vm, FolderEntry& self, bool follow_links) {
    TRY(succeeded(vm, TRY(learn_status(vm, self, follow_links)), self.path));
    return &self.statuses[follow_links ? 1 : 0];
}

template <bool (FileStatus::*Test)() const>
Result<bool> entry_is(Vm& vm, FolderEntry& self, bool follow_links) {
    TRY(learn_status(vm, self, false));  // which answers both questions, unless it is a link
    if (TRY(learn_status(vm, self, follow_links)) == -ENOENT) return false;
    return (TRY(status_of(vm, self, follow_links))->*Test)();
}

Result<bool> entry_is_link(Vm& vm, FolderEntry& self) { return entry_is<&FileStatus::is_link>(vm, self, false); }

bool entry_is_junction(Vm& /*vm*/, FolderEntry& /*self*/) { return false; }

Result<Tuple*> entry_stat(Vm& vm, FolderEntry& self, bool follow_links) {
    Field<Tuple>& result = self.results[follow_links ? 1 : 0];
    if (result == nullptr) result = make_stat_result(vm, *TRY(status_of(vm, self, follow_links)));
    return result.get();
}

Result<Value> entry_inode(Vm& vm, FolderEntry& self) {
    return make_unsigned_int(vm, TRY(status_of(vm, self, false))->inode);
}

Value entry_path(Vm& /*vm*/, FolderEntry& self) { return self.path; }
Result<Str*> entry_repr(Vm& vm, FolderEntry& self) {
    return format_text(vm, "<DirEntry {}>", TRY(repr(vm, self.name)));
}

constexpr Definition kEntryDefinitions[] = {
    method<"is_dir(self, /, *, follow_symlinks=True)", entry_is<&FileStatus::is_folder>>(),
    method<"is_file(self, /, *, follow_symlinks=True)", entry_is<&FileStatus::is_regular>>(),
    method<"is_symlink(self, /)", entry_is_link>(),
    method<"is_junction(self, /)", entry_is_junction>(),
    method<"stat(self, /, *, follow_symlinks=True)", entry_stat>(),
    method<"inode(self, /)", entry_inode>(),
    method<"__fspath__(self, /)", entry_path>(),
    method<"__repr__(self, /)", entry_repr>(),
    generic_alias_method(),
    member<"name", &FolderEntry::name>(),
    member<"path", &FolderEntry::path>(),
};
constinit const ClassSpec FolderEntry::kClass = describe_class<FolderEntry>("posix.DirEntry", kEntryDefinitions);

// The names are read at the start, so it holds no descriptor, and need not be closed.
struct FolderScan : Object {
    static const ClassSpec kClass;

    Slot prefix;
    Field<List> names;
    size_t position;
    bool is_of_descriptor;

    void trace(Tracer& trace) const { trace(prefix, names); }
};

Result<Value> scan_next(Vm& vm, FolderScan& self) {
    if (self.position >= self.names->size()) return Value();
    auto* entry = vm.make<FolderEntry>();
    entry->name = (*self.names)[self.position++];
    entry->location = TRY(binary_operation(vm, BinaryOperator::Add, self.prefix, entry->name));
    entry->path = self.is_of_descriptor ? entry->name : entry->location;
    return entry;
}

void scan_close(Vm& /*vm*/, FolderScan& self) { self.names->clear(); }
void scan_exit(Vm& vm, FolderScan& self, Values /*exception*/) { scan_close(vm, self); }

constexpr Definition kScanDefinitions[] = {
    iter_self_method(),
    next_method<scan_next>(),
    method<"close(self, /)", scan_close>(),
    method<"__enter__(self, /)", binder::return_self>(),
    method<"__exit__(self, /, *args)", scan_exit>(),
};
constinit const ClassSpec FolderScan::kClass = describe_class<FolderScan>("posix.ScandirIterator", kScanDefinitions);

Result<PathArgument> folder_argument(Vm& vm, Value path, std::string_view function) {
    if (is_int(path)) return PathArgument{path, TRY(path_of_folder(vm, path, path))};
    return path_argument(vm, path.is_none() ? &vm.name(".") : path, function);
}

Result<List*> read_names(Vm& vm, const PathArgument& folder) {
    List* names = List::create(vm);
    const auto keep = [&](std::string_view name) { names->append(vm, Bytes::create(vm, name)); };
    TRY(succeeded(vm, vm.host().list_folder(folder.bytes, keep, Purpose::Program), folder.object));
    for (size_t index = 0; index < names->size(); ++index) {
        vm.poll();
        (*names)[index] = TRY(folder.same_type(vm, (*names)[index].as<Bytes>().view()));
    }
    return names;
}

Result<List*> list_folder(Vm& vm, Value path) { return read_names(vm, TRY(folder_argument(vm, path, "listdir"))); }

Result<FolderScan*> scan_folder(Vm& vm, Value path) {
    const PathArgument folder = TRY(folder_argument(vm, path, "scandir"));
    auto* scan = vm.make<FolderScan>();
    scan->is_of_descriptor = is_int(path);
    scan->names = TRY(read_names(vm, folder));
    const Value slash = TRY(folder.same_type(vm, folder.bytes.ends_with('/') ? "" : "/"));
    scan->prefix = TRY(binary_operation(vm, BinaryOperator::Add, TRY(folder.same_type(vm, folder.bytes)), slash));
    return scan;
}

constexpr Definition kFunctions[] = {
    function<"listdir(path=None)", list_folder>(),
    function<"scandir(path=None)", scan_folder>(),
};

}  // namespace

void add_folder_listing(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add_class(vm, FolderEntry::kClass);
}

}  // namespace fathom::posix
