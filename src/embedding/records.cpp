// See records.h.
#include "embedding/records.h"

#include <gmp.h>

#include <charconv>
#include <cmath>
#include <filesystem>

#include "judging/batch_job.h"
#include "machine/errors.h"
#include "records/file_contents.h"

namespace fathom::v1 {
namespace {

std::string name_of(Engine engine) { return engine == Engine::CPython ? "cpython" : "fathom"; }

// In the order of Status.
constexpr const char* kStatusNames[] = {
    "ok",           "exit",         "exception",      "time_limit",  "step_limit",
    "memory_limit", "output_limit", "call_limit",     "would_crash", "interrupted",
    "skipped",      "invalid_job",  "internal_error", "crashed",     "paused",
};

// ---- Writing

// A struct's members, of which those that are not set are left out.
class Members {
public:
    template <class T>
    Members& add(std::string_view key, const std::optional<T>& field) {
        return field ? add(key, *field) : *this;
    }
    Members& add(std::string_view key, const std::string& text) { return add_json(key, quote(text)); }
    Members& add(std::string_view key, bool flag) { return add_json(key, flag ? "true" : "false"); }
    Members& add(std::string_view key, uint64_t number) { return add_json(key, std::to_string(number)); }
    Members& add(std::string_view key, double number) {
        if (!std::isfinite(number)) return add_json(key, number > 0 ? "Infinity" : "NaN");
        char digits[32];
        return add_json(key, std::string(digits, std::to_chars(digits, std::end(digits), number).ptr));
    }
    Members& add_json(std::string_view key, const std::string& json) {
        object_.add_json(key, json);
        return *this;
    }
    std::string finish() { return object_.finish(); }

private:
    JsonObject object_;
};

std::string describe_limits(const Limits& limits) {
    Members record;
    record.add("time", limits.seconds).add("steps", limits.steps).add("memory", limits.memory);
    record.add("output", limits.output).add("recursion", limits.recursion).add("int_digits", limits.int_digits);
    return record.add("total_time", limits.total_seconds).finish();
}

std::string describe_files(const Files& files) {
    Members record;
    for (const auto& [name, contents] : files) record.add_json(name, describe_contents(contents));
    return record.finish();
}

std::string describe_test(const Test& test) {
    Members record;
    record.add("stdin", test.input).add("expected_stdout", test.expected_stdout).add("code", test.code);
    record.add("call", test.call).add("args_literal", test.args_literal).add("expected_literal", test.expected_literal);
    record.add("unittest", test.unittest).add("kwargs_literal", test.kwargs_literal);
    record.add("result_type", test.result_type).add("result_arg", test.result_arg);
    if (!test.arg_types.empty()) record.add_json("arg_types", json_array(test.arg_types, quote));
    for (const auto& [key, json] :
         {std::pair("args", &test.args), std::pair("kwargs", &test.kwargs), std::pair("expected", &test.expected)}) {
        try {
            if (*json) record.add_json(key, std::string(Json::parse(**json).text()));
        } catch (const BadRecord& error) {
            throw Error(std::string("a test's '") + key + "' is " + error.what());
        }
    }
    return record.finish();
}

std::string describe_comparison(const Comparison& rules) {
    constexpr const char* kModes[] = {"exact", "lines", "tokens"};
    Members record;
    record.add("mode", std::string(kModes[static_cast<size_t>(rules.mode)])).add("ignore_case", rules.ignore_case);
    return record.add("abs_tol", rules.abs_tol).add("rel_tol", rules.rel_tol).finish();
}

std::string grant(fathom::Job& job, const std::string& folder, Access access) {
    std::error_code error;
    const std::filesystem::path resolved = std::filesystem::canonical(folder, error);
    if (error || !is_directory(resolved, error)) throw Error("'" + folder + "' is not a folder");
    job.grants.push_back({std::filesystem::absolute(folder), access});
    return resolved;
}

// ---- Reading

template <class Number>
Number read_number(Json json) {
    Number number = 0;
    std::from_chars(json.text().begin(), json.text().end(), number);
    return number;
}

Value read_integer(std::string_view digits) {
    int64_t small = 0;
    if (std::from_chars(digits.begin(), digits.end(), small).ec == std::errc()) return small;
    mpz_t number;
    mpz_init_set_str(number, std::string(digits).c_str(), 10);
    std::string hexadecimal(mpz_sizeinbase(number, 16) + 2, '\0');
    hexadecimal.resize(std::strlen(mpz_get_str(hexadecimal.data(), 16, number)));
    mpz_clear(number);
    return BigInteger{std::move(hexadecimal)};
}

Value read_value(Json json) {
    switch (json.kind()) {
        case Json::Kind::Null: return None{};
        case Json::Kind::Boolean: return json.is_true();
        case Json::Kind::String: return json.string();
        case Json::Kind::Number:
            if (json.text().find_first_of(".eE") == std::string_view::npos) return read_integer(json.text());
            return read_number<double>(json);
        case Json::Kind::Array: {
            List list;
            for (const Json item : json.items()) list.push_back(read_value(item));
            return list;
        }
        case Json::Kind::Object: break;
    }
    Dict dict;
    for (const Json::Member& member : json.members()) dict.emplace_back(member.key, read_value(member.value));
    return dict;
}

Result read_result(Json json) {
    Fields fields(json);
    const auto text = [&](const char* key) { return fields.any(key).string(); };
    const auto count = [&](const char* key) { return read_number<uint64_t>(fields.any(key)); };
    Result result;
    result.status = find_status(text("status")).value_or(Status::InternalError);
    result.exit_code = read_number<int>(fields.any("exit_code"));
    result.output = text("stdout");
    result.error_output = text("stderr");
    result.value = read_value(fields.any("value"));
    if (fields.has("exception")) {
        Fields raised(fields.any("exception"));
        result.exception = {raised.any("type").string(), raised.any("message").string(),
                            read_number<uint64_t>(raised.any("line"))};
    }
    result.detail = text("detail");
    result.missing_module = text("missing_module");
    result.unsupported = text("unsupported");
    result.engine = text("engine") == "cpython" ? Engine::CPython : Engine::Fathom;
    result.suspect = text("suspect");
    for (const Json each : fields.any("cases").items()) {
        Fields row(each);
        result.cases.push_back(
            {row.any("name").string(), row.any("class").string(), row.flag("passed"), row.any("detail").string()});
    }
    result.truncated = fields.flag("truncated");
    result.steps = count("steps");
    result.cpu_seconds = read_number<double>(fields.any("cpu_seconds"));
    result.peak_memory = count("peak_memory");
    result.max_depth = count("max_depth");
    result.id = text("id");
    if (fields.has("passed")) result.passed = fields.flag("passed");
    for (const Json test : fields.any("tests").items()) result.tests.push_back(read_result(test));
    result.tests_passed = count("tests_passed");
    result.tests_total = count("tests_total");
    for (const Json::Member& file : fields.any("files").members()) {
        if (!file.value.is_null()) result.files[file.key] = read_contents(file.value, file.key);
    }
    result.line = count("line");
    result.profile = text("profile");
    result.crash = text("crash");
    result.cause = text("cause");
    result.uncertain = fields.flag("uncertain");
    result.model = fields.flag("model");
    return result;
}

}  // namespace

const char* to_string(Status status) { return kStatusNames[static_cast<size_t>(status)]; }

std::optional<Status> find_status(std::string_view name) {
    for (size_t index = 0; index < std::size(kStatusNames); ++index) {
        if (name == kStatusNames[index]) return static_cast<Status>(index);
    }
    return std::nullopt;
}

std::string to_json(const Job& job) {
    Members record;
    record.add("id", job.id).add("code", job.code).add("stdin", job.input).add("expected_stdout", job.expected_stdout);
    record.add("checker", job.checker).add("stop_on_failure", job.stop_on_failure).add("prelude", job.prelude);
    record.add("seed", job.seed).add("profile", job.profile).add_json("limits", describe_limits(job.limits));
    record.add_json("compare", describe_comparison(job.compare)).add_json("files", describe_files(job.files));
    record.add_json("fetch_files", json_array(job.fetch_files, quote));
    record.add_json("entry_point", json_array(job.entry_point, quote)).add("same_process", job.same_process);
    if (job.engine) record.add("engine", name_of(*job.engine));
    if (!job.tests.empty()) record.add_json("tests", json_array(job.tests, describe_test));
    return record.finish();
}

std::string to_json(const SessionOptions& options) {
    Members record;
    record.add("code", std::string()).add("prelude", options.prelude).add("seed", options.seed);
    record.add_json("limits", describe_limits(options.limits)).add_json("files", describe_files(options.files));
    record.add("call_limit", options.call_limit).add("wall_limit", options.wall_seconds);
    record.add("write_limit", options.write_limit).add("dump_limit", options.dump_limit);
    if (options.engine) record.add("engine", name_of(*options.engine));
    record.add_json("allow_read", json_array(options.allow_read, quote));
    record.add_json("allow_write", json_array(options.allow_write, quote));
    return record.add("value_limit", options.value_limit).add("truncate_output", options.truncate_output).finish();
}

BatchOptions to_batch_options(const Environment& environment) {
    BatchOptions options;
    fathom::Job& job = options.setup.common;
    job.limits = kBatchLimits;
    if (environment.limits.total_seconds) throw Error("total_seconds can be set only for a job");
    try {
        const SessionOptions defaults{.limits = environment.limits, .seed = environment.seed};
        job = read_session_job(to_json(defaults), options).request.job;
    } catch (const BadRecord& error) {
        throw Error(error.what());
    }
    job.jit.is_enabled = environment.jit;
    options.prelude = environment.prelude;
    for (const std::string& folder : environment.allow_read) grant(job, folder, Access::Read);
    for (const std::string& folder : environment.allow_write) grant(job, folder, Access::Write);
    for (const std::string& folder : environment.path) job.import_paths.push_back(grant(job, folder, Access::Read));
    for (const auto& [name, value] : environment.variables)
        job.environment.emplace_back(name).append("=").append(value);
    return options;
}

Result parse_result(std::string_view json) { return read_result(Json::parse(json)); }

}  // namespace fathom::v1
