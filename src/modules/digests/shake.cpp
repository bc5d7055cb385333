#include "modules/digests/shake.h"

#include <nettle/sha3.h>

#include <bit>
#include <cstring>

namespace fathom::digests {

static_assert(std::endian::native == std::endian::little);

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
