// The constants of one unit. Each is stored once, but 1, 1.0 and True are three, as are 0.0 and -0.0 two.
#pragma once

#include <span>

#include "base/scratch.h"
#include "bytecode/unit.h"
#include "syntax/ast.h"
#include "syntax/index_table.h"

namespace fathom::compiler {

class ConstantPool {
public:
    explicit ConstantPool(Arena& arena) : arena_(arena), constants_(arena.budget()), index_(arena) {}

    int32_t add(const syntax::Datum& datum);
    int32_t add_none() { return add(Constant{}); }
    int32_t add_integer(int64_t value) { return add(Constant{ConstantKind::Integer, value}); }
    int32_t add_string(std::string_view text) { return add(Constant{.kind = ConstantKind::String, .text = text}); }
    int32_t add_name(syntax::Identifier name);
    int32_t add_names(std::span<const syntax::Identifier> names);  // as a tuple of strings

    std::span<const Constant> constants() const { return constants_; }
    // A copy, in the arena.
    std::span<const Constant> finish() const;

private:
    int32_t add(const Constant& constant);
    int32_t append(const Constant& constant, uint64_t hash);

    Arena& arena_;
    ScratchVector<Constant> constants_;
    syntax::IndexTable index_;
};

}  // namespace fathom::compiler
