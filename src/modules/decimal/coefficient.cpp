// Coefficients that are too long for two words, and the powers of ten that they need again and again.
#include "modules/decimal/coefficient.h"

#include <algorithm>
#include <cmath>

#include "runtime/binding/binding.h"
#include "runtime/numbers/integers.h"
#include "runtime/numbers/magnitude.h"

namespace fathom::decimal {
namespace {

// Every short power that has been used, and the latest of the long ones.
struct Powers : Object {
    static const ClassSpec kClass;
    static constexpr int64_t kShortCount = 256;
    static constexpr size_t kLongCount = 16;

    Slot short_ones[kShortCount];
    Slot long_ones[kLongCount];
    int64_t long_exponents[kLongCount];
    size_t turn;

    void trace(Tracer& trace) const {
        trace.visit_all(short_ones, kShortCount);
        trace.visit_all(long_ones, kLongCount);
    }

    Slot& place_for(int64_t exponent) {
        if (exponent < kShortCount) return short_ones[exponent];
        const int64_t* known = std::find(long_exponents, std::end(long_exponents), exponent);
        if (known != std::end(long_exponents)) return long_ones[known - long_exponents];
        turn = (turn + 1) % kLongCount;
        long_exponents[turn] = exponent;
        return long_ones[turn] = Value();
    }
};
constinit const ClassSpec Powers::kClass = describe_class<Powers>("powers_of_ten");

int64_t trailing_zero_bits(Vm& vm, const Coefficient& number) {
    if (number.big) return static_cast<int64_t>(integers::trailing_zero_bits(vm, {number.big}));
    const auto low = static_cast<uint64_t>(number.bits);
    return low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(static_cast<uint64_t>(number.bits >> 64));
}

}  // namespace

Integer as_integer(Vm& vm, const Coefficient& number) {
    return number.big ? Integer{number.big} : integers::from(vm, static_cast<__int128>(number.bits));
}

Coefficient coefficient_of(Vm& vm, Integer number) {
    const Magnitude magnitude(number);
    const Wide bits = Wide{magnitude[1]} << 64 | magnitude[0];
    if (magnitude.size() <= 2 && bits < kShortLimit) return {bits};
    return {0, integers::absolute(vm, number).value};
}

namespace long_form {

int64_t count_digits(Vm& vm, Integer number) {
    const double log_of_two = 0.30102999566398120;
    const size_t bits = integers::bit_length(number);
    // The length in bits leaves two answers. Where the power between them is kept, it decides.
    if (const auto least = static_cast<int64_t>(static_cast<double>(bits) * log_of_two); least < Powers::kShortCount) {
        return least + (integers::compare(vm, number, {power_of_ten(vm, least).big}) >= 0 ? 1 : 0);
    }
    const size_t lower_bits = bits - kLimbBits;
    const double logarithm = std::log(static_cast<double>(Magnitude(number).bits_at(lower_bits))) * M_LOG10E +
                             static_cast<double>(lower_bits) * log_of_two;
    const auto whole = static_cast<int64_t>(logarithm);
    const double fraction = logarithm - static_cast<double>(whole);
    const double doubt = logarithm * 1e-14;
    if (fraction > doubt && fraction < 1 - doubt) return whole + 1;
    const int64_t nearest = fraction < 0.5 ? whole : whole + 1;
    return nearest + (integers::compare(vm, number, {power_of_ten(vm, nearest).big}) >= 0 ? 1 : 0);
}

Coefficient power_of_ten(Vm& vm, int64_t count) {
    Slot& place = vm.state<Powers>().place_for(count);
    if (!place) place = integers::power(vm, {Value::small_int(10)}, static_cast<uint64_t>(count)).value;
    return {0, place};
}

int compare(Vm& vm, const Coefficient& left, const Coefficient& right) {
    if (!left.big || !right.big) return left.big ? 1 : -1;
    return integers::compare(vm, {left.big}, Integer{right.big});
}

Coefficient sum(Vm& vm, const Coefficient& left, const Coefficient& right) {
    return coefficient_of(vm, integers::add(vm, as_integer(vm, left), as_integer(vm, right)));
}

Coefficient difference(Vm& vm, const Coefficient& left, const Coefficient& right) {
    return coefficient_of(vm, integers::subtract(vm, as_integer(vm, left), as_integer(vm, right)));
}

Coefficient product(Vm& vm, const Coefficient& left, const Coefficient& right) {
    return coefficient_of(vm, integers::multiply(vm, as_integer(vm, left), as_integer(vm, right)));
}

Quotient quotient(Vm& vm, const Coefficient& left, const Coefficient& right) {
    const auto [whole, rest] = integers::divide(vm, as_integer(vm, left), as_integer(vm, right));
    return {coefficient_of(vm, whole), coefficient_of(vm, rest)};
}

}  // namespace long_form

Quotient quotient_of_product(Wide left, Wide right, Wide divisor) {
    using Pair = std::array<Limb, 2>;
    const auto split = [](Wide number) { return Pair{static_cast<Limb>(number), static_cast<Limb>(number >> 64)}; };
    Limb dividend[4];
    Limb whole[4] = {};
    Limb rest[2] = {};
    mpn_mul_n(dividend, split(left).data(), split(right).data(), 2);
    mpn_tdiv_qr(whole, rest, 0, dividend, dividend[3] != 0 ? 4 : 3, split(divisor).data(), divisor >> 64 != 0 ? 2 : 1);
    return {{Wide{whole[1]} << 64 | whole[0]}, {Wide{rest[1]} << 64 | rest[0]}};
}

Quotient scaled_quotient(Vm& vm, const Coefficient& left, int64_t count, const Coefficient& right) {
    if (!left.big && !right.big && count <= kShortDigits) {
        const int64_t digits = count_digits(vm, left) + count;
        if (digits > kShortDigits && digits - count_digits(vm, right) < kShortDigits) {
            return quotient_of_product(left.bits, kPowersOfTen[count], right.bits);
        }
    }
    return quotient(vm, scaled(vm, left, count), right);
}

int64_t remove_zeros(Vm& vm, Coefficient& number, int64_t most) {
    if (most <= 0) return 0;
    most = std::min({most, trailing_zero_bits(vm, number), count_digits(vm, number) - 1});
    int64_t removed = 0;
    for (auto step = static_cast<int64_t>(std::bit_floor(static_cast<uint64_t>(most))); step != 0; step /= 2) {
        if (removed + step > most) continue;
        const Quotient parts = quotient(vm, number, power_of_ten(vm, step));
        if (!parts.rest.is_zero()) continue;
        number = parts.whole;
        removed += step;
    }
    return removed;
}

bool is_odd(const Coefficient& number) { return number.big ? integers::is_odd({number.big}) : (number.bits & 1) != 0; }

}  // namespace fathom::decimal
