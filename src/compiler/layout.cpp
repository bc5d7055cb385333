#include "compiler/layout.h"

#include <algorithm>
#include <utility>

namespace fathom::compiler {
namespace {

// Calls and turns of loops count a step each, which covers the few instructions between them. A longer run counts for
// itself, so that unrolling a loop hides no work. Its first stretch counts less, for the sake of ordinary loops.
constexpr uint8_t kStretch = 16;
constexpr uint8_t kStepsForFirstStretch = 2;
constexpr uint8_t kStepsForStretch = 6;

constexpr bool is_call(Op op) { return (op >= Op::Call && op <= Op::CallSpread) || op == Op::ExitContext; }

constexpr bool is_invertible(Op op) { return op >= Op::JumpLess && op <= Op::JumpTruth; }

class Layout {
public:
    Layout(Arena& arena, std::span<Draft> drafts, Register local_count)
        : arena_(arena),
          drafts_(drafts),
          count_(static_cast<int32_t>(drafts.size())),
          local_count_(local_count),
          notes_(drafts.size() + 1, arena.budget()),
          handlers_(arena),
          passages_(arena) {}

    void run(std::span<InlinedComprehension> comprehensions, std::span<Waypoint> waypoints, Unit& unit) {
        thread_jumps();
        mark_reached();
        drop_needless_jumps();
        count_long_runs();
        int32_t position = 0;
        for (int32_t i = 0; i <= count_; ++i) {
            notes_[i].position = position;
            if (notes_[i].is_kept)
                position += (repeats_loop_test(i) || notes_[i].is_parted ? 2 : 1) + (notes_[i].steps != 0 ? 1 : 0);
        }
        write(unit, position);
        for (InlinedComprehension& comprehension : comprehensions) {
            comprehension.begin = notes_[comprehension.begin].position;
            comprehension.end = notes_[comprehension.end].position;
        }
        unit.positions.comprehensions = comprehensions;
        for (Waypoint& waypoint : waypoints) waypoint.position = notes_[waypoint.position].position;
        unit.routes.waypoints = waypoints;
        unit.routes.passages = passages_;
    }

private:
    struct Note {
        int32_t position = 0;
        bool is_kept = false;
        bool is_target = false;
        bool is_parted = false;  // both its ways lead to the next instruction, so a Jump is added to tell them apart
        uint8_t run = 0;         // the most instructions that can have run since a call or a turn, less whole stretches
        uint8_t steps = 0;       // to count before this instruction
        int32_t loop_end = 0;    // if Loop jumps here, what follows the last that does
    };

    Instruction& at(int32_t index) { return drafts_[index].instruction; }

    // From the end, so that each jump's target has been threaded already.
    void thread_jumps() {
        for (int32_t i = count_ - 1; i >= 0; --i) {
            arena_.budget().poll();
            Instruction& jump = at(i);
            if (!has_target(jump.op) || jump.op == Op::Loop || jump.op == Op::ForNext) continue;
            if (at(jump.c).op == Op::Jump) jump.c = at(jump.c).c;
            const Instruction& next = at(jump.c);
            if (jump.op == Op::JumpTruth && next.op == Op::JumpTruth && jump.a == next.a && jump.a >= local_count_) {
                jump.c = jump.flag == next.flag ? next.c : jump.c + 1;
            }
        }
    }

    void mark_reached() {
        ScratchVector<int32_t> pending(arena_.budget());
        pending.reserve(drafts_.size() + 1);
        pending.push_back(0);
        const auto reach = [&](int32_t index) {
            if (!std::exchange(notes_[index].is_target, true)) pending.push_back(index);
        };
        while (!pending.empty()) {
            int32_t index = pending.back();
            pending.pop_back();
            for (; !std::exchange(notes_[index].is_kept, true); ++index) {
                arena_.budget().poll();
                shorten(index);
                const Draft& draft = drafts_[index];
                if (draft.protection.exists()) reach(static_cast<int32_t>(draft.protection.target));
                if (has_target(draft.instruction.op)) reach(draft.instruction.c);
                if (!falls_through(draft.instruction.op)) break;
            }
        }
    }

    // A jump to an instruction that leaves at once becomes that instruction.
    void shorten(int32_t index) {
        if (at(index).op != Op::Jump) return;
        const Draft& target = drafts_[at(index).c];
        const Op op = target.instruction.op;
        if (op == Op::Return || op == Op::ReturnConstant || (op == Op::Loop && target.instruction.c <= index)) {
            drafts_[index] = target;
        }
    }

    void drop_needless_jumps() {
        // The two instructions that are kept after this one.
        int32_t next = count_;
        int32_t after_next = count_;
        for (int32_t i = count_ - 1; i >= 0; --i) {
            if (!notes_[i].is_kept) continue;
            Instruction& jump = at(i);
            if (jump.op == Op::Jump && jump.c <= next) {
                notes_[i].is_kept = false;
                notes_[next].is_target = true;
                continue;
            }
            const bool skips_a_jump = is_invertible(jump.op) && at(next).op == Op::Jump && !notes_[next].is_target &&
                                      jump.c > next && jump.c <= after_next;
            if (skips_a_jump) {
                jump.flag ^= 1;
                std::swap(drafts_[i].on_fall, drafts_[i].on_jump);
                jump.c = at(next).c;
                notes_[next].is_kept = false;
                next = after_next;
            }
            notes_[i].is_parted =
                has_target(jump.op) && jump.c > i && jump.c <= next && drafts_[i].on_fall != drafts_[i].on_jump;
            after_next = std::exchange(next, i);
        }
    }

