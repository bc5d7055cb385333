// Text to a syntax tree.
#pragma once

#include <string_view>

#include "base/result.h"
#include "syntax/ast.h"
#include "syntax/diagnostics.h"
#include "syntax/options.h"

namespace fathom::syntax {

// The tree may be deeper than `options.max_depth`: a chain such as `x + x + ...` is parsed without recursion.
Result<Tree> parse(Arena& arena, std::string_view utf8, const CompileOptions& options, Diagnostics& diagnostics);

inline constexpr Diagnostic kTooDeep = {Diagnostic::Kind::Recursion,
                                        "maximum recursion depth exceeded during compilation"};

// How the stages after the parser report a place. Unlike the parser, they count bytes.
inline Diagnostic diagnostic_at(const Range& range, std::string_view message,
                                Diagnostic::Kind kind = Diagnostic::Kind::Syntax) {
    const auto from_one = [](int32_t column) { return column == INT32_MAX ? column : column + 1; };
    return {kind, message, range.line, from_one(range.column), range.end_line, from_one(range.end_column)};
}

}  // namespace fathom::syntax
