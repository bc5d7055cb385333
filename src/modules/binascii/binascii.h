// What the parts of the `binascii` module share.
#pragma once

#include <string_view>

#include "modules/support/module_error.h"
#include "runtime/text/bytes.h"

namespace fathom::binascii {

using EncodingError = ModuleError<"binascii", "Error", ValueError>;

// What a decoder takes: bytes, or a str that is ASCII.
Result<std::string_view> ascii_of(Vm& vm, Value data);

Result<Bytes*> decode_quoted_printable(Vm& vm, Value data, bool is_header);
Result<Bytes*> encode_quoted_printable(Vm& vm, Value data, bool quotes_tabs, bool is_text, bool is_header);

}  // namespace fathom::binascii
