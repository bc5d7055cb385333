// The class `timedelta`. Scaling goes through Python's integers, so that it is exact until it rounds once.
#include <cmath>

#include "modules/datetime/datetime.h"
#include "modules/support/host_calls.h"

namespace fathom::datetime {
namespace {

using enum BinaryOperator;

Integer small(int64_t number) { return {Value::small_int(number)}; }

Integer total_of(Vm& vm, const Delta& delta) {
    constexpr int64_t kMostDaysOfSmallTotal = 50'000'000;
    if (std::abs(delta.days) < kMostDaysOfSmallTotal) return small(delta.days * kDay + delta.rest);
    return {make_big_int(vm, delta.total())};
}

Result<Integer> calculate(Vm& vm, BinaryOperator operation, Integer left, Integer right) {
    return Integer{TRY(integer_operation(vm, operation, left, right))};
}

Result<Delta*> from_total(Vm& vm, Integer total) {
    if (total.value.is_small_int()) return make_delta(vm, total.value.as_small_int());
    const int days = TRY(to_c_int(vm, TRY(calculate(vm, FloorDivide, total, small(kDay))).value));
    const Integer rest = TRY(calculate(vm, Modulo, total, small(kDay)));
    return make_delta(vm, static_cast<__int128>(days) * kDay + rest.value.as_small_int());
}

Result<bool> is_odd(Vm& vm, Integer number) { return sign_of(TRY(calculate(vm, BitAnd, number, small(1)))) != 0; }

// Halves go to the even neighbour.
Result<Delta*> from_quotient(Vm& vm, Integer dividend, Integer divisor) {
    const Tuple& parts = TRY(integer_operation(vm, DivMod, dividend, divisor)).as<Tuple>();
    const Integer quotient{parts[0]};
    const int excess = compare_integers(TRY(calculate(vm, Multiply, {parts[1]}, small(2))), divisor) * sign_of(divisor);
    const bool rounds_up = excess > 0 || (excess == 0 && TRY(is_odd(vm, quotient)));
    return from_total(vm, rounds_up ? TRY(calculate(vm, Add, quotient, small(1))) : quotient);
}

// The sum of a constructor's arguments: whole microseconds, and what their fractions add up to.
struct Sum {
    Integer whole = small(0);
    double fraction = 0;

    Status add_whole(Vm& vm, Integer count, int64_t unit) {
        whole = TRY(calculate(vm, Add, whole, TRY(calculate(vm, Multiply, count, small(unit)))));
        return {};
    }

    Status add(Vm& vm, Value count, int64_t unit, std::string_view name) {
        if (!count) return {};
        if (is_int(count)) return add_whole(vm, exact_int(vm, count), unit);
        if (!is_float(count)) {
            return vm.raise(TypeError, "unsupported type for timedelta {} component: {}", name, vm.type_of(count));
        }
        double units = 0;
        double microseconds = 0;
        fraction += std::modf(std::modf(float_value(count), &units) * static_cast<double>(unit), &microseconds);
        TRY(add_whole(vm, {TRY(double_to_integer(vm, units))}, unit));
        return add_whole(vm, small(static_cast<int64_t>(microseconds)), 1);
    }

