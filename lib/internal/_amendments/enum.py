"""Puts the native shortcuts of `enum` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    enum, metaclass, descriptor = module["Enum"], module["EnumType"], module["property"]
    held = enum.__dict__
    descriptor.__get__ = shortcut("enum.__get__", descriptor.__get__, held["name"], held["value"])
    metaclass.__call__ = shortcut("enum.__call__", metaclass.__call__, enum.__new__)
    type.__setattr__(enum, "__hash__", shortcut("enum.__hash__", held["__hash__"]))
