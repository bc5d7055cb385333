// Line editing and history, through libedit.
#pragma once

namespace fathom {

// Answers each prompt that arrives on the channel with a line from the terminal, until the channel is closed.
void serve_lines(int channel);

}  // namespace fathom
