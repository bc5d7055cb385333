// Unary, binary and in-place operators.
#include "runtime/binding/definition.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/guard/test_guard.h"
#include "runtime/numbers/floats.h"
#include "runtime/numbers/numbers.h"
#include "runtime/protocols/operators.h"
#include "runtime/protocols/protocols.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

constexpr std::string_view kSymbols[] = {"+",  "-",  "*",  "@", "/", "//", "%",
                                         "**", "<<", ">>", "&", "|", "^",  "divmod()"};

bool is_last_resort(Value method) {
    return method && method.is<NativeFunction>() && method.as<NativeFunction>().definition->is_last_resort;
}

// In CPython `count *= sequence` fails for such a count. Any class of the program's is one.
bool could_be_sequence(const Type& type) {
    return !type.is_native || type.special(Special::Length) || type.special(Special::Contains);
}

// The methods that may take part in `left OP right`.
class Operation {
public:
    Operation(Vm& vm, BinaryOperator operation, bool is_in_place, Value left, Value right)
        : vm_(vm), operation_(operation), is_in_place_(is_in_place), left_(left), right_(right) {
        const Type& left_type = vm.type_of(left);
        const Type& right_type = vm.type_of(right);
        if (is_in_place) in_place_ = left_type.special(special_at(Special::InPlaceAdd, operation));
        forward_ = left_type.special(special_at(Special::Add, operation));
        if (&left_type == &right_type) return;
        const Special reflected = special_at(Special::ReflectedAdd, operation);
        reflected_ = right_type.special(reflected);
        // A subclass that overrides the reflected method goes first.
        is_reflected_first_ =
            reflected_ && reflected_ != left_type.special(reflected) && right_type.has_ancestor(left_type);
    }

    Value first_method() const {
        if (in_place_) return is_last_resort(in_place_) ? Value() : in_place_;
        return is_reflected_first_ || is_last_resort(forward_) ? Value() : forward_;
    }

    void skip_first_method() { (in_place_ ? in_place_ : forward_) = Value(); }

    Result<Value> run() const {
        struct Attempt {
            Value method;
            bool is_reflected;
        };
        const Attempt attempts[] = {{in_place_, false},
                                    {is_reflected_first_ ? reflected_ : Value(), true},
                                    {forward_, false},
                                    {is_reflected_first_ ? Value() : reflected_, true}};
        const Attempt* deferred = nullptr;
        for (const Attempt& attempt : attempts) {
            if (!attempt.method) continue;
            if (is_last_resort(attempt.method) && waits(attempt.method, attempt.is_reflected)) {
                if (deferred == nullptr) deferred = &attempt;
                continue;
            }
            const Value result = TRY(apply(attempt.method, attempt.is_reflected));
            if (!result.is_not_implemented()) return result;
        }
        if (deferred != nullptr && !(deferred->is_reflected && is_in_place_ && could_be_sequence(vm_.type_of(left_)))) {
            const Value count = deferred->is_reflected ? left_ : right_;
            if (operation_ == BinaryOperator::Multiply && !count.is_small_int() && !has_index(vm_, count)) {
                return vm_.raise(TypeError, "can't multiply sequence by non-int of type '{}'", vm_.type_of(count));
            }
            const Value result = TRY(apply(deferred->method, deferred->is_reflected));
            if (!result.is_not_implemented()) return result;
        }
        return raise_unsupported();
    }

private:
    // Whether a sequence's own method lets the other operand go first. In CPython it does not if a subclass overrides
    // the other direction, nor if it is the `+=` of a subclass.
    bool waits(Value method, bool is_reflected) const {
        const Type& type = vm_.type_of(is_reflected ? right_ : left_);
        if (type.is_native) return true;
        if (!is_reflected && method == in_place_) return operation_ != BinaryOperator::Add;
        const Value opposite =
            type.special(special_at(is_reflected ? Special::Add : Special::ReflectedAdd, operation_));
        return !opposite || is_last_resort(opposite);
    }

    Result<Value> apply(Value method, bool is_reflected) const {
        if (is_reflected)
            return call_operator(vm_, special_at(Special::ReflectedAdd, operation_), method, right_, left_);
        const Special first = method == forward_ ? Special::Add : Special::InPlaceAdd;
        return call_operator(vm_, special_at(first, operation_), method, left_, right_);
    }

    Raised raise_unsupported() const {
        const char* suffix = is_in_place_ ? "=" : operation_ == BinaryOperator::Power ? " or pow()" : "";
        return vm_.raise(TypeError, "unsupported operand type(s) for {}{}: '{}' and '{}'",
                         kSymbols[static_cast<size_t>(operation_)], suffix, vm_.type_of(left_), vm_.type_of(right_));
    }

    Vm& vm_;
    BinaryOperator operation_;
    bool is_in_place_;
    bool is_reflected_first_ = false;
    Value left_;
    Value right_;
    Value in_place_;
    Value forward_;
    Value reflected_;
};

bool is_int_or_bool(Value value) { return is_exact_int(value) || value.is_bool(); }

bool is_exact_complex(Value value) {
    return value.is_object() && value.as_object()->shape()->native == &Complex::kClass &&
           value.as_object()->type().is_native;
}

Integer integer_of(Value value) { return {value.is_bool() ? Value::small_int(value.as_bool() ? 1 : 0) : value}; }

Result<double> double_of(Vm& vm, Value value) {
    if (value.is_small_int()) return static_cast<double>(value.as_small_int());
    return is_exact_float(value) ? Result<double>(float_value(value)) : integer_to_double(vm, integer_of(value));
}

