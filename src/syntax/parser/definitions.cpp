// Definitions of functions and classes, and lists of parameters.
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

struct Parser::ParameterList {
    ParameterList(Arena& arena, TokenKind closing_kind)
        : closing(closing_kind), positional(arena), defaults(arena), keyword_only(arena), keyword_defaults(arena) {}

    bool is_lambda() const { return closing == Colon; }

    TokenKind closing;
    ArenaVector<Parameter*> positional;
    ArenaVector<Expression*> defaults;
    ArenaVector<Parameter*> keyword_only;
    ArenaVector<Expression*> keyword_defaults;
    size_t positional_only_count = 0;
    bool has_star = false;
    Parameter* latest = nullptr;  // what the last entry named, if anything
    Parameter* variadic = nullptr;
    Parameter* variadic_keywords = nullptr;
};

Result<Statement*> Parser::decorated() {
    ArenaVector<Expression*> decorators(arena_);
    while (accept(At)) {
        decorators.push_back(TRY(named_expression()));
        TRY(expect(Newline));
    }
    return at(Class) ? class_definition(decorators) : function_definition(decorators);
}

Result<Statement*> Parser::function_definition(Expressions decorators) {
    const Token* start = token_;
    const Tag tag = accept(Async) ? Tag::AsyncFunctionDef : Tag::FunctionDef;
    const Token* header = token_;
    TRY(expect(Def));
    const Identifier name = TRY(identifier());
    const std::span<TypeParameter*> generics = TRY(type_parameters());
    if (!accept(OpenParenthesis)) return fail_here("expected '('");
    Parameters* signature = TRY(parameters(CloseParenthesis));
    Expression* returns = nullptr;
    if (accept(Arrow)) {
        if (at_expression()) {
            returns = TRY(expression());
        } else {
            --token_;
        }
    }
    TRY(colon(true));
    const Identifier comment = TRY(signature_comment());
    const Statements body = TRY(suite(header, "function definition"));
    return retagged(make<FunctionDef>(start, name, signature, body, decorators, returns, comment, generics), tag);
}

// It ends the header's line, or has the next line to itself.
Result<Identifier> Parser::signature_comment() {
    const Identifier inline_comment = type_comment();
    if (!at(Newline) || !next_is(TypeComment)) return inline_comment;
    advance();
    if (inline_comment != nullptr) return fail_here("Cannot have two type comments on def");
    return type_comment();
}

Result<Statement*> Parser::class_definition(Expressions decorators) {
    const Token* start = &advance();
    const Identifier name = TRY(identifier());
    const std::span<TypeParameter*> generics = TRY(type_parameters());
    const Arguments bases = at(OpenParenthesis) ? TRY(arguments(false)) : Arguments{};
    const Statements body = TRY(block(start, "class definition"));
    return make<ClassDef>(start, name, bases.positional, bases.keywords, body, decorators, generics);
}

Result<Statement*> Parser::type_alias() {
    const Token* start = &advance();
    Expression* name = TRY(atom());
    set_context(*name, Context::Store);
    const std::span<TypeParameter*> generics = TRY(type_parameters());
    TRY(expect(Equal));
    Expression* value = TRY(expression());
    TRY(require_version(12, "Type statement is"));
    return make<TypeAlias>(start, name, generics, value);
}

Result<std::span<TypeParameter*>> Parser::type_parameters() {
    if (!accept(OpenBracket)) return std::span<TypeParameter*>();
    if (at(CloseBracket)) return fail_here("Type parameter list cannot be empty");
    ArenaVector<TypeParameter*> generics(arena_);
    do {
        generics.push_back(TRY(type_parameter()));
    } while (accept(Comma) && !at(CloseBracket));
    if (at(CloseBracket)) TRY(require_version(12, "Type parameter lists are"));
    TRY(expect(CloseBracket));
    return std::span<TypeParameter*>(generics);
}

Result<TypeParameter*> Parser::type_parameter() {
    const Token* start = token_;
    const Tag tag = accept(Star) ? Tag::TypeVarTuple : accept(DoubleStar) ? Tag::ParamSpec : Tag::TypeVar;
    const Identifier name = TRY(identifier());
    const Token* colon = token_;
    Expression* bound = accept(Colon) ? TRY(expression()) : nullptr;
    if (bound != nullptr && tag != Tag::TypeVar) {
        return fail(since(colon), {"cannot use ", bound->is(Tag::TupleDisplay) ? "constraints" : "bound", " with ",
                                   tag == Tag::ParamSpec ? "ParamSpec" : "TypeVarTuple"});
    }
    Expression* fallback = accept(Equal) ? TRY(tag == Tag::TypeVarTuple ? star_expression() : expression()) : nullptr;
    if (fallback != nullptr) TRY(require_version(13, "Type parameter defaults are"));
    if (tag == Tag::TypeVar) return make<TypeVar>(start, name, bound, fallback);
    return retagged(make<ParamSpec>(start, name, fallback), tag);
}

