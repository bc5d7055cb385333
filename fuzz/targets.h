// The fuzz targets. Each takes any bytes, and aborts on a finding.
#pragma once

#include <string_view>

#include "base/budget.h"

namespace fathom::fuzz {

// The tokenizer, the parser and the compiler, and then the bytecode verifier.
void fuzz_parser(std::string_view input);
// A whole program, under limits.
void fuzz_program(std::string_view input);
// The first byte picks a function of formats.py, which gets the rest.
void fuzz_formats(std::string_view input);

[[noreturn]] void report(std::string_view finding);
// Reports a run that ended long after its time was up.
void check_time(const Limits& limits, uint64_t nanoseconds);
// The same, and an internal error too.
void check_ending(const Budget& budget, Stop stop);

}  // namespace fathom::fuzz
