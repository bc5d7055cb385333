// What all parts of the emitter use: diagnostics, places in the source, and the stack of temporaries.
#include "compiler/emitter/emitter.h"

#include <algorithm>

#include "syntax/parser/parser.h"
#include "syntax/text.h"

namespace fathom::compiler {

Emitter::Emitter(Compilation& compilation, Scope& scope, Emitter* parent)
    : compilation_(compilation),
      parent_(parent),
      arena_(compilation.arena),
      unit_scope_(scope),
      scope_(&scope),
      unit_(*arena_.make<Unit>()),
      code_(arena_),
      constants_(arena_),
      locals_(arena_),
      children_(arena_),
      static_attributes_(arena_) {
    describe_unit();
}

void Emitter::fail(const Range& range, std::initializer_list<std::string_view> parts) {
    if (std::exchange(compilation_.has_failed, true)) return;
    compilation_.diagnostics.error = diagnostic_at(range, join(arena_, parts));
}

void Emitter::fail(std::initializer_list<std::string_view> parts) {
    const auto [line, end_line, column, end_column] = code_.range;
    fail({static_cast<int32_t>(line), static_cast<int32_t>(column), static_cast<int32_t>(end_line),
          static_cast<int32_t>(end_column)},
         parts);
}

void Emitter::warn(const Range& range, std::initializer_list<std::string_view> parts) {
    if (compilation_.has_failed || ++compilation_.warnings[&range] > 1) return;
    compilation_.diagnostics.warnings.push_back(
        diagnostic_at(range, join(arena_, parts), Diagnostic::Kind::SyntaxWarning));
}

// A tree that a program built may have negative places.
void Emitter::locate(const Range& range) {
    const auto natural = [](int32_t number) { return static_cast<uint32_t>(std::max(number, 0)); };
    code_.range = {natural(range.line), natural(range.end_line), natural(range.column), natural(range.end_column)};
}

void Emitter::visit_line(const Range& range) {
    const Located located(*this, range);
    code_.visit_line();
}

void Emitter::implicitly(FunctionRef<void()> body) {
    arena_.budget().guard_stack();
    const bool was_implicit = std::exchange(code_.is_implicit, true);
    body();
    code_.is_implicit = was_implicit;
}

void Emitter::produce(Register mark, Op op, Register into, int32_t b, int32_t c, uint8_t flag) {
    code_.emit(op, into, b, c, flag);
    code_.set_top(std::max(mark, into + 1));
}

void Emitter::produce_copy(Register mark, Register into, Register from) {
    code_.move(into, from);
    code_.set_top(std::max(mark, into + 1));
}

Register Emitter::push_result(Op op, int32_t b, int32_t c, uint8_t flag) {
    produce(top(), op, top(), b, c, flag);
    return top() - 1;
}

Register Emitter::push_copy(Register from) {
    produce_copy(top(), top(), from);
    return top() - 1;
}

std::optional<size_t> Emitter::find_repeat(std::span<const Identifier> names) {
    if (names.size() < 2) return {};
    IndexTable seen(arena_);
    for (size_t i = 0; i < names.size(); ++i) {
        arena_.budget().poll();
        if (names[i] == nullptr) continue;
        if (seen.find(names[i]->hash, [&](uint32_t index) { return names[index] == names[i]; }) != IndexTable::kMissing)
            return i;
        seen.add(names[i]->hash, i);
    }
    return {};
}

}  // namespace fathom::compiler
