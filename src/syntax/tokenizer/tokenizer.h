// Text to tokens: https://docs.python.org/3.15/reference/lexical_analysis.html
//
// The whole text is tokenized before it is parsed. A mistake ends the tokens with an Error, and the parser decides
// whether that, or an earlier mistake of grammar, is the one to report.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/scratch.h"
#include "syntax/diagnostics.h"
#include "syntax/options.h"
#include "syntax/tokenizer/token.h"

namespace fathom::syntax {

// Source whose lines end in "\n" alone.
struct Script {
    std::string_view text;

    // With its "\n", if it has one. Empty if there is no such line.
    std::string_view line(int32_t number) const;
};

Script prepare_script(Arena& arena, std::string_view utf8, CompileMode mode);

struct TokenList {
    explicit TokenList(Budget& budget) : tokens(budget), type_ignores(budget) {}

    ScratchVector<Token> tokens;        // the last is End or Error
    ScratchVector<Token> type_ignores;  // each holds what follows `# type: ignore`
    // For the `tokenize` module: keeps comments and line breaks, and accepts odd names, numbers and brackets.
    bool is_lenient = false;
    Diagnostic error;
    // A malformed token or bracket is reported even if the grammar was broken before it. Bad layout is not.
    bool error_comes_first = false;
    // The innermost bracket that was open at the Error, if any.
    const Token* open_bracket = nullptr;
};

void tokenize(Arena& arena, const Script& script, const CompileOptions& options, Diagnostics& diagnostics,
              TokenList& list);

}  // namespace fathom::syntax
