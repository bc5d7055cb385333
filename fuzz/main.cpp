// libFuzzer's entry points. `--target=NAME` picks the target; libFuzzer ignores options that begin with two dashes.
#include <cstdio>
#include <cstdlib>
#include <span>

#include "targets.h"

namespace fathom::fuzz {
namespace {

// Generous, because the sanitizers slow each slice of steps down many times.
constexpr uint64_t kLongestOverrun = 2'000'000'000;

void (*chosen_target)(std::string_view) = nullptr;

}  // namespace

void report(std::string_view finding) {
    std::fprintf(stderr, "Finding: %.*s\n", static_cast<int>(finding.size()), finding.data());
    std::abort();
}

void check_time(const Limits& limits, uint64_t nanoseconds) {
    if (nanoseconds > limits.nanoseconds + kLongestOverrun) report("the run went on long after its time limit");
}

void check_ending(const Budget& budget, Stop stop) {
    if (stop == Stop::InternalError) report(budget.internal_error_text());
    check_time(budget.limits(), budget.cpu_nanoseconds());
}

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    for (const std::string_view argument : std::span(*arguments, *count)) {
        if (argument == "--target=parser") chosen_target = fuzz_parser;
        if (argument == "--target=program") chosen_target = fuzz_program;
        if (argument == "--target=formats") chosen_target = fuzz_formats;
    }
    if (chosen_target != nullptr) return std::freopen("/dev/null", "r", stdin) == nullptr;
    std::fputs("usage: fuzzer --target=parser|program|formats [libFuzzer's options] [FOLDER or FILE]...\n", stderr);
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) {
    chosen_target({data, size});
    return 0;
}

}  // namespace fathom::fuzz
