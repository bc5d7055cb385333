// Something that takes over the counting of depth: a recursion profile.
//
// While VmInternals::depth_observer is set, the bounds in Execution send every frame and every native level down the
// slow path, and linking puts a Charge instruction before each instruction. So a run without one tests for it nowhere
// on a fast path. Nothing reports the end of a level: the depth has fallen by the next call.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/result.h"

namespace fathom {

struct Code;
struct Instruction;

enum class FrameStart : uint8_t { Call, Resumption };

class DepthObserver {
public:
    // Fills in the operands of the Charge instructions, in code that has just been linked.
    virtual void annotate(Code& code) = 0;
    // Runs a Charge instruction of the innermost frame, and says what runs next.
    virtual Result<Instruction*> charge(Instruction& instruction) = 0;
    // These two stand in for the test against the recursion limit.
    virtual Status enter_frame(Code& code, FrameStart start) = 0;
    virtual Status enter_native_level(std::string_view where) = 0;
    // For sys.setrecursionlimit(): the depth at the call, and whether it may set this limit.
    virtual size_t depth() = 0;
    virtual bool accepts_limit(size_t limit) = 0;

protected:
    ~DepthObserver() = default;
};

}  // namespace fathom
