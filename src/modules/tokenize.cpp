// The `_tokenize` module: the compiler's own tokens, in the form that the library's `tokenize` module reads.
#include <algorithm>

#include "runtime/binding/binding.h"
#include "runtime/binding/module.h"
#include "runtime/code/source_compiler.h"
#include "runtime/containers/list.h"
#include "runtime/containers/tuple.h"
#include "runtime/hooks.h"
#include "runtime/text/str.h"
#include "syntax/tokenizer/tokenizer.h"

namespace fathom {
namespace {

using syntax::TokenKind;

// The token's number in the `token` module.
Result<Value> number_of(Vm& vm, Value numbers, TokenKind kind, Str& text) {
    const auto named = [&](Literal name) { return get_attribute(vm, numbers, vm.name(name)); };
    switch (kind) {
        case TokenKind::Number: return named("NUMBER");
        case TokenKind::String: return named("STRING");
        case TokenKind::Newline: return named("NEWLINE");
        case TokenKind::Indent: return named("INDENT");
        case TokenKind::Dedent: return named("DEDENT");
        case TokenKind::Async: return named("ASYNC");
        case TokenKind::Await: return named("AWAIT");
        case TokenKind::Stray: return named("OP");
        default: break;
    }
    if (kind >= TokenKind::Name) return named("NAME");
    return call_method(vm, TRY(named("EXACT_TOKEN_TYPES")), vm.name("get"), &text, TRY(named("NOTEQUAL")));
}

// Each item is (text, type, line, end line, column, end column, text of the line). Columns count bytes.
Result<Value> iterate_tokens(Vm& vm, Str& source) {
    const Value numbers = TRY(import_module(vm, "token"));
    SourceCompiler compiler(vm, vm.name("<string>"), {});
    syntax::TokenList list(vm);
    const std::string_view script = TRY(compiler.tokenize(TRY(compiler.encode(source)), list));
    List* items = List::create(vm);
    Str* line = vm.empty_str;
    int32_t line_number = 0;
    for (const syntax::Token& token : list.tokens) {
        vm.poll();
        if (token.kind == TokenKind::End) break;
        syntax::Range range = token.range;
        if (!token.has_text()) range.column = range.end_column = -1;
        if (token.kind == TokenKind::Newline) range.end_column = range.column;
        if (token.has_text() && range.line != line_number) {
            const size_t begin = token.offset - std::min<size_t>(token.offset, range.column);
            const size_t end = script.find('\n', token.offset);
            line = Str::from_utf8(vm, script.substr(begin, end == std::string_view::npos ? end : end + 1 - begin));
            line_number = range.line;
        }
        const bool is_blank = !token.has_text() || token.kind == TokenKind::Newline;
        Str* text = is_blank ? vm.empty_str : Str::from_utf8(vm, script.substr(token.offset, token.length));
        const Value number = TRY(number_of(vm, numbers, token.kind, *text));
        items->append(vm, Tuple::of(vm, text, number, Value::small_int(range.line), Value::small_int(range.end_line),
                                    Value::small_int(range.column), Value::small_int(range.end_column), line));
    }
    return call_method(vm, items, vm.name("__iter__"));
}

constexpr Definition kFunctions[] = {function<"TokenizerIter(source)", iterate_tokens>()};

}  // namespace

Status initialize_tokenize(Vm& vm, Module& module) {
    module.add_functions(vm, kFunctions);
    return {};
}

}  // namespace fathom
