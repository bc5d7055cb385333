// The `match` statement. What a pattern captures stays in temporaries, and is bound only once all of it has matched.
#include <algorithm>

#include "compiler/emitter/emitter.h"
#include "syntax/text.h"
#include "syntax/unparser.h"

namespace fathom::compiler {
namespace {

bool is_wildcard(const Pattern* pattern) {
    if (const auto* star = pattern->if_is<MatchStar>()) return star->name == nullptr;
    return pattern->is(Tag::MatchAs) && pattern->as<MatchAs>().name == nullptr;
}

bool is_star(const Pattern* pattern) { return pattern->is(Tag::MatchStar); }

// A form in which keys that are equal at run time, such as 0, -0.0 and False, are alike.
Datum as_key(const Datum& datum) {
    constexpr double kExact = 0x1p62;
    if (datum.kind == Datum::Kind::True || datum.kind == Datum::Kind::False) {
        return {Datum::Kind::Integer, datum.kind == Datum::Kind::True ? 1 : 0};
    }
    const bool is_real =
        (datum.kind == Datum::Kind::Float || datum.kind == Datum::Kind::Complex) && datum.imaginary == 0;
    if (!is_real) return datum;
    if (datum.real > -kExact && datum.real < kExact &&
        static_cast<double>(static_cast<int64_t>(datum.real)) == datum.real) {
        return {Datum::Kind::Integer, static_cast<int64_t>(datum.real)};
    }
    return {.kind = Datum::Kind::Float, .real = datum.real};
}

}  // namespace

struct Emitter::PatternState {
    PatternState(Arena& arena, Label on_failure, bool is_last)
        : failure(on_failure), may_be_irrefutable(is_last), names(arena), values(arena), index(arena) {}

    uint32_t find(Identifier name) const {
        return index.find(name->hash, [&](uint32_t place) { return names[place] == name; });
    }

