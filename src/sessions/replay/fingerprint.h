// A digest of a session's data, by which a replay knows that it has come to the state that was dumped.
//
// It is the same in every build, so it reads only what the language defines: the globals of `__main__` and the
// variables of the program's own frames, and what those reach through built-in containers, deques, closures,
// generators, and the classes made in the session and their instances.
#pragma once

#include <cstdint>

namespace fathom {

class Vm;

// For an interpreter that is not running. It allocates nothing in the heap.
uint64_t take_fingerprint(Vm& vm);

}  // namespace fathom
