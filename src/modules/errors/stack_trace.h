// Writes the entries of a traceback.
#pragma once

#include "modules/errors/source_lines.h"
#include "runtime/errors/exception.h"

namespace fathom {

// With its heading. It writes nothing if `traceback` is null, or if sys.tracebacklimit says so.
void write_stack_trace(Vm& vm, ErrorWriter& writer, SourceLines& lines, const Traceback* traceback, bool is_group);

// The line of the innermost entry that is not in the embedded library, or zero.
uint32_t innermost_program_line(Vm& vm, const Traceback* traceback);

}  // namespace fathom
