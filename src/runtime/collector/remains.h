// Dead objects, as reference counts would see them: the order in which they would be freed, and which would be left
// over because they lie in a cycle or hang from one.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/function_ref.h"
#include "runtime/vm.h"

namespace fathom {

// An object, and a word for whoever is working on it.
struct ObjectNote {
    Object* object;
    uintptr_t note;
};

// The notes are in order of address. Null if the object has none.
ObjectNote* find_note(std::span<ObjectNote> notes, const Object& object);

// Room for work that neither allocates nor polls: the marker's worklist, while that is idle. It may be small.
class Workspace {
public:
    explicit Workspace(Vm& vm);

    std::span<ObjectNote> notes() const { return notes_; }
    // Gives back the pages, if so many notes took many.
    void release(size_t used_count) const;

private:
    std::span<ObjectNote> notes_;
};

// CPython empties a list, a tuple and a frame from the end, and other objects from the start.
constexpr bool is_emptied_backward(Kind kind) {
    return kind == Kind::List || kind == Kind::Tuple || kind == Kind::Generator || kind == Kind::Frame ||
           kind == Kind::Traceback;
}

class Remains {
public:
    // The first `count` of `room` are the objects, in any order. It rearranges them, and works in the rest.
    Remains(Vm& vm, std::span<ObjectNote> room, size_t count);

    // Frees the object if no other refers to it, and then what only that held, in CPython's order. `on_death` sees
    // each one, and says whether it lets go of what it holds. `was_in_list` matters if the object is storage.
    void release(const Object& object, bool was_in_list, FunctionRef<bool(Object&)> on_death);
    void release_all(FunctionRef<bool(Object&)> on_death);
    // Whether it is one of them, and has not been freed.
    bool has_left(const Object& object) const;
    // Of the objects that have not been freed, those that CPython's collector would count.
    size_t count_containers() const;
    // In words read.
    size_t work() const { return work_; }

private:
    static constexpr uintptr_t kFreed = UINTPTR_MAX;

    void for_each_owned(Object& object, FunctionRef<void(ObjectNote&)> visit);

    Vm& vm_;
    std::span<ObjectNote> objects_;  // by address; each note counts the references from the others
    std::span<ObjectNote> stack_;
    size_t work_ = 0;
};

// Whether CPython's collector would keep track of it.
bool is_container(Value value);

// During a collection that has marked what lives: adds the garbage in cycles to Lifetimes::cyclic_count.
void tally_cycles(Vm& vm);

}  // namespace fathom