    Label failure;
    bool may_be_irrefutable;
    ArenaVector<Identifier> names;
    ArenaVector<Register> values;
    IndexTable index;
};

void Emitter::generate_match(const Match& statement) {
    const Register subject = push(*statement.subject);
    const Label done = code_.new_label();
    for (const MatchCase* clause : statement.cases) {
        PatternState state(arena_, code_.new_label(), clause->guard != nullptr || clause == statement.cases.back());
        locate(clause->pattern->range);
        match(*clause->pattern, subject, state);
        for (size_t i = 0; i < state.names.size(); ++i) store(state.names[i], state.values[i]);
        code_.set_top(subject + 1);
        if (clause->guard != nullptr) branch(*clause->guard, false, state.failure);
        code_.set_top(subject);
        generate(clause->body);
        code_.jump(done);
        code_.bind(state.failure);
        code_.set_top(subject + 1);
    }
    code_.bind(done);
}

void Emitter::capture(Identifier name, Register value, PatternState& state) {
    if (name == nullptr) return;
    check_assignable(name);
    if (state.find(name) != IndexTable::kMissing)
        return fail({"multiple assignments to name '", name->text, "' in pattern"});
    state.index.add(name->hash, state.names.size());
    state.names.push_back(name);
    state.values.push_back(value);
}

// Falls through if the subject matches, leaving pushed whatever holds the captures.
void Emitter::match(const Pattern& pattern, Register subject, PatternState& state) {
    arena_.budget().guard_stack();
    arena_.budget().poll();
    const Located located(*this, pattern.range);
    const Register mark = top();
    const size_t captures_before = state.names.size();
    const auto require = [&](Relation relation, const Expression& value) {
        if (branch_on_literal(relation, subject, value, false, state.failure)) return;
        branch_on_relation(relation, subject, evaluate(value), false, state.failure);
    };
    switch (pattern.node_tag) {
        case Tag::MatchValue: {
            const Expression& value = *pattern.as<MatchValue>().value;
            if (!value.is(Tag::Literal) && !value.is(Tag::Attribute))
                fail({"patterns may only match literals and attribute lookups"});
            require(Relation::Eq, value);
            break;
        }
        case Tag::MatchSingleton:
            require(Relation::Is, *make_node<Literal>(arena_, pattern.range, pattern.as<MatchSingleton>().value));
            break;
        case Tag::MatchStar: capture(pattern.as<MatchStar>().name, subject, state); break;
        case Tag::MatchAs: match_capture(pattern.as<MatchAs>(), subject, state); break;
        case Tag::MatchOr: match_alternatives(pattern.as<MatchOr>(), subject, state); break;
        case Tag::MatchSequence: match_sequence(pattern.as<MatchSequence>(), subject, state); break;
        case Tag::MatchMapping: match_mapping(pattern.as<MatchMapping>(), subject, state); break;
        default: match_class(pattern.as<MatchClass>(), subject, state);
    }
    if (state.names.size() == captures_before) code_.set_top(mark);
}

void Emitter::match_each(std::span<Pattern*> patterns, Register first, PatternState& state) {
    const bool allowed = std::exchange(state.may_be_irrefutable, true);
    for (const Pattern* pattern : patterns) match(*pattern, first++, state);
    state.may_be_irrefutable = allowed;
}

void Emitter::match_capture(const MatchAs& pattern, Register subject, PatternState& state) {
    if (pattern.pattern != nullptr) {
        match(*pattern.pattern, subject, state);
    } else if (!state.may_be_irrefutable) {
        if (pattern.name == nullptr) return fail({"wildcard makes remaining patterns unreachable"});
        return fail({"name capture '", pattern.name->text, "' makes remaining patterns unreachable"});
    }
    if (is_wildcard(&pattern)) code_.visit_line();
    capture(pattern.name, subject, state);
}

// Each alternative leaves its captures in the same registers, in the order of the first.
void Emitter::match_alternatives(const MatchOr& pattern, Register subject, PatternState& state) {
    const Register mark = top();
    const Label matched = code_.new_label();
    std::span<const Identifier> names;
    for (const Pattern* alternative : pattern.patterns) {
        const bool is_last = alternative == pattern.patterns.back();
        PatternState own(arena_, is_last ? state.failure : code_.new_label(), is_last && state.may_be_irrefutable);
        code_.set_top(mark);
        match(*alternative, subject, own);
        if (alternative == pattern.patterns[0]) names = own.names;
        const bool is_alike = own.names.size() == names.size() &&
                              std::all_of(names.begin(), names.end(),
                                          [&](Identifier name) { return own.find(name) != IndexTable::kMissing; });
        if (!is_alike) return fail(alternative->range, {"alternative patterns bind different names"});
        const Register copies = top();
        for (const Identifier name : names) push_copy(own.values[own.find(name)]);
        const Register count = top() - copies;
        for (Register i = 0; i < count; ++i) code_.move(mark + i, copies + i);
        code_.set_top(mark + count);
        if (is_last) break;
        code_.jump(matched);
        code_.bind(own.failure);
    }
    code_.bind(matched);
    for (size_t i = 0; i < names.size(); ++i) capture(names[i], mark + static_cast<Register>(i), state);
}

void Emitter::require_length(Register subject, Op comparison, size_t length, Label failure) {
    const Register actual = push_result(Op::GetLength, subject);
    code_.branch(comparison, actual, static_cast<int32_t>(length), failure, false);
    code_.set_top(actual);
}

void Emitter::match_sequence(const MatchSequence& pattern, Register subject, PatternState& state) {
    const std::span<Pattern*> items = pattern.patterns;
    const size_t count = items.size();
    const size_t star = std::find_if(items.begin(), items.end(), is_star) - items.begin();
    if (std::count_if(items.begin(), items.end(), is_star) > 1)
        return fail({"multiple starred names in sequence pattern"});
    code_.branch(Op::JumpUnlessSequence, subject, 0, state.failure);
    if (star == count) {
        require_length(subject, Op::JumpEqualInteger, count, state.failure);
    } else if (count > 1) {
        require_length(subject, Op::JumpGreaterEqualInteger, count - 1, state.failure);
    }
    if (std::all_of(items.begin(), items.end(), is_wildcard)) return;
    if (star == count || !is_wildcard(items[star])) return match_each(items, push_items(subject, count, star), state);
    // The surplus is not wanted, so the other items are fetched one by one.
    for (size_t i = 0; i < count; ++i) {
        if (is_wildcard(items[i])) continue;
        const Register item = top();
        if (i < star) {
            push_result(Op::GetItemInteger, subject, static_cast<int32_t>(i));
        } else {
            code_.emit(Op::SubtractInteger, item, push_result(Op::GetLength, subject), static_cast<int32_t>(count - i));
            code_.emit(Op::GetItem, item, subject, item);
        }
        match_each(items.subspan(i, 1), item, state);
    }
}

void Emitter::check_mapping_keys(const MatchMapping& pattern) {
    ConstantPool seen(arena_);
    for (const Expression* key : pattern.keys) {
        if (key->is(Tag::Attribute)) continue;
        if (!key->is(Tag::Literal)) return fail({"mapping pattern keys may only match literals and attribute lookups"});
        const size_t count = seen.constants().size();
        seen.add(as_key(*datum_of(*key)));
        if (seen.constants().size() == count)
            return fail({"mapping pattern checks duplicate key (", unparse(arena_, *key), ")"});
    }
}

void Emitter::match_mapping(const MatchMapping& pattern, Register subject, PatternState& state) {
    check_mapping_keys(pattern);
    const size_t count = pattern.keys.size();
    code_.branch(Op::JumpUnlessMapping, subject, 0, state.failure);
    const Register keys = top();
    if (count > 0) {
        require_length(subject, Op::JumpGreaterEqualInteger, count, state.failure);
        compile_sequence(pattern.keys, Tag::TupleDisplay, keys);
        const Register values = push_result(Op::MatchKeys, subject, keys);
        code_.branch(Op::JumpNone, values, 0, state.failure, true);
        match_each(pattern.patterns, push_items(values, count, count), state);
    }
    if (pattern.rest == nullptr) return;
    const Register rest = push_result(Op::BuildDict, top());
    code_.emit(Op::DictUpdate, rest, subject);
    for (size_t i = 0; i < count; ++i) {
        code_.emit(Op::DeleteItem, 0, rest, push_result(Op::GetItemInteger, keys, static_cast<int32_t>(i)));
        code_.set_top(rest + 1);
    }
    capture(pattern.rest, rest, state);
}

void Emitter::match_class(const MatchClass& pattern, Register subject, PatternState& state) {
    for (size_t i = 0; i < pattern.kwd_attrs.size(); ++i) {
        const Located located(*this, pattern.kwd_patterns[i]->range);
        check_assignable(pattern.kwd_attrs[i]);
    }
    if (const std::optional<size_t> repeat = find_repeat(pattern.kwd_attrs)) {
        fail(pattern.kwd_patterns[*repeat]->range,
             {"attribute name repeated in class pattern: ", pattern.kwd_attrs[*repeat]->text});
    }
    const Register attributes = push_copy(subject);
    push(*pattern.cls);
    push_constant(constants_.add_names(pattern.kwd_attrs));
    const auto positional_count = static_cast<int32_t>(pattern.patterns.size());
    produce(attributes, Op::MatchClass, attributes, attributes, positional_count);
    code_.branch(Op::JumpNone, attributes, 0, state.failure, true);
    const size_t count = pattern.patterns.size() + pattern.kwd_patterns.size();
    if (count == 0) return;
    const Register first = push_items(attributes, count, count);
    match_each(pattern.patterns, first, state);
    match_each(pattern.kwd_patterns, first + positional_count, state);
}

}  // namespace fathom::compiler
