// See batch_job.h. At the top of a job, unknown keys are the caller's business. Further in, they are mistakes that
// would change a verdict in silence, and are refused.
#include "judging/batch_job.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <filesystem>

#include "judging/read_tests.h"
#include "machine/errors.h"
#include "records/file_contents.h"
#include "records/quantities.h"
#include "sandbox/profiled_run.h"

namespace fathom {
namespace {

using Kind = Json::Kind;

// Output is held in memory on both sides.
constexpr uint64_t kLargestOutput = uint64_t{1} << 30;

// Many writers give every number a fraction or an exponent.
uint64_t parse_whole_number(const std::string& text) {
    char* end = nullptr;
    const double number = std::strtod(text.c_str(), &end);
    const bool is_exact =
        *end == '\0' && number >= 0 && number <= 0x1p53 && number == static_cast<double>(static_cast<uint64_t>(number));
    return is_exact && text.find_first_of(".eE") != std::string::npos ? static_cast<uint64_t>(number)
                                                                      : parse_count(text);
}

uint64_t parse_levels(const std::string& text) {
    return parse_recursion_limit(std::to_string(parse_whole_number(text)));
}

std::optional<uint64_t> read_quantity(Fields& fields, const char* key, uint64_t (*parse)(const std::string&)) {
    const Json value = fields.any(key);
    if (value.is_null()) return std::nullopt;
    try {
        return parse_limit(value.kind() == Kind::String ? value.string() : std::string(value.text()), parse);
    } catch (const BadValue& bad) {
        constexpr size_t kLongestShown = 40;
        fields.refuse(
            key, std::string("needs ") + bad.expected + ", not " + std::string(value.text().substr(0, kLongestShown)));
    }
}

void read_limits(Fields fields, BatchJob& batch_job) {
    Job& job = batch_job.request.job;
    Limits& limits = job.limits;
    limits.nanoseconds = read_quantity(fields, "time", parse_seconds).value_or(limits.nanoseconds);
    limits.steps = read_quantity(fields, "steps", parse_whole_number).value_or(limits.steps);
    limits.memory = read_quantity(fields, "memory", parse_size).value_or(limits.memory);
    limits.output = std::min(read_quantity(fields, "output", parse_size).value_or(limits.output), kLargestOutput);
    job.recursion_limit =
        std::min<uint64_t>(read_quantity(fields, "recursion", parse_levels).value_or(job.recursion_limit), INT_MAX);
    const uint64_t digits = read_quantity(fields, "int_digits", parse_whole_number).value_or(job.int_digits_limit);
    job.int_digits_limit = digits > INT_MAX ? 0 : digits;
    constexpr uint64_t kFewestDigits = 640;  // as for sys.set_int_max_str_digits()
    if (digits != 0 && digits < kFewestDigits) fields.refuse("int_digits", "must be 0, or at least 640");
    batch_job.request.trial.total_nanoseconds = read_quantity(fields, "total_time", parse_seconds).value_or(kUnlimited);
    fields.refuse_unread_keys("time, steps, memory, output, recursion, int_digits and total_time");
}

std::optional<double> read_tolerance(Fields& fields, const char* key) {
    const Json value = fields.of_kind(key, Kind::Number);
    if (value.is_null()) return std::nullopt;
    const double tolerance = std::strtod(std::string(value.text()).c_str(), nullptr);
    if (!(tolerance >= 0)) fields.refuse(key, "must not be negative");
    return tolerance;
}

CompareRules read_rules(Fields fields) {
    using enum CompareRules::Mode;
    const std::string mode = fields.string("mode").value_or("lines");
    if (mode != "exact" && mode != "lines" && mode != "tokens") fields.refuse("mode", "must be exact, lines or tokens");
    const CompareRules rules{mode == "exact"   ? Exact
                             : mode == "lines" ? Lines
                                               : Tokens,
                             fields.flag("ignore_case"), read_tolerance(fields, "abs_tol"),
                             read_tolerance(fields, "rel_tol")};
    if (rules.mode == Exact && (rules.absolute_tolerance || rules.relative_tolerance)) {
        fields.refuse("mode", "is exact, which allows no tolerance");
    }
    fields.refuse_unread_keys("mode, ignore_case, abs_tol and rel_tol");
    return rules;
}

void check_file_name(const Fields& fields, const char* key, const std::string& name, bool may_be_absolute = false) {
    constexpr size_t kLongestPath = 1024;
    const std::filesystem::path path(name);
    if ((path.is_absolute() && !may_be_absolute) || std::find(path.begin(), path.end(), "..") != path.end()) {
        fields.refuse(key, "has " + quote(name.substr(0, kLongestPath)) + ", which leaves the job's folder");
    }
    if (!path.has_filename() || path.filename() == "." || name.size() > kLongestPath ||
        name.find('\0') != std::string::npos) {
        fields.refuse(key, "has " + quote(name.substr(0, kLongestPath)) + ", which is not a file's name");
    }
}

void read_files(Fields& fields, Trial& trial, bool is_session) {
    for (const auto& [name, value, quoted_name] : fields.of_kind("files", Kind::Object).members()) {
        check_file_name(fields, "files", name, is_session);
        if (value.is_null()) continue;
        if (value.kind() != Kind::String && value.kind() != Kind::Object) {
            fields.refuse("files." + name, "must be a string, or {\"base64\": ...}");
        }
        trial.files.push_back({name, read_contents(value, "files." + name)});
    }
    trial.wanted_files = fields.strings("fetch_files");
    for (const std::string& name : trial.wanted_files) check_file_name(fields, "fetch_files", name);
}

void refuse_what_cpython_lacks(Fields& fields, const Job& job) {
    const auto refuse = [&](const char* key) { fields.refuse(key, "is not available on the cpython engine"); };
    if (job.limits.steps != kUnlimited) refuse("limits.steps");
    for (const char* key : {"write_limit", "dump_limit"}) {
        if (read_quantity(fields, key, parse_size).value_or(kUnlimited) != kUnlimited) refuse(key);
    }
}

}  // namespace

Request default_request(const BatchOptions& options) {
    Request request{options.setup.common, {}};
    request.job.limits.output = std::min(request.job.limits.output, kLargestOutput);
    request.trial.prelude = options.prelude;
    return request;
}

BatchJob read_job(Fields& fields, const BatchOptions& options, bool is_session) {
    BatchJob job;
    job.request = default_request(options);
    Trial& trial = job.request.trial;
    job.request.job.source = fields.required_string("code");
    trial.input = fields.string("stdin").value_or("");
    if (std::optional<std::string> prelude = fields.string("prelude")) trial.prelude = std::move(*prelude);
    if (const auto seed = read_quantity(fields, "seed", parse_whole_number)) job.request.job.seed = seed;
    if (std::optional<std::string> profile = fields.string("profile")) {
        if (!is_profile_name(*profile)) fields.refuse("profile", "must be " + list_profile_names());
        job.request.job.profile = std::move(*profile);
    }
    if (const std::optional<std::string> engine = fields.string("engine")) {
        if (engine != "fathom" && engine != "cpython") fields.refuse("engine", "must be fathom or cpython");
        job.request.job.engine = engine == "fathom" ? Engine::Fathom : Engine::CPython;
    }
    if (job.request.job.engine == Engine::CPython && options.python.empty()) {
        fields.refuse("engine", "is cpython, which needs --python");
    }
    read_files(fields, trial, is_session);
    if (const Json limits = fields.any("limits"); !limits.is_null()) read_limits(Fields(limits, "limits"), job);
    if (const Json rules = fields.any("compare"); !rules.is_null()) job.rules = read_rules(Fields(rules, "compare"));
    job.checker = fields.string("checker");
    job.stops_on_failure = fields.flag("stop_on_failure");
    read_tests(fields, job);
    return job;
}

SessionJob read_session_job(std::string_view json, const BatchOptions& options) {
    Fields fields(Json::parse(json));
    SessionJob job{read_job(fields, options, true).request, {}};
    if (job.request.job.engine == Engine::CPython) refuse_what_cpython_lacks(fields, job.request.job);
    job.request.job.profile.clear();
    SessionSettings& settings = job.settings;
    const auto read = [&](const char* key, uint64_t (*parse)(const std::string&), uint64_t& limit, uint64_t most) {
        limit = std::min(read_quantity(fields, key, parse).value_or(limit), most);
    };
    read("value_limit", parse_size, settings.value_limit, kLargestOutput);
    read("dump_limit", parse_size, settings.record_limit, kLargestOutput);
    read("call_limit", parse_whole_number, settings.call_limit, kUnlimited);
    read("wall_limit", parse_seconds, settings.wall_nanoseconds, kUnlimited);
    read("write_limit", parse_size, settings.write_limit, kUnlimited);
    settings.cuts_output = fields.flag("truncate_output");
    for (const auto& [key, access] : {std::pair("allow_read", Access::Read), std::pair("allow_write", Access::Write)}) {
        for (std::string& folder : fields.strings(key)) {
            if (std::error_code error; !std::filesystem::is_directory(folder, error))
                fields.refuse(key, "has " + quote(folder) + ", which is not a folder");
            job.own_grants.push_back({std::filesystem::absolute(folder), access});
        }
    }
    return job;
}

}  // namespace fathom
