// Plain data, as it crosses to and from a program.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "fathom/error.h"

namespace fathom::v1 {

class Value;

struct None {};

// An int beyond 64 bits: digits in lower case, after a minus if it is negative.
struct BigInteger {
    std::string hexadecimal;
};

struct Bytes {
    std::string contents;
};

// A value that is not plain data, and so has crossed as its repr().
struct Repr {
    std::string type_name;
    std::string text;
};

using List = std::vector<Value>;
// In the order of insertion.
using Dict = std::vector<std::pair<Value, Value>>;

struct Tuple {
    List items;
};

struct Set {
    List items;
    bool is_frozen = false;
};

// A dataclass or a named tuple.
struct Record {
    std::string type_name;
    Dict fields;
    bool is_tuple = false;
};

// A value of Python's library, by its parts. A zone is None, or a Tuple of its offset in microseconds, its name or
// None, and its key in the time zone database or None.
struct Compound {
    enum class Kind {
        Date,       // year, month, day
        Time,       // hour, minute, second, microsecond, fold, zone
        DateTime,   // the parts of a date, and then those of a time
        TimeDelta,  // days, seconds, microseconds
        Decimal,    // its text
        Fraction,   // numerator, denominator
        Complex,    // real, imaginary
        Uuid,       // 32 hexadecimal digits
    };

    Kind kind;
    List parts;
};

// A str is a std::string of UTF-8.
class Value {
public:
    using Variant = std::variant<None, bool, int64_t, BigInteger, double, std::string, Bytes, List, Tuple, Set, Dict,
                                 Repr, Record, Compound>;

    Value() = default;
    Value(None /*none*/) {}
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Value(Number number) : variant_(from_number(number)) {}
    Value(const char* text) : variant_(std::string(text)) {}
    Value(std::string_view text) : variant_(std::string(text)) {}
    Value(std::string text) : variant_(std::move(text)) {}
    Value(BigInteger number) : variant_(std::move(number)) {}
    Value(Bytes bytes) : variant_(std::move(bytes)) {}
    Value(List list) : variant_(std::move(list)) {}
    Value(Tuple tuple) : variant_(std::move(tuple)) {}
    Value(Set set) : variant_(std::move(set)) {}
    Value(Dict dict) : variant_(std::move(dict)) {}
    Value(Repr repr) : variant_(std::move(repr)) {}
    Value(Record record) : variant_(std::move(record)) {}
    Value(Compound compound) : variant_(std::move(compound)) {}

    template <class T>
    bool is() const {
        return std::holds_alternative<T>(variant_);
    }
    // Throws std::bad_variant_access, which a host function's caller sees as TypeError.
    template <class T>
    const T& as() const {
        return std::get<T>(variant_);
    }
    const Variant& variant() const { return variant_; }

private:
    template <class Number>
    static Variant from_number(Number number) {
        if constexpr (std::is_same_v<Number, bool>) {
            return number;
        } else if constexpr (std::is_floating_point_v<Number>) {
            return static_cast<double>(number);
        } else if constexpr (std::is_signed_v<Number>) {
            return static_cast<int64_t>(number);
        } else {
            return from_unsigned(number);
        }
    }
    static Variant from_unsigned(uint64_t number);

    Variant variant_;
};

// The same types, with the same contents in the same order. This is stricter than Python's `==`.
bool operator==(const Value& left, const Value& right);
inline bool operator!=(const Value& left, const Value& right) { return !(left == right); }

// The value of a str key, or null.
const Value* find(const Dict& dict, std::string_view key);

}  // namespace fathom::v1
