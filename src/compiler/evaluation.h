// Operators applied to literals at compile time. Each gives null where the work is better left to run time: if it
// would raise, if its result would be large, or if it is rare.
#pragma once

#include "syntax/ast.h"

namespace fathom::compiler {

const syntax::Datum* boolean_datum(bool value);
bool truth_of(const syntax::Datum& datum);
const syntax::Datum* evaluate_unary(Arena& arena, syntax::Prefix prefix, const syntax::Datum& operand);
const syntax::Datum* evaluate_binary(Arena& arena, syntax::Infix infix, const syntax::Datum& left,
                                     const syntax::Datum& right);

}  // namespace fathom::compiler
