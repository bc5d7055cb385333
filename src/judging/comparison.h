// Whether an output, or a returned value, is what was expected. It runs in the supervisor, out of the program's reach.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "json/tagged_form.h"
#include "records/json.h"

namespace fathom {

struct CompareRules {
    enum class Mode : uint8_t { Exact, Lines, Tokens };

    Mode mode = Mode::Lines;
    bool ignores_case = false;
    // With either, numbers are compared by value.
    std::optional<double> absolute_tolerance;
    std::optional<double> relative_tolerance;
};

// Nothing if they match, and otherwise a sentence.
std::optional<std::string> compare_output(std::string_view output, std::string_view expected,
                                          const CompareRules& rules);

// A Python value: plain JSON, or in the form of json/tagged_form.h.
struct ValueText {
    std::string json;
    bool is_tagged = false;
};

// As Python's `==`, but tuples count as lists if `expected` is plain. Both throw BadRecord if `returned` is no value.
bool matches_value(Json returned, const ValueText& expected, const CompareRules& rules);
// Without spaces, as untagged() writes.
std::string compacted(Json plain);
// The nearest plain JSON.
std::string untagged(Json returned, bool is_in_key = false);

// For the two above: whether two numbers in decimal are equal, or within the tolerance.
bool numbers_match(std::string_view actual, std::string_view expected, const CompareRules& rules);
std::string fold_case(std::string_view text);

}  // namespace fathom
