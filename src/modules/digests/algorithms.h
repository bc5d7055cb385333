// The digests that Nettle lacks. A state is plain bytes, zero at first. Nothing here polls: callers cut long work up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace fathom::digests {

// BLAKE2b with 64-bit words, and BLAKE2s with 32-bit ones, from RFC 7693.
template <class Word>
class Blake2 {
public:
    static constexpr size_t kBlockSize = 16 * sizeof(Word);
    static constexpr size_t kDigestSize = 8 * sizeof(Word);

    // The parameter block has the size of a full digest.
    void start(const uint8_t* parameters, bool is_last_node);
    void update(std::span<const uint8_t> bytes);
    void finish(std::span<uint8_t> digest);

private:
    void compress(bool is_final);

    Word chain_[8];
    uint64_t total_;
    uint8_t block_[kBlockSize];
    size_t filled_;
    bool is_last_node_;
};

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
