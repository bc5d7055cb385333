// See tally.h.
#include "workers/supervisor/tally.h"

#include <algorithm>

namespace fathom {

void NameCounts::add(std::string name) {
    constexpr size_t kMostNames = 40;
    constexpr size_t kLongestName = 60;
    name.resize(std::min(name.size(), kLongestName));
    // A program chooses some of these, and must not send commands to the terminal.
    std::replace_if(
        name.begin(), name.end(), [](unsigned char byte) { return byte < ' ' || byte > '~'; }, '?');
    ++(counts_.size() < kMostNames || counts_.contains(name) ? counts_[name] : others_);
}

std::string NameCounts::describe() const {
    std::vector<std::pair<std::string, size_t>> sorted(counts_.begin(), counts_.end());
    std::stable_sort(sorted.begin(), sorted.end(), [](auto& left, auto& right) { return left.second > right.second; });
    if (others_ != 0) sorted.emplace_back("others", others_);
    std::string text;
    for (const auto& [name, count] : sorted) {
        text.append(text.empty() ? "" : ", ").append(name).append(" (").append(std::to_string(count)).append(")");
    }
    return text;
}

void Tally::add(const std::vector<Json::Member>& result) {
    ++total_;
    for (const auto& [key, value, quoted_key] : result) {
        if (key == "status") {
            statuses_.add(value.string());
        } else if (key == "passed") {
            ++judged_;
            passed_ += value.is_true() ? 1 : 0;
        } else if (key == "unsupported") {
            ++unsupported_count_;
        } else if (key == "engine") {
            cpython_count_ += value.string() == "cpython" ? 1 : 0;
        } else if (key == "missing_module") {
            ++lacking_;
            missing_modules_.add(value.string());
        }
    }
}

std::string Tally::describe() const {
    std::string text = std::to_string(total_) + (total_ == 1 ? " job" : " jobs");
    if (total_ != 0) text += ": " + statuses_.describe();
    if (judged_ != 0) text += "; " + std::to_string(passed_) + " of " + std::to_string(judged_) + " passed";
    if (cpython_count_ != 0) text += "; " + std::to_string(cpython_count_) + " on CPython";
    return text;
}

std::string Tally::describe_missing_modules(bool has_cpython) const {
    if (lacking_ == 0) return {};
    return std::to_string(lacking_) + " needed a module that " + (has_cpython ? "is missing: " : "Fathom lacks: ") +
           missing_modules_.describe();
}

}  // namespace fathom
