// Finds a module by name: among the native modules, or in the folders of a search path.
#pragma once

#include <string_view>

#include "modules/registry.h"
#include "runtime/containers/list.h"
#include "runtime/text/str.h"

namespace fathom {

struct FileStatus;

// Where a module is.
struct ModuleLocation {
    // The last two are rare, and left to importlib: a folder with no `__init__.py`, and a path that leads into a file.
    enum class Form : uint8_t { Missing, Native, Embedded, File, Namespace, ZipArchive };

    Form form = Form::Missing;
    Str* filename = nullptr;  // for Embedded and File
    List* folders = nullptr;  // the `__path__` of a package

    explicit operator bool() const { return form != Form::Missing; }
};

// Without a final slash.
std::string_view absolute_folder(Vm& vm, Str& folder);
// As Host::stat().
int stat_for_import(Vm& vm, Str& path, FileStatus& status);

const NativeModule* find_native_module(const Str& name);
// What one entry of a search path has for the last part of `name`.
ModuleLocation find_in_folder(Vm& vm, Str& folder, Str& name);
// `folders` is the parent's `__path__`, or empty for a top-level module.
Result<ModuleLocation> find_module(Vm& vm, Str& name, Value folders);
// A clause for an error message if one of the folders has a C extension of this name, and else nothing.
Result<std::string_view> blame_extension(Vm& vm, Str& stem, Value folders);
// The same, which also knows why a standard module is missing.
Result<std::string_view> reason_for_absence(Vm& vm, Str& name, Value folders);
// Raises ModuleNotFoundError, with that reason.
Raised raise_module_not_found(Vm& vm, Str& name, Value folders);

// The parts of a dotted name before and after its last dot.
Str* parent_name(Vm& vm, Str& name);
Str* last_name(Vm& vm, Str& name);

}  // namespace fathom
