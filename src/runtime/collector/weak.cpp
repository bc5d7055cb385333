#include "runtime/collector/weak.h"

#include "runtime/internals.h"
#include "runtime/types/type.h"

namespace fathom {

bool is_weak_referable(Value value) { return value.is_object() && value.as_object()->type().has(kWeakReferable); }

void attach_weak_reference(Vm& vm, WeakReference& reference, Object& referent) {
    VmInternals& internals = vm.internals();
    // The runtime itself refers weakly to classes, and the library to its own objects, such as threads.
    if (referent.kind() != Kind::Type && vm.is_counting() &&
        !is_library_function(referent.type().special(Special::Init))) {
        start_showing_lifetimes(vm, internals.has_user_weak_references);
    }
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

WeakReference& shared_weak_reference(Vm& vm, Object& referent) {
    Type& type = vm.type<WeakReference>();
    for (WeakReference* other = first_weak_reference(vm, referent); other != nullptr; other = other->next) {
        if (!other->callback && &other->type() == &type) return *other;
    }
    auto* reference = vm.make<WeakReference>(type);
    attach_weak_reference(vm, *reference, referent);
    return *reference;
}

bool is_surely_reachable(Vm& vm, const WeakReference& reference) {
    vm.collect();
    return reference.referent != nullptr;
}

}  // namespace fathom
