// Containers for native work in progress. Their memory is charged to the budget, and taken back if a limit drops the
// stack that owns them. The collector does not look inside: never keep a Value or a heap pointer here.
#pragma once

#include <cstddef>
#include <vector>

#include "base/budget.h"

namespace fathom {

template <class T>
class ScratchAllocator {
public:
    using value_type = T;

    ScratchAllocator(Budget& budget) : budget_(&budget) {}
    template <class Other>
    ScratchAllocator(const ScratchAllocator<Other>& other) : budget_(&other.budget()) {}

    // NOLINTNEXTLINE(bugprone-sizeof-expression): T may well be a pointer
    T* allocate(size_t count) { return static_cast<T*>(budget_->allocate_scratch(count * sizeof(T))); }
    void deallocate(T* memory, size_t /*count*/) { budget_->release_scratch(memory); }
    Budget& budget() const { return *budget_; }
    bool operator==(const ScratchAllocator&) const = default;

private:
    Budget* budget_;
};

// ScratchVector<int> numbers(budget);
template <class T>
using ScratchVector = std::vector<T, ScratchAllocator<T>>;

}  // namespace fathom
