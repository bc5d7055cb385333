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

// Where a class keeps the cell of this name, or null if it offers none.
Symbol* Scope::*cell_named(Identifier name) {
    if (name->text == "__class__") return &Scope::class_cell;
    if (name->text == kClassDictVariable) return &Scope::class_dict_cell;
    return name->text == kConditionsVariable ? &Scope::conditions_cell : nullptr;
}

// In an annotation scope, a name that the class binds hides the variables of enclosing functions.
bool is_hidden_by_class(const Symbol& use) {
    if (use.scope->visible_class == nullptr || cell_named(use.name) != nullptr) return false;
    const Symbol* member = use.scope->visible_class->find(use.name);
    return member != nullptr && (member->is_bound_here() || member->is_global);
}

// The variable of an enclosing scope that a name would mean. A class hides its names, and offers only its cells.
Symbol* find_enclosing(Arena& arena, const Symbol& use) {
    for (Scope* scope = use.scope->parent; scope != nullptr && scope->parent != nullptr; scope = scope->parent) {
        arena.budget().poll();
        if (scope->kind == Scope::Kind::Class) {
            const auto member = cell_named(use.name);
            if (member == nullptr) continue;
            if (use.scope->host == scope) return nullptr;
            Symbol*& cell = scope->*member;
            if (cell == nullptr) cell = arena.make<Symbol>(use.name, scope);
            cell->is_captured = true;
            return cell;
        }
        Symbol* symbol = scope->find(use.name);
        // Outer scopes are resolved first.
        if (symbol != nullptr && (scope->visible_class == nullptr || symbol->is_bound_here()))
            return symbol->definition;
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
      class_name(enclosing != nullptr ? enclosing->class_name : nullptr),
      generic_head(enclosing != nullptr ? enclosing->generic_head : nullptr),
      annotated_names(arena),
      symbols(arena),
      free_variables(arena),
      inlined(arena),
      symbol_index(arena),
      free_variable_index(arena) {
    if (opener.is(Tag::ClassDef) && kind != Kind::Annotations) {
        class_name = opener.as<ClassDef>().name;
        generic_head = kind == Kind::TypeParameters ? this : nullptr;
    }
    if (is_annotation_scope()) visible_class = parent->kind == Kind::Class ? parent : parent->visible_class;
}

Identifier Scope::mangle(IdentifierTable& identifiers, Identifier name) const {
    const Identifier mangled = identifiers.mangle(class_name, name);
    if (mangled == name || generic_head == nullptr) return mangled;
    const Symbol* symbol = generic_head->find(mangled);
    return symbol != nullptr && symbol->is_type_parameter ? mangled : name;
}

TypeParameterParts parts_of_type_parameter(const TypeParameter& parameter) {
    if (const auto* variable = parameter.if_is<TypeVar>())
        return {variable->name, variable->bound, variable->default_value};
    return {parameter.as<ParamSpec>().name, nullptr, parameter.as<ParamSpec>().default_value};
}

std::span<TypeParameter*> type_parameters_of(const Node& definition) {
    if (definition.is(Tag::ClassDef)) return definition.as<ClassDef>().type_params;
    if (definition.is(Tag::TypeAlias)) return definition.as<TypeAlias>().type_params;
    return definition.as<FunctionDef>().type_params;
}

void for_each_parameter(const Parameters& parameters, FunctionRef<void(const Parameter&)> act) {
    using Group = std::span<Parameter* const>;
    for (const Group group : {Group(parameters.posonlyargs), Group(parameters.args), Group(&parameters.vararg, 1),
                              Group(parameters.kwonlyargs), Group(&parameters.kwarg, 1)}) {
        for (const Parameter* parameter : group) {
            if (parameter != nullptr) act(*parameter);
        }
    }
}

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

Scope& ScopeTable::of(const Node& node, std::optional<Scope::Kind> kind) const {
    const Budget::Uncounted uncounted(scopes_.get_allocator().arena().budget());
    return *scopes_[index_.find(hash_of(node), [&](uint32_t index) {
        const Scope& scope = *scopes_[index];
        return scope.node == &node && (kind ? scope.kind == *kind : !scope.is_annotation_scope());
    })];
}

Status ScopeTable::resolve(Arena& arena, Symbol& symbol, Diagnostics& diagnostics) {
    const auto fail = [&](std::string_view before, std::string_view name, std::string_view after) {
        return diagnostics.fail(diagnostic_at(symbol.declaration, join(arena, {before, name, after})));
    };
    if (symbol.is_global && symbol.is_nonlocal) return fail("name '", symbol.name->text, "' is nonlocal and global");
    if (symbol.is_nonlocal && symbol.scope == scopes_[0])
        return fail("nonlocal declaration not allowed at module level", "", "");
    if (symbol.is_global) return {};
    if (!symbol.is_bound_here() && is_hidden_by_class(symbol)) {
        symbol.is_global = symbol.scope->visible_class->find(symbol.name)->is_global;
        return {};
    }
    symbol.definition = symbol.is_bound_here() ? &symbol : find_enclosing(arena, symbol);
    if (symbol.definition != nullptr) {
        if (symbol.is_nonlocal && symbol.definition->is_type_parameter)
            return fail("nonlocal binding not allowed for type parameter '", symbol.name->text, "'");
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
