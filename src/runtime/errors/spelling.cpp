// See spelling.h. The costs and bounds are CPython's, so that the same name is suggested.
#include "runtime/errors/spelling.h"

#include <algorithm>

#include "runtime/text/str.h"

namespace fathom {
namespace {

constexpr size_t kLongestDifference = 40;
constexpr size_t kEditCost = 2;
constexpr size_t kCaseCost = 1;

size_t replacement_cost(char left, char right) {
    const auto lower = [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; };
    return left == right ? 0 : lower(left) == lower(right) ? kCaseCost : kEditCost;
}

// Levenshtein's distance, or SIZE_MAX if the names differ over too long a stretch.
size_t edit_distance(std::string_view left, std::string_view right) {
    while (!left.empty() && right.starts_with(left.front())) left.remove_prefix(1), right.remove_prefix(1);
    while (!left.empty() && right.ends_with(left.back())) left.remove_suffix(1), right.remove_suffix(1);
    if (left.empty() || right.empty()) return (left.size() + right.size()) * kEditCost;
    if (std::max(left.size(), right.size()) > kLongestDifference) return SIZE_MAX;
    size_t row[kLongestDifference + 1];
    for (size_t column = 0; column <= right.size(); ++column) row[column] = column * kEditCost;
    for (const char character : left) {
        size_t diagonal = row[0];
        row[0] += kEditCost;
        for (size_t column = 1; column <= right.size(); ++column) {
            const size_t replaced = diagonal + replacement_cost(character, right[column - 1]);
            diagonal = row[column];
            row[column] = std::min(replaced, std::min(row[column], row[column - 1]) + kEditCost);
        }
    }
    return row[right.size()];
}

}  // namespace

NearestName::NearestName(Vm& vm, const Str& wanted) : vm_(vm), wanted_(to_utf8(vm, wanted)) {}

void NearestName::consider(std::string_view candidate) {
    if (++count_ >= kTooManyNames || candidate == wanted_) return;
    vm_.poll_bytes(candidate.size());
    const size_t distance = edit_distance(wanted_, candidate);
    // No more than a third of the characters may need to change.
    if (distance >= distance_ || distance > (wanted_.size() + candidate.size() + 3) * kEditCost / 6) return;
    nearest_ = Str::from_utf8(vm_, candidate);
    distance_ = distance;
}

void NearestName::consider_all(Values candidates) {
    for (const Value candidate : candidates) {
        vm_.poll();
        if (candidate.is<Str>()) consider(to_utf8(vm_, candidate.as<Str>()));
    }
}

Str* nearest_name(Vm& vm, const Str& name, Values candidates) {
    NearestName nearest(vm, name);
    nearest.consider_all(candidates);
    return nearest.result();
}

}  // namespace fathom