    Status round(Vm& vm) {
        if (fraction == 0) return {};
        const double below = std::floor(fraction);
        TRY(add_whole(vm, small(static_cast<int64_t>(below)), 1));
        const bool rounds_up = fraction - below > 0.5 || (fraction - below == 0.5 && TRY(is_odd(vm, whole)));
        return add_whole(vm, small(rounds_up ? 1 : 0), 1);
    }
};

Result<Delta*> delta_new(Vm& vm, Type& type, Value days, Value seconds, Value microseconds, Value milliseconds,
                         Value minutes, Value hours, Value weeks) {
    Sum sum;
    TRY(sum.add(vm, microseconds, 1, "microseconds"));
    TRY(sum.add(vm, milliseconds, kSecond / 1000, "milliseconds"));
    TRY(sum.add(vm, seconds, kSecond, "seconds"));
    TRY(sum.add(vm, minutes, kMinute, "minutes"));
    TRY(sum.add(vm, hours, kHour, "hours"));
    TRY(sum.add(vm, days, kDay, "days"));
    TRY(sum.add(vm, weeks, 7 * kDay, "weeks"));
    TRY(sum.round(vm));
    Delta* exact = TRY(from_total(vm, sum.whole));
    if (type.is_native) return exact;
    auto* derived = vm.make<Delta>(type);
    derived->days = exact->days;
    derived->rest = exact->rest;
    return derived;
}

template <int OwnSign, int OtherSign>
Result<Value> delta_add(Vm& vm, Delta& self, Value other) {
    if (!other.is<Delta>()) return Value::not_implemented();
    return TRY(make_delta(vm, OwnSign * self.total() + OtherSign * other.as<Delta>().total()));
}

template <int Sign>
Result<Delta*> delta_signed(Vm& vm, Delta& self) {
    return make_delta(vm, Sign * self.total());
}

Result<Delta*> delta_absolute(Vm& vm, Delta& self) {
    return make_delta(vm, self.days < 0 ? -self.total() : self.total());
}

Result<Value> scale(Vm& vm, Delta& self, Value factor, bool is_inverted) {
    Integer ratio[] = {small(1), small(1)};
    if (is_int(factor)) {
        ratio[0] = exact_int(vm, factor);
    } else if (is_float(factor)) {
        const Value pair = TRY(call_method(vm, factor, vm.name("as_integer_ratio")));
        if (!pair.is<Tuple>()) {
            return vm.raise(TypeError, "unexpected return type from as_integer_ratio(): expected tuple, not '{}'",
                            qualified_type_name(vm, pair));
        }
        if (pair.as<Tuple>().size() != 2) return vm.raise(ValueError, "as_integer_ratio() must return a 2-tuple");
        for (size_t index = 0; index < 2; ++index) ratio[index] = TRY(to_integer(vm, pair.as<Tuple>()[index]));
    } else {
        return Value::not_implemented();
    }
    if (is_inverted) std::swap(ratio[0], ratio[1]);
    return TRY(from_quotient(vm, TRY(calculate(vm, Multiply, total_of(vm, self), ratio[0])), ratio[1]));
}

Result<Value> delta_multiply(Vm& vm, Delta& self, Value factor) { return scale(vm, self, factor, false); }

template <BinaryOperator Operation>
Result<Value> delta_divide(Vm& vm, Delta& self, Value divisor) {
    if (!divisor.is<Delta>()) {
        if (Operation == TrueDivide) return scale(vm, self, divisor, true);
        if (Operation != FloorDivide || !is_int(divisor)) return Value::not_implemented();
        return TRY(from_total(vm, TRY(calculate(vm, FloorDivide, total_of(vm, self), exact_int(vm, divisor)))));
    }
    const Value result = TRY(integer_operation(vm, Operation, total_of(vm, self), total_of(vm, divisor.as<Delta>())));
    if (Operation == Modulo) return TRY(from_total(vm, {result}));
    if (Operation != DivMod) return result;
    return Tuple::of(vm, result.as<Tuple>()[0], TRY(from_total(vm, {result.as<Tuple>()[1]})));
}

template <Comparison Which>
Value delta_compare(Vm& /*vm*/, Delta& self, Value other) {
    if (!other.is<Delta>()) return Value::not_implemented();
    return Value::boolean(holds(Which, self.total(), other.as<Delta>().total()));
}

int64_t get_days(Vm& /*vm*/, Delta& self) { return self.days; }
int64_t get_seconds(Vm& /*vm*/, Delta& self) { return self.rest / kSecond; }
int64_t get_microseconds(Vm& /*vm*/, Delta& self) { return self.rest % kSecond; }
bool is_nonzero(Vm& /*vm*/, Delta& self) { return self.total() != 0; }
Result<Value> total_seconds(Vm& vm, Delta& self) {
    return integer_operation(vm, TrueDivide, total_of(vm, self), small(kSecond));
}

Tuple* parts_of(Vm& vm, Delta& self) {
    return Tuple::of(vm, small(self.days).value, small(self.rest / kSecond).value, small(self.rest % kSecond).value);
}

Result<Hash> delta_hash(Vm& vm, Delta& self) { return hash_of(vm, parts_of(vm, self)); }
Tuple* delta_reduce(Vm& vm, Delta& self) { return Tuple::of(vm, &self.type(), parts_of(vm, self)); }

Str* delta_repr(Vm& vm, Delta& self) {
    const std::pair<std::string_view, int64_t> parts[] = {
        {"days=", self.days}, {"seconds=", self.rest / kSecond}, {"microseconds=", self.rest % kSecond}};
    StrBuilder text(vm);
    for (const auto& [label, number] : parts) {
        if (number == 0) continue;
        if (text.size() != 0) text.append(", ");
        text.append(label);
        text.append_integer(number);
    }
    if (text.size() == 0) text.append('0');
    return format_text(vm, "{}({})", self.type(), text.finish());
}

Result<Str*> delta_str(Vm& vm, Delta& self) {
    StrBuilder clock(vm);
    TRY(append_time(vm, clock, TimeOfDay::of(self.rest), vm.name("auto")));
    std::string_view text = clock.finish()->latin1();
    if (text.starts_with('0')) text.remove_prefix(1);
    if (self.days == 0) return Str::from_ascii(vm, text);
    return format_text(vm, "{} day{}, {}", self.days, std::abs(self.days) == 1 ? "" : "s", text);
}

template <FixedText Name, auto Get>
consteval Definition part() {
    Definition definition = property<Name, Get>();
    definition.role = Role::Member;
    return definition;
}

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, days=?, seconds=?, microseconds=?, milliseconds=?, minutes=?, hours=?, weeks=?)",
                delta_new>(),
    method<"__add__(self, value, /)", delta_add<1, 1>>(),
    method<"__radd__(self, value, /)", delta_add<1, 1>>(),
    method<"__sub__(self, value, /)", delta_add<1, -1>>(),
    method<"__rsub__(self, value, /)", delta_add<-1, 1>>(),
    method<"__pos__(self, /)", delta_signed<1>>(),
    method<"__neg__(self, /)", delta_signed<-1>>(),
    method<"__abs__(self, /)", delta_absolute>(),
    method<"__mul__(self, value, /)", delta_multiply>(),
    method<"__rmul__(self, value, /)", delta_multiply>(),
    method<"__truediv__(self, value, /)", delta_divide<TrueDivide>>(),
    method<"__floordiv__(self, value, /)", delta_divide<FloorDivide>>(),
    method<"__mod__(self, value, /)", delta_divide<Modulo>>(),
    method<"__divmod__(self, value, /)", delta_divide<DivMod>>(),
    FATHOM_COMPARISON_METHODS(delta_compare),
    method<"__bool__(self, /)", is_nonzero>(),
    method<"__hash__(self, /)", delta_hash>(),
    method<"__reduce__(self, /)", delta_reduce>(),
    method<"__repr__(self, /)", delta_repr>(),
    method<"__str__(self, /)", delta_str>(),
    method<"total_seconds(self, /)", total_seconds>(),
    part<"days", get_days>(),
    part<"seconds", get_seconds>(),
    part<"microseconds", get_microseconds>(),
};

}  // namespace

constinit const ClassSpec Delta::kClass = describe_class<Delta>("datetime.timedelta", kDefinitions, kSubclassable);

Result<Delta*> make_delta(Vm& vm, __int128 total) {
    auto days =
        total == static_cast<int64_t>(total) ? static_cast<int64_t>(total) / kDay : static_cast<int64_t>(total / kDay);
    if (static_cast<__int128>(days) * kDay > total) --days;
    if (std::abs(days) > kMostDays)
        return vm.raise(OverflowError, "days={}; must have magnitude <= {}", days, kMostDays);
    auto* delta = vm.make<Delta>();
    delta->days = days;
    delta->rest = static_cast<int64_t>(total - static_cast<__int128>(days) * kDay);
    return delta;
}

}  // namespace fathom::datetime
