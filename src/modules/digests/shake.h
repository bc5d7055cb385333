// SHAKE, which Nettle lacks. Its state is plain bytes, zero at first. Nothing here polls: callers cut long work up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fathom::digests {

// SHAKE128 and SHAKE256 from FIPS 202, over Nettle's permutation.
class Shake {
public:
    void start(size_t rate) { rate_ = rate; }
    void update(std::span<const uint8_t> bytes);
    // The first call ends the input. Further calls continue the output.
    void finish(std::span<uint8_t> digest);

private:
    void mix(size_t position, uint8_t byte) { lanes_[position / 8] ^= uint64_t{byte} << (position % 8 * 8); }
    void permute();

    uint64_t lanes_[25];
    size_t rate_;
    size_t position_;
    bool is_squeezing_;
};

}  // namespace fathom::digests
