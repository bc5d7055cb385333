// Bytecode as text, for people.
#pragma once

#include <string_view>

#include "base/arena.h"
#include "base/function_ref.h"
#include "bytecode/image.h"

namespace fathom {

// Writes the unit, and then the units nested in it.
void disassemble(Arena& arena, const StoredUnit& unit, FunctionRef<void(std::string_view)> write);

}  // namespace fathom
