#include "runtime/code/compile.h"

#include <algorithm>

#include "runtime/code/source_compiler.h"
#include "runtime/containers/dict.h"
#include "runtime/containers/tuple.h"
#include "runtime/errors/exception.h"
#include "runtime/guard/parties.h"
#include "runtime/hooks.h"
#include "runtime/internals.h"
#include "runtime/text/bytes.h"
#include "runtime/text/str.h"
#include "runtime/types/type.h"
#include "syntax/finally_exits.h"
#include "syntax/parser/parser.h"
#include "syntax/tokenizer/tokenizer.h"

namespace fathom {

namespace {

// From this, a report looks for a misspelt keyword. Of a script, CPython keeps no text but reads the file again.
void attach_source(Vm& vm, ExceptionObject& exception, const Diagnostic::Context& context, bool is_script) {
    auto& error = static_cast<SyntaxErrorObject&>(exception);
    Str* source = Str::from_utf8(vm, context.source);
    if (is_script) error.script = source;
    error.metadata = Tuple::of(vm, Value::small_int(context.line), Value::small_int(context.column),
                               is_script ? Value::none() : source);
}

}  // namespace

SourceCompiler::SourceCompiler(Vm& vm, Str& filename, const CompileOptions& options)
    : vm_(vm), filename_(filename), options_(options), arena_(vm), diagnostics_(arena_) {
    constexpr size_t kTreeLevelsPerFrame = 3;
    constexpr size_t kTreeAllowance = 24'000;  // with the usual limit, about what CPython's stack holds
    const size_t levels_left = vm.recursion_limit() - std::min(vm.depth(), vm.recursion_limit());
    options_.max_depth = saturating_add(saturating_multiply(levels_left, kTreeLevelsPerFrame), kTreeAllowance);
    options_.max_int_digits = vm.max_int_digits;
    if (options_.optimize < 0) options_.optimize = vm.internals().optimization;
}

Raised SourceCompiler::raise(const Diagnostic& error) {
    using enum Diagnostic::Kind;
    if (error.kind == Recursion) return vm_.raise(RecursionError, "{}", error.message);
    const bool is_incomplete = detects_incomplete_input_ && error.is_incomplete_input;
    const ExceptionId id = is_incomplete               ? _IncompleteInputError
                           : error.kind == Indentation ? IndentationError
                           : error.kind == Tab         ? TabError
                                                       : SyntaxError;
    const Value message = Str::from_utf8(vm_, is_incomplete                    ? "incomplete input"
                                              : error.message_as_error.empty() ? error.message
                                                                               : error.message_as_error);

    std::string_view line = error.text;
    if (line.data() == nullptr && file_text_.data() != nullptr && !filename_.equals("<string>"))
        line = line_of_file(error.line);
    const auto number = [](int32_t value) {
        return value == Diagnostic::kAbsent ? Value::none() : Value::small_int(value);
    };
    const Value text = line.data() != nullptr ? Value(Str::from_utf8(vm_, line)) : Value::none();
    const Value place = Tuple::of(vm_, &filename_, number(error.line), number(error.offset), text,
                                  number(error.end_line), number(error.end_offset));
    const bool has_place = error.line != 0 || error.offset != 0 || error.end_line != Diagnostic::kAbsent;
    const Value exception =
        TRY(has_place ? call(vm_, &vm_.type(id), message, place) : call(vm_, &vm_.type(id), message));
    if (error.context.source.data() != nullptr) {
        const bool is_script = is_file_ && vm_.execution.frame->code == nullptr;
        attach_source(vm_, exception.as<ExceptionObject>(), error.context, is_script);
    }
    return vm_.raise(exception.as<ExceptionObject>());
}

std::string_view SourceCompiler::line_of_file(int32_t number) {
    if (script_.data() == nullptr) script_ = syntax::prepare_script(arena_, file_text_, CompileMode::Exec).text;
    vm_.poll_bytes(script_.size());
    return syntax::Script{script_}.line(number);
}

// A warning that the filters turn into an exception becomes a SyntaxError, which shows its place.
Status SourceCompiler::issue(const Diagnostic& warning) {
    std::string_view line = warning.text;
    if (line.data() == nullptr && file_text_.data() != nullptr) line = line_of_file(warning.line);
    Str& message = *Str::from_utf8(vm_, warning.message);
    const WarningPlace place = {filename_, warning.line, module_name_, is_file_ ? line : ""};
    if (!warn_about_syntax(vm_, message, place).raised()) return {};
    return vm_.catch_pending(SyntaxWarning) ? raise(warning) : Raised{};
}

template <class T>
Result<T> SourceCompiler::conclude(Result<T> outcome) {
    for (const Diagnostic& warning : diagnostics_.warnings) TRY(issue(warning));
    diagnostics_.warnings.clear();
    return outcome.raised() ? raise(diagnostics_.error) : outcome;
}

Result<std::string_view> SourceCompiler::encode(Str& text) {
    return text.is_ascii ? text.latin1() : TRY(encode_text(vm_, text, nullptr, nullptr))->view();
}

Result<std::string_view> SourceCompiler::decode(std::string_view bytes, bool is_file) {
    const SourceText source =
        TRY(conclude(decode_source(arena_, bytes, is_file ? to_utf8(vm_, filename_) : "", diagnostics_)));
    std::string_view text = source.text;
    if (!source.encoding.empty()) {
        const Result<Str*> decoded = decode_text(vm_, source.text, Str::from_utf8(vm_, source.encoding), nullptr);
        if (decoded.raised()) {
            if (!vm_.pending_is(LookupError) && !vm_.pending_is(ValueError)) return Raised{};
            const Str* reason = TRY(to_str(vm_, &vm_.take_pending()));
            return raise({.message = to_utf8(vm_, *reason), .offset = -1});
        }
        text = TRY(encode(*decoded.value()));
    }
    if (is_file) file_text_ = text;
    is_file_ = is_file;
    return text;
}

Result<syntax::Tree> SourceCompiler::parse(std::string_view utf8) {
    if (utf8.find('\0') != std::string_view::npos) {
        return vm_.raise(SyntaxError, "source code string cannot contain null bytes");
    }
    return conclude(syntax::parse(arena_, utf8, options_, diagnostics_));
}

// What the library compiles for itself may differ between its releases.
bool SourceCompiler::is_programs_own() const {
    if (is_file_) return party_of_file(vm_, filename_) == Party::Program;
    const Code* const caller = vm_.execution.frame->code;
    return caller == nullptr || caller->source->has_milestones;
}

Result<Code*> SourceCompiler::compile(const syntax::Tree& tree) {
    options_.has_milestones = vm_.internals().timeline != nullptr && is_programs_own();
    syntax::warn_about_finally_exits(arena_, *tree.root, diagnostics_);
    const Unit* unit = TRY(conclude(compile_tree(arena_, tree, options_, diagnostics_)));
    Bytes* image = Bytes::create(vm_, write_image(arena_, *unit));
    auto* source = vm_.make<Source>();
    source->filename = &filename_;
    source->party = party_of_new_code(vm_, filename_);
    source->has_milestones = options_.has_milestones;
    source->image_owner = image;
    source->image = image->view().data();
    if (file_text_.data() != nullptr) {
        Bytes* text = Bytes::create(vm_, file_text_);
        source->text_owner = text;
        source->text = text->view().data();
        source->text_size = text->size();
    }
    return Code::create(vm_, *source, StoredUnit::root_of(image->view()));
}

Result<Code*> compile_text(Vm& vm, Str& text, Str& filename, CompileMode mode) {
    SourceCompiler compiler(vm, filename, {mode});
    return compiler.compile(TRY(compiler.parse(TRY(compiler.encode(text)))));
}

Result<Code*> compile_file(Vm& vm, std::string_view bytes, Str& filename, CompileMode mode) {
    SourceCompiler compiler(vm, filename, {mode});
    return compiler.compile(TRY(compiler.parse(TRY(compiler.decode(bytes, true)))));
}

}  // namespace fathom
