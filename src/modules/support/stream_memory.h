// The memory that a compression library asks for on behalf of one stream. It lies in the heap, and belongs to the
// stream's object, so it is charged, and a stream needs no end.
#pragma once

#include <cstddef>

#include "runtime/containers/list.h"

namespace fathom {

// Unfilled bytes, which `blocks` keeps alive.
void* allocate_stream_block(Vm& vm, List& blocks, size_t size);
// Empties `blocks`, which the library must never touch again, and offers them to the next stream. A stream takes
// up to megabytes however short its input, so many short ones would otherwise do little but cause collections.
void release_stream_blocks(Vm& vm, List& blocks);

}  // namespace fathom
