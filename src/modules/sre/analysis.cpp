// Works out what the matcher may skip: the guards of each choice, and the plan for a search.
//
// A guard may hold too much, but never too little. When in doubt, it holds everything.
#include <algorithm>

#include "modules/sre/program.h"

namespace fathom::regex {
namespace {

// How many instructions one guard may look at, which keeps the analysis linear.
constexpr size_t kReach = 128;
constexpr uint32_t kNoGuards = UINT32_MAX;

Guard everything() {
    Guard guard;
    std::fill(std::begin(guard.words), std::end(guard.words), UINT64_MAX);
    return guard;
}

class GuardFinder {
public:
    GuardFinder(Budget& budget, const Draft& draft)
        : budget_(budget), draft_(draft), visited_(draft.instructions.size(), 0, budget), pending_(budget) {}

    // What can come next when a match succeeds from `start`.
    Guard find(uint32_t start) {
        ++visit_;
        Guard guard;
        pending_.assign(1, start);
        for (size_t count = 0; !pending_.empty(); ++count) {
            const uint32_t index = pending_.back();
            pending_.pop_back();
            if (std::exchange(visited_[index], visit_) == visit_) continue;
            budget_.poll();
            if (count > kReach || !include(index, guard)) return everything();
        }
        return guard;
    }

private:
    // False if anything at all may come next.
    bool include(uint32_t index, Guard& guard) {
        const Instruction& instruction = draft_.instructions[index];
        switch (instruction.op) {
            case Op::Character: guard.add(std::min(instruction.operand, Guard::kWide)); return true;
            case Op::Class: guard.add(draft_.classes[instruction.operand].members); return true;
            case Op::Run:
            case Op::LazyRun:
                guard.add(draft_.classes[instruction.operand].members);
                return instruction.minimum != 0 || follow(index + 1);
            case Op::Anchor: return include_anchor(index, guard);
            case Op::Mark:
            case Op::UndoableMark:
            case Op::Poll: return follow(index + 1);
            case Op::IfGroup: return follow(index + 1) && follow(instruction.second);
            case Op::EnterLoop: return follow(instruction.minimum != 0 ? index + 1 : instruction.first);
            case Op::Jump:
            case Op::BeginAtomic:
            case Op::BeginNegative: return follow(instruction.first);
            case Op::Split:
            case Op::Loop:
            case Op::LazyLoop:
                if (instruction.guards == kNoGuards) return follow(instruction.first) && follow(instruction.second);
                guard.add(draft_.guards[instruction.guards]);
                guard.add(draft_.guards[instruction.guards + 1]);
                return true;
            case Op::Fail: return true;
            // Nothing past the end of an atomic group may influence the choices inside it.
            default: return false;
        }
    }

    bool include_anchor(uint32_t index, Guard& guard) {
        const auto anchor = static_cast<Anchor>(draft_.instructions[index].operand);
        if (anchor != Anchor::End && anchor != Anchor::LineEnd && anchor != Anchor::StringEnd) return follow(index + 1);
        guard.add(Guard::kEnd);
        guard.add('\n');
        return true;
    }

    bool follow(uint32_t index) {
        pending_.push_back(index);
        return true;
    }

