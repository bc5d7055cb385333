// The `_imp` module: what importlib and lib/internal/_fathom_import.py need from the interpreter. Fathom has no frozen
// modules and loads no extensions.
#include <fcntl.h>
#include <xxhash.h>

#include "builtins/exceptions/layouts.h"
#include "modules/import/absences.h"
#include "modules/import/embedded_library.h"
#include "modules/import/finder.h"
#include "modules/import/import_lock.h"
#include "modules/import/lazy.h"
#include "runtime/binding/binding.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/lacks.h"
#include "runtime/host.h"
#include "runtime/text/bytes.h"

namespace fathom {
namespace {

Status release_lock(Vm& vm) {
    return release_all_imports(vm) ? Status() : vm.raise(RuntimeError, "not holding the import lock");
}

// -1 for a module that cannot be made again.
int is_builtin(Vm& /*vm*/, Str& name) {
    if (name.equals("sys") || name.equals("builtins")) return -1;
    return find_native_module(name) != nullptr ? 1 : 0;
}

Result<Value> create_builtin(Vm& vm, Value spec) {
    Str* name = TRY(get_attribute(vm, spec, vm.name("name"))).try_as<Str>();
    if (name == nullptr) return vm.raise(TypeError, "name must be a string");
    if (name->equals("sys")) return vm.sys;
    const NativeModule* native = find_native_module(*name);
    if (native == nullptr) return Value::none();
    Module* module = Module::create(vm, *name);
    TRY(native->initialize(vm, *module));
    return module;
}

// create_builtin() has done it all.
int exec_builtin(Vm& /*vm*/, Value /*module*/) { return 0; }

bool is_frozen(Vm& /*vm*/, Str& /*name*/) { return false; }
void find_frozen(Vm& /*vm*/, Str& /*name*/, bool /*with_data*/) {}
void override_frozen_modules(Vm& /*vm*/, int64_t /*setting*/) {}
// Only code from a cache file can have the wrong file name, and none is ever loaded.
void fix_filename(Vm& /*vm*/, Code& /*code*/, Str& /*path*/) {}
List* make_empty_list(Vm& vm) { return List::create(vm); }

// What a cache file would hold to tell that its source has changed. Each implementation has a hash of its own.
Result<Bytes*> hash_source(Vm& vm, int64_t key, Value source) {
    const Buffer bytes = TRY(buffer_of(vm, source));
    vm.poll_bytes(bytes.size);
    const XXH64_hash_t hash = XXH3_64bits_withSeed(bytes.view().data(), bytes.size, static_cast<uint64_t>(key));
    return Bytes::create(vm, {reinterpret_cast<const char*>(&hash), sizeof(hash)});
}

Result<Str*> explain_absence(Vm& vm, Value error, Str& name, Value folders) {
    const std::string_view reason = TRY(reason_for_absence(vm, name, folders.is_none() ? Value() : folders));
    if (error.is<ExceptionObject>()) mark_missing_module(vm, name, reason, error.as<ExceptionObject>());
    return Str::from_ascii(vm, reason);
}

void mark_refusal(Vm& vm, Value error, bool is_on_cpython) {
    if (error.is<ExceptionObject>()) mark_lack(vm, is_on_cpython ? kAnyCPython : "", error.as<ExceptionObject>());
}

Status refuse_frozen(Vm& vm, Str& name, Value /*data*/) {
    Str* message = format_text(vm, "No such frozen object named {}", TRY(repr(vm, &name)));
    return raise_import_error(vm, ImportError, *message, &name);
}

Status refuse_extension(Vm& vm, Value /*target*/, Value /*file*/) {
    return mark_lack(vm, kAnyCPython, vm.raise(ImportError, "Fathom cannot load C extensions"));
}

// (filename or None, the package's folders or None), or None.
Value search_folder(Vm& vm, Str& folder, Str& name) {
    const ModuleLocation location = find_in_folder(vm, folder, name);
    if (!location || location.form == ModuleLocation::Form::ZipArchive) return Value::none();
    if (location.form == ModuleLocation::Form::File) {
        // Once opened for import, the file is one that a loader written in Python may read.
        const int descriptor = vm.host().open(to_utf8(vm, *location.filename), O_RDONLY, 0, Purpose::Import);
        if (descriptor >= 0) vm.host().close(descriptor);
    }
    return Tuple::of(vm, Value(location.filename).or_none(), Value(location.folders).or_none());
}

bool is_folder(Vm& vm, Str& path) {
    FileStatus status;
    return stat_for_import(vm, path, status) == 0 && status.is_folder();
}

Result<ArchivedModule> require_embedded(Vm& vm, Str& filename) {
    const std::optional<ArchivedModule> module = find_embedded_path(vm, to_utf8(vm, filename));
    if (!module) return vm.raise(ImportError, "the embedded library has no file {}", TRY(repr(vm, &filename)));
    return *module;
}

Result<Code*> get_embedded_code(Vm& vm, Str& filename) {
    return embedded_code(vm, TRY(require_embedded(vm, filename)));
}

Result<Str*> get_embedded_source(Vm& vm, Str& filename) {
    return Str::from_utf8(vm, TRY(require_embedded(vm, filename)).source);
}

List* list_embedded_files(Vm& vm) {
    const Archive library = embedded_library();
    List* files = List::create(vm);
    for (size_t index = 0; index < library.size(); ++index) files->append(vm, embedded_filename(vm, library[index]));
    return files;
}

Status note_loading(Vm& vm, Value /*module*/, Str& name) { return note_loaded_module(vm, name); }

constexpr Definition kFunctions[] = {
    function<"acquire_lock()", hold_all_imports>(),
    function<"release_lock()", release_lock>(),
    function<"lock_held()", are_all_imports_held>(),
    function<"is_builtin(name, /)", is_builtin>(),
    function<"create_builtin(spec, /)", create_builtin>(),
    function<"exec_builtin(mod, /)", exec_builtin>(),
    function<"is_frozen(name, /)", is_frozen>(),
    function<"find_frozen(name, /, *, withdata=False)", find_frozen>(),
    function<"is_frozen_package(name, data=None, /)", refuse_frozen>(),
    function<"get_frozen_object(name, data=None, /)", refuse_frozen>(),
    function<"init_frozen(name, /, *, withdata=False)", find_frozen>(),
    function<"_frozen_module_names()", make_empty_list>(),
    function<"_override_frozen_modules_for_tests(override, /)", override_frozen_modules>(),
    function<"_fix_co_filename(code, path, /)", fix_filename>(),
    function<"extension_suffixes()", make_empty_list>(),
    function<"create_dynamic(spec, file=None, /)", refuse_extension>(),
    function<"exec_dynamic(mod, file=None, /)", refuse_extension>(),
    function<"source_hash(key, source)", hash_source>(),
    function<"explain_absence(error, name, folders, /)", explain_absence>(),
    function<"note_vain_search(name, /)", note_vain_search>(),
    function<"mark_refusal(error, is_on_cpython, /)", mark_refusal>(),
    function<"search_folder(folder, name, /)", search_folder>(),
    function<"is_folder(path, /)", is_folder>(),
    function<"get_embedded_code(filename, /)", get_embedded_code>(),
    function<"get_embedded_source(filename, /)", get_embedded_source>(),
    function<"_set_lazy_attributes(module, name, /)", note_loading>(),
    function<"list_embedded_files()", list_embedded_files>(),
};

}  // namespace

Status initialize_imp(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    module.add(vm, "check_hash_based_pycs", &vm.name("never"));
    // Fathom's own number, followed by the CR and LF that every such token has.
    module.add(vm, "pyc_magic_number_token", Value::small_int(0x0A0DFA15));
    module.add(vm, "EMBEDDED_FOLDER", Str::from_ascii(vm, kEmbeddedFolder));
    return {};
}

}  // namespace fathom
