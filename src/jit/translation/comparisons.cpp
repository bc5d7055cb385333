// Comparisons, identity and truth.
#include "interpreter/continuation.h"
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/protocols/operators.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

Truth compare_words(Comparison comparison, Node* left, Node* right) {
    constexpr Condition kConditions[] = {Condition::Less,     Condition::NotGreater, Condition::Equal,
                                         Condition::NotEqual, Condition::Greater,    Condition::NotLess};
    return {kConditions[static_cast<size_t>(comparison)], left, right};
}

Truth compare_floats(Comparison comparison, Node* left, Node* right) {
    switch (comparison) {
        case Comparison::Less: return {Condition::FloatLess, left, right};
        case Comparison::LessEqual: return {Condition::FloatAtMost, left, right};
        case Comparison::Equal: return {Condition::FloatEqual, left, right};
        case Comparison::NotEqual: return {Condition::FloatNotEqual, left, right};
        case Comparison::Greater: return {Condition::FloatLess, right, left};
        default: return {Condition::FloatAtMost, right, left};
    }
}

}  // namespace

void Translator::compare(Comparison comparison, size_t first_place) {
    const Input left = operand(first_place);
    const Input right = operand(first_place + 1);
    const auto both_may_be = [&](Kinds kinds) { return left.may_be(kinds) && right.may_be(kinds); };
    const bool has_floats = both_may_be(kNumber) && (left.may_be(kFloat) || right.may_be(kFloat));
    const bool has_strs = both_may_be(kStr) && is_equality(comparison);
    Cases cases;
    if (left.node->is(Do::Tuple) && right.node->is(Do::Tuple) && is_equality(comparison) && site().kind_failures == 0) {
        cases.add(true, [&] { compare_tuples(comparison == Comparison::Equal, *left.node, *right.node); });
        return choose(cases);
    }
    cases.add(both_may_be(kInt | kBool), [&] {
        Node* const first = require_int(left);
        conclude(compare_words(comparison, first, require_int(right)));
    });
    cases.add(has_floats, [&] {
        Node* const first = unboxed(left.node, left.kinds);
        conclude(compare_floats(comparison, first, unboxed(right.node, right.kinds)));
    });
    cases.add(has_strs, [&] {
        Node* const first = require_kind(left.node, kStr);
        compare_strs(comparison == Comparison::Equal, first, require_kind(right.node, kStr));
    });
    if (left.may_be(kOtherObject)) {
        add_operator_cases(cases, left, right, kFinishComparison, [&](Value first, Value second) {
            return first_comparison_method(vm_, comparison, first, second);
        });
    }
    const Kinds seen = left.kinds | right.kinds;
    if (!left.is(kOtherObject))
        cases.cover(seen, has_strs && seen == kStr ? kStr : has_floats ? kNumber : kInt | kBool);
    choose(cases);
}

// Of ints, as in `(row, column) == (0, 0)`, so that neither is made.
void Translator::compare_tuples(bool wants_equal, const Node& left, const Node& right) {
    Node* difference = word(left.inputs.size() == right.inputs.size() ? 0 : 1);
    for (size_t index = 0; index < std::min(left.inputs.size(), right.inputs.size()); ++index) {
        Node* const first = require_kind(left.inputs[index], kInt);
        difference = pure(Do::Or, {pure(Do::Xor, {first, require_kind(right.inputs[index], kInt)}), difference});
    }
    conclude({wants_equal ? Condition::Equal : Condition::NotEqual, difference, word(0)});
}

void Translator::compare_strs(bool wants_equal, Node* left, Node* right) {
    if (left->is_constant()) std::swap(left, right);
    Label equal;
    Label unequal;
    Node* const length = length_of(right, kStr);
    require({Condition::Below, length, word(kLongestQuickStr)}, Reason::Value);
    branch({Condition::Equal, left, right}, equal);
    branch({Condition::NotEqual, length_of(left, kStr), length}, unequal);
    branch({Condition::Equal, length, word(0)}, equal);
    // Equal strings have equal bytes. These loads are safe only here, so they must not be moved.
    const auto first_byte = [&](Node* text) {
        if (const Value known = value_of(text); known && !known.as<Str>().empty())
            return word(*known.as<Str>().units<uint8_t>());
        return fetch({load({text, FATHOM_OFFSET(Str, data)}, {Memory::kRest}), 0, nullptr, Storage::Uint8});
    };
    Node* const first = first_byte(left);
    branch({Condition::NotEqual, first, first_byte(right)}, unequal);
    branch({Condition::Equal, compute(services::are_equal_strs, {left, right}), word(0)}, unequal);
    jump(equal);
    wants_equal ? conclude(equal, unequal) : conclude(unequal, equal);
}

void Translator::test_identity(Node* left, Node* right) {
    if ((kinds_of(left) & kinds_of(right)) == 0) return conclude(false);
    conclude({Condition::Equal, boxed(left), boxed(right)});
}

void Translator::test_truth(size_t place) {
    const Input input = operand(place);
    Cases cases;
    cases.add(input.may_be(kBool), [&] {
        if (!is_within(kinds_of(input.node), kBool)) {
            Label yes;
            Label no;
            Node* const value = boxed(input.node);
            branch({Condition::Equal, value, constant(Value::boolean(true))}, yes);
            require({Condition::Equal, value, constant(Value::boolean(false))}, Reason::Kind);
            jump(no);
            return conclude(yes, no);
        }
        conclude({Condition::Equal, input.node, constant(Value::boolean(true))});
    });
    cases.add(input.may_be(kInt), [&] {
        conclude({Condition::NotEqual, require_kind(input.node, kInt), constant(Value::small_int(0))});
    });
    cases.add(input.may_be(kNone), [&] { require_kind(input.node, kNone), conclude(false); });
    cases.add(input.may_be(kFloat), [&] {
        conclude({Condition::FloatNotEqual, unboxed(input.node, kFloat), real(0)});
    });
    for (const ObjectKind& each : kObjectKinds) {
        cases.add(input.may_be(each.kinds & kWithPlainLength), [&, kind = each.kinds] {
            conclude({Condition::NotEqual, length_of(require_kind(input.node, kind), kind), word(0)});
        });
    }
    for (Shape* shape : input.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        const Type& type = *shape->type;
        const bool is_plain =
            type.native == &Instance::kClass && !type.special(Special::Bool) && !type.special(Special::Length);
        cases.add(is_plain, [&, shape] { require_shape(input.node, *shape), conclude(true); });
        cases.add(is_deque(*shape), [&, shape] {
            conclude({Condition::NotEqual, length_of_deque(require_shape(input.node, *shape)), word(0)});
        });
        cases.is_complete &= is_plain || is_deque(*shape);
    }
    cases.cover(input.kinds, kBool | kNumber | kNone | kWithPlainLength | kOtherObject);
    choose(cases);
}

}  // namespace fathom::jit
