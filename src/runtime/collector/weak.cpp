#include "runtime/collector/weak.h"

#include <utility>

#include "base/temporary_value.h"
#include "runtime/containers/list.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/types/type.h"

namespace fathom {

bool is_weak_referable(Value value) { return value.is_object() && value.as_object()->type().has(kWeakReferable); }

void attach_weak_reference(Vm& vm, WeakReference& reference, Object& referent) {
    VmInternals& internals = vm.internals();
    reference.referent = &referent;
    if (AddressTable::Entry* entry = internals.weak_references.find(&referent)) {
        reference.next = static_cast<WeakReference*>(entry->object);
        entry->object = &reference;
    } else {
        internals.weak_references.insert(vm, Value(&referent).word(), reference);
    }
}

WeakReference* first_weak_reference(Vm& vm, const Object& referent) {
    const AddressTable::Entry* entry = vm.internals().weak_references.find(&referent);
    return entry != nullptr ? static_cast<WeakReference*>(entry->object) : nullptr;
}

void note_interest(Vm& vm, WeakReference& reference) {
    // A class is always in a cycle.
    if (reference.interest != Interest::None || reference.referent->kind() == Kind::Type || !vm.is_counting()) return;
    reference.interest = interest_of(vm.execution.frame);
    // With no callback, it finishes no file.
    if (reference.interest == Interest::Files && !reference.callback) reference.interest = Interest::None;
    if (reference.interest != Interest::None) note_mortal(vm, *reference.referent, reference.interest, false);
}

List& detach_weak_references(Vm& vm, const Object& referent) {
    size_t count = 0;
    for (const WeakReference* each = first_weak_reference(vm, referent); each != nullptr; each = each->next) ++count;
    const TemporaryValue keeping(vm, vm.internals().lifetimes.keeps_weak_references, true);
    List& references = *List::create(vm);
    references.reserve(vm, count);  // so that no collection runs while the chain is taken apart
    AddressTable::Entry* entry = vm.internals().weak_references.find(&referent);
    if (entry == nullptr) return references;
    for (auto* each = static_cast<WeakReference*>(entry->object); each != nullptr;
         each = std::exchange(each->next, nullptr)) {
        each->referent = nullptr;
        references.append(vm, each);
    }
    vm.internals().weak_references.erase(*entry);
    return references;
}

WeakReference& shared_weak_reference(Vm& vm, Object& referent) {
    Type& type = vm.type<WeakReference>();
    for (WeakReference* other = first_weak_reference(vm, referent); other != nullptr; other = other->next) {
        if (!other->callback && &other->type() == &type) return *other;
    }
    auto* reference = vm.make<WeakReference>(type);
    attach_weak_reference(vm, *reference, referent);
    return *reference;
}

bool has_nothing_to_finalize(const Object& object) {
    return is_finished_generator(object) || is_settled_future(object);
}

bool is_surely_unreachable(Vm& vm, const Object& object) {
    return vm.internals().can_collect && !VmInternals::survives(vm, object, Collection::Full);
}

bool VmInternals::survives(Vm& vm, const Object& object, Collection collection) {
    const TemporaryValue probing(vm, vm.internals().probed, &object);
    vm.collect(collection);
    return vm.internals().probed != nullptr;
}

bool is_surely_reachable(Vm& vm, const Object& object) {
    // What full collections may read for this: so many bytes at first, and more with each step.
    constexpr uint64_t kFreeBytes = uint64_t{1} << 30;
    constexpr uint64_t kBytesPerStep = 16;
    VmInternals& internals = vm.internals();
    if (!internals.can_collect) return false;
    if (!VmInternals::survives(vm, object, Collection::Young) ||
        internals.probed_bytes > kFreeBytes + kBytesPerStep * vm.steps())
        return false;
    internals.probed_bytes += vm.heap.live_bytes();
    return VmInternals::survives(vm, object, Collection::Full);
}

}  // namespace fathom
