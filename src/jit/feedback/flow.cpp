#include "jit/feedback/flow.h"

#include <algorithm>
#include <map>

#include "bytecode/register_use.h"

namespace fathom::jit {
namespace {

void for_each_in_runs(const Instruction& instruction, const std::array<int32_t, 3>& lengths,
                      FunctionRef<void(int)> visit) {
    const int32_t operands[] = {instruction.a, instruction.b, instruction.c};
    for (size_t index = 0; index < lengths.size(); ++index) {
        for (int each = 0; each < lengths[index]; ++each) visit(index_of_register(operands[index]) + each);
    }
}

}  // namespace

void for_each_successor(const Code& code, uint32_t offset, FunctionRef<void(uint32_t)> visit) {
    Instruction* instruction = code.entry + offset;
    if (original_of(instruction) != instruction)
        return visit(static_cast<uint32_t>(original_of(instruction) - code.entry));
    const auto next = static_cast<uint32_t>(following(instruction) - code.entry);
    if (falls_through(instruction->op) && next != code.instruction_count) visit(next);
    if (has_target(instruction->op)) visit(static_cast<uint32_t>(target_of(instruction) - code.entry));
}

void for_each_register_read(const Instruction& instruction, FunctionRef<void(int)> visit) {
    for_each_in_runs(instruction, register_use(instruction).read, visit);
}

void for_each_register_written(const Instruction& instruction, FunctionRef<void(int)> visit) {
    if (instruction.op != Op::ForNext) return for_each_in_runs(instruction, register_use(instruction).written, visit);
    visit(index_of_register(instruction.a));
    visit(index_of_register(instruction.b) + 1);
}

Flow::Flow(const Code& code) : ranks_(code.instruction_count), live_(code.instruction_count) {
    rank_instructions(code);
    find_loops(code);
    find_liveness(code);
}

const Flow::Loop* Flow::loop_starting_at(uint32_t rank) const {
    const auto found = std::ranges::lower_bound(loops_, rank, {}, &Loop::first);
    return found != loops_.end() && found->first == rank ? &*found : nullptr;
}

void Flow::rank_instructions(const Code& code) {
    const auto rank_as_it_lies = [&](const Instruction* instruction) { return ranks_[instruction - code.entry]; };
    for (Instruction* each = code.entry; each != code.entry + code.instruction_count; each = following(each)) {
        ranks_[each - code.entry] = size();
        order_.push_back(static_cast<uint32_t>(each - code.entry));
        if (each->op != Op::ForNext || target_of(each) >= each || original_of(each) != each) continue;
        // The loop is entered by a jump over its body, to the ForNext or to a count of steps before it.
        const uint32_t body = rank_as_it_lies(target_of(each));
        Instruction* const before = body != 0 ? code.entry + order_[body - 1] : each;
        const bool has_head = before->op == Op::Jump && target_of(before) > before && target_of(before) <= each;
        const uint32_t head = rank_as_it_lies(has_head ? target_of(before) : each);
        std::rotate(order_.begin() + body, order_.begin() + head, order_.end());
    }
    for (uint32_t rank = 0; rank < size(); ++rank) ranks_[order_[rank]] = rank;
}

void Flow::find_loops(const Code& code) {
    std::map<uint32_t, uint32_t> ends;
    for (uint32_t rank = 0; rank < size(); ++rank) {
        for_each_successor(code, order_[rank], [&](uint32_t target) {
            if (ranks_[target] <= rank) ends[ranks_[target]] = rank;
        });
    }
    for (const auto& [first, last] : ends) loops_.push_back({first, last, {}, {}});
    for (size_t index = loops_.size(); index-- > 0;) {
        Loop& loop = loops_[index];
        // An inner loop may have its last jump back after that of this one.
        for (size_t inner = index + 1; inner < loops_.size() && loop.holds(loops_[inner].first); ++inner) {
            loop.last = std::max(loop.last, loops_[inner].last);
        }
        for (uint32_t rank = loop.first; rank <= loop.last; ++rank) {
            for_each_register_read(code.entry[order_[rank]], [&](int each) { loop.read[each] = true; });
            for_each_register_written(code.entry[order_[rank]], [&](int each) { loop.written[each] = true; });
        }
    }
}

void Flow::find_liveness(const Code& code) {
    constexpr int kMostPasses = 8;
    bool has_changed = true;
    for (int pass = 0; pass < kMostPasses && std::exchange(has_changed, false); ++pass) {
        for (uint32_t rank = size(); rank-- > 0;) {
            const uint32_t offset = order_[rank];
            RegisterSet live;
            for_each_successor(code, offset, [&](uint32_t next) { live |= live_[next]; });
            for_each_register_written(code.entry[offset], [&](int each) { live[each] = false; });
            for_each_register_read(code.entry[offset], [&](int each) { live[each] = true; });
            has_changed |= std::exchange(live_[offset], live) != live;
        }
    }
}

}  // namespace fathom::jit