    Budget& budget_;
    const Draft& draft_;
    ScratchVector<uint32_t> visited_;
    ScratchVector<uint32_t> pending_;
    uint32_t visit_ = 0;
};

// If no character of a run can begin what follows it, then giving one back cannot help.
void decide_finality(Instruction& run, const Guard& members, const Guard& follow) {
    bool overlaps = false;
    for (size_t index = 0; index < Guard::kLatin1Words; ++index) {
        overlaps |= (members.words[index] & follow.words[index]) != 0;
    }
    run.is_final_in_latin1 = run.is_final || !overlaps;
    run.is_final |= !overlaps && !(members.has(Guard::kWide) && follow.has(Guard::kWide));
}

// Backwards, so that most walks end at a choice whose guards are known.
void add_guards(Draft& draft, GuardFinder& finder) {
    for (Instruction& instruction : draft.instructions) instruction.guards = kNoGuards;
    for (auto index = static_cast<uint32_t>(draft.instructions.size()); index-- != 0;) {
        Instruction& instruction = draft.instructions[index];
        const auto position = static_cast<uint32_t>(draft.guards.size());
        if (instruction.op == Op::Run || instruction.op == Op::LazyRun) {
            draft.guards.push_back(finder.find(index + 1));
            decide_finality(instruction, draft.classes[instruction.operand].members, draft.guards.back());
        } else if (instruction.op == Op::Split || instruction.op == Op::Loop || instruction.op == Op::LazyLoop) {
            draft.guards.push_back(finder.find(instruction.first));
            draft.guards.push_back(finder.find(instruction.second));
        }
        instruction.guards = position;
    }
}

const Instruction* skip_bookkeeping(const Instruction* instruction) {
    while (instruction->op == Op::Mark || instruction->op == Op::Poll) ++instruction;
    return instruction;
}

void find_prefix(Draft& draft) {
    ScratchVector<PrefixEntry>& prefix = draft.prefix;
    uint32_t border = 0;
    for (const Instruction* next = skip_bookkeeping(draft.instructions.data()); next->op == Op::Character;
         next = skip_bookkeeping(next + 1)) {
        while (border != 0 && prefix[border].character != next->operand) border = prefix[border - 1].border;
        if (!prefix.empty() && prefix[border].character == next->operand) ++border;
        prefix.push_back({next->operand, border});
    }
}

// What each of a match's first few characters can be, whichever way it goes.
class OpeningFinder {
public:
    OpeningFinder(Budget& budget, const Draft& draft) : budget_(budget), draft_(draft) {}

    void describe(SearchPlan& plan) {
        // With fewer, looking for the first alone is as good.
        constexpr size_t kShortestUseful = 3;
        walk(0, 0);
        if (length_ < kShortestUseful) return;
        plan.opening_length = static_cast<uint8_t>(length_);
        for (uint32_t character = 0; character < 256; ++character) {
            uint32_t bits = 0;
            for (size_t offset = 0; offset < length_; ++offset)
                bits |= uint32_t{places_[offset].has(character)} << offset;
            plan.latin1_opening[character] = static_cast<uint8_t>(bits);
        }
    }

private:
    static constexpr size_t kLongest = 8;

    void walk(uint32_t index, size_t offset) {
        budget_.guard_stack();
        while (offset < length_) {
            budget_.poll();
            const Instruction& instruction = draft_.instructions[index++];
            if (++step_count_ > kLongest * kReach) length_ = 0;
            switch (instruction.op) {
                case Op::Character: places_[offset++].add(std::min(instruction.operand, Guard::kWide)); break;
                case Op::Class: places_[offset++].add(draft_.classes[instruction.operand].members); break;
                case Op::Run:
                case Op::LazyRun:
                    for (size_t count = 0; count < instruction.minimum && offset < length_; ++count) {
                        places_[offset++].add(draft_.classes[instruction.operand].members);
                    }
                    if (instruction.minimum != instruction.maximum) length_ = std::min(length_, offset);
                    break;
                case Op::Split:
                    walk(instruction.first, offset);
                    index = instruction.second;
                    break;
                case Op::Jump: index = instruction.first; break;
                case Op::Anchor:
                case Op::Mark:
                case Op::UndoableMark:
                case Op::Poll: break;
                default: length_ = std::min(length_, offset);
            }
        }
    }

    Budget& budget_;
    const Draft& draft_;
    Guard places_[kLongest];
    size_t length_ = kLongest;
    size_t step_count_ = 0;
};

}  // namespace

void analyze(Budget& budget, Draft& draft, SearchPlan& plan) {
    GuardFinder finder(budget, draft);
    add_guards(draft, finder);
    find_prefix(draft);
    plan.start = finder.find(0);
    for (uint32_t character = 0; character < 256; ++character) plan.latin1_start[character] = plan.start.has(character);

    const Instruction& first = *skip_bookkeeping(draft.instructions.data());
    const auto anchor = static_cast<Anchor>(first.operand);
    plan.is_anchored = first.op == Op::Anchor && (anchor == Anchor::Beginning || anchor == Anchor::StringBeginning);
    plan.skips_leading_run =
        (first.op == Op::Run || first.op == Op::LazyRun) && first.maximum == kUnbounded && !draft.reads_groups;
    plan.leading_class = first.operand;
    plan.opening_length = 0;
    if (draft.prefix.empty() && !plan.is_anchored && !plan.skips_leading_run)
        OpeningFinder(budget, draft).describe(plan);
}

}  // namespace fathom::regex
