#include "base/detour.h"

#include <boost/context/detail/fcontext.hpp>
#include <utility>

#include "base/budget.h"
#include "base/sanitizers.h"

namespace fathom {

namespace context = boost::context::detail;

struct Detour::Switch {
    static void jump(Detour& detour, void*& other, [[maybe_unused]] const void* stack, [[maybe_unused]] size_t size) {
#ifdef FATHOM_ASAN
        __sanitizer_start_switch_fiber(nullptr, stack, size);
#endif
        arrive(detour, other, context::jump_fcontext(other, &detour));
    }

    static void arrive([[maybe_unused]] Detour& detour, void*& other, context::transfer_t transfer) {
#ifdef FATHOM_ASAN
        const bool from_caller = &other == &detour.caller_context_;
        __sanitizer_finish_switch_fiber(nullptr, from_caller ? &detour.caller_stack_ : nullptr,
                                        from_caller ? &detour.caller_stack_size_ : nullptr);
#endif
        other = transfer.fctx;
    }

    static void start(context::transfer_t transfer) {
        Detour& detour = *static_cast<Detour*>(transfer.data);
        arrive(detour, detour.caller_context_, transfer);
        detour.body_();
        detour.has_ended_ = true;
        detour.pause();
    }
};

Detour::Detour(Budget& budget, const Region& stack, char* top, FunctionRef<void()> body)
    : budget_(budget),
      stack_(stack),
      top_(top),
      body_(body),
      context_(context::make_fcontext(top, static_cast<size_t>(top - stack.begin()), Switch::start)) {}

void Detour::resume() {
    const char* const floor = std::exchange(budget_.stack_floor_, nullptr);
    budget_.detour_stack_ = &stack_;
    is_running_ = true;
    {
        const Budget::InLibrary in_library(budget_, true);
        Switch::jump(*this, context_, stack_.begin(), stack_.size());
    }
    is_running_ = false;
    budget_.detour_stack_ = nullptr;
    budget_.stack_floor_ = floor;
    if (has_ended_) unpoison(lowest_used(), static_cast<size_t>(top_ - lowest_used()));
}

void Detour::pause() { Switch::jump(*this, caller_context_, caller_stack_, caller_stack_size_); }

}  // namespace fathom
