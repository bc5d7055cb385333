#include "workers/child/code_pages.h"

#include <link.h>
#include <sys/mman.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

#include "base/limits.h"
#include "base/region.h"

namespace fathom {
namespace {

constexpr size_t kHugePage = Region::kHugePage;

void replace_with_huge_copy(char* code, size_t size) {
    void* room = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (room == MAP_FAILED) return;
    char* const copy = static_cast<char*>(room) + -reinterpret_cast<uintptr_t>(room) % kHugePage;
    if (madvise(copy, size, MADV_HUGEPAGE) == 0) {
        std::memcpy(copy, code, size);
        // The move is one step, and the bytes are the same, so it does not matter that this function may be among them.
        if (mprotect(copy, size, PROT_READ | PROT_EXEC) == 0)
            mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, code);
    }
    munmap(room, size + kHugePage);
}

}  // namespace

void move_code_to_huge_pages() {
    const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* /*context*/) {
        for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            if (segment.p_type != PT_LOAD || (segment.p_flags & PF_X) == 0) continue;
            const uintptr_t start = object->dlpi_addr + segment.p_vaddr;
            const uintptr_t begin = round_up(start, kHugePage);
            const uintptr_t end = (start + segment.p_filesz) / kHugePage * kHugePage;
            if (begin < end) replace_with_huge_copy(std::bit_cast<char*>(begin), end - begin);
        }
        return 1;  // the first object is the program itself
    };
    dl_iterate_phdr(visit, nullptr);
}

}  // namespace fathom
