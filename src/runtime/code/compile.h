// From source text to a Code, with the compiler's complaints raised as Python exceptions.
#pragma once

#include <string_view>

#include "compiler/compiler.h"
#include "runtime/code/code.h"

namespace fathom {

// Text that is already decoded, as for compile() of a str.
Result<Code*> compile_text(Vm& vm, Str& text, Str& filename, CompileMode mode);
// A file's bytes, which may have a BOM or a coding line. The decoded text is kept in the Source, for tracebacks.
Result<Code*> compile_file(Vm& vm, std::string_view bytes, Str& filename, CompileMode mode = CompileMode::Exec);

}  // namespace fathom
