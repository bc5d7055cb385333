// The backtracking matcher. It never recurses: the choices that it may come back to, and the changes to registers that
// it must then undo, lie on one charged stack. A failed attempt leaves that stack empty and the groups as they were.
#include "modules/sre/matcher.h"

#include <algorithm>
#include <cstring>

namespace fathom::regex {
namespace {

// What is on the stack was put there by `instruction`, whose operation says what the other two fields mean.
struct Entry {
    const Instruction* instruction;
    int64_t position;
    int64_t saved;
};

class BacktrackStack {
public:
    explicit BacktrackStack(Budget& budget) : budget_(budget) {}
    BacktrackStack(const BacktrackStack&) = delete;
    BacktrackStack& operator=(const BacktrackStack&) = delete;
    ~BacktrackStack() { release(); }

    void push(const Instruction* instruction, int64_t position, int64_t saved = 0) {
        if (top_ == limit_) [[unlikely]] {
            grow();
        }
        *top_++ = {instruction, position, saved};
    }
    bool empty() const { return top_ == base_; }
    Entry pop() { return *--top_; }

    // Removes the innermost BeginAtomic and every choice after it, and returns its position. Marks stay undoable.
    int64_t commit() {
        Entry* begin = top_ - 1;
        while (begin->instruction->op != Op::BeginAtomic) --begin;
        budget_.poll(static_cast<size_t>(top_ - begin) / 4);
        const int64_t position = begin->position;
        top_ =
            std::remove_if(begin, top_, [](const Entry& entry) { return entry.instruction->op != Op::UndoableMark; });
        return position;
    }

private:
    static constexpr size_t kInlineEntries = 96;

    [[gnu::noinline]] void grow() {
        const auto size = static_cast<size_t>(top_ - base_);
        auto* larger = static_cast<Entry*>(budget_.allocate_scratch(2 * size * sizeof(Entry)));
        std::copy(base_, top_, larger);
        release();
        base_ = larger;
        top_ = larger + size;
        limit_ = larger + 2 * size;
    }
    void release() {
        if (base_ != inline_) budget_.release_scratch(base_);
    }

    Budget& budget_;
    Entry* base_ = inline_;
    Entry* top_ = inline_;
    Entry* limit_ = inline_ + kInlineEntries;
    Entry inline_[kInlineEntries];
};

template <class Unit>
class Matcher {
public:
    Matcher(Budget& budget, const Program& program, const Request& request, int64_t* registers,
            Interruption* interruption)
        : budget_(budget),
          interruption_(interruption),
          program_(program),
          instructions_(program.instructions->data<Instruction>()),
          classes_(program.classes->data<CharacterClass>()),
          guards_(program.guards->data<Guard>()),
          text_(static_cast<const Unit*>(request.text)),
          end_(request.end),
          forbidden_end_(request.must_advance ? request.start : kUnset),
          registers_(registers),
          last_group_(registers[program.last_group_register]),
          stack_(budget) {}

    bool find(Mode mode, int64_t start) {
        const SearchPlan& plan = program_.plan;
        must_reach_end_ = mode == Mode::Whole;
        if (mode != Mode::Search) return plan.start.has(symbol_at(start)) && attempt(start);
        if (plan.is_anchored) return start == 0 && attempt(0);
        if constexpr (kIsLatin1) {
            if (plan.opening_length != 0) return search_by_opening(start);
        }
        return program_.prefix->size != 0 ? search_by_prefix(start) : search_by_first_character(start);
    }

private:
    static constexpr bool kIsLatin1 = sizeof(Unit) == 1;

    // ---- Characters

    uint32_t symbol_at(int64_t position) const {
        return position < end_ ? std::min<uint32_t>(text_[position], Guard::kWide) : Guard::kEnd;
    }

    bool is_member(const CharacterClass& members, Unit character) const {
        if (kIsLatin1 || character <= Unit{0xFF}) return members.latin1[character];
        if (!members.members.has(Guard::kWide)) return false;
        budget_.poll(1 + members.item_size / 64);
        return item_matches(program_.code->data<uint32_t>() + members.item_offset, character);
    }

    void poll_scan(int64_t characters) const { budget_.poll(1 + static_cast<size_t>(characters) / 16); }

    // The first place in [position, limit) that holds `character`, or `limit`.
    int64_t find_character(char32_t character, int64_t position, int64_t limit) const {
        if (position == limit || character != static_cast<Unit>(character)) return limit;
        if constexpr (kIsLatin1) {
            const void* found =
                std::memchr(text_ + position, static_cast<int>(character), static_cast<size_t>(limit - position));
            return found != nullptr ? static_cast<const Unit*>(found) - text_ : limit;
        } else {
            return std::find(text_ + position, text_ + limit, static_cast<Unit>(character)) - text_;
        }
    }

