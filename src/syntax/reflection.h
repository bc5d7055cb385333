// The table of the syntax tree as run-time data, for code that treats every kind of node alike.
#pragma once

#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include "syntax/ast.h"

namespace fathom::syntax {

struct FieldInfo {
    std::string_view name;
    Quantity quantity;
    FieldType type;
    uint16_t offset;

    bool is_list() const { return quantity >= Quantity::Many; }
};

struct NodeInfo {
    std::string_view name;
    FieldType type;
    uint16_t size;
    std::span<const FieldInfo> fields;
};

struct TypeInfo {
    std::string_view name;
    bool has_range;
    std::string_view members;  // of an enumerated type, parted by ", "
};

inline constexpr size_t kTagCount = static_cast<size_t>(Tag::MatchCase) + 1;

constexpr bool is_node_type(FieldType type) { return type < FieldType::Context; }
constexpr bool is_enumerated_type(FieldType type) { return type >= FieldType::Context && type < FieldType::Identifier; }

const NodeInfo& node_info(Tag tag);
const TypeInfo& type_info(FieldType type);

// A node whose fields are all empty.
Node* make_blank_node(Arena& arena, Tag tag);

// The elements of one field. A field that is no list has one element.
class FieldView {
public:
    FieldView(Node& node, const FieldInfo& field);
    // Gives a list field `count` blank elements.
    static FieldView allocate(Arena& arena, Node& node, const FieldInfo& field, size_t count);

    size_t size() const { return size_; }
    // `Element` is Node* for nodes, uint8_t for enumerated types, and else as in the namespace `stored`.
    template <class Element>
    Element get(size_t index) const {
        Element element;
        std::memcpy(&element, elements_ + index * kSize<Element>, kSize<Element>);
        return element;
    }
    template <class Element>
    void set(size_t index, Element element) const {
        std::memcpy(elements_ + index * kSize<Element>, &element, kSize<Element>);
    }

private:
    template <class Element>
    static constexpr size_t kSize = sizeof(Element);  // NOLINT(bugprone-sizeof-expression): often a pointer

    char* elements_;
    size_t size_ = 1;
};

}  // namespace fathom::syntax
