// What the flags of `python3` ask for. docs/command-line.md says what each does here.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace fathom {

struct PythonFlags {
    int optimization = 0;
    bool is_unbuffered = false;
    bool inspects = false;  // the REPL follows the program
    bool is_isolated = false;
    bool ignores_environment = false;
    bool has_no_site = false;
    bool has_safe_path = false;  // the program's folder is not in sys.path
    bool is_quiet = false;
    std::vector<std::string> warning_options;
    std::vector<std::string> extra_options;  // of -X, each NAME or NAME=VALUE

    // The value of the last -X of this name, which is empty if it has none.
    std::optional<std::string_view> extra_option(std::string_view name) const {
        std::optional<std::string_view> value;
        for (const std::string_view option : extra_options) {
            if (option == name) value = "";
            if (option.starts_with(name) && option.substr(name.size()).starts_with('='))
                value = option.substr(name.size() + 1);
        }
        return value;
    }
};

}  // namespace fathom
