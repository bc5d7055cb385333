// Decides when to collect, and how much of the heap. It looks only at sizes, so a run's collections repeat exactly.
#pragma once

#include <cstddef>
#include <cstdint>

namespace fathom {

enum class Collection : uint8_t {
    Young,  // the cells allocated since the last collection
    Full,
};

class Pacer {
public:
    Pacer() { restart(); }

    void count_allocation(size_t bytes) { allocated_ += bytes; }
    void count_run_allocation(size_t bytes);
    // See Heap::begin_burst().
    void begin_burst(size_t most_bytes);
    void end_burst();
    bool has_had_burst() const { return has_had_burst_; }
    bool is_due() const { return allocated_ >= allowance_; }
    Collection next_collection() const;

    // `root_bytes` is the memory outside the heap that each collection must read.
    // Old cells that a young collection has had to look at, because young ones were made beside them.
    void count_revisits(size_t bytes) { revisited_ += bytes; }
    void count_collection(Collection collection, size_t live_bytes, size_t root_bytes);
    // As if nothing were alive.
    void restart();
    void demand_full_collection() { full_from_ = 0; }

    // What the last collection left, which includes any old cells that have died since the last full one.
    size_t live_bytes() const { return live_; }
    // How many bytes of free blocks are likely to be needed again soon.
    size_t useful_slack() const;

private:
    size_t revisited_ = 0;  // since the last full collection
    size_t patience_ = 1;   // with revisits; it grows while full collections find little
    size_t allocated_ = 0;  // since the last collection
    size_t allowance_ = 0;
    size_t live_ = 0;
    size_t full_from_ = 0;        // the old cells may grow to this size
    bool has_had_burst_ = false;  // since the last collection
    size_t allowance_before_burst_ = 0;
    double survival_ = 0;  // the share of the young cells that survived the last collection
};

}  // namespace fathom
