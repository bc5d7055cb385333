// How a report ends for a SyntaxError: with its place, its line with carets, and its message.
#pragma once

#include "modules/errors/error_writer.h"
#include "runtime/errors/exception.h"

namespace fathom {

// It writes nothing if it raises.
Status write_syntax_error(Vm& vm, ErrorWriter& writer, SyntaxErrorObject& error);

}  // namespace fathom
