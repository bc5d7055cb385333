// The parser: recursive descent over https://docs.python.org/3.15/reference/grammar.html, a file for each subject.
//
// Valid source is read once, but for the header of a parenthesised `with`. Targets are parsed as expressions, and
// checked afterwards. Once a mistake is certain, the parser may read on tentatively, to find the best words for it.
// Tentative parsing never starts another such search, so the time stays linear.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <string_view>

#include "base/function_ref.h"
#include "syntax/parser/parser.h"
#include "syntax/text.h"
#include "syntax/tokenizer/tokenizer.h"

namespace fathom::syntax {

class Parser {
public:
    Parser(Arena& arena, const Script& script, const CompileOptions& options, Diagnostics& diagnostics,
           const TokenList& list)
        : arena_(arena),
          script_(script),
          options_(options),
          diagnostics_(diagnostics),
          identifiers_(*arena.make<IdentifierTable>(arena)),
          list_(list),
          token_(list.tokens.data()),
          furthest_(token_) {}

    // Leaves its error in the diagnostics.
    Result<Tree> run();

private:
    using enum TokenKind;
    using Rule = Result<Expression*> (Parser::*)();
    enum class TargetUse : uint8_t { Assignment, Deletion };
    struct Arguments {
        Expressions positional;
        std::span<Keyword*> keywords;
    };
    struct ParameterList;
    struct StringPrefix;
    struct StringPieces;

    // What went wrong. A vague failure has no message, and is reported as "invalid syntax".
    struct Failure {
        Diagnostic::Kind kind = Diagnostic::Kind::Syntax;
        std::string_view message = {};
        Range range = {};
        bool is_reported = false;  // the diagnostics hold it already
    };

    // Tokens.
    bool at(TokenKind kind) const { return token_->kind == kind; }
    bool at_word(std::string_view word) const { return at(TokenKind::Name) && text_of(*token_) == word; }
    bool next_is(TokenKind kind) const { return !at(End) && !at(Error) && token_[1].kind == kind; }
    const Token& advance() {
        arena_.budget().poll();
        return *token_++;
    }
    bool accept(TokenKind kind) {
        if (!at(kind)) return false;
        advance();
        return true;
    }
    Status expect(TokenKind kind) { return accept(kind) ? Status{} : Status{fail()}; }
    std::string_view text_of(const Token& token) const { return script_.text.substr(token.offset, token.length); }
    Result<Identifier> identifier();
    bool at_string() const { return at(String) || at(TemplateStart); }
    bool at_expression() const;
    bool at_star_expression() const { return at(Star) || at_expression(); }
    bool at_for_clause() const { return at(TokenKind::For) || (at(Async) && next_is(TokenKind::For)); }
    // From the start of a token to the end of what has been read.
    Range since(const Token* start) const;
    template <class Struct, class... Fields>
    Struct* make(const Token* start, Fields&&... fields) {
        return make_node<Struct>(arena_, since(start), std::forward<Fields>(fields)...);
    }
    // Runs a rule one level deeper in the tree.
    Result<Expression*> descend(Rule rule);

    // Failures (parser.cpp).
    Raised fail();
    Raised fail(const Range& range, std::string_view message);
    Raised fail(const Range& range, std::initializer_list<std::string_view> parts);
    Raised fail_here(std::string_view message, Diagnostic::Kind kind = Diagnostic::Kind::Syntax);
    // From `start` up to the last character of the token in hand.
    Raised fail_from(const Token* start, std::string_view message);
    Raised fail_too_deep();
    Raised report();
    Diagnostic locate(const Failure& failure, std::string_view text) const;
    // `as_error` is the message if the filters make the warning an error, where that differs.
    void warn(const Token& token, const Range& range, std::string_view message, std::string_view as_error = {});
    // Runs a rule tentatively, and always rewinds. Gives the token after what it read, or null if it failed.
    const Token* look_ahead(FunctionRef<bool()> succeeds);
    // The same for an expression, of which it gives as much as can be read.
    Expression* look_at(Rule rule, const Token** end = nullptr);
    // For a rule whose continuation has failed. While looking ahead it succeeds with the part that ends before `end`.
    Result<Expression*> settle_for(Expression* part, const Token* end);
    // Reads from `start` in search of a precise error, and raises only if there is one. It rewinds.
    Status probe(const Token* start, FunctionRef<bool()> succeeds);

