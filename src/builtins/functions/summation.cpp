// The total passes through stages, in this order and never back: machine integers, floats, complex numbers, anything.
// The last digits of a result depend on where each stage ends, so that is as in CPython.
#include "builtins/functions/summation.h"

#include <cmath>

#include "base/temporary_value.h"
#include "interpreter/generator.h"
#include "runtime/numbers/floats.h"
#include "runtime/numbers/integers.h"
#include "runtime/protocols/iteration.h"

namespace fathom {
namespace {

// Neumaier's method: what each addition rounds away is added up apart.
struct CompensatedSum {
    double high = 0;
    double low = 0;

    void add(double addend) {
        const double sum = high + addend;
        const bool is_high_larger = std::fabs(high) >= std::fabs(addend);
        low += ((is_high_larger ? high : addend) - sum) + (is_high_larger ? addend : high);
        high = sum;
    }
    double value() const { return low != 0 && std::isfinite(low) ? high + low : high; }
};

bool read_machine_integer(Value value, int64_t& number) {
    if (value.is_small_int() || value.is_bool()) [[likely]] {
        number = value.is_small_int() ? value.as_small_int() : value.as_bool() ? 1 : 0;
        return true;
    }
    return is_exact_int(value) && integers::to_int64({value}, number);
}

// Each stage updates `total`, and gives the first item that it could not add; or empty at the end.

[[gnu::always_inline]] inline Result<Value> add_integers_to(Vm& vm, Iteration& items, Value& total, int64_t& whole,
                                                            bool& has_overflowed) {
    __int128 carried = 0;
    const Value item = TRY(items.next_refused(vm, [&](Value each) {
        int64_t addend = 0;
        if (!read_machine_integer(each, addend)) return false;
        if (int64_t sum = 0; !__builtin_add_overflow(whole, addend, &sum)) [[likely]] {
            whole = sum;
        } else {
            carried += __int128{std::exchange(whole, 0)} + addend;
            has_overflowed = true;
        }
        return true;
    }));
    total = integers::from(vm, carried + whole).value;
    return item;
}

Result<Value> add_integers(Vm& vm, Value iterable, Iteration& items, Value& total, int64_t whole,
                           bool& has_overflowed) {
    if (!iterable.is<Generator>()) return add_integers_to(vm, items, total, whole, has_overflowed);
    // A generator's compiled code adds to this itself, so it cannot stay in a register.
    int64_t shared = whole;
    const TemporaryValue offer(vm, iterable.as<Generator>().total, &shared);
    return add_integers_to(vm, items, total, shared, has_overflowed);
}

Result<Value> add_floats(Vm& vm, Iteration& items, Value& total) {
    CompensatedSum sum{float_value(total)};
    const auto take = [&sum](Value each) {
        if (!each.is_immediate_float() && !each.is_small_int()) return false;
        sum.add(each.is_small_int() ? static_cast<double>(each.as_small_int()) : each.as_immediate_float());
        return true;
    };
    Value item;
    while ((item = TRY(items.next_refused(vm, take))) && (is_exact_float(item) || is_int(item))) {
        sum.add(is_int(item) ? TRY(integer_to_double(vm, exact_int(vm, item))) : float_value(item));
    }
    total = make_float(vm, sum.value());
    return item;
}

bool is_exact_complex(Vm& vm, Value value) { return &vm.type_of(value) == &vm.type<Complex>(); }

Result<Value> add_complex_numbers(Vm& vm, Iteration& items, Value& total) {
    CompensatedSum real{total.as<Complex>().real};
    CompensatedSum imaginary{total.as<Complex>().imaginary};
    Value item;
    while ((item = TRY(items.next(vm)))) {
        if (is_exact_complex(vm, item)) {
            real.add(item.as<Complex>().real);
            imaginary.add(item.as<Complex>().imaginary);
        } else if (is_float(item) || is_int(item)) {
            real.add(is_int(item) ? TRY(integer_to_double(vm, exact_int(vm, item))) : float_value(item));
        } else {
            break;
        }
    }
    total = make_complex(vm, real.value(), imaginary.value());
    return item;
}

}  // namespace

Result<Value> builtin_sum(Vm& vm, Value iterable, Value total) {
    Iteration items = TRY(iterate(vm, iterable));
    if (total.is<Str>()) return vm.raise(TypeError, "sum() can't sum strings [use ''.join(seq) instead]");
    if (total.is<Bytes>()) return vm.raise(TypeError, "sum() can't sum bytes [use b''.join(seq) instead]");
    if (total.is<ByteArray>()) return vm.raise(TypeError, "sum() can't sum bytearray [use b''.join(seq) instead]");
    // False at the end.
    const auto add_any = [&](Value item) -> Result<bool> {
        if (item) total = TRY(binary_operation(vm, BinaryOperator::Add, total, item));
        return static_cast<bool>(item);
    };
    // In CPython that goes straight to the last stage.
    bool has_overflowed = false;
    if (int64_t whole = 0; !total.is_bool() && read_machine_integer(total, whole)) {
        if (!TRY(add_any(TRY(add_integers(vm, iterable, items, total, whole, has_overflowed))))) return total;
    }
    if (!has_overflowed && is_exact_float(total) && !TRY(add_any(TRY(add_floats(vm, items, total))))) return total;
    if (!has_overflowed && is_exact_complex(vm, total) && !TRY(add_any(TRY(add_complex_numbers(vm, items, total)))))
        return total;
    while (TRY(add_any(TRY(items.next(vm))))) continue;
    return total;
}

}  // namespace fathom
