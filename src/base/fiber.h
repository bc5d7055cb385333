// A native stack of Fathom's own: reserved as large as the memory budget, committed and charged as it grows.
#pragma once

#include <cstddef>

#include "base/region.h"

namespace fathom {

class Budget;

class Fiber {
public:
    // What may be used between two guards, by Fathom's frames and by libraries: GMP alone takes up to 88 KB.
    static constexpr size_t kHeadroom = size_t{256} << 10;

    const char* top() const { return region_.end(); }
    // Where the stack ended when it was left. The registers that a call preserves are saved above this address.
    const char* suspended_at() const { return static_cast<const char*>(context_); }

private:
    friend class Budget;
    struct Switch;

    const char* floor() const { return region_.end() - charged_; }
    [[nodiscard]] bool commit();

    Region region_;
    size_t charged_ = 0;
    size_t committed_ = 0;  // that and the headroom, or more
    void* context_ = nullptr;
    void (*entry_)(void*) = nullptr;
    void* argument_ = nullptr;
    Fiber* previous_ = nullptr;
    Fiber* next_ = nullptr;
};

}  // namespace fathom
