// Arithmetic. A small int n is the word 2n + 1, so an operation overflows just when its result would not be small.
#include <algorithm>
#include <bit>
#include <cmath>

#include "interpreter/continuation.h"
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "runtime/numbers/floats.h"
#include "runtime/protocols/operators.h"
#include "runtime/types/type.h"

namespace fathom::jit {
namespace {

using enum BinaryOperator;

bool applies_to_floats(BinaryOperator operation) {
    return operation == Add || operation == Subtract || operation == Multiply || operation == TrueDivide ||
           operation == Power || operation == FloorDivide || operation == Modulo;
}

bool has_wide_form(BinaryOperator operation) {
    return operation != MatrixMultiply && operation != TrueDivide && operation != Power;
}

}  // namespace

Node* Translator::require_int(const Input& operand) {
    if (!operand.may_be(kBool)) return require_kind(operand.node, kInt);
    // A shift gives False and True the tag, and a subtraction makes them 0 and 1.
    const auto convert = [&](Node* truth) { return offset_by(pure(Do::ShiftRight, {truth, word(2)}), -4); };
    if (operand.is(kBool)) return as_int(convert(require_kind(operand.node, kBool)), kNatural);
    Node* const node = boxed(operand.node);
    const Truth is_bool{Condition::Equal, pure(Do::Or, {node, word(8)}), constant(Value::boolean(true))};
    return require_kind(select(is_bool, convert(node), node), kInt);
}

Node* Translator::checked(Do op, Node* left, Node* right) { return guard(make(op, {left, right}), Reason::Value); }

Node* Translator::as_int(Node* node, Kinds kinds) {
    if (node->is_constant()) return constant(Value::from_word(static_cast<uint64_t>(node->immediate) | 1));
    learn(node, kinds);
    return node;
}

void Translator::binary(BinaryOperator operation) {
    const Input left = operand(1);
    const Input right = operand(2);
    if (binary_with_product(operation, left, right)) return;
    const bool is_bitwise = operation == BitAnd || operation == BitOr || operation == BitXor;
    const Kinds integral = is_bitwise && left.may_be(kBool) && right.may_be(kBool) ? kInt : kInt | kBool;
    const bool has_ints =
        left.may_be(integral) && right.may_be(integral) && operation != TrueDivide && operation != MatrixMultiply;
    const bool has_floats = applies_to_floats(operation) && may_unbox() && left.may_be(kNumber) &&
                            right.may_be(kNumber) &&
                            (left.may_be(kFloat) || right.may_be(kFloat) || operation == TrueDivide);
    Cases cases;
    cases.add(has_ints, [&] {
        Node* const first = require_int({left.node, left.kinds & integral});
        finish(on_ints(operation, first, require_int({right.node, right.kinds & integral})));
    });
    cases.add(has_floats, [&] {
        if (operation != TrueDivide && left.may_be(kInt) && right.may_be(kInt)) {
            require({Condition::NoBits, pure(Do::And, {boxed(left.node), boxed(right.node)}), word(1)}, Reason::Kind);
        }
        Node* const first = unboxed(left.node, left.kinds);
        finish(on_floats(operation, first, unboxed(right.node, right.kinds)));
    });
    // Until this has failed too, it takes the place of the slow path.
    const bool is_wide = left.is(kInt | kBigInt) && right.is(kInt | kBigInt) && has_wide_form(operation) &&
                         !site().has_failed(Reason::Width) &&
                         (site().has_failed(Reason::Value) || left.may_be(kBigInt) || right.may_be(kBigInt));
    cases.add(is_wide, [&] {
        Node* const first = boxed(left.node);
        Node* const result = require_room(call_service(
            services::on_wide_ints, {vm_node_, word(static_cast<int64_t>(operation)), first, boxed(right.node)}, {}));
        require({Condition::NotEqual, result, word(std::bit_cast<int64_t>(kRaisedWord))}, Reason::Width);
        learn(result, kInt | kBigInt);
        finish(result);
    });
    const bool is_joined =
        operation == Add && left.kinds == right.kinds && (left.kinds == kList || left.kinds == kTuple);
    const bool is_repeated = operation == Multiply && is_one_sequence(left.kinds) && right.is(kInt);
    if (is_joined || is_repeated) {
        const Special first = instruction_->flag != 0 && left.is(kList) ? Special::InPlaceAdd : Special::Add;
        cases.add(true, [&] {
            call_sequence_method(special_at(first, operation), left,
                                 require_kind(right.node, is_joined ? right.kinds : kInt));
        });
        return choose(cases);
    }
    const Kinds handled = (has_ints ? integral : 0) | (has_floats ? kNumber : 0);
    if (left.may_be(kOtherObject)) {
        add_operator_cases(cases, left, right, kFinishBinaryOperation, [&](Value first, Value second) {
            return first_binary_method(vm_, operation, instruction_->flag != 0, first, second);
        });
    }
    if (!left.is(kOtherObject)) cases.cover(left.kinds | right.kinds, handled);
    choose(cases);
}

// Whether the result is only reduced, perhaps after an addition, as in `(a * b + c) % m`.
bool Translator::leads_to_modulo() const {
    constexpr int kFarthest = 8;
    int32_t holder = instruction_->a;
    Instruction* user = following(instruction_);
    for (int count = 0; count < kFarthest && falls_through(user->op); ++count, user = following(user)) {
        bool reads_it = false;
        for_each_register_read(*user, [&](int index) { reads_it |= index == index_of_register(holder); });
        if (!reads_it) continue;
        if (!is_binary(user->op)) return false;
        const BinaryOperator operation = binary_operator_of(user->op);
        if (operation != Add && operation != Subtract)
            return (operation == Modulo || operation == BitAnd) && user->b == holder;
        holder = user->a;
    }
    return false;
}

// A product that has overflowed is put off, in the hope that only its remainder is wanted.
bool Translator::binary_with_product(BinaryOperator operation, const Input& left, const Input& right) {
    Node* const zero = constant(Value::small_int(0));
    const bool is_left = left.node->is(Do::Product);
    const Node& product = *(is_left ? left : right).node;
    const Input& other = is_left ? right : left;
    const bool starts = operation == Multiply && site().has_failed(Reason::Value) && left.is(kInt) && leads_to_modulo();
    const bool adds =
        (operation == Add || operation == Subtract) && product.is(Do::Product) && product.inputs[2] == zero;
    const bool reduces = (operation == Modulo || operation == BitAnd) && is_left && !site().has_failed(Reason::Value);
    if (!(starts ? right : other).is(kInt) || site().kind_failures >= 2 || !(starts || adds || reduces)) return false;
    if (adds && site().has_failed(Reason::Value)) return false;
    if (starts) {
        const std::array parts{require_kind(left.node, kInt), require_kind(right.node, kInt), zero};
        finish(virtual_value(Do::Product, parts, kInt | kBigInt));
    } else if (adds) {
        std::array parts{product.inputs[0], product.inputs[1], require_kind(other.node, kInt)};
        if (operation == Subtract) parts[is_left ? 2 : 0] = negate(parts[is_left ? 2 : 0]);
        finish(virtual_value(Do::Product, parts, kInt | kBigInt));
    } else if (const int64_t fixed = right.node->is_constant() ? right.node->immediate >> 1 : 0;
               operation == BitAnd || (fixed > 0 && std::has_single_bit(static_cast<uint64_t>(fixed)))) {
        // Only the low bits are wanted.
        Node* const mask =
            operation == BitAnd ? require_kind(right.node, kNatural, Reason::Value) : tag(word(fixed - 1));
        Node* const low = pure(Do::WrappingMultiply, {offset_by(product.inputs[0], -1), untag(product.inputs[1])});
        finish(as_int(pure(Do::And, {pure(Do::WrappingAdd, {low, product.inputs[2]}), mask}), kNatural));
    } else {
        Node* check = nullptr;
        Node* const divisor = require_divisor(require_kind(right.node, kInt), check);
        Node* node = make(Do::ProductModulo,
                          {untag(product.inputs[0]), untag(product.inputs[1]), untag(product.inputs[2]), divisor});
        node->after = check;
        finish(tag(share(node), kNatural));
    }
    return true;
}

Node* Translator::on_ints(BinaryOperator operation, Node* left, Node* right) {
    const Kinds widest = is_within(kinds_of(left) | kinds_of(right), kNatural) ? kNatural : kInt;
    const bool commutes = operation == Add || operation == Multiply || operation >= BitAnd;
    if (commutes && left->is_constant()) std::swap(left, right);
    switch (operation) {
        case Add:
            if (right->is_constant()) return as_int(checked(Do::Add, left, offset_by(right, -1)), widest);
            return as_int(checked(Do::Add, offset_by(left, -1), right), widest);
        case Subtract:
            if (right->is_constant()) return as_int(checked(Do::Subtract, left, offset_by(right, -1)), kInt);
            return as_int(offset_by(checked(Do::Subtract, left, right), 1), kInt);
        case Multiply: return as_int(offset_by(checked(Do::Multiply, offset_by(left, -1), untag(right)), 1), widest);
        case Power: return raise_int(left, right);
        case FloorDivide:
        case Modulo: return divide_ints(operation == Modulo, left, right);
        case BitAnd: {
            const bool is_natural = is_within(kinds_of(left), kNatural) || is_within(kinds_of(right), kNatural);
            return as_int(pure(Do::And, {left, right}), is_natural ? kNatural : kInt);
        }
        case BitOr: return as_int(pure(Do::Or, {left, right}), widest);
        case BitXor: return as_int(pure(Do::Xor, {left, offset_by(right, -1)}), widest);
        default: break;
    }
    constexpr int64_t kSmallBits = 63;
    Node* const count = untag(right);
    const Kinds sign = kinds_of(left) & kInt;
    require({Condition::Below, count, word(kSmallBits)}, Reason::Value);
    if (operation == ShiftRight) return as_int(pure(Do::Or, {pure(Do::ShiftRight, {left, count}), word(1)}), sign);
    Node* const shifted = pure(Do::ShiftLeft, {offset_by(left, -1), count});
    require({Condition::Equal, pure(Do::ShiftRight, {shifted, count}), offset_by(left, -1)}, Reason::Value);
    return as_int(offset_by(shifted, 1), sign);
}

Node* Translator::raise_int(Node* base, Node* exponent) {
    constexpr int64_t kMostFactors = 4;
    vm_.guard_stack();
    const int64_t count = exponent->is_constant() ? untag(exponent)->immediate : 0;
    if (count >= 2 && count <= kMostFactors) {
        Node* product = base;
        for (int64_t done = 1; done < count; ++done) product = on_ints(Multiply, product, base);
        return as_int(product, count % 2 == 0 ? kNatural : kInt);
    }
    if (value_of(base) == Value::small_int(2)) return on_ints(ShiftLeft, constant(Value::small_int(1)), exponent);
    Node* const result = compute(services::power_of_ints, {base, exponent});
    require({Condition::NotEqual, result, word(0)}, Reason::Value);
    return as_int(result, kInt);
}

// Gives it without its tag.
Node* Translator::require_divisor(Node* divisor, Node*& check) {
    check = require({Condition::Greater, divisor, constant(Value::small_int(0))}, Reason::Value);
    return untag(divisor);
}

// With l bits in divisor - 1, the multiplier 2**(63 + l) / divisor + 1 fits a word, and is exact below 2**63.
Node* Translator::divide_by_constant(Node* natural, int64_t divisor) {
    const int bits = std::bit_width(static_cast<uint64_t>(divisor - 1));
    const auto multiplier = static_cast<int64_t>((static_cast<unsigned __int128>(1) << (63 + bits)) / divisor + 1);
    return pure(Do::ShiftRightZeros, {pure(Do::MultiplyHigh, {natural, word(multiplier)}), word(bits - 1)});
}

Node* Translator::divide_ints(bool wants_remainder, Node* dividend, Node* divisor) {
    const Site& seen = site();
    const bool may_guess = is_binary(instruction_->op) && !seen.has_failed(Reason::Guess);
    if (may_guess && !divisor->is_constant() && seen.seen_count() == 1 && seen.seen[0] && seen.seen[0].is_small_int()) {
        require({Condition::Equal, divisor, constant(seen.seen[0])}, Reason::Guess);
        divisor = constant(seen.seen[0]);
    }
    Node* check = nullptr;
    Node* const tagged_divisor = divisor;
    divisor = require_divisor(divisor, check);
    if (!is_reachable()) return dividend;
    const auto fixed = static_cast<uint64_t>(divisor->is_constant() ? divisor->immediate : 0);
    if (std::has_single_bit(fixed)) {
        if (wants_remainder) return as_int(pure(Do::And, {dividend, tag(offset_by(divisor, -1))}), kNatural);
        Node* const shifted = pure(Do::ShiftRight, {dividend, word(std::countr_zero(fixed))});
        return as_int(pure(Do::Or, {shifted, word(1)}), kinds_of(dividend) & kInt);
    }
    if (is_binary(instruction_->op) && !seen.has_failed(Reason::Sign) && (seen.kinds[1] & kNegative) == 0)
        require_kind(dividend, kNatural, Reason::Sign);
    const bool is_natural = is_within(kinds_of(dividend), kNatural);
    // The floor of a negative quotient is the complement of the quotient of the complement.
    Node* const sign = is_natural ? word(0) : pure(Do::ShiftRight, {dividend, word(63)});
    Node* const natural = pure(Do::Xor, {dividend, sign});
    // The tag makes no difference to the quotient by twice the divisor, and stays in the remainder.
    Node* const twice = offset_by(tagged_divisor, -1);
    if (fixed != 0) {
        Node* const quotient = pure(Do::Xor, {divide_by_constant(natural, twice->immediate), sign});
        if (!wants_remainder) return tag(quotient, is_natural ? kNatural : kInt);
        return as_int(pure(Do::WrappingSubtract, {dividend, pure(Do::WrappingMultiply, {quotient, twice})}), kNatural);
    }
    Node* division = make(wants_remainder ? Do::Remainder : Do::Quotient, {natural, twice});
    division->after = check;
    Node* const result = pure(Do::Xor, {share(division), sign});
    if (!wants_remainder) return tag(result, is_natural ? kNatural : kInt);
    return as_int(is_natural ? result : pure(Do::WrappingAdd, {result, pure(Do::And, {twice, sign})}), kNatural);
}

Node* Translator::change_sign_bit(Do op, int64_t mask, Node* number) {
    return pure(Do::FloatOfBits, {pure(op, {pure(Do::BitsOfFloat, {number}), word(mask)})});
}

Node* Translator::require_finite(Node* number) {
    require({Condition::FloatLess, change_sign_bit(Do::And, INT64_MAX, number), real(INFINITY)}, Reason::Value);
    return number;
}

Node* Translator::float_to_int(Node* number) {
    Node* const whole = pure(Do::FloatToInt, {number});
    return as_int(offset_by(checked(Do::Add, whole, whole), 1), kInt);
}

Node* Translator::on_floats(BinaryOperator operation, Node* left, Node* right) {
    switch (operation) {
        case Add: return pure(Do::FloatAdd, {left, right});
        case Subtract: return pure(Do::FloatSubtract, {left, right});
        case Multiply: return pure(Do::FloatMultiply, {left, right});
        case TrueDivide:
        case FloorDivide:
        case Modulo:
            if (!right->is_constant() || std::bit_cast<double>(right->immediate) == 0) {
                require({Condition::FloatNotEqual, right, real(0)}, Reason::Value);
            }
            if (operation == TrueDivide) return pure(Do::FloatDivide, {left, right});
            return require_finite(
                compute(operation == Modulo ? floor_remainder : floor_quotient, {left, right}, {}, Form::Float));
        // Every power that is an error or a complex number is not finite.
        default: return require_finite(compute(services::power, {left, right}, {}, Form::Float));
    }
}

void Translator::unary() {
    const Input input = operand(1);
    const bool negates = instruction_->op == Op::Negate;
    Cases cases;
    cases.add(input.may_be(kInt), [&] {
        Node* const number = require_kind(input.node, kInt);
        finish(negates ? negate(number) : as_int(pure(Do::Xor, {number, word(-2)}), kInt));
    });
    cases.add(input.may_be(kFloat) && negates && may_unbox(),
              [&] { finish(change_sign_bit(Do::Xor, INT64_MIN, unboxed(input.node, kFloat))); });
    for (Shape* shape : input.may_be(kOtherObject) ? shapes_seen(cases) : std::vector<Shape*>()) {
        add_method_case(cases, *shape, shape->type->special(negates ? Special::Negate : Special::Invert), {input},
                        Value());
    }
    cases.cover(input.kinds, (negates && may_unbox() ? kNumber : kInt) | kOtherObject);
    choose(cases);
}

}  // namespace fathom::jit
