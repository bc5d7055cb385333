// A charged arena, for data that dies together, such as a syntax tree. It runs no destructors, so freeing a tree a
// million levels deep takes no stack.
#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "base/budget.h"

namespace fathom {

class Arena {
public:
    explicit Arena(Budget& budget) : budget_(budget) {}
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena();

    void* allocate(size_t bytes) {
        bytes = round_up(bytes, kAlignment);
        if (bytes > static_cast<size_t>(end_ - cursor_)) add_chunk(bytes);
        return std::exchange(cursor_, cursor_ + bytes);
    }

    template <class T, class... Parts>
    T* make(Parts&&... parts) {
        static_assert(alignof(T) <= kAlignment);
        return new (allocate(sizeof(T))) T{std::forward<Parts>(parts)...};
    }

    Budget& budget() const { return budget_; }

private:
    static constexpr size_t kAlignment = 8;
    struct Chunk {
        Chunk* previous;
    };

    void add_chunk(size_t bytes);

    Budget& budget_;
    Chunk* last_ = nullptr;
    char* cursor_ = nullptr;
    char* end_ = nullptr;
    size_t next_chunk_size_ = 4096;
};

template <class T>
class ArenaAllocator {
public:
    using value_type = T;

    ArenaAllocator(Arena& arena) : arena_(&arena) {}
    template <class Other>
    ArenaAllocator(const ArenaAllocator<Other>& other) : arena_(&other.arena()) {}

    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
    T* allocate(size_t count) { return static_cast<T*>(arena_->allocate(count * sizeof(T))); }
    void deallocate(T* /*memory*/, size_t /*count*/) {}
    Arena& arena() const { return *arena_; }
    bool operator==(const ArenaAllocator&) const = default;

private:
    Arena* arena_;
};

// Its elements stay valid, as a span, until the arena dies.
template <class T>
using ArenaVector = std::vector<T, ArenaAllocator<T>>;

}  // namespace fathom
