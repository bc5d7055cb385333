// The digits of a float, in each of Python's notations.
#pragma once

#include <cstddef>
#include <string_view>

namespace fathom {

// The text of a magnitude, without a sign, in parts: whole() fraction() zeros() exponent(). A double has a bounded
// number of digits that are not zero, so any precision fits a fixed buffer.
class FloatText {
public:
    enum class Notation : char { Scientific = 'e', Fixed = 'f', General = 'g', Shortest = 'r' };

    struct Style {
        Notation notation = Notation::Shortest;
        size_t precision = 0;
        bool is_alternate = false;      // always a point, and General keeps its trailing zeros
        bool looks_like_float = false;  // ".0" after what would read as an int
        bool is_uppercase = false;
    };

    FloatText(double number, const Style& style);

    // The digits before the point. Empty for an infinity or NaN, whose name is the fraction.
    std::string_view whole() const { return {characters_, whole_end_}; }
    // From the point on.
    std::string_view fraction() const { return {characters_ + whole_end_, fraction_end_ - whole_end_}; }
    size_t zeros() const { return zeros_; }
    std::string_view exponent() const { return {characters_ + fraction_end_, end_ - fraction_end_}; }
    // Whether every digit is zero.
    bool is_zero() const;

private:
    // The exact value of a double has at most this many decimals, and fewer significant digits.
    static constexpr size_t kMostDecimals = 1074;
    static constexpr size_t kMostWholeDigits = 309;

    void write_with_decimals(double magnitude, const Style& style);
    void write_significant(double magnitude, const Style& style);
    void append(std::string_view text);
    void append_zeros(size_t count);

    size_t whole_end_ = 0;
    size_t fraction_end_ = 0;
    size_t end_ = 0;
    size_t zeros_ = 0;
    char characters_[kMostWholeDigits + kMostDecimals + 16];
};

}  // namespace fathom
