// libb2's two digests behind one interface. A state is plain bytes. Nothing here polls: callers cut long work up.
#pragma once

#include <blake2.h>

#include <cstdint>
#include <cstring>
#include <span>

namespace fathom::digests {

template <class State, class Parameters, auto Start, auto Update, auto Finish>
class Blake2 {
public:
    // The parameter block has the size of a full digest.
    static constexpr size_t kDigestSize = sizeof(Parameters);
    static constexpr size_t kBlockSize = 2 * kDigestSize;

    void start(const uint8_t* block, bool is_last_node) {
        Parameters parameters;
        std::memcpy(&parameters, block, sizeof parameters);
        Start(&state_, &parameters);
        state_.last_node = is_last_node ? 1 : 0;
    }
    void update(std::span<const uint8_t> bytes) { Update(&state_, bytes.data(), bytes.size()); }
    // The digest has the size that the parameters gave.
    void finish(std::span<uint8_t> digest) { Finish(&state_, digest.data(), digest.size()); }

private:
    State state_;
};

using Blake2b = Blake2<blake2b_state, blake2b_param, blake2b_init_param, blake2b_update, blake2b_final>;
using Blake2s = Blake2<blake2s_state, blake2s_param, blake2s_init_param, blake2s_update, blake2s_final>;

}  // namespace fathom::digests