    // The first place in [position, limit) that does not hold a member, or `limit`.
    [[gnu::always_inline]] int64_t skip_members(const CharacterClass& members, int64_t position, int64_t limit) const {
        int64_t stop = position;
        if (kIsLatin1 && members.excluded != CharacterClass::kSeveral) {
            stop = find_character(static_cast<char32_t>(members.excluded), position, limit);
        } else {
            while (stop < limit && is_member(members, text_[stop])) ++stop;
        }
        poll_scan(stop - position);
        return stop;
    }

    bool is_word_at(int64_t position, bool is_unicode) const {
        if (position < 0 || position >= end_) return false;
        const Unit character = text_[position];
        return character < 0x80 ? is_ascii_word(character) : is_unicode && is_unicode_word(character);
    }

    bool is_at(Anchor anchor, int64_t position) const {
        switch (anchor) {
            case Anchor::Beginning:
            case Anchor::StringBeginning: return position == 0;
            case Anchor::LineBeginning: return position == 0 || text_[position - 1] == '\n';
            case Anchor::End: return position == end_ || (position + 1 == end_ && text_[position] == '\n');
            case Anchor::LineEnd: return position == end_ || symbol_at(position) == '\n';
            case Anchor::StringEnd: return position == end_;
            default: break;
        }
        const bool is_unicode = anchor >= Anchor::UnicodeBoundary;
        const bool wants_boundary =
            anchor == Anchor::Boundary || anchor == Anchor::LocaleBoundary || anchor == Anchor::UnicodeBoundary;
        const bool is_boundary = is_word_at(position - 1, is_unicode) != is_word_at(position, is_unicode);
        return is_boundary == wants_boundary;
    }

    // ---- Searching

    bool search_by_prefix(int64_t position) {
        const PrefixEntry* prefix = program_.prefix->data<PrefixEntry>();
        const size_t length = program_.prefix->size / sizeof(PrefixEntry);
        for (size_t matched = 0; position < end_; ++position) {
            const int64_t from = position;
            if (matched == 0) position = find_character(prefix[0].character, position, end_);
            poll_scan(position - from);
            if (position == end_) break;
            while (matched != 0 && prefix[matched].character != text_[position]) matched = prefix[matched - 1].border;
            if (prefix[matched].character == text_[position]) ++matched;
            if (matched != length) continue;
            if (attempt(position + 1 - static_cast<int64_t>(length))) return true;
            matched = prefix[length - 1].border;
        }
        return false;
    }

    // The shift-and method: bit n of `fits` says whether the last n + 1 characters could open a match.
    bool search_by_opening(int64_t position) {
        const SearchPlan& plan = program_.plan;
        const uint32_t complete = 1U << (plan.opening_length - 1);
        for (uint32_t fits = 0; position < end_;) {
            const int64_t from = position;
            do {
                fits = (2 * fits + 1) & plan.latin1_opening[text_[position++]];
            } while (fits < complete && position < end_);
            poll_scan(position - from);
            const int64_t start = position - plan.opening_length;
            if (fits >= complete && start + plan.minimum_length <= end_ && attempt(start)) return true;
        }
        return false;
    }

    bool search_by_first_character(int64_t position) {
        const SearchPlan& plan = program_.plan;
        const int64_t last_start = end_ - plan.minimum_length;
        const int64_t limit = std::min(last_start + 1, end_);
        const auto can_start = [&plan](Unit character) {
            return kIsLatin1 || character <= Unit{0xFF} ? plan.latin1_start[character] : plan.start.has(Guard::kWide);
        };
        for (; position <= last_start; ++position) {
            const int64_t from = position;
            while (position < limit && !can_start(text_[position])) ++position;
            poll_scan(position - from);
            if (position > last_start) break;
            if (attempt(position)) return true;
            if (plan.skips_leading_run) position = skip_members(classes_[plan.leading_class], position, end_);
        }
        return false;
    }

    // ---- Instructions. Each of these returns the next one, or null to fail, and moves `position`.

    using Next = const Instruction*;

    int64_t limit_of(const Instruction& run, int64_t position) const {
        return run.maximum == kUnbounded ? end_ : std::min(end_, position + run.maximum);
    }

    [[gnu::always_inline]] Next run(const Instruction& run, int64_t& position) {
        const int64_t shortest = position + run.minimum;
        if (shortest > end_) return nullptr;
        position = skip_members(classes_[run.operand], position, limit_of(run, position));
        if (position < shortest) return nullptr;
        return (kIsLatin1 ? run.is_final_in_latin1 : run.is_final) ? &run + 1 : shorten(run, position, shortest);
    }

