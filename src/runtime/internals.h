// The part of a Vm that only the runtime and the interpreter see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "base/region.h"
#include "runtime/address_table.h"
#include "runtime/collector/lifetimes.h"
#include "runtime/execution/thread_state.h"
#include "runtime/types/lookup.h"
#include "runtime/types/specials.h"
#include "runtime/vm.h"

namespace fathom {

class DepthObserver;
class Timeline;
struct DictEntry;
struct MarkedLack;
struct TestGuard;
struct WeakReference;

// What a library or a higher layer keeps for an interpreter outside the heap.
class Attachment {
public:
    virtual ~Attachment() = default;
    // After the last run, while the Host still has its files.
    virtual void shut_down() {}
};

struct VmInternals {
    // Fast paths compare special methods with those of these two.
    Type* object_type = nullptr;
    Type* type_type = nullptr;
    Type* super_type = nullptr;
    // The dispatch loop does the work of these two itself.
    const Object* length_function = nullptr;
    const Object* append_function = nullptr;
    // next(), any() and all(): see interpreter/lifetimes/sole_generators.h.
    Value generator_consumers[3];
    // Of `[].append`, which has the class of `len` and the layout of a BoundMethod.
    Shape* bound_native_shape = nullptr;
    Str* special_names[kSpecialCount] = {};

    // Where `sys` holds its three streams, by descriptor, for as long as Vm::globals_epoch is this one.
    const DictEntry* stream_entries[3] = {};
    uint64_t epoch_of_stream_entries = 0;

    AddressTable constants;
    AddressTable interned;         // by hash
    AddressTable sealed_interned;  // those from before seal_heap(), which stay alive
    AddressTable weak_references;  // from an object to its newest reference
    AddressTable containers_in_repr;
    AddressTable identities;  // from an object to its number, under a Timeline
    uint64_t identity_counts[3] = {};

    // See is_surely_reachable(). A collection clears `probed` if only native stacks lead to it.
    static bool survives(Vm& vm, const Object& object, Collection collection);
    const Object* probed = nullptr;
    uint64_t probed_bytes = 0;

    Finalizables finalizables;
    WeakReference* due_callbacks = nullptr;  // linked through `next`
    Lifetimes lifetimes;
    bool is_running_finalizers = false;  // those that collections have queued
    bool is_in_finalizer = false;
    // What the dispatch loop returns at a Leave instruction: a result, a failure, or empty to be started afresh.
    Result<Value> leaving_with = Value();

    int optimization = 0;  // of -O, for what is compiled without a setting of its own
    bool is_initialized = false;
    bool can_collect = false;
    bool is_marking = false;
    Region mark_stack;
    size_t mark_stack_size = 0;  // what is accessible
    // Held by Vm::state(), which may allocate, and so cannot be used while a run is being stopped.
    Object* recursion_snapshot = nullptr;
    // Held by Vm::state() too, and null while there is none: see runtime/guard.
    TestGuard* test_guard = nullptr;
    MarkedLack* marked_lack = nullptr;

    std::unique_ptr<Attachment> sqlite;  // null until it is used
    std::unique_ptr<Attachment> tier;    // of src/jit; the same
    uint64_t slice_count = 0;            // of all runs

    // Roots: what the stacks of the last run held, until a session has tidied up after it.
    Values leftovers;

    ThreadState* thread = nullptr;  // the running one, in a ring of all
    ThreadState* main_thread = nullptr;
    ThreadState* finished_thread = nullptr;  // it cannot free the stack that it runs on
    uint64_t last_thread_identity = 0;
    uint64_t end_of_turn = UINT64_MAX;  // in steps
    SignalState signals;
    ExceptionObject* halt = nullptr;  // see interpreter/halt.h
    Timeline* timeline = nullptr;
    DepthObserver* depth_observer = nullptr;
    size_t most_registers = 0;  // of any code

    uint32_t last_stamp = 0;
    Lookup lookups[kLookupCacheSize] = {};

    Lookup& lookup_entry(uint32_t stamp, const Str& name) {
        return lookups[(reinterpret_cast<uintptr_t>(&name) / Heap::kCellAlignment + stamp * size_t{37}) %
                       kLookupCacheSize];
    }
    bool has_due_finalizers() const { return finalizables.due_count != 0 || due_callbacks != nullptr; }

    // These need the private parts of the Vm.
    static Status bootstrap(Vm& vm);
    static void trace_roots(Vm& vm, Tracer& trace, Collection collection);
    static void publish_constants(Vm& vm);
    static void register_type(Vm& vm, const ClassSpec& spec, Type& type);
};

// The class that a kind is named after, or null.
const ClassSpec* core_class(Kind kind);

// Whether the value is a function of the embedded library. It may be empty.
bool is_library_function(Value value);
// For a process that is about to fork: collects, and keeps what comes later off the pages that are in use now.
void seal_heap(Vm& vm);

// Coroutines mostly finish in the opposite order to that in which they were made, and then cost the collector nothing.
inline void stop_watching_if_newest(Vm& vm, const Object& object) {
    Finalizables& finalizables = vm.internals().finalizables;
    if (finalizables.count == 0 || finalizables.entries().back().object() != &object) return;
    --finalizables.count;
    --finalizables.added_count;
}

ThreadState* create_thread_state(Vm& vm);
void destroy_thread_state(Vm& vm, ThreadState* thread);

}  // namespace fathom
