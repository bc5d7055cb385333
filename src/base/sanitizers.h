// What AddressSanitizer must be told about memory that Fathom manages itself. All of it vanishes in other builds.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define FATHOM_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define FATHOM_ASAN 1
#endif
#endif

#ifdef FATHOM_ASAN
#include <sanitizer/asan_interface.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace fathom {

inline void poison([[maybe_unused]] const void* begin, [[maybe_unused]] size_t size) {
#ifdef FATHOM_ASAN
    __asan_poison_memory_region(begin, size);
#endif
}

inline void unpoison([[maybe_unused]] const void* begin, [[maybe_unused]] size_t size) {
#ifdef FATHOM_ASAN
    __asan_unpoison_memory_region(begin, size);
#endif
}

}  // namespace fathom
