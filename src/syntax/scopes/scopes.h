// Scopes: what each name means where it is used. https://docs.python.org/3.15/reference/executionmodel.html
//
// A list, set or dict comprehension has a scope, but no frame: it is inlined in its host, the nearest scope that has
// one. So its use of the host's variables captures nothing.
//
// Annotations, type parameters and their lazy values have *annotation scopes*: functions that can see the class around
// them.
#pragma once

#include <cstdint>
#include <optional>

#include "base/function_ref.h"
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
    bool is_type_parameter = false;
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

// A simple annotated assignment of a class or a module. A conditional one counts only once it has run.
struct AnnotatedName {
    const AnnAssign* statement;
    bool is_conditional;
};

struct Scope {
    enum class Kind : uint8_t {
        Module,
        Class,
        Function,
        Generator,
        Comprehension,
        // The annotation scopes
        Annotations,     // `__annotate__`; its node is the function, the class or the root
        TypeParameters,  // its node is the generic definition
        LazyValue,       // its node is a bound, a default or the value of an alias
    };

    Scope(Arena& arena, Kind scope_kind, const Node& opener, Scope* enclosing);

    bool is_comprehension() const { return kind == Kind::Generator || kind == Kind::Comprehension; }
    bool has_namespace() const { return kind == Kind::Module || kind == Kind::Class; }
    bool is_annotation_scope() const { return kind >= Kind::Annotations; }
    Identifier mangle(IdentifierTable& identifiers, Identifier name) const;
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
    // In the head of a generic class, which mangles only its type parameters: their scope.
    const Scope* generic_head = nullptr;
    const Scope* visible_class = nullptr;  // of an annotation scope
    Scope* annotations = nullptr;          // of a function, a class or a module, if it has an `__annotate__`
    Identifier owner_name = nullptr;       // whose lazy value it is
    std::string_view description;          // of an annotation scope, for errors
    bool is_generator = false;
    bool is_coroutine = false;
    bool has_annotations = false;
    bool has_conditional_annotations = false;
    int32_t child_index = -1;  // for the compiler: the place of its unit among its siblings
    // What a class offers to the scopes inside it, if anything uses it.
    Symbol* class_cell = nullptr;
    Symbol* class_dict_cell = nullptr;
    Symbol* conditions_cell = nullptr;
    ArenaVector<AnnotatedName> annotated_names;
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
    Scope& of(const Node& node) const { return of(node, std::nullopt); }
    // The annotation scope of that kind.
    Scope& of(const Node& node, std::optional<Scope::Kind> kind) const;

private:
    friend class ScopeBuilder;

    void add(Scope* scope);
    Status resolve(Arena& arena, Symbol& symbol, Diagnostics& diagnostics);

    ArenaVector<Scope*> scopes_;
    IndexTable index_;
};

// The parameter of a generator expression: the iterator of its first `for`.
inline constexpr std::string_view kGeneratorParameter = ".0";
// The variables of annotation scopes.
inline constexpr std::string_view kFormatParameter = ".format";
inline constexpr std::string_view kDefaultsParameter = ".defaults";
inline constexpr std::string_view kKeywordDefaultsParameter = ".kwdefaults";
inline constexpr std::string_view kTypeParametersVariable = ".type_params";
inline constexpr std::string_view kGenericBaseVariable = ".generic_base";
inline constexpr std::string_view kClassDictVariable = "__classdict__";
// The set of the indexes of the conditional annotations that have run.
inline constexpr std::string_view kConditionsVariable = "__conditional_annotations__";

struct TypeParameterParts {
    Identifier name;
    const Expression* bound;
    const Expression* default_value;
};

// A bound that is one gives constraints.
inline bool is_evidently_tuple(const Expression& node) {
    const Datum* datum = datum_of(node);
    return node.is(Tag::TupleDisplay) || (datum != nullptr && datum->kind == Datum::Kind::Tuple);
}

TypeParameterParts parts_of_type_parameter(const TypeParameter& parameter);
// Those of a function, a class or an alias.
std::span<TypeParameter*> type_parameters_of(const Node& definition);
// In the order of the source.
void for_each_parameter(const Parameters& parameters, FunctionRef<void(const Parameter&)> act);

}  // namespace fathom::syntax
