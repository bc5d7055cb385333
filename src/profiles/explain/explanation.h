// `fathom explain`: one program, run under Fathom's own rules and under each recursion profile.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "profiles/simulation/record.h"
#include "sandbox/job.h"
#include "sandbox/run_result.h"

namespace fathom::explain {

struct Fate {
    std::string name;  // "fathom", or the profile's
    std::string title;
    RunResult result;
    std::shared_ptr<const profiles::Record> record;  // null under Fathom's own rules
    std::string outcome;                             // a word or two
    std::string reason;                              // a phrase
    std::vector<std::string> story;
    std::string last_output;  // the last line of standard output
};

struct Explanation {
    std::string filename;
    std::string source;
    std::vector<Fate> fates;
    std::string compile_error;  // if there is one, there are no fates
};

// The runs take place in this process, one after another. `read_input` is called once, and only if the program wants
// input.
Explanation explain_job(Job job, const std::function<std::string()>& read_input);
// How many runs that can take, each with the job's limits.
size_t most_runs();

std::string to_text(const Explanation& explanation);
std::string to_json(const Explanation& explanation);
// One page, with no script, that loads nothing.
std::string to_html(const Explanation& explanation);

// With a question mark for each control character, so that a program cannot steer a terminal.
std::string printable(std::string_view text);

}  // namespace fathom::explain
