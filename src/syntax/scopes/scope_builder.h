// The first half of scope analysis: one walk over the tree, which opens the scopes and notes how each uses its names.
#pragma once

#include <initializer_list>

#include "base/function_ref.h"
#include "syntax/scopes/scopes.h"

namespace fathom::syntax {

class ScopeBuilder {
public:
    ScopeBuilder(Arena& arena, ScopeTable& table, IdentifierTable& identifiers, bool postpones_annotations,
                 Diagnostics& diagnostics)
        : arena_(arena),
          table_(table),
          identifiers_(identifiers),
          diagnostics_(diagnostics),
          postpones_annotations_(postpones_annotations) {}

    Status build(const Root& root);

private:
    // Where in a comprehension the walk is.
    struct Position {
        bool is_in_iterable = false;
        bool is_in_target = false;
    };

    // Keeps the first error. The walk goes on.
    void fail(const Range& range, std::initializer_list<std::string_view> parts);
    Symbol& symbol_in(Scope& scope, Identifier name);
    Symbol& assign(Identifier name);
    void within(Scope::Kind kind, const Node& node, FunctionRef<void()> visit_inside);

    void visit(const Node* node);
    template <class Element>
    void visit_all(std::span<Element*> nodes) {
        for (const Element* node : nodes) visit(node);
    }
    void visit_name(const Name& name);
    void visit_function(const Node& node, const Parameters& parameters, const FunctionDef* definition);
    void visit_annotation(const Expression* annotation);
    void visit_annotated_assignment(const AnnAssign& statement);
    void visit_declaration(const Global& statement);
    void visit_alias(const Alias& alias);
    void visit_comprehension(const Expression& node);
    void visit_iterable(const Expression& iterable);
    void visit_named_expression(const NamedExpr& node);
    void visit_suspension(const Expression& node);
    void note_await();
    void reject_in_annotation(const Expression& node);

    Arena& arena_;
    ScopeTable& table_;
    IdentifierTable& identifiers_;
    Diagnostics& diagnostics_;
    bool postpones_annotations_;
    bool has_failed_ = false;
    bool is_in_annotation_ = false;  // a postponed one, whose scopes are never compiled
    Scope* module_ = nullptr;
    Scope* scope_ = nullptr;
    Position position_;
};

}  // namespace fathom::syntax
