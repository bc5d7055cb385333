// The `_tokenize` module: the compiler's own tokens, in the form that the library's `tokenize` module reads.
//
// The tokenizer takes a whole text. So that a source need not be read to its end, the lines so far are tokenized afresh
// each time their number has doubled.
#include <algorithm>
#include <string_view>

#include "base/utf8_sequences.h"
#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/source_compiler.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/hooks.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "syntax/text.h"
#include "syntax/tokenizer/tokenizer.h"

namespace fathom {
namespace {

using syntax::Token;
using syntax::TokenKind;

struct TokenIterator : Object {
    static const ClassSpec kClass;

    Slot read_line;
    Field<Str> encoding;  // null if the lines are text already
    Field<List> lines;
    Field<List> ready;             // the next token comes last
    Field<ExceptionObject> error;  // raised once the tokens before it have been taken
    size_t made_count;
    bool has_extra_tokens;
    bool has_all_lines;
    bool is_finished;

    void trace(Tracer& trace) const { trace(read_line, encoding, lines, ready, error); }
};

// The lines as the tokenizer wants them, each ended by "\n" alone.
syntax::Script join_lines(Vm& vm, Arena& arena, const List& lines) {
    syntax::TextWriter text(arena);
    for (const Value each : lines.values()) {
        std::string_view line = to_utf8(vm, each.as<Str>());
        vm.poll(1 + line.size() / 64);
        if (line.ends_with('\n')) line.remove_suffix(1);
        if (line.ends_with('\r')) line.remove_suffix(1);
        text.add(line);
        text.add('\n');
    }
    return {text.text()};
}

// Each token becomes (type, text, start, end, text of its lines).
class TokenWriter {
public:
    TokenWriter(Vm& vm, const TokenIterator& iterator, const syntax::Script& script, Value numbers)
        : vm_(vm), script_(script), lines_(*iterator.lines), numbers_(numbers), is_extra_(iterator.has_extra_tokens) {}

    // `opening` is the first token of the innermost f-string or t-string.
    Result<Value> write(const Token& token, const Token* opening) {
        const int64_t line = token.range.line;
        if (!token.has_text()) return write_marker(token);
        const int64_t begin = character_column(line, token.offset, token.range.column);
        const std::string_view text = script_.text.substr(token.offset, token.length);
        const int64_t end_line = line + std::ranges::count(text, '\n');
        int64_t end = static_cast<int64_t>(utf8::count_characters(text.substr(text.rfind('\n') + 1)));
        if (end_line == line) end += begin;
        Str& lines = *TRY(concatenate(vm_, lines_.values().subspan(line - 1, end_line - line + 1)));
        size_t text_end = lines.size() - line_at(end_line).size() + end;
        if (token.kind == TokenKind::Newline || token.kind == TokenKind::LineBreak) {
            const bool has_break = !lines.empty() && lines[lines.size() - 1] == '\n';
            const auto before_break = static_cast<int64_t>(lines.size()) - (has_break ? 1 : 0);
            end = before_break + (is_extra_ ? 1 : 0);
            text_end = is_extra_ ? lines.size() : before_break;
        }
        Str& shown = *substring(vm_, lines, begin, text_end);
        return item(TRY(number_of(token, shown, opening)), shown, {line, begin}, {end_line, end}, lines);
    }

private:
    struct Place {
        int64_t line;
        int64_t column;
    };

    Str& line_at(int64_t number) const { return lines_[number - 1].as<Str>(); }
    Result<Value> named(Literal name) { return get_attribute(vm_, numbers_, vm_.name(name)); }

    Value item(Value type, Str& text, Place start, Place end, Str& lines) {
        const auto pair = [&](Place place) {
            return Tuple::of(vm_, Value::small_int(place.line), Value::small_int(place.column));
        };
        return Tuple::of(vm_, type, &text, pair(start), pair(end), &lines);
    }

