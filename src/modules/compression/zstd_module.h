// What the parts of the `_zstd` module share.
#pragma once

// Without this, the header hides the way to give it an allocator.
#define ZSTD_STATIC_LINKING_ONLY
#include <zstd.h>

#include "modules/support/module_error.h"
#include "runtime/binding/module.h"
#include "runtime/text/bytes.h"

namespace fathom::compression {

using ZstdError = ModuleError<"compression.zstd", "ZstdError">;

// What a function of the library has returned, unless that is a failure.
Result<size_t> check_zstd(Vm& vm, size_t result, std::string_view activity);

// What the argument `zstd_dict` asks for.
struct DictionaryUse {
    Bytes* content;
    bool is_prefix;
};
Result<DictionaryUse> read_dictionary(Vm& vm, Value given);

// Passes each entry of the argument `options` to `set`, which returns the library's result.
Status apply_options(Vm& vm, Value options, bool is_for_compressor, FunctionRef<size_t(int, int)> set);
Result<int> read_level(Vm& vm, Value level);

void add_zstd_streams(Vm& vm, Module& module);

}  // namespace fathom::compression
