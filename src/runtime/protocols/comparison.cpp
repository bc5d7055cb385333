// Truth, comparison, hashing and identity.
#include <algorithm>
#include <cmath>

#include "runtime/containers/dict.h"
#include "runtime/containers/list.h"
#include "runtime/containers/set.h"
#include "runtime/guard/test_guard.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/attributes.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/operators.h"
#include "runtime/protocols/protocols.h"
#include "runtime/protocols/quick_compare.h"
#include "runtime/text/units.h"
#include "runtime/types/inheritance.h"

namespace fathom {
namespace {

Comparison swapped(Comparison comparison) {
    switch (comparison) {
        case Comparison::Less: return Comparison::Greater;
        case Comparison::LessEqual: return Comparison::GreaterEqual;
        case Comparison::Greater: return Comparison::Less;
        case Comparison::GreaterEqual: return Comparison::LessEqual;
        default: return comparison;
    }
}

[[gnu::always_inline]] inline bool read_number(Value value, double& number) {
    if (read_double(value, number)) return true;
    if (!is_exact_float(value)) return false;
    number = float_value(value);
    return true;
}

// Compares numbers and strings, which needs no call and no level.
[[gnu::always_inline]] inline Answer compare_scalars(Comparison comparison, Value left, Value right) {
    if (left.is_small_int() && right.is_small_int()) {
        return answer_of(holds(comparison, left.as_small_int(), right.as_small_int()));
    }
    if (left.is_exactly<Str>() && right.is_exactly<Str>() && left.as<Str>().size() <= kLongestQuickStr) {
        if (!is_equality(comparison))
            return answer_of(holds(comparison, compare_strs(left.as<Str>(), right.as<Str>()), 0));
        return answer_of((left == right || left.as<Str>().equals(right.as<Str>())) ==
                         (comparison == Comparison::Equal));
    }
    const auto as_number = [](Value value) {
        return value.is_bool() ? Value::small_int(value.as_bool() ? 1 : 0) : value;
    };
    left = as_number(left);
    right = as_number(right);
    if (left.is_small_int() && right.is_small_int()) {
        return answer_of(holds(comparison, left.as_small_int(), right.as_small_int()));
    }
    double first = 0;
    double second = 0;
    if (read_number(left, first) && read_number(right, second)) return answer_of(holds(comparison, first, second));
    return Answer::Unknown;
}

Result<Value> try_comparison(Vm& vm, Comparison comparison, Value self, Value other) {
    const Special special = special_at(Special::Less, comparison);
    const Value method = vm.type_of(self).special(special);
    if (!method) return Value::not_implemented();
    if (is_plain_method(method) || !vm.type_of(method).special(Special::Set) || must_examine(vm, special, method))
        return call_operator(vm, special, method, self, other);
    // A property can deny that there is such a method.
    const Result<Value> bound = bind_descriptor(vm, method, self, &vm.type_of(self));
    if (!bound.raised()) return call(vm, bound.value(), other);
    return vm.catch_pending(AttributeError) ? Value::not_implemented() : bound;
}

bool is_reflected_first(Vm& vm, Value left, Value right) {
    return &vm.type_of(left) != &vm.type_of(right) && vm.type_of(right).has_ancestor(vm.type_of(left));
}

Result<Value> compare_by_default(Vm& vm, Comparison comparison, Value left, Value right) {
    static constexpr std::string_view kSymbols[] = {"<", "<=", "==", "!=", ">", ">="};
    if (is_equality(comparison)) return Value::boolean((left == right) == (comparison == Comparison::Equal));
    return vm.raise(TypeError, "'{}' not supported between instances of '{}' and '{}'",
                    kSymbols[static_cast<size_t>(comparison)], vm.type_of(left), vm.type_of(right));
}

bool has_default_equality(Vm& vm, Value value) {
    const Type& type = vm.type_of(value);
    return has_default(vm, type, Special::Equal) && has_default(vm, type, Special::NotEqual);
}

// Whether `==` can only be `is`: one operand has object's methods, and the other has them too, or knows only its kind.
bool compares_by_identity(Vm& vm, Value left, Value right) {
    const auto is_plain = [](Value value) { return !value.is_object() || value.is_exactly<Str>(); };
    if (has_default_equality(vm, left)) return is_plain(right) || has_default_equality(vm, right);
    return is_plain(left) && has_default_equality(vm, right);
}

[[gnu::noinline]] Result<Value> compare_through_methods(Vm& vm, Comparison comparison, Value left, Value right) {
    if (left.is_exactly<BigInt>() && right.is_exactly<BigInt>()) {
        return Value::boolean(holds(comparison, integers::compare(vm, Integer{left}, Integer{right}), 0));
    }
    RecursionLevel level(vm);
    TRY(level.enter(" in comparison"));
    vm.poll();
    if (is_equality(comparison) && compares_by_identity(vm, left, right)) {
        return compare_by_default(vm, comparison, left, right);
    }
    const bool is_swapped = is_reflected_first(vm, left, right);
    if (is_swapped) {
        const Value result = TRY(try_comparison(vm, swapped(comparison), right, left));
        if (!result.is_not_implemented()) return result;
    }
    const Value result = TRY(try_comparison(vm, comparison, left, right));
    if (!result.is_not_implemented()) return result;
    return is_swapped ? compare_by_default(vm, comparison, left, right)
                      : finish_comparison(vm, comparison, left, right);
}

}  // namespace

Answer compare_quickly(Comparison comparison, Value left, Value right) {
    if (left.is_object() && left.as_object()->is_derived()) return Answer::Unknown;
    if (left.is_exactly<Tuple>() && right.is_exactly<Tuple>()) {
        const Tuple& first = left.as<Tuple>();
        const Tuple& second = right.as<Tuple>();
        const size_t common = std::min(first.size(), second.size());
        if (common > kLongestQuickTuple) return Answer::Unknown;
        for (size_t index = 0; index < common; ++index) {
            if (first[index] == second[index]) continue;
            const Answer is_equal = compare_scalars(Comparison::Equal, first[index], second[index]);
            if (is_equal == Answer::Unknown) return is_equal;
            if (is_equal == Answer::No) return compare_scalars(comparison, first[index], second[index]);
        }
        return answer_of(holds(comparison, first.size(), second.size()));
    }
    const Answer answer = compare_scalars(comparison, left, right);
    if (answer != Answer::Unknown) return answer;
    if (is_exact_int(left) && is_exact_int(right) && (left.is_small_int() || right.is_small_int())) {
        return answer_of(holds(comparison, compare_integers({left}, {right}), 0));
    }
    const auto is_constant = [](Value value) { return value.is_none() || value.is_bool(); };
    const auto differs_from_none = [](Value value) { return !value.is_object() || value.is_exactly<Str>(); };
    if (is_equality(comparison) &&
        ((is_constant(left) && is_constant(right)) || (right.is_none() && differs_from_none(left)) ||
         (left.is_none() && differs_from_none(right)))) {
        return answer_of((left == right) == (comparison == Comparison::Equal));
    }
    return Answer::Unknown;
}

Value first_comparison_method(Vm& vm, Comparison comparison, Value left, Value right) {
    return is_reflected_first(vm, left, right) ? Value()
                                               : vm.type_of(left).special(special_at(Special::Less, comparison));
}

Result<Value> finish_comparison(Vm& vm, Comparison comparison, Value left, Value right) {
    const Value result = TRY(try_comparison(vm, swapped(comparison), right, left));
    return result.is_not_implemented() ? compare_by_default(vm, comparison, left, right) : result;
}

Result<Value> compare(Vm& vm, Comparison comparison, Value left, Value right) {
    const Answer answer = compare_quickly(comparison, left, right);
    if (answer != Answer::Unknown) return Value::boolean(answer == Answer::Yes);
    return compare_through_methods(vm, comparison, left, right);
}

Result<bool> comparison_holds(Vm& vm, Comparison comparison, Value left, Value right) {
    const Answer answer = compare_quickly(comparison, left, right);
    if (answer != Answer::Unknown) return answer == Answer::Yes;
    return is_true(vm, TRY(compare_through_methods(vm, comparison, left, right)));
}

Result<bool> is_true_slowly(Vm& vm, Value value) {
    if (value.is_small_int()) return value != Value::small_int(0);
    if (value.is_immediate_float()) return value.as_immediate_float() != 0;
    if (value.is_not_implemented())
        return vm.raise(TypeError, "NotImplemented should not be used in a boolean context");
    if (!value.is_object()) return !value.is_none() && value != Value::boolean(false);
    if (const size_t* length = plain_length(value)) return *length != 0;
    const Type& type = value.as_object()->type();
    if (const Value method = type.special(Special::Bool)) {
        if (method.is_none()) return vm.raise(TypeError, "'{}' cannot be interpreted as a boolean", type);
        const Value truth = TRY(call_unbound(vm, method, value));
        if (!truth.is_bool()) return raise_wrong_result(vm, value, "__bool__", "a bool", truth);
        return truth.as_bool();
    }
    return !type.special(Special::Length) || TRY(length_of(vm, value)) != 0;
}

Result<Hash> hash_slowly(Vm& vm, Value value) {
    if (value.is_exactly<Str>()) return Hash{counted_hash(vm, value.as<Str>())};
    if (acts_as<Tuple>(vm, value, Special::Hash)) return hash_tuple(vm, value.as<Tuple>());
    if (value.is_small_int()) return hash_integer({value});
    if (value.is_none()) return kHashOfNone;
    if (value.is_bool()) return Hash{value.as_bool()};
    if (value.is_immediate_float()) return hash_double(value.as_immediate_float());
    const Type& type = vm.type_of(value);
    if (has_default(vm, type, Special::Hash)) return identity_hash(vm, value);
    const Value method = type.special(Special::Hash);
    if (method.is_absent_or_none()) return vm.raise(TypeError, "unhashable type: '{}'", type);
    const Value returned = TRY(call_unbound(vm, method, value));
    if (!is_int(returned)) return vm.raise(TypeError, "__hash__ method should return an integer");
    // A result that fits a machine word is kept as it is, so that `return hash(other)` gives the same hash.
    const Integer number = returned.is_small_int() ? Integer{returned} : exact_int(vm, returned);
    const Hash hash = TRY(to_clamped_int64(vm, number.value));
    if (hash == INT64_MAX || hash == INT64_MIN) {
        if (compare_integers(number, {make_int(vm, hash)}) != 0) return hash_integer(number);
    }
    return hash == -1 ? -2 : hash;
}

}  // namespace fathom
