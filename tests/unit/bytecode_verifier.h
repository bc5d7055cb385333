// Checks what the interpreter takes on trust: that operands are in range, that no register is read before it is
// written, and that `live` counts only temporaries that hold a value.
#pragma once

#include <string>
#include <vector>

#include "bytecode/register_use.h"

namespace fathom {

class BytecodeVerifier {
public:
    // The first problem in the unit or its children, or an empty string.
    static std::string verify(const Unit& unit) {
        std::string problem = BytecodeVerifier(unit).run();
        for (const Unit* child : unit.children) {
            if (problem.empty()) problem = verify(*child);
        }
        return problem;
    }

private:
    using Written = std::vector<bool>;
    struct Run {
        int32_t first;
        int32_t count;
    };

    explicit BytecodeVerifier(const Unit& unit)
        : unit_(unit), locals_(static_cast<int32_t>(unit.header.local_count)), states_(unit.body.instructions.size()) {}

    std::string run() {
        const UnitHeader& header = unit_.header;
        const uint32_t flags = header.flags;
        const uint32_t parameters = header.positional_count + header.keyword_only_count + ((flags & kVariadic) != 0) +
                                    ((flags & kVariadicKeywords) != 0) + ((flags & kOptimized) == 0);
        Written entry(header.register_count + 1);
        std::fill_n(entry.begin(), parameters, true);
        flow_to(0, entry);
        while (!pending_.empty() && problem_.empty()) {
            place_ = pending_.back();
            pending_.pop_back();
            step(unit_.body.instructions[place_], states_[place_]);
        }
        return problem_;
    }

    bool require(bool condition, const char* what) {
        if (!condition && problem_.empty()) {
            problem_ = std::string(unit_.header.qualified_name) + " at " + std::to_string(place_) + ": " + what;
        }
        return condition;
    }

    void flow_to(size_t place, const Written& written) {
        if (!require(place < states_.size(), "control leaves the code")) return;
        Written merged = written;
        for (size_t i = 0; i < states_[place].size(); ++i) merged[i] = merged[i] && states_[place][i];
        if (merged == states_[place]) return;
        states_[place] = merged;
        pending_.push_back(place);
    }

    static std::vector<Run> runs_of(const Instruction& instruction, const std::array<int32_t, 3>& lengths) {
        std::vector<Run> runs;
        const int32_t firsts[] = {instruction.a, instruction.b, instruction.c};
        for (size_t i = 0; i < lengths.size(); ++i) {
            if (lengths[i] != 0) runs.push_back({firsts[i], lengths[i]});
        }
        return runs;
    }

    std::vector<Run> reads_of(const Instruction& instruction) const {
        const auto [op, flag, live, a, b, c] = instruction;
        if (op == Op::CheckBound || op == Op::MakeCell) return {};
        if (op != Op::MakeFunction) return runs_of(instruction, register_use(instruction).read);
        return {{c, __builtin_popcount(flag) + static_cast<int32_t>(unit_.children[b]->header.free_count)}};
    }

    static std::vector<Run> writes_of(const Instruction& instruction) {
        if (instruction.op == Op::CheckBound) return {{instruction.a, 1}};
        return runs_of(instruction, register_use(instruction).written);
    }

    void check_indexes(const Instruction& instruction) {
        const int32_t values[] = {instruction.a, instruction.b, instruction.c};
        for (size_t i = 0; i < 3; ++i) {
            const Operand kind = info_of(instruction.op).operands[i];
            const auto value = static_cast<size_t>(values[i]);
            if (kind == Operand::Free) require(value < unit_.header.free_count, "no such free variable");
            if (kind == Operand::Child) require(value < unit_.children.size(), "no such child");
            if (kind == Operand::Target) {
                const bool is_loop = instruction.op == Op::Loop || instruction.op == Op::ForNext;
                require(is_loop == (value <= place_), "a jump goes the wrong way");
            }
            if ((kind == Operand::Constant || kind == Operand::Name) &&
                require(value < unit_.body.constants.size(), "no such constant")) {
                require(kind != Operand::Name || unit_.body.constants[value].kind == ConstantKind::String,
                        "a name is no string");
            }
        }
    }

    void step(const Instruction& instruction, Written written) {
        const auto registers = static_cast<int32_t>(unit_.header.register_count);
        const int32_t top = locals_ + instruction.live;
        check_indexes(instruction);
        if (!require(top <= registers, "more temporaries are live than exist") || !problem_.empty()) return;
        for (int32_t i = locals_; i < top; ++i) require(written[i], "a live temporary holds nothing");
        std::fill(written.begin() + top, written.end(), false);
        for (const Run run : reads_of(instruction)) {
            for (int32_t i = run.first; i < run.first + run.count; ++i)
                require(i >= 0 && i < top && written[i], "an unwritten register is read");
        }
        if (instruction.op >= Op::Call && instruction.op <= Op::CallSpread) {
            const Run block = reads_of(instruction)[0];
            if (!require(block.first >= locals_ && block.first + block.count == top, "a call's block is not the top"))
                return;
            std::fill(written.begin() + block.first, written.end(), false);
        }
        for (const Handler& handler : unit_.body.handlers) {
            if (place_ < handler.begin || place_ >= handler.end) continue;
            if (!require(handler.exception_register < unit_.header.register_count, "no such exception register"))
                return;
            Written landed = written;
            landed[handler.exception_register] = true;
            flow_to(handler.target, landed);
        }
        const Written before = written;
        for (const Run run : writes_of(instruction)) {
            if (run.count == 0) continue;
            if (!require(run.first >= 0 && run.first + run.count <= registers, "a write is out of range")) return;
            std::fill_n(written.begin() + run.first, run.count, instruction.op != Op::Clear);
        }
        if (has_target(instruction.op)) flow_to(instruction.c, written);
        if (falls_through(instruction.op)) flow_to(place_ + 1, instruction.op == Op::ForNext ? before : written);
    }

    const Unit& unit_;
    int32_t locals_;
    std::vector<Written> states_;  // empty where control has not come
    std::vector<size_t> pending_;
    size_t place_ = 0;
    std::string problem_;
};

}  // namespace fathom
