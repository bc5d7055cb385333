// Standard streams that lie in memory, for a job whose input and output travel with it.
#pragma once

#include "sandbox/files/file_tree.h"

namespace fathom {

// It looks like a redirected file. The bytes must outlive it.
std::shared_ptr<OpenFile> make_given_input(std::string_view bytes, bool& is_read);
// It looks like a pipe, and counts against the output limit. Past that, it ends the run.
std::shared_ptr<OpenFile> make_captured_output(Budget& budget, std::string& captured);

}  // namespace fathom