    // It counts on from the last token, so that a long line takes linear time.
    int64_t character_column(int64_t line, size_t offset, size_t byte_column) {
        if (line_at(line).is_ascii) return static_cast<int64_t>(byte_column);
        if (counted_offset_ <= offset - byte_column) counted_offset_ = offset - byte_column, counted_ = 0;
        counted_ += utf8::count_characters(script_.text.substr(counted_offset_, offset - counted_offset_));
        counted_offset_ = offset;
        return static_cast<int64_t>(counted_);
    }

    Result<Value> write_marker(const Token& token) {
        const Value type = TRY(token.kind == TokenKind::Indent   ? named("INDENT")
                               : token.kind == TokenKind::Dedent ? named("DEDENT")
                                                                 : named("ENDMARKER"));
        const bool is_at_end = token.offset == script_.text.size();
        const int64_t line = token.range.line + (is_at_end && is_extra_ ? 1 : 0);
        Str& text = is_at_end ? *vm_.empty_str : line_at(line);
        const int64_t column = !is_extra_ ? -1 : is_at_end ? 0 : token.range.column;
        if (!is_extra_ || token.kind != TokenKind::Indent)
            return item(type, *vm_.empty_str, {line, column}, {line, column}, text);
        return item(type, *substring(vm_, text, 0, column), {line, 0}, {line, column}, text);
    }

    Result<Value> number_of(const Token& token, Str& text, const Token* opening) {
        const bool is_formatted =
            opening != nullptr &&
            script_.text.substr(opening->offset, opening->length).find_first_of("fF") != std::string_view::npos;
        switch (token.kind) {
            case TokenKind::Number: return named("NUMBER");
            case TokenKind::String: return named("STRING");
            case TokenKind::TemplateStart: return is_formatted ? named("FSTRING_START") : named("TSTRING_START");
            case TokenKind::TemplateText: return is_formatted ? named("FSTRING_MIDDLE") : named("TSTRING_MIDDLE");
            case TokenKind::TemplateEnd: return is_formatted ? named("FSTRING_END") : named("TSTRING_END");
            case TokenKind::Comment: return named("COMMENT");
            case TokenKind::LineBreak: return named("NL");
            case TokenKind::Newline: return named("NEWLINE");
            default: break;
        }
        if (token.kind >= TokenKind::Name) return named("NAME");
        if (is_extra_) return named("OP");
        return call_method(vm_, TRY(named("EXACT_TOKEN_TYPES")), vm_.name("get"), &text, TRY(named("OP")));
    }

