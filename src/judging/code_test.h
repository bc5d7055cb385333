// Tests that are code, and so run in the program's process. lib/internal/_fathom_trial/referee.py is the other half.
#pragma once

#include "workers/worker_process.h"

namespace fathom {

struct CodeTest {
    std::string source;
    bool is_unittest = false;
    // Names that the program must define, and which therefore override built-ins in the test.
    std::vector<std::string> entry_points = {};
    // `__name__` in each.
    std::string module_name = "solution";
    std::string test_module_name = "solution";
    // A test that uses nothing of the program's looks at what it did, so then the program runs as `__main__`.
    bool may_run_as_main = false;
    // Code whose functions and modules the test uses in place of the program's, but for the entry points.
    std::string context = {};
    // The program gets none of the test's variables, even if it names them. Modules, classes and functions it still
    // does.
    bool hides_data = false;
};

struct CodeTestOutcome {
    Reply reply;
    bool has_passed = false;
    std::string remark;  // why a pass may mean less than it seems
    // Of a failure. These are empty if a limit ended the test, or the program failed before it.
    std::string detail;
    std::optional<RunResult::Exception> exception;  // the first; also one that unittest caught
    uint32_t line = 0;                              // in the test
    std::string assertion;                          // the statement there
    std::string fault;                              // why the test could not run, whatever the program
    std::string cases;                              // JSON, of a unittest
};

CodeTestOutcome run_code_test(Request& request, const CodeTest& test, TrialRunner& runner);

}  // namespace fathom
