// Between ints, floats and machine numbers, and from any object to one of them.
#include <bit>
#include <cmath>
#include <limits>

#include "runtime/hooks.h"
#include "runtime/numbers/conversions.h"
#include "runtime/numbers/floats.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"
#include "runtime/protocols/complaints.h"
#include "runtime/protocols/protocols.h"
#include "runtime/types/type.h"

namespace fathom {
namespace {

constexpr int64_t kMantissaBits = std::numeric_limits<double>::digits;
constexpr int64_t kLargestExponent = std::numeric_limits<double>::max_exponent;

int64_t signed_bit_length(Integer number) { return static_cast<int64_t>(integers::bit_length(number)); }

// `expected` is the name of a class, after its article.
Status warn_about_subclass_result(Vm& vm, Value receiver, std::string_view method, std::string_view expected,
                                  Value result) {
    return warn(vm, DeprecationWarning,
                *format_text(vm,
                             "{}.  The ability to return an instance of a strict subclass of {} is deprecated, and may "
                             "be removed in a future version of Python.",
                             describe_wrong_result(vm, receiver, method, expected, result),
                             expected.substr(expected.find(' ') + 1)));
}

}  // namespace

namespace integers {

double split_exponent(Vm& vm, Integer number, int64_t& exponent) {
    const Magnitude magnitude(number);
    const size_t dropped = std::max(bit_length(number), kLimbBits) - kLimbBits;
    // The lowest of the 64 bits lies below where rounding happens, and stands for all that were dropped.
    const Limb leading = magnitude.bits_at(dropped) | (trailing_zero_bits(vm, number) < dropped ? 1 : 0);
    int leading_exponent = 0;
    const double fraction = std::frexp(static_cast<double>(leading), &leading_exponent);
    exponent = static_cast<int64_t>(dropped) + leading_exponent;
    return magnitude.is_negative() ? -fraction : fraction;
}

Result<double> true_divide(Vm& vm, Integer dividend, Integer divisor) {
    const int64_t top_bits = signed_bit_length(dividend);
    const int64_t bottom_bits = signed_bit_length(divisor);
    // Either the division or the conversion of the dividend is exact, so the result is rounded only once.
    const bool only_scales = dividend.value.is_small_int() && divisor.value.is_small_int() &&
                             std::has_single_bit(magnitude_of(divisor.value.as_small_int()));
    if ((top_bits <= kMantissaBits && bottom_bits <= kMantissaBits) || only_scales) {
        return static_cast<double>(dividend.value.as_small_int()) / static_cast<double>(divisor.value.as_small_int());
    }
    const double sign = is_negative(dividend) != is_negative(divisor) ? -1.0 : 1.0;
    // An integer quotient with a few bits more than a double, which is then rounded once.
    const int64_t scale = top_bits - bottom_bits - kMantissaBits - 3;
    const auto [quotient, remainder] = divide(vm, shift_left(vm, absolute(vm, dividend), std::max<int64_t>(-scale, 0)),
                                              shift_left(vm, absolute(vm, divisor), std::max<int64_t>(scale, 0)));
    const double result = floats::compose(quotient.value.as_small_int() | (is_zero(remainder) ? 0 : 1), scale);
    if (!std::isinf(result)) return sign * result;
    return vm.raise(OverflowError, "integer division result too large for a float");
}

Integer from_double(Vm& vm, double number) {
    if (std::fabs(number) < 0x1p62) return {Value::small_int(static_cast<int64_t>(number))};
    const auto [mantissa, exponent] = floats::decompose(number);
    return shift_left(vm, {Value::small_int(mantissa)}, exponent);
}

int compare(Vm& vm, Integer left, double right) {
    if (std::isinf(right)) return right > 0 ? -1 : 1;
    const int order = compare_integers(left, from_double(vm, right));
    if (order != 0) return order;
    const double whole = std::trunc(right);
    return static_cast<int>(whole > right) - static_cast<int>(whole < right);
}

}  // namespace integers

Result<double> integer_to_double(Vm& vm, Integer number) {
    if (number.value.is_small_int()) return static_cast<double>(number.value.as_small_int());
    int64_t exponent = 0;
    const double fraction = integers::split_exponent(vm, number, exponent);
    if (exponent > kLargestExponent) return vm.raise(OverflowError, "int too large to convert to float");
    return std::ldexp(fraction, static_cast<int>(exponent));
}

Result<Value> double_to_integer(Vm& vm, double number) {
    if (std::isfinite(number)) return integers::from_double(vm, number).value;
    if (std::isnan(number)) return vm.raise(ValueError, "cannot convert float NaN to integer");
    return vm.raise(OverflowError, "cannot convert float infinity to integer");
}

Result<Integer> accept_integer_result(Vm& vm, Value receiver, std::string_view method, Value result) {
    if (is_exact_int(result)) return Integer{result};
    if (!is_int(result)) return raise_wrong_result(vm, receiver, method, "an int", result);
    TRY(warn_about_subclass_result(vm, receiver, method, "an int", result));
    return exact_int(vm, result);
}

Result<double> call_float_method(Vm& vm, Value method, Value value) {
    const Value result = TRY(call_unbound(vm, method, value));
    if (is_exact_float(result)) return float_value(result);
    if (!is_float(result)) return raise_wrong_result(vm, value, "__float__", "a float", result);
    TRY(warn_about_subclass_result(vm, value, "__float__", "a float", result));
    return float_value(result);
}

bool has_index(Vm& vm, Value value) { return is_int(value) || vm.type_of(value).special(Special::Index); }

Result<Integer> to_integer(Vm& vm, Value value) {
    if (is_int(value)) return exact_int(vm, value);
    const Value method = vm.type_of(value).special(Special::Index);
    if (!method) return vm.raise(TypeError, "'{}' object cannot be interpreted as an integer", vm.type_of(value));
    const Value result = TRY(call_unbound(vm, method, value));
    return accept_integer_result(vm, value, "__index__", result);
}

Result<int64_t> to_int64_slowly(Vm& vm, Value value, ExceptionId overflow) {
    int64_t result = 0;
    if (integers::to_int64(TRY(to_integer(vm, value)), result)) return result;
    return vm.raise(overflow, "cannot fit '{}' into an index-sized integer", vm.type_of(value));
}

Result<int64_t> to_clamped_int64(Vm& vm, Value value) {
    if (value.is_small_int()) return value.as_small_int();
    const Integer number = TRY(to_integer(vm, value));
    int64_t result = 0;
    if (integers::to_int64(number, result)) return result;
    return integers::is_negative(number) ? INT64_MIN : INT64_MAX;
}

Result<double> to_double_slowly(Vm& vm, Value value) {
    if (value.is_small_int()) return static_cast<double>(value.as_small_int());
    if (is_float(value)) return float_value(value);
    if (const Value method = vm.type_of(value).special(Special::Float)) return call_float_method(vm, method, value);
    if (has_index(vm, value)) return integer_to_double(vm, TRY(to_integer(vm, value)));
    return vm.raise(TypeError, "must be real number, not {}", vm.type_of(value));
}

Result<Value> call_complex_method(Vm& vm, Value value) {
    const Value method = value.is_object() ? TRY(find_special(vm, value, vm.name("__complex__"))) : Value();
    if (!method) return Value();
    const Value result = TRY(call(vm, method));
    if (!result.is<Complex>()) return raise_wrong_result(vm, value, "__complex__", "a complex", result);
    if (!vm.type_of(result).is_native) TRY(warn_about_subclass_result(vm, value, "__complex__", "a complex", result));
    return result;
}

Result<ComplexNumber> to_complex(Vm& vm, Value value) {
    const Value converted = value.is<Complex>() ? value : TRY(call_complex_method(vm, value));
    if (converted) return complex_value(converted.as<Complex>());
    return ComplexNumber{TRY(to_double(vm, value))};
}

}  // namespace fathom
