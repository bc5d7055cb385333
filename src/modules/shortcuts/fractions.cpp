// Shortcuts for `Fraction`: construction, the four operations, comparisons and the hash, among exact Fractions and
// ints.
#include "modules/shortcuts/shortcut.h"
#include "runtime/numbers/integers.h"

namespace fathom::shortcuts {
namespace {

using integers::kOne;

// In lowest terms, with a positive denominator.
struct Ratio {
    Integer above;
    Integer below;
};

[[gnu::always_inline]] inline bool read(const Shortcut& self, Value value, Ratio& ratio) {
    if (!self.is_subject(value)) {
        ratio = {{value}, kOne};
        return is_exact_int(value);
    }
    const Value above = self.slot(value, 0);
    const Value below = self.slot(value, 1);
    ratio = {{above}, {below}};
    return above && below && is_exact_int(above) && is_exact_int(below) && !integers::is_negative({below}) &&
           !integers::is_zero({below});
}

bool read_pair(const Shortcut& self, const Arguments& arguments, Ratio& first, Ratio& second) {
    return arguments.positional_count == 2 && self.is_subject(arguments.values[0]) &&
           read(self, arguments.values[0], first) && read(self, arguments.values[1], second);
}

bool read_one(const Shortcut& self, const Arguments& arguments, Ratio& ratio) {
    return arguments.positional_count == 1 && self.is_subject(arguments.values[0]) &&
           read(self, arguments.values[0], ratio);
}

Value make_fraction(Vm& vm, const Shortcut& self, Ratio ratio) {
    const Value made = vm.make<Instance>(*self.subject);
    self.slot(made, 0) = ratio.above.value;
    self.slot(made, 1) = ratio.below.value;
    return made;
}

Integer common_factor(Vm& vm, Integer left, Integer right) {
    return left.value == kOne.value || right.value == kOne.value ? kOne
                                                                 : integers::greatest_common_divisor(vm, left, right);
}

Integer without(Vm& vm, Integer number, Integer factor) {
    if (factor.value == kOne.value) return number;
    if (!number.value.is_small_int() || !factor.value.is_small_int())
        return integers::divide(vm, number, factor).quotient;
    return {Value::small_int(number.value.as_small_int() / factor.value.as_small_int())};
}

Ratio with_positive_denominator(Vm& vm, Integer above, Integer below) {
    return integers::is_negative(below) ? Ratio{integers::negate(vm, above), integers::negate(vm, below)}
                                        : Ratio{above, below};
}

// These two cancel early, which keeps the numbers short: Knuth, The Art of Computer Programming, 4.5.1.
Ratio combine(Vm& vm, Ratio left, Ratio right, Integer (*operation)(Vm&, Integer, Integer)) {
    const Integer shared = common_factor(vm, left.below, right.below);
    const Integer left_part = without(vm, left.below, shared);
    const Integer total = operation(vm, integers::multiply(vm, left.above, without(vm, right.below, shared)),
                                    integers::multiply(vm, right.above, left_part));
    const Integer excess = common_factor(vm, total, shared);
    return {without(vm, total, excess), integers::multiply(vm, left_part, without(vm, right.below, excess))};
}

Ratio multiply(Vm& vm, Ratio left, Ratio right) {
    const Integer first = common_factor(vm, left.above, right.below);
    const Integer second = common_factor(vm, right.above, left.below);
    return {integers::multiply(vm, without(vm, left.above, first), without(vm, right.above, second)),
            integers::multiply(vm, without(vm, left.below, second), without(vm, right.below, first))};
}

template <char Symbol, bool IsReflected>
Result<Value> operate(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Ratio left;
    Ratio right;
    if (!read_pair(self, arguments, IsReflected ? right : left, IsReflected ? left : right)) return Value();
    if (Symbol == '/') {
        if (integers::is_zero(right.above)) return Value();
        right = with_positive_denominator(vm, right.below, right.above);
    }
    const bool is_product = Symbol == '*' || Symbol == '/';
    return make_fraction(vm, self,
                         is_product ? multiply(vm, left, right)
                                    : combine(vm, left, right, Symbol == '+' ? integers::add : integers::subtract));
}

Result<Value> create(Vm& vm, Shortcut& self, const Arguments& arguments) {
    const Values given = arguments.positional();
    if (given.empty() || given.size() > 3 || given[0] != self.subject.value()) return Value();
    Ratio ratio{integers::kZero, kOne};
    if (given.size() == 2 && !read(self, given[1], ratio)) return Value();
    if (given.size() == 3) {
        if (!is_exact_int(given[1]) || !is_exact_int(given[2]) || integers::is_zero({given[2]})) return Value();
        const Integer shared = common_factor(vm, {given[1]}, {given[2]});
        ratio = with_positive_denominator(vm, without(vm, {given[1]}, shared), without(vm, {given[2]}, shared));
    }
    return make_fraction(vm, self, ratio);
}

template <Integer (*Change)(Vm&, Integer)>
Result<Value> change_sign(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Ratio ratio;
    return read_one(self, arguments, ratio) ? make_fraction(vm, self, {Change(vm, ratio.above), ratio.below}) : Value();
}

Result<Value> equals(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Ratio left;
    Ratio right;
    if (!read_pair(self, arguments, left, right)) return Value();
    return Value::boolean(integers::compare(vm, left.above, right.above) == 0 &&
                          integers::compare(vm, left.below, right.below) == 0);
}

// Whether the sign of the difference is in the range.
template <int Least, int Greatest>
Result<Value> order(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Ratio left;
    Ratio right;
    if (!read_pair(self, arguments, left, right)) return Value();
    const int side = integers::compare(vm, integers::multiply(vm, left.above, right.below),
                                       integers::multiply(vm, right.above, left.below));
    return Value::boolean(side < 0 ? Least < 0 : side > 0 ? Greatest > 0 : Least == 0 || Greatest == 0);
}

// https://docs.python.org/3.15/library/stdtypes.html#hashing-of-numeric-types
Result<Value> hash(Vm& vm, Shortcut& self, const Arguments& arguments) {
    Ratio ratio;
    if (!read_one(self, arguments, ratio)) return Value();
    const Hash below = TRY(hash_of(vm, ratio.below.value));
    if (below == 0) return Value();
    // Euclid's algorithm, which keeps each remainder's multiple of the denominator.
    int64_t inverse = 1;
    for (int64_t larger = kHashModulus, smaller = below, earlier = 0; smaller != 1;) {
        earlier = std::exchange(inverse, earlier - larger / smaller * inverse);
        larger = std::exchange(smaller, larger % smaller);
    }
    const Hash above = TRY(hash_of(vm, integers::absolute(vm, ratio.above).value));
    const auto product =
        static_cast<unsigned __int128>(above) * static_cast<uint64_t>(inverse < 0 ? inverse + kHashModulus : inverse);
    const auto residue =
        static_cast<Hash>(static_cast<uint64_t>((product >> 61) + (product & kHashModulus)) % kHashModulus);
    return Value::small_int(!integers::is_negative(ratio.above) ? residue : residue == 1 ? -2 : -residue);
}

constexpr std::string_view kData = "tss";  // the class, its numerator and its denominator
constexpr Recipe kRecipes[] = {
    {"fractions.__new__", create, kData},
    {"fractions.__add__", operate<'+', false>, kData},
    {"fractions.__radd__", operate<'+', true>, kData},
    {"fractions.__sub__", operate<'-', false>, kData},
    {"fractions.__rsub__", operate<'-', true>, kData},
    {"fractions.__mul__", operate<'*', false>, kData},
    {"fractions.__rmul__", operate<'*', true>, kData},
    {"fractions.__truediv__", operate<'/', false>, kData},
    {"fractions.__rtruediv__", operate<'/', true>, kData},
    {"fractions.__neg__", change_sign<integers::negate>, kData},
    {"fractions.__abs__", change_sign<integers::absolute>, kData},
    {"fractions.__eq__", equals, kData},
    {"fractions.__lt__", order<-1, -1>, kData},
    {"fractions.__le__", order<-1, 0>, kData},
    {"fractions.__gt__", order<1, 1>, kData},
    {"fractions.__ge__", order<0, 1>, kData},
    {"fractions.__hash__", hash, kData},
};

}  // namespace

std::span<const Recipe> fraction_recipes() { return kRecipes; }

}  // namespace fathom::shortcuts
