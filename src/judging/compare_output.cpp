// Comparing text.
#include <unicase.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>

#include "judging/comparison.h"
#include "judging/trials.h"

namespace fathom {
namespace {

constexpr std::string_view kBlanks = " \t\r\n\f\v";
using Mode = CompareRules::Mode;

std::string_view trim_end(std::string_view text) { return text.substr(0, text.find_last_not_of(kBlanks) + 1); }

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return trim_end(line);
}

// Empty at the end.
std::string_view take_token(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
    const std::string_view token = text.substr(0, text.find_first_of(kBlanks));
    text.remove_prefix(token.size());
    return token;
}

bool has_tolerance(const CompareRules& rules) { return rules.absolute_tolerance || rules.relative_tolerance; }

std::optional<double> to_number(std::string_view text) {
    double number = 0;
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

// "-12" of "-012.00". Nothing unless it is written as a whole number.
std::optional<std::string> whole_digits(std::string_view text) {
    const bool is_negative = text.starts_with('-');
    if (is_negative || text.starts_with('+')) text.remove_prefix(1);
    std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    const std::string_view rest = text.substr(digits.size());
    const bool is_whole = rest.empty() || (rest[0] == '.' && rest.find_first_not_of('0', 1) == std::string_view::npos);
    if (digits.empty() || !is_whole) return std::nullopt;
    digits.remove_prefix(std::min(digits.find_first_not_of('0'), digits.size()));
    return (is_negative && !digits.empty() ? "-" : "") + std::string(digits);
}

struct Difference {
    size_t number;
    std::string_view output;
    std::string_view expected;
};

std::optional<Difference> first_different_token(std::string_view output, std::string_view expected,
                                                const CompareRules& rules) {
    for (size_t number = 1;; ++number) {
        const std::string_view left = take_token(output);
        const std::string_view right = take_token(expected);
        if (left != right && !(has_tolerance(rules) && numbers_match(left, right, rules)))
            return {{number, left, right}};
        if (left.empty()) return std::nullopt;
    }
}

std::optional<Difference> first_different_line(std::string_view output, std::string_view expected,
                                               const CompareRules& rules) {
    output = trim_end(output);
    expected = trim_end(expected);
    for (size_t number = 1; !output.empty() || !expected.empty(); ++number) {
        const std::string_view left = take_line(output);
        const std::string_view right = take_line(expected);
        if (left != right && (!has_tolerance(rules) || first_different_token(left, right, rules)))
            return {{number, left, right}};
    }
    return std::nullopt;
}

size_t common_size(std::string_view output, std::string_view expected) {
    return static_cast<size_t>(std::ranges::mismatch(output, expected).in1 - output.begin());
}

std::optional<Difference> first_different_byte(std::string_view output, std::string_view expected) {
    if (output == expected) return std::nullopt;
    return {{common_size(output, expected) + 1, output, expected}};
}

std::optional<std::string> find_difference(std::string_view output, std::string_view expected,
                                           const CompareRules& rules) {
    const auto describe = [](const char* unit, const std::optional<Difference>& found) -> std::optional<std::string> {
        if (!found) return std::nullopt;
        const size_t position = common_size(found->output, found->expected);
        const auto show = [&](std::string_view text) {
            return text.empty() ? "nothing" : quote(cut_short(text, position));
        };
        return std::string("The output differs at ") + unit + " " + std::to_string(found->number) + ": expected " +
               show(found->expected) + ", got " + show(found->output) + ".";
    };
    switch (rules.mode) {
        case Mode::Exact: return describe("byte", first_different_byte(output, expected));
        case Mode::Tokens: return describe("token", first_different_token(output, expected, rules));
        case Mode::Lines: break;
    }
    return describe("line", first_different_line(output, expected, rules));
}

}  // namespace

std::string fold_case(std::string_view text) {
    size_t size = 0;
    const std::unique_ptr<uint8_t, decltype(&std::free)> folded(
        u8_casefold(reinterpret_cast<const uint8_t*>(text.data()), text.size(), nullptr, nullptr, nullptr, &size),
        std::free);
    if (folded == nullptr) throw std::bad_alloc();
    return {reinterpret_cast<const char*>(folded.get()), size};
}

bool numbers_match(std::string_view actual, std::string_view expected, const CompareRules& rules) {
    const double absolute = rules.absolute_tolerance.value_or(0);
    const double relative = rules.relative_tolerance.value_or(0);
    const std::optional<std::string> whole_actual = whole_digits(actual);
    const std::optional<std::string> whole_expected = whole_digits(expected);
    const std::optional<double> left = to_number(actual);
    const std::optional<double> right = to_number(expected);
    const double allowed = right && std::isfinite(*right) ? std::max(absolute, relative * std::abs(*right)) : 0;
    // Long integers that differ may round to the same double.
    if (whole_actual && whole_expected && allowed < 1) return whole_actual == whole_expected;
    return left && right && (*left == *right || std::abs(*left - *right) <= allowed);
}

std::optional<std::string> compare_output(std::string_view output, std::string_view expected,
                                          const CompareRules& rules) {
    if (rules.ignores_case) return find_difference(fold_case(output), fold_case(expected), rules);
    return find_difference(output, expected, rules);
}

}  // namespace fathom
