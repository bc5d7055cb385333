// What Python source imports and defines at its top level, found without running or compiling it.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace fathom {

struct Outline {
    std::set<std::string> packages;     // the first part of each imported name
    std::set<std::string> definitions;  // functions, classes, and names that are assigned
    std::set<std::string> classes;
    std::set<std::string> calls;  // functions that a statement begins by calling
    size_t statement_count = 0;
};

Outline outline_of(std::string_view source);

}  // namespace fathom
