// A witness is one path from a root to an object. While every word on it stays the same, the object is alive, and that
// takes only a few loads to see.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/execution/frame.h"
#include "runtime/object.h"

namespace fathom {

struct Witness {
    // Of a longer path it keeps both ends, and so may miss a break.
    static constexpr size_t kOuterLinks = 4;
    static constexpr size_t kMostLinks = 10;

    struct Link {
        Object* holder;
        const uintptr_t* address;  // null if the reference is not a plain word, as an object's shape is not
        Object* held;

        bool holds() const;
    };

    // Where the path is broken, and the first object beyond.
    struct Break {
        const uintptr_t* address;
        Object* dropped;
        bool is_emptied_backward;  // what held it
    };

    const Frame* frame;     // if the root belongs to one of the running thread
    const uintptr_t* root;  // null if it does not change while this thread runs
    uintptr_t root_word;
    Object* first;  // null while there is no path
    bool is_on_native_stack;
    bool is_partial;
    uint8_t link_count;
    Link links[kMostLinks];

    std::span<const Link> path() const { return {links, link_count}; }
    // The native stack counts from `stack_from` up.
    bool is_root_intact(const Vm& vm, const void* stack_from) const;
    bool are_links_intact() const;
    // If the root was a variable of a frame that has just ended: those before it, which may be stale words.
    std::span<const uintptr_t> registers_dropped_later(const Vm& vm) const;
    Break find_break(const Vm& vm, const void* stack_from) const;
};

// The registers of a frame that hold a value.
std::span<const uintptr_t> live_registers(const Frame& frame);

}  // namespace fathom
