// Errors that several protocols word alike.
#pragma once

#include <string_view>

#include "runtime/protocols/protocols.h"

namespace fathom {

// "A.__repr__() must return a str, not int", where `expected` is "a str".
Str* describe_wrong_result(Vm& vm, Value receiver, Piece method, std::string_view expected, Value result);
// The same as a TypeError.
[[gnu::cold]] Raised raise_wrong_result(Vm& vm, Value receiver, Piece method, std::string_view expected, Value result);

// error.add_note(note), and raises the error again.
[[gnu::cold]] Raised reraise_with_note(Vm& vm, ExceptionObject& error, Str& note);

// The TypeError for a keyword that names none of `parameters`. It suggests the nearest.
[[gnu::cold]] Raised raise_unexpected_keyword(Vm& vm, const Str& callee, Str& keyword, Values parameters);

}  // namespace fathom
