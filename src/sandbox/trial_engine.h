// The `engine` that lib/internal/_fathom_trial gets on Fathom. engine.py there describes each method, and cpython.py is
// its twin.
#pragma once

#include "runtime/code/code.h"
#include "sandbox/sandbox_host.h"

namespace fathom {

struct TrialEngine : Object {
    static const ClassSpec kClass;

    SandboxHost* host;
    const Job* job;
    const Trial* trial;
    TrialOutput* output;
    size_t recorded_size;
    Field<Code> prelude;
    Field<Code> program;
    Field<Dict> globals;
    Field<Source> test_source;

    // A traceback can show any line of a source, so the test's has no text until the test has failed.
    void show_test_source() const;

    void trace(Tracer& trace) const { trace(prelude, program, globals, test_source); }
};

}  // namespace fathom
