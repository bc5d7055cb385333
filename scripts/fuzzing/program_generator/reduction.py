"""Shrinks a program for as long as it still shows a fault."""

import ast
from collections.abc import Callable, Iterator


def smaller_forms(program: str) -> Iterator[str]:
    """The program with one statement or expression dropped, or replaced by a part of itself; outermost first."""
    tree = ast.parse(program)
    for node in ast.walk(tree):
        for name, value in ast.iter_fields(node):
            replacements: list[object] = []
            if isinstance(value, ast.expr):
                replacements += [part for part in ast.iter_child_nodes(value) if isinstance(part, ast.expr)]
            elif isinstance(value, list) and not isinstance(node, ast.JoinedStr | ast.Dict | ast.Compare):
                for place, item in enumerate(value):
                    inner = item.body if isinstance(item, ast.If | ast.For | ast.While | ast.Try | ast.With) else []
                    for parts in ([], inner) if inner else ([],):
                        replacements.append(value[:place] + parts + value[place + 1 :])
            for replacement in replacements:
                setattr(node, name, replacement)
                try:
                    text = ast.unparse(tree)
                    ast.parse(text)
                    yield text
                except (SyntaxError, ValueError, IndexError, AttributeError):
                    pass
                setattr(node, name, value)


def reduce(program: str, shows_fault: Callable[[str], bool]) -> str:
    skipped = 0  # the forms that were tried in vain before the last success, which need not be tried again at once
    while True:
        forms = enumerate(smaller_forms(program))
        found = next(((place, form) for place, form in forms if place >= skipped and shows_fault(form)), None)
        if found is None:
            return program
        skipped, program = found