    Vm& vm_;
    const syntax::Script& script_;
    const List& lines_;
    Value numbers_;
    bool is_extra_;
    size_t counted_offset_ = 0;
    size_t counted_ = 0;
};

// Empty at the end of the source.
Result<Str*> read_text(Vm& vm, TokenIterator& self) {
    const Result<Value> read = call(vm, self.read_line);
    if (read.raised()) return vm.catch_pending(StopIteration) ? Result<Str*>(vm.empty_str) : Raised{};
    const Value line = read.value();
    if (self.encoding == nullptr) {
        return line.is<Str>() ? Result<Str*>(&line.as<Str>())
                              : vm.raise(TypeError, "readline() returned a non-string object");
    }
    if (!line.is<Bytes>()) return vm.raise(TypeError, "readline() returned a non-bytes object");
    return decode_text(vm, line.as<Bytes>().view(), self.encoding, &vm.name("replace"));
}

Status read_lines(Vm& vm, TokenIterator& self, SourceCompiler& compiler) {
    for (const size_t wanted = 2 * self.lines->size() + 1; self.lines->size() < wanted && !self.has_all_lines;) {
        vm.poll();
        Str& text = *TRY(read_text(vm, self));
        self.has_all_lines = text.empty();
        if (TRY(compiler.encode(text)).find('\0') != std::string_view::npos) {
            const auto number = static_cast<int32_t>(self.lines->size() + 1);
            return compiler.raise(
                {Diagnostic::Kind::Syntax, "source code cannot contain null bytes", number, 0, number, 0, ""});
        }
        vm.poll_bytes(text.size());
        for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
            while (end < text.size() && text[end++] != '\n') continue;
            self.lines->append(vm, exact_str(vm, *substring(vm, text, begin, end)));
        }
    }
    return {};
}

Raised raise_mistake(SourceCompiler& compiler, Diagnostic mistake, bool is_in_brackets) {
    if (mistake.end_offset > 0) return compiler.raise(mistake);
    if (mistake.is_incomplete_input) {
        mistake.message = "unexpected EOF in multi-line statement";
        if (is_in_brackets) mistake.offset = 0;
    }
    if (mistake.text.ends_with('\n')) mistake.text.remove_suffix(1);
    if (mistake.kind != Diagnostic::Kind::Syntax)
        mistake.offset = static_cast<int32_t>(utf8::count_characters(mistake.text)) + 1;
    mistake.end_line = mistake.end_offset = Diagnostic::kAbsent;
    return compiler.raise(mistake);
}

Status make_tokens(Vm& vm, TokenIterator& self) {
    SourceCompiler compiler(vm, vm.name("<string>"), {});
    if (read_lines(vm, self, compiler).raised()) self.error = &vm.take_pending();
    const syntax::Script script = join_lines(vm, compiler.arena(), *self.lines);
    syntax::TokenList list(vm);
    list.is_lenient = self.has_extra_tokens;
    Diagnostics unused(compiler.arena());
    syntax::tokenize(compiler.arena(), script, {}, unused, list);

    TokenWriter writer(vm, self, script, TRY(import_module(vm, "token")));
    ArenaVector<const Token*> openings(1, nullptr, compiler.arena());
    List* made = List::create(vm);
    size_t count = 0;
    for (const Token& token : list.tokens) {
        vm.poll();
        // How the text ends is known only once it has.
        if (token.kind == TokenKind::Error || (token.offset == script.text.size() && !self.has_all_lines)) break;
        if (token.kind == TokenKind::TemplateStart) openings.push_back(&token);
        if (count++ >= self.made_count) made->append(vm, TRY(writer.write(token, openings.back())));
        if (token.kind == TokenKind::TemplateEnd) openings.pop_back();
    }
    self.made_count = count;
    for (; !made->empty(); vm.poll()) self.ready->append(vm, made->pop());
    if (list.tokens.back().kind == TokenKind::Error && (self.has_all_lines || !list.error.is_incomplete_input)) {
        (void)raise_mistake(compiler, list.error, list.open_bracket != nullptr);
        self.error = &vm.take_pending();
    }
    self.is_finished = self.has_all_lines || self.error != nullptr;
    return {};
}

Result<Value> next_token(Vm& vm, TokenIterator& self) {
    while (self.ready->empty() && !self.is_finished) TRY(make_tokens(vm, self));
    if (!self.ready->empty()) return self.ready->pop();
    ExceptionObject* error = self.error;
    self.error = nullptr;
    return error != nullptr ? vm.reraise(*error) : vm.raise(StopIteration);
}

TokenIterator* create(Vm& vm, Type& /*type*/, Value read_line, bool has_extra_tokens, Str* encoding) {
    List* lines = List::create(vm);
    List* ready = List::create(vm);
    auto* self = vm.make<TokenIterator>();
    self->read_line = read_line;
    self->encoding = encoding;
    self->lines = lines;
    self->ready = ready;
    self->has_extra_tokens = has_extra_tokens;
    return self;
}

Value iterate(Vm& /*vm*/, TokenIterator& self) { return &self; }

constexpr Definition kDefinitions[] = {
    constructor<"__new__(cls, readline, /, *, extra_tokens, encoding=?)", create>(),
    method<"__iter__(self, /)", iterate>(),
    method<"__next__(self, /)", next_token>(),
};

constinit const ClassSpec TokenIterator::kClass =
    describe_class<TokenIterator>("_tokenize.TokenizerIter", kDefinitions);

}  // namespace

Status initialize_tokenize(Vm& vm, Module& module) {
    module.add_class(vm, TokenIterator::kClass);
    return {};
}

}  // namespace fathom
