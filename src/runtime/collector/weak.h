// Weak references, as the collector sees them. The `_weakref` module gives them their Python classes.
#pragma once

#include <cstdint>

#include "runtime/collector/lifetimes.h"
#include "runtime/object.h"

namespace fathom {

struct WeakReference : Object {
    static const ClassSpec kClass;  // weakref.ReferenceType; proxies have this layout too

    Object* referent;     // not traced; null once it has died
    Slot callback;        // empty if there is none; called with the reference, at a poll after the referent dies
    WeakReference* next;  // the next reference to the same object; not traced
    int64_t cached_hash;
    bool has_hash;
    Interest interest;

    void trace(Tracer& trace) const { trace(callback); }
};

bool is_weak_referable(Value value);
// Points a new reference at an object.
void attach_weak_reference(Vm& vm, WeakReference& reference, Object& referent);
// The newest reference to the object, or null. The rest follow through `next`.
WeakReference* first_weak_reference(Vm& vm, const Object& referent);
// For a reference that the running code has asked for: if that is the program's, the referent becomes a mortal.
void note_interest(Vm& vm, WeakReference& reference);
// Clears the references to the object, and returns them, newest first.
List& detach_weak_references(Vm& vm, const Object& referent);
// The object's one reference that has exactly this class and no callback, made if need be.
WeakReference& shared_weak_reference(Vm& vm, Object& referent);
// Such an object is forgotten at no cost in steps, whether or not a collection has met it.
bool has_nothing_to_finalize(const Object& object);
// Collects, to tell whether the program can still reach the object. Words on native stacks, which may be stale, do
// not count. False too if finding out would take too large a share of the run.
bool is_surely_reachable(Vm& vm, const Object& object);
// The reverse, whatever the full collection costs.
bool is_surely_unreachable(Vm& vm, const Object& object);

}  // namespace fathom
