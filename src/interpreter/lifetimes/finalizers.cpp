#include "interpreter/lifetimes/finalizers.h"

#include <algorithm>
#include <utility>

#include "base/temporary_value.h"
#include "interpreter/generator.h"
#include "interpreter/lifetimes/exit_order.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/list.h"
#include "runtime/guard/test_guard.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

bool is_near_recursion_limit(const Vm& vm) {
    constexpr size_t kLevelsForFinalizers = 25;
    return vm.depth() > kLevelsForFinalizers && vm.depth() + kLevelsForFinalizers > vm.recursion_limit();
}

void run_callback(Vm& vm, WeakReference& reference) {
    vm.guard_stack();
    const Value callback = reference.callback;
    reference.callback = Value();
    if (!callback) return;
    const TemporaryValue finalizing(vm, vm.internals().is_in_finalizer, true);
    const uint64_t steps_before = vm.steps();
    if (call(vm, callback, &reference).raised())
        report_unraisable(vm, callback, "Exception ignored while calling weakref callback");
    // When the library tidies its weak tables depends on collections, so that is free if it is as brief as usual.
    constexpr uint64_t kMostFreeSteps = 16;
    const uint64_t steps = vm.steps() - steps_before;
    if (callback.is<Function>() && callback.as<Function>().code->source->is_embedded && steps <= kMostFreeSteps)
        vm.fuel() += static_cast<int64_t>(steps);
}

// Stops watching the objects that have died, or all of them, and returns them.
List& take_finalizables(Vm& vm, bool takes_all) {
    Finalizables& finalizables = vm.internals().finalizables;
    List& taken = *List::create(vm);
    taken.reserve(vm, finalizables.count);  // so that no collection runs while the table is rearranged
    Finalizables::Entry* kept = finalizables.entries().data();
    for (const Finalizables::Entry entry : finalizables.entries()) {
        if (!takes_all && !entry.is_due()) {
            *kept++ = entry;
        } else if (!has_nothing_to_finalize(*entry.object())) {
            taken.append(vm, entry.object());
        }
    }
    finalizables.count = static_cast<size_t>(kept - finalizables.entries().data());
    finalizables.due_count = 0;
    return taken;
}

void finalize_all(Vm& vm, List& objects) {
    for (size_t index = 0; index < objects.size(); ++index) {
        vm.poll();
        run_finalizer(vm, objects[index]);
        objects[index] = Value::none();
    }
}

// A native class may leave it out of its special methods, so that only the instances that ask for it are watched.
Value finalizer_of(Vm& vm, Type& type) {
    const Value method = type.special(Special::Finalize);
    return method || !type.is_native ? method : find_in_type(vm, type, name_of(vm, Special::Finalize));
}

Finalizables::Entry* find_finalizable(Vm& vm, const Object& object) {
    if (!finalizer_of(vm, object.type())) return nullptr;
    const std::span entries = vm.internals().finalizables.entries();
    const auto found = std::ranges::find(entries.rbegin(), entries.rend(), &object, &Finalizables::Entry::object);
    return found != entries.rend() ? &*found : nullptr;
}

// True if any finalizer was due. The close watch would keep its mortals alive.
[[gnu::noinline]] bool collect_once(Vm& vm) {
    vm.internals().lifetimes.forget_mortals();
    vm.collect();
    return vm.internals().finalizables.due_count != 0;
}

}  // namespace

bool can_run_finalizers(Vm& vm) {
    const TestGuard* guard = test_guard(vm);
    return vm.is_counting() && !is_near_recursion_limit(vm) && (guard == nullptr || guard->end_of_attempt == 0);
}

void report_failed_close(Vm& vm, Generator& generator) {
    report_unraisable(vm, &generator, "Exception ignored while closing generator");
}

void run_finalizer(Vm& vm, Value object) {
    vm.guard_stack();
    const TemporaryValue finalizing(vm, vm.internals().is_in_finalizer, true);
    const Value method = finalizer_of(vm, vm.type_of(object));
    if (!method || !call_unbound(vm, method, object).raised()) return;
    if (object.is<Generator>()) return report_failed_close(vm, object.as<Generator>());
    report_unraisable(vm, method, "Exception ignored while calling deallocator");
}

bool awaits_finalizer(Vm& vm, const Object& object) { return find_finalizable(vm, object) != nullptr; }

bool run_finalizer_once(Vm& vm, Object& object) {
    Finalizables& finalizables = vm.internals().finalizables;
    Finalizables::Entry* const entry = find_finalizable(vm, object);
    if (entry == nullptr) return false;
    if (entry->is_due()) --finalizables.due_count;
    std::copy(entry + 1, finalizables.entries().data() + finalizables.count, entry);
    --finalizables.count;
    run_finalizer(vm, &object);
    return true;
}

void run_weak_callbacks(Vm& vm, Object& object) {
    List& references = detach_weak_references(vm, object);
    for (size_t index = 0; index < references.size(); ++index) {
        vm.poll();
        run_callback(vm, references[index].as<WeakReference>());
    }
}

void run_pending_finalizers(Vm& vm) {
    VmInternals& internals = vm.internals();
    if (!internals.has_due_finalizers() || internals.is_running_finalizers || is_near_recursion_limit(vm)) return;
    internals.is_running_finalizers = true;
    while (internals.has_due_finalizers()) {
        while (WeakReference* reference = internals.due_callbacks) {
            internals.due_callbacks = std::exchange(reference->next, nullptr);
            run_callback(vm, *reference);
        }
        if (internals.finalizables.due_count != 0) finalize_all(vm, take_finalizables(vm, false));
    }
    internals.is_running_finalizers = false;
    // They were roots until now, and so may be the witnesses of what they held.
    internals.lifetimes.forget_mortals();
}

void run_final_finalizers(Vm& vm) {
    run_pending_finalizers(vm);
    // A finalizer may make further objects that have one.
    while (vm.internals().finalizables.count != 0) {
        List& objects = take_finalizables(vm, true);
        if (vm.internals().lifetimes.has_had_mortals) order_for_exit(vm, objects);
        finalize_all(vm, objects);
    }
}

// What has been finalized is freed, and loses its weak references, only in a second collection.
void collect_and_finalize(Vm& vm) {
    const bool has_revived = collect_once(vm);
    run_pending_finalizers(vm);
    if (!has_revived) return;
    wipe_stack<kStackOfInstruction>();
    collect_once(vm);
    run_pending_finalizers(vm);
}

}  // namespace fathom
