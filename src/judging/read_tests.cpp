#include "judging/read_tests.h"

#include <algorithm>

namespace fathom {
namespace {

using Kind = Json::Kind;

constexpr const char* kCallKeys[] = {"args",     "args_literal",     "kwargs",     "kwargs_literal", "arg_types",
                                     "expected", "expected_literal", "result_arg", "result_type"};

void refuse_both(Fields& fields, const char* key, const char* other) {
    if (!fields.any(key).is_null() && !fields.any(other).is_null()) {
        fields.refuse(key, std::string("cannot go with '") + other + "'");
    }
}

void check_structure(const Fields& fields, const char* key, Json name) {
    if (name.is_null() || name.string() == "linked_list" || name.string() == "tree" || name.string() == "plain") return;
    fields.refuse(key, "may name only linked_list, tree and plain");
}

std::string text_unless_null(Json value) { return value.is_null() ? "" : std::string(value.text()); }

void read_call(Fields& fields, Test& test) {
    for (const auto& [literal, plain] : {std::pair("args_literal", "args"), std::pair("kwargs_literal", "kwargs"),
                                         std::pair("expected_literal", "expected")}) {
        refuse_both(fields, literal, plain);
    }
    test.arguments_literal = fields.string("args_literal");
    test.keywords_literal = fields.string("kwargs_literal");
    test.expected_literal = fields.string("expected_literal");
    Call& call = test.call;
    if (const Json list = fields.of_kind("args", Kind::Array); !list.is_null()) call.arguments.json = list.text();
    if (const Json object = fields.of_kind("kwargs", Kind::Object); !object.is_null())
        call.keywords.json = object.text();
    // Here null is a value: None.
    if (fields.has("expected")) test.expected_value = ValueText{std::string(fields.any("expected").text())};

    const Json types = fields.of_kind("arg_types", Kind::Array);
    for (const Json type : types.items()) check_structure(fields, "arg_types", type);
    call.argument_types = text_unless_null(types);
    check_structure(fields, "result_type", fields.any("result_type"));
    call.result_type = text_unless_null(fields.any("result_type"));

    const Json argument = fields.any("result_arg");
    call.result_argument = text_unless_null(argument);
    const bool is_index = call.result_argument.find_first_not_of("0123456789") == std::string::npos;
    if (!is_index && argument.kind() != Kind::String) {
        fields.refuse("result_arg", "must be an argument's index, or a keyword's name");
    }
    if (is_index && !argument.is_null() && !test.arguments_literal &&
        std::strtoull(call.result_argument.c_str(), nullptr, 10) >= fields.any("args").items().size()) {
        fields.refuse("result_arg", "is past the last argument");
    }
}

std::vector<std::string> read_entry_points(Fields& fields) {
    const Json names = fields.any("entry_point");
    return names.kind() == Kind::String ? std::vector{names.string()} : fields.strings("entry_point");
}

void read_code(Fields& fields, const std::vector<std::string>& entry_points, Test& test) {
    refuse_both(fields, "unittest", "code");
    if (std::optional<std::string> cases = fields.string("unittest")) {
        test.code = {.source = std::move(*cases), .is_unittest = true};
    } else if (std::optional<std::string> code = fields.string("code")) {
        test.code = {.source = std::move(*code), .test_module_name = "__main__", .may_run_as_main = true};
    }
    const std::vector<std::string> own_entry_points = read_entry_points(fields);
    if (test.code) test.code->entry_points = own_entry_points.empty() ? entry_points : own_entry_points;
}

Test read_test(Fields fields, const BatchJob& job, const std::vector<std::string>& entry_points) {
    Test test;
    test.input = fields.string("stdin");
    test.expected_output = fields.string("expected_stdout");
    test.call.function = fields.string("call").value_or("");
    read_code(fields, entry_points, test);
    fields.any("id");
    fields.any("meta");
    const bool has_call_keys =
        std::ranges::count_if(kCallKeys, [&](const char* key) { return !fields.any(key).is_null(); }) != 0;
    fields.refuse_unread_keys(
        "stdin, expected_stdout, code, unittest, entry_point, call, args, kwargs, expected, those three with _literal, "
        "arg_types, result_type, result_arg, id and meta");

    if (!test.call.function.empty()) {
        refuse_both(fields, "code", "call");
        refuse_both(fields, "unittest", "call");
        read_call(fields, test);
    } else if (has_call_keys) {
        fields.refuse("call", "is missing, though the test has arguments or an expected value");
    }
    const bool expects =
        test.expected_output || test.code || test.expected_value || test.expected_literal || job.checker;
    for (const char* key : {"expected_stdout", "code", "unittest"}) {
        if (!expects && fields.has(key)) fields.refuse(key, "is null, so any program would pass");
    }
    if (job.shares_process && test.call.function.empty())
        fields.refuse("call", "is missing, but the job has same_process");
    if (job.shares_process && test.input) fields.refuse("stdin", "cannot go with same_process; put it in the job");
    return test;
}

}  // namespace

void read_tests(Fields& fields, BatchJob& job) {
    std::optional<std::string> expected_output = fields.string("expected_stdout");
    const std::vector<std::string> entry_points = read_entry_points(fields);
    job.shares_process = fields.flag("same_process");
    const Json tests = fields.of_kind("tests", Kind::Array);
    job.lists_tests = !tests.is_null();
    if (!job.lists_tests) {
        job.tests.emplace_back().expected_output = std::move(expected_output);
        return;
    }
    if (expected_output) fields.refuse("expected_stdout", "cannot go with 'tests'; put it in a test");
    for (const Json test : tests.items()) {
        job.tests.push_back(
            read_test(Fields(test, "tests[" + std::to_string(job.tests.size()) + "]"), job, entry_points));
    }
    if (job.tests.empty()) fields.refuse("tests", "is empty, so any program would pass");
}

}  // namespace fathom
