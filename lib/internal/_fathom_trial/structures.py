"""Linked lists and binary trees in LeetCode's notation: a list of values; for a tree by levels, with None for gaps."""

from __future__ import annotations

from _fathom_trial.lazy_imports import look_up

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

CLASS_NAMES = {"linked_list": "ListNode", "tree": "TreeNode"}
LIST_WORDS = ("List[", "list[", "Sequence[")


def make_node_class(name: str) -> type:
    """For an answer that leaves the definition to the judge."""

    def begin_list(self: Any, val: Any = 0, next: Any = None) -> None:
        self.val, self.next = val, next

    def begin_tree(self: Any, val: Any = 0, left: Any = None, right: Any = None) -> None:
        self.val, self.left, self.right = val, left, right

    return type(name, (), {"__init__": begin_list if name == "ListNode" else begin_tree, "__module__": "solution"})


def structure_of(text: str) -> str | None:
    """Of a class's name, or of an annotation."""
    for structure, name in CLASS_NAMES.items():
        if name in text:
            return structure
    return None


def annotated_structure(annotation: object) -> str | None:
    """Such as "tree", or "many tree" for a list of them."""
    text = repr(annotation)
    structure = structure_of(text)
    return f"many {structure}" if structure and any(word in text for word in LIST_WORDS) else structure


def build(values: Any, structure: str | None, names: dict[str, Any]) -> Any:
    if structure is None or structure == "plain" or not isinstance(values, (list, tuple)):
        return values
    if structure.startswith("many ") or (values and isinstance(values[0], list)):
        return [build(each, structure.removeprefix("many "), names) for each in values]
    if not values or (structure == "tree" and values[0] is None):
        return None
    name = CLASS_NAMES[structure]
    make = look_up(names, name) or make_node_class(name)
    if structure == "linked_list":
        nodes = [make(value) for value in values]
        for index in range(1, len(nodes)):
            nodes[index - 1].next = nodes[index]
        return nodes[0]
    parents = [make(values[0])]
    for index, value in enumerate(values[1:]):
        if value is not None:
            parents.append(make(value))
            setattr(parents[index // 2], "right" if index % 2 else "left", parents[-1])
    return parents[0]


class NoNode:
    """An empty list or tree, which matches both `[]` and None."""


def flatten(root: Any, structure: str) -> Any:
    if isinstance(root, (list, tuple)):
        return [flatten(each, structure.removeprefix("many ")) for each in root]
    if root is not None and not hasattr(root, "val"):
        return root
    values = []
    nodes = [root]
    seen = set()
    for node in nodes:
        values.append(None if node is None else node.val)
        if node is None:
            continue
        # A tree may share its parts, so a node can come again. But no honest answer has so many.
        seen.add(id(node))
        if len(nodes) > (len(seen) + 1 if structure == "linked_list" else 1000 * len(seen)):
            raise ValueError(f"the returned {structure.replace('_', ' ')} has a cycle")
        nodes += (node.next,) if structure == "linked_list" else (node.left, node.right)
    while values and nodes[len(values) - 1] is None:
        values.pop()
    return values
