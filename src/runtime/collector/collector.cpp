// A collection, from the roots to the weak tables. When you edit this file, keep two things true:
//  1. Every reference that C++ code keeps outside the heap and the native stacks is reported by trace_roots().
//  2. A collection runs no Python code and allocates no objects. Finalizers are queued for later.
#include <algorithm>
#include <utility>

#include "base/fiber.h"
#include "runtime/binding/module.h"
#include "runtime/code/code.h"
#include "runtime/collector/marker.h"
#include "runtime/collector/remains.h"
#include "runtime/collector/stack_wiping.h"
#include "runtime/collector/weak.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {

void VmInternals::trace_roots(Vm& vm, Tracer& trace, Collection collection) {
    const VmInternals& internals = vm.internals();
    trace.visit_roots(vm.builtins, vm.sys, vm.modules, vm.empty_tuple, vm.empty_str, vm.pending_, vm.stop_site_.code,
                      internals.bound_native_shape, internals.length_function, internals.halt);
    for (const Value leftover : internals.leftovers) trace.visit_roots(leftover);
    for (const Value consumer : internals.generator_consumers) trace.visit_roots(consumer);
    for (const Str* character : vm.latin1_characters) trace.visit_roots(character);
    for (const Type* type : vm.exception_types_) trace.visit_roots(type);
    for (const Str* name : internals.special_names) trace.visit_roots(name);
    for (const AddressTable* table :
         {&internals.constants, &internals.sealed_interned, &internals.containers_in_repr}) {
        trace.visit_roots(table->storage());
        // What enters the first two is promoted.
        if (collection == Collection::Young && table != &internals.containers_in_repr) continue;
        for (const AddressTable::Entry& entry : table->entries()) trace.visit_roots(entry.object);
    }
    trace.visit_roots(internals.interned.storage(), internals.weak_references.storage(), internals.finalizables.storage,
                      internals.lifetimes.mortals, internals.lifetimes.in_cycles, internals.identities.storage());
    for (const WeakReference* reference = internals.due_callbacks; reference != nullptr; reference = reference->next) {
        trace.visit_roots(reference);
    }
    if (internals.finalizables.due_count == 0) return;
    for (const Finalizables::Entry entry : internals.finalizables.entries()) {
        if (entry.is_due()) trace.visit_roots(entry.object());
    }
}

