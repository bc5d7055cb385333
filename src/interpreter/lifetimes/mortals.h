// The table of mortals: the objects whose death the program could notice, each with a witness that it is alive.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "interpreter/lifetimes/search.h"
#include "interpreter/lifetimes/witness.h"
#include "runtime/collector/lifetimes.h"

namespace fathom {

struct Mortal {
    enum class State : uint8_t { Alive, Lost, PutOff, InCycle, Gone };

    Object* object;
    bool has_finalizer;
    bool is_referent;  // of a weak reference
    State state;
    Witness witness;
};

std::span<Mortal> mortals_of(Vm& vm);
// For an object that has gained a finalizer, or else a weak reference. False if the table is full.
bool add_mortal(Vm& vm, Object& object, bool has_finalizer);
// Fills the table afresh. False if they are too many.
bool gather_mortals(Vm& vm);
// Moves the dead that a look has found in cycles to Lifetimes::in_cycles.
void set_cycles_aside(Vm& vm);

// One look at the mortals. Call its steps in their order.
class Inquest {
public:
    // The native stacks count from `stack_from` up, or not at all if that is null.
    Inquest(Vm& vm, const void* stack_from) : vm_(vm), stack_from_(stack_from) {}

    // Counts those whose witness is broken. Unless `checks_links`, no object has changed since the last look.
    size_t count_lost(bool checks_links);
    // Finds new witnesses for them. Those that have died leave the table for the end of `dying`, the first to die last.
    // That list keeps its items alive, and must have room. False if the heap is too large to tell.
    bool find_lost(List& dying);

    // Of its searches, in words read.
    size_t work() const { return work_; }
    // Whether the young objects have become many enough to slow the next look down.
    bool wants_collection() const { return wants_collection_; }

private:
    enum class Finding : uint8_t { Settled, Open, TooLarge };
    struct Hunt;

    Finding search(Hunt& hunt, Search::Reach reach, size_t most_work);
    bool bury(Hunt& hunt, Search& search);

    Vm& vm_;
    const void* stack_from_;
    size_t work_ = 0;
    bool wants_collection_ = false;
};

}  // namespace fathom
