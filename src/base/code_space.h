// The addresses at which an interpreter keeps its machine code, and the data that the code refers to.
//
// No page is ever both writable and executable, and the data is never executable. It lies near the code, so that an
// instruction can reach it. Both are private mappings, so a forked process cannot change another's.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/region.h"

namespace fathom {

class CodeSpace {
public:
    static constexpr size_t kCodeSize = size_t{16} << 20;
    static constexpr size_t kDataSize = size_t{32} << 20;
    static constexpr size_t kLargestPiece = size_t{1} << 19;
    // Between the code and the data. Each change of protection is shorter, so none can reach from one to the other.
    static constexpr size_t kGapSize = size_t{1} << 20;

    CodeSpace() = default;
    CodeSpace(const CodeSpace&) = delete;
    CodeSpace& operator=(const CodeSpace&) = delete;
    ~CodeSpace();

    // For the jail, before it closes: reserves the process's range, and gives the start of its code, which is aligned
    // to kCodeSize. Null if there is no room. One space at a time can use it.
    static char* set_aside();
    // Frees that range for another space. The one that holds it, if any, must never run its code again.
    static void take_back();

    // Takes the process's range if it has one that is free, or else reserves another. Call it before the rest.
    [[nodiscard]] bool claim();
    // Where the next piece of code will lie.
    char* next_code() const { return begin_ + code_used_; }
    // Copies a piece there. False if it is too large, if there is no room, or if the kernel refuses.
    [[nodiscard]] bool install(std::span<const uint8_t> piece);
    // Zeroed, and aligned to 16. Null if there is no room.
    void* allocate_data(size_t bytes);
    size_t used_bytes() const { return code_used_ + data_used_; }
    // Forgets all code and data, and gives their pages back. None of the code may be running.
    void clear();

private:
    bool may_make_executable();

    Region own_region_;
    Region* region_ = nullptr;  // that one, or the process's
    char* begin_ = nullptr;
    size_t code_used_ = 0;
    size_t data_used_ = 0;
    size_t data_committed_ = 0;
};

}  // namespace fathom
