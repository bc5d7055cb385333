// Checks the library's pattern code, and translates it into instructions.
//
// A program can supply any numbers at all. The matcher trusts the instructions, so every operand is checked here, and
// every jump is one that this file laid out itself.
#include <algorithm>

#include "modules/sre/program.h"

namespace fathom::regex {
namespace {

using Cursor = const uint32_t*;

constexpr size_t kPollInterval = 64;
constexpr size_t kClassCacheSize = 128;
constexpr int64_t kLongestWidth = UINT32_MAX;

// A stretch of code that is still to be translated.
struct Stretch {
    Cursor at;
    Cursor end;

    size_t size() const { return static_cast<size_t>(end - at); }
    bool starts_with(Opcode opcode) const { return at != end && static_cast<Opcode>(*at) == opcode; }
    bool ends_with(Opcode opcode) const { return at != end && static_cast<Opcode>(end[-1]) == opcode; }
};

// The methods that translate return the fewest characters that their part can match. Raised means invalid code.
using Width = Result<int64_t>;

class Translator {
public:
    Translator(Budget& budget, Draft& draft, Cursor code, size_t mark_count)
        : budget_(budget), draft_(draft), code_(code), mark_count_(mark_count), register_count_(mark_count + 3) {}

    size_t register_count() const { return register_count_; }

    Width pattern(Stretch code) {
        const int64_t width = TRY(body_before(Opcode::Success, code));
        emit({.op = Op::Accept});
        // A condition can look at a group that a failed attempt has left behind.
        for (Instruction& instruction : draft_.instructions) {
            if (instruction.op == Op::Mark && has_conditions_) instruction.op = Op::UndoableMark;
        }
        return width;
    }

private:
    uint32_t here() const { return static_cast<uint32_t>(draft_.instructions.size()); }
    Instruction& at(uint32_t index) { return draft_.instructions[index]; }
    uint32_t emit(const Instruction& instruction) {
        draft_.instructions.push_back(instruction);
        return here() - 1;
    }

    // Stops at the end, or at a jump, which only the enclosing construct understands.
    Width sequence(Stretch& code) {
        budget_.guard_stack();
        int64_t width = 0;
        while (code.at != code.end && !code.starts_with(Opcode::Jump)) {
            budget_.poll();
            if (++elements_ % kPollInterval == 0) emit({.op = Op::Poll});
            width = std::min(width + TRY(element(code)), kLongestWidth);
        }
        return width;
    }

    // For code that a match need not pass through exactly once.
    Width optional_sequence(Stretch& code) {
        ++optional_depth_;
        const Width width = sequence(code);
        --optional_depth_;
        return width;
    }

    static Width if_finished(const Stretch& code, int64_t width) {
        return code.at == code.end ? Width(width) : Raised{};
    }

    Width body_before(Opcode terminator, Stretch code) {
        if (!code.ends_with(terminator)) return Raised{};
        --code.end;
        const int64_t width = TRY(sequence(code));
        return if_finished(code, width);
    }

    // Takes an opcode and the block whose size follows it, and returns the block without that size.
    static Result<Stretch> take_block(Stretch& code, size_t least_size) {
        if (code.size() < 2 || code.at[1] <= least_size || code.at[1] >= code.size()) return Raised{};
        const Stretch block{code.at + 2, code.at + 1 + code.at[1]};
        code.at = block.end;
        return block;
    }

    static Result<uint32_t> take_operand(Stretch& code, size_t bound) {
        if (code.size() < 2 || code.at[1] >= bound) return Raised{};
        code.at += 2;
        return code.at[-1];
    }

    Result<uint32_t> take_group_register(Stretch& code) {
        draft_.reads_groups = true;
        return TRY(take_operand(code, mark_count_ / 2)) * 2 + 2;
    }

    Width element(Stretch& code) {
        switch (const auto opcode = static_cast<Opcode>(*code.at)) {
            case Opcode::Failure:
                ++code.at;
                emit({.op = Op::Fail});
                return 0;
            case Opcode::Info: TRY(take_block(code, 3)); return 0;
            case Opcode::Mark:
                emit({.op = optional_depth_ == 0 ? Op::Mark : Op::UndoableMark,
                      .operand = TRY(take_operand(code, mark_count_)) + 2});
                return 0;
            case Opcode::At:
                emit({.op = Op::Anchor,
                      .operand = TRY(take_operand(code, static_cast<size_t>(Anchor::UnicodeNonBoundary) + 1))});
                return 0;
            case Opcode::GroupReference: return reference(code, Folding::None);
            case Opcode::GroupReferenceIgnore:
            case Opcode::GroupReferenceLocaleIgnore: return reference(code, Folding::Ascii);
            case Opcode::GroupReferenceUnicodeIgnore: return reference(code, Folding::Unicode);
            case Opcode::GroupExists: return condition(code);
            case Opcode::Branch: return alternatives(code);
            case Opcode::RepeatOne:
            case Opcode::MinRepeatOne:
            case Opcode::PossessiveRepeatOne: return run(opcode, TRY(take_block(code, 4)));
            case Opcode::Repeat:
            case Opcode::PossessiveRepeat: return repeat(opcode, code);
            case Opcode::Assert:
            case Opcode::AssertNot: return assertion(opcode, TRY(take_block(code, 2)));
            case Opcode::AtomicGroup: {
                const Stretch body = TRY(take_block(code, 1));
                return atomically([&] { return body_before(Opcode::Success, body); });
            }
            default: return single_character(code);
        }
    }

