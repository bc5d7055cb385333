// Future statements: https://docs.python.org/3.15/reference/simple_stmts.html#future-statements
#pragma once

#include <cstdint>

#include "bytecode/unit.h"
#include "syntax/ast.h"
#include "syntax/diagnostics.h"

namespace fathom::compiler {

struct Futures {
    uint32_t flags = 0;
    const syntax::Statement* last = nullptr;  // of those that open the module

    bool includes(const syntax::Statement& statement) const {
        if (last == nullptr) return false;
        return std::pair(statement.range.line, statement.range.column) <=
               std::pair(last->range.line, last->range.column);
    }
    bool postpones_annotations() const { return (flags & kFutureAnnotations) != 0; }
};

bool is_future_statement(const syntax::Statement& statement);
Result<Futures> read_futures(Arena& arena, const syntax::Root& root, Diagnostics& diagnostics);

}  // namespace fathom::compiler
