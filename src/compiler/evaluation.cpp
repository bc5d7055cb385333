#include "compiler/evaluation.h"

#include <cmath>
#include <optional>

#include "base/digits.h"
#include "syntax/text.h"

namespace fathom::compiler {

using namespace syntax;

namespace {

using Kind = Datum::Kind;
using Wide = __int128;

// Integers are folded while they stay below this, so that negating and dividing cannot overflow.
constexpr Wide kWideLimit = Wide{1} << 126;
constexpr size_t kLongestText = 4096;

std::optional<Wide> wide_of(const Datum& datum) {
    if (datum.kind == Kind::Integer) return datum.integer;
    if (datum.kind != Kind::BigInteger) return {};
    const bool is_negative = datum.text.starts_with('-');
    const std::string_view digits = datum.text.substr(is_negative ? 1 : 0);
    const bool is_hexadecimal = digits.starts_with("0x");
    const int base = is_hexadecimal ? 16 : 10;
    Wide magnitude = 0;
    for (const char digit : digits.substr(is_hexadecimal ? 2 : 0)) {
        if (digit_value(digit) >= base || magnitude >= kWideLimit / base) return {};
        magnitude = magnitude * base + digit_value(digit);
    }
    return is_negative ? -magnitude : magnitude;
}

const Datum* integer_datum(Arena& arena, std::optional<Wide> value) {
    if (!value || *value >= kWideLimit || *value <= -kWideLimit) return nullptr;
    if (*value == static_cast<int64_t>(*value)) return arena.make<Datum>(Kind::Integer, static_cast<int64_t>(*value));
    const Wide magnitude = *value < 0 ? -*value : *value;
    TextWriter text(arena);
    text.add(*value < 0 ? "-0x" : "0x");
    for (int shift = 96; shift >= 0; shift -= 32) text.add_hexadecimal(static_cast<uint32_t>(magnitude >> shift), 8);
    return arena.make<Datum>(Datum{.kind = Kind::BigInteger, .text = text.text()});
}

const Datum* inexact_datum(Arena& arena, Kind kind, double real, double imaginary = 0) {
    return arena.make<Datum>(Datum{.kind = kind, .real = real, .imaginary = imaginary});
}

// Clang's own check for overflow of so wide a product needs a library that GCC's toolchain lacks.
std::optional<Wide> multiply(Wide left, Wide right) {
    const auto magnitude = [](Wide value) { return value < 0 ? -value : value; };
    if (right != 0 && magnitude(left) > kWideLimit / magnitude(right)) return {};
    return left * right;
}

std::optional<Wide> combine_integers(Infix infix, Wide left, Wide right) {
    const bool is_small_count = right >= 0 && right < 126;
    switch (infix) {
        case Infix::Add: return left + right;
        case Infix::Sub: return left - right;
        case Infix::Mult: return multiply(left, right);
        case Infix::BitAnd: return left & right;
        case Infix::BitOr: return left | right;
        case Infix::BitXor: return left ^ right;
        case Infix::LShift: return is_small_count ? multiply(left, Wide{1} << right) : std::nullopt;
        case Infix::RShift: return is_small_count ? std::optional(left >> right) : std::nullopt;
        case Infix::FloorDiv:
        case Infix::Mod: {
            if (right == 0) return {};
            const bool rounded_up = left % right != 0 && (left < 0) != (right < 0);
            const Wide quotient = left / right - (rounded_up ? 1 : 0);
            return infix == Infix::Mod ? left - quotient * right : quotient;
        }
        case Infix::Pow: {
            if (!is_small_count) return {};
            std::optional<Wide> power = 1;
            for (Wide i = 0; i < right && power; ++i) power = multiply(*power, left);
            return power;
        }
        default: return {};
    }
}

// Null unless the number converts exactly.
std::optional<double> real_of(const Datum& datum) {
    constexpr int64_t kExact = int64_t{1} << 53;
    if (datum.kind == Kind::Float || datum.kind == Kind::Complex) return datum.real;
    if (datum.kind != Kind::Integer || datum.integer > kExact || datum.integer < -kExact) return {};
    return static_cast<double>(datum.integer);
}

const Datum* combine_inexact(Arena& arena, Infix infix, const Datum& left_datum, const Datum& right_datum) {
    const std::optional<double> left = real_of(left_datum);
    const std::optional<double> right = real_of(right_datum);
    if (!left || !right) return nullptr;
    const Kind kind =
        left_datum.kind == Kind::Complex || right_datum.kind == Kind::Complex ? Kind::Complex : Kind::Float;
    if (infix == Infix::Add || infix == Infix::Sub) {
        // A real number has no imaginary part, and adding -0.0 changes nothing.
        const double sign = infix == Infix::Add ? 1 : -1;
        const double imaginary = (left_datum.kind == Kind::Complex ? left_datum.imaginary : -0.0) +
                                 (right_datum.kind == Kind::Complex ? sign * right_datum.imaginary : -0.0);
        return inexact_datum(arena, kind, infix == Infix::Add ? *left + *right : *left - *right,
                             kind == Kind::Complex ? imaginary : 0);
    }
    if (kind == Kind::Complex) return nullptr;
    if (infix == Infix::Mult) return inexact_datum(arena, kind, *left * *right);
    if (infix == Infix::Div && *right != 0) return inexact_datum(arena, kind, *left / *right);
    if (infix != Infix::Pow || !(*left > 0)) return nullptr;
    const double power = std::pow(*left, *right);
    return std::isnormal(power) ? inexact_datum(arena, kind, power) : nullptr;
}

bool is_text(const Datum& datum) { return datum.kind == Kind::String || datum.kind == Kind::Bytes; }

const Datum* combine_text(Arena& arena, Infix infix, const Datum& text, const Datum& other) {
    TextWriter result(arena);
    if (infix == Infix::Add && other.kind == text.kind && text.text.size() + other.text.size() <= kLongestText) {
        result.add(text.text);
        result.add(other.text);
    } else if (infix == Infix::Mult && other.kind == Kind::Integer && !text.text.empty() && other.integer >= 0 &&
               static_cast<size_t>(other.integer) <= kLongestText / text.text.size()) {
        for (int64_t i = 0; i < other.integer; ++i) result.add(text.text);
    } else {
        return nullptr;
    }
    return arena.make<Datum>(Datum{.kind = text.kind, .text = result.text()});
}

}  // namespace

const Datum* boolean_datum(bool value) {
    static constexpr Datum kTrue{Kind::True};
    static constexpr Datum kFalse{Kind::False};
    return value ? &kTrue : &kFalse;
}

bool truth_of(const Datum& datum) {
    switch (datum.kind) {
        case Kind::None:
        case Kind::False: return false;
        case Kind::Integer: return datum.integer != 0;
        case Kind::Float:
        case Kind::Complex: return datum.real != 0 || datum.imaginary != 0;
        case Kind::String:
        case Kind::Bytes: return !datum.text.empty();
        case Kind::Tuple:
        case Kind::FrozenSet: return !datum.items.empty();
        default: return true;
    }
}

const Datum* evaluate_unary(Arena& arena, Prefix prefix, const Datum& operand) {
    if (prefix == Prefix::Not) return boolean_datum(!truth_of(operand));
    if (operand.kind < Kind::Integer || operand.kind > Kind::Complex) return nullptr;
    if (prefix == Prefix::UAdd) return &operand;
    if (const std::optional<Wide> value = wide_of(operand))
        return integer_datum(arena, prefix == Prefix::USub ? -*value : ~*value);
    if (prefix == Prefix::Invert) return nullptr;
    if (operand.kind == Kind::Float) return inexact_datum(arena, Kind::Float, -operand.real);
    if (operand.kind == Kind::Complex) return inexact_datum(arena, Kind::Complex, -operand.real, -operand.imaginary);
    const std::string_view text = operand.text;
    return arena.make<Datum>(
        Datum{.kind = Kind::BigInteger, .text = text.starts_with('-') ? text.substr(1) : join(arena, {"-", text})});
}

const Datum* evaluate_binary(Arena& arena, Infix infix, const Datum& left, const Datum& right) {
    if (is_text(left)) return combine_text(arena, infix, left, right);
    if (is_text(right)) return combine_text(arena, infix, right, left);
    const std::optional<Wide> left_integer = wide_of(left);
    const std::optional<Wide> right_integer = wide_of(right);
    if (left_integer && right_integer && infix != Infix::Div && (infix != Infix::Pow || *right_integer >= 0)) {
        return integer_datum(arena, combine_integers(infix, *left_integer, *right_integer));
    }
    return combine_inexact(arena, infix, left, right);
}

}  // namespace fathom::compiler
