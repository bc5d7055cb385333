// Clears stale words from the native stack, which the collector takes for references.
#pragma once

#include <cstddef>
#include <cstring>

#include "base/sanitizers.h"

namespace fathom {

// About how much of the native stack an instruction uses.
#if defined(__OPTIMIZE__) && !defined(FATHOM_ASAN)
inline constexpr size_t kStackOfInstruction = 4096;
#else
inline constexpr size_t kStackOfInstruction = 32768;
#endif

// Later frames will lie where earlier ones were, and their padding would keep dead objects alive.
template <size_t Size>
[[gnu::noinline, gnu::no_sanitize_address]] void wipe_stack() {
    char bytes[Size];
    explicit_bzero(bytes, sizeof bytes);
}

}  // namespace fathom
