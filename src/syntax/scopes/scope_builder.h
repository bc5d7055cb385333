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
    // Where in its scope the walk is.
    struct Position {
        bool is_in_iterable = false;
        bool is_in_target = false;
        bool is_conditional = false;  // inside a compound statement
    };

    // Keeps the first error. The walk goes on.
    void fail(const Range& range, std::initializer_list<std::string_view> parts);
    Symbol& symbol_in(Scope& scope, Identifier name);
    Symbol& assign(Identifier name);
    Symbol& implicit(std::string_view name) { return symbol_in(*scope_, identifiers_.intern(name)); }
    Scope& open(Scope::Kind kind, const Node& node);
    void within(Scope& inner, FunctionRef<void()> visit_inside);
    void within(Scope::Kind kind, const Node& node, FunctionRef<void()> visit_inside) {
        within(open(kind, node), visit_inside);
    }

    void visit(const Node* node);
    template <class Element>
    void visit_all(std::span<Element*> nodes) {
        for (const Element* node : nodes) visit(node);
    }
    void visit_name(const Name& name);
    void visit_compound(const Statement& statement);
    void visit_defaults(const Parameters& parameters);
    void declare_parameters(const Parameters& parameters);
    void visit_function(const FunctionDef& definition);
    void visit_class(const ClassDef& definition);
    void visit_declaration(const Global& statement);
    void visit_alias(const Alias& alias);
    void visit_comprehension(const Expression& node);
    void visit_iterable(const Expression& iterable);
    void visit_named_expression(const NamedExpr& node);
    void visit_suspension(const Expression& node);
    void note_await();

    // annotation_scopes.cpp
    Scope& open_annotation_scope(Scope::Kind kind, const Node& node, std::string_view description);
    Scope* visit_signature(const FunctionDef& definition);
    void visit_unevaluated(const Expression& annotation);
    void visit_annotated_assignment(const AnnAssign& statement);
    void defer_annotation(const AnnAssign& statement);
    // Calls `visit_inside` in the scope of the type parameters, if there are any.
    void within_generic(const Statement& definition, FunctionRef<void()> visit_inside);
    void declare_type_parameters(std::span<TypeParameter*> parameters);
    void visit_lazy_value(const Expression* value, Identifier owner_name, std::string_view description);
    void visit_type_alias(const TypeAlias& statement);
    void reject_in_annotation_scope(const Expression& node);

    Arena& arena_;
    ScopeTable& table_;
    IdentifierTable& identifiers_;
    Diagnostics& diagnostics_;
    bool postpones_annotations_;
    bool has_failed_ = false;
    bool is_unevaluated_ = false;  // in an annotation whose scopes are never compiled
    Scope* module_ = nullptr;
    Scope* scope_ = nullptr;
    Position position_;
};

}  // namespace fathom::syntax