    Width single_character(Stretch& code) {
        const size_t size = measure_item(code.at, code.end);
        if (size == 0) return Raised{};
        if (code.starts_with(Opcode::Literal)) {
            emit({.op = Op::Character, .operand = code.at[1]});
        } else {
            emit({.op = Op::Class, .operand = class_of(code.at, size)});
        }
        code.at += size;
        return 1;
    }

    uint32_t class_of(Cursor item, size_t size) {
        size_t hash = 0;
        for (size_t index = 0; index < size; ++index) hash = hash * 31 + item[index];
        uint32_t& cached = class_cache_[hash % kClassCacheSize];
        if (cached < draft_.classes.size()) {
            const CharacterClass& known = draft_.classes[cached];
            if (known.item_size == size && std::equal(item, item + size, code_ + known.item_offset)) return cached;
        }
        cached = static_cast<uint32_t>(draft_.classes.size());
        CharacterClass& made = draft_.classes.emplace_back();
        made.item_offset = static_cast<uint32_t>(item - code_);
        made.item_size = static_cast<uint32_t>(size);
        made.excluded = CharacterClass::kNone;
        for (uint32_t character = 0; character < 256; ++character) {
            budget_.poll_bytes(size);
            made.latin1[character] = item_matches(item, character);
            if (made.latin1[character]) {
                made.members.add(character);
            } else {
                made.excluded =
                    made.excluded == CharacterClass::kNone ? static_cast<int16_t>(character) : CharacterClass::kSeveral;
            }
        }
        if (item_may_match_wide(item)) made.members.add(Guard::kWide);
        return cached;
    }

    Width reference(Stretch& code, Folding folding) {
        emit({.op = Op::Reference, .folding = folding, .operand = TRY(take_group_register(code))});
        return 0;
    }

    // The end of the code that a jump at the end of `branch` skips.
    static Result<Cursor> jump_target(const Stretch& branch, Cursor limit) {
        if (branch.size() != 2 || branch.at[1] == 0 || branch.at[1] >= static_cast<size_t>(limit - branch.at)) {
            return Raised{};
        }
        return branch.at + 1 + branch.at[1];
    }

    Width condition(Stretch& code) {
        has_conditions_ = true;
        const uint32_t test = emit({.op = Op::IfGroup, .operand = TRY(take_group_register(code))});
        if (code.size() == 0 || *code.at < 2 || *code.at - 1 > code.size()) return Raised{};
        Stretch yes{code.at + 1, code.at + (*code.at - 1)};
        const int64_t yes_width = TRY(optional_sequence(yes));
        code.at = yes.end;
        at(test).second = here();
        if (yes.size() == 0) return 0;

        Stretch no{yes.end, TRY(jump_target(yes, code.end))};
        const uint32_t jump = emit({.op = Op::Jump});
        at(test).second = here();
        const int64_t no_width = TRY(optional_sequence(no));
        at(jump).first = here();
        code.at = no.end;
        return if_finished(no, std::min(yes_width, no_width));
    }

    Width alternatives(Stretch& code) {
        constexpr uint32_t kNoJump = UINT32_MAX;
        uint32_t pending_jumps = kNoJump;  // linked through their targets
        int64_t width = kLongestWidth;
        Cursor exit = nullptr;
        for (++code.at; !code.starts_with(Opcode::Failure);) {
            if (code.size() == 0 || *code.at >= code.size()) return Raised{};
            Stretch branch{code.at + 1, code.at + *code.at};
            code.at = branch.end;
            const bool is_last = code.starts_with(Opcode::Failure);
            const uint32_t split = is_last ? 0 : emit({.op = Op::Split, .first = here() + 1});
            width = std::min(width, TRY(optional_sequence(branch)));
            const Cursor target = TRY(jump_target(branch, code.end));
            if (exit != nullptr && target != exit) return Raised{};
            exit = target;
            if (is_last) break;
            pending_jumps = emit({.op = Op::Jump, .first = pending_jumps});
            at(split).second = here();
        }
        ++code.at;
        if (exit == nullptr) emit({.op = Op::Fail});
        if (exit != nullptr && exit != code.at) return Raised{};
        while (pending_jumps != kNoJump) pending_jumps = std::exchange(at(pending_jumps).first, here());
        return width;
    }

    Width run(Opcode opcode, Stretch block) {
        const uint32_t minimum = block.at[0];
        const uint32_t maximum = block.at[1];
        const size_t size = measure_item(block.at + 2, block.end);
        if (minimum > maximum || size + 3 != block.size() || !block.ends_with(Opcode::Success)) return Raised{};
        const bool is_final = opcode == Opcode::PossessiveRepeatOne || minimum == maximum;
        emit({.op = opcode == Opcode::MinRepeatOne && !is_final ? Op::LazyRun : Op::Run,
              .is_final = is_final,
              .operand = class_of(block.at + 2, size),
              .minimum = minimum,
              .maximum = maximum});
        return int64_t{minimum};
    }

