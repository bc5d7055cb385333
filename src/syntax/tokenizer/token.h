// The tokens of the language.
#pragma once

#include <cstdint>
#include <string_view>

#include "syntax/ast.h"

// clang-format off
#define FATHOM_KEYWORDS(X)                                                                                             \
    X(False, "False") X(None, "None") X(True, "True") X(And, "and") X(As, "as") X(Assert, "assert") X(Async, "async")  \
    X(Await, "await") X(Break, "break") X(Class, "class") X(Continue, "continue") X(Def, "def") X(Del, "del")          \
    X(Elif, "elif") X(Else, "else") X(Except, "except") X(Finally, "finally") X(For, "for") X(From, "from")            \
    X(Global, "global") X(If, "if") X(Import, "import") X(In, "in") X(Is, "is") X(Lambda, "lambda")                    \
    X(Nonlocal, "nonlocal") X(Not, "not") X(Or, "or") X(Pass, "pass") X(Raise, "raise") X(Return, "return")            \
    X(Try, "try") X(While, "while") X(With, "with") X(Yield, "yield")
// clang-format on

namespace fathom::syntax {

#define FATHOM_AS_TOKEN(name, text) name,
enum class TokenKind : uint8_t {
    // In the order of Infix.
    Plus,
    Minus,
    Star,
    At,
    Slash,
    DoubleSlash,
    Percent,
    DoubleStar,
    ShiftLeft,
    ShiftRight,
    Ampersand,
    Bar,
    Caret,
    // In the order of Relation.
    EqualEqual,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,

    AugmentedAssign,
    Equal,
    ColonEqual,
    Tilde,
    OpenParenthesis,
    CloseParenthesis,
    OpenBracket,
    CloseBracket,
    OpenBrace,
    CloseBrace,
    Comma,
    Colon,
    Semicolon,
    Dot,
    Ellipsis,
    Arrow,
    Exclamation,
    Stray,  // a character such as `$`, which no rule accepts
    Name,
    Number,
    String,
    // The parts of an f-string or a t-string, between which stand the tokens of its fields.
    TemplateStart,
    TemplateText,  // it ends at a doubled brace: its text has one of the two, and its range both
    TemplateEnd,
    TypeComment,  // its text is what follows `# type: `
    // The next two are made only for the `tokenize` module.
    Comment,
    LineBreak,  // that ends no statement
    Newline,
    // The next four have no text. Their column says how far into its line the tokenizer had read.
    Indent,
    Dedent,
    End,
    Error,
    FATHOM_KEYWORDS(FATHOM_AS_TOKEN)
};
#undef FATHOM_AS_TOKEN

struct Token {
    TokenKind kind;
    Infix infix;    // of an AugmentedAssign
    uint8_t level;  // how many brackets are open after it
    uint32_t offset;
    uint32_t length;
    Range range;

    bool has_text() const { return kind < TokenKind::Indent || kind > TokenKind::Error; }
};

}  // namespace fathom::syntax
