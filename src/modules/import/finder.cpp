// See finder.h. Nothing is cached: looking in a folder costs two calls to the host, which is less than listing it.
#include "modules/import/finder.h"

#include <algorithm>
#include <cerrno>

#include "builtins/exceptions/layouts.h"
#include "modules/import/absences.h"
#include "modules/import/embedded_library.h"
#include "modules/import/standard_names.h"
#include "modules/sys/sys.h"
#include "runtime/host.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

using Form = ModuleLocation::Form;

// CPython has these loaded or frozen before a program starts, so no file of the program's can stand in for them.
constexpr std::string_view kCoreModules[] = {
    "_collections_abc", "_fathom_import", "abc", "codecs",    "encodings", "genericpath", "io",
    "marshal",          "ntpath",         "os",  "posixpath", "runpy",     "stat",        "zipimport",
};

ModuleLocation locate_embedded(Vm& vm, const std::optional<ArchivedModule>& module) {
    if (!module) return {};
    Str* filename = embedded_filename(vm, *module);
    if (!module->is_package) return {Form::Embedded, filename};
    const Value folder = substring(vm, *filename, 0, filename->size() - std::string_view("/__init__.py").size());
    return {Form::Embedded, filename, List::create(vm, {&folder, 1})};
}

ModuleLocation find_core_module(Vm& vm, const Str& name) {
    const Archive library = embedded_library();
    if (name.equals("_frozen_importlib")) return locate_embedded(vm, library.find("importlib._bootstrap"));
    if (name.equals("_frozen_importlib_external")) {
        return locate_embedded(vm, library.find("importlib._bootstrap_external"));
    }
    for (const std::string_view core : kCoreModules) {
        if (name.equals(core)) return locate_embedded(vm, library.find(core));
    }
    return {};
}

bool is_file(Vm& vm, Str& path) {
    FileStatus status;
    return stat_for_import(vm, path, status) == 0 && status.is_regular();
}

Result<List*> search_path(Vm& vm, Value folders) {
    if (!folders) folders = sys_attribute(vm, "path");
    return folders ? to_list(vm, folders) : List::create(vm);
}

bool has_extension_file(Vm& vm, Str& folder, std::string_view stem) {
    bool is_found = false;
    const auto check = [&](std::string_view file) {
        if (file.starts_with(stem) && file.substr(stem.size()).starts_with('.') && file.ends_with(".so"))
            is_found = true;
    };
    const std::string_view path = absolute_folder(vm, folder);
    if (path.starts_with('/') && path.find('\0') == std::string_view::npos) {
        vm.host().list_folder(path, check, Purpose::Import);
    }
    return is_found;
}

// The index after the last dot, or zero.
size_t last_name_begin(Vm& vm, const Str& name) {
    size_t begin = name.size();
    while (begin > 0 && name[begin - 1] != '.') --begin;
    vm.poll_bytes(name.size() - begin);
    return begin;
}

}  // namespace

std::string_view absolute_folder(Vm& vm, Str& folder) {
    std::string_view path = to_utf8(vm, folder);
    if (path.empty() || path == ".") {
        path = to_utf8(vm, *Str::from_utf8(vm, vm.host().working_folder()));
    } else if (!path.starts_with('/') && !path.starts_with(kEmbeddedFolder)) {
        const std::string_view base = vm.host().working_folder();
        path = to_utf8(vm, *format_text(vm, "{}/{}", base == "/" ? "" : base, path));
    }
    while (path.ends_with('/')) path.remove_suffix(1);
    return path;
}

Str* parent_name(Vm& vm, Str& name) {
    return substring(vm, name, 0, std::max<size_t>(last_name_begin(vm, name), 1) - 1);
}

Str* last_name(Vm& vm, Str& name) { return substring(vm, name, last_name_begin(vm, name), name.size()); }

int stat_for_import(Vm& vm, Str& path, FileStatus& status) {
    const std::string_view bytes = to_utf8(vm, path);
    return bytes.find('\0') == std::string_view::npos ? vm.host().stat(bytes, true, status, Purpose::Import) : -EINVAL;
}

const NativeModule* find_native_module(const Str& name) {
    for (const NativeModule& module : native_modules()) {
        if (name.equals(module.name)) return &module;
    }
    return nullptr;
}

ModuleLocation find_in_folder(Vm& vm, Str& folder, Str& name) {
    const std::string_view stem = to_utf8(vm, *last_name(vm, name));
    if (stem.empty() || stem.find('/') != std::string_view::npos) return {};
    const std::string_view base = absolute_folder(vm, folder);
    Str& path = *format_text(vm, "{}/{}", base, stem);
    if (base.starts_with(kEmbeddedFolder)) return locate_embedded(vm, find_embedded_path(vm, to_utf8(vm, path)));

    List* folders = nullptr;
    FileStatus status;
    const int result = stat_for_import(vm, path, status);
    if (result == -ENOTDIR) return {Form::ZipArchive};
    if (result == 0 && status.is_folder()) {
        folders = List::create(vm);
        folders->append(vm, &path);
        Str* initializer = format_text(vm, "{}/__init__.py", path);
        if (is_file(vm, *initializer)) return {Form::File, initializer, folders};
    }
    Str* file = format_text(vm, "{}.py", path);
    if (is_file(vm, *file)) return {Form::File, file};
    return {folders != nullptr ? Form::Namespace : Form::Missing, nullptr, folders};
}

Result<ModuleLocation> find_module(Vm& vm, Str& name, Value folders) {
    if (find_native_module(name) != nullptr) return ModuleLocation{Form::Native};
    if (const ModuleLocation core = find_core_module(vm, name)) return core;
    ModuleLocation portion;
    for (const Value folder : TRY(search_path(vm, folders))->values()) {
        vm.poll();
        const ModuleLocation found = folder.is<Str>() ? find_in_folder(vm, folder.as<Str>(), name) : ModuleLocation{};
        if (found.form == Form::Namespace) {
            portion = found;
        } else if (found) {
            return found;
        }
    }
    return portion;
}

Result<std::string_view> blame_extension(Vm& vm, Str& stem, Value folders) {
    for (const Value folder : TRY(search_path(vm, folders))->values()) {
        vm.poll();
        if (folder.is<Str>() && has_extension_file(vm, folder.as<Str>(), to_utf8(vm, stem))) {
            return std::string_view("it is a C extension, which Fathom cannot load");
        }
    }
    return std::string_view();
}

Result<std::string_view> reason_for_absence(Vm& vm, Str& name, Value folders) {
    if (const std::string_view reason = why_standard_module_is_absent(to_utf8(vm, name)); !reason.empty())
        return reason;
    return blame_extension(vm, *last_name(vm, name), folders);
}

Raised raise_module_not_found(Vm& vm, Str& name, Value folders) {
    const std::string_view reason = TRY(reason_for_absence(vm, name, folders));
    Str* message = format_text(vm, "No module named {}{}{}", TRY(repr(vm, &name)), reason.empty() ? "" : "; ", reason);
    const Raised raised = raise_import_error(vm, ModuleNotFoundError, *message, &name);
    mark_missing_module(vm, name, reason, *vm.pending());
    return raised;
}

}  // namespace fathom
