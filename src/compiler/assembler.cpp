#include "compiler/assembler.h"

#include <algorithm>

#include "compiler/layout.h"

namespace fathom::compiler {

void Assembler::declare_locals(Register count, Register parameter_count) {
    constexpr size_t kUsualInstructions = 24;
    constexpr size_t kUsualLabels = 8;
    drafts_.reserve(kUsualInstructions);
    labels_.reserve(kUsualLabels);
    local_count_ = count;
    set_top(count);
    for (Register local = 0; local < parameter_count; ++local) assume_bound(local);
}

void Assembler::declare_deletable(Register local) {
    if (local < kTrackedLocals) deletable_[local] = true;
}

void Assembler::set_top(Register top) {
    top_ = top;
    register_count_ = std::max(register_count_, top);
}

void Assembler::assume_bound(Register place) {
    if (place < kTrackedLocals) bound_[place] = true;
}

inline void Assembler::note_effects(const Instruction& instruction) {
    switch (instruction.op) {
        case Op::ForNext: return;  // it writes only when it jumps
        case Op::Clear:
            if (instruction.a < kTrackedLocals) bound_[instruction.a] = false;
            return;
        case Op::CheckBound: return assume_bound(instruction.a);
        case Op::UnpackPair: assume_bound(instruction.b); break;
        case Op::Unpack:
            for (int32_t i = 0; i < instruction.c; ++i) assume_bound(instruction.a + i);
            return;
        default: break;
    }
    if (info_of(instruction.op).operands[0] == Operand::Write) assume_bound(instruction.a);
    is_reachable_ = falls_through(instruction.op);
}

void Assembler::emit(Op op, int32_t a, int32_t b, int32_t c, uint8_t flag) {
    arena_.budget().poll();
    if (!is_reachable_) return;
    if (protection.exists()) reach(protection.target);
    const auto live = static_cast<uint16_t>(top_ - local_count_);
    const Instruction instruction{op, flag, live, a, b, c};
    if (!is_implicit && !is_bookkeeping(instruction)) {
        if (waypoints_.size() > settled_waypoints_ && line_ == range.line) waypoints_.pop_back();
        line_ = range.line;
    }
    settled_waypoints_ = static_cast<uint32_t>(waypoints_.size());
    drafts_.push_back({instruction, range, protection, settled_waypoints_, 0, is_implicit});
    note_effects(instruction);
}

void Assembler::visit_line() {
    if (!is_reachable_ || is_implicit || range.line == line_) return;
    waypoints_.push_back({range, size(), 0});
    line_ = range.line;
}

void Assembler::move(Register into, Register from) {
    visit_line();
    if (into == from) return;
    if (is_reachable_ && size() > last_label_position_) {
        Instruction& last = drafts_.back().instruction;
        // A debugger that stops on a line must not find its variable set already.
        const bool is_early = is_local(into) && drafts_.back().range.line != range.line;
        if (last.op == Op::Move && into == last.a + 1 && from != last.a && !is_early) {
            last.op = Op::MoveTwo;
            last.c = from;
            return assume_bound(into);
        }
    }
    emit(Op::Move, into, from);
}

Label Assembler::new_label() {
    labels_.emplace_back();
    return static_cast<Label>(labels_.size() - 1);
}

void Assembler::reach(Label label) {
    LabelState& state = state_of(label);
    state.bound = state.is_reached ? state.bound & bound_ : bound_;
    state.is_reached = true;
}

void Assembler::bind(Label label) {
    if (is_reachable_) reach(label);
    LabelState& state = state_of(label);
    state.position = last_label_position_ = size();
    state.earlier_waypoints = settled_waypoints_ = static_cast<uint32_t>(waypoints_.size());
    line_ = 0;
    is_reachable_ = state.is_reached;
    bound_ = state.bound;
}

void Assembler::branch(Op op, int32_t a, int32_t b, Label label, bool flag) {
    if (is_reachable_) reach(label);
    emit(op, a, b, static_cast<int32_t>(label), flag ? 1 : 0);
}

// Only `del` and the end of an `except ... as` unbind a local, so the others stay bound all the way round.
Label Assembler::begin_loop() {
    bound_ &= ~deletable_;
    const Label head = new_label();
    bind(head);
    return head;
}

Label Assembler::begin_loop_at(Label test) {
    const bool was_reachable = is_reachable_;
    jump(test);
    is_reachable_ = was_reachable;
    return begin_loop();
}

size_t Assembler::begin_comprehension() {
    comprehensions_.push_back({size(), size()});
    return comprehensions_.size() - 1;
}

uint32_t Assembler::first_waypoint_from(uint32_t position, uint32_t earlier_waypoints) {
    if (earlier_waypoints < waypoints_.size() && waypoints_[earlier_waypoints].position == position) {
        return earlier_waypoints + 1;
    }
    return position < size() && drafts_[position].instruction.op == Op::Jump ? drafts_[position].on_jump : 0;
}

// Returns the first waypoint of the body.
uint32_t Assembler::connect_waypoints() {
    const auto connect_jump = [&](Draft& draft) {
        const LabelState& target = state_of(static_cast<Label>(draft.instruction.c));
        draft.on_jump = first_waypoint_from(target.position, target.earlier_waypoints);
    };
    // A Jump goes forward, so the one that it may lead to is connected before it.
    for (uint32_t position = size(); position-- > 0;) {
        if (drafts_[position].instruction.op == Op::Jump) connect_jump(drafts_[position]);
    }
    uint32_t start = 0;
    for (uint32_t position = 0; position < size(); ++position) {
        arena_.budget().poll();
        Draft& draft = drafts_[position];
        const Op op = draft.instruction.op;
        if (position == start && (op == Op::MakeCell || op == Op::MakeGenerator)) ++start;
        if (has_target(op)) connect_jump(draft);
        draft.on_fall = falls_through(op) ? first_waypoint_from(position + 1, draft.on_fall) : 0;
    }
    for (uint32_t index = 0; index < waypoints_.size(); ++index) {
        waypoints_[index].next = first_waypoint_from(waypoints_[index].position, index + 1);
    }
    return first_waypoint_from(start, 0);
}

void Assembler::finish(Unit& unit) {
    unit.routes.first_waypoint = connect_waypoints();
    const auto position_of = [&](Label label) { return static_cast<int32_t>(state_of(label).position); };
    for (Draft& draft : drafts_) {
        if (has_target(draft.instruction.op))
            draft.instruction.c = position_of(static_cast<Label>(draft.instruction.c));
        if (draft.protection.exists())
            draft.protection.target = static_cast<Label>(position_of(draft.protection.target));
    }
    unit.header.local_count = local_count_;
    unit.header.register_count = register_count_;
    lay_out(arena_, drafts_, comprehensions_, waypoints_, unit);
}

}  // namespace fathom::compiler
