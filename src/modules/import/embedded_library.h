// The standard library's Python modules, compiled when Fathom was built, and linked into it.
//
// They appear to lie in one folder of sys.path, so that a program's own modules come first, as they do on CPython.
#pragma once

#include <string_view>

#include "bytecode/archive.h"
#include "runtime/code/code.h"

namespace fathom {

inline constexpr std::string_view kEmbeddedFolder = "<fathom>";

Archive embedded_library();
// Such as "<fathom>/re/__init__.py".
Str* embedded_filename(Vm& vm, const ArchivedModule& module);
Code* embedded_code(Vm& vm, const ArchivedModule& module);
// The module at a path inside the embedded folder, such as "<fathom>/re", "<fathom>/os" or "<fathom>/os.py".
std::optional<ArchivedModule> find_embedded_path(Vm& vm, std::string_view path);

}  // namespace fathom
