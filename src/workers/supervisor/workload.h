// What the supervisor runs: something that turns each line of input into one line of results.
#pragma once

#include <string>
#include <vector>

#include "records/json.h"
#include "records/line_reader.h"
#include "workers/worker_process.h"

namespace fathom {

class Workload {
public:
    // Of all that decides a line's result, beside the line itself. It tells whose results a file holds.
    virtual uint64_t context_digest() const = 0;
    // Adds the members of the line's result, which must include "status". Many threads call it at once.
    virtual void process(const Line& line, TrialRunner& worker, JsonObject& result) = 0;
    // Sees each result once, and first those that stand from an earlier run. One thread calls it at a time.
    virtual void observe(const std::vector<Json::Member>& /*result*/) {}

protected:
    ~Workload() = default;
};

}  // namespace fathom
