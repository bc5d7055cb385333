// Scopes: what each name means where it is used. https://docs.python.org/3.11/reference/executionmodel.html
//
// A list, set or dict comprehension has a scope, but no frame: it is inlined in its host, the nearest scope that has
// one. So its use of the host's variables captures nothing.
#pragma once

#include <cstdint>

#include "base/result.h"
#include "syntax/ast.h"
#include "syntax/diagnostics.h"
#include "syntax/index_table.h"
#include "syntax/options.h"

namespace fathom::syntax {

struct Scope;

// One name, as one scope sees it.
struct Symbol {
    Identifier name;  // mangled
    Scope* scope;
    // The variable that the name means: this symbol, or one of an enclosing scope. Null for a global.
    Symbol* definition = nullptr;
    Range declaration = {};  // of its `global` or `nonlocal`
    int32_t slot = -1;       // for the compiler: a variable's register
    bool is_parameter = false;
    bool is_assigned = false;
    bool is_imported = false;
    bool is_annotated = false;
    bool is_read = false;
    bool is_global = false;
    bool is_nonlocal = false;
    bool is_loop_variable = false;  // of a comprehension
    bool is_deleted = false;        // somewhere, so having been assigned does not prove it bound
    bool is_assigned_in_expression = false;
    bool is_captured = false;  // by a scope with another frame, so it lives in a cell

    bool is_bound_here() const { return (is_parameter || is_assigned || is_imported) && !is_global && !is_nonlocal; }
};

struct Scope {
    enum class Kind : uint8_t { Module, Class, Function, Generator, Comprehension, Annotation };

    Scope(Arena& arena, Kind scope_kind, const Node& opener, Scope* enclosing);

    bool is_comprehension() const { return kind == Kind::Generator || kind == Kind::Comprehension; }
    bool has_namespace() const { return kind == Kind::Module || kind == Kind::Class; }
    Symbol* find(Identifier name) const {
        const uint32_t found =
            symbol_index.find(name->hash, [&](uint32_t index) { return symbols[index]->name == name; });
        return found == IndexTable::kMissing ? nullptr : symbols[found];
    }
    // The place in the closure of a variable that the scope captures, or IndexTable::kMissing.
    uint32_t free_index(const Symbol& variable) const;

    Kind kind;
    const Node* node;
    Scope* parent;
    Scope* host;
    Identifier class_name;  // for mangling; null outside classes
    bool is_generator = false;
    bool is_coroutine = false;
    bool has_annotations = false;
    int32_t child_index = -1;             // for the compiler: the place of its unit among its siblings
    Symbol* class_cell = nullptr;         // a class's `__class__`, if anything uses it
    ArenaVector<Symbol*> symbols;         // parameters first
    ArenaVector<Symbol*> free_variables;  // their definitions, sorted by name
    ArenaVector<Scope*> inlined;          // the comprehensions that it hosts
    IndexTable symbol_index;
    IndexTable free_variable_index;
};

void sort_by_name(Budget& budget, std::span<Symbol*> symbols);

class ScopeTable {
public:
    explicit ScopeTable(Arena& arena) : scopes_(arena), index_(arena) {}

    // The tree's depth must have been checked.
    Status analyze(Arena& arena, const Tree& tree, bool postpones_annotations, Diagnostics& diagnostics);
    // The scope that a root, definition, lambda or comprehension opens.
    Scope& of(const Node& node) const;

private:
    friend class ScopeBuilder;

    void add(Scope* scope);
    Status resolve(Arena& arena, Symbol& symbol, Diagnostics& diagnostics);

    ArenaVector<Scope*> scopes_;
    IndexTable index_;
};

// The parameter of a generator expression: the iterator of its first `for`.
inline constexpr std::string_view kGeneratorParameter = ".0";

}  // namespace fathom::syntax
