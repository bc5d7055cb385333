// The steps of compile(), for callers that need more than runtime/code/compile.h: options, or the tree in between.
#pragma once

#include <string_view>

#include "compiler/compiler.h"
#include "runtime/code/code.h"

namespace fathom {

namespace syntax {
struct TokenList;
}

class SourceCompiler {
public:
    // The limits in `options` are replaced by those of the program.
    SourceCompiler(Vm& vm, Str& filename, const CompileOptions& options);

    Arena& arena() { return arena_; }
    const CompileOptions& options() const { return options_; }
    // Makes source that merely stops too soon fail with "incomplete input".
    void detect_incomplete_input() { detects_incomplete_input_ = true; }

    // For text that is no file, and whose lines tracebacks should show all the same.
    void keep_text(std::string_view utf8) { file_text_ = utf8; }

    // These two give UTF-8.
    Result<std::string_view> encode(Str& text);
    Result<std::string_view> decode(std::string_view bytes, bool is_file);
    // Returns the text that the tokens point into.
    Result<std::string_view> tokenize(std::string_view utf8, syntax::TokenList& list);
    Result<syntax::Tree> parse(std::string_view utf8);
    Result<Code*> compile(const syntax::Tree& tree);

private:
    // Issues the warnings that a step has left, and raises its error if it failed.
    template <class T>
    Result<T> conclude(Result<T> outcome);
    Status issue(const Diagnostic& warning);
    Raised raise(const Diagnostic& error);

    Vm& vm_;
    Str& filename_;
    CompileOptions options_;
    Arena arena_;
    Diagnostics diagnostics_;
    std::string_view file_text_;  // null unless the source is a file
    bool detects_incomplete_input_ = false;
};

}  // namespace fathom
