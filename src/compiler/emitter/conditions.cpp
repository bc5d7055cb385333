// Comparisons and Boolean operators, both as conditions that jump and as values.
#include "bytecode/operators.h"
#include "compiler/emitter/emitter.h"
#include "compiler/evaluation.h"

namespace fathom::compiler {
namespace {

bool is_positive(Relation relation) { return relation != Relation::IsNot && relation != Relation::NotIn; }
bool is_identity(Relation relation) { return relation == Relation::Is || relation == Relation::IsNot; }

// For the relations before Is.
uint8_t comparison_of(Relation relation) {
    using enum Comparison;
    constexpr Comparison kComparisons[] = {Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual};
    return static_cast<uint8_t>(kComparisons[static_cast<size_t>(relation)]);
}

Op jump_for(Op first, Relation relation) { return static_cast<Op>(static_cast<int>(first) + comparison_of(relation)); }

}  // namespace

// Jumps if the truth of the test equals `when`.
void Emitter::branch(const Expression& test, bool when, Label target) {
    arena_.budget().guard_stack();
    if (const Datum* datum = datum_of(test)) {
        visit_line(test.range);
        if (truth_of(*datum) == when) code_.jump(target);
    } else if (const auto* negation = test.if_is<UnaryOp>(); negation != nullptr && negation->op == Prefix::Not) {
        branch(*negation->operand, !when, target);
    } else if (const auto* connective = test.if_is<BoolOp>()) {
        const bool deciding = connective->op == Connective::Or;
        const Label decided = deciding == when ? target : code_.new_label();
        for (const Expression* value : connective->values.first(connective->values.size() - 1)) {
            branch(*value, deciding, decided);
        }
        branch(*connective->values.back(), when, target);
        if (decided != target) code_.bind(decided);
    } else if (const auto* choice = test.if_is<IfExp>()) {
        choose(*choice, [&](const Expression& value) { branch(value, when, target); });
    } else if (const auto* chain = test.if_is<Compare>()) {
        branch_on_chain(*chain, when, target);
    } else {
        const Located located(*this, test.range);
        const Register mark = top();
        code_.branch(Op::JumpTruth, evaluate(test), 0, target, when);
        code_.set_top(mark);
    }
}

void Emitter::branch_on_relation(Relation relation, Register left, Register right, bool when, Label target) {
    const Op op = relation < Relation::Is ? jump_for(Op::JumpLess, relation)
                  : is_identity(relation) ? Op::JumpIs
                                          : Op::JumpIn;
    code_.branch(op, left, right, target, when == is_positive(relation));
}

// False if no instruction has this right side built in.
bool Emitter::branch_on_literal(Relation relation, Register left, const Expression& right, bool when, Label target) {
    if (const std::optional<int32_t> literal = small_integer(right); literal && relation < Relation::Is) {
        visit_line(right.range);
        code_.branch(jump_for(Op::JumpLessInteger, relation), left, *literal, target, when);
        return true;
    }
    const Datum* datum = datum_of(right);
    if (datum == nullptr || datum->kind != Datum::Kind::None || !is_identity(relation)) return false;
    code_.branch(Op::JumpNone, left, 0, target, when == is_positive(relation));
    return true;
}

// The right side of one link is the left of the next. A long chain must not pile up temporaries.
Register Emitter::next_link(Register mark, Register right) {
    constexpr Register kMostKept = 4;
    if (code_.is_local(right)) {
        code_.set_top(mark);
        return right;
    }
    if (right < mark + kMostKept) {
        code_.set_top(right + 1);
        return right;
    }
    produce_copy(mark, mark, right);
    return mark;
}

void Emitter::branch_on_chain(const Compare& chain, bool when, Label target) {
    const Located located(*this, chain.range);
    warn_about_identity(chain);
    const Register mark = top();
    const size_t last = chain.ops.size() - 1;
    const Label broken = when && last > 0 ? code_.new_label() : target;
    Register left = hold(*chain.left, chain.comparators[0]);
    for (size_t i = 0; i < last; ++i) {
        const Register right = hold(*chain.comparators[i], chain.comparators[i + 1]);
        branch_on_relation(chain.ops[i], left, right, false, broken);
        left = next_link(mark, right);
    }
    if (!branch_on_literal(chain.ops[last], left, *chain.comparators[last], when, target)) {
        branch_on_relation(chain.ops[last], left, evaluate(*chain.comparators[last]), when, target);
    }
    code_.set_top(mark);
    if (broken != target) code_.bind(broken);
}

void Emitter::compile_chain(const Compare& chain, Register into) {
    warn_about_identity(chain);
    const auto compare = [&](Register mark, Relation relation, Register result, Register left, Register right) {
        if (relation < Relation::Is) return produce(mark, Op::Compare, result, left, right, comparison_of(relation));
        produce(mark, is_identity(relation) ? Op::Is : Op::In, result, left, right, is_positive(relation) ? 1 : 0);
    };
    const Register mark = top();
    const size_t last = chain.ops.size() - 1;
    const Label done = last > 0 ? code_.new_label() : Label{};
    Register left = hold(*chain.left, chain.comparators[0]);
    for (size_t i = 0; i < last; ++i) {
        const Register right = hold(*chain.comparators[i], chain.comparators[i + 1]);
        const Register outcome = top();
        const Label holds = code_.new_label();
        compare(outcome, chain.ops[i], outcome, left, right);
        code_.branch(Op::JumpTruth, outcome, 0, holds, true);
        produce_copy(mark, into, outcome);
        code_.jump(done);
        code_.bind(holds);
        code_.set_top(outcome);
        left = next_link(mark, right);
    }
    compare(mark, chain.ops[last], into, left, evaluate(*chain.comparators[last]));
    if (last > 0) code_.bind(done);
}

void Emitter::compile_connective(const BoolOp& node, Register into) {
    const Register mark = top();
    const Label decided = code_.new_label();
    for (const Expression* value : node.values.first(node.values.size() - 1)) {
        code_.branch(Op::JumpTruth, push(*value), 0, decided, node.op == Connective::Or);
        code_.set_top(mark);
    }
    push(*node.values.back());
    code_.bind(decided);
    produce_copy(mark, into, mark);
}

// Emits the test, and each of the two outcomes through `use`.
void Emitter::choose(const IfExp& node, FunctionRef<void(const Expression&)> use) {
    arena_.budget().guard_stack();
    const Register mark = top();
    const Label otherwise = code_.new_label();
    const Label done = code_.new_label();
    branch(*node.test, false, otherwise);
    use(*node.body);
    code_.jump(done);
    code_.set_top(mark);
    code_.bind(otherwise);
    use(*node.orelse);
    code_.bind(done);
}

}  // namespace fathom::compiler
