// The REPL's editor: several lines at a time, with colour, completion and a history. It runs outside the jail, and so
// only ever shows what the interpreter sends it, or offers it as text.
#pragma once

namespace fathom::editor {

// Answers each prompt that arrives on the channel with a statement from the terminal, until the channel is closed.
void serve_statements(int channel);

}  // namespace fathom::editor
