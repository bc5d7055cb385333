// Keeps another runtime's counters while Fathom runs a program, and raises or ends the run where that runtime would.
//
// Each frame and each native level of Fathom's has a Level here, which holds the other runtime's load at that point.
// Levels are never popped as they end. Depth only falls between two calls of the observer, so it is enough to catch up
// at the next one; and at a handler, the levels that are still here are the ones that the exception crossed.
#pragma once

#include <string_view>

#include "base/scratch.h"
#include "profiles/simulation/operation.h"
#include "profiles/simulation/site.h"
#include "runtime/execution/depth_observer.h"

namespace fathom::profiles {

class Simulation final : private DepthObserver {
public:
    // Call it inside a run, before the program. It lives in scratch memory, so it ends with the run, and then call
    // detach(). Lines are taken from the code of the file `program`, or from any outside the library if that is empty.
    static Simulation& attach(Vm& vm, Record& record, std::string_view program);
    static void detach(Vm& vm);

    // The pending exception has left the last frame. It may be replaced.
    void note_uncaught_exception();

private:
    struct Level {
        Load load;
        Operation operation;  // the one that is running
        const Instruction* instruction = nullptr;
        uint32_t line = 0;
        Op op = Op::Charge;
        Op previous_op = Op::Charge;
        uint8_t comprehensions = 0;
        bool is_frame = false;
        bool is_building_exception = false;
        bool has_just_begun_loop = false;
        bool rethrows = false;  // the instruction passes on what no clause matched
    };

    // What the CLR has not given back.
    struct Kept {
        uint64_t throws = 0;
        uint64_t frames = 0;
    };

    struct RunningHandler {
        size_t level;
        Kept kept;
    };

    struct Thread {
        uint64_t identity;
        ScratchVector<Level> levels;
        ScratchVector<RunningHandler> handlers;
        Standing standing = {};
        Kept kept = {};
        bool has_just_overflowed = false;
        bool is_exception_in_flight = false;
        bool is_overflow_in_flight = false;
    };

    Simulation(Vm& vm, Record& record, std::string_view program)
        : vm_(vm), profile_(*record.profile), record_(record), program_(program), threads_(vm) {}

    void annotate(Code& code) override;
    Result<Instruction*> charge(Instruction& instruction) override;
    Status enter_frame(Code& code, FrameStart start) override;
    Status enter_native_level(std::string_view where) override;
    size_t depth() override;
    bool accepts_limit(size_t limit) override { return depth() < profile_.mark(limit); }

    // ---- simulation.cpp: levels
    Level& top() { return thread_->levels.back(); }
    void follow_thread();
    // Drops the levels that have ended.
    void catch_up();
    // The top level's load, with what its operation holds.
    Load running_load();
    void settle(const Load& load);
    Status admit(const Load& load, Culprit culprit, std::string_view where);
    Status take_levels(Load& load, size_t count, Hidden kind, Culprit culprit);
    Load with_frame(Load load, Route route) const;
    void push(const Load& load, bool is_frame, const Operation& operation);
    Status follow_comprehensions(Site site);
    void warm_up(Site site);
    Result<Instruction*> perform(const Operation& operation, InstructionView current);

    // ---- exceptions.cpp
    void land(Site site);
    // Follows an exception from where it was raised to Vm::depth(). It fails if building the exception did.
    Status follow_exception(bool is_caught);
    void count_throw();
    void follow_handlers(Site site);
    void note_catch();

    // ---- recording.cpp: the record, and the end
    Moment moment(const Load& load, Culprit culprit);
    uint64_t stack_in_use(const Load& load) const;
    void note_load(const Load& load, Culprit culprit);
    Raised overflow(const Load& load, Culprit culprit, std::string_view where, Ruling ruling);
    void note_crash(Crash::Kind kind, const Load& load, Culprit culprit);
    // True if the instruction is to be skipped.
    bool look_ahead(InstructionView current);
    [[noreturn]] void end_run() { vm_.stop(Stop::None); }

    Vm& vm_;
    const Profile& profile_;
    Record& record_;
    std::string_view program_;
    ScratchVector<Thread> threads_;
    Thread* thread_ = nullptr;
    uint64_t time_ = 0;
    bool has_unflushed_output_ = false;
};

}  // namespace fathom::profiles
