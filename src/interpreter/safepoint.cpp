// What waits for the end of a slice of steps, when no native code is halfway through a change: limits, finalizers and
// the other threads.
#include <utility>

#include "interpreter/frames.h"
#include "interpreter/generator.h"
#include "interpreter/signals.h"
#include "interpreter/threads.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/list.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

void finalize(Vm& vm, Value object) {
    const Value method = vm.type_of(object).special(Special::Finalize);
    if (!method || !call_unbound(vm, method, object).raised()) return;
    report_unraisable(vm, object.is<Generator>() ? object : method);
}

void run_callbacks(Vm& vm) {
    while (WeakReference* reference = vm.internals().due_callbacks) {
        vm.internals().due_callbacks = std::exchange(reference->next, nullptr);
        const Value callback = reference->callback;
        reference->callback = Value();
        if (callback && call(vm, callback, reference).raised()) report_unraisable(vm, callback);
    }
}

// Stops watching the objects that have died, or all of them, and returns them.
List& take_finalizables(Vm& vm, bool takes_all) {
    Finalizables& finalizables = vm.internals().finalizables;
    List& taken = *List::create(vm);
    taken.reserve(vm, finalizables.count);  // so that no collection runs while the table is rearranged
    uintptr_t* kept = finalizables.entries().data();
    for (const uintptr_t entry : finalizables.entries()) {
        if (takes_all || (entry & 1) != 0) {
            taken.append(vm, Value::from_word(entry & ~uintptr_t{1}));
        } else {
            *kept++ = entry;
        }
    }
    finalizables.count -= taken.size();
    finalizables.due_count = 0;
    return taken;
}

void finalize_all(Vm& vm, List& objects) {
    for (size_t index = 0; index < objects.size(); ++index) {
        vm.poll();
        finalize(vm, objects[index]);
        objects[index] = Value::none();
    }
}

// Whether to collect just so that an object dies when it would with reference counts. The first few such collections
// are all that a small program needs. Later ones must be earned.
bool may_collect_early(Vm& vm) {
    constexpr uint32_t kFreeCollections = 100;
    constexpr size_t kSmallHeap = size_t{8} << 20;
    VmInternals& internals = vm.internals();
    const Code* code = vm.execution.frame->code;
    if (!vm.is_counting() || internals.is_running_finalizers || code == nullptr || code->source->is_embedded ||
        vm.steps() < internals.next_early_collection) {
        return false;
    }
    if (++internals.early_collection_count > kFreeCollections || vm.memory_used() > 4 * kSmallHeap) {
        internals.next_early_collection = vm.steps() + std::max(vm.heap.live_bytes(), kSmallHeap) / 8;
    }
    return true;
}

Next leave_loop(Vm& vm, Instruction* resume_at, bool collects) {
    vm.internals().collects_between_loops = collects;
    vm.execution.frame->instruction = resume_at;
    return leave_with(vm, Value());
}

Next leave_to_collect(Vm& vm, Instruction* resume_at) { return leave_loop(vm, resume_at, true); }

// A stale word on the native stack could keep a huge object alive, so when that would matter the stack is wiped.
Next go_on_at(Vm& vm, Instruction* resume_at) {
    return vm.memory_used() > vm.limits().memory / 4 ? leave_loop(vm, resume_at, false) : resume_at;
}

}  // namespace

void run_pending_finalizers(Vm& vm) {
    VmInternals& internals = vm.internals();
    // Near the recursion limit a finalizer would fail through no fault of its own, so it waits.
    constexpr size_t kLevelsForFinalizers = 25;
    if (!internals.has_due_finalizers() || internals.is_running_finalizers ||
        (vm.depth() > kLevelsForFinalizers && vm.depth() + kLevelsForFinalizers > vm.recursion_limit())) {
        return;
    }
    internals.is_running_finalizers = true;
    while (internals.has_due_finalizers()) {
        run_callbacks(vm);
        if (internals.finalizables.due_count != 0) finalize_all(vm, take_finalizables(vm, false));
    }
    internals.is_running_finalizers = false;
}

void run_final_finalizers(Vm& vm) {
    run_pending_finalizers(vm);
    // A finalizer may make further objects that have one.
    while (vm.internals().finalizables.count != 0) finalize_all(vm, take_finalizables(vm, true));
}

void collect_thoroughly(Vm& vm) {
    // The caller may be native code that looks before the interpreter's next poll.
    if (could_show_lifetimes(vm) || vm.internals().finalizables.count != 0) {
        vm.collect();
        run_pending_finalizers(vm);
    }
    vm.internals().wants_thorough_collection = true;
    vm.end_slice();
}

Next reach_safepoint(Vm& vm) {
    VmInternals& internals = vm.internals();
    Instruction* instruction = vm.execution.frame->instruction;
    vm.refuel();
    trim_stacks(vm);
    if (std::exchange(internals.wants_thorough_collection, false)) return leave_to_collect(vm, instruction);
    if (const TestGuard* guard = test_guard(vm); guard != nullptr && guard->end_of_attempt != 0) {
        // The examination of a decoy has the interpreter to itself, but not for long.
        if (vm.steps() > guard->end_of_attempt && running_party(vm) != Party::Referee) return vm.raise(GeneratorExit);
    } else if (vm.is_counting()) {
        run_pending_finalizers(vm);
        take_turns(vm);
        TRY(handle_signals(vm));
    }
    return go_on_at(vm, instruction);
}

Next continue_after_delete(Vm& vm, InstructionView current) {
    const VmInternals& internals = vm.internals();
    const bool could_tell = internals.finalizables.count != 0 || internals.has_user_weak_references;
    return could_tell && may_collect_early(vm) ? leave_to_collect(vm, current.instruction + 1)
                                               : go_on_at(vm, current.instruction + 1);
}

bool could_show_lifetimes(Vm& vm) {
    return vm.internals().has_user_finalizers || vm.internals().has_user_weak_references;
}

Next continue_before_printing(Vm& vm, Next next) {
    return may_collect_early(vm) ? leave_to_collect(vm, next.instruction) : next;
}

}  // namespace fathom
