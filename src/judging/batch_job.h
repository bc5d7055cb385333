// A job of a batch, as read from its line. docs/batch.md describes each key.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judging/calls.h"
#include "judging/code_test.h"
#include "records/fields.h"
#include "workers/supervisor/supervisor.h"

namespace fathom {

struct Test {
    std::optional<std::string> input;  // the job's, if it has none
    std::optional<std::string> expected_output;
    std::optional<CodeTest> code;
    Call call;  // unless its function is empty
    std::optional<ValueText> expected_value;
    // Python literals, which a child turns into the two above.
    std::optional<std::string> arguments_literal;
    std::optional<std::string> keywords_literal;
    std::optional<std::string> expected_literal;
};

struct BatchJob {
    Request request;  // what all its tests share
    // A job without "tests" has one here all the same.
    std::vector<Test> tests;
    bool lists_tests = false;
    CompareRules rules;
    std::optional<std::string> checker;
    bool shares_process = false;
    bool stops_on_failure = false;
};

// What a job that says nothing gets.
Request default_request(const BatchOptions& options);
// Throws BadRecord.
BatchJob read_job(Fields& fields, const BatchOptions& options, bool is_session = false);

struct SessionJob {
    Request request;
    SessionSettings settings;
    std::vector<Grant> own_grants = {};  // beside the pool's
};

// A job without tests, which may also have the options that only a session has. Throws BadRecord.
SessionJob read_session_job(std::string_view json, const BatchOptions& options);

}  // namespace fathom
