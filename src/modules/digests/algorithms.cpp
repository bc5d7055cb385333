// BLAKE2 and SHAKE.
#include "modules/digests/algorithms.h"

#include <nettle/sha3.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace fathom::digests {
namespace {

static_assert(std::endian::native == std::endian::little);

// BLAKE2s takes the upper half of each.
constexpr uint64_t kInitialChain[8] = {0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
                                       0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179};

// The order in which each round takes the words of a block, one hexadecimal digit for each.
constexpr uint64_t kSchedule[10] = {0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
                                    0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
                                    0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0};

template <class Word>
constexpr Word initial_word(size_t index) {
    return static_cast<Word>(kInitialChain[index] >> (64 - 8 * sizeof(Word)));
}

// One of the eight mixings of a round: the four columns, then the four diagonals.
template <class Word>
[[gnu::always_inline]] inline void mix_words(Word* work, const Word* message, uint64_t schedule, size_t step) {
    constexpr auto kRotations = sizeof(Word) == 8 ? std::array{32, 24, 16, 63} : std::array{16, 12, 8, 7};
    const auto row = [&](size_t number) -> Word& { return work[4 * number + (step + step / 4 * number) % 4]; };
    for (size_t half = 0; half < 2; ++half) {
        row(0) += row(1) + message[schedule >> (60 - 4 * (2 * step + half)) & 15];
        row(3) = std::rotr<Word>(row(3) ^ row(0), kRotations[2 * half]);
        row(2) += row(3);
        row(1) = std::rotr<Word>(row(1) ^ row(2), kRotations[2 * half + 1]);
    }
}

}  // namespace

template <class Word>
void Blake2<Word>::start(const uint8_t* parameters, bool is_last_node) {
    std::memcpy(chain_, parameters, kDigestSize);
    for (size_t index = 0; index < 8; ++index) chain_[index] ^= initial_word<Word>(index);
    is_last_node_ = is_last_node;
}

// A full block waits until more comes, because the last one is compressed differently.
template <class Word>
void Blake2<Word>::update(std::span<const uint8_t> bytes) {
    while (!bytes.empty()) {
        if (filled_ == kBlockSize) compress(false);
        const size_t count = std::min(bytes.size(), kBlockSize - filled_);
        std::memcpy(block_ + filled_, bytes.data(), count);
        filled_ += count;
        bytes = bytes.subspan(count);
    }
}

template <class Word>
void Blake2<Word>::finish(std::span<uint8_t> digest) {
    std::fill(block_ + filled_, block_ + kBlockSize, 0);
    compress(true);
    std::memcpy(digest.data(), chain_, digest.size());
}

template <class Word>
void Blake2<Word>::compress(bool is_final) {
    constexpr size_t kRounds = sizeof(Word) == 8 ? 12 : 10;
    total_ += filled_;
    filled_ = 0;
    Word message[16];
    std::memcpy(message, block_, kBlockSize);
    Word work[16];
    for (size_t index = 0; index < 8; ++index) {
        work[index] = chain_[index];
        work[index + 8] = initial_word<Word>(index);
    }
    work[12] ^= static_cast<Word>(total_);
    if (sizeof(Word) == 4) work[13] ^= static_cast<Word>(total_ >> 32);
    if (is_final) work[14] = ~work[14];
    if (is_final && is_last_node_) work[15] = ~work[15];
    for (size_t round = 0; round < kRounds; ++round) {
#pragma GCC unroll 8
        for (size_t step = 0; step < 8; ++step) mix_words(work, message, kSchedule[round % 10], step);
    }
    for (size_t index = 0; index < 8; ++index) chain_[index] ^= work[index] ^ work[index + 8];
}

template class Blake2<uint32_t>;
template class Blake2<uint64_t>;

void Shake::permute() {
    sha3_permute(reinterpret_cast<sha3_state*>(lanes_));
    position_ = 0;
}

void Shake::update(std::span<const uint8_t> bytes) {
    while (!bytes.empty()) {
        uint64_t word = bytes[0];
        const size_t count = position_ % sizeof word == 0 && bytes.size() >= sizeof word ? sizeof word : 1;
        if (count == sizeof word) std::memcpy(&word, bytes.data(), sizeof word);
        lanes_[position_ / sizeof word] ^= word << 8 * (position_ % sizeof word);
        position_ += count;
        bytes = bytes.subspan(count);
        if (position_ == rate_) permute();
    }
}

void Shake::finish(std::span<uint8_t> digest) {
    if (!is_squeezing_) {
        mix(position_, 0x1F);
        mix(rate_ - 1, 0x80);
        permute();
        is_squeezing_ = true;
    }
    for (uint8_t& byte : digest) {
        byte = reinterpret_cast<const uint8_t*>(lanes_)[position_++];
        if (position_ == rate_) permute();
    }
}

}  // namespace fathom::digests
