// One program, with all that it may spend and see.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.h"
#include "sandbox/console.h"

namespace fathom {

// In rising order: each includes those before it.
enum class Access : uint8_t { Import, Read, Write };

struct Grant {
    std::string folder;
    Access access = Access::Read;
};

struct Job {
    enum class Form : uint8_t { File, Text, Module };

    Form form = Form::Text;
    std::string source;                  // a file's bytes, the text, or the module's name
    std::string filename;                // as tracebacks show it
    std::vector<std::string> arguments;  // sys.argv
    std::vector<std::string> import_paths;
    std::string_view precompiled_files;  // see modules/import/precompiled.h
    std::vector<Grant> grants;
    std::vector<std::string> environment;  // each is NAME=VALUE
    std::string executable;
    Limits limits;
    size_t recursion_limit = 1000;
    std::string profile;             // the name of a recursion profile, or empty
    size_t int_digits_limit = 4300;  // zero: none
    std::optional<uint64_t> seed;
    bool only_disassembles = false;
    Console* console = nullptr;  // if there is one, the program is what is typed there
};

}  // namespace fathom