    // Every jump backward counts a step, so one pass sees all paths. What comes before a loop is added to what comes
    // after it, so that no turn pays for it.
    void count_long_runs() {
        for (int32_t i = 0; i < count_; ++i) {
            if (notes_[i].is_kept && at(i).op == Op::Loop) notes_[at(i).c].loop_end = i + 1;
        }
        for (int32_t i = 0; i < count_; ++i) {
            Note& note = notes_[i];
            uint8_t run = note.run;
            const auto pass_on = [&](int32_t next) { notes_[next].run = std::max(notes_[next].run, run); };
            if (!note.is_kept) {
                pass_on(i + 1);
                continue;
            }
            const Instruction& instruction = at(i);
            // A stop just before ExitContext would find the block neither running nor being left.
            if ((run == kStretch || run == 2 * kStretch + 1) && instruction.op != Op::ExitContext) {
                note.steps = run == kStretch ? kStepsForFirstStretch : kStepsForStretch;
                run = kStretch + 1;
            }
            run = is_call(instruction.op) ? 0 : run + 1;
            if (note.loop_end != 0) {
                pass_on(note.loop_end);
                run = 1;
            }
            if (has_target(instruction.op) && instruction.c > i) {
                const bool enters_loop = at(instruction.c).op == Op::ForNext && at(instruction.c).c > i;
                if (!repeats_loop_test(i)) pass_on(instruction.c + (enters_loop ? 1 : 0));
            }
            if (falls_through(instruction.op)) pass_on(i + 1);
        }
    }

    // A jump to the test of a `for`, from inside its body, makes the test itself: one instruction less for each turn.
    bool repeats_loop_test(int32_t index) {
        return at(index).op == Op::Jump && at(at(index).c).op == Op::ForNext && at(at(index).c).c <= index;
    }

    void put(uint32_t position, const Draft& draft) {
        instructions_[position] = draft.instruction;
        if (has_target(draft.instruction.op)) instructions_[position].c = notes_[draft.instruction.c].position;
        if (draft.instruction.op == Op::Loop && notes_[draft.instruction.c].steps != 0) ++instructions_[position].c;
        ranges_[position] = draft.range;
        if (draft.protection.exists()) protect(position, draft.protection);
        const Op op = draft.instruction.op;
        if (op != Op::Jump && op != Op::CountSteps && (draft.on_fall != 0 || draft.on_jump != 0 || draft.is_implicit)) {
            passages_.push_back({position, draft.on_fall, draft.on_jump, draft.is_implicit});
        }
    }

    void protect(uint32_t position, Protection protection) {
        const auto target = static_cast<uint32_t>(notes_[static_cast<size_t>(protection.target)].position);
        if (handlers_.empty() || handlers_.back().end != position || handlers_.back().target != target) {
            handlers_.push_back({position, position, target, static_cast<uint32_t>(protection.exception)});
        }
        ++handlers_.back().end;
    }

    void write(Unit& unit, size_t size) {
        instructions_ = ArenaAllocator<Instruction>(arena_).allocate(size);
        ranges_ = ArenaAllocator<SourceRange>(arena_).allocate(size);
        for (int32_t i = 0; i < count_; ++i) {
            if (!notes_[i].is_kept) continue;
            arena_.budget().poll();
            uint32_t position = notes_[i].position;
            if (notes_[i].steps != 0) {
                Draft count = drafts_[i];
                count.instruction = {Op::CountSteps, 0, count.instruction.live, notes_[i].steps, 0, 0};
                put(position++, count);
            }
            const bool repeats = repeats_loop_test(i);
            Draft test = drafts_[repeats ? at(i).c : i];
            put(position, test);
            if (!repeats && !notes_[i].is_parted) continue;
            test.instruction = {Op::Jump, 0, test.instruction.live, 0, 0, at(i).c + (repeats ? 1 : 0)};
            put(position + 1, test);
        }
        unit.body.instructions = {instructions_, size};
        unit.body.handlers = handlers_;
        unit.positions.ranges = {ranges_, size};
    }

    Arena& arena_;
    std::span<Draft> drafts_;
    int32_t count_;
    Register local_count_;
    ScratchVector<Note> notes_;
    Instruction* instructions_ = nullptr;
    SourceRange* ranges_ = nullptr;
    ArenaVector<Handler> handlers_;
    ArenaVector<Passage> passages_;
};

}  // namespace

void lay_out(Arena& arena, std::span<Draft> drafts, std::span<InlinedComprehension> comprehensions,
             std::span<Waypoint> waypoints, Unit& unit) {
    Layout(arena, drafts, static_cast<Register>(unit.header.local_count)).run(comprehensions, waypoints, unit);
}

}  // namespace fathom::compiler