    // parser.cpp
    Result<Root*> root();
    Result<Root*> interactive_root();
    Result<Root*> function_type_root();
    Status end_of_expression_input();
    Identifier type_comment();  // null if there is none
    // `what` is the start of a sentence: "Pattern matching is".
    Status require_version(int minor_version, std::string_view what) {
        return options_.minor_version >= minor_version ? Status() : fail_too_new(minor_version, what);
    }
    Raised fail_too_new(int minor_version, std::string_view what);

    // expressions.cpp
    Result<Expression*> star_expressions();
    Result<Expression*> star_expression();
    Result<Expression*> star_named_expression();
    Result<Expression*> named_expression();
    Result<Expression*> assignment_or_expression();
    Result<Expression*> yield_or_star_expressions();
    Result<Expression*> yield_expression();
    Result<Expression*> expression();
    Result<Expression*> lambda();
    Result<Expression*> disjunction();
    Result<Expression*> conjunction();
    Result<Expression*> connected(TokenKind keyword, Connective connective, Rule operand);
    Result<Expression*> inversion();
    Result<Expression*> comparison();
    Result<Expression*> bitwise_or() { return binary(1); }
    Result<Expression*> binary(int least_precedence);
    Result<Expression*> factor();
    Result<Expression*> primary();
    Result<Expression*> trailer(const Token* start, Expression* operand);
    Result<Expression*> conditional(const Token* start, Expression* body);
    Result<Expression*> starred_argument();
    Result<Expression*> slices();
    Result<Expression*> slice();
    Result<Expression*> starred(Rule operand);
    // One element, or a tuple without parentheses.
    Result<Expression*> element_or_tuple(Rule element);

    // mistakes.cpp
    Status explain_juxtaposition(const Expression& left, const Token* start);
    Status explain_broken_string();
    Status explain_print_statement(const Token* start);
    Status explain_misplaced_assignment(const Expression& left, const Token* start);
    Raised explain_misplaced_not();
    Raised explain_missing_atom();
    Raised explain_missing_alternative(const Token* start);
    Raised explain_dict_unpacking(TokenKind closing);
    Status explain_stray_case(const Token* start);
    Status require_tight_operand(const Token* stars, const Expression& operand);
    const Expression* find_elaborate_target(std::initializer_list<TokenKind> followers, const Token** end = nullptr);

    // atoms.cpp
    Result<Expression*> atom();
    Result<Expression*> parenthesized();
    Result<Expression*> bracketed();
    Result<Expression*> braced();
    Result<Expression*> dict_display(const Token* start, Expression* first_key);
    Result<Expression*> dict_value();
    Result<Expression*> dict_unpacking(bool is_first);
    Result<Expression*> display_element();
    Result<Expressions> display_elements(Expression* first, TokenKind closing);
    Result<Expression*> comprehension(const Token* start, Tag tag, Expression* element, TokenKind closing);
    Result<std::span<ForClause*>> for_clauses();
    Expression* keyword_literal();

    // arguments.cpp
    Result<Arguments> arguments(bool allows_generator);
    Result<Keyword*> keyword_argument();
    Result<Expression*> positional_argument();
    Result<Arguments> generator_argument(const Token* opening, Expression* element, bool is_allowed);
    Raised explain_bare_generator(const Expression& element);
    Raised explain_late_argument(bool follows_unpacking);

    // numbers.cpp
    Result<Expression*> number();

    // strings.cpp
    Result<Expression*> strings();
    std::string_view template_name(const Token& opening) const;
    Status plain_string(StringPieces& pieces, const StringPrefix& prefix);
    Status template_parts(StringPieces& pieces, const StringPrefix& prefix, bool has_interpolations);
    Status field(StringPieces& pieces, const StringPrefix& prefix, bool is_interpolation);
    Result<Expression*> field_expression(const StringPrefix& prefix);
    Result<int32_t> conversion(const StringPrefix& prefix);
    Raised fail_in_field(const StringPrefix& prefix, std::string_view problem);
    Result<std::string_view> unescaped(std::string_view body, const StringPrefix& prefix);
    void warn_about_escape(const Token& token, std::string_view escape);
    std::string_view source_between(const Token* first, const Token* last);
    Expression* pending_literal(const StringPieces& pieces);
    Expressions flush(StringPieces& pieces);

