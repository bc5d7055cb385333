// A call into a library that runs on a stack apart, so that no stop drops it.
//
// The library's calls back pause the detour, and do their work on the program's stack. If the run ends there, the
// detour can still be resumed, under Budget::Lenient, to let the library clean up and return. The collector does not
// scan this stack, and code on it must not poll, allocate in the heap, or charge more than there is room for.
#pragma once

#include <cstddef>

#include "base/function_ref.h"
#include "base/region.h"

namespace fathom {

class Budget;

class Detour {
public:
    // It uses the part of `stack` below `top`.
    Detour(Budget& budget, const Region& stack, char* top, FunctionRef<void()> body);
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;

    // Returns at the next pause, or at the end. Until then, the run may be cut.
    void resume();
    // On the detour's stack.
    void pause();

    bool has_ended() const { return has_ended_; }
    // It neither paused nor ended, and can never be resumed.
    bool was_cut() const { return is_running_; }
    // While it is paused: what lies below is free.
    char* lowest_used() const { return static_cast<char*>(context_); }

private:
    struct Switch;

    Budget& budget_;
    const Region& stack_;
    char* top_;
    FunctionRef<void()> body_;
    void* context_;
    void* caller_context_ = nullptr;
    const void* caller_stack_ = nullptr;  // for AddressSanitizer
    size_t caller_stack_size_ = 0;
    bool is_running_ = false;
    bool has_ended_ = false;
};

}  // namespace fathom
