// The write barrier. Memory is cut into cards, and storing a reference marks the card that it is stored in, so that a
// young collection need only look at those parts of the old cells.
//
// A card's place in the table comes from the low 32 bits of the address. So a store needs neither its object nor its
// heap, and one in a heap of over 4 GiB at worst makes the collector look at a card in vain. Even that changes when
// objects die, so stores to stacks, whose addresses are random, must not do it. One more bit gives them a half of the
// table apart from the heap at its usual address.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fathom {

inline constexpr size_t kCardSize = 256;
inline constexpr size_t kCardsPerHalf = (size_t{1} << 32) / kCardSize;
inline constexpr size_t kCardCount = 2 * kCardsPerHalf;
// Region sets it for stacks and clears it for the heap. Nothing does so for malloc's memory, which has it clear on
// AArch64 and in some programs that embed Fathom, so a root there should be a plain Value.
inline constexpr uintptr_t kUpperHalfBit = uintptr_t{1} << 46;

// Of the heap whose run is in progress on this thread: see Heap::enter().
inline constinit thread_local uint8_t* running_cards = nullptr;

inline size_t card_of(const void* address) {
    const auto word = reinterpret_cast<uintptr_t>(address);
    return static_cast<uint32_t>(word) / kCardSize + (word / (kUpperHalfBit / kCardsPerHalf) & kCardsPerHalf);
}

[[gnu::always_inline]] inline void record_store(const void* address) { running_cards[card_of(address)] = 1; }

// `bytes` must not be zero.
[[gnu::always_inline]] inline void record_stores(const void* begin, size_t bytes) {
    const char* const first = static_cast<const char*>(begin);
    for (size_t offset = kCardSize; offset < bytes; offset += kCardSize) record_store(first + offset);
    record_store(first);
    record_store(first + bytes - 1);
}

}  // namespace fathom
