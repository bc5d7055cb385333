// Generators that provably have one owner, and are closed as soon as that lets go, however large the program is.
//
// A call's result that goes straight to a `for`, a `yield from`, next(), any() or all() can reach nothing else. The
// same holds through a generator expression. A loop must be in a frame that is sure to end: an ordinary one, or that of
// another such generator.
#pragma once

#include "interpreter/generator.h"

namespace fathom {

// For the generator that this frame is about to return.
bool will_have_sole_owner(Vm& vm, const Frame& frame);
// Has that generator closed when it dies: promptly, if the program could tell.
void watch_generator(Vm& vm, Generator& generator, const Frame& frame);
// Closes it if it is such a generator. An exception that is pending stays so.
void drop_sole_generator(Vm& vm, Value value);
// The same for the frame's temporaries from `first` on, which an exception is taking away.
void drop_temporaries(Vm& vm, const Frame& frame, size_t first);
// Whether the suspended generator owns one.
bool owns_sole_generator(Generator& generator);

}  // namespace fathom