namespace {

// Returns how many bytes of stack it read.
size_t mark_stacks(Marker& marker, const void* stack_from) {
    Vm& vm = marker.vm;
    size_t bytes = 0;
    const ThreadState* running = vm.internals().thread;
    const ThreadState* thread = running;
    do {
        const Execution& execution = thread == running ? vm.execution : thread->execution;
        marker.mark_frames(execution);
        Tracer trace(marker);
        thread->trace(trace);
        bytes += static_cast<size_t>(execution.frame - execution.sentinel) * 2 * sizeof(Frame);
        thread = thread->next;
    } while (thread != running);
    if (const Object*& probed = vm.internals().probed; probed != nullptr) {
        marker.finish();
        if (!vm.heap.is_marked(probed)) probed = nullptr;
    }
    vm.for_each_fiber([&](const Fiber& fiber) {
        const char* begin = &fiber == &vm.fiber() ? static_cast<const char*>(stack_from) : fiber.suspended_at();
        bytes += static_cast<size_t>(fiber.top() - begin);
        constexpr ptrdiff_t kStretch = 1 << 16;
        for (; begin < fiber.top(); begin += kStretch) {
            marker.mark_conservatively(begin, begin + std::min(kStretch, fiber.top() - begin));
            marker.drain();
        }
    });
    return bytes;
}

bool is_memory_scarce(const Vm& vm) { return vm.memory_used() > vm.limits().memory / 4; }

// When allocation calls for a collection differs between the tiers. So that leaves the mortals to the next watch, if
// one is sure to come and to settle them all, which it cannot with cycles.
bool can_mortals_wait(Vm& vm) {
    const Lifetimes& lifetimes = vm.internals().lifetimes;
    if (!lifetimes.is_incomplete || lifetimes.end_of_wait != 0 || !lifetimes.are_searches_free(vm.steps()) ||
        is_memory_scarce(vm))
        return false;
    size_t count = 0;
    for_each_mortal(vm, [&](Object&, Interest, bool) { ++count; });
    return count <= kMostGatheredMortals;
}

// Keeps all whose death could run code or be seen. True if any would have died.
bool spare_dead(Marker& marker) {
    Vm& vm = marker.vm;
    marker.finish();
    bool has_spared = false;
    const auto spare = [&](const Object& object) {
        has_spared |= !vm.heap.is_marked(&object);
        marker.mark(&object);
    };
    for (const Finalizables::Entry entry : vm.internals().finalizables.entries()) {
        if (!has_nothing_to_finalize(*entry.object())) spare(*entry.object());
    }
    for (const AddressTable::Entry& entry : vm.internals().weak_references.entries()) {
        if (entry.object != nullptr) spare(*static_cast<const WeakReference*>(entry.object)->referent);
    }
    return has_spared;
}

// During a close watch, that alone decides when its mortals die.
void mark_mortals(Marker& marker, bool is_asked_for) {
    Lifetimes& lifetimes = marker.vm.internals().lifetimes;
    if (!marker.vm.is_watching) lifetimes.forget_mortals();
    if (!is_asked_for && marker.vm.internals().timeline == nullptr && can_mortals_wait(marker.vm))
        for_each_mortal(marker.vm, [&](Object& object, Interest, bool) { marker.mark(&object); });
    if (lifetimes.mortal_bytes == 0) return;
    marker.mark_conservatively(lifetimes.mortals->data(), lifetimes.mortals->data() + lifetimes.mortal_bytes);
}

// A reference that was dropped along with its object may still be called, which is not for a collection to decide.
void mark_weak_references(Marker& marker) {
    marker.finish();
    for (const AddressTable::Entry& entry : marker.vm.internals().weak_references.entries()) {
        const auto* each = static_cast<const WeakReference*>(entry.object);
        for (; each != nullptr && marker.vm.heap.is_marked(each->referent); each = each->next) marker.mark(each);
    }
}

// Mortals in cycles wait for about as long as they would for CPython's collector, but not when memory is scarce.
void end_wait_of_cycles(Vm& vm) {
    Lifetimes& lifetimes = vm.internals().lifetimes;
    const bool is_overdue = vm.steps() > lifetimes.end_of_wait && !lifetimes.is_cycle_collection_disabled;
    if (lifetimes.in_cycles == nullptr || !(is_overdue || is_memory_scarce(vm))) return;
    if (vm.internals().timeline != nullptr) {
        lifetimes.has_spared_dead = true;
    } else {
        lifetimes.in_cycles = nullptr;
    }
}

// As in CPython, references that have a callback are cleared before any finalizer can revive their object.
void queue_callbacks(Vm& vm) {
    VmInternals& internals = vm.internals();
    internals.weak_references.retain([&](AddressTable::Entry& entry) {
        auto* first = static_cast<WeakReference*>(entry.object);
        if (vm.heap.is_marked(first->referent)) return true;
        WeakReference* const earlier = internals.due_callbacks;
        WeakReference** due = &internals.due_callbacks;
        for (WeakReference** link = &first; *link != nullptr;) {
            WeakReference& reference = **link;
            if (!reference.callback) {
                link = &reference.next;
                continue;
            }
            *link = std::exchange(reference.next, nullptr);
            reference.referent = nullptr;
            if (reference.callback && vm.heap.is_marked(&reference)) due = &(*due = &reference)->next;
        }
        *due = earlier;
        if (first != nullptr) entry.object = first;
        return first != nullptr;
    });
}

void revive_finalizables(Marker& marker) {
    Finalizables& finalizables = marker.vm.internals().finalizables;
    const std::span entries = finalizables.entries();
    finalizables.count = 0;
    for (Finalizables::Entry entry : entries) {
        const Object* object = entry.object();
        if (!marker.vm.heap.is_marked(object)) {
            if (has_nothing_to_finalize(*object)) continue;
            entry.make_due();
            ++finalizables.due_count;
            marker.mark(object);
        }
        entries[finalizables.count++] = entry;
    }
    marker.finish();
}

void forget_dead_objects(Vm& vm, Collection collection) {
    VmInternals& internals = vm.internals();
    internals.weak_references.retain([&](AddressTable::Entry& entry) {
        auto* first = static_cast<WeakReference*>(entry.object);
        if (!vm.heap.is_marked(first->referent)) {
            for (; first != nullptr; first = std::exchange(first->next, nullptr)) first->referent = nullptr;
        }
        for (WeakReference** link = &first; *link != nullptr;) {
            if (vm.heap.is_marked(*link)) {
                link = &(*link)->next;
            } else {
                *link = (*link)->next;
            }
        }
        if (first != nullptr) entry.object = first;
        return first != nullptr;
    });
    internals.identities.retain(
        [&](const AddressTable::Entry& entry) { return vm.heap.is_marked(std::bit_cast<const void*>(entry.key)); });
    if (collection == Collection::Young) return;
    bool has_lost_names = false;
    internals.interned.retain([&](const AddressTable::Entry& entry) {
        const bool is_alive = vm.heap.is_marked(entry.object);
        has_lost_names |= !is_alive;
        return is_alive;
    });
    // Another name may come to have a dead one's address.
    if (has_lost_names) std::ranges::fill(internals.lookups, Lookup{});
}

// The native stack below `stack_from` is the collector's own.
[[gnu::noinline]] void collect_from(Vm& vm, Collection collection, bool is_asked_for, const void* stack_from) {
    VmInternals& internals = vm.internals();
    if (!internals.can_collect) return;
    Marker marker(vm);
    internals.can_collect = false;
    internals.is_marking = true;
    end_wait_of_cycles(vm);
    marker.begin(collection);
    Tracer tracer(marker);
    VmInternals::trace_roots(vm, tracer, collection);
    const size_t stack_bytes = mark_stacks(marker, stack_from);
    mark_mortals(marker, is_asked_for);
    if (internals.timeline != nullptr && !is_asked_for && spare_dead(marker) && collection == Collection::Full)
        internals.lifetimes.has_spared_dead = true;
    if (internals.lifetimes.keeps_weak_references) mark_weak_references(marker);
    marker.finish();
    internals.is_marking = false;  // from here on, the collection cannot be abandoned

    queue_callbacks(vm);
    revive_finalizables(marker);
    if (internals.lifetimes.tally_allowance != 0) tally_cycles(vm);
    forget_dead_objects(vm, collection);
    forget_dead_code(vm, collection == Collection::Full);
    vm.heap.end_collection(stack_bytes + internals.weak_references.entries().size_bytes() +
                           internals.finalizables.entries().size_bytes() + internals.identities.entries().size_bytes());
    internals.can_collect = true;
}

[[gnu::noinline]] void collect_from_here(Vm& vm, Collection collection, bool is_asked_for) {
    collect_from(vm, collection, is_asked_for, __builtin_frame_address(0));
    asm volatile("");  // a tail call would put the collector's own frame in the stretch that is scanned
}

[[gnu::noinline]] void run_collection(Vm& vm, Collection collection, bool is_asked_for) {
    __builtin_unwind_init();  // spills the registers in which callers may hold their only reference
    collect_from_here(vm, collection, is_asked_for);
    // It has handled the dead that it spared, and a replay may collect at another moment.
    if (vm.internals().timeline != nullptr) wipe_stack<kStackOfInstruction>();
    asm volatile("");  // a tail call would restore them first
}

}  // namespace

void Vm::collect() { run_collection(*this, Collection::Full, true); }

void Vm::collect(Collection collection) { run_collection(*this, collection, false); }

void Vm::reclaim() { collect(); }

void seal_heap(Vm& vm) {
    vm.collect();
    vm.heap.seal();
    // Each new name would otherwise cost a copy of one page of the table.
    vm.internals().sealed_interned = std::exchange(vm.internals().interned, {});
}

}  // namespace fathom
