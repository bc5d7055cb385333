// Walking the children of any node, with code for each kind of node that is made from the table in ast_table.h.
#pragma once

#include <span>
#include <type_traits>

#include "syntax/ast.h"

namespace fathom::syntax {
namespace children {

template <class Element, class Change>
void change_field(Budget& budget, Element& field, const Change& change) {
    if constexpr (std::is_convertible_v<Element, Node*>) {
        budget.poll();
        if (field != nullptr) field = static_cast<Element>(change(*field));
    }
}

template <class Element, class Change>
void change_field(Budget& budget, std::span<Element>& field, const Change& change) {
    for (Element& element : field) change_field(budget, element, change);
}

#define FATHOM_AS_CHANGE(quantity, type, name) change_field(budget, node.name, change);
#define FATHOM_AS_FUNCTION(name, python_name, type, fields)                                                \
    template <class Change>                                                                                \
    void change_fields([[maybe_unused]] Budget& budget, [[maybe_unused]] std::type_identity_t<name>& node, \
                       [[maybe_unused]] const Change& change) {                                            \
        fields                                                                                             \
    }
FATHOM_NODES(FATHOM_AS_FUNCTION, FATHOM_SKIP_ROW, FATHOM_AS_CHANGE)
#undef FATHOM_AS_CHANGE
#undef FATHOM_AS_FUNCTION

}  // namespace children

// Replaces each child, in the order of the fields, with the node that `change` returns. It polls.
template <class Change>
void change_children(Budget& budget, Node& node, const Change& change) {
    budget.guard_stack();
#define FATHOM_AS_SHARED_CASE(tag, python_name, name) \
    case Tag::tag:                                    \
        return children::change_fields(budget, node.as<name>(), change);
#define FATHOM_AS_CASE(name, python_name, ...) FATHOM_AS_SHARED_CASE(name, python_name, name)
    // NOLINTNEXTLINE(bugprone-branch-clone): some kinds of node share a struct
    switch (node.node_tag) { FATHOM_NODES(FATHOM_AS_CASE, FATHOM_AS_SHARED_CASE, FATHOM_SKIP_ROW) }
#undef FATHOM_AS_CASE
#undef FATHOM_AS_SHARED_CASE
}

template <class Visit>
void for_each_child(Budget& budget, const Node& node, const Visit& visit) {
    change_children(budget, const_cast<Node&>(node), [&](Node& child) {
        visit(child);
        return &child;
    });
}

}  // namespace fathom::syntax
