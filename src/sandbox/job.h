// One program, with all that it may spend and see.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/limits.h"
#include "modules/sys/python_flags.h"
#include "runtime/execution/jit_options.h"

namespace fathom {

class FileBroker;

// In rising order: each includes those before it.
enum class Access : uint8_t { Import, Read, Write };

struct Grant {
    std::string folder;
    Access access = Access::Read;
};

enum class Engine : uint8_t { Any, Fathom, CPython };

// Whether a run on Fathom stops at a need, so that a CPython can take it over from its start.
struct Handover {
    bool is_possible = false;
    bool is_python_newer = false;
    std::vector<std::string> unmet_needs = {};  // that CPython lacks too
};

struct Job {
    enum class Form : uint8_t { File, Text, Module };

    Form form = Form::Text;
    std::string source;                     // a file's bytes, the text, or the module's name
    std::string filename;                   // as tracebacks show it
    std::string real_filename;              // without links; empty unless the program is a file of the machine
    std::vector<std::string> arguments;     // sys.argv
    std::vector<std::string> import_paths;  // the program's own folder, and then those of packages
    std::string_view precompiled_files;     // see modules/import/precompiled.h
    std::vector<Grant> grants;
    FileBroker* broker = nullptr;          // if it is running, the grants are reached through it
    std::vector<std::string> environment;  // each is NAME=VALUE
    std::string executable;
    Limits limits;
    size_t recursion_limit = 1000;
    std::string profile;             // the name of a recursion profile, or empty
    size_t int_digits_limit = 4300;  // zero: none
    std::optional<uint64_t> seed;
    PythonFlags python_flags;  // only a single run has any
    JitOptions jit;
    Engine engine = Engine::Any;
    Handover handover;
    bool only_disassembles = false;
};

}  // namespace fathom
