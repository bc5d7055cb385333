// The steps of compile(), for callers that need more than runtime/code/compile.h: options, or the tree in between.
#pragma once

#include <string_view>

#include "compiler/compiler.h"
#include "runtime/code/code.h"

namespace fathom {

class SourceCompiler {
public:
    // The limits in `options` are replaced by those of the program.
    SourceCompiler(Vm& vm, Str& filename, const CompileOptions& options);

    Arena& arena() { return arena_; }
    const CompileOptions& options() const { return options_; }
    // Makes source that merely stops too soon fail with "incomplete input".
    void detect_incomplete_input() { detects_incomplete_input_ = true; }

    // For the filters of warnings. Without a name they go by the file's.
    void name_module(Str* name) { module_name_ = name; }

    // For text that is no file, and whose lines tracebacks should show all the same.
    void keep_text(std::string_view utf8) { file_text_ = utf8; }

    // These two give UTF-8.
    Result<std::string_view> encode(Str& text);
    Result<std::string_view> decode(std::string_view bytes, bool is_file);
    Result<syntax::Tree> parse(std::string_view utf8);
    Result<Code*> compile(const syntax::Tree& tree);
    Raised raise(const Diagnostic& error);

private:
    // Issues the warnings that a step has left, and raises its error if it failed.
    template <class T>
    Result<T> conclude(Result<T> outcome);
    Status issue(const Diagnostic& warning);
    std::string_view line_of_file(int32_t number);
    bool is_programs_own() const;

    Vm& vm_;
    Str& filename_;
    Str* module_name_ = nullptr;
    CompileOptions options_;
    Arena arena_;
    Diagnostics diagnostics_;
    std::string_view file_text_;  // null unless the source is a file
    std::string_view script_;     // the same with plain line ends, once a line has been asked for
    bool is_file_ = false;
    bool detects_incomplete_input_ = false;
};

}  // namespace fathom
