// Source files that were compiled before the run, as a batch does once for all its jobs.
#pragma once

#include <string_view>

#include "runtime/code/code.h"

namespace fathom {

// An Archive whose names are paths. Its bytes must outlive the interpreter.
void use_precompiled_files(Vm& vm, std::string_view archive);

// As compile_file(), but without compiling if the archive has that file with just these bytes.
Result<Code*> find_or_compile_file(Vm& vm, std::string_view bytes, Str& filename);

}  // namespace fathom
