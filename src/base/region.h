// A range of address space that is reserved at once and costs memory only where it is used.
#pragma once

#include <cstddef>

namespace fathom {

class Region {
public:
    // A multiple of the page size of every supported kernel.
    static constexpr size_t kGranule = size_t{64} << 10;

    Region() = default;
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    ~Region() { release(); }

    // Reserves `wanted` inaccessible bytes, or fewer when the address space is rationed, but at least `least`.
    [[nodiscard]] bool reserve(size_t wanted, size_t least);
    void release();

    [[nodiscard]] static bool commit(char* begin, size_t size);
    // The same for a range so large that only a small part will ever be touched.
    [[nodiscard]] static bool commit_lazily(char* begin, size_t size);
    // Gives the pages back. They stay accessible, and read as zeros.
    static void discard(char* begin, size_t size);
    static void prefer_huge_pages(char* begin, size_t size);
    static void avoid_huge_pages(char* begin, size_t size);

    char* begin() const { return begin_; }
    char* end() const { return begin_ + size_; }
    size_t size() const { return size_; }

private:
    char* begin_ = nullptr;
    size_t size_ = 0;
};

}  // namespace fathom
