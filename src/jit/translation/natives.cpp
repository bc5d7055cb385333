// The built-ins that become a few instructions, and those that can be called without putting the frames in order,
// since for arguments of some kinds they run no Python code. A function is known by its owner and its signature.
#include <algorithm>
#include <cmath>

#include "builtins/containers/containers.h"
#include "jit/services.h"
#include "jit/translation/translator.h"
#include "modules/collections/deque.h"
#include "runtime/binding/definition.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/containers/slice.h"
#include "runtime/numbers/numbers.h"
#include "runtime/types/lookup.h"

namespace fathom::jit {
namespace {

bool are_all(const Call& call, Kinds kinds) {
    return std::ranges::all_of(call.arguments, [&](const Input& each) { return each.is(kinds); });
}

// Functions of small ints that give an int, in a moment.
struct IntegerLeaf {
    std::string_view signature;
    size_t argument_count;
};
constexpr IntegerLeaf kIntegerLeaves[] = {{"gcd(*integers)", 2},      {"lcm(*integers)", 2},
                                          {"isqrt(n, /)", 1},         {"pow(base, exp, mod=None)", 3},
                                          {"bit_length(self, /)", 1}, {"bit_count(self, /)", 1}};

// Functions that are the C library's wherever the result is finite.
struct FloatFunction {
    std::string_view signature;
    double (*function)(double);
};
constexpr FloatFunction kFloatFunctions[] = {{"sin(x, /)", std::sin}, {"cos(x, /)", std::cos}, {"exp(x, /)", std::exp}};

}  // namespace

void Translator::finish_call(Node* result, int further_steps) {
    count_steps(1 + further_steps);
    finish(result);
}

void Translator::call_leaf(NativeFunction& function, std::vector<Node*> arguments, Kinds result_kinds, Memory changed) {
    for (Node*& argument : arguments) argument = boxed(argument);
    arguments.resize(4, word(0));
    Node* const result = require_room(
        call_service(services::call_leaf,
                     {vm_node_, constant(&function), arguments[0], arguments[1], arguments[2], arguments[3]}, changed));
    require({Condition::NotEqual, result, word(std::bit_cast<int64_t>(kRaisedWord))}, Reason::Value);
    learn(result, result_kinds);
    finish_after_service(result, 1);
}

std::function<void()> Translator::plan_native(Value callee, const Call& call) {
    if (callee.is<Type>()) return plan_conversion(callee.as<Type>(), call);
    auto& function = callee.as<NativeFunction>();
    if (call.size() == 0) return nullptr;
    const std::string_view signature = function.definition->text;
    const bool is_of_ints = function.owner == nullptr || function.owner == &vm_.type_of(Value::small_int(0));
    for (const IntegerLeaf& leaf : kIntegerLeaves) {
        if (!is_of_ints || signature != leaf.signature || call.size() != leaf.argument_count || !are_all(call, kInt))
            continue;
        return [=, this, &function] {
            std::vector<Node*> arguments;
            for (const Input& each : call.arguments) arguments.push_back(require_kind(each.node, kInt));
            call_leaf(function, arguments, kInt | kBigInt, {});
        };
    }
    if (function.owner != nullptr) return plan_container_method(function, call);
    const std::function builtin = plan_builtin(signature, call);
    return builtin != nullptr ? builtin : plan_mathematics(signature, call);
}

void Translator::extremum(bool is_maximum, const Call& call) {
    const bool are_ints = are_all(call, kInt);
    Node* best = nullptr;
    for (const Input& each : call.arguments) {
        Node* const item = are_ints ? require_kind(each.node, kInt) : unboxed(each.node, kFloat);
        // The result is one of the arguments, and a program can see a NaN's identity.
        if (!are_ints && !item->is(Do::Unbox)) require({Condition::FloatEqual, item, item}, Reason::NotANumber);
        best = best == nullptr ? item
               : are_ints      ? select({is_maximum ? Condition::Greater : Condition::Less, item, best}, item, best)
                               : pure(is_maximum ? Do::FloatGreater : Do::FloatLesser, {item, best});
    }
    finish_call(best, are_ints && call.size() == 2 ? 0 : static_cast<int>(call.size()) - 1);
}

// As with a best that starts as infinity.
void Translator::extremum_of_mixed(bool is_maximum, const Input& first, const Input& second) {
    Node* const best = boxed(first.node);
    Node* const item = boxed(second.node);
    Label has_float;
    branch({Condition::NoBits, pure(Do::And, {best, item}), word(1)}, has_float);
    Node* const of_ints = select({is_maximum ? Condition::Greater : Condition::Less, item, best}, item, best);
    finish_call(as_int(of_ints, kInt));
    bind(has_float);
    Node* const old_number = unboxed(best, first.kinds);
    Node* const new_number = unboxed(item, second.kinds);
    finish_call(
        select({Condition::FloatLess, is_maximum ? old_number : new_number, is_maximum ? new_number : old_number}, item,
               best),
        1);
}

std::function<void()> Translator::plan_builtin(std::string_view signature, const Call& call) {
    const Input first = call[0];
    const bool is_maximum = signature == "max(*args, key=None, default=?)";
    const bool is_minimum = signature == "min(*args, key=None, default=?)";
    if ((is_maximum || is_minimum) && call.size() >= 2 && call.size() <= 3 &&
        (are_all(call, kInt) || (are_all(call, kFloat) && may_unbox()))) {
        return [=, this] { extremum(is_maximum, call); };
    }
    if ((is_maximum || is_minimum) && call.size() == 2 && are_all(call, kNumber)) {
        return [=, this] { extremum_of_mixed(is_maximum, call[0], call[1]); };
    }
    if (signature == "divmod(x, y, /)" && call.size() == 2 && are_all(call, kInt)) {
        return [=, this] {
            Node* const dividend = require_kind(first.node, kInt);
            Node* const divisor = require_kind(call[1].node, kInt);
            Node* const quotient = divide_ints(false, dividend, divisor);
            Node* const taken = pure(Do::WrappingMultiply, {untag(quotient), offset_by(divisor, -1)});
            const std::array parts{quotient, as_int(pure(Do::WrappingSubtract, {dividend, taken}), kNatural)};
            finish_call(virtual_value(Do::Tuple, parts, kTuple));
        };
    }
    if (signature == "isinstance(obj, class_or_tuple, /)" && call.size() == 2 && call[1].is(kOtherObject)) {
        return [=, this] {
            Node* const object = boxed(first.node);
            finish_call(as_bool(require_answer(
                compute(services::is_instance, {vm_node_, object, boxed(call[1].node)}, {Memory::kRest}))));
        };
    }
    if (call.size() != 1) return nullptr;
    if (signature == "len(obj, /)" && std::has_single_bit(first.kinds) && first.is(kWithPlainLength | kByteArray)) {
        return [=, this] { finish_call(tag(length_of(require_kind(first.node, first.kinds), first.kinds), kNatural)); };
    }
    if (signature == "len(obj, /)" && first.is(kWithPlainLength | kOtherObject) && !site().needs_slow_path()) {
        return [=, this] {
            Node* const length = compute(services::length_of, {boxed(first.node)}, {Memory::kEverything});
            require({Condition::NotEqual, length, word(services::kCannotTell)}, Reason::Value);
            finish_call(tag(length, kNatural));
        };
    }
    if (signature == "abs(number, /)" && first.is(kInt)) {
        return [=, this] {
            Node* const number = require_kind(first.node, kInt);
            finish_call(as_int(select({Condition::Less, number, word(0)}, negate(number), number), kNatural));
        };
    }
    if (signature == "abs(number, /)" && first.is(kFloat) && may_unbox()) {
        return [=, this] { finish_call(change_sign_bit(Do::And, INT64_MAX, unboxed(first.node, kFloat))); };
    }
    if (signature == "ord(character, /)" && first.is(kStr)) {
        return [=, this] {
            if (Node* known = code_point_of(first.node)) return finish_call(tag(known, kNatural));
            Node* const text = require_kind(first.node, kStr);
            Node* const check = require({Condition::Equal, length_of(text, kStr), word(1)}, Reason::Value);
            finish_call(tag(character_at(text, word(0), check), kNatural));
        };
    }
    if (signature == "chr(i, /)" && first.is(kInt)) {
        return [=, this] {
            Node* const code_point = untag(require_kind(first.node, kInt));
            Node* const check =
                require({Condition::Below, code_point, word(std::ssize(vm_.latin1_characters))}, Reason::Value);
            finish_call(character(code_point, check));
        };
    }
    return nullptr;
}

std::function<void()> Translator::plan_mathematics(std::string_view signature, const Call& call) {
    const Input first = call[0];
    if (call.size() != 1 || !first.is(kNumber) || !may_unbox()) return nullptr;
    if (signature == "sqrt(x, /)") {
        return [=, this] {
            Node* const number = unboxed(first.node, first.kinds);
            require({Condition::FloatAtMost, real(0), number}, Reason::Value);
            finish_call(pure(Do::SquareRoot, {number}));
        };
    }
    if ((signature == "floor(x, /)" || signature == "ceil(x, /)") && first.is(kFloat)) {
        return [=, this] {
            Node* const number = unboxed(first.node, kFloat);
            Node* const whole = float_to_int(number);
            Node* const back = pure(Do::IntToFloat, {untag(whole)});
            const bool is_floor = signature[0] == 'f';
            const Truth is_off{Condition::FloatLess, is_floor ? number : back, is_floor ? back : number};
            finish_call(as_int(select(is_off, offset_by(whole, is_floor ? -2 : 2), whole), kInt));
        };
    }
    const auto found = std::ranges::find(kFloatFunctions, signature, &FloatFunction::signature);
    if (found == std::end(kFloatFunctions)) return nullptr;
    return [=, this] {
        finish_call(require_finite(compute(found->function, {unboxed(first.node, first.kinds)}, {}, Form::Float)));
    };
}

std::function<void()> Translator::plan_container_method(NativeFunction& function, const Call& call) {
    const ClassSpec* const owner = function.owner->native;
    const std::string_view name = function.definition->name();
    const Input self = call[0];
    if (owner == &List::kClass && self.may_be(kList) && name == "append" && call.size() == 2) {
        return [=, this] {
            append_to_list(require_kind(self.node, kList), call[1].node);
            finish_call(constant(Value::none()));
        };
    }
    if (owner == &List::kClass && self.may_be(kList) && name == "pop" && call.size() == 1) {
        return [=, this] { finish_call(pop_from_list(require_kind(self.node, kList))); };
    }
    if (owner == &Dict::kClass && self.may_be(kDict | kOtherObject)) return plan_dict_method(name, call);
    if (owner == &Set::kClass && self.may_be(kSet)) return plan_set_method(name, call);
    return owner == &Deque::kClass ? plan_deque_method(function, call) : nullptr;
}

std::function<void()> Translator::plan_conversion(Type& type, const Call& call) {
    if (call.size() == 0) return nullptr;
    const Input first = call[0];
    if (type.native == &Range::kClass && call.size() <= 3 && are_all(call, kInt)) {
        if (call.size() <= 2 && is_looped_over(*instruction_)) return [=, this] { start_counting_loop(call); };
        if (call.size() == 3 && value_of(call[2].node) == Value::small_int(-1))
            return [=, this] { make_countdown(call); };
        return [=, this, &type] {
            std::vector<Node*> arguments{constant(&type)};
            for (const Input& each : call.arguments) arguments.push_back(require_kind(each.node, kInt));
            call_leaf(type.special(Special::New).as<NativeFunction>(), arguments, kRange, {});
        };
    }
    if (std::function compose = plan_adapter(type, call)) return compose;
    if (call.size() != 1) return nullptr;
    const bool is_int = &type == &vm_.type_of(Value::small_int(0));
    if (is_int && first.is(kInt | kBool)) return [=, this] { finish_call(require_int(first)); };
    if (Node* code_point = code_point_of(first.node); is_int && code_point != nullptr) {
        return [=, this] {
            Node* const digit = offset_by(code_point, -'0');
            require({Condition::Below, digit, word(10)}, Reason::Value);
            finish_call(tag(digit, kNatural));
        };
    }
    if (&type == &vm_.type_of(Value::boolean(true)) && first.is(kInt | kBool)) {
        return [=, this] { finish_call(as_bool({Condition::NotEqual, require_int(first), tag(word(0))})); };
    }
    if (!first.is(kInt) && !(first.is(kFloat) && may_unbox())) return nullptr;
    if (is_int) return [=, this] { finish_call(float_to_int(unboxed(first.node, kFloat))); };
    if (type.native == &BoxedFloat::kClass && may_unbox())
        return [=, this] { finish_call(unboxed(first.node, first.kinds)); };
    return nullptr;
}

}  // namespace fathom::jit