    // Gives characters back until what follows can begin.
    [[gnu::always_inline]] Next shorten(const Instruction& run, int64_t& position, int64_t shortest) {
        const Guard& follow = guards_[run.guards];
        while (!follow.has(symbol_at(position))) {
            if (position-- == shortest) return nullptr;
        }
        if (position > shortest) stack_.push(&run, position, shortest);
        return &run + 1;
    }

    [[gnu::always_inline]] Next lazy_run(const Instruction& run, int64_t& position) {
        const int64_t shortest = position + run.minimum;
        if (shortest > end_) return nullptr;
        const int64_t limit = limit_of(run, position);
        position = skip_members(classes_[run.operand], position, shortest);
        return position == shortest ? lengthen(run, position, limit) : nullptr;
    }

    // Takes characters until what follows can begin.
    [[gnu::always_inline]] Next lengthen(const Instruction& run, int64_t& position, int64_t limit) {
        const Guard& follow = guards_[run.guards];
        const CharacterClass& members = classes_[run.operand];
        for (;; ++position) {
            budget_.poll();
            const bool can_take_more = position < limit && is_member(members, text_[position]);
            if (follow.has(symbol_at(position))) {
                if (can_take_more) stack_.push(&run, position, limit);
                return &run + 1;
            }
            if (!can_take_more) return nullptr;
        }
    }

    void mark(const Instruction& mark, int64_t position) {
        registers_[mark.operand] = position;
        if (mark.operand % 2 != 0) last_group_ = mark.operand / 2;
    }

    bool has_matched(const int64_t* group) const { return group[0] != kUnset && group[1] >= group[0]; }

    // The length of the text that a reference matches, or kUnset.
    int64_t match_reference(const Instruction& reference, int64_t position) const {
        const int64_t* group = registers_ + reference.operand;
        const int64_t length = group[1] - group[0];
        if (!has_matched(group) || length > end_ - position) return kUnset;
        for (int64_t offset = 0; offset < length; ++offset) {
            budget_.poll();
            const Unit wanted = text_[group[0] + offset];
            const Unit found = text_[position + offset];
            if (wanted == found) continue;
            if (to_lower(wanted, reference.folding) != to_lower(found, reference.folding)) return kUnset;
        }
        return length;
    }

    [[gnu::always_inline]] Next split(const Instruction& split, int64_t position) {
        budget_.poll();
        const uint32_t symbol = symbol_at(position);
        const bool has_second = guards_[split.guards + 1].has(symbol);
        if (!guards_[split.guards].has(symbol)) return has_second ? instructions_ + split.second : nullptr;
        if (has_second) stack_.push(&split, position);
        return instructions_ + split.first;
    }

    // A loop's registers are its count of turns, and where its last optional turn began: one that matched nothing ends
    // the loop. An entry for a turn keeps the old value of the latter, and the position, if leaving is still a choice.
    static constexpr int64_t kUndoTurn = -1;
    // A lazy loop's entry for a turn that it has not taken yet.
    static constexpr int64_t kUntriedTurn = -2;

    Next take_turn(const Instruction& loop, int64_t position, bool can_leave_instead) {
        int64_t* state = registers_ + loop.operand;
        stack_.push(&loop, can_leave_instead ? position : kUndoTurn, state[1]);
        if (state[0]++ >= loop.minimum) state[1] = position;
        return instructions_ + loop.first;
    }

    Next loop(const Instruction& loop, int64_t position) {
        budget_.poll();
        const int64_t* state = registers_ + loop.operand;
        if (state[0] < loop.minimum) return take_turn(loop, position, false);
        const uint32_t symbol = symbol_at(position);
        const bool can_leave = guards_[loop.guards + 1].has(symbol);
        const bool can_repeat = (loop.maximum == kUnbounded || state[0] < loop.maximum) && position != state[1] &&
                                guards_[loop.guards].has(symbol);
        if (!can_repeat) return can_leave ? &loop + 1 : nullptr;
        if (loop.op == Op::Loop || !can_leave) return take_turn(loop, position, can_leave);
        stack_.push(&loop, position, kUntriedTurn);
        return &loop + 1;
    }

    void undo_mark(const Entry& entry) {
        registers_[entry.instruction->operand] = entry.position;
        last_group_ = entry.saved;
    }

    void abandon_negative_assertion() {
        for (Entry entry = stack_.pop(); entry.instruction->op != Op::BeginNegative; entry = stack_.pop()) {
            if (entry.instruction->op == Op::UndoableMark) undo_mark(entry);
        }
    }

