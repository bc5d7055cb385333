// The one description of the syntax tree. The structs (ast.h), their reflection (reflection.h) and the classes of the
// `_ast` module all follow from it. Nodes and fields are Python's: https://docs.python.org/3.15/library/ast.html
#pragma once

// clang-format off

// X(type, its name in Python, whether its nodes have a place in the source)
#define FATHOM_NODE_TYPES(X)                                                                                           \
    X(Root,          "mod",           false)                                                                           \
    X(Statement,     "stmt",          true)                                                                            \
    X(Expression,    "expr",          true)                                                                            \
    X(Pattern,       "pattern",       true)                                                                            \
    X(ExceptHandler, "excepthandler", true)                                                                            \
    X(TypeIgnore,    "type_ignore",   false)                                                                           \
    X(TypeParameter, "type_param",    true)                                                                            \
    X(ForClause,     "comprehension", false)                                                                           \
    X(Parameters,    "arguments",     false)                                                                           \
    X(Parameter,     "arg",           true)                                                                            \
    X(Keyword,       "keyword",       true)                                                                            \
    X(Alias,         "alias",         true)                                                                            \
    X(WithItem,      "withitem",      false)                                                                           \
    X(MatchCase,     "match_case",    false)

// X(type, its name in Python, its members). The members of Infix are in the order of their opcodes.
#define FATHOM_ENUMERATED_TYPES(X)                                                                                     \
    X(Context,    "expr_context", Load, Store, Del)                                                                    \
    X(Connective, "boolop",       And, Or)                                                                             \
    X(Infix,      "operator",     Add, Sub, Mult, MatMult, Div, FloorDiv, Mod, Pow, LShift, RShift, BitAnd, BitOr,     \
                                  BitXor)                                                                              \
    X(Prefix,     "unaryop",      Invert, Not, UAdd, USub)                                                             \
    X(Relation,   "cmpop",        Eq, NotEq, Lt, LtE, Gt, GtE, Is, IsNot, In, NotIn)

