// Lets signal handlers run in the middle of long native work, whose operands must be immutable.
#pragma once

#include "runtime/vm.h"

namespace fathom {

class Interruption {
public:
    explicit Interruption(Vm& vm) : vm_(vm) {}

    // Runs the handlers that are due. Once one has raised, the work should end at once, with any result.
    bool should_stop();
    Status status() const { return has_raised_ ? Status(Raised{}) : Status(); }

private:
    Vm& vm_;
    bool has_raised_ = false;
};

}  // namespace fathom
