// Collects the instructions of one unit, and keeps three facts up to date as it goes: whether this point can be
// reached, which locals are surely bound here, and how many temporaries hold a value. Dead code is never stored.
#pragma once

#include <bitset>
#include <cstdint>
#include <span>

#include "base/arena.h"
#include "base/scratch.h"
#include "bytecode/unit.h"

namespace fathom::compiler {

using Register = int32_t;

enum class Label : int32_t {};

// Where an exception goes: a label, and the register that receives it.
struct Protection {
    static constexpr Register kNone = -1;

    Label target = {};
    Register exception = kNone;

    bool exists() const { return exception != kNone; }
    bool operator==(const Protection&) const = default;
};

// An instruction before the layout is final.
struct Draft {
    Instruction instruction;
    SourceRange range;
    Protection protection;
    // As in a Passage. Until the unit is finished, `on_fall` is how many waypoints precede the instruction.
    uint32_t on_fall = 0;
    uint32_t on_jump = 0;
    bool is_implicit = false;
};

class Assembler {
public:
    explicit Assembler(Arena& arena)
        : arena_(arena), drafts_(arena.budget()), labels_(arena.budget()), comprehensions_(arena), waypoints_(arena) {}

    // These two come before the first instruction.
    void declare_locals(Register count, Register parameter_count);
    void declare_deletable(Register local);

    // The first register that holds nothing. A temporary is counted after the instruction that writes it.
    Register top() const { return top_; }
    void set_top(Register top);
    bool has_too_many_temporaries() const { return register_count_ - local_count_ > Instruction::kMostTemporaries; }
    bool is_reachable() const { return is_reachable_; }
    bool is_local(Register place) const { return place < local_count_; }
    bool is_surely_bound(Register local) const { return local < kTrackedLocals && bound_[local]; }
    void assume_bound(Register place);

    void emit(Op op, int32_t a = 0, int32_t b = 0, int32_t c = 0, uint8_t flag = 0);
    void move(Register into, Register from);
    // Control passes the present line here, whether or not an instruction is emitted for it.
    void visit_line();

    Label new_label();
    // The label must have had all its forward jumps.
    void bind(Label label);
    void jump(Label label) { branch(Op::Jump, 0, 0, label); }
    void branch(Op op, int32_t a, int32_t b, Label label, bool flag = false);
    // Binds a label that only Loop and ForNext will jump to.
    Label begin_loop();
    // The same, for a loop that is entered by a jump to its test.
    Label begin_loop_at(Label test);

    size_t begin_comprehension();
    void end_comprehension(size_t index) { comprehensions_[index].end = size(); }

    void finish(Unit& unit);

    // These apply to each instruction that is emitted.
    SourceRange range;
    Protection protection;
    bool is_implicit = false;  // it belongs to no line

private:
    // A fixed number, so that the analysis is linear. Further locals are checked at every use.
    static constexpr Register kTrackedLocals = 256;
    using LocalSet = std::bitset<kTrackedLocals>;

    struct LabelState {
        uint32_t position = 0;
        uint32_t earlier_waypoints = 0;
        bool is_reached = false;
        LocalSet bound = {};
    };

    uint32_t size() const { return static_cast<uint32_t>(drafts_.size()); }
    LabelState& state_of(Label label) { return labels_[static_cast<size_t>(label)]; }
    void reach(Label label);
    void note_effects(const Instruction& instruction);
    uint32_t first_waypoint_from(uint32_t position, uint32_t earlier_waypoints);
    uint32_t connect_waypoints();

    Arena& arena_;
    ScratchVector<Draft> drafts_;
    ScratchVector<LabelState> labels_;
    ArenaVector<InlinedComprehension> comprehensions_;
    ArenaVector<Waypoint> waypoints_;
    uint32_t line_ = 0;               // that control is surely on, or zero
    uint32_t settled_waypoints_ = 0;  // those before the last label or instruction
    Register local_count_ = 0;
    Register top_ = 0;
    Register register_count_ = 0;
    uint32_t last_label_position_ = 0;
    bool is_reachable_ = true;
    LocalSet bound_;
    LocalSet deletable_;
};

}  // namespace fathom::compiler
