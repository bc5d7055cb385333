// The process that builds the jail around itself, and then becomes a CPython fork server.
//
// Its standard input is a socket to the supervisor. It gets a Launch, and answers with why there can be no jail, or
// with an empty text and a descriptor of the scratch folder. lib/internal/_fathom_cpython/server.py goes on from there.
#pragma once

#include <string_view>

#include "jail/cpython_jail.h"
#include "sandbox/job.h"

namespace fathom {

inline constexpr std::string_view kLauncherArgument = "--internal-cpython";

struct Launch {
    Wall wall = Wall::None;
    View view;
    std::vector<std::string> environment;  // the caller's choices, as NAME=VALUE
    std::vector<std::string> options;      // for its command line
};

void add_grants(const std::vector<Grant>& grants, View& view);
std::string encode(const Launch& launch);

// Returns only if it fails.
int launch_cpython();

}  // namespace fathom
