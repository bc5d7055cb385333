// The VM stacks, and depth.
#include "runtime/execution/thread_state.h"

#include <algorithm>

#include "runtime/code/linked_code.h"
#include "runtime/execution/depth_observer.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"

namespace fathom {
namespace {

constexpr size_t kLargestGrowth = size_t{4} << 20;

Raised raise_recursion_error(Vm& vm, std::string_view where) {
    const Raised raised = vm.raise(RecursionError, "maximum recursion depth exceeded{}", where);
    note_recursion_error(vm, *vm.pending());
    return raised;
}

}  // namespace

bool GrowingStack::reserve(Budget& budget) { return region_.reserve(budget.room_for_stack(), Region::kGranule); }

void GrowingStack::extend(Budget& budget, size_t bytes) {
    if (bytes <= charged_) return;
    const size_t size = round_up(std::max(bytes, charged_ + std::min(charged_, kLargestGrowth)), Region::kSmallestPage);
    if (size > budget.limits().memory) budget.stop(Stop::Memory);
    if (size > region_.size()) budget.stop_for_refused_memory();
    if (size > committed_) {
        const size_t growth = round_up(size, Region::kGranule) - committed_;
        if (!region_.commit(begin() + committed_, growth)) budget.stop_for_refused_memory();
        if (growth >= kLargestGrowth) Region::prefer_huge_pages(begin() + committed_, growth);
        committed_ += growth;
    }
    budget.charge(size - charged_);
    charged_ = size;
}

void GrowingStack::trim(Budget& budget, size_t bytes) {
    const size_t kept = round_up(bytes + bytes / 4, Region::kGranule) + 2 * kLargestGrowth;
    if (charged_ <= kept) return;
    Region::discard(begin() + kept, committed_ - kept);
    budget.refund(charged_ - kept);
    charged_ = kept;
}

bool GrowingStack::is_small() const { return charged_ <= 2 * kLargestGrowth; }

bool ThreadState::reserve_stacks(Budget& budget) {
    if (!frames.reserve(budget) || !registers.reserve(budget)) return false;
    frames.extend(budget, sizeof(Frame));
    registers.extend(budget, sizeof(Value));
    execution.frame = execution.sentinel = reinterpret_cast<Frame*>(frames.begin());
    execution.sentinel->registers = reinterpret_cast<Value*>(registers.begin());
    return true;
}

// Stopping at the deepest level so far as well is how that figure is kept without a cost to each call.
void refresh_stack_bounds(Vm& vm) {
    const ThreadState& thread = *vm.internals().thread;
    Execution& execution = vm.execution;
    const size_t levels =
        vm.internals().depth_observer != nullptr
            ? 0
            : std::min({vm.recursion_limit(), vm.deepest_depth(), thread.frames.size() / sizeof(Frame) - 1});
    execution.last_frame = execution.sentinel + levels - execution.library_levels;
    execution.most_native_levels = vm.internals().depth_observer != nullptr
                                       ? 0
                                       : saturating_add(vm.recursion_limit(), RecursionLevel::kNativeAllowance);
    execution.registers_end = reinterpret_cast<Value*>(thread.registers.begin() + thread.registers.size());
}

void trim_stacks(Vm& vm) {
    ThreadState& thread = *vm.internals().thread;
    thread.frames.trim(vm, (vm.depth() + 1) * sizeof(Frame));
    // An outer frame may have more registers than those that overlap it.
    const auto used = static_cast<size_t>(free_registers(vm.execution) - vm.execution.sentinel->registers);
    thread.registers.trim(vm, (used + vm.internals().most_registers) * sizeof(Value));
    refresh_stack_bounds(vm);
    vm.trim_stack();
}

void Vm::set_recursion_limit(size_t limit) {
    recursion_limit_ = limit;
    if (internals_->thread != nullptr) refresh_stack_bounds(*this);
}

Status Vm::deepen_natively(std::string_view where) {
    return internals_->depth_observer != nullptr ? deepen(nullptr, where) : raise_recursion_error(*this, where);
}

Status Vm::deepen(const Value* registers_end, std::string_view where) {
    const size_t new_depth = depth() + 1;
    if (DepthObserver* observer = internals_->depth_observer) {
        // It has been asked about a frame already.
        if (registers_end == nullptr) TRY(observer->enter_native_level(where));
    } else if (new_depth > recursion_limit_) {
        return raise_recursion_error(*this, where);
    }
    deepest_depth_ =
        std::max(deepest_depth_, internals_->depth_observer != nullptr ? depth_with_native_levels() + 1 : new_depth);
    ThreadState& thread = *internals_->thread;
    thread.frames.extend(*this, (new_depth + 1) * sizeof(Frame));
    if (registers_end != nullptr) {
        thread.registers.extend(*this,
                                static_cast<size_t>(registers_end - execution.sentinel->registers) * sizeof(Value));
    }
    refresh_stack_bounds(*this);
    return {};
}

}  // namespace fathom
