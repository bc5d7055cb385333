// The parts of the `_json` module.
#pragma once

#include "runtime/binding/definition.h"
#include "runtime/containers/tuple.h"
#include "runtime/text/str.h"

namespace fathom::json {

extern const ClassSpec kScannerClass;
extern const ClassSpec kEncoderClass;

// The string that begins at `begin`, just after its quote, and the position after it.
Result<Tuple*> scan_string(Vm& vm, Str& text, int64_t begin, bool is_strict);

// encode_basestring() and encode_basestring_ascii(). The encoder recognises these two, and spares the call.
extern const Definition kQuoteFunctions[2];

}  // namespace fathom::json
