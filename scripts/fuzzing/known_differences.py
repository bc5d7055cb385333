"""The differences from CPython that `differential` skips. docs/compatibility.md lists each under its name."""

import ast
import re
from collections.abc import Callable, Iterator
from functools import lru_cache

# Given the program, a line that CPython printed and the line that Fathom printed, it says whether this is the cause.
Explanation = Callable[[str, str, str], bool]


def same_without(pattern: str) -> Explanation:
    return lambda _program, wanted, got: re.sub(pattern, "", wanted) == re.sub(pattern, "", got)


def is_hash(program: str, wanted: str, got: str) -> bool:
    hashes_other_than_numbers = re.search(
        r"hash\((frozenset\()?\((b?'a'|frozendict\(a=1\)|\.\.\.|int|NotImplemented|sentinel\('S'\))\)", program
    )
    return bool(hashes_other_than_numbers and re.fullmatch(r"-?\d+ -?\d+", f"{wanted} {got}"))


def is_set_order(_program: str, wanted: str, got: str) -> bool:
    is_set = re.fullmatch(r"(frozenset\()?\{[^:]*\}\)?", re.sub(r"frozendict\(\{[^}]*\}\)", "", wanted))
    return bool(is_set and re.search(r"'|Ellipsis|NotImplemented|\bS\b", wanted) and sorted(wanted) == sorted(got))


def is_decimal_power(_program: str, wanted: str, got: str) -> bool:
    is_power = wanted.startswith("('power', ") and got.startswith("('power', ")
    return is_power and bool(re.search("Overflow|Underflow", wanted + got))


def is_delegate(program: str, wanted: str, got: str) -> bool:
    shown = "gi_yieldfrom" in program or "has no attribute 'send'" in wanted
    return shown and re.sub(r"\b(list|tuple)\b", "list_iterator", wanted) == got


def is_cut_expression(program: str, wanted: str, got: str) -> bool:
    has_nested_hash = re.search(r"t'[^\n]*\{[^}\n]*[ft]'[^\n]*#", program)
    return bool(has_nested_hash and "Interpolation(" in wanted and wanted.count("#") < got.count("#"))


FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.GeneratorExp)


def name_uses(node: ast.AST, bound: frozenset[str], is_inside: bool) -> Iterator[tuple[str, str]]:
    """How a function uses each name: as its own, as a comprehension's target, or as free in an inner scope."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp):
            targets = {
                each.id for loop in child.generators for each in ast.walk(loop.target) if isinstance(each, ast.Name)
            }
            if not isinstance(child, ast.GeneratorExp):
                yield from (("target", name) for name in targets)
            yield from name_uses(ast.Expr(child.generators[0].iter), bound, is_inside)
            yield from name_uses(child, bound | targets, True)
        elif isinstance(child, ast.Name | ast.arg):
            name = child.id if isinstance(child, ast.Name) else child.arg
            if name not in bound:
                yield "free" if is_inside else "own", name
        else:
            yield from name_uses(child, bound, is_inside or isinstance(child, FUNCTIONS))


@lru_cache(1)
def hides_free_variable(program: str) -> bool:
    """Whether an inner scope of a nested function reads a name that only a comprehension beside it binds."""
    functions = [node for node in ast.walk(ast.parse(program)) if isinstance(node, FUNCTIONS)]
    for function in {node for outer in functions for node in ast.walk(outer) if node is not outer} & set(functions):
        uses = set(name_uses(function, frozenset(), False))
        if any(use == "target" and ("free", name) in uses and ("own", name) not in uses for use, name in uses):
            return True
    return False


KNOWN_DIFFERENCES: dict[str, Explanation] = {
    "addresses": same_without(r"(?<= at 0x)[0-9a-f]+"),
    "hashes": is_hash,
    "set-order": is_set_order,
    "overflow-wording": same_without(
        r"Python int too large to convert to C \w+|cannot fit '\w+' into an index-sized integer"
    ),
    "delegate": is_delegate,
    "cut-expression": is_cut_expression,
    "decimal-power": is_decimal_power,
    "hidden-variable": lambda program, _wanted, _got: hides_free_variable(program),
}


def name_of_difference(program: str, wanted: str, got: str) -> str | None:
    return next((name for name, explains in KNOWN_DIFFERENCES.items() if explains(program, wanted, got)), None)
