// A search from the roots, breadth first, that stops when it has met the objects that it seeks. Unlike a collection it
// frees nothing and leaves the young objects young. While one exists, nothing may allocate or poll.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "interpreter/lifetimes/witness.h"
#include "runtime/collector/remains.h"

namespace fathom {

class Search {
public:
    enum class Reach : uint8_t {
        Near,   // the program's own data, from the frames of the running thread
        Young,  // the young objects, as if all the old ones were alive; it gives no witnesses
        All,
    };

    // What it seeks is in order of address, and it sets the note of each one that it meets.
    Search(Vm& vm, Reach reach, std::span<ObjectNote> sought, std::span<ObjectNote> room);
    Search(const Search&) = delete;
    Search& operator=(const Search&) = delete;
    ~Search();

    // The native stacks are roots from `stack_from` up, unless that is null. It gives up after `most_work` words.
    void run(const void* stack_from, Object& extra_root, size_t most_work = SIZE_MAX);
    size_t missing_count() const { return missing_count_; }
    // Whether it has met all that is within its reach.
    bool is_exhausted() const { return next_ == count_ && !has_overflowed_; }
    // In words read.
    size_t work() const { return work_; }
    size_t used_count() const { return count_; }
    Witness witness_of(const ObjectNote& found);

    // Once it is exhausted: adds an object that may be dead, with what that refers to, unless they have been met.
    void add_dead(Object& object);
    // Those objects, and room after them. They are no longer the search's. Empty if they were too many.
    std::span<ObjectNote> take_dead(size_t& count);

private:
    // A note in the queue is the address of the entry that led to its object. An entry with no object is a root, and
    // its note is the address of a frame or a word, with one of these.
    enum RootKind : uintptr_t { kFixed, kFrame, kWord, kNativeWord, kKindMask = 3 };

    void start_root(const void* address, RootKind kind);
    void add(Object& object);
    void add_word(uintptr_t word);
    void add_frames(const Execution& execution, bool is_running);
    void add_other_roots(const void* stack_from);
    void add_changed_objects();
    bool is_within_reach(const Object& object) const;
    void drain(size_t most_work);
    const uintptr_t* address_within(const Object& holder, const Object& held);
    void describe_root(const ObjectNote& root, Witness& witness);

    Vm& vm_;
    Reach reach_;
    std::span<ObjectNote> sought_;
    std::span<ObjectNote> queue_;
    const ObjectNote* origin_ = nullptr;  // of what is being added
    size_t missing_count_;
    size_t count_ = 0;
    size_t next_ = 0;
    size_t dead_from_ = SIZE_MAX;
    size_t work_ = 0;
    bool has_overflowed_ = false;
};

}  // namespace fathom
