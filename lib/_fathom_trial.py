"""Calls a function for a batch's `call` test or checker, and describes what it returns.

The description is "tagged JSON": None, booleans, numbers, strings and lists stand for themselves, and anything else is
an object with one key, such as {"tuple": [1, 2]} or {"dict": [[key, value]]}. The supervisor compares descriptions, so
no `__eq__` of the program's has a say.
"""

import sys
from json import dumps, loads
from typing import Any

DEEPEST_VALUE = 100
LEVELS_PER_NESTING = 5
COLLECTIONS: tuple[tuple[Any, str], ...] = ((tuple, "tuple"), (set, "set"), (frozenset, "set"))
BUILDERS: dict[str, Any] = {
    "tuple": tuple,
    "set": set,
    "dict": dict,
    "bytes": bytes.fromhex,
    "complex": lambda parts: complex(*parts),
    "other": lambda _name: object(),
}


def tag(value: Any, depth: int = 0) -> Any:
    kind = type(value)
    if value is None or issubclass(kind, (int, float, str)):
        return value
    if depth == DEEPEST_VALUE:
        raise ValueError(f"the returned value is nested more than {DEEPEST_VALUE} deep")
    depth += 1
    if issubclass(kind, list):
        return [item if type(item) is int else tag(item, depth) for item in list.__iter__(value)]
    if issubclass(kind, dict):
        return {"dict": [[tag(key, depth), tag(item, depth)] for key, item in dict.items(value)]}
    for base, name in COLLECTIONS:
        if issubclass(kind, base):
            return {name: [tag(item, depth) for item in base.__iter__(value)]}
    if issubclass(kind, (bytes, bytearray)):
        return {"bytes": memoryview(value).hex()}
    if issubclass(kind, complex):
        return {"complex": [value.real, value.imag]}
    return {"other": str(kind.__name__)}


def untag(tagged: dict[str, Any]) -> Any:
    ((name, contents),) = tagged.items()
    return BUILDERS[name](contents)


def find(names: dict[str, Any], path: str) -> Any:
    """A class on the way to a method is instantiated."""
    first, *rest = path.split(".")
    if first not in names:
        raise NameError(f"name {first!r} is not defined")
    found = names[first]
    for name in rest:
        found = getattr(found() if isinstance(found, type) else found, name)
    return found


def call(names: dict[str, Any], path: str, lists: list[str]) -> str:
    """Each of `lists` is "j" and a JSON array, or "t" and a tagged one. Together they are the arguments."""
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    arguments: list[Any] = []
    for text in lists:
        arguments += loads(text[1:], object_hook=untag if text[0] == "t" else None)
    sys.set_int_max_str_digits(digits)

    value = find(names, path)(*arguments)

    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(max(sys.getrecursionlimit(), DEEPEST_VALUE * LEVELS_PER_NESTING))
    return dumps(tag(value), check_circular=False, separators=(",", ":"))
