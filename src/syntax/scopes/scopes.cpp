// The second half of scope analysis: once every binding is known, each name is tied to its variable.
#include "syntax/scopes/scopes.h"

#include <algorithm>

#include "syntax/parser/parser.h"
#include "syntax/scopes/scope_builder.h"
#include "syntax/text.h"

namespace fathom::syntax {
namespace {

// Addresses differ from run to run, and so do their collisions, which therefore must count no steps.
uint64_t hash_of(const Node& node) { return mix_hash(0, reinterpret_cast<uintptr_t>(&node)); }

// The variable of an enclosing scope that a name would mean. A class hides its names, and offers only `__class__`.
Symbol* find_enclosing(Arena& arena, const Symbol& use) {
    for (Scope* scope = use.scope->parent; scope != nullptr && scope->parent != nullptr; scope = scope->parent) {
        arena.budget().poll();
        if (scope->kind == Scope::Kind::Class) {
            if (use.name->text != "__class__") continue;
            if (scope->class_cell == nullptr) {
                scope->class_cell = arena.make<Symbol>(use.name, scope);
                scope->class_cell->is_captured = true;
            }
            return scope->class_cell;
        }
        Symbol* symbol = scope->find(use.name);
        // Outer scopes are resolved first.
        if (symbol != nullptr) return symbol->definition;
    }
    return nullptr;
}

// Every frame between a use and its variable passes the cell along.
void capture(Symbol& variable, Scope& user) {
    for (Scope* scope = user.host; scope != variable.scope->host; scope = scope->parent->host) {
        if (scope->free_index(variable) != IndexTable::kMissing) break;
        variable.is_captured = true;
        scope->free_variable_index.add(variable.name->hash, scope->free_variables.size());
        scope->free_variables.push_back(&variable);
    }
}

}  // namespace

Scope::Scope(Arena& arena, Kind scope_kind, const Node& opener, Scope* enclosing)
    : kind(scope_kind),
      node(&opener),
      parent(enclosing),
      host(kind == Kind::Comprehension ? enclosing->host : this),
      class_name(kind == Kind::Class    ? opener.as<ClassDef>().name
                 : enclosing != nullptr ? enclosing->class_name
                                        : nullptr),
      symbols(arena),
      free_variables(arena),
      inlined(arena),
      symbol_index(arena),
      free_variable_index(arena) {}

uint32_t Scope::free_index(const Symbol& variable) const {
    return free_variable_index.find(variable.name->hash,
                                    [&](uint32_t index) { return free_variables[index] == &variable; });
}

void sort_by_name(Budget& budget, std::span<Symbol*> symbols) {
    std::sort(symbols.begin(), symbols.end(), [&](const Symbol* left, const Symbol* right) {
        budget.poll();
        return left->name->text < right->name->text;
    });
}

void ScopeTable::add(Scope* scope) {
    const Budget::Uncounted uncounted(scopes_.get_allocator().arena().budget());
    index_.add(hash_of(*scope->node), scopes_.size());
    scopes_.push_back(scope);
}

Scope& ScopeTable::of(const Node& node) const {
    const Budget::Uncounted uncounted(scopes_.get_allocator().arena().budget());
    return *scopes_[index_.find(hash_of(node), [&](uint32_t index) { return scopes_[index]->node == &node; })];
}

Status ScopeTable::resolve(Arena& arena, Symbol& symbol, Diagnostics& diagnostics) {
    const auto fail = [&](std::string_view before, std::string_view name, std::string_view after) {
        return diagnostics.fail(diagnostic_at(symbol.declaration, join(arena, {before, name, after})));
    };
    if (symbol.is_global && symbol.is_nonlocal) return fail("name '", symbol.name->text, "' is nonlocal and global");
    if (symbol.is_nonlocal && symbol.scope == scopes_[0])
        return fail("nonlocal declaration not allowed at module level", "", "");
    if (symbol.is_global) return {};
    symbol.definition = symbol.is_bound_here() ? &symbol : find_enclosing(arena, symbol);
    if (symbol.definition != nullptr) {
        capture(*symbol.definition, *symbol.scope);
    } else if (symbol.is_nonlocal) {
        return fail("no binding for nonlocal '", symbol.name->text, "' found");
    }
    return {};
}

Status ScopeTable::analyze(Arena& arena, const Tree& tree, bool postpones_annotations, Diagnostics& diagnostics) {
    TRY(ScopeBuilder(arena, *this, *tree.identifiers, postpones_annotations, diagnostics).build(*tree.root));
    for (Scope* scope : scopes_) {
        for (Symbol* symbol : scope->symbols) {
            arena.budget().poll();
            TRY(resolve(arena, *symbol, diagnostics));
        }
    }
    for (Scope* scope : scopes_) {
        ArenaVector<Symbol*>& variables = scope->free_variables;
        if (variables.size() < 2) continue;
        sort_by_name(arena.budget(), variables);
        scope->free_variable_index.clear();
        for (size_t i = 0; i < variables.size(); ++i) scope->free_variable_index.add(variables[i]->name->hash, i);
    }
    return {};
}

}  // namespace fathom::syntax
