// Counts of results, for the progress line and the summary.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "records/json.h"

namespace fathom {

// How often each name came up. The names are the input's, so only the first few are kept.
class NameCounts {
public:
    void add(std::string name);
    bool empty() const { return counts_.empty(); }
    // "numpy (3), pandas (1)"
    std::string describe() const;

private:
    std::map<std::string, size_t> counts_;
    size_t others_ = 0;
};

class Tally {
public:
    void add(const std::vector<Json::Member>& result);
    size_t total() const { return total_; }
    // "12 jobs: ok (11), time_limit (1); 9 of 12 passed"
    std::string describe() const;
    // A sentence, or nothing.
    std::string describe_missing_modules(bool has_cpython) const;
    size_t unsupported_count() const { return unsupported_count_; }

private:
    size_t total_ = 0;
    size_t judged_ = 0;
    size_t passed_ = 0;
    size_t lacking_ = 0;
    size_t unsupported_count_ = 0;
    size_t cpython_count_ = 0;
    NameCounts statuses_;
    NameCounts missing_modules_;
};

}  // namespace fathom
