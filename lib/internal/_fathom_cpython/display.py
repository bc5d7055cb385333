"""The start of a value's repr. Of the built-in containers, no more is read than is shown."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

LONGEST_DISPLAY = 10_000
BRACKETS: dict[type, tuple[str, str]] = {
    list: ("[", "]"),
    tuple: ("(", ")"),
    dict: ("{", "}"),
    set: ("{", "}"),
    frozenset: ("frozenset({", "})"),
}


def cut(text: str) -> str:
    return text if len(text) <= LONGEST_DISPLAY else text[: LONGEST_DISPLAY - 3] + "..."


def spell_whole(value: Any) -> str:
    try:
        return repr(value[:LONGEST_DISPLAY] if type(value) in (str, bytes) else value)
    except Exception as error:
        return f"<{type(value).__name__} whose repr raised {type(error).__name__}>"


def spell(value: Any) -> Iterator[str]:
    kind = type(value)
    if kind not in BRACKETS or not value:
        yield spell_whole(value)
        return
    opening, closing = BRACKETS[kind]
    yield opening
    # A copy, since a `__repr__` may change the container.
    for index, item in enumerate(list(islice(value.items() if kind is dict else value, LONGEST_DISPLAY))):
        if index:
            yield ", "
        if kind is dict:
            yield from spell(item[0])
            yield ": "
        yield from spell(item[1] if kind is dict else item)
    yield "," + closing if kind is tuple and len(value) == 1 else closing


def display_of(value: object) -> str:
    text = ""
    try:
        for piece in spell(value):
            text += piece
            if len(text) > LONGEST_DISPLAY:
                break
    except RecursionError:
        text += "..."
    return cut(text)
