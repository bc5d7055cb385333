// Comparisons, membership, identity and truth.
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
    const std::vector left_items = items_of_display(left.node);
    const std::vector right_items = items_of_display(right.node);
    if (!left_items.empty() && left_items.size() == right_items.size() && site().kind_failures == 0) {
        cases.add(true, [&] { compare_tuples(comparison, left_items, right_items); });
        return choose(cases);
    }
    if (Node* first = code_point_of(left.node), *second = code_point_of(right.node);
        first != nullptr && second != nullptr)
        return conclude(compare_words(comparison, first, second));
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
    const bool is_covered = is_within(seen, has_strs && seen == kStr ? kStr : has_floats ? kNumber : kInt | kBool);
    const bool are_plain = seen == kTuple || seen == kStr || is_within(seen, kInt | kBigInt) ||
                           (is_equality(comparison) && is_within(seen, kNeverPointer | kFloat | kStr));
    cases.add(!is_covered && are_plain, [&] {
        Node* const first = boxed(left.node);
        conclude(require_answer(
            compute(services::compare_quickly, {word(static_cast<int64_t>(comparison)), first, boxed(right.node)})));
    });
    cases.is_complete &= left.is(kOtherObject) || is_covered || are_plain;
    choose(cases);
}

Truth Translator::require_answer(Node* answer) {
    require({Condition::NotEqual, answer, word(services::kCannotTell)}, Reason::Value);
    return {Condition::NotEqual, answer, word(0)};
}

// Of a short tuple that has not been made, or is a constant. Otherwise none.
std::vector<Node*> Translator::items_of_display(Node* tuple) {
    constexpr size_t kLongest = 8;
    if (tuple->is(Do::Tuple)) return {tuple->inputs.begin(), tuple->inputs.end()};
    std::vector<Node*> items;
    if (const Value known = value_of(tuple);
        known && known.is_exactly<Tuple>() && known.as<Tuple>().size() <= kLongest) {
        for (const Value item : known.as<Tuple>()) items.push_back(constant(item));
    }
    return items;
}

// Of ints, as in `(row, column) == (0, 0)`, so that neither is made. The first pair that differs decides.
void Translator::compare_tuples(Comparison comparison, std::span<Node* const> left, std::span<Node* const> right) {
    Node* first = require_kind(left.back(), kInt);
    Node* second = require_kind(right.back(), kInt);
    for (size_t index = left.size() - 1; index-- > 0;) {
        Node* const own = require_kind(left[index], kInt);
        Node* const other = require_kind(right[index], kInt);
        first = select({Condition::Equal, own, other}, first, own);
        second = select({Condition::Equal, own, other}, second, other);
    }
    conclude(compare_words(comparison, first, second));
}

void Translator::test_membership(size_t item_place) {
    const Input item = operand(item_place);
    const Input container = operand(item_place + 1);
    const std::vector members = items_of_display(container.node);
    const auto may_be_int = [&](const Node* each) { return (kinds_of(each) & kInt) != 0; };
    Cases cases;
    if (!members.empty() && item.is(kInt) && std::ranges::all_of(members, may_be_int) && site().kind_failures == 0) {
        cases.add(true, [&] {
            Node* const number = require_kind(item.node, kInt);
            Node* found = word(0);
            for (Node* member : members)
                found = select({Condition::Equal, number, require_kind(member, kInt)}, number, found);
            conclude({Condition::NotEqual, found, word(0)});
        });
        return choose(cases);
    }
    add_membership_cases(cases, container, item.node);
    const Kinds searched = item.may_be(kInt | kStr) ? kList | kTuple | kStr : 0;
    cases.add(container.may_be(searched), [&] {
        Node* const sequence = boxed(container.node);
        conclude(require_answer(
            compute(services::search_sequence, {sequence, boxed(item.node)}, {Memory::kSizes | Memory::kItems})));
    });
    cases.cover(container.kinds, kDict | kSet | kOtherObject | searched);
    choose(cases);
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
