// A range of address space that is set aside at once and costs memory only where it is used.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fathom {

class Region {
public:
    // A multiple of the page size of every supported kernel.
    static constexpr size_t kGranule = size_t{64} << 10;
    static constexpr size_t kSmallestPage = size_t{4} << 10;
    static constexpr size_t kHugePage = size_t{2} << 20;
    // Set in the addresses of Random regions and clear in those of Repeatable ones, if the address space has room.
    static constexpr uintptr_t kRandomBit = uintptr_t{1} << 46;

    enum class Placement : uint8_t {
        Random,
        Repeatable,  // at the same address in every process that has done the same so far, if the kernel allows
    };

    Region() = default;
    Region(const Region&) = delete;
    Region& operator=(const Region&) = delete;
    ~Region() { release(); }

    // Sets aside `wanted` inaccessible bytes, or fewer when address space is short, but at least `least`.
    [[nodiscard]] bool reserve(size_t wanted, size_t least, Placement placement = Placement::Random);
    void release();

    // Makes whole granules accessible. None may be so already.
    [[nodiscard]] bool commit(char* begin, size_t size);
    // The same for a range so large that only a small part will ever be touched.
    [[nodiscard]] bool commit_lazily(char* begin, size_t size);
    // Gives back committed granules, and makes them inaccessible again.
    void decommit(char* begin, size_t size);
    // Gives back the whole pages in the range. They stay accessible, and read as zeros.
    static void discard(char* begin, size_t size);
    static size_t page_size();
    static void prefer_huge_pages(char* begin, size_t size);
    static void avoid_huge_pages(char* begin, size_t size);

    char* begin() const { return begin_; }
    char* end() const { return begin_ + size_; }
    size_t size() const { return size_; }

private:
    struct Zone;

    bool claim_slot(const Zone& zone, size_t wanted, Placement placement);
    bool map_whole(void* address, size_t size);
    void move_among_random_addresses();

    char* begin_ = nullptr;
    size_t size_ = 0;
    // In a slot, only what has been committed is mapped, and it lies between these.
    bool is_in_slot_ = false;
    char* mapped_begin_ = nullptr;
    char* mapped_end_ = nullptr;
};

}  // namespace fathom
