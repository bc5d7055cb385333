// The functions of `math` that combine many numbers, and keep the rounding errors of doing so.
#include <algorithm>
#include <cmath>
#include <span>

#include "base/scratch.h"
#include "modules/math/math_module.h"
#include "runtime/protocols/iteration.h"

namespace fathom::math {
namespace {

// An exact result: the nearest float, and the rest.
struct Exact {
    double nearest;
    double error;
};

Exact exact_sum(double first, double second) {
    if (std::fabs(first) < std::fabs(second)) std::swap(first, second);
    const double sum = first + second;
    return {sum, second - (sum - first)};
}

Exact exact_product(double first, double second) {
    const double product = first * second;
    return {product, std::fma(first, second, -product)};
}

Exact exact_square(double number) { return exact_product(number, number); }

// Shewchuk's expansion: a sum held exactly, as floats of rising size whose bits do not overlap.
class Expansion {
public:
    explicit Expansion(Budget& budget) : parts_(budget) { parts_.reserve(kUsualParts); }

    // False if the sum overflows.
    bool add(double number) {
        size_t kept = 0;
        for (const double part : parts_) {
            const Exact sum = exact_sum(number, part);
            if (sum.error != 0) parts_[kept++] = sum.error;
            number = sum.nearest;
        }
        parts_.resize(kept);
        if (number != 0) parts_.push_back(number);
        return std::isfinite(number);
    }

    void clear() { parts_.clear(); }

    double rounded() const {
        Exact sum{0, 0};
        size_t remaining = parts_.size();
        while (remaining != 0 && sum.error == 0) sum = exact_sum(sum.nearest, parts_[--remaining]);
        if (remaining == 0 || (sum.error < 0) != (parts_[remaining - 1] < 0)) return sum.nearest;
        // If that was a tie, the smaller parts break it toward the neighbour.
        const double neighbour = sum.nearest + 2 * sum.error;
        return neighbour - sum.nearest == 2 * sum.error ? neighbour : sum.nearest;
    }

private:
    static constexpr size_t kUsualParts = 16;

    ScratchVector<double> parts_;
};

Result<double> precise_sum(Vm& vm, Value numbers) {
    Expansion finite(vm);
    double infinities = 0;
    double not_finite = 0;
    Iteration items = TRY(iterate(vm, numbers));
    while (const Value item = TRY(items.next(vm))) {
        const double number = TRY(to_double(vm, item));
        if (std::isfinite(number)) {
            if (!finite.add(number)) return vm.raise(OverflowError, "intermediate overflow in fsum");
            continue;
        }
        if (std::isinf(number)) infinities += number;
        not_finite += number;
        finite.clear();
    }
    if (std::isnan(infinities)) return vm.raise(ValueError, "-inf + inf in fsum");
    return not_finite != 0 ? not_finite : finite.rounded();
}

// Correctly rounded in all but vanishingly rare cases: the squares are summed in twice the precision, after scaling by
// a power of two, and the root is corrected by a step of Newton's.
double euclidean_norm(Vm& vm, std::span<const double> coordinates) {
    double largest = 0;
    bool has_nan = false;
    for (const double coordinate : coordinates) {
        vm.poll();
        has_nan |= std::isnan(coordinate);
        largest = std::max(largest, std::fabs(coordinate));
    }
    if (std::isinf(largest)) return largest;
    if (has_nan) return NAN;
    if (largest == 0) return 0;

    const int exponent = largest > 0x1p-200 && largest < 0x1p200 ? 0 : std::ilogb(largest);
    const auto scale = [](double number, int power) { return power == 0 ? number : std::ldexp(number, power); };
    Exact total{0, 0};
    for (const double coordinate : coordinates) {
        vm.poll();
        const Exact square = exact_square(scale(coordinate, -exponent));
        const Exact sum = exact_sum(total.nearest, square.nearest);
        total = {sum.nearest, total.error + sum.error + square.error};
    }
    const double root = std::sqrt(total.nearest + total.error);
    const Exact square = exact_square(root);
    const double residue = (total.nearest - square.nearest) + (total.error - square.error);
    return scale(root + residue / (2 * root), exponent);
}

Result<double> norm_of(Vm& vm, size_t count, FunctionRef<Result<double>(size_t)> coordinate) {
    constexpr size_t kFew = 16;
    double few[kFew];
    double* coordinates = count <= kFew ? few : ByteBuffer::create(vm, count * sizeof(double))->data<double>();
    for (size_t index = 0; index < count; ++index) {
        vm.poll();
        coordinates[index] = TRY(coordinate(index));
    }
    return euclidean_norm(vm, {coordinates, count});
}

Result<double> hypotenuse(Vm& vm, Values coordinates) {
    return norm_of(vm, coordinates.size(), [&](size_t index) { return to_double(vm, coordinates[index]); });
}

Result<Tuple*> to_point(Vm& vm, Value point) { return point.is<Tuple>() ? &point.as<Tuple>() : to_tuple(vm, point); }

Result<double> distance(Vm& vm, Value first_point, Value second_point) {
    const Tuple& first = *TRY(to_point(vm, first_point));
    const Tuple& second = *TRY(to_point(vm, second_point));
    if (first.size() != second.size())
        return vm.raise(ValueError, "both points must have the same number of dimensions");
    return norm_of(vm, first.size(), [&](size_t index) -> Result<double> {
        const double start = TRY(to_double(vm, first[index]));
        return start - TRY(to_double(vm, second[index]));
    });
}

Result<Value> product(Vm& vm, Value factors, Value result) {
    Iteration items = TRY(iterate(vm, factors));
    while (const Value item = TRY(items.next(vm))) {
        result = TRY(binary_operation(vm, BinaryOperator::Multiply, result, item));
    }
    return result;
}

// A sum of products in three times the precision of a float: Ogita, Rump and Oishi, Accurate Sum and Dot Product.
struct DotProduct {
    double high = 0;
    double middle = 0;
    double low = 0;