// Up to and including the token that closes them, which is a colon for a lambda.
Result<Parameters*> Parser::parameters(TokenKind closing) {
    ParameterList list(arena_, closing);
    while (!at(closing)) {
        list.latest = nullptr;
        TRY(parameter_list_entry(list));
        const bool has_comma = accept(Comma);
        if (at(TypeComment) && list.latest != nullptr && !list.is_lambda()) list.latest->type_comment = type_comment();
        if (!has_comma) break;
    }
    TRY(expect(closing));
    const std::span<Parameter*> positional = list.positional;
    return make_node<Parameters>(arena_, {}, positional.first(list.positional_only_count),
                                 positional.subspan(list.positional_only_count), list.variadic, list.keyword_only,
                                 list.keyword_defaults, list.variadic_keywords, list.defaults);
}

Result<Parameter*> Parser::parameter(const ParameterList& list, Rule annotation) {
    const Token* start = token_;
    const Identifier name = TRY(identifier());
    Expression* type = !list.is_lambda() && accept(Colon) ? TRY((this->*annotation)()) : nullptr;
    return make<Parameter>(start, name, type);
}

Status Parser::star_parameter(ParameterList& list) {
    const Token& star = advance();
    if (list.has_star) {
        if (at(Comma) || at(TokenKind::Name)) return fail(star.range, "* may appear only once");
        --token_;
        return fail();
    }
    list.has_star = true;
    if (at(list.closing) || (at(Comma) && (next_is(list.closing) || next_is(DoubleStar)))) {
        accept(Comma);
        return fail(list.is_lambda() ? token_->range : star.range, "named parameters must follow bare *");
    }
    if (at(Comma)) return next_is(TypeComment) ? fail(token_[1].range, "bare * has associated type comment") : Status();
    list.latest = list.variadic = TRY(parameter(list, &Parser::star_expression));
    if (at(Equal)) return fail_here("var-positional parameter cannot have default value");
    return {};
}

Raised Parser::explain_parenthesized_parameters(const ParameterList& list) {
    const bool is_early = list.defaults.empty() && !list.has_star && list.positional_only_count == 0;
    const Token* end = look_ahead([&] {
        advance();
        do {
            if (parameter(list).raised()) return false;
        } while (accept(Comma) && !at(CloseParenthesis));
        return at(CloseParenthesis);
    });
    if (!is_early || end == nullptr) return fail();
    return fail(token_->range.through(end->range),
                {list.is_lambda() ? "Lambda expression" : "Function", " parameters cannot be parenthesized"});
}

Status Parser::parameter_list_entry(ParameterList& list) {
    if (list.variadic_keywords != nullptr) {
        if (!at(TokenKind::Name) && !at(Star) && !at(DoubleStar) && !at(Slash)) return fail();
        return fail_here("parameters cannot follow var-keyword parameter");
    }
    if (at(Star)) return star_parameter(list);
    if (at(OpenParenthesis)) return explain_parenthesized_parameters(list);
    if (accept(DoubleStar)) {
        list.latest = list.variadic_keywords = TRY(parameter(list));
        if (at(Equal)) return fail_here("var-keyword parameter cannot have default value");
        return {};
    }
    if (at(Slash)) {
        if (list.has_star) return fail_here("/ must be ahead of *");
        if (list.positional_only_count > 0) return fail_here("/ may appear only once");
        if (list.positional.empty())
            return next_is(Comma) ? fail_here("at least one parameter must precede /") : fail();
        TRY(require_version(8, "Positional-only parameters are"));
        list.positional_only_count = list.positional.size();
        advance();
        if (at(Star)) return fail_here("expected comma between / and *");
        return {};
    }
    Parameter* named = list.latest = TRY(parameter(list));
    if (at(Equal) && (next_is(CloseParenthesis) || next_is(Comma)))
        return fail_here("expected default value expression");
    Expression* fallback = accept(Equal) ? TRY(descend(&Parser::expression)) : nullptr;
    if (list.has_star) {
        list.keyword_only.push_back(named);
        list.keyword_defaults.push_back(fallback);
        return {};
    }
    if (fallback != nullptr) {
        list.defaults.push_back(fallback);
    } else if (!list.defaults.empty() && (at(Comma) || at(list.closing))) {
        return fail(named->range, "parameter without a default follows parameter with a default");
    }
    list.positional.push_back(named);
    return {};
}

}  // namespace fathom::syntax
