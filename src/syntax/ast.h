// The structs of the syntax tree, made from the table in ast_table.h. Nodes live in an arena, and own nothing.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "base/arena.h"
#include "syntax/ast_table.h"
#include "syntax/identifiers.h"

#define FATHOM_SKIP_ROW(...)

namespace fathom::syntax {

// Lines count from 1. Columns are offsets in bytes of UTF-8.
struct Range {
    int32_t line = 0;
    int32_t column = 0;
    int32_t end_line = 0;
    int32_t end_column = 0;

    Range through(const Range& last) const { return {line, column, last.end_line, last.end_column}; }
};

// The value of a literal, or of an expression that was folded.
struct Datum {
    enum class Kind : uint8_t {
        None,
        True,
        False,
        Ellipsis,
        Integer,
        BigInteger,  // `text`: an optional minus, then a literal without underscores, perhaps with 0x, 0o or 0b
        Float,
        Complex,
        String,
        Bytes,
        Tuple,
        FrozenSet,
    };

    Kind kind = Kind::None;
    int64_t integer = 0;
    double real = 0;
    double imaginary = 0;
    std::string_view text = {};
    std::span<const Datum* const> items = {};
};

#define FATHOM_FIRST_COLUMN(name, ...) name,
#define FATHOM_AS_ENUM(name, python_name, ...) enum class name : uint8_t { __VA_ARGS__ };
FATHOM_ENUMERATED_TYPES(FATHOM_AS_ENUM)

enum class Tag : uint8_t { FATHOM_NODES(FATHOM_FIRST_COLUMN, FATHOM_FIRST_COLUMN, FATHOM_SKIP_ROW) };

enum class FieldType : uint8_t {
    FATHOM_NODE_TYPES(FATHOM_FIRST_COLUMN) FATHOM_ENUMERATED_TYPES(FATHOM_FIRST_COLUMN) Identifier,
    Text,
    Integer,
    Datum,
};

// Sparse is Many in which an element may be null.
enum class Quantity : uint8_t { One, Optional, Many, Sparse };
#undef FATHOM_FIRST_COLUMN
#undef FATHOM_AS_ENUM

struct Node {
    Tag node_tag;
    Range range;

    bool is(Tag tag) const { return node_tag == tag; }
    template <class Struct>
    Struct& as() {
        return static_cast<Struct&>(*this);
    }
    template <class Struct>
    const Struct& as() const {
        return static_cast<const Struct&>(*this);
    }
    // Null unless the node is of just that kind.
    template <class Struct>
    const Struct* if_is() const {
        return is(Struct::kTag) ? &as<Struct>() : nullptr;
    }
};

template <FieldType>
struct NodeOf : Node {};

using Root = NodeOf<FieldType::Root>;
using Statement = NodeOf<FieldType::Statement>;
using Expression = NodeOf<FieldType::Expression>;
using Pattern = NodeOf<FieldType::Pattern>;
using TypeParameter = NodeOf<FieldType::TypeParameter>;
using Statements = std::span<Statement*>;
using Expressions = std::span<Expression*>;

#define FATHOM_DECLARE(name, ...) struct name;
FATHOM_NODES(FATHOM_DECLARE, FATHOM_SKIP_ROW, FATHOM_SKIP_ROW)
#undef FATHOM_DECLARE

// How a field holds one element of each type.
namespace stored {
#define FATHOM_AS_POINTER(name, ...) using name = syntax::name*;
#define FATHOM_AS_ITSELF(name, ...) using name = syntax::name;
FATHOM_NODE_TYPES(FATHOM_AS_POINTER)
FATHOM_ENUMERATED_TYPES(FATHOM_AS_ITSELF)
#undef FATHOM_AS_POINTER
#undef FATHOM_AS_ITSELF
using Identifier = syntax::Identifier;
using Text = syntax::Identifier;
using Integer = int32_t;
using Datum = const syntax::Datum*;
}  // namespace stored

template <Quantity kQuantity, class Element>
using Field = std::conditional_t<(kQuantity >= Quantity::Many), std::span<Element>, Element>;

#define FATHOM_AS_MEMBER(quantity, type, name) Field<Quantity::quantity, stored::type> name = {};
#define FATHOM_AS_STRUCT(name, python_name, type, fields) \
    struct name : NodeOf<FieldType::type> {               \
        using Base = NodeOf<FieldType::type>;             \
        static constexpr Tag kTag = Tag::name;            \
        fields                                            \
    };
FATHOM_NODES(FATHOM_AS_STRUCT, FATHOM_SKIP_ROW, FATHOM_AS_MEMBER)
#undef FATHOM_AS_MEMBER
#undef FATHOM_AS_STRUCT

template <class Struct, class... Fields>
Struct* make_node(Arena& arena, const Range& range, Fields&&... fields) {
    return arena.make<Struct>(typename Struct::Base{{Struct::kTag, range}}, std::forward<Fields>(fields)...);
}

// For the kinds of node that share a struct.
template <class Struct>
Struct* retagged(Struct* node, Tag tag) {
    node->node_tag = tag;
    return node;
}

struct Tree {
    Root* root;
    IdentifierTable* identifiers;
};

inline bool is_list_or_tuple(const Expression& node) { return node.is(Tag::ListDisplay) || node.is(Tag::TupleDisplay); }

inline bool is_name(const Expression& node, std::string_view text) {
    return node.is(Tag::Name) && node.as<Name>().id->text == text;
}

// Null unless the expression is a literal.
inline const Datum* datum_of(const Expression& node) {
    return node.is(Tag::Literal) ? node.as<Literal>().value : nullptr;
}

inline bool is_evidently_string(const Expression& node) {
    const Datum* datum = datum_of(node);
    return node.is(Tag::JoinedStr) || node.is(Tag::FormattedValue) ||
           (datum != nullptr && datum->kind == Datum::Kind::String);
}

inline bool is_single_target(const Expression& node) {
    return node.is(Tag::Name) || node.is(Tag::Attribute) || node.is(Tag::Subscript);
}

// The string that opens a body, or null.
inline const Datum* docstring_of(Statements body) {
    if (body.empty() || !body[0]->is(Tag::ExpressionStatement)) return nullptr;
    const Datum* datum = datum_of(*body[0]->as<ExpressionStatement>().value);
    return datum != nullptr && datum->kind == Datum::Kind::String ? datum : nullptr;
}

// The statements of a module or of an interactive input. An expression has none.
inline Statements statements_of(const Root& root) {
    if (root.is(Tag::ModuleRoot)) return root.as<ModuleRoot>().body;
    return root.is(Tag::InteractiveRoot) ? root.as<InteractiveRoot>().body : Statements{};
}

// The parts that the four kinds of comprehension share. `value` is null but for a dict.
struct ComprehensionParts {
    Expression* element;
    Expression* value;
    std::span<ForClause*> clauses;
};

inline ComprehensionParts parts_of_comprehension(const Expression& node) {
    if (const auto* dict = node.if_is<DictComp>()) return {dict->key, dict->value, dict->generators};
    return {node.as<ListComp>().elt, nullptr, node.as<ListComp>().generators};
}

// What error messages call this kind of expression: "function call", "list comprehension".
std::string_view describe(const Expression& node);

}  // namespace fathom::syntax