    // Undoes an entry, and takes the choice that it holds, if any.
    [[gnu::always_inline]] Next resume(const Entry& entry, int64_t& position) {
        const Instruction& instruction = *entry.instruction;
        position = entry.position;
        switch (instruction.op) {
            case Op::Split:
            case Op::BeginNegative: return instructions_ + instruction.second;
            case Op::Run: return shorten(instruction, --position, entry.saved);
            case Op::LazyRun: return lengthen(instruction, ++position, entry.saved);
            case Op::UndoableMark: undo_mark(entry); return nullptr;
            case Op::EnterLoop:
                registers_[instruction.operand] = entry.position;
                registers_[instruction.operand + 1] = entry.saved;
                return nullptr;
            case Op::Loop:
            case Op::LazyLoop:
                if (entry.saved == kUntriedTurn) return take_turn(instruction, position, false);
                --registers_[instruction.operand];
                registers_[instruction.operand + 1] = entry.saved;
                return entry.position != kUndoTurn ? &instruction + 1 : nullptr;
            default: return nullptr;
        }
    }

    [[gnu::always_inline]] Next step(const Instruction& instruction, int64_t& position) {
        const Next following = &instruction + 1;
        const uint32_t operand = instruction.operand;
        switch (instruction.op) {
            case Op::Character: return position < end_ && text_[position++] == operand ? following : nullptr;
            case Op::Class:
                return position < end_ && is_member(classes_[operand], text_[position++]) ? following : nullptr;
            case Op::Run: return run(instruction, position);
            case Op::LazyRun: return lazy_run(instruction, position);
            case Op::Anchor: return is_at(static_cast<Anchor>(operand), position) ? following : nullptr;
            case Op::UndoableMark: stack_.push(&instruction, registers_[operand], last_group_); [[fallthrough]];
            case Op::Mark: mark(instruction, position); return following;
            case Op::Reference: {
                const int64_t length = match_reference(instruction, position);
                position += length;
                return length != kUnset ? following : nullptr;
            }
            case Op::IfGroup:
                budget_.poll();
                return has_matched(registers_ + operand) ? following : instructions_ + instruction.second;
            case Op::Jump: return instructions_ + instruction.first;
            case Op::Split: return split(instruction, position);
            case Op::EnterLoop:
                stack_.push(&instruction, std::exchange(registers_[operand], 0),
                            std::exchange(registers_[operand + 1], kUnset));
                return instructions_ + instruction.first;
            case Op::Loop:
            case Op::LazyLoop: return loop(instruction, position);
            case Op::BeginAtomic:
            case Op::BeginNegative:
                stack_.push(&instruction, position);
                position -= operand;
                return position >= 0 ? following : nullptr;
            case Op::EndAtomic: stack_.commit(); return following;
            case Op::EndAssertion: position = stack_.commit(); return following;
            case Op::EndNegative: abandon_negative_assertion(); return nullptr;
            case Op::Poll: budget_.poll(); return following;
            case Op::Fail:
            case Op::Accept: return nullptr;
        }
        __builtin_unreachable();
    }

    bool is_acceptable(int64_t position) const {
        return position != forbidden_end_ && (!must_reach_end_ || position == end_);
    }

    [[gnu::noinline]] bool attempt(int64_t start) {
        int64_t position = start;
        for (Next next = instructions_;;) {
            Next current = nullptr;
            do {
                current = next;
                next = step(*current, position);
            } while (next != nullptr);
            if (current->op == Op::Accept && is_acceptable(position)) break;
            if (++failure_count_ == 0 && interruption_ != nullptr && interruption_->should_stop()) return true;
            do {
                if (stack_.empty()) return false;
                budget_.poll();
                next = resume(stack_.pop(), position);
            } while (next == nullptr);
        }
        registers_[0] = start;
        registers_[1] = position;
        return true;
    }

    Budget& budget_;
    Interruption* interruption_;
    uint8_t failure_count_ = 0;  // it wraps around
    const Program& program_;
    const Instruction* instructions_;
    const CharacterClass* classes_;
    const Guard* guards_;
    const Unit* text_;
    int64_t end_;
    int64_t forbidden_end_;
    int64_t* registers_;
    int64_t& last_group_;
    bool must_reach_end_ = false;
    BacktrackStack stack_;
};

template <class Unit>
[[gnu::noinline]] bool find_in(Budget& budget, const Program& program, const Request& request, Mode mode,
                               int64_t* registers, Interruption* interruption) {
    return Matcher<Unit>(budget, program, request, registers, interruption).find(mode, request.start);
}

}  // namespace

bool find_match(Budget& budget, const Program& program, const Request& request, Mode mode, int64_t* registers,
                Interruption* interruption) {
    budget.poll(1 + program.register_count / 16);
    std::fill_n(registers, program.last_group_register + 1, kUnset);
    if (request.width == 1) return find_in<uint8_t>(budget, program, request, mode, registers, interruption);
    if (request.width == 2) return find_in<uint16_t>(budget, program, request, mode, registers, interruption);
    return find_in<uint32_t>(budget, program, request, mode, registers, interruption);
}

}  // namespace fathom::regex
