"""Puts the native shortcut of `enum` in place."""

from _fathom_shortcuts import shortcut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def amend(module: "dict[str, Any]") -> None:
    metaclass = module["EnumType"]
    metaclass.__call__ = shortcut("enum.__call__", metaclass.__call__, module["Enum"].__new__)
