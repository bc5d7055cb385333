// The parser's entry points, and how its failures become diagnostics.
#include <algorithm>

#include "base/utf8_sequences.h"
#include "syntax/parser/grammar.h"

namespace fathom::syntax {

Result<Tree> parse(Arena& arena, std::string_view utf8, const CompileOptions& options, Diagnostics& diagnostics) {
    if (utf8.size() >= INT32_MAX - 2) return diagnostics.fail({.message = "source code is too long"});

    const Script script = prepare_script(arena, utf8, options.mode);
    TokenList list(arena.budget());
    tokenize(arena, script, options, diagnostics, list);
    return Parser(arena, script, options, diagnostics, list).run();
}

Result<Tree> Parser::run() {
    const Result<Root*> result = root();
    if (result.raised()) {
        (void)report();
        diagnostics_.error.context = {script_.text, last_block_.line, last_block_.column};
        return Raised{};
    }
    return Tree{result.value(), &identifiers_};
}

Result<Root*> Parser::root() {
    if (options_.mode == CompileMode::Single) return interactive_root();
    if (options_.mode == CompileMode::Eval) {
        if (options_.is_function_type) return function_type_root();
        Expression* body = TRY(element_or_tuple(&Parser::expression));
        TRY(end_of_expression_input());
        return make_node<ExpressionRoot>(arena_, {}, body);
    }
    ArenaVector<Statement*> body(arena_);
    while (!at(End)) TRY(statement(body));
    ArenaVector<TypeIgnore*> ignores(arena_);
    for (const Token& comment : list_.type_ignores) {
        ignores.push_back(make_node<TypeIgnore>(arena_, {}, comment.range.line, identifiers_.intern(text_of(comment))));
    }
    return make_node<ModuleRoot>(arena_, {}, body, ignores);
}

Status Parser::end_of_expression_input() {
    while (at(Newline)) advance();
    return at(End) ? Status() : fail();
}

Result<Root*> Parser::function_type_root() {
    TRY(expect(OpenParenthesis));
    ArenaVector<Expression*> types(arena_);
    // Plain types come first, then at most one with a star, and at most one with two.
    for (int last_stars = 0; !accept(CloseParenthesis);) {
        if (!types.empty()) TRY(expect(Comma));
        const int stars = at(DoubleStar) ? 2 : at(Star) ? 1 : 0;
        if (last_stars > 0 && stars <= last_stars) return fail();
        if (stars > 0) advance();
        last_stars = stars;
        types.push_back(TRY(expression()));
    }
    TRY(expect(Arrow));
    Expression* returns = TRY(expression());
    TRY(end_of_expression_input());
    return make_node<FunctionTypeRoot>(arena_, {}, types, returns);
}

Identifier Parser::type_comment() { return at(TypeComment) ? identifiers_.intern(text_of(advance())) : nullptr; }

Result<Root*> Parser::interactive_root() {
    ArenaVector<Statement*> body(arena_);
    if (Statement* compound = TRY(compound_statement())) {
        body.push_back(compound);
        TRY(expect(Newline));
    } else {
        TRY(simple_statements(body));
    }
    const Token& last = token_[-1];
    // Blanks at the very end count as indentation.
    while (accept(Newline) || accept(Indent) || accept(Dedent)) {
    }
    if (!at(End)) {
        (void)fail(last.range, "multiple statements found while compiling a single statement");
        furthest_ = token_ = &last;
        return Raised{};
    }
    return make_node<InteractiveRoot>(arena_, {}, body);
}

Result<Identifier> Parser::identifier() {
    if (!at(TokenKind::Name)) return fail();
    return identifiers_.intern_normalized(text_of(advance()));
}

Range Parser::since(const Token* start) const {
    const Token* last = token_ - 1;
    while (last > start && last->kind >= Newline && last->kind <= Dedent) --last;
    return start->range.through(last->range);
}

Result<Expression*> Parser::descend(Rule rule) {
    arena_.budget().guard_stack();
    if (depth_ > options_.max_depth) return fail_too_deep();
    ++depth_;
    const Result<Expression*> result = (this->*rule)();
    --depth_;
    return result;
}

Raised Parser::fail() {
    stuck_at_ = token_;
    return fail(token_->range, std::string_view{});
}

Raised Parser::fail(const Range& range, std::string_view message) {
    furthest_ = std::max(furthest_, token_);
    if (!is_tentative_ && (last_failed_ == nullptr || last_failed_ < token_)) last_failed_ = token_;
    failure_ = {Diagnostic::Kind::Syntax, message, range};
    return {};
}

Raised Parser::fail(const Range& range, std::initializer_list<std::string_view> parts) {
    return fail(range, join(arena_, parts));
}

Raised Parser::fail_here(std::string_view message, Diagnostic::Kind kind) {
    // A token without text is reported as the character before it, with no end.
    const Range& range = token_->range;
    (void)fail(token_->has_text() ? range : Range{range.line, range.column - 1, range.line, -2}, message);
    failure_.kind = kind;
    return {};
}

Raised Parser::fail_from(const Token* start, std::string_view message) {
    return fail(start->range.through({0, 0, token_->range.end_line, token_->range.end_column - 1}), message);
}

Raised Parser::fail_too_new(int minor_version, std::string_view what) {
    return fail_here(
        join(arena_, {what, " only supported in Python 3.", decimal(arena_, minor_version), " and greater"}));
}

Raised Parser::fail_too_deep() {
    failure_ = {.message = kTooDeep.message, .is_reported = true};
    return diagnostics_.fail(kTooDeep);
}

// A token may be read more than once.
void Parser::warn(const Token& token, const Range& range, std::string_view message, std::string_view as_error) {
    if (is_tentative_ || (warned_at_ != nullptr && warned_at_ >= &token)) return;
    // Each warning shows its whole line, so a line full of them would take quadratic time.
    constexpr size_t kMostForOneLine = 100;
    const auto& earlier = diagnostics_.warnings;
    if (earlier.size() >= kMostForOneLine && earlier[earlier.size() - kMostForOneLine].line == range.line) return;
    warned_at_ = &token;
    // Finding the line by its number would take quadratic time.
    const size_t start = token.offset - token.range.column;
    const std::string_view text = Script{script_.text.substr(start)}.line(range.line - token.range.line + 1);
    arena_.budget().poll_bytes(text.size());
    Diagnostic warning = locate({Diagnostic::Kind::SyntaxWarning, message, range}, text);
    warning.message_as_error = as_error;
    diagnostics_.warnings.push_back(warning);
}

Diagnostic Parser::locate(const Failure& failure, std::string_view text) const {
    const Range& range = failure.range;
    const auto offset_of = [text](int32_t column) {
        if (column < 0) return column + 1;
        const auto bytes = static_cast<size_t>(column);
        return static_cast<int32_t>(utf8::count_characters(text.substr(0, bytes))) + 1;
    };
    if (range.line < furthest_->range.end_line && text.ends_with('\n')) text.remove_suffix(1);
    return {
        failure.kind, failure.message, range.line, offset_of(range.column), range.end_line, offset_of(range.end_column),
        text};
}

Raised Parser::report() {
    if (failure_.is_reported) return {};
    const bool is_vague = failure_.message.empty();
    const Token* bracket = list_.open_bracket;
    const bool reached_error =
        furthest_->kind == Error || (furthest_->kind == TemplateStart && furthest_[1].kind == Error);
    const bool ran_out = reached_error && list_.error.is_incomplete_input;
    if (is_vague && (stuck_at_->kind == Indent || stuck_at_->kind == Dedent)) {
        token_ = stuck_at_;
        (void)fail_here(at(Indent) ? "unexpected indent" : "unexpected unindent", Diagnostic::Kind::Indentation);
    } else if (list_.error_comes_first || (reached_error && (bracket == nullptr || !ran_out))) {
        diagnostics_.error = list_.error;
        diagnostics_.error.is_incomplete_input = ran_out;
        return {};
    } else if (bracket != nullptr && (reached_error || furthest_->range.line > bracket->range.line)) {
        (void)fail({bracket->range.line, bracket->range.column, bracket->range.line, -1},
                   {"'", text_of(*bracket), "' was never closed"});
    } else if (is_vague) {
        const Range& range = stuck_at_->range;
        (void)fail(stuck_at_->has_text() ? range : Range{range.line, -1, range.line, -1}, "invalid syntax");
    }
    diagnostics_.error = locate(failure_, script_.line(failure_.range.line));
    diagnostics_.error.is_incomplete_input =
        last_failed_->kind == Error ? ran_out : last_failed_->offset == script_.text.size() && !reached_error;
    return {};
}

const Token* Parser::look_ahead(FunctionRef<bool()> succeeds) {
    arena_.budget().guard_stack();
    const Token* start = token_;
    const bool was_tentative = std::exchange(is_tentative_, true);
    const Failure earlier = failure_;
    const Token* stuck_at = stuck_at_;
    const Token* end = succeeds() ? token_ : nullptr;
    if (!failure_.is_reported) failure_ = earlier;
    stuck_at_ = stuck_at;
    is_tentative_ = was_tentative;
    furthest_ = std::max(furthest_, token_);
    token_ = start;
    return end;
}

Expression* Parser::look_at(Rule rule, const Token** end) {
    Expression* found = nullptr;
    const Token* after = look_ahead([&] {
        const Result<Expression*> result = (this->*rule)();
        if (!result.raised()) found = result.value();
        return found != nullptr;
    });
    if (end != nullptr) *end = after;
    return found;
}

Result<Expression*> Parser::settle_for(Expression* part, const Token* end) {
    if (!is_tentative_ || failure_.is_reported) return Raised{};
    token_ = end;
    return part;
}

Status Parser::probe(const Token* start, FunctionRef<bool()> succeeds) {
    arena_.budget().guard_stack();
    if (is_tentative_) return {};
    const Token* resume = std::exchange(token_, start);
    if (!succeeds() && !failure_.message.empty()) return Raised{};
    token_ = resume;
    return {};
}

}  // namespace fathom::syntax
