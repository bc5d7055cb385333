// How a run on CPython has ended, put into its result.
#pragma once

#include "workers/cpython/messages.h"

namespace fathom {

inline constexpr size_t kLongestSentence = 1000;

// From the child's "raised". Returns whether it is a MemoryError.
bool note_exception(const ChildMessage& message, RunResult& result);
void note_exit(int exit_code, RunResult& result);
// For the verdict that the result has, which is Interrupted or that of a limit. `site` goes on with the sentence.
void describe_stop(const Limits& limits, std::string_view site, RunResult& result);
// `errors` is what the child wrote to its standard error.
void describe_crash(int signal, std::string_view errors, RunResult& result);

}  // namespace fathom
