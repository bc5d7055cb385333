// Substring search, for text and bytes alike. It polls, and is linear in the worst case.
#pragma once

#include <cstddef>
#include <cstdint>

#include "runtime/text/units.h"

namespace fathom {

// Looks for one needle in one haystack, as often as asked.
class Searcher {
public:
    static constexpr size_t kNotFound = SIZE_MAX;

    // If both are strings, the needle has its narrowest width, so a wider one occurs nowhere.
    [[gnu::always_inline]] Searcher(Vm& vm, Units haystack, Units needle)
        : vm_(vm), haystack_(haystack), needle_(needle) {
        if (needle.width < haystack.width && needle.size <= haystack.size) widen_needle();
    }
    Searcher(const Searcher&) = delete;
    Searcher& operator=(const Searcher&) = delete;

    // These look within haystack[begin:end]. `end` is at most the size; `begin` may be anything.
    size_t first(size_t begin, size_t end) const;
    size_t last(size_t begin, size_t end) const;
    // Occurrences that do not overlap, up to `limit`.
    size_t count(size_t begin, size_t end, size_t limit = SIZE_MAX) const;

private:
    void widen_needle();
    bool could_occur(size_t begin, size_t end) const {
        return begin <= end && needle_.size <= end - begin && needle_.width == haystack_.width;
    }

    Vm& vm_;
    Units haystack_;
    Units needle_;
    alignas(uint32_t) uint8_t short_needle_[64];
};

}  // namespace fathom