// Whether the left operand is a built-in sequence, and the right one has no say.
bool is_left_operands_choice(BinaryOperator operation, Value left, Value right) {
    const auto is_binary = [](Value value) { return value.is_exactly<Bytes>() || value.is_exactly<ByteArray>(); };
    const bool holds_objects = left.is_exactly<List>() || left.is_exactly<Tuple>();
    switch (operation) {
        case BinaryOperator::Add:
            if (holds_objects) return left.is<List>() ? right.is_exactly<List>() : right.is_exactly<Tuple>();
            return is_binary(left) && is_binary(right);
        case BinaryOperator::Multiply:
            return right.is_small_int() && (holds_objects || left.is_exactly<Str>() || is_binary(left));
        case BinaryOperator::Modulo: return left.is_exactly<Str>() && !right.is<Str>();
        default: return false;
    }
}

Result<Value> operate(Vm& vm, BinaryOperator operation, bool is_in_place, Value left, Value right) {
    const bool is_bitwise = operation >= BinaryOperator::ShiftLeft && operation <= BinaryOperator::BitXor;
    if (operation != BinaryOperator::MatrixMultiply) {
        const bool is_left_int = is_int_or_bool(left);
        const bool is_right_int = is_int_or_bool(right);
        if (is_left_int && is_right_int) {
            const bool is_logical =
                operation >= BinaryOperator::BitAnd && is_bitwise && left.is_bool() && right.is_bool();
            const Value result = TRY(integer_operation(vm, operation, integer_of(left), integer_of(right)));
            return is_logical ? Value::boolean(result != Value::small_int(0)) : result;
        }
        if (!is_bitwise && (is_left_int || is_exact_float(left)) && (is_right_int || is_exact_float(right))) {
            const double first = TRY(double_of(vm, left));
            return float_operation(vm, operation, first, TRY(double_of(vm, right)));
        }
    }
    if (operation <= BinaryOperator::Multiply && is_exact_complex(left) && is_exact_complex(right)) {
        return complex_operation(vm, operation, complex_value(left.as<Complex>()), complex_value(right.as<Complex>()));
    }
    if (operation == BinaryOperator::Add && left.is_exactly<Str>() && right.is_exactly<Str>()) {
        return concatenate(vm, left.as<Str>(), right.as<Str>());
    }
    if (is_left_operands_choice(operation, left, right)) {
        const Type& type = left.as_object()->type();
        const Value in_place = is_in_place ? type.special(special_at(Special::InPlaceAdd, operation)) : Value();
        return call_unbound(vm, in_place ? in_place : type.special(special_at(Special::Add, operation)), left, right);
    }
    return Operation(vm, operation, is_in_place, left, right).run();
}

}  // namespace

Result<Value> binary_operation(Vm& vm, BinaryOperator operation, Value left, Value right) {
    return operate(vm, operation, false, left, right);
}

Result<Value> in_place_operation(Vm& vm, BinaryOperator operation, Value left, Value right) {
    return operate(vm, operation, true, left, right);
}

Value first_binary_method(Vm& vm, BinaryOperator operation, bool is_in_place, Value left, Value right) {
    return Operation(vm, operation, is_in_place, left, right).first_method();
}

Result<Value> finish_binary_operation(Vm& vm, BinaryOperator operation, bool is_in_place, Value left, Value right) {
    Operation rest(vm, operation, is_in_place, left, right);
    rest.skip_first_method();
    return rest.run();
}

Result<Value> ternary_power(Vm& vm, Value base, Value exponent, Value modulus) {
    if (modulus.is_none()) return binary_operation(vm, BinaryOperator::Power, base, exponent);
    const Type& base_type = vm.type_of(base);
    const Type& exponent_type = vm.type_of(exponent);
    const Value forward = base_type.special(Special::Power);
    const Value reflected = &base_type != &exponent_type ? exponent_type.special(Special::ReflectedPower) : Value();
    const bool is_reflected_first =
        reflected != base_type.special(Special::ReflectedPower) && exponent_type.has_ancestor(base_type);
    for (const bool is_reflected : {is_reflected_first, !is_reflected_first}) {
        const Value method = is_reflected ? reflected : forward;
        if (!method) continue;
        const Value result =
            TRY(call_unbound(vm, method, is_reflected ? exponent : base, is_reflected ? base : exponent, modulus));
        if (!result.is_not_implemented()) return result;
    }
    if (is_float(modulus)) {
        return vm.raise(TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
    }
    const auto is_real = [](Value operand) { return is_int(operand) || is_float(operand); };
    if (modulus.is<Complex>() && is_real(base) && is_real(exponent)) {
        // The operands become complex numbers first.
        for (const Value operand : {base, exponent}) {
            if (is_int(operand)) TRY(integer_to_double(vm, exact_int(vm, operand)));
        }
        return vm.raise(ValueError, "complex modulo");
    }
    // A native class of numbers, such as Decimal, has a say even as the modulus.
    if (Type& type = vm.type_of(modulus);
        is_int(base) && is_int(exponent) && !is_int(modulus) && type.is_native && type.special(Special::Power)) {
        return call_unbound(vm, type.special(Special::Power), TRY(call(vm, &type, base)), exponent, modulus);
    }
    return vm.raise(TypeError, "unsupported operand type(s) for ** or pow(): '{}', '{}', '{}'", vm.type_of(base),
                    vm.type_of(exponent), vm.type_of(modulus));
}

Result<Value> unary_operation(Vm& vm, UnaryOperator operation, Value operand) {
    static constexpr std::string_view kNames[] = {"unary -", "unary +", "unary ~", "abs()"};
    const Type& type = vm.type_of(operand);
    if (const Value method = type.special(special_at(Special::Negate, operation)))
        return call_unbound(vm, method, operand);
    return vm.raise(TypeError, "bad operand type for {}: '{}'", kNames[static_cast<size_t>(operation)], type);
}

}  // namespace fathom
