// Any bytes give either a diagnostic or bytecode that the interpreter can take on trust.
#include "compiler/compiler.h"
#include "targets.h"
#include "unit/bytecode_verifier.h"

namespace fathom::fuzz {
namespace {

constexpr Limits kLimits{.nanoseconds = 1'000'000'000, .memory = size_t{256} << 20};

Status compile_and_verify(Arena& arena, std::string_view bytes, Diagnostics& diagnostics) {
    const SourceText source = TRY(decode_source(arena, bytes, "", diagnostics));
    if (!source.encoding.empty()) return {};
    for (const CompileMode mode : {CompileMode::Exec, CompileMode::Eval, CompileMode::Single}) {
        Diagnostics mode_diagnostics(arena);
        const Result<const Unit*> unit = compile_source(arena, source.text, {.mode = mode}, mode_diagnostics);
        if (unit.raised()) {
            if (mode_diagnostics.error.message.empty()) report("the compiler failed without a message");
        } else if (const std::string problem = BytecodeVerifier::verify(*unit.value()); !problem.empty()) {
            report(problem);
        }
    }
    return {};
}

}  // namespace

void fuzz_parser(std::string_view input) {
    Budget budget(kLimits);
    const Stop stop = budget.run([&] {
        Arena arena(budget);
        Diagnostics diagnostics(arena);
        static_cast<void>(compile_and_verify(arena, input, diagnostics));
    });
    check_ending(budget, stop);
    if (stop != Stop::None) report("a short source took more time or memory than a linear compiler needs");
}

}  // namespace fathom::fuzz
