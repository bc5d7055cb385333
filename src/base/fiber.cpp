// Creating, growing and switching native stacks.
//
// This uses Boost.Context's raw contexts: its `fiber` class unwinds a stack that is destroyed while suspended, and
// Fathom must drop such stacks untouched.
#include "base/fiber.h"

#include <algorithm>
#include <boost/context/detail/fcontext.hpp>

#include "base/budget.h"
#include "base/sanitizers.h"

#ifdef FATHOM_ASAN
// Fake stacks would move locals where the collector does not look for roots.
extern "C" const char* __asan_default_options() { return "detect_stack_use_after_return=0"; }
#endif

namespace fathom {
namespace {

namespace context = boost::context::detail;

constexpr size_t kSmallestPage = Region::kSmallestPage;
// The first stack seldom has to grow. A further one starts with what an idle thread needs.
constexpr size_t kFirstCharge = size_t{64} << 10;
constexpr size_t kFirstChargeForThread = 2 * kSmallestPage;
constexpr size_t kLargestGrowth = size_t{4} << 20;
// Past this many stacks, their headroom and their address space would add up to too much.
constexpr size_t kFewFibers = 16;

}  // namespace

// What the side that leaves tells the side that arrives.
struct Fiber::Switch {
    Budget* budget;
    void** save_context_to;

    static void jump(Switch message, void* target, [[maybe_unused]] const void* stack, [[maybe_unused]] size_t size) {
#ifdef FATHOM_ASAN
        __sanitizer_start_switch_fiber(nullptr, stack, size);
#endif
        arrive(context::jump_fcontext(target, &message));
    }

    static Budget& arrive(context::transfer_t transfer) {
        const auto [budget, save_context_to] = *static_cast<Switch*>(transfer.data);
#ifdef FATHOM_ASAN
        const bool from_host = save_context_to == &budget->host_context_;
        __sanitizer_finish_switch_fiber(nullptr, from_host ? &budget->host_stack_ : nullptr,
                                        from_host ? &budget->host_stack_size_ : nullptr);
#endif
        *save_context_to = transfer.fctx;
        return *budget;
    }

    static void start(context::transfer_t transfer) {
        Budget& budget = arrive(transfer);
        budget.fiber_->entry_(budget.fiber_->argument_);
        budget.internal_error("a fiber ran past its end");
    }
};

bool Fiber::commit() {
    const size_t needed = round_up(charged_ + kHeadroom, Region::kGranule);
    if (needed <= committed_) return true;
    if (needed >= region_.size() || !region_.commit(region_.end() - needed, needed - committed_)) return false;
    if (needed - committed_ >= kLargestGrowth) Region::prefer_huge_pages(region_.end() - needed, needed - committed_);
    committed_ = needed;
    return true;
}

size_t Budget::room_for_stack() const {
    constexpr size_t kMostAmongMany = size_t{1} << 30;
    const size_t usable = fiber_count_ < kFewFibers ? limits_.memory : std::min(limits_.memory, kMostAmongMany);
    return saturating_add(usable, 2 * kLargestGrowth);
}

Fiber* Budget::create_fiber(void (*entry)(void*), void* argument) {
    // The headroom is not charged: it is touched only briefly, and would make a thread cost many times as much.
    const size_t charged = fiber_ == nullptr ? kFirstCharge : kFirstChargeForThread;
    if (fiber_ == nullptr && !has_room_for(charged)) return nullptr;
    charge(charged);
    put_off_cut();
    auto* fiber = new Fiber;
    fiber->charged_ = charged;
    Region& region = fiber->region_;
    if (!region.reserve(room_for_stack(), 4 * Fiber::kHeadroom) || !fiber->commit()) {
        refund(charged);
        delete fiber;
        return nullptr;
    }
    ++fiber_count_;
    fiber->entry_ = entry;
    fiber->argument_ = argument;
    fiber->context_ = context::make_fcontext(region.end(), region.size(), Fiber::Switch::start);
    fiber->next_ = fibers_;
    if (fibers_ != nullptr) fibers_->previous_ = fiber;
    fibers_ = fiber;
    return fiber;
}

void Budget::destroy_fiber(Fiber* fiber) {
    (fiber == fibers_ ? fibers_ : fiber->previous_->next_) = fiber->next_;
    if (fiber->next_ != nullptr) fiber->next_->previous_ = fiber->previous_;
    unpoison(fiber->top() - fiber->committed_, fiber->committed_);
    refund(fiber->charged_);
    --fiber_count_;
    put_off_cut();
    delete fiber;
}

void Budget::enter(Fiber& target, void** save_context_to) {
    fiber_ = &target;
    stack_floor_ = target.floor();
    Fiber::Switch::jump({this, save_context_to}, target.context_, target.region_.begin(), target.region_.size());
}

void Budget::switch_to(Fiber& target) {
    if (fiber_count_ > kFewFibers) {
        const char* const in_use = static_cast<const char*>(__builtin_frame_address(0)) - kSmallestPage;
        char* const bottom = fiber_->region_.end() - fiber_->committed_;
        Region::discard(bottom, static_cast<size_t>(std::min(in_use, fiber_->floor()) - bottom));
    }
    enter(target, &fiber_->context_);
}

void Budget::switch_to_host() {
    Fiber::Switch::jump({this, &fiber_->context_}, host_context_, host_stack_, host_stack_size_);
}

void Budget::return_to_host() {
    switch_to_host();
    __builtin_unreachable();
}

bool Budget::is_on_stack(const void* address) const {
    if (detour_stack_ != nullptr) return address >= detour_stack_->begin() && address < detour_stack_->end();
    return fiber_ != nullptr && address >= fiber_->region_.begin() && address < fiber_->top();
}

void Budget::for_each_fiber(FunctionRef<void(const Fiber&)> visit) const {
    for (const Fiber* fiber = fibers_; fiber != nullptr; fiber = fiber->next_) visit(*fiber);
}

void Budget::grow_stack() {
    Fiber& fiber = *fiber_;
    const auto used = static_cast<size_t>(fiber.top() - static_cast<const char*>(__builtin_frame_address(0)));
    const size_t usual_growth = std::min(fiber.charged_ / 2, kLargestGrowth);
    const size_t growth = round_up(std::max(used - std::min(used, fiber.charged_), usual_growth), kSmallestPage);
    stack_floor_ = nullptr;  // charging may collect, and that must not come back here
    charge(growth);
    fiber.charged_ += growth;
    if (!fiber.commit()) stop_for_refused_memory();
    stack_floor_ = fiber.floor();
}

void Budget::trim_stack() {
    if (stack_floor_ == nullptr) return;
    Fiber& fiber = *fiber_;
    const auto used = static_cast<size_t>(fiber.top() - static_cast<const char*>(__builtin_frame_address(0)));
    const size_t kept = round_up(used, Region::kGranule) + 2 * kLargestGrowth;
    if (fiber.charged_ <= kept) return;
    Region::discard(fiber.region_.end() - fiber.committed_, fiber.committed_ - kept);
    refund(fiber.charged_ - kept);
    fiber.charged_ = kept;
    stack_floor_ = fiber.floor();
}

}  // namespace fathom
