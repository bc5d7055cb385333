// Whose code is running. A library works for whoever called it, so most questions look past its frames.
#pragma once

#include <span>
#include <string_view>

#include "runtime/code/code.h"

namespace fathom {

struct Frame;

inline Party party_of(const Code& code) { return code.source->party; }

// Of the innermost frame. With no frame at all, it is the program.
Party running_party(Vm& vm);
// On whose behalf the running code works: Program, Test or Referee. This decides what it may see and change, so
// generated code counts as the program's, which may have chosen its text.
Party acting_party(Vm& vm, const Frame* from = nullptr);
// Whether the test waits for the result of the running code, with only libraries and generated code in between.
bool is_test_asking(Vm& vm);

// Files in these folders are installed packages, and so count as a library.
void set_package_folders(Vm& vm, std::span<const std::string_view> folders);
Party party_of_file(Vm& vm, Str& filename);
// Of what the running code compiles.
Party party_of_new_code(Vm& vm, Str& filename);

}  // namespace fathom