    // targets.cpp
    Result<Expression*> loop_targets(bool is_in_comprehension);
    Result<Expression*> star_target();
    Status make_target(Expression& node, TargetUse use);
    const Expression* find_bad_target(const Expression& node, TargetUse use);
    void set_context(Expression& node, Context context);
    Result<Statement*> expression_statement();
    Result<Statement*> assignment(const Token* start, Expression* first);
    Result<Statement*> annotated_assignment(const Token* start, Expression* target);
    Result<Statement*> augmented_assignment(const Token* start, Expression* target);
    Result<Statement*> delete_statement();

    // statements.cpp
    Status statement(ArenaVector<Statement*>& into);
    Result<Statement*> compound_statement();  // null if none starts here
    Status simple_statements(ArenaVector<Statement*>& into);
    Result<Statement*> simple_statement();
    Result<Statement*> raise_statement();
    Result<Statement*> assert_statement();
    Result<Expression*> asserted_expression();
    Status colon(bool is_certain);
    Status indent(const Token* header, std::string_view what);
    Result<Statements> block(const Token* header, std::string_view what, bool colon_is_certain = false);
    Result<Statements> suite(const Token* header, std::string_view what);  // a block without its colon
    Result<Statements> else_block();
    Result<Statement*> if_statement();
    Result<Statement*> for_statement();
    Result<Statement*> with_statement();
    bool at_parenthesized_items();
    Result<std::span<WithItem*>> with_items(bool is_parenthesized);
    Result<Statement*> try_statement();
    Result<ExceptHandler*> except_clause();

    // imports.cpp. `start` is the word `lazy`, if there is one.
    Result<Statement*> import_statement(const Token* start);
    Result<Statement*> from_statement(const Token* start);
    Result<std::span<Alias*>> imported_names();
    void warn_about_misplaced_lazy(const Token* dots);
    Result<Identifier> dotted_name();
    Result<Alias*> alias(bool is_dotted);

    // definitions.cpp
    Result<Statement*> decorated();
    Result<Statement*> function_definition(Expressions decorators);
    Result<Identifier> signature_comment();
    Result<Statement*> class_definition(Expressions decorators);
    Result<Statement*> type_alias();
    Result<std::span<TypeParameter*>> type_parameters();  // empty if there are none
    Result<TypeParameter*> type_parameter();
    Result<Parameters*> parameters(TokenKind closing);
    Status parameter_list_entry(ParameterList& list);
    Status star_parameter(ParameterList& list);
    Raised explain_parenthesized_parameters(const ParameterList& list);
    Result<Parameter*> parameter(const ParameterList& list, Rule annotation = &Parser::expression);

    // patterns.cpp
    Result<bool> at_match_statement();
    Result<Statement*> match_statement();
    Result<MatchCase*> case_block();
    Result<Pattern*> open_patterns();
    Result<Pattern*> maybe_star_pattern();
    Result<Pattern*> pattern();
    Result<Pattern*> closed_pattern();
    Result<Pattern*> sequence_pattern(TokenKind closing);
    Result<Pattern*> mapping_pattern();
    Result<Pattern*> class_pattern(const Token* start, Expression* type);
    Result<Expression*> pattern_value();
    Result<Identifier> capture_name();  // null for `_`

    Arena& arena_;
    const Script& script_;
    const CompileOptions& options_;
    Diagnostics& diagnostics_;
    IdentifierTable& identifiers_;
    const TokenList& list_;
    const Token* token_;
    const Token* furthest_;               // that any rule has looked at
    const Token* last_failed_ = nullptr;  // the same, leaving out the search for better words
    const Token* stuck_at_ = nullptr;     // where a vague failure happened
    const Token* warned_at_ = nullptr;    // the last token that drew a warning
    Failure failure_;
    Range last_block_;  // the compound statement that starts latest, of those that have been read
    size_t depth_ = 0;
    bool is_tentative_ = false;
    bool has_diamond_future_ = false;
};

}  // namespace fathom::syntax
