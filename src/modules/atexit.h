// The functions that a program has asked to have called at its end.
#pragma once

namespace fathom {

class Vm;

// Calls them, the newest first, and forgets them.
void run_exit_callbacks(Vm& vm);

}  // namespace fathom