    Width atomically(FunctionRef<Width()> translate_body) {
        budget_.guard_stack();
        const uint32_t begin = emit({.op = Op::BeginAtomic});
        const int64_t width = TRY(translate_body());
        emit({.op = Op::EndAtomic});
        at(begin).first = begin + 1;
        return width;
    }

    Width repeat(Opcode opcode, Stretch& code) {
        Stretch body = TRY(take_block(code, 2));
        const uint32_t minimum = *body.at++;
        const uint32_t maximum = *body.at++;
        const bool is_lazy = code.starts_with(Opcode::MinUntil);
        const bool is_closed = opcode == Opcode::Repeat ? is_lazy || code.starts_with(Opcode::MaxUntil)
                                                        : code.starts_with(Opcode::Success);
        if (minimum > maximum || !is_closed) return Raised{};
        ++code.at;
        const auto once = [&]() -> Width {
            const int64_t width = TRY(optional_sequence(body));
            return if_finished(body, width);
        };
        if (opcode == Opcode::Repeat) return loop(minimum, maximum, is_lazy, once);
        return atomically([&] { return loop(minimum, maximum, false, [&] { return atomically(once); }); });
    }

    // `?`, `*` and `+` need no counter, unless the body can match nothing and so must be kept from looping for ever.
    Width loop(uint32_t minimum, uint32_t maximum, bool is_lazy, FunctionRef<Width()> translate_body) {
        budget_.guard_stack();
        const uint32_t entry = emit({.op = Op::Jump});
        const uint32_t body = here();
        const int64_t width = TRY(translate_body());
        const auto choice = [&](uint32_t after) {
            return Instruction{.op = Op::Split, .first = is_lazy ? after : body, .second = is_lazy ? body : after};
        };
        if (minimum == 0 && maximum == 1) {
            at(entry) = choice(here());
        } else if (minimum <= 1 && maximum == kUnbounded && width != 0) {
            const uint32_t test = emit(choice(here() + 1));
            at(entry).first = minimum == 0 ? test : body;
        } else {
            const auto registers = static_cast<uint32_t>(std::exchange(register_count_, register_count_ + 2));
            const uint32_t test = emit({.op = is_lazy ? Op::LazyLoop : Op::Loop,
                                        .operand = registers,
                                        .first = body,
                                        .second = here() + 1,
                                        .minimum = minimum,
                                        .maximum = maximum});
            at(entry) = {.op = Op::EnterLoop, .operand = registers, .first = test, .minimum = minimum};
        }
        return static_cast<int64_t>(std::min<size_t>(static_cast<size_t>(width) * minimum, kLongestWidth));
    }

    Width assertion(Opcode opcode, Stretch block) {
        const bool is_negative = opcode == Opcode::AssertNot;
        const uint32_t begin = emit({.op = is_negative ? Op::BeginNegative : Op::BeginAtomic, .operand = *block.at++});
        ++optional_depth_;
        TRY(body_before(Opcode::Success, block));
        --optional_depth_;
        emit({.op = is_negative ? Op::EndNegative : Op::EndAssertion});
        at(begin).first = at(begin).second = here();
        return 0;
    }

    Budget& budget_;
    Draft& draft_;
    Cursor code_;
    size_t mark_count_;
    size_t register_count_;
    size_t optional_depth_ = 0;
    size_t elements_ = 0;
    bool has_conditions_ = false;
    uint32_t class_cache_[kClassCacheSize] = {};
};

template <class Element>
ByteBuffer* copy_to_heap(Vm& vm, const ScratchVector<Element>& elements) {
    ByteBuffer* buffer = ByteBuffer::create(vm, elements.size() * sizeof(Element));
    std::copy(elements.begin(), elements.end(), buffer->data<Element>());
    return buffer;
}

}  // namespace

bool translate(Vm& vm, ByteBuffer& code, size_t group_count, Program& program) {
    const Cursor words = code.data<uint32_t>();
    const size_t word_count = code.size / sizeof(uint32_t);
    if (word_count > kMostGroups) return false;  // instructions and registers are numbered in 32 bits
    // re.Scanner numbers the groups of its phrases apart from its own, so CPython lets one spare group be marked.
    const size_t mark_count = (group_count + 1) * 2;
    Draft draft(vm);
    Translator translator(vm, draft, words, mark_count);
    const Width width = translator.pattern({words, words + word_count});
    if (width.raised()) return false;

    analyze(vm, draft, program.plan);
    program.plan.minimum_length = width.value();
    program.last_group_register = mark_count + 2;
    program.register_count = translator.register_count();
    program.code = &code;
    program.instructions = copy_to_heap(vm, draft.instructions);
    program.classes = copy_to_heap(vm, draft.classes);
    program.guards = copy_to_heap(vm, draft.guards);
    program.prefix = copy_to_heap(vm, draft.prefix);
    return true;
}

}  // namespace fathom::regex
