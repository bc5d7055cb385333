// Making a template's own machine code cheap to fork.
#pragma once

namespace fathom {

// A child inherits no page tables for a mapped file, so each takes some forty faults on the code, which map sixteen
// pages apiece. This puts the code in huge anonymous pages, which a fork passes on for nothing: all of it where the
// kernel loads the program at a multiple of their size, and otherwise all but its ends. It must come before the jail,
// which allows no new executable memory. If it fails, nothing has changed.
void move_code_to_huge_pages();

}  // namespace fathom