// N(struct, its name in Python, its type, its fields), where a field is F(quantity, type, name).
// A(tag, its name in Python, struct) is a further kind of node that shares an earlier row's struct.
#define FATHOM_NODES(N, A, F)                                                                                          \
    N(ModuleRoot, "Module", Root, F(Many, Statement, body) F(Many, TypeIgnore, type_ignores))                          \
    N(InteractiveRoot, "Interactive", Root, F(Many, Statement, body))                                                  \
    N(ExpressionRoot, "Expression", Root, F(One, Expression, body))                                                    \
    N(FunctionTypeRoot, "FunctionType", Root, F(Many, Expression, argtypes) F(One, Expression, returns))               \
                                                                                                                       \
    N(FunctionDef, "FunctionDef", Statement,                                                                           \
      F(One, Identifier, name) F(One, Parameters, args) F(Many, Statement, body) F(Many, Expression, decorator_list)   \
      F(Optional, Expression, returns) F(Optional, Text, type_comment) F(Many, TypeParameter, type_params))            \
    A(AsyncFunctionDef, "AsyncFunctionDef", FunctionDef)                                                               \
    N(ClassDef, "ClassDef", Statement,                                                                                 \
      F(One, Identifier, name) F(Many, Expression, bases) F(Many, Keyword, keywords) F(Many, Statement, body)          \
      F(Many, Expression, decorator_list) F(Many, TypeParameter, type_params))                                         \
    N(Return, "Return", Statement, F(Optional, Expression, value))                                                     \
    N(Delete, "Delete", Statement, F(Many, Expression, targets))                                                       \
    N(Assign, "Assign", Statement,                                                                                     \
      F(Many, Expression, targets) F(One, Expression, value) F(Optional, Text, type_comment))                          \
    N(TypeAlias, "TypeAlias", Statement,                                                                               \
      F(One, Expression, name) F(Many, TypeParameter, type_params) F(One, Expression, value))                          \
    N(AugAssign, "AugAssign", Statement, F(One, Expression, target) F(One, Infix, op) F(One, Expression, value))       \
    N(AnnAssign, "AnnAssign", Statement,                                                                               \
      F(One, Expression, target) F(One, Expression, annotation) F(Optional, Expression, value)                         \
      F(One, Integer, simple))                                                                                         \
    N(For, "For", Statement,                                                                                           \
      F(One, Expression, target) F(One, Expression, iter) F(Many, Statement, body) F(Many, Statement, orelse)          \
      F(Optional, Text, type_comment))                                                                                 \
    A(AsyncFor, "AsyncFor", For)                                                                                       \
    N(While, "While", Statement, F(One, Expression, test) F(Many, Statement, body) F(Many, Statement, orelse))         \
    N(If, "If", Statement, F(One, Expression, test) F(Many, Statement, body) F(Many, Statement, orelse))               \
    N(With, "With", Statement, F(Many, WithItem, items) F(Many, Statement, body) F(Optional, Text, type_comment))      \
    A(AsyncWith, "AsyncWith", With)                                                                                    \
    N(Match, "Match", Statement, F(One, Expression, subject) F(Many, MatchCase, cases))                                \
    N(Raise, "Raise", Statement, F(Optional, Expression, exc) F(Optional, Expression, cause))                          \
    N(Try, "Try", Statement,                                                                                           \
      F(Many, Statement, body) F(Many, ExceptHandler, handlers) F(Many, Statement, orelse)                             \
      F(Many, Statement, finalbody))                                                                                   \
    A(TryStar, "TryStar", Try)                                                                                         \
    N(Assert, "Assert", Statement, F(One, Expression, test) F(Optional, Expression, msg))                              \
    N(Import, "Import", Statement, F(Many, Alias, names) F(Optional, Integer, is_lazy))                                \
    N(ImportFrom, "ImportFrom", Statement,                                                                             \
      F(Optional, Identifier, module) F(Many, Alias, names) F(Optional, Integer, level) F(Optional, Integer, is_lazy)) \
    N(Global, "Global", Statement, F(Many, Identifier, names))                                                         \
    A(Nonlocal, "Nonlocal", Global)                                                                                    \
    N(ExpressionStatement, "Expr", Statement, F(One, Expression, value))                                               \
    N(Pass, "Pass", Statement, )                                                                                       \
    N(Break, "Break", Statement, )                                                                                     \
    N(Continue, "Continue", Statement, )                                                                               \
                                                                                                                       \
    N(BoolOp, "BoolOp", Expression, F(One, Connective, op) F(Many, Expression, values))                                \
    N(NamedExpr, "NamedExpr", Expression, F(One, Expression, target) F(One, Expression, value))                        \
    N(BinOp, "BinOp", Expression, F(One, Expression, left) F(One, Infix, op) F(One, Expression, right))                \
    N(UnaryOp, "UnaryOp", Expression, F(One, Prefix, op) F(One, Expression, operand))                                  \
    N(Lambda, "Lambda", Expression, F(One, Parameters, args) F(One, Expression, body))                                 \
    N(IfExp, "IfExp", Expression, F(One, Expression, test) F(One, Expression, body) F(One, Expression, orelse))        \
    N(DictDisplay, "Dict", Expression, F(Sparse, Expression, keys) F(Many, Expression, values))                        \
    N(SetDisplay, "Set", Expression, F(Many, Expression, elts))                                                        \
    N(ListComp, "ListComp", Expression, F(One, Expression, elt) F(Many, ForClause, generators))                        \
    A(SetComp, "SetComp", ListComp)                                                                                    \
    N(DictComp, "DictComp", Expression,                                                                                \
      F(One, Expression, key) F(Optional, Expression, value) F(Many, ForClause, generators))                           \
    A(GeneratorExp, "GeneratorExp", ListComp)                                                                          \
    N(Await, "Await", Expression, F(One, Expression, value))                                                           \
    N(Yield, "Yield", Expression, F(Optional, Expression, value))                                                      \
    N(YieldFrom, "YieldFrom", Expression, F(One, Expression, value))                                                   \
    N(Compare, "Compare", Expression,                                                                                  \
      F(One, Expression, left) F(Many, Relation, ops) F(Many, Expression, comparators))                                \
    N(Call, "Call", Expression, F(One, Expression, func) F(Many, Expression, args) F(Many, Keyword, keywords))         \
    N(FormattedValue, "FormattedValue", Expression,                                                                    \
      F(One, Expression, value) F(One, Integer, conversion) F(Optional, Expression, format_spec))                      \
    N(Interpolation, "Interpolation", Expression,                                                                      \
      F(One, Expression, value) F(One, Datum, str) F(One, Integer, conversion) F(Optional, Expression, format_spec))   \
    N(JoinedStr, "JoinedStr", Expression, F(Many, Expression, values))                                                 \
    N(TemplateStr, "TemplateStr", Expression, F(Many, Expression, values))                                             \
    N(Literal, "Constant", Expression, F(One, Datum, value) F(Optional, Text, kind))                                   \
    N(Attribute, "Attribute", Expression, F(One, Expression, value) F(One, Identifier, attr) F(One, Context, ctx))     \
    N(Subscript, "Subscript", Expression, F(One, Expression, value) F(One, Expression, slice) F(One, Context, ctx))    \
    N(Starred, "Starred", Expression, F(One, Expression, value) F(One, Context, ctx))                                  \
    N(Name, "Name", Expression, F(One, Identifier, id) F(One, Context, ctx))                                           \
    N(ListDisplay, "List", Expression, F(Many, Expression, elts) F(One, Context, ctx))                                 \
    A(TupleDisplay, "Tuple", ListDisplay)                                                                              \
    N(SliceBounds, "Slice", Expression,                                                                                \
      F(Optional, Expression, lower) F(Optional, Expression, upper) F(Optional, Expression, step))                     \
                                                                                                                       \
    N(MatchValue, "MatchValue", Pattern, F(One, Expression, value))                                                    \
    N(MatchSingleton, "MatchSingleton", Pattern, F(One, Datum, value))                                                 \
    N(MatchSequence, "MatchSequence", Pattern, F(Many, Pattern, patterns))                                             \
    N(MatchMapping, "MatchMapping", Pattern,                                                                           \
      F(Many, Expression, keys) F(Many, Pattern, patterns) F(Optional, Identifier, rest))                              \
    N(MatchClass, "MatchClass", Pattern,                                                                               \
      F(One, Expression, cls) F(Many, Pattern, patterns) F(Many, Identifier, kwd_attrs)                                \
      F(Many, Pattern, kwd_patterns))                                                                                  \
    N(MatchStar, "MatchStar", Pattern, F(Optional, Identifier, name))                                                  \
    N(MatchAs, "MatchAs", Pattern, F(Optional, Pattern, pattern) F(Optional, Identifier, name))                        \
    N(MatchOr, "MatchOr", Pattern, F(Many, Pattern, patterns))                                                         \
                                                                                                                       \
    N(TypeVar, "TypeVar", TypeParameter,                                                                               \
      F(One, Identifier, name) F(Optional, Expression, bound) F(Optional, Expression, default_value))                  \
    N(ParamSpec, "ParamSpec", TypeParameter, F(One, Identifier, name) F(Optional, Expression, default_value))          \
    A(TypeVarTuple, "TypeVarTuple", ParamSpec)                                                                         \
                                                                                                                       \
    N(ExceptHandler, "ExceptHandler", ExceptHandler,                                                                   \
      F(Optional, Expression, type) F(Optional, Identifier, name) F(Many, Statement, body))                            \
    N(TypeIgnore, "TypeIgnore", TypeIgnore, F(One, Integer, lineno) F(One, Text, tag))                                 \
    N(ForClause, "comprehension", ForClause,                                                                           \
      F(One, Expression, target) F(One, Expression, iter) F(Many, Expression, ifs) F(One, Integer, is_async))          \
    N(Parameters, "arguments", Parameters,                                                                             \
      F(Many, Parameter, posonlyargs) F(Many, Parameter, args) F(Optional, Parameter, vararg)                          \
      F(Many, Parameter, kwonlyargs) F(Sparse, Expression, kw_defaults) F(Optional, Parameter, kwarg)                  \
      F(Many, Expression, defaults))                                                                                   \
    N(Parameter, "arg", Parameter,                                                                                     \
      F(One, Identifier, arg) F(Optional, Expression, annotation) F(Optional, Text, type_comment))                     \
    N(Keyword, "keyword", Keyword, F(Optional, Identifier, arg) F(One, Expression, value))                             \
    N(Alias, "alias", Alias, F(One, Identifier, name) F(Optional, Identifier, asname))                                 \
    N(WithItem, "withitem", WithItem, F(One, Expression, context_expr) F(Optional, Expression, optional_vars))         \
    N(MatchCase, "match_case", MatchCase,                                                                              \
      F(One, Pattern, pattern) F(Optional, Expression, guard) F(Many, Statement, body))

// clang-format on
