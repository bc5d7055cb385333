// The `math.integer` module, whose functions work on ints of any size. `math` has them too.
#include <bit>

#include "modules/math/math_module.h"
#include "runtime/containers/dict.h"
#include "runtime/hooks.h"
#include "runtime/numbers/gmp_integer.h"
#include "runtime/numbers/integers.h"
#include "runtime/text/str.h"

namespace fathom {
namespace math {
namespace {

using integers::kOne;
using integers::kZero;

// The largest result that one call into GMP may compute, in bits.
constexpr size_t kLargestForGmp = size_t{1} << 18;

Integer count_as_integer(Vm& vm, uint64_t count) { return {make_unsigned_int(vm, count)}; }

// top * (top - 1) * ..., with `count` factors. Halving the range keeps the factors of each product alike in size.
Integer falling_product(Vm& vm, Integer top, uint64_t count) {
    constexpr uint64_t kLongestRun = 16;
    vm.poll();
    if (count <= kLongestRun) {
        Integer product = kOne;
        for (uint64_t index = 0; index < count; ++index) {
            product = integers::multiply(vm, product, integers::subtract(vm, top, {Value::small_int(index)}));
        }
        return product;
    }
    vm.guard_stack();
    const uint64_t half = count / 2;
    const Integer upper = falling_product(vm, top, half);
    const Integer middle = integers::subtract(vm, top, count_as_integer(vm, half));
    return integers::multiply(vm, upper, falling_product(vm, middle, count - half));
}

template <class Compute>
Integer product_by_gmp(Vm& vm, size_t bits, const Compute& compute) {
    const size_t capacity = bits / kLimbBits + 1;
    LimbArithmetic(vm).prepare_call(capacity, capacity, 2);
    return compute_with_gmp(vm, capacity, compute);
}

Integer factorial_of(Vm& vm, uint64_t number) {
    constexpr uint64_t kLargestSmall = 20;
    if (number <= kLargestSmall) {
        uint64_t product = 1;
        for (; number > 1; --number) product *= number;
        return {Value::small_int(product)};
    }
    const size_t bits = saturating_multiply(number, std::bit_width(number));
    if (bits > kLargestForGmp) return falling_product(vm, count_as_integer(vm, number), number);
    return product_by_gmp(vm, bits, [&](mpz_ptr result) { mpz_fac_ui(result, number); });
}

// For chosen <= total.
Integer binomial(Vm& vm, Integer total, uint64_t chosen) {
    if (chosen <= 1) return chosen == 0 ? kOne : total;
    if (total.value.is_small_int()) {
        const auto count = static_cast<uint64_t>(total.value.as_small_int());
        const size_t bits = std::min(count, saturating_multiply(chosen, std::bit_width(count)));
        if (bits + std::bit_width(chosen) <= kLimbBits) {
            uint64_t ways = 1;
            for (uint64_t taken = 0; taken < chosen; ++taken) ways = ways * (count - taken) / (taken + 1);
            return count_as_integer(vm, ways);
        }
        if (bits <= kLargestForGmp) {
            return product_by_gmp(vm, bits, [&](mpz_ptr result) { mpz_bin_uiui(result, count, chosen); });
        }
    }
    // Choose half of them and then the rest, and forget which were chosen first.
    vm.guard_stack();
    vm.poll();
    const uint64_t half = chosen / 2;
    const Integer first = binomial(vm, total, half);
    const Integer rest = binomial(vm, integers::subtract(vm, total, count_as_integer(vm, half)), chosen - half);
    const Integer ordered = integers::multiply(vm, first, rest);
    return integers::divide(vm, ordered, binomial(vm, count_as_integer(vm, chosen), half)).quotient;
}

Result<Integer> factorial(Vm& vm, Integer number) {
    if (integers::is_negative(number)) return vm.raise(ValueError, "factorial() not defined for negative values");
    if (int64_t count = 0; integers::to_int64(number, count)) return factorial_of(vm, count);
    return vm.raise(OverflowError, "factorial() argument should not exceed {}", INT64_MAX);
}

// Whether there is any way to choose.
Result<bool> check_choice(Vm& vm, Integer total, Integer chosen) {
    if (integers::is_negative(total)) return vm.raise(ValueError, "n must be a non-negative integer");
    if (integers::is_negative(chosen)) return vm.raise(ValueError, "k must be a non-negative integer");
    return integers::compare(vm, chosen, total) <= 0;
}

Result<Integer> combinations(Vm& vm, Integer total, Integer chosen) {
    if (!TRY(check_choice(vm, total, chosen))) return kZero;
    const Integer others = integers::subtract(vm, total, chosen);
    const Integer fewer = compare_integers(others, chosen) < 0 ? others : chosen;
    if (int64_t count = 0; integers::to_int64(fewer, count)) return binomial(vm, total, count);
    return vm.raise(OverflowError, "min(n - k, k) must not exceed {}", INT64_MAX);
}

Result<Integer> permutations(Vm& vm, Integer total, Value chosen_argument) {
    if (chosen_argument.is_none()) return factorial(vm, total);
    const Integer chosen = TRY(to_integer(vm, chosen_argument));
    if (!TRY(check_choice(vm, total, chosen))) return kZero;
    if (int64_t count = 0; integers::to_int64(chosen, count)) return falling_product(vm, total, count);
    return vm.raise(OverflowError, "k must not exceed {}", INT64_MAX);
}

Integer least_common_multiple(Vm& vm, Integer left, Integer right) {
    if (integers::is_zero(left) || integers::is_zero(right)) return kZero;
    const Integer factor = integers::divide(vm, right, integers::greatest_common_divisor(vm, left, right)).quotient;
    return integers::multiply(vm, left, integers::absolute(vm, factor));
}

template <Integer (*Combine)(Vm&, Integer, Integer), int Identity>
Result<Integer> fold(Vm& vm, Values numbers) {
    if (numbers.empty()) return Integer{Value::small_int(Identity)};
    Integer result = integers::absolute(vm, TRY(integer_argument(vm, numbers[0])));
    for (const Value number : numbers.subspan(1)) {
        vm.poll();
        result = Combine(vm, result, TRY(integer_argument(vm, number)));
    }
    return result;
}

Result<Integer> integer_square_root(Vm& vm, Integer number) {
    if (integers::is_negative(number)) return vm.raise(ValueError, "isqrt() argument must be nonnegative");
    return integers::square_root(vm, number);
}

constexpr Definition kFunctions[] = {
    function<"comb(n, k, /)", combinations>(),
    function<"factorial(n, /)", factorial>(),
    function<"gcd(*integers)", fold<integers::greatest_common_divisor, 0>>(),
    function<"isqrt(n, /)", integer_square_root>(),
    function<"lcm(*integers)", fold<least_common_multiple, 1>>(),
    function<"perm(n, k=None, /)", permutations>(),
};

}  // namespace

Status add_integer_functions(Vm& vm, Module& module) {
    const Value integer = TRY(import_module(vm, "_math_integer"));
    for (const Definition& definition : kFunctions) {
        module.add(vm, definition.name(), TRY(get_attribute(vm, integer, intern(vm, definition.name()))));
    }
    module.add(vm, "integer", integer);
    vm.modules->set(vm, vm.name("math.integer"), integer);
    return {};
}

}  // namespace math

Status initialize_math_integer(Vm& vm, Module& module) {
    module.add(vm, "__name__", &vm.name("math.integer"));
    module.add_functions(vm, math::kFunctions);
    return {};
}

}  // namespace fathom
