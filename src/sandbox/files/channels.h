// Pipes and pairs of sockets, in memory. Nothing outside the program can reach either end.
#pragma once

#include <array>
#include <memory>

#include "sandbox/files/block_account.h"
#include "sandbox/files/file_tree.h"

namespace fathom {

using ChannelEnds = std::array<std::shared_ptr<OpenFile>, 2>;

// It neither polls nor charges. The account, which pays for what is in transit, must outlast the ends.
ChannelEnds connect_ends(BlockAccount& account, bool is_two_way);

}  // namespace fathom
