// Declaring an option that takes a value.
#pragma once

#include <functional>
#include <string>

namespace CLI {
class App;
}

namespace fathom {

// `apply` sees each value in turn, and may throw BadValue.
void add_option(CLI::App& app, const char* name, const char* value_name, const char* description,
                const std::function<void(const std::string&)>& apply);

}  // namespace fathom