    // False, with nothing changed, unless the result is finite.
    bool add(double first, double second) {
        const Exact product = exact_product(first, second);
        const Exact top = exact_sum(high, product.nearest);
        const Exact carried = exact_sum(middle, product.error);
        const Exact rest = exact_sum(carried.nearest, top.error);
        if (!std::isfinite(top.nearest)) return false;
        *this = {top.nearest, rest.nearest, low + carried.error + rest.error};
        return true;
    }

    double rounded() const {
        const Exact sum = exact_sum(middle, high);
        return low + sum.error + sum.nearest;
    }
};

// Adds a product of two floats, or of a float and an int. False for any other pair.
bool add_floats(Vm& vm, DotProduct& total, Value first, Value second) {
    if (!is_exact_float(first)) std::swap(first, second);
    if (!is_exact_float(first) || !(is_exact_float(second) || is_exact_int(second) || second.is_bool())) return false;
    const Result<double> factor = to_double(vm, second);
    if (factor.raised()) vm.take_pending();
    return !factor.raised() && total.add(float_value(first), factor.value());
}

// The products are ints for as long as they can be, then floats with extra precision, and then anything.
Result<Value> sum_of_products(Vm& vm, Value first_factors, Value second_factors) {
    enum class Phase : uint8_t { Integers, Floats, Objects };
    Iteration firsts = TRY(iterate(vm, first_factors));
    Iteration seconds = TRY(iterate(vm, second_factors));
    Value total = Value::small_int(0);
    DotProduct floats;
    for (Phase phase = Phase::Integers;;) {
        const Value first = TRY(firsts.next(vm));
        const Value second = TRY(seconds.next(vm));
        if (!first != !second) return vm.raise(ValueError, "Inputs are not the same length");
        if (first && phase != Phase::Objects && add_floats(vm, floats, first, second)) {
            phase = Phase::Floats;
            continue;
        }
        if (phase == Phase::Floats) {
            total = TRY(binary_operation(vm, BinaryOperator::Add, total, make_float(vm, floats.rounded())));
        }
        if (!first) return total;
        if (phase == Phase::Floats || !first.is_small_int() || !second.is_small_int()) phase = Phase::Objects;
        const Value term = TRY(binary_operation(vm, BinaryOperator::Multiply, first, second));
        total = TRY(binary_operation(vm, BinaryOperator::Add, total, term));
    }
}

constexpr Definition kFunctions[] = {
    function<"dist(p, q, /)", distance>(),           function<"fsum(seq, /)", precise_sum>(),
    function<"hypot(*coordinates)", hypotenuse>(),   function<"prod(iterable, /, *, start=1)", product>(),
    function<"sumprod(p, q, /)", sum_of_products>(),
};

}  // namespace

void add_accumulating_functions(Vm& vm, Module& module) { module.add_functions(vm, kFunctions); }

}  // namespace fathom::math
