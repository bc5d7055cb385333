// The objects whose death has consequences, as the runtime and the collector see them. interpreter/lifetimes has the
// rest: see watch.h there.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "base/function_ref.h"
#include "runtime/object.h"

namespace fathom {

struct Code;
struct Frame;
struct Instruction;

// Who could tell when an object dies.
enum class Interest : uint8_t {
    None,  // only the library, which does not mind when
    Program,
    Files,  // it has a file to finish or remove
};

// Objects that have something to run when they die, oldest first.
struct Finalizables {
    // An address, with room for the rest in its low bits.
    class Entry {
    public:
        Entry(const Object& object, Interest interest)
            : word_(reinterpret_cast<uintptr_t>(&object) | static_cast<uintptr_t>(interest)) {}

        Object* object() const { return std::bit_cast<Object*>(word_ & ~(kInterest | kIsDue)); }
        Interest interest() const { return static_cast<Interest>(word_ & kInterest); }
        // Whether a collection has found it dead.
        bool is_due() const { return (word_ & kIsDue) != 0; }
        void make_due() { word_ |= kIsDue; }

    private:
        static constexpr uintptr_t kInterest = 3;
        static constexpr uintptr_t kIsDue = 4;

        uintptr_t word_;
    };

    ByteBuffer* storage = nullptr;
    size_t count = 0;
    size_t due_count = 0;
    size_t added_count = 0;  // ever, less those that were withdrawn

    std::span<Entry> entries() const { return {count == 0 ? nullptr : storage->data<Entry>(), count}; }
};

// What makes the interpreter watch closely. Each has an account of work, so that one cannot use up another's.
enum class Occasion : uint8_t {
    Change,     // a mortal is made or dies, or `del` runs again
    Deletion,   // a `del` runs for the first time
    Effect,     // the program prints, uses a file, or waits
    FirstTime,  // a global is read at a place that has never run before
    Routine,    // many steps have passed
};
inline constexpr size_t kOccasionCount = 5;

// A native call whose work is done once the dispatch loop has returned: see finish_between_loops().
struct PostponedCall {
    size_t (*function)(Vm&, size_t) = nullptr;
    size_t argument = 0;
    const Frame* frame = nullptr;
    const Instruction* instruction = nullptr;
};

// More than this are left to the collector.
inline constexpr size_t kMostGatheredMortals = 1024;

struct Lifetimes {
    static constexpr uint64_t kStepsPerWordEarned = 64;
    static constexpr uint64_t kFreeSearching = 20'000'000;
    static constexpr uint8_t kFirstOccasions = (1 << static_cast<int>(Occasion::Routine)) - 1;

    // The table of interpreter/lifetimes/mortals.h. During a close watch, all that it points at survives collections.
    // At other times a collection empties it.
    ByteBuffer* mortals = nullptr;
    size_t mortal_bytes = 0;
    bool is_incomplete = false;          // there may be mortals that the table lacks
    bool is_crowded = false;             // too many for it, when last counted
    bool keeps_weak_references = false;  // while making room for the dying and their callbacks
    bool has_had_mortals = false;
    bool has_file_holders = false;
    bool has_sole_generators = false;  // of those with a handler
    uint64_t witness_thread = 0;       // the identity of that for which the witnesses were found

    // Work, in words read.
    int64_t attention = 0;  // what the present watch may still do
    int64_t spent[kOccasionCount] = {};
    // What searches have read. That depends on where objects lie, and so on the tier. So it is charged to no watch
    // until it has passed an allowance of its own.
    uint64_t searched = 0;
    // Under a Timeline, the accounts decide only these bits, by Occasion, which change as a chore.
    uint8_t allowed_occasions = kFirstOccasions;
    // There too, only a chore may let objects with finalizers or weak references die in a collection.
    bool has_spared_dead = false;
    Occasion payer = Occasion::Change;
    const Instruction* last_to_start_watch = nullptr;

    // Dead mortals that reference counts would not have freed. They wait for gc.collect(), or for many steps.
    List* in_cycles = nullptr;
    uint64_t end_of_wait = 0;
    bool is_cycle_collection_disabled = false;
    size_t cyclic_count = 0;     // of the garbage in cycles, since gc.collect() last asked
    size_t tally_allowance = 0;  // how many more dead objects collections may examine for that

    PostponedCall postponed;

    bool may_have_mortals() const { return mortal_bytes != 0 || is_incomplete; }
    bool are_searches_free(uint64_t steps) const { return searched < kFreeSearching + steps / kStepsPerWordEarned; }
    void forget_mortals() {
        is_incomplete = may_have_mortals();
        mortal_bytes = 0;
    }
    void renew_budget() {
        attention = 0;
        std::ranges::fill(spent, 0);
        searched = end_of_wait = 0;
        allowed_occasions = kFirstOccasions;
    }
    void end_run() {
        forget_mortals();
        renew_budget();
        postponed = {};
    }
};

// Has `object` finalized when it dies.
void watch_for_death(Vm& vm, Object& object, Interest interest);
// The same for an instance of a class with `__del__`.
void watch_instance(Vm& vm, Object& instance);
// Visits each object whose death the program could notice, once for a finalizer and once for weak references.
void for_each_mortal(Vm& vm, FunctionRef<void(Object&, Interest, bool has_finalizer)> visit);
bool is_from_library(const Code& code, std::string_view start_of_path);
// In what the code of this frame makes. It looks past the frames of the `weakref` module.
Interest interest_of(const Frame* frame);

}  // namespace fathom
