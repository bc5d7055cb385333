// A profile's record, in words. This runs after the program has ended, outside its budget.
#pragma once

#include <string>
#include <vector>

#include "profiles/simulation/record.h"

namespace fathom::profiles {

// How the run ended, if not in a crash.
enum class Ending : uint8_t { Finished, RecursionError, Unfinished, Other };

// What would kill the process, as a phrase. The record must have a crash.
std::string cause_of_crash(const Record& record);
// For a result's `detail`: the crash, and how far the prediction can be trusted. Empty if there is nothing to say.
std::string describe_prediction(const Record& record);
// A phrase, for a table.
std::string summarize(const Record& record, Ending ending);
// What led to the ending, a sentence at a time, and then what to change. Empty if depth played no part.
std::vector<std::string> tell_story(const Record& record, Ending ending);

// 12,345
std::string format_count(uint64_t count);
// 1.5 MiB
std::string format_bytes(uint64_t bytes);

}  // namespace fathom::profiles
