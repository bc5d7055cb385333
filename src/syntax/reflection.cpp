#include "syntax/reflection.h"

#include <cstddef>

// Nodes have fields in both their base and themselves, which both compilers lay out plainly.
#pragma GCC diagnostic ignored "-Winvalid-offsetof"

namespace fathom::syntax {
namespace {

// A blank entry ends each array, because some nodes have no field.
#define FATHOM_AS_FIELD_INFO(quantity, type, name) {#name, Quantity::quantity, FieldType::type, offsetof(Self, name)},
#define FATHOM_AS_FIELDS(name, python_name, type, fields)   \
    struct name##Layout {                                   \
        using Self = name;                                  \
        static constexpr FieldType kType = FieldType::type; \
        static constexpr FieldInfo kFields[] = {fields{}};  \
    };
FATHOM_NODES(FATHOM_AS_FIELDS, FATHOM_SKIP_ROW, FATHOM_AS_FIELD_INFO)

template <class Layout>
constexpr NodeInfo describe_layout(std::string_view name) {
    return {name, Layout::kType, sizeof(typename Layout::Self), {Layout::kFields, std::size(Layout::kFields) - 1}};
}

#define FATHOM_AS_NODE_INFO(name, python_name, ...) describe_layout<name##Layout>(python_name),
#define FATHOM_AS_SHARED_INFO(tag, python_name, name) describe_layout<name##Layout>(python_name),
constexpr NodeInfo kNodes[] = {FATHOM_NODES(FATHOM_AS_NODE_INFO, FATHOM_AS_SHARED_INFO, FATHOM_SKIP_ROW)};
static_assert(std::size(kNodes) == kTagCount);

#define FATHOM_AS_NODE_TYPE(name, python_name, has_range) {python_name, has_range, {}},
#define FATHOM_AS_ENUMERATED_TYPE(name, python_name, ...) {python_name, false, #__VA_ARGS__},
// clang-format off
constexpr TypeInfo kTypes[] = {
    FATHOM_NODE_TYPES(FATHOM_AS_NODE_TYPE)
    FATHOM_ENUMERATED_TYPES(FATHOM_AS_ENUMERATED_TYPE)
    {"identifier", false, {}},
    {"string", false, {}},
    {"int", false, {}},
    {"constant", false, {}},
};
// clang-format on

}  // namespace

const NodeInfo& node_info(Tag tag) { return kNodes[static_cast<size_t>(tag)]; }

const TypeInfo& type_info(FieldType type) { return kTypes[static_cast<size_t>(type)]; }

Node* make_blank_node(Arena& arena, Tag tag) {
    const size_t size = node_info(tag).size;
    return new (std::memset(arena.allocate(size), 0, size)) Node{tag, {}};
}

FieldView::FieldView(Node& node, const FieldInfo& field) : elements_(reinterpret_cast<char*>(&node) + field.offset) {
    if (!field.is_list()) return;
    const auto list = get<std::span<char>>(0);
    elements_ = list.data();
    size_ = list.size();
}

FieldView FieldView::allocate(Arena& arena, Node& node, const FieldInfo& field, size_t count) {
    const size_t bytes = saturating_multiply(count, sizeof(void*));
    const std::span<char> list(static_cast<char*>(arena.allocate(bytes)), count);
    std::fill_n(list.data(), bytes, 0);
    std::memcpy(reinterpret_cast<char*>(&node) + field.offset, &list, sizeof list);
    return {node, field};
}

}  // namespace fathom::syntax
