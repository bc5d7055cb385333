"""Reads the Python literals of a job's tests, in a helper's process."""

import ast
from typing import Any

NUMBERS = {"inf": float("inf"), "nan": float("nan")}


class NumberNames(ast.NodeTransformer):
    """Accepts `inf` and `nan`, as `repr` writes them, and as a program would."""

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Constant(NUMBERS[node.id]) if node.id in NUMBERS else node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Name("float"), [ast.Constant(str(text))], []):
                return ast.Constant(float(text))
        return node


def value(text: str) -> Any:
    tree = ast.parse(text.lstrip(" \t"), "<literal>", "eval")
    return ast.literal_eval(NumberNames().visit(tree) if "inf" in text or "nan" in text else tree)


def arguments(text: str) -> list[Any]:
    items = value(text)
    if not isinstance(items, (list, tuple)):
        raise TypeError("the arguments must be a tuple or a list")
    return list(items)


def keywords(text: str) -> dict[str, Any]:
    items = value(text)
    if not isinstance(items, dict) or not all(isinstance(name, str) for name in items):
        raise TypeError("the keywords must be a dict whose keys are strings")
    return items
